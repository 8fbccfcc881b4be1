/* Tells `return` from `break` where a function ends on the line of its last statement. */
#ifndef CUTOR_TOOLCHAIN_EXITS_H
#define CUTOR_TOOLCHAIN_EXITS_H

#include <stdbool.h>

/* What the second compile adds to the options of the first. Its source already holds the header
 * that nvcc puts before every file. */
#define EXITS_OPTION "-D__CUDA_RUNTIME_H__"

/* The difference matters only to a thread that skips a barrier. */
bool exits_matter(const char *ptx);
/* The source for the second compile, or NULL when none is needed, as for most programs. The caller
 * frees it. */
char *exits_set_apart(const char *preprocessed);
/* `ptx` with a `.loc` before each `ret` that has one only in `probe`. The caller frees it. */
char *exits_mark(const char *ptx, const char *probe);

#endif
