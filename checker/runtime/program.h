/* Builds the learner's file as a whole program. */
#ifndef CUTOR_RUNTIME_PROGRAM_H
#define CUTOR_RUNTIME_PROGRAM_H

#include "checker/toolchain/build.h"

/* As build_source. A BUILD_SIM_PROGRAM also gets the stand-in, and for each CUDA function that it
 * lacks, one that reports `unsupported` when called. One for a GPU gets the libraries. */
void host_program_build(const struct toolchain *toolchain, const struct build_request *request,
                        struct build *program);

#endif
