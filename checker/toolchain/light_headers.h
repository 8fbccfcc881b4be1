/* Most of a small kernel's compile goes into headers that nvcc includes unasked. We leave out the
 * families that the source does not mention. Only whole families go, never some overloads of a
 * name, so a file that compiles means the same; one that does not is compiled again in full. */
#ifndef CUTOR_TOOLCHAIN_LIGHT_HEADERS_H
#define CUTOR_TOOLCHAIN_LIGHT_HEADERS_H

#include "checker/base/words.h"
#include "checker/toolchain/view.h"

#include <stdbool.h>

/* Adds nothing when nothing can be left out. */
void light_headers_add_options(struct words *options, const char *source, bool kernels_only);
/* The same for a file with host code whose own headers are all in `view`. `flags` may be NULL. */
void light_headers_add_program_options(struct words *options, const char *source,
                                       const struct view *view, const char *const *flags);

#endif
