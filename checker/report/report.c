/* From findings and cases to a verdict. */
#include "checker/report/report.h"

#include <stdlib.h>

static bool shown_before(const struct finding *a, const struct finding *b)
{
    if (a->severity != b->severity)
        return a->severity < b->severity;
    if (a->kind != b->kind)
        return a->kind < b->kind;
    /* A compiler's later errors often follow from its first, wherever that stands. */
    return a->kind != FINDING_COMPILE_ERROR && a->line < b->line;
}

/* By insertion, because equal findings must keep the order in which they were found. */
static void sort_findings(struct finding_list *list)
{
    for (size_t i = 1; i < list->count; i++) {
        struct finding moved = list->items[i];
        size_t at = i;
        for (; at > 0 && shown_before(&moved, &list->items[at - 1]); at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = moved;
    }
}

void report_conclude(struct report *report)
{
    sort_findings(&report->findings);
    report->verdict = finding_list_has_error(&report->findings) ? VERDICT_FAIL : VERDICT_PASS;
    for (size_t i = 0; i < report->case_count; i++) {
        if (report->cases[i].verdict > report->verdict)
            report->verdict = report->cases[i].verdict;
    }
    if (report->error || finding_list_has_kind(&report->findings, FINDING_UNSUPPORTED))
        report->verdict = VERDICT_ERROR;
}

int report_exit_status(const struct report *report)
{
    static const int statuses[] = {[VERDICT_PASS] = 0, [VERDICT_FAIL] = 1, [VERDICT_ERROR] = 2};
    return statuses[report->verdict];
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail", [VERDICT_ERROR] = "error"};
    return names[verdict];
}

void report_done(struct report *report)
{
    for (size_t i = 0; i < report->case_count; i++) {
        free(report->cases[i].name);
        free(report->cases[i].output);
        free(report->cases[i].deductions);
    }
    free(report->cases);
    free(report->file);
    free(report->error);
    free(report->note);
    free(report->transcript.output);
    finding_list_done(&report->findings);
    launch_list_done(&report->launches);
    timing_done(&report->timing);
    source_map_done(&report->sources);
    *report = (struct report){0};
}
