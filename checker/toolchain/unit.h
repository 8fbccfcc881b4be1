/* A translation unit: one source file of a program, and what the compiler made of it. */
#ifndef CUTOR_TOOLCHAIN_UNIT_H
#define CUTOR_TOOLCHAIN_UNIT_H

#include "checker/base/words.h"
#include "checker/report/finding.h"

enum unit_language { UNIT_CUDA, UNIT_CPP, UNIT_C };

/* Owns everything it points to.
 *
 * The compiler reads a copy of the file in a scratch folder, and reaches headers through links to
 * `folders`. So a header's name in the PTX, in a finding or in `includes` is such as
 * "cutor-folder-1/image.h", which is the same wherever the program lies. */
struct unit {
    char *source_path;
    enum unit_language language;
    bool is_relocatable;  /* compiled with -rdc: its device code is linked with that of others */
    struct words folders; /* the source's own, then the user's -I */

    char *text;             /* its contents as compiled: UTF-8, with LF line ends */
    char *path;             /* of the object, PTX or cubin, in the cache */
    char *compiled_path;    /* of the copy, as the PTX and the debug information name it */
    char *ptx;              /* of a CUDA file that is compiled for the simulator */
    char *module_id;        /* nvcc's name for a relocatable object */
    char *log;              /* what the compiler printed */
    char *source_for_exits; /* for a second compile, if one is needed; see exits.c */
    struct words includes;
    struct finding_list findings; /* here a finding without a file is in this unit's source */
};

/* By the path's ending. What is neither C nor C++ is CUDA. */
enum unit_language unit_language_of(const char *path);
bool unit_is_source_name(const char *path); /* .cu, .cpp, .c and the like */
/* Where the file that the compiler calls `name` really is. NULL when that is not the unit's source
 * and lies in none of its folders. The caller frees it. */
char *unit_real_path(const struct unit *unit, const char *name);
/* The compiler's name for the file at `path`, if the unit includes it, and else NULL. */
const char *unit_include_of(const struct unit *unit, const char *path);
void unit_done(struct unit *unit);

#endif
