/* The layout and actions that the exercise screen and the editor share. */
#include "src/tui/panes.h"

#include "src/tui/attempt.h"
#include "src/tui/keys.h"

enum { SIDE_BY_SIDE_COLUMNS = 120, WIDEST_TASK = 88, CODE_COLUMNS = 88, NARROWEST_TASK = 50 };

static int task_columns(int width)
{
    int spare = width - CODE_COLUMNS;
    if (spare < NARROWEST_TASK)
        return NARROWEST_TASK;
    return spare < WIDEST_TASK ? spare : WIDEST_TASK;
}

void panes_draw(struct tui *tui, struct rect area, bool editing)
{
    bool wide = area.width >= SIDE_BY_SIDE_COLUMNS;
    /* A program has no task to read, so its code takes the room until there are results. */
    bool shows_code = wide || editing || (tui->program && !tui->attempt->has_report);

    tui->attempt->shown->code.area = (struct rect){0};
    if (wide || !editing)
        rect_cut_top(&area, 1);
    if (tui->attempt->shown->trouble || !shows_code) {
        task_pane_draw(tui, area, false);
    } else if (wide) {
        task_pane_draw(tui, rect_cut_left(&area, task_columns(area.width)), true);
        rect_cut_left(&area, 1);
        code_pane_draw(tui, area, editing);
    } else {
        task_pane_draw(tui, rect_cut_bottom(&area, area.height * 2 / 5), true);
        code_pane_draw(tui, area, editing);
    }
}

void panes_wheel(struct tui *tui)
{
    struct code_pane *code = &tui->attempt->shown->code;

    if (rect_contains(code->area, tui->input.x, tui->input.y)) {
        code->follows_cursor = false;
        pager_scroll(&code->pager, keys_wheel_lines(tui));
    } else {
        keys_wheel(tui);
    }
}

void panes_switch_part(struct tui *tui)
{
    struct task_pane *task = &tui->attempt->task;
    task_pane_reveal(task, task->pager.top == 0 ? PART_RESULTS : PART_TASK);
}

void panes_next_metric(struct tui *tui)
{
    struct code_pane *code = &tui->attempt->shown->code;
    const struct costs *untaught = tui->lesson ? &tui->lesson->untaught : &(struct costs){0};

    do
        code->metric = (code->metric + 1) % (METRIC_NONE + 1);
    while (scene_measure(untaught, code->metric));
    code->metric_chosen = true;
}

static void move_to_label(struct attempt *attempt, unsigned label)
{
    struct buffer *buffer = &attempt->shown->document.buffer;

    for (size_t line = 0; label > 0 && line < buffer->line_count; line++) {
        if (buffer->lines[line].label == label)
            buffer_select(buffer, buffer_indent_end(buffer, line), buffer_indent_end(buffer, line));
    }
    attempt->shown->code.follows_cursor = true;
}

void panes_next_finding(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;
    struct task_pane *task = &attempt->task;
    const struct finding_list *findings = &attempt->report.findings;
    bool backwards = tui->input.key & WITH_SHIFT || tui->input.key == CONTROL('p');

    if (task->visited_finding)
        task->finding = (task->finding + (backwards ? findings->count - 1 : 1)) % findings->count;
    else
        task->finding = backwards ? findings->count - 1 : 0;
    task->visited_finding = true;
    task_pane_reveal(task, PART_FINDING);
    const struct finding *finding = &findings->items[task->finding];
    struct open_file *file = scene_holds(&attempt->scene, finding)
                                 ? attempt->files[0]
                                 : attempt_find_file(attempt, finding->file);
    if (file && finding->line && !file->trouble && attempt_show_file(tui, file) &&
        attempt_current_scene(attempt))
        move_to_label(attempt, finding->line);
}

bool panes_has_findings(const struct tui *tui)
{
    return tui->attempt->report.findings.count > 0;
}

bool panes_has_report(const struct tui *tui)
{
    return tui->attempt->has_report;
}
