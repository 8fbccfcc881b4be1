/* The GPU's half of a check. A card that cannot do the job never counts against the code. */
#include "checker/judge/confirm.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/gpu/gpu.h"
#include "checker/judge/device.h"

#include <stdlib.h>
#include <string.h>

enum { SIMULATED_ARCHITECTURE = 80 };

/* Puts each message inside one that says where it happened. */
static void mark_as_from_gpu(struct finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        struct facts *phrase = finding->facts;
        finding->facts = facts_new();
        facts_take_phrase(finding->facts, FACT_FINDING, finding->code, phrase);
        free(finding->code);
        finding->code = xstrdup("judge.on-gpu");
    }
}

static bool compile_for_gpu(struct check *check, unsigned architecture, struct report *report,
                            char **error)
{
    struct finding_list findings = {0};
    bool built = !(check->request->cases->step_kinds & STEP_LAUNCH) ||
                 check_compile(check, BUILD_CUBIN, architecture, &check->cubin, &findings, error);
    if (built && check_has_host_code(check))
        built = check_compile(check, BUILD_GPU_PROGRAM, architecture, &check->gpu_program,
                              &findings, error);
    if (findings.count && architecture < SIMULATED_ARCHITECTURE) {
        *error =
            message("judge.gpu-lacks-feature", "architecture", MESSAGE_NUMBER(architecture), NULL);
        finding_list_done(&findings);
    }
    mark_as_from_gpu(&findings);
    finding_list_merge(&report->findings, &findings, NULL);
    return built;
}

/* Gives why the GPU could not be used, or NULL. */
static char *run_on_gpu(struct check *check, unsigned architecture, struct case_run *runs,
                        struct report *report)
{
    const struct case_run *end = runs + check->request->cases->count;
    char *error = NULL;
    if (!compile_for_gpu(check, architecture, report, &error)) {
        for (struct case_run *run = runs; !error && run < end; run++)
            run->output_right = false;
        return error;
    }
    bool timed_out = false;
    for (struct case_run *run = runs; run < end && !error && !check_cancelled(check); run++) {
        if (run->test->shortage.free_bytes || run->test->shortage.block_threads)
            continue;
        /* One long wait is enough to learn from cases that have failed already. */
        if (timed_out && case_run_verdict(run) != VERDICT_PASS)
            continue;
        struct case_run real = {
            .check = check, .test = run->test, .has_mixed_lines = run->has_mixed_lines};
        case_run_on(&device_gpu, &real);
        run->output_right &= real.output_right || real.error;
        error = xstrdup(real.error);
        timed_out |= finding_list_has_kind(&real.findings, FINDING_HANG) ||
                     finding_list_has_kind(&real.findings, FINDING_LIMIT);
        mark_as_from_gpu(&real.findings);
        finding_list_merge(&run->findings, &real.findings, NULL);
        case_run_done(&real);
    }
    report->ran_gpu = !error;
    return error;
}

/* Unasked, we keep code that is known to be faulty off a card that may also drive the screen. */
void confirm_on_gpu(struct check *check, struct case_run *runs, struct report *report)
{
    bool insists = check->request->backend == BACKEND_GPU;
    for (size_t i = 0; !insists && i < check->request->cases->count; i++) {
        if (case_run_verdict(&runs[i]) != VERDICT_PASS)
            return;
    }
    struct gpu_info info;
    char *why = NULL;
    enum gpu_state state = gpu_wait(check->gpu, &info, &why);
    if (state == GPU_READY)
        why = gpu_driver_problem(&info, check->toolchain);
    if (state == GPU_READY && !why)
        why = run_on_gpu(check, info.architecture, runs, report);
    if (why && insists)
        report->error = message("judge.gpu-needed", "reason", why, NULL);
    else if (why && state != GPU_ABSENT)
        report->note = message("judge.gpu-left-out", "reason", why, NULL);
    if (report->note)
        report->note[strcspn(report->note, "\n")] = '\0';
    free(why);
}
