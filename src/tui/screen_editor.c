/* The built-in editor: keys as in a desktop editor, onto src/editor. */
#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/editor/edit.h"
#include "src/tui/attempt.h"
#include "src/tui/debugger.h"
#include "src/tui/guide.h"
#include "src/tui/keys.h"
#include "src/tui/panes.h"
#include "src/tui/search.h"

#include <stdlib.h>
#include <string.h>

static struct {
    char *text;
    bool whole_line; /* taken without a selection, so it is pasted above the cursor's line */
} clipboard;

static bool dragging;

/* The buffer, for an action that may change its text or cursor. */
static struct buffer *working_buffer(struct tui *tui)
{
    attempt_edited(tui);
    return &tui->attempt->shown->document.buffer;
}

static void draw_editor(struct tui *tui, struct rect area)
{
    panes_draw(tui, area, true);
}

static void show_status(struct tui *tui, struct styled_line *out)
{
    const struct buffer *buffer = &tui->attempt->shown->document.buffer;
    const struct scene *scene = attempt_current_scene(tui->attempt);
    size_t line = buffer_line_at(buffer, buffer->cursor);

    styled_line_addf(out, ROLE_FAINT, "%zu:%-3d ", line + 1,
                     motion_column(buffer, buffer->cursor) + 1);
    if (attempt_has_passed(tui))
        styled_line_addf(out, ROLE_PASS, "%s  ", message_text("tui.editor.passed"));
    if (scene)
        line_notes_describe(out, scene, attempt_shown_name(tui->attempt),
                            buffer->lines[line].label);
}

static void type_text(struct tui *tui, const char *text)
{
    if (!attempt_may_change(tui))
        return;
    if (tui->input.key == INPUT_PASTE)
        edit_paste(working_buffer(tui), text);
    else
        edit_type(working_buffer(tui), text);
}

static void move_along(struct tui *tui)
{
    static const struct {
        int key;
        enum motion plain, far;
    } motions[] = {
        {INPUT_LEFT, MOTION_LEFT, MOTION_WORD_LEFT},
        {INPUT_RIGHT, MOTION_RIGHT, MOTION_WORD_RIGHT},
        {INPUT_HOME, MOTION_LINE_START, MOTION_TOP},
        {INPUT_END, MOTION_LINE_END, MOTION_BOTTOM},
    };
    int key = tui->input.key;

    for (size_t i = 0; i < COUNT(motions); i++) {
        if (key % WITH_SHIFT == motions[i].key)
            motion_move(working_buffer(tui),
                        key & (WITH_CONTROL | WITH_ALT) ? motions[i].far : motions[i].plain,
                        key & WITH_SHIFT);
    }
}

static void move_across(struct tui *tui)
{
    int key = tui->input.key % WITH_SHIFT, lines = 1;

    if (key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN)
        lines = tui->attempt->shown->code.pager.area.height;
    motion_move_lines(working_buffer(tui), key == INPUT_UP || key == INPUT_PAGE_UP ? -lines : lines,
                      tui->input.key & WITH_SHIFT);
}

static void point(struct tui *tui)
{
    const struct code_pane *pane = &tui->attempt->shown->code;
    bool pressed = tui->input.key == INPUT_PRESS, was_dragging = dragging;

    dragging = pressed && rect_contains(pane->area, tui->input.x, tui->input.y);
    if (pressed ? !dragging : !was_dragging)
        return;
    struct buffer *buffer = &tui->attempt->shown->document.buffer;
    size_t offset = code_pane_offset(pane, buffer, tui->input.x, tui->input.y);
    buffer_select(buffer, pressed ? offset : buffer->anchor, offset);
    tui->attempt->shown->code.follows_cursor = false; /* the text must not move under the pointer */
}

static void erase(struct tui *tui)
{
    int key = tui->input.key;

    if (key == CONTROL('w'))
        edit_erase(working_buffer(tui), MOTION_WORD_LEFT);
    else if (key & WITH_CONTROL)
        edit_erase(working_buffer(tui), MOTION_WORD_RIGHT);
    else
        edit_erase(working_buffer(tui), key == INPUT_BACKSPACE ? MOTION_LEFT : MOTION_RIGHT);
}

static void break_line(struct tui *tui)
{
    edit_newline(working_buffer(tui));
}

static void shift_indent(struct tui *tui)
{
    if (tui->input.key & WITH_SHIFT)
        edit_outdent(working_buffer(tui));
    else
        edit_indent(working_buffer(tui));
}

static void select_all(struct tui *tui)
{
    struct buffer *buffer = working_buffer(tui);
    buffer_select(buffer, 0, buffer->text.length);
}

static void take_to_clipboard(struct tui *tui)
{
    struct buffer *buffer = working_buffer(tui);
    bool whole_line = buffer->anchor == buffer->cursor;
    char *text = tui->input.key == CONTROL('x') ? edit_cut(buffer) : edit_copy(buffer);

    free(clipboard.text);
    clipboard.text = xasprintf("%s%s", text, whole_line && !strchr(text, '\n') ? "\n" : "");
    clipboard.whole_line = whole_line;
    free(text);
    if (tui->input.key == CONTROL('c'))
        screen_notify(tui, ROLE_NOTE, message("tui.editor.copied", NULL));
}

static void paste(struct tui *tui)
{
    struct buffer *buffer = working_buffer(tui);
    size_t from = buffer_selection_start(buffer), to = buffer_selection_end(buffer);

    if (!clipboard.text) {
        screen_notify(tui, ROLE_NOTE, message("tui.editor.nothing-copied", NULL));
        return;
    }
    if (clipboard.whole_line && from == to)
        from = to = buffer->lines[buffer_line_at(buffer, from)].start;
    buffer_replace(buffer, from, to, clipboard.text, CHANGE_ALONE);
}

static void undo(struct tui *tui)
{
    if (!buffer_undo(working_buffer(tui)))
        screen_notify(tui, ROLE_NOTE, message("tui.editor.no-undo", NULL));
}

static void redo(struct tui *tui)
{
    if (!buffer_redo(working_buffer(tui)))
        screen_notify(tui, ROLE_NOTE, message("tui.editor.no-redo", NULL));
}

static void scroll_task(struct tui *tui)
{
    pager_scroll_pages(&tui->attempt->task.pager, tui->input.key == CONTROL('u') ? -1 : 1);
}

static bool can_read_more(const struct tui *tui)
{
    const struct pager *pager = &tui->attempt->task.pager;
    return pager->line_count > pager->area.height;
}

static bool is_writable(const struct tui *tui)
{
    return !tui->attempt->shown->is_staff_file;
}

static const struct binding check_keys[] = {
    {{CONTROL('s'), FUNCTION_KEY(5)}, attempt_check, "tui.help.check", "tui.key.save", NULL},
    {{INPUT_ESCAPE}, screen_pop, "tui.help.leave", "tui.key.back", NULL},
    {{FUNCTION_KEY(7), CONTROL(']')},
     files_screen_open,
     "tui.help.files",
     "tui.key.files",
     files_screen_is_offered},
    {{CONTROL('k')}, attempt_cancel, "tui.help.stop", "tui.key.stop", attempt_is_checking},
    {{CONTROL('n'), CONTROL('p'), FUNCTION_KEY(8)},
     panes_next_finding,
     "tui.help.finding",
     "tui.key.finding",
     panes_has_findings},
    {{CONTROL('e'), FUNCTION_KEY(2)},
     tutor_screen_open,
     "guide.help.why",
     "guide.key.why",
     tutor_screen_is_offered},
    {{CONTROL('e'), FUNCTION_KEY(2)},
     debrief_screen_open,
     "guide.help.debrief",
     "guide.key.debrief",
     debrief_screen_is_offered},
    {{FUNCTION_KEY(9), CONTROL('b')}, debugger_open, NULL, "debug.key.open", debugger_is_advised},
    {{FUNCTION_KEY(9), CONTROL('b')}, debugger_open, "debug.help.open", NULL, debugger_is_offered},
    {{CONTROL('r'), FUNCTION_KEY(4)},
     pictures_open_for_attempt,
     "guide.help.pictures",
     "guide.key.pictures",
     pictures_are_offered},
    {{FUNCTION_KEY(12)}, profile_screen_open, "profile.help.open", NULL, profile_screen_is_offered},
    {{CONTROL('t')}, panes_switch_part, "tui.help.part", NULL, NULL},
    {{CONTROL('d'), CONTROL('u')},
     scroll_task,
     "tui.help.scroll-task",
     "tui.key.more",
     can_read_more},
    {{CONTROL('o')}, panes_next_metric, "tui.help.metric", NULL, NULL},
    {.run = NULL},
};

static const struct binding change_keys[] = {
    {{CONTROL('z')}, undo, "tui.help.undo", "tui.key.undo", is_writable},
    {{CONTROL('y')}, redo, "tui.help.redo", "tui.key.redo", is_writable},
    {{CONTROL('f')}, search_begin, "tui.help.find", "tui.key.find", NULL},
    {{FUNCTION_KEY(3), FUNCTION_KEY(3) | WITH_SHIFT},
     search_again,
     "tui.help.find-again",
     NULL,
     NULL},
    {{CONTROL('x')}, take_to_clipboard, "tui.help.cut", "tui.key.cut", is_writable},
    {{CONTROL('c')}, take_to_clipboard, "tui.help.copy", "tui.key.copy", NULL},
    {{CONTROL('v')}, paste, "tui.help.paste", "tui.key.paste", is_writable},
    {{CONTROL('a')}, select_all, "tui.help.select-all", NULL, NULL},
    {{INPUT_TAB, INPUT_TAB | WITH_SHIFT}, shift_indent, "tui.help.indent", NULL, is_writable},
    {{CONTROL('w'), INPUT_DELETE | WITH_CONTROL}, erase, "tui.help.erase-word", NULL, is_writable},
    {{INPUT_BACKSPACE, INPUT_DELETE}, erase, NULL, NULL, is_writable},
    {{INPUT_ENTER}, break_line, NULL, NULL, is_writable},
    {.run = NULL},
};

static const struct binding motion_keys[] = {
    {{INPUT_LEFT | WITH_SHIFT, INPUT_RIGHT | WITH_SHIFT},
     move_along,
     "tui.help.select",
     NULL,
     NULL},
    {{INPUT_LEFT | WITH_CONTROL, INPUT_RIGHT | WITH_CONTROL},
     move_along,
     "tui.help.word",
     NULL,
     NULL},
    {{INPUT_HOME | WITH_CONTROL, INPUT_END | WITH_CONTROL},
     move_along,
     "tui.help.ends",
     NULL,
     NULL},
    {{INPUT_LEFT, INPUT_RIGHT, INPUT_HOME, INPUT_END}, move_along, NULL, NULL, NULL},
    {{INPUT_LEFT | WITH_ALT, INPUT_RIGHT | WITH_ALT}, move_along, NULL, NULL, NULL},
    {{INPUT_UP, INPUT_DOWN, INPUT_PAGE_UP, INPUT_PAGE_DOWN}, move_across, NULL, NULL, NULL},
    {{INPUT_PRESS, INPUT_RELEASE}, point, NULL, NULL, NULL},
    {{INPUT_WHEEL_UP, INPUT_WHEEL_DOWN}, panes_wheel, NULL, NULL, NULL},
    {.run = NULL},
};

const struct screen editor_screen = {.keys = {check_keys, change_keys, motion_keys, keys_typing},
                                     .draw = draw_editor,
                                     .type = type_text,
                                     .status = show_status};
