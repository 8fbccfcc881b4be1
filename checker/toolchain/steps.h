/* Compiles a CUDA file to an object by running nvcc's own commands. That lets us prune the
 * preprocessor's output, and run the host's pass and the device's side by side. */
#ifndef CUTOR_TOOLCHAIN_STEPS_H
#define CUTOR_TOOLCHAIN_STEPS_H

#include "checker/toolchain/job.h"

/* As nvcc_run, for a job that compiles the file `name`. With `prunes`, a failure may be due to the
 * pruning. */
void steps_run(const struct build_job *job, const char *name, const char *const *more, bool prunes,
               struct process_result *result);

#endif
