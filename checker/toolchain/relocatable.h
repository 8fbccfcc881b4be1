/* Device code normally stands alone in its file. With -rdc=true it is relocatable, and can use the
 * device functions and variables of other files. */
#ifndef CUTOR_TOOLCHAIN_RELOCATABLE_H
#define CUTOR_TOOLCHAIN_RELOCATABLE_H

#include "checker/toolchain/unit.h"

/* Whether a compile without -rdc has met device code that is defined in another file. Either of its
 * PTX and its log may be NULL. */
bool relocatable_is_needed(const char *ptx, const char *log);
/* A relocatable object registers itself through a function that nvcc's device link would write.
 * This nvcc option makes that the stand-in's. The caller frees it. */
char *relocatable_register_option(const struct unit *unit);

#endif
