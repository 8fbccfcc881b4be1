/* One case from its data to its comparison, on either device. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/captured_buffers.h"
#include "checker/judge/case_folder.h"
#include "checker/judge/case_limits.h"
#include "checker/judge/cause.h"
#include "checker/judge/compare.h"
#include "checker/judge/compare_files.h"
#include "checker/judge/device.h"
#include "checker/judge/printers.h"
#include "checker/judge/reference.h"
#include "checker/judge/rubric.h"
#include "checker/judge/validator.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct facts *case_run_fault(struct case_run *run, enum finding_kind kind, const char *code)
{
    struct finding *finding =
        finding_add(&run->findings, kind, SEVERITY_ERROR, code, NULL, 0, 0, 1);
    return finding ? finding->facts : NULL;
}

void case_run_flooded(struct case_run *run)
{
    if (!finding_list_has_kind(&run->findings, FINDING_LIMIT))
        facts_add_number(case_run_fault(run, FINDING_LIMIT, "judge.flood"), FACT_LIMIT,
                         (int64_t)(run->test->print_limit >> 20));
}

void case_run_gpu_fault(struct case_run *run, const char *error)
{
    /* Parts of the errors' names, as both the driver and the runtime spell them. */
    static const struct {
        const char *part;
        enum finding_kind kind;
    } faults[] = {
        {"misaligned", FINDING_MISALIGNED}, {"address", FINDING_OUT_OF_BOUNDS},
        {"timeout", FINDING_HANG},          {"resources", FINDING_API_ERROR},
        {"value", FINDING_API_ERROR},       {"assert", FINDING_CRASH},
        {"launch", FINDING_CRASH},          {"illegal", FINDING_CRASH},
        {"stack", FINDING_CRASH},           {"invalid_pc", FINDING_CRASH},
        {"invalidpc", FINDING_CRASH},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        if (strcasestr(error, faults[i].part)) {
            facts_add_text(case_run_fault(run, faults[i].kind, "judge.gpu-fault"), FACT_ERROR,
                           error);
            return;
        }
    }
    run->error = message("judge.gpu-trouble", "error", error, NULL);
}

static bool run_steps(const struct device *device, void *self, const struct test_case *test)
{
    const struct step *end = test->steps + test->step_count;
    bool going = true;
    for (const struct step *first = test->steps; going && first < end;) {
        size_t count = 1;
        while (first->kind != STEP_MAIN && first + count < end && first[count].kind == first->kind)
            count++;
        going = first->kind == STEP_LAUNCH ? device->launch(self, first, count)
                                           : device->run_host_code(self, first, count);
        first += count;
    }
    return going;
}

static void check_guards(struct case_run *run)
{
    for (size_t i = 0; i < run->test->datum_count; i++) {
        const struct datum *datum = &run->test->data[i];
        int64_t element = 0;
        if (!data_find_overrun(datum, &run->images[i], &element))
            continue;
        struct facts *facts = case_run_fault(run, FINDING_OUT_OF_BOUNDS, "judge.overrun");
        facts_add_text(facts, FACT_BUFFER, datum->name);
        facts_add_number(facts, FACT_INDEX, element);
        facts_add_number(facts, FACT_COUNT, (int64_t)datum->count);
        return;
    }
}

/* Without its shared memory a kernel has nothing to compute with, so its output tells no more. */
static bool lacked_shared_memory(const struct case_run *run)
{
    for (size_t i = 0; i < run->findings.count; i++)
        if (strcmp(run->findings.items[i].code, "sim.bounds.no-dynamic") == 0)
            return true;
    return false;
}

static bool printed_is_right(struct case_run *run)
{
    /* Only on the simulator can a program tell who printed what, and there the lines were right. */
    if (run->has_mixed_lines && !run->simulator)
        return true;
    struct text separated = {0};
    const struct text *printed = &run->printed;
    if (run->experiment.marks_printers) {
        separated = printers_separate(run->check, printed);
        printed = &separated;
    }
    bool right = compare_printed(
        run->test, (struct contents){text_string(printed), printed->length}, &run->findings);
    text_done(&separated);
    return right;
}

/* Tells of the first difference only. */
static bool output_is_right(struct case_run *run)
{
    const struct test_case *test = run->test;
    struct image reference[MOST_DATA] = {0};
    if (test->needs_reference)
        run->error = reference_run(run->check, test, reference);
    bool right = !run->error;
    for (size_t i = 0; right && i < test->datum_count; i++) {
        const struct datum *datum = &test->data[i];
        const void *expected = datum->from_reference ? reference[i].bytes : datum->expected;
        struct finding_list found = {0};
        right = !expected || compare_buffer(datum, test->tolerance, expected, &run->images[i],
                                            &run->launches, &found);
        if (lacked_shared_memory(run))
            finding_list_done(&found);
        if (found.count && run->simulator && !run->experiment.is_rerun)
            cause_add(run, i, expected, found.items);
        finding_list_merge(&run->findings, &found, NULL);
    }
    data_done(reference);
    return right && compare_files(run) && (!test->needs_validator || validator_accepts(run)) &&
           printed_is_right(run);
}

static bool expects_anything(const struct test_case *test)
{
    for (size_t i = 0; i < test->datum_count; i++) {
        if (datum_is_compared(&test->data[i]))
            return true;
    }
    return case_expects_text_or_files(test);
}

/* A program may crash after it has given the right output, and a rubric may allow points for that.
 * If the output is wrong, the fault that stopped the program is all that needs to be told. */
static bool was_right_before_stopping(struct case_run *run)
{
    if (!rubric_covers(&run->check->request->cases->rubric, &run->findings) ||
        !expects_anything(run->test))
        return false;
    bool right = output_is_right(run);
    finding_list_drop(&run->findings, 1U << FINDING_WRONG_OUTPUT);
    return right;
}

static bool open_folder(struct case_run *run)
{
    if (!(run->test->step_kinds & (STEP_CALL | STEP_MAIN)))
        return true;
    const struct case_recording *recording = run->check->request->recording;
    run->folder = recording ? xstrdup(recording->folder) : folder_make_temporary();
    if (!run->folder || !case_folder_fill(run->test, run->folder))
        run->error = message("judge.cannot-start", "reason", strerror(errno), NULL);
    return !run->error;
}

static void close_folder(struct case_run *run)
{
    struct case_recording *recording = run->check->request->recording;
    if (recording)
        text_add_bytes(&recording->printed, text_string(&run->printed), run->printed.length);
    else if (run->folder)
        folder_remove(run->folder);
    free(run->folder);
    run->folder = NULL;
}

/* The expected values are wanted even when the case did not finish. */
static void capture_buffers(struct case_run *run)
{
    struct image reference[MOST_DATA] = {0};
    if (run->test->needs_reference && !run->error)
        run->error = reference_run(run->check, run->test, reference);
    captured_buffers_take(run->capture, run, reference);
    data_done(reference);
}

void case_run_on(const struct device *device, struct case_run *run)
{
    void *self = NULL;
    if (!open_folder(run)) {
        close_folder(run);
        return;
    }
    data_make(run->test, DATA_POISON, run->images);
    bool finished = device->open(run, &self) && run_steps(device, self, run->test);
    device->close(self);
    finished &= !run->error;
    if (finished)
        finding_list_drop(&run->findings, run->test->allowed_findings);
    check_guards(run);
    if (run->capture)
        capture_buffers(run);
    /* Whatever stopped the case, it must never look like a pass. */
    if (finished)
        run->output_right = check_is_profile(run->check) || output_is_right(run);
    else if (!run->error && !finding_list_has_error(&run->findings))
        case_run_fault(run, FINDING_CRASH, "judge.stopped");
    else if (!run->error)
        run->output_right = was_right_before_stopping(run);
    close_folder(run);
    /* This comes last, because cause_add needs the journal to be still with the simulator. */
    if (run->capture && run->simulator) {
        remote_take_journal(run->simulator, &run->capture->journal);
        run->error = run->error ? run->error : xstrdup(remote_failure(run->simulator));
    }
}

enum verdict case_run_verdict(const struct case_run *run)
{
    if (run->error || finding_list_has_kind(&run->findings, FINDING_UNSUPPORTED))
        return VERDICT_ERROR;
    if (run->check->request->limits_await_review &&
        case_limits_met_simulators(run->test, &run->findings))
        return VERDICT_ERROR;
    return run->output_right && !finding_list_has_error(&run->findings) ? VERDICT_PASS
                                                                        : VERDICT_FAIL;
}

void case_run_done(struct case_run *run)
{
    data_done(run->images);
    finding_list_done(&run->findings);
    launch_list_done(&run->launches);
    text_done(&run->printed);
    text_done(&run->stderr_text);
    free(run->error);
}
