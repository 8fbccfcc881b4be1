/* nvcc's runs for a job whose scratch folder is laid out. */
#ifndef CUTOR_TOOLCHAIN_NVCC_H
#define CUTOR_TOOLCHAIN_NVCC_H

#include "checker/toolchain/job.h"

/* `more` are further options, and may be NULL. All that it printed is in the result's `errors`.
 * The caller ends the result. */
void nvcc_run(const struct build_job *job, const char *const *more, struct process_result *result);
/* The same for another program that does nvcc's work. */
void nvcc_run_tool(const struct build_job *job, const char *const *arguments,
                   const char *const *environment, struct process_result *result);
bool nvcc_succeeded(const struct process_result *result);
/* Tells a broken toolkit from broken code, where the log does not. */
bool nvcc_compiles_empty_program(const struct build_job *job);

#endif
