/* A check from start to end: compile once, simulate the cases side by side, let a GPU confirm
 * them, and put the results together in the order of the cases. */
#include "checker/judge/judge.h"

#include "checker/base/alloc.h"
#include "checker/base/cores.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/gpu/gpu.h"
#include "checker/judge/bind.h"
#include "checker/judge/case_limits.h"
#include "checker/judge/compare.h"
#include "checker/judge/confirm.h"
#include "checker/judge/device.h"
#include "checker/judge/program_run.h"
#include "checker/judge/provenance.h"
#include "checker/judge/reference.h"
#include "checker/judge/remedies.h"
#include "checker/judge/require.h"
#include "checker/judge/rubric.h"
#include "checker/judge/run_limits.h"
#include "checker/judge/timing/measure.h"
#include "checker/judge/validator.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { KEPT_OUTPUT = 64 << 10, HELP_AFTER_MS = 10 };

struct judge {
    struct toolchain *toolchain;
    struct gpu *gpu;
};

void judge_serve_if_child(int argument_count, char **arguments)
{
    remote_serve_if_child(argument_count, arguments);
    gpu_serve_if_worker(argument_count, arguments);
}

struct judge *judge_new(void)
{
    struct judge *judge = xcalloc(1, sizeof(*judge));
    judge->gpu = gpu_new();
    return judge;
}

void judge_free(struct judge *judge)
{
    if (!judge)
        return;
    toolchain_free(judge->toolchain);
    gpu_free(judge->gpu);
    free(judge);
}

static struct remote *start_simulator(const struct judge_request *request)
{
    return remote_start(request->sandboxed, request->cancel);
}

static bool prepare(struct check *check, struct remote *simulator, struct report *report)
{
    enum build_kind kind = check_has_host_code(check) ? BUILD_SIM_PROGRAM : BUILD_PTX;
    if (!check_compile(check, kind, 0, &check->simulated, &report->findings, &report->error))
        return false;
    remote_load_build(simulator, check->toolchain, &check->simulated);
    if (!bind_names(check, simulator, &report->findings)) {
        report->error = xstrdup(remote_failure(simulator));
        return false;
    }
    if (check_is_profile(check))
        return true;
    report->error = reference_build(check);
    if (!report->error)
        report->error = validator_build(check);
    return !report->error;
}

static bool lacks_a_line(const struct case_run *run)
{
    for (size_t i = 0; i < run->findings.count; i++) {
        if (strcmp(run->findings.items[i].code, COMPARE_LINE_LACKING) == 0)
            return true;
    }
    return false;
}

/* The answer's own text may have run into the line that seems to be missing. Finding out who prints
 * what is slow, so it is done only then, in a second run. */
static void look_for_mixed_lines(struct case_run *run)
{
    if (!run->test->printed && (run->test->step_kinds & (STEP_CALL | STEP_MAIN)) &&
        lacks_a_line(run)) {
        struct case_run again = {.check = run->check,
                                 .test = run->test,
                                 .simulator = run->simulator,
                                 .experiment = {.is_rerun = true, .marks_printers = true}};
        case_run_on(&device_sim, &again);
        if (!run->error)
            run->error = xstrdup(again.error);
        run->output_right = run->has_mixed_lines = again.output_right;
        case_run_done(&again);
    }
    if (run->has_mixed_lines)
        finding_list_drop(&run->findings, 1U << FINDING_WRONG_OUTPUT);
}

static void simulate(struct case_run *run)
{
    case_run_on(&device_sim, run);
    bool is_judged = !check_is_profile(run->check);
    if (is_judged)
        look_for_mixed_lines(run);
    if (is_judged && run->output_right &&
        (run->test->require.needs_kernel || run->check->request->cases->require.needs_kernel))
        provenance_check(run);
    /* Early, as the buffers of all cases together may not fit. */
    data_done(run->images);
    /* The same goes for their launches. The rules need each of them only if the output is right. */
    if (!run->output_right)
        launch_list_shorten(&run->launches);
}

/* Visible cases come first. So a simulator that has seen a hidden case's inputs never runs a case
 * whose output the student reads. */
struct queue {
    const struct check *check;
    struct case_run *runs[MOST_CASES];
    size_t count;
    atomic_size_t next;
    sem_t emptied; /* posted once for each helper */
};

static void simulate_from(struct queue *queue, struct remote *simulator)
{
    for (size_t i; (i = queue->next++) < queue->count;) {
        queue->runs[i]->simulator = simulator;
        if (!check_cancelled(queue->check))
            simulate(queue->runs[i]);
    }
}

/* A helper needs a simulator's process of its own. Starting one takes longer than a small case, so
 * it first waits a moment to see whether any work is left. */
static void *help(void *argument)
{
    struct queue *queue = argument;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    long nanoseconds = due.tv_nsec + HELP_AFTER_MS * 1000000L;
    due = (struct timespec){due.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    sem_clockwait(&queue->emptied, CLOCK_MONOTONIC, &due);
    if (queue->next >= queue->count)
        return NULL;
    struct remote *simulator = start_simulator(queue->check->request);
    remote_load_build(simulator, queue->check->toolchain, &queue->check->simulated);
    simulate_from(queue, simulator);
    remote_free(simulator);
    return NULL;
}

static void simulate_all(const struct check *check, struct remote *simulator, struct case_run *runs)
{
    struct queue queue = {.check = check};
    sem_init(&queue.emptied, 0, 0);
    for (int hidden = 0; hidden <= 1; hidden++) {
        for (size_t i = 0; i < check->request->cases->count; i++) {
            if (runs[i].test->hidden == hidden)
                queue.runs[queue.count++] = &runs[i];
        }
    }
    size_t wanted = check->request->threads ? check->request->threads : cores_usable();
    pthread_t helpers[MOST_CASES];
    size_t started = 0;
    while (started + 1 < wanted && started + 1 < queue.count &&
           pthread_create(&helpers[started], NULL, help, &queue) == 0)
        started++;
    simulate_from(&queue, simulator);
    for (size_t i = 0; i < started; i++)
        sem_post(&queue.emptied);
    while (started)
        pthread_join(helpers[--started], NULL);
    sem_destroy(&queue.emptied);
}

static void apply_rules(const struct case_set *set, struct case_run *runs)
{
    unsigned shown_anywhere = 0;
    for (size_t i = 0; i < set->count; i++)
        shown_anywhere |= require_features_shown(&runs[i].launches);
    for (struct case_run *run = runs; run < runs + set->count; run++) {
        /* Where the host did the work, what the kernels cost is beside the point. */
        if (!run->output_right || finding_list_has_kind(&run->findings, FINDING_REQUIREMENT))
            continue;
        require_check(&run->test->require, run->test, &run->launches,
                      require_features_shown(&run->launches), &run->findings);
        require_check(&set->require, run->test, &run->launches, shown_anywhere, &run->findings);
    }
}

static char *kept_output(struct case_run *run)
{
    text_add_bytes(&run->printed, text_string(&run->stderr_text), run->stderr_text.length);
    if (!run->printed.length)
        return NULL;
    if (run->printed.length <= KEPT_OUTPUT)
        return text_take(&run->printed);
    char *more = message("judge.more-output", "count",
                         MESSAGE_NUMBER(run->printed.length - KEPT_OUTPUT), NULL);
    char *kept = xasprintf("%.*s\n%s\n", KEPT_OUTPUT, run->printed.data, more);
    free(more);
    return kept;
}

/* The report's findings are so far the compiler's, which concern every case. */
static void award_points(const struct report *report, const struct case_run *run,
                         struct case_result *result)
{
    const struct rubric *rubric = &run->check->request->cases->rubric;
    if (result->verdict != VERDICT_ERROR && run->output_right &&
        rubric_covers(rubric, &run->findings))
        rubric_deduct(rubric,
                      rubric_charged_kinds(rubric, &run->findings) |
                          rubric_charged_kinds(rubric, &report->findings),
                      result);
}

static void add_case(struct report *report, struct case_run *run, bool ran)
{
    struct case_result *result = APPEND(report->cases, report->case_count);
    result->name = xstrdup(run->test->name);
    result->hidden = run->test->hidden;
    result->max_points = run->test->points;
    result->verdict = ran ? case_run_verdict(run) : report->verdict;
    award_points(report, run, result);
    result->output = kept_output(run);
    launch_list_shorten(&run->launches);
    result->first_launch = report->launches.count;
    result->launch_count = run->launches.count;
    launch_list_merge(&report->launches, &run->launches);
    if (!report->error)
        report->error = xstrdup(run->error);
}

/* A finding keeps the details of the first case that showed it, so visible cases go first. */
static void add_findings(struct report *report, struct case_run *runs, size_t count)
{
    for (int hidden = 0; hidden <= 1; hidden++) {
        for (struct case_run *run = runs; run < runs + count; run++) {
            if (run->test->hidden != hidden)
                continue;
            if (!hidden)
                require_keep_worst(&report->findings, &run->findings, run->test->name);
            finding_list_merge(&report->findings, &run->findings, run->test->name);
        }
    }
}

static void note_withheld_cases(const struct case_set *set, struct report *report)
{
    if (report->verdict != VERDICT_PASS || !set->withheld)
        return;
    char *note = message("judge.hidden-remain", "count", MESSAGE_NUMBER(set->withheld), NULL);
    char *earlier = report->note;
    report->note = xasprintf("%s%s%s", note, earlier ? " " : "", earlier ? earlier : "");
    free(earlier);
    free(note);
}

const struct toolchain *judge_toolchain(struct judge *judge, char **error)
{
    if (!judge->toolchain)
        judge->toolchain = toolchain_find(error);
    return judge->toolchain;
}

static bool find_tools(struct judge *judge, const struct judge_request *request, char **error)
{
    if (!judge_toolchain(judge, error) || request->backend == BACKEND_SIM)
        return judge->toolchain != NULL;
    /* The driver starts while we compile. */
    char *why = gpu_start(judge->gpu, request->sandboxed);
    if (why && request->backend == BACKEND_GPU)
        *error = message("judge.gpu-needed", "reason", why, NULL);
    free(why);
    return !*error;
}

static void check_once(struct judge *judge, const struct judge_request *request,
                       struct report *report)
{
    const struct case_set *set = request->cases;
    *report = (struct report){.file = xstrdup(path_name(request->source_path))};
    bool ready = find_tools(judge, request, &report->error);
    struct check check = {.request = request,
                          .toolchain = judge->toolchain,
                          .gpu = judge->gpu,
                          .symbols = xcalloc(set->step_count, sizeof(char *)),
                          .functions = xcalloc(set->step_count, sizeof(unsigned))};
    struct case_run *runs = xcalloc(set->count, sizeof(*runs));
    for (size_t i = 0; i < set->count; i++)
        runs[i] =
            (struct case_run){.check = &check, .test = &set->cases[i], .capture = request->capture};

    /* The simulator starts while we compile. It serves this check only. */
    struct remote *simulator = ready ? start_simulator(request) : NULL;
    report->ran_sim = ready && prepare(&check, simulator, report);
    if (report->ran_sim)
        simulate_all(&check, simulator, runs);
    remote_free(simulator);
    if (report->ran_sim) {
        if (!check_is_profile(&check))
            apply_rules(set, runs);
        if (request->backend != BACKEND_SIM && !check_cancelled(&check))
            confirm_on_gpu(&check, runs, report);
    }
    if (check_cancelled(&check)) {
        free(report->error);
        report->error = message("judge.cancelled", NULL);
    }
    report_conclude(report);
    for (size_t i = 0; i < set->count; i++)
        add_case(report, &runs[i], report->ran_sim && !check_cancelled(&check));
    if (!check_cancelled(&check))
        add_findings(report, runs, set->count);
    remedies_reword(set, &report->findings);
    report_conclude(report);
    note_withheld_cases(set, report);
    if (report->verdict == VERDICT_PASS && report->ran_gpu && set->timing &&
        request->timing_folder && !request->sandboxed) {
        if (request->before_timing)
            request->before_timing(request->self);
        timing_measure(&check, &report->timing);
    }

    for (size_t i = 0; i < set->count; i++)
        case_run_done(&runs[i]);
    free(runs);
    check_done(&check);
}

static void check_with_handout(struct judge *judge, const struct judge_request *request,
                               struct report *report)
{
    struct overlay overlay;
    *report =
        (struct report){.verdict = VERDICT_ERROR,
                        .error = overlay_make(&overlay, &request->handout, request->source_path)};
    if (!report->error) {
        struct judge_request laid = *request;
        laid.source_path = overlay.sources.items[0];
        laid.other_sources = words_list(&overlay.sources) + 1;
        laid.include_folders = words_list(&overlay.include_folders);
        check_once(judge, &laid, report);
    }
    overlay_rename_files(&overlay, report);
    overlay_done(&overlay);
}

void judge_check(struct judge *judge, const struct judge_request *request, struct report *report)
{
    case_limits_judge(request->handout.folder ? check_with_handout : check_once, judge, request,
                      report);
}

void judge_run(struct judge *judge, const struct run_request *request, struct report *report)
{
    *report = (struct report){.file = xstrdup(path_name(request->source_path))};
    struct gpu_info gpu = {0};
    bool ready = !request->on_gpu || gpu_probe(&gpu, &report->error) == GPU_READY;
    if (ready)
        judge_toolchain(judge, &report->error);
    if (!report->error && request->on_gpu)
        report->error = gpu_driver_problem(&gpu, judge->toolchain);
    if (!report->error)
        program_run(judge->toolchain, gpu.architecture, request, report);
    if (request->cancel && *request->cancel) {
        free(report->error);
        report->error = message("run.interrupted", NULL);
    }
    run_limits_explain(request, report);
    report_conclude(report);
}
