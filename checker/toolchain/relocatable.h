/* Device code normally stands alone in its file. With -rdc=true it is relocatable, and can use the
 * device functions and variables of other files. */
#ifndef CUTOR_TOOLCHAIN_RELOCATABLE_H
#define CUTOR_TOOLCHAIN_RELOCATABLE_H

#include "checker/toolchain/unit.h"

/* The device functions and variables that the PTX offers to other files, or those that it needs
 * from them. `ptx` may be NULL. The caller ends with words_done. */
struct words relocatable_symbols(const char *ptx, bool defined);
/* What `unit` needs that none of the `units` can give it. The caller ends with words_done. */
struct words relocatable_undefined(const struct unit *unit, const struct unit *units, size_t count);
/* Whether a compile without -rdc has met device code that is defined in another file. Either of its
 * PTX and its log may be NULL. */
bool relocatable_is_needed(const char *ptx, const char *log);
/* A relocatable object registers itself through a function that nvcc's device link would write.
 * This gives that function's name, for the caller to free. For the simulator it must lead to the
 * stand-in's RELOCATABLE_REGISTER. */
char *relocatable_register_name(const struct unit *unit);

#define RELOCATABLE_REGISTER "standin_register_linked"

#endif
