/* A place in the source, and the one rule that says whose code it is. */
#ifndef CUTOR_SOURCE_LOCATION_H
#define CUTOR_SOURCE_LOCATION_H

#include <stdbool.h>
#include <stdint.h>

enum owner {
    OWNER_SYSTEM,       /* the toolkit's or the system's headers, or unknown */
    OWNER_CUDA_LIBRARY, /* Thrust, CUB or libcu++, which come with the toolkit */
    OWNER_USER,         /* another file of the user's */
    OWNER_UNDER_TEST,
};

struct location {
    const char *file; /* as the compiler names it; NULL when unknown */
    uint32_t line;
    enum owner owner;
    const struct location *inlined_at; /* the call that was replaced by this code, or NULL */
};

/* What the rule needs to know of one compile. Either may be NULL. */
struct owners {
    const char *under_test; /* the path of that file as it was compiled */
    const char *toolkit;    /* its folder */
};

/* `file` is absolute, or relative to the folder of the file under test. */
enum owner owner_of(const struct owners *owners, const char *file);

static inline bool owner_is_user(enum owner owner)
{
    return owner >= OWNER_USER;
}

/* The simulator keeps a line of host code as one number. In a program of several files, the high
 * bits of that number say which file is meant, until program_files_rename takes them out. A number
 * without them is a line of the file under test, which is file 0. */
enum { HOST_LINE_BITS = 22 };

static inline uint32_t host_line_in(uint32_t file, uint32_t line)
{
    return (file + 1) << HOST_LINE_BITS | line;
}

static inline bool host_line_has_file(uint32_t line)
{
    return line >> HOST_LINE_BITS != 0;
}

static inline uint32_t host_line_file(uint32_t line)
{
    return host_line_has_file(line) ? (line >> HOST_LINE_BITS) - 1 : 0;
}

static inline uint32_t host_line_number(uint32_t line)
{
    return line & ((1U << HOST_LINE_BITS) - 1);
}

/* In the PTX of a program of several files, this begins the name of each other source file. */
#define LOCATION_OTHER_SOURCE "cutor-folder-source/"

/* Whether it is in the file under test or in another source file, and not in a header. */
bool location_is_in_source(const struct location *location);

/* The innermost place of the chain in a source file, or else the innermost in any file of the
 * user's. NULL when there is none. */
const struct location *location_to_blame(const struct location *location);

#endif
