/* The objects that `cutor nvcc` writes. Any linker may get them, with nothing else of ours. So each
 * holds a whole copy of the stand-in, as weak symbols, of which the linker keeps the first. */
#ifndef CUTOR_NVCC_OBJECT_H
#define CUTOR_NVCC_OBJECT_H

#include "checker/toolchain/build.h"

/* Each gives NULL, or why it failed, for the caller to free. */

/* With `unit` NULL, the object holds only the stand-in. */
char *object_write(const struct toolchain *toolchain, const struct unit *unit, const char *path);
char *object_write_empty(const struct toolchain *toolchain, const char *path);

#endif
