/* The compiler flags that a lesson or a user's build may ask for. They can come from a stranger's
 * course, and nvcc hands its options to a shell. So only known flags are accepted, and none of
 * them starts a program or names a file outside the handout. */
#ifndef CUTOR_TOOLCHAIN_FLAGS_H
#define CUTOR_TOOLCHAIN_FLAGS_H

#include "checker/toolchain/unit.h"

/* A flag is one word with its value, such as "-DTILE=16", "-std=c++17", "-Iinclude" or "-lm". */
bool flags_accept(const char *flag);

/* Lists of flags end with NULL, and may be NULL. */

/* What follows `start` in the last flag that begins so, or NULL. */
const char *flags_value(const char *const *flags, const char *start);
/* These append the nvcc options that the flags stand for. */
void flags_add_for_compile(struct words *options, const char *const *flags,
                           enum unit_language language, bool for_simulator);
void flags_add_for_link(struct words *options, const char *const *flags, bool for_simulator);
/* Whether it is "-lNAME" for a library of CUDA's, whose place the stand-in takes. */
bool flags_name_cuda_library(const char *flag);
/* The option for "NAME" or "NAME=VALUE", for the caller to free. */
char *flags_define_option(const char *define);

#endif
