/* nvcc reads a CUDA file twice, for the host and then for the device, though neither pass needs the
 * other. For a learner who is waiting, we run nvcc's own commands with the two side by side. */
#ifndef CUTOR_TOOLCHAIN_SIDE_BY_SIDE_H
#define CUTOR_TOOLCHAIN_SIDE_BY_SIDE_H

#include "checker/toolchain/job.h"

/* As nvcc_run, for a job outside the sandbox that compiles the file `name` to an object. */
void side_by_side_run(const struct build_job *job, const char *name, const char *const *more,
                      struct process_result *result);

#endif
