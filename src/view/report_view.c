/* The verdict, the cases, the findings and the printed output. Counters are in counters.c. */
#include "src/view/report_view.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/view/mark.h"
#include "src/view/quote.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FINDINGS = 12,
    OUTPUT_LINES = 40,      /* of the case that matters most */
    OTHER_OUTPUT_LINES = 4, /* of each other case */
    LONGEST_OUTPUT_LINE = 400,
};

static const char *const kind_titles[FINDING_KIND_COUNT] = {
    [FINDING_COMPILE_ERROR] = "kind.compile-error",
    [FINDING_UNSUPPORTED] = "kind.unsupported",
    [FINDING_API_ERROR] = "kind.api-error",
    [FINDING_OUT_OF_BOUNDS] = "kind.out-of-bounds",
    [FINDING_MISALIGNED] = "kind.misaligned",
    [FINDING_HOST_ACCESS] = "kind.host-access",
    [FINDING_BARRIER_DIVERGENCE] = "kind.barrier-divergence",
    [FINDING_WARP_MASK] = "kind.warp-mask",
    [FINDING_RACE] = "kind.race",
    [FINDING_UNINITIALIZED] = "kind.uninitialized",
    [FINDING_UNDEFINED_BEHAVIOR] = "kind.undefined-behavior",
    [FINDING_NOT_A_NUMBER] = "kind.not-a-number",
    [FINDING_LEAK] = "kind.leak",
    [FINDING_COMPILER_WARNING] = "kind.compiler-warning",
    [FINDING_HANG] = "kind.hang",
    [FINDING_CRASH] = "kind.crash",
    [FINDING_LIMIT] = "kind.limit",
    [FINDING_WRONG_OUTPUT] = "kind.wrong-output",
    [FINDING_REQUIREMENT] = "kind.requirement",
};

const char *report_view_kind_title(enum finding_kind kind)
{
    return message_text(kind_titles[kind]);
}

static const char *verdict_key(const struct report *report, size_t passed)
{
    if (report->verdict == VERDICT_ERROR)
        return "report.not-judged";
    if (report->verdict == VERDICT_PASS && !report->case_count)
        return "report.clean";
    if (report->verdict == VERDICT_PASS)
        return report->ran_gpu ? "report.passed-on-gpu" : "report.passed";
    if (!report->launches.count && finding_list_has_kind(&report->findings, FINDING_COMPILE_ERROR))
        return "report.not-compiled";
    return passed < report->case_count ? "report.cases-failed" : "report.failed";
}

void report_view_verdict(struct styled *out, const struct report_view *view)
{
    static const enum mark marks[] = {
        [VERDICT_PASS] = MARK_GOOD, [VERDICT_FAIL] = MARK_BAD, [VERDICT_ERROR] = MARK_DOUBTFUL};
    static const enum role roles[] = {
        [VERDICT_PASS] = ROLE_PASS, [VERDICT_FAIL] = ROLE_ERROR, [VERDICT_ERROR] = ROLE_WARNING};
    const struct report *report = view->report;
    size_t passed = 0;
    for (size_t i = 0; i < report->case_count; i++)
        passed += report->cases[i].verdict == VERDICT_PASS;

    styled_gap(out);
    mark_say(out, 0, marks[report->verdict], roles[report->verdict],
             message(verdict_key(report, passed), "passed", MESSAGE_NUMBER(passed), "count",
                     MESSAGE_NUMBER(report->case_count), NULL));
    if (report->error)
        styled_paragraph(out, 2, ROLE_PLAIN, report->error);
    if (report->note)
        styled_paragraph(out, 2, ROLE_FAINT, report->note);
}

static char *print_amount(double amount)
{
    return xasprintf("%.15g", round(amount * 100) / 100);
}

void report_view_deductions(struct styled *out, const struct case_result *result)
{
    if (!result->deduction_count)
        return;
    char *most = print_amount(result->max_points), *left = print_amount(result->points);
    struct text costs = {0};
    for (size_t i = 0; i < result->deduction_count; i++) {
        const struct deduction *deduction = &result->deductions[i];
        char *cost = print_amount(deduction->points), *share = print_amount(deduction->share * 100);
        text_addf(&costs, " - %s (%s, %s%%)", cost, finding_kind_name(deduction->kind), share);
        free(share);
        free(cost);
    }
    styled_say(
        out, 4, ROLE_PLAIN,
        message("report.deductions", "most", most, "costs", costs.data, "points", left, NULL));
    text_done(&costs);
    free(left);
    free(most);
}

void report_view_cases(struct styled *out, const struct report_view *view)
{
    static const enum mark marks[] = {
        [VERDICT_PASS] = MARK_GOOD, [VERDICT_FAIL] = MARK_BAD, [VERDICT_ERROR] = MARK_NONE};
    const struct report *report = view->report;
    /* Before anything has run, the list would say the same of every case. */
    if (report->verdict != VERDICT_PASS && !report->launches.count &&
        (report->error || finding_list_has_kind(&report->findings, FINDING_COMPILE_ERROR)))
        return;
    if (report->case_count)
        styled_gap(out);
    for (size_t i = 0; i < report->case_count; i++) {
        mark_say(out, 2, marks[report->cases[i].verdict], ROLE_PLAIN,
                 xstrdup(report->cases[i].name));
        report_view_deductions(out, &report->cases[i]);
    }
}

/* As compilers write it, so that editors and terminals can jump there. */
static void add_headline(struct styled *out, const struct report *report,
                         const struct finding *finding)
{
    bool is_error = finding->severity == SEVERITY_ERROR;
    const char *file = finding->file ? finding->file : report->file;
    struct styled_line line = {0}, hanging = {0};
    if (file && finding->line)
        styled_line_addf(&line, ROLE_STRONG, "%s:%u: ", file, finding->line);
    else if (file)
        styled_line_addf(&line, ROLE_STRONG, "%s: ", file);
    styled_line_addf(&line, is_error ? ROLE_ERROR : ROLE_WARNING,
                     "%s: ", message_text(is_error ? "severity.error" : "severity.warning"));
    if (is_error || finding->kind != FINDING_COMPILE_ERROR) {
        styled_line_add(&line, ROLE_STRONG, report_view_kind_title(finding->kind));
        styled_line_addf(&line, ROLE_FAINT, " [%s]", finding_kind_name(finding->kind));
    } else {
        styled_line_add(&line, ROLE_STRONG, message_text("report.compiler-warning"));
    }
    styled_line_pad(&hanging, 2);
    styled_wrap(out, WRAP_WORDS, NULL, &hanging, &line);
    styled_line_done(&hanging);
}

static void add_occurrence(struct styled *out, const struct report *report,
                           const struct finding *finding)
{
    const char *key = finding->count > 1 ? "report.seen" : NULL;
    if (finding->case_name && report->case_count > 1)
        key = "report.seen-in-case";
    if (key && finding->kind != FINDING_COMPILE_ERROR)
        styled_say(out, 2, ROLE_FAINT,
                   message(key, "count", MESSAGE_NUMBER(finding->count), "case", finding->case_name,
                           NULL));
}

void report_view_finding(struct styled *out, const struct report_view *view,
                         const struct finding *finding)
{
    styled_gap(out);
    add_headline(out, view->report, finding);
    quote_finding(out, view, finding);
    styled_say(out, 2, ROLE_PLAIN, finding_message(finding));
    add_occurrence(out, view->report, finding);
    if (view->after_finding)
        view->after_finding(view->self, out, finding);
}

void report_view_findings(struct styled *out, const struct report_view *view)
{
    const struct finding_list *findings = &view->report->findings;
    for (size_t i = 0; i < findings->count && i < MOST_FINDINGS; i++)
        report_view_finding(out, view, &findings->items[i]);
    if (findings->count <= MOST_FINDINGS)
        return;
    styled_gap(out);
    styled_say(out, 0, ROLE_FAINT,
               message("report.more-findings", "count",
                       MESSAGE_NUMBER(findings->count - MOST_FINDINGS), NULL));
}

static void add_printed(struct styled *out, const char *printed, size_t most_lines)
{
    struct styled_line margin = {0};
    styled_line_add(&margin, ROLE_FAINT, out->ascii ? "  | " : "  │ ");
    size_t lines = 0;
    for (const char *at = printed; *at; lines++) {
        size_t length = strcspn(at, "\n");
        if (lines < most_lines) {
            struct styled_line line = {0};
            bool is_long = length > LONGEST_OUTPUT_LINE;
            size_t shown = length - (length && at[length - 1] == '\r');
            styled_line_add_bytes(&line, ROLE_PLAIN, at, is_long ? LONGEST_OUTPUT_LINE : shown);
            styled_line_add(&line, ROLE_FAINT, is_long ? "..." : "");
            styled_wrap(out, WRAP_COLUMNS, &margin, &margin, &line);
        }
        at += length + (at[length] == '\n');
    }
    styled_line_done(&margin);
    if (lines > most_lines)
        styled_say(
            out, 2, ROLE_FAINT,
            message("report.more-output", "count", MESSAGE_NUMBER(lines - most_lines), NULL));
}

static void add_output(struct styled *out, const struct case_result *result, size_t most_lines)
{
    styled_gap(out);
    styled_say(out, 0, ROLE_HEADING, message("report.output", "case", result->name, NULL));
    add_printed(out, result->output, most_lines);
}

static void add_transcript(struct styled *out, const struct transcript *transcript)
{
    styled_gap(out);
    styled_say(out, 0, ROLE_HEADING,
               message(*transcript->output ? "report.printed" : "report.printed-nothing", NULL));
    add_printed(out, transcript->output, SIZE_MAX);
    styled_say(out, 0, ROLE_PLAIN,
               message(transcript->has_exited ? "report.exit-status" : "report.no-exit-status",
                       "status", MESSAGE_NUMBER(transcript->exit_status), NULL));
}

static bool has_printed(const struct case_result *result)
{
    return result->output && *result->output;
}

void report_view_output(struct styled *out, const struct report_view *view)
{
    /* Someone who prints is hunting a fault, so the first case that failed gets the room. */
    const struct report *report = view->report;
    const struct case_result *foremost = NULL;
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        if (has_printed(result) &&
            (!foremost || (foremost->verdict == VERDICT_PASS && result->verdict != VERDICT_PASS)))
            foremost = result;
    }
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        if (has_printed(result))
            add_output(out, result, result == foremost ? OUTPUT_LINES : OTHER_OUTPUT_LINES);
    }
    if (report->transcript.output)
        add_transcript(out, &report->transcript);
}

void report_view_all(struct styled *out, const struct report_view *view)
{
    report_view_output(out, view);
    report_view_cases(out, view);
    report_view_findings(out, view);
    report_view_counters(out, view);
    report_view_timing(out, view);
    report_view_verdict(out, view);
}
