/* The exercise: its task, hints and results, and the ways to work on it. A program of the learner's
 * own gets the same screen, without the keys that need a lesson. */
#include "checker/base/message.h"
#include "src/tui/attempt.h"
#include "src/tui/debugger.h"
#include "src/tui/flow.h"
#include "src/tui/guide.h"
#include "src/tui/keys.h"
#include "src/tui/own_editor.h"
#include "src/tui/panes.h"

static void draw_exercise(struct tui *tui, struct rect area)
{
    panes_draw(tui, area, false);
}

static void show_status(struct tui *tui, struct styled_line *out)
{
    if (attempt_has_passed(tui))
        styled_line_add(out, ROLE_PASS, message_text("tui.exercise.passed"));
    else if (tutor_screen_is_offered(tui) && pictures_are_offered(tui))
        styled_line_add(out, ROLE_NOTE, message_text("guide.invitation"));
}

static void edit(struct tui *tui)
{
    if (attempt_show_file(tui, tui->attempt->shown))
        screen_push(tui, &editor_screen);
}

static void show_hint(struct tui *tui)
{
    if (tui->progress.hints < tui->lesson->hint_count) {
        tui->progress.hints++;
        flow_save_progress(tui);
    } else {
        screen_notify(tui, ROLE_NOTE, message("tui.no-more-hints", NULL));
    }
    task_pane_reveal(&tui->attempt->task, PART_LAST_HINT);
}

static void show_solution(struct tui *tui)
{
    tui->progress.saw_solution = true;
    flow_save_progress(tui);
    screen_push(tui, &solution_screen);
}

static void ask_for_solution(struct tui *tui)
{
    if (!tui->lesson->solution_path)
        screen_notify(tui, ROLE_NOTE, message("tui.solution.none", NULL));
    else if (tui->progress.status == STATUS_PASSED || tui->progress.saw_solution)
        show_solution(tui);
    else
        screen_confirm(tui, "tui.confirm.solution", show_solution);
}

static void ask_to_reset(struct tui *tui)
{
    screen_confirm(tui, "tui.confirm.reset", attempt_reset);
}

static const struct binding exercise_keys[] = {
    {{INPUT_ESCAPE, CONTROL('c'), CONTROL('k')},
     attempt_cancel,
     "tui.help.stop",
     "tui.key.stop",
     attempt_is_checking},
    {{INPUT_ENTER}, flow_next, NULL, "tui.key.summary", attempt_has_passed},
    {{'e', INPUT_ENTER}, edit, "tui.help.edit", "tui.key.edit", NULL},
    {{'o', FUNCTION_KEY(7)},
     files_screen_open,
     "tui.help.files",
     "tui.key.files",
     files_screen_is_offered},
    {{'w', CONTROL('e')},
     tutor_screen_open,
     "guide.help.why",
     "guide.key.why",
     tutor_screen_is_offered},
    {{'w', CONTROL('e')},
     debrief_screen_open,
     "guide.help.debrief",
     "guide.key.debrief",
     debrief_screen_is_offered},
    {{'g', FUNCTION_KEY(9)}, debugger_open, NULL, "debug.key.open", debugger_is_advised},
    {{'g', FUNCTION_KEY(9)}, debugger_open, "debug.help.open", NULL, debugger_is_offered},
    {{'d', CONTROL('r')},
     pictures_open_for_attempt,
     "guide.help.pictures",
     "guide.key.pictures",
     pictures_are_offered},
    {{'v'}, own_editor_run, "tui.help.own-editor", "tui.key.own-editor", NULL},
    {{'c', CONTROL('s')}, attempt_check, "tui.help.check", "tui.key.check", NULL},
    {{'b', FUNCTION_KEY(12)},
     profile_screen_open,
     "profile.help.open",
     "profile.key.open",
     profile_screen_is_offered},
    {{'t', CONTROL('t')}, panes_switch_part, "tui.help.part", NULL, panes_has_report},
    {{'f', CONTROL('n'), CONTROL('p')},
     panes_next_finding,
     "tui.help.finding",
     NULL,
     panes_has_findings},
    {{CONTROL('o')}, panes_next_metric, "tui.help.metric", NULL, NULL},
    {{INPUT_WHEEL_UP, INPUT_WHEEL_DOWN}, panes_wheel, NULL, NULL, NULL},
    {.run = NULL},
};

static const struct binding lesson_keys[] = {
    {{'h'}, show_hint, "tui.help.hint", "tui.key.hint", NULL},
    {{'s'}, ask_for_solution, "tui.help.solution", "tui.key.solution", NULL},
    {{'m'}, flow_open_map, NULL, "tui.key.map", NULL},
    {{'i'}, case_screen_open, "case.help.open", "case.key.open", NULL},
    {{'r'}, ask_to_reset, "tui.help.reset", "tui.key.reset", NULL},
    {.run = NULL},
};

const struct screen exercise_screen = {
    .keys = {exercise_keys, lesson_keys, flow_keys, keys_scroll, keys_common},
    .draw = draw_exercise,
    .status = show_status};

const struct screen program_screen = {.keys = {exercise_keys, keys_scroll, keys_common},
                                      .draw = draw_exercise,
                                      .status = show_status};
