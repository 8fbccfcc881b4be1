/* The files of a handout, to choose the one that the editor shows. The learner's come first. */
#include "checker/base/message.h"
#include "src/tui/attempt.h"
#include "src/tui/frame.h"
#include "src/tui/guide.h"
#include "src/tui/keys.h"

#include <stdlib.h>

static size_t selected;

static void add_group(const struct attempt *attempt, struct styled *lines, bool of_staff,
                      size_t *row)
{
    bool has_heading = false;

    for (size_t i = 0; i < attempt->file_count; i++) {
        const struct open_file *file = attempt->files[i];
        if (file->is_staff_file != of_staff)
            continue;
        if (!has_heading) {
            styled_gap(lines);
            styled_say(lines, 0, ROLE_HEADING,
                       message(of_staff ? "tui.files.staff" : "tui.files.yours", NULL));
        }
        has_heading = true;
        bool is_unsaved = open_file_is_writable(file) && document_is_modified(&file->document);
        char *name = is_unsaved ? message("tui.code.unsaved", "file", file->name, NULL) : NULL;
        struct styled_line line = {0};
        styled_line_add(&line, ROLE_PLAIN, i == selected ? draw_glyph("› ", "> ") : "  ");
        draw_add_shortened(&line, ROLE_PLAIN, name ? name : file->name, lines->width);
        if (i == selected)
            *row = lines->count;
        styled_push(lines, &line);
        free(name);
    }
}

static void draw_files(struct tui *tui, struct rect area)
{
    struct rect list = frame_page_area(area);
    struct styled lines = pager_new_lines(list);
    size_t row = 0;

    add_group(tui->attempt, &lines, false, &row);
    add_group(tui->attempt, &lines, true, &row);
    pager_place(tui->scrolled, list, lines.count);
    pager_reveal(tui->scrolled, row - 1, row + 1);
    pager_draw(tui->scrolled, &lines);
    draw_line(pager_row(tui->scrolled, row), &lines.lines[row], SURFACE_SELECTED);
    styled_done(&lines);
}

static void move(struct tui *tui)
{
    size_t count = tui->attempt->file_count;
    bool is_up = tui->input.key == INPUT_UP || tui->input.key == 'k';

    selected = (selected + (is_up ? count - 1 : 1)) % count;
}

static void choose(struct tui *tui)
{
    if (!attempt_show_file(tui, tui->attempt->files[selected]))
        return;
    screen_pop(tui);
    if (!screen_is_open(tui, &editor_screen))
        screen_push(tui, &editor_screen);
}

static const struct binding files_keys[] = {
    {{INPUT_DOWN, INPUT_UP, 'j', 'k'}, move, "tui.files.move", "tui.key.choose", NULL},
    {{INPUT_ENTER}, choose, "tui.files.open", "tui.key.open", NULL},
    {.run = NULL},
};

static const struct screen files_screen = {.keys = {files_keys, keys_back, keys_common},
                                           .draw = draw_files};

bool files_screen_is_offered(const struct tui *tui)
{
    return tui->attempt->file_count > 1;
}

void files_screen_open(struct tui *tui)
{
    for (selected = 0; tui->attempt->files[selected] != tui->attempt->shown;)
        selected++;
    screen_push(tui, &files_screen);
}
