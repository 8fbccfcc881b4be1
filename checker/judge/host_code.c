/* The calls are compiled at the end of the learner's own file, so one nvcc run both checks their
 * parameters and makes the program. The linker sends main to the harness. */
#include "checker/judge/host_code.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/gpu/gpu.h"
#include "checker/judge/device.h"
#include "checker/judge/harness.h"
#include "checker/judge/signature.h"
#include "checker/runtime/program.h"
#include "checker/runtime/standin/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 256, MOST_FILES = 256, MOST_MARKED_BYTES = 64 << 20 };

static const struct process_limits host_limits = {
    .cpu_seconds = 5,
    .asleep_seconds = 5,
    .wall_ms = 60 * 1000,
    .memory_bytes = 4ULL << 30,
    .file_bytes = 2ULL * MOST_CASE_BYTES,
    .open_files = 256,
    .quota = {MOST_THREADS, MOST_FILES, 3ULL * MOST_CASE_BYTES}};
/* NVIDIA's runtime reserves terabytes of addresses, and waits for a kernel by spinning. */
static const struct process_limits gpu_host_limits = {
    .wall_ms = 15 * 1000,
    .file_bytes = 2ULL * MOST_CASE_BYTES,
    .quota = {MOST_THREADS, MOST_FILES, 3ULL * MOST_CASE_BYTES}};

static char *write_trailer(struct check *check)
{
    const struct case_set *set = check->request->cases;
    struct harness_functions functions = {0};
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        for (const struct step *step = test->steps; step < test->steps + test->step_count; step++) {
            if (step->kind == STEP_CALL)
                check->functions[step->number] =
                    harness_add_function(&functions, test, step, HARNESS_POINTER);
        }
    }
    char *trailer = harness_trailer(&functions);
    words_done(&functions.statements);
    return trailer;
}

static char *build_harness(const struct check *check, char **error)
{
    char *data = place_of_data("");
    char *object =
        build_support(&(struct support_request){.toolchain = check->toolchain,
                                                .text = HARNESS_INCLUDE,
                                                .options = WORDS("-g0", "-iquote", data, "-I",
                                                                 check->toolchain->include),
                                                .cancel = check->request->cancel},
                      error);
    free(data);
    return object;
}

/* The name of a function whose call the compiler refused; "" for the rest of the trailer. */
static const char *refused_call(const struct build *program)
{
    for (size_t i = 0; i < program->findings.count; i++) {
        const char *file = program->findings.items[i].file;
        if (file && strncmp(file, HARNESS_FILE, strlen(HARNESS_FILE)) == 0)
            return file + strlen(HARNESS_FILE);
    }
    return NULL;
}

static char *wanted_function(const struct case_set *set, const char *name)
{
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        for (const struct step *step = test->steps; step < test->steps + test->step_count; step++) {
            if (step->kind == STEP_CALL && (!*name || strcmp(step->name, name) == 0))
                return signature_wanted(test, step);
        }
    }
    return xstrdup(name);
}

/* A missing brace in the learner's file also breaks our trailer, so look at the file alone. */
static void explain_refused_call(const struct check *check, struct build_request request,
                                 struct build *program)
{
    char *wanted = wanted_function(check->request->cases, refused_call(program));
    request.kind = BUILD_PTX;
    request.trailer = NULL;
    request.link = NULL;
    build_done(program);
    build_source(check->toolchain, &request, program);
    if (program->status == BUILD_OK) {
        program->status = BUILD_REFUSED;
        finding_list_done(&program->findings);
        struct finding *finding = finding_add(&program->findings, FINDING_COMPILE_ERROR,
                                              SEVERITY_ERROR, "judge.no-function", NULL, 0, 0, 1);
        facts_add_text(finding->facts, FACT_WANTED, wanted);
    }
    free(wanted);
}

void host_code_build(struct check *check, struct build_request request, struct build *program)
{
    if (!(check->request->cases->step_kinds & STEP_CALL)) {
        host_program_build(check->toolchain, &request, program);
        return;
    }
    *program = (struct build){.status = BUILD_FAILED};
    char *harness = build_harness(check, &program->error);
    if (!harness)
        return;
    char *trailer = write_trailer(check);
    request.trailer = trailer;
    request.link = WORDS(harness, "-Xlinker=--wrap=main");
    host_program_build(check->toolchain, &request, program);
    if (program->status == BUILD_REFUSED && refused_call(program))
        explain_refused_call(check, request, program);
    free(trailer);
    free(harness);
}

static bool run_program(struct case_run *run, struct host_run host, const struct step *step,
                        const char *folder)
{
    const struct judge_request *request = run->check->request;
    struct words arguments = {0};
    struct words environment = {0};
    words_add(&arguments, host.program->path);
    words_add_all(&arguments, step->kind == STEP_MAIN ? step->words : WORDS(CALLS_OPTION));
    if (!host.remote)
        gpu_add_environment(&environment);
    if (run->experiment.marks_printers)
        words_add(&environment, WIRE_MARK_PRINTERS "=1");
    enum sandbox_profile profile = host.remote ? SANDBOX_HOST : SANDBOX_GPU;
    struct words readable = {0};
    words_add(&readable, host.program->path);
    words_add_all(&readable, words_list(&run->check->toolchain->parts.paths[PART_RUNTIME_LIBRARY]));
    host.process =
        (struct process_request){.arguments = words_list(&arguments),
                                 .environment = words_list(&environment),
                                 .folder = folder,
                                 .input = step->input,
                                 .input_length = step->input ? strlen(step->input) : 0,
                                 .limits = host.remote ? host_limits : gpu_host_limits,
                                 .sandbox = {.profile = request->sandboxed ? profile : SANDBOX_NONE,
                                             .readable = words_list(&readable),
                                             .writable = WORDS(folder)},
                                 .cancel = request->cancel};
    uint64_t print_limit =
        run->experiment.marks_printers ? MOST_MARKED_BYTES : run->test->print_limit;
    host.process.limits.output_bytes = print_limit;
    host.process.limits.quota.files += (unsigned)run->test->files.count;
    if (request->recording)
        host.process.limits.quota = (struct quota){0};
    struct host_result result;
    host_run(&host, &run->findings, &result);
    const struct process_result *end = &result.process;
    if (end->end == PROCESS_SETUP_FAILED)
        run->error = message("judge.cannot-start", "reason", strerror(end->code), NULL);
    text_add_bytes(&run->printed, text_string(&end->output), end->output.length);
    text_add_bytes(&run->stderr_text, text_string(&end->errors), end->errors.length);
    bool flooded = run->printed.length + run->stderr_text.length > print_limit;
    if (flooded && end->end == PROCESS_EXITED)
        case_run_flooded(run);
    process_result_done(&result.process);
    words_done(&readable);
    words_done(&environment);
    words_done(&arguments);
    return end->end == PROCESS_EXITED && end->code == 0 && !flooded;
}

static bool read_answer(struct case_run *run, const struct harness_question *question,
                        const char *folder)
{
    char *device_error = NULL;
    if (!harness_read_answer(question, folder, &device_error)) {
        facts_add_text(case_run_fault(run, FINDING_CRASH, "judge.never-returned"), FACT_NAME,
                       question->calls->name);
        return false;
    }
    /* The simulator has said what it was already, and at which line. */
    if (device_error && !question->addresses)
        case_run_gpu_fault(run, device_error);
    bool failed = device_error != NULL;
    free(device_error);
    return !failed;
}

bool host_code_run(struct case_run *run, struct host_run host, const uint64_t *addresses,
                   const struct step *steps, size_t count)
{
    struct harness_question question = {.test = run->test,
                                        .images = run->images,
                                        .addresses = addresses,
                                        .host_addresses = run->addresses,
                                        .calls = steps,
                                        .functions = &run->check->functions[steps->number],
                                        .call_count = count};
    if (steps->kind == STEP_MAIN)
        return run_program(run, host, steps, run->folder);
    if (harness_ask(&question, run->folder))
        return run_program(run, host, steps, run->folder) &&
               read_answer(run, &question, run->folder);
    run->error = message("judge.cannot-start", "reason", strerror(errno), NULL);
    return false;
}
