/* Builds the learner's file as a whole program. */
#ifndef CUTOR_RUNTIME_PROGRAM_H
#define CUTOR_RUNTIME_PROGRAM_H

#include "checker/toolchain/build.h"

/* As build_source. A BUILD_SIM_PROGRAM also gets the stand-in, and for each CUDA function that it
 * lacks, one that reports `unsupported` when called. One for a GPU gets the libraries. */
void host_program_build(const struct toolchain *toolchain, const struct build_request *request,
                        struct build *program);

/* The path of the stand-in's object, or NULL with `error` set. The caller frees either. */
char *host_program_standin(const struct toolchain *toolchain, const volatile sig_atomic_t *cancel,
                           char **error);
/* C text with such a stub for each of NVIDIA's functions among `names`, which has one on each line.
 * NULL when there is none. The caller frees it. */
char *host_program_stubs(const char *names);

#endif
