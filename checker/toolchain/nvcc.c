/* Runs nvcc in a job's scratch folder. The sandbox adds the toolchain and what the job names. */
#include "checker/toolchain/nvcc.h"

#include <string.h>

#define EMPTY_PROGRAM "cutor.empty.cu"

void nvcc_run_tool(const struct build_job *job, const char *const *arguments,
                   const char *const *environment, struct process_result *result)
{
    struct words readable = {0};
    if (job->request->sandboxed) {
        parts_list_readable(&job->toolchain->parts, &readable);
        words_add_all(&readable, words_list(&job->readable));
    }
    struct process_request request = {
        .arguments = arguments,
        .environment = environment,
        .sandbox = {.profile = job->request->sandboxed ? SANDBOX_COMPILER : SANDBOX_NONE,
                    .readable = words_list(&readable),
                    .writable = WORDS(job->scratch.folder)},
        .cancel = job->request->cancel};
    scratch_run(&job->scratch, request, result);
    text_add(&result->errors, text_string(&result->output));
    words_done(&readable);
}

void nvcc_run(const struct build_job *job, const char *const *more, struct process_result *result)
{
    const struct toolchain *toolchain = job->toolchain;
    struct words arguments = {0};
    words_add(&arguments, toolchain->nvcc);
    words_add_all(&arguments, words_list(&job->options));
    words_add_all(&arguments, more);
    words_add_all(&arguments, words_list(&job->inputs));
    nvcc_run_tool(job, words_list(&arguments), (const char *const *)toolchain->environment, result);
    words_done(&arguments);
}

bool nvcc_succeeded(const struct process_result *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

bool nvcc_compiles_empty_program(const struct build_job *job)
{
    static const char empty[] = "int main() {}\n";
    if (!scratch_write(job->scratch.folder, EMPTY_PROGRAM, empty, strlen(empty)))
        return false;
    struct build_job plain = *job;
    struct process_result result;
    plain.inputs = (struct words){0};
    bool has_no_runtime = job->request->kind == BUILD_SIM_PROGRAM;
    nvcc_run(&plain, has_no_runtime ? WORDS("-c", EMPTY_PROGRAM) : WORDS(EMPTY_PROGRAM), &result);
    process_result_done(&result);
    return nvcc_succeeded(&result);
}
