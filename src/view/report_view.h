/* A report as a person reads it, in the manner of a compiler's diagnostics. */
#ifndef CUTOR_VIEW_REPORT_VIEW_H
#define CUTOR_VIEW_REPORT_VIEW_H

#include "checker/report/report.h"
#include "src/view/styled.h"

struct report_view {
    const struct report *report;
    /* The file under test, to quote from; a finding's other file is looked for beside it.
     * `source_text` (UTF-8) stands in for its contents when given. Both may be NULL. */
    const char *source_path, *source_text;
    /* Adds what belongs under one finding, such as its picture. May be NULL. */
    void (*after_finding)(void *self, struct styled *out, const struct finding *finding);
    /* Adds what belongs under the counters, where those are shown. May be NULL. */
    void (*after_counters)(void *self, struct styled *out);
    void *self;
    struct costs untaught; /* not 0: that counter is left out */
};

/* All of it, for scrolling text: the verdict comes last, as the end is what stays in sight. */
void report_view_all(struct styled *out, const struct report_view *view);

/* Its parts. */
void report_view_verdict(struct styled *out, const struct report_view *view);
void report_view_cases(struct styled *out, const struct report_view *view);
/* The sum that gives the points of a case with deductions. */
void report_view_deductions(struct styled *out, const struct case_result *result);
void report_view_findings(struct styled *out, const struct report_view *view);
void report_view_finding(struct styled *out, const struct report_view *view,
                         const struct finding *finding);
void report_view_output(struct styled *out, const struct report_view *view);
void report_view_counters(struct styled *out, const struct report_view *view);
void report_view_timing(struct styled *out, const struct report_view *view);

const char *report_view_kind_title(enum finding_kind kind); /* "Data race" */

#endif
