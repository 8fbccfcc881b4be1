/* What a report says about one line of the learner's file: its findings and its cost. */
#include "src/tui/line_notes.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/view/report_view.h"

#include <inttypes.h>
#include <string.h>

const struct finding *line_notes_finding(const struct scene *scene, const char *file, unsigned line)
{
    const struct finding *warning = NULL;

    for (size_t i = 0; line > 0 && i < scene->report->findings.count; i++) {
        const struct finding *finding = &scene->report->findings.items[i];
        bool is_in_file =
            file ? finding->file && strcmp(finding->file, file) == 0 : scene_holds(scene, finding);
        if (!is_in_file || (finding->line != line && finding->other_line != line))
            continue;
        if (finding->severity == SEVERITY_ERROR)
            return finding;
        warning = warning ? warning : finding;
    }
    return warning;
}

const char *line_notes_metric_name(enum metric metric)
{
    static const char *const keys[] = {"tui.metric.conflicts", "tui.metric.atomics",
                                       "tui.metric.collisions", "tui.metric.sectors"};
    return message_text(keys[metric]);
}

char *line_notes_figure(uint64_t cost)
{
    const char *unit = "kMGTPE";
    double scaled = (double)cost / 1000;

    if (cost < 10000)
        return xasprintf("%" PRIu64, cost);
    for (; scaled >= 999.5; unit++)
        scaled /= 1000;
    return xasprintf("%.*f%c", scaled < 9.95, scaled, *unit);
}

void line_notes_describe(struct styled_line *out, const struct scene *scene, const char *file,
                         unsigned line)
{
    const struct finding *finding = line_notes_finding(scene, file, line);

    if (finding)
        styled_line_addf(out, finding->severity == SEVERITY_ERROR ? ROLE_ERROR : ROLE_WARNING,
                         "%s  ", report_view_kind_title(finding->kind));
    for (enum metric metric = 0; !file && metric < METRIC_NONE; metric++) {
        uint64_t cost = scene_cost(scene, line, metric);
        if (cost == 0)
            continue;
        styled_line_addf(out, ROLE_FAINT, "%s: ", line_notes_metric_name(metric));
        styled_line_addf(out, ROLE_PLAIN, "%" PRIu64 "  ", cost);
    }
}
