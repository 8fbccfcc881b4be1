/* Nearly all of a preprocessed CUDA file is declarations from the toolkit's and the system's
 * headers that the program never uses, and three compilers would read them. This takes them out. */
#ifndef CUTOR_TOOLCHAIN_PRUNE_H
#define CUTOR_TOOLCHAIN_PRUNE_H

#include "checker/toolchain/parts.h"

/* Changes the preprocessor's output in place. Only the toolchain's own headers lose anything, and
 * what stays keeps its file, line and column. */
void prune_unused(char *text, const struct parts *parts);

#endif
