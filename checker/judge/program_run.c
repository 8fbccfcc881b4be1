/* This is a case with one `main` step and nothing to compare. It differs only in what the program
 * is given: the user's terminal, folder and environment, and limits that the user can raise. */
#include "checker/judge/program_run.h"

#include "assets/harness/launcher.h"
#include "checker/base/alloc.h"
#include "checker/base/cores.h"
#include "checker/base/message.h"
#include "checker/base/words.h"
#include "checker/judge/check.h"
#include "checker/judge/transcript.h"
#include "checker/remote/host_run.h"
#include "checker/runtime/linked_program.h"
#include "checker/runtime/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool tell_of_progress(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks)
{
    const struct run_request *request = self;
    if (request->progress)
        request->progress(request->self, kernel, blocks_done, blocks);
    return !request->cancel || !*request->cancel;
}

static void end_progress(void *self)
{
    tell_of_progress(self, NULL, 0, 0);
}

/* A higher limit on instructions allows more launches too. */
static uint64_t launch_limit(uint64_t instructions)
{
    uint64_t scaled = instructions / (SIM_DEFAULT_INSTRUCTION_LIMIT / HOST_DEFAULT_LAUNCH_LIMIT);
    return scaled > HOST_DEFAULT_LAUNCH_LIMIT ? scaled : HOST_DEFAULT_LAUNCH_LIMIT;
}

/* `simulator` is NULL for the GPU. */
static void execute(const struct run_request *request, const struct build *program,
                    struct remote *simulator, struct report *report)
{
    struct words arguments = {0};
    words_add(&arguments, program->path);
    words_add_all(&arguments, request->arguments);
    struct words environment = {0};
    words_add_all(&environment, (const char *const *)environ);
    if (request->linked_path)
        words_add(&environment, LAUNCHER_SERVED "=1");
    struct host_run run = {
        .program = program,
        .process = {.arguments = words_list(&arguments),
                    .environment = words_list(&environment),
                    .pass_through = !request->keeps_output,
                    .prints_to_terminal = request->keeps_output,
                    .prints_to_stderr = request->prints_to_stderr,
                    .limits = {.cpu_seconds = request->cpu_seconds,
                               .data_bytes = simulator ? request->memory_bytes : 0,
                               .output_bytes = request->keeps_output ? TRANSCRIPT_PRINT_LIMIT : 0},
                    .cancel = request->cancel},
        .remote = simulator,
        .launch_limit = launch_limit(request->instructions),
    };
    struct host_result result;
    host_run(&run, &report->findings, &result);
    if (result.process.end == PROCESS_SETUP_FAILED)
        report->error = message("run.cannot-start", "reason", strerror(result.process.code), NULL);
    else if (request->keeps_output)
        report->transcript = transcript_of(&result.process);
    if (result.process.end == PROCESS_CANCELLED)
        report->error = message("run.interrupted", NULL);
    if (result.used_timing)
        report->note = message("run.simulated-times", NULL);
    report->ran_sim = simulator != NULL;
    report->ran_gpu = simulator == NULL;
    process_result_done(&result.process);
    words_done(&environment);
    words_done(&arguments);
}

static void simulate(const struct run_request *request, const struct build *program,
                     struct remote *simulator, struct report *report)
{
    struct remote_limits limits = {.instructions = request->instructions,
                                   .threads = cores_usable(),
                                   .memory_bytes = request->memory_bytes,
                                   .keeps_journal = request->journal != NULL,
                                   .profiling = request->profiling};
    struct remote_hooks hooks = {
        .progress = tell_of_progress, .after_progress = end_progress, .self = (void *)request};
    if (remote_open(simulator, limits, hooks))
        execute(request, program, simulator, report);
    remote_close(simulator, &report->findings, &report->launches);
    if (request->journal)
        remote_take_journal(simulator, request->journal);
    build_rename_files(program, &report->findings);
    program_files_rename_costs(&program->files, &report->launches);
    if (remote_failure(simulator)) {
        free(report->error);
        report->error = xstrdup(remote_failure(simulator));
    }
}

void program_run(const struct toolchain *toolchain, unsigned architecture,
                 const struct run_request *request, struct report *report)
{
    /* To cancel, we stop the launch and not the simulator, so that its findings are kept. */
    struct remote *simulator = request->on_gpu ? NULL : remote_start(false, NULL);
    struct build_request build = {.kind = simulator ? BUILD_SIM_PROGRAM : BUILD_GPU_PROGRAM,
                                  .source_path = request->source_path,
                                  .other_sources = request->other_sources,
                                  .include_folders = request->include_folders,
                                  .defines = request->defines,
                                  .architecture = architecture,
                                  .cancel = request->cancel};
    struct build program;
    check_build_for_profile(&request->profiling, &build);
    if (request->linked_path)
        linked_program_read(request->linked_path, &program);
    else
        host_program_build(toolchain, &build, &program);
    if (request->linked_path && program.status == BUILD_OK)
        build_gather(toolchain, &program);
    finding_list_merge(&report->findings, &program.findings, NULL);
    report->error = xstrdup(program.error);
    program_files_map(&program.files, &report->sources);
    if (program.status == BUILD_OK && simulator) {
        remote_load_build(simulator, toolchain, &program);
        simulate(request, &program, simulator, report);
    } else if (program.status == BUILD_OK) {
        execute(request, &program, NULL, report);
    }
    remote_free(simulator);
    build_done(&program);
}
