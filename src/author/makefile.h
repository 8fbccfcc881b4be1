/* What a handout's Makefile would do, as `make --dry-run` tells it. */
#ifndef CUTOR_AUTHOR_MAKEFILE_H
#define CUTOR_AUTHOR_MAKEFILE_H

#include "src/author/shell_line.h"

#include <signal.h>

struct made_program {
    char *name;
    struct words sources; /* the handout's files that are compiled for it */
    struct words flags;   /* of all commands on the way: -D, -U, -I, -std and -l, each one word */
    struct shell_command *runs; /* how the Makefile starts it, without the program's name */
    size_t run_count;
};

struct made_programs {
    struct made_program *items;
    size_t count;
};

/* `files` are the handout's, and `folder` is a copy of it that make may change. Without a Makefile
 * or without make there are no programs. The caller ends with makefile_done. */
struct made_programs makefile_read(const char *folder, const struct words *files,
                                   const volatile sig_atomic_t *cancel);
void makefile_done(struct made_programs *programs);

#endif
