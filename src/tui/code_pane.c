/* The learner's file. Marks and costs go by a line's label, so they follow it through edits. */
#include "src/tui/code_pane.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "src/editor/motion.h"
#include "src/tui/attempt.h"
#include "src/tui/frame.h"
#include "src/view/highlight.h"

#include <stdio.h>
#include <stdlib.h>

enum { CONTEXT_LINES = 2, CONTEXT_COLUMNS = 4 };

struct view {
    const struct code_pane *pane;
    const struct buffer *buffer;
    const struct scene *scene; /* NULL when there is none for this text */
    const char *file;          /* as a finding names it */
    unsigned char *roles;
    enum metric metric;
    uint64_t highest_cost;
    int digits;
    bool editing;
};

static enum metric shown_metric(struct attempt *attempt)
{
    struct code_pane *pane = &attempt->shown->code;

    if (!attempt->has_report || attempt->report.launches.count == 0 || attempt_shown_name(attempt))
        return METRIC_NONE;
    if (!pane->metric_chosen) {
        pane->metric = 0;
        while (pane->metric < METRIC_NONE && scene_highest_cost(&attempt->scene, pane->metric) == 0)
            pane->metric++;
    }
    return pane->metric;
}

static void draw_title(const struct attempt *attempt, const struct view *view, struct rect row)
{
    const struct open_file *file = attempt->shown;
    const char *key = document_is_modified(&file->document) ? "tui.code.unsaved" : NULL;
    if (file->is_staff_file)
        key = "tui.code.read-only";
    char *title = key ? message(key, "file", file->name, NULL) : xstrdup(file->name);
    char *aside = view->metric == METRIC_NONE ? NULL
                                              : message("tui.code.gutter", "metric",
                                                        line_notes_metric_name(view->metric), NULL);
    struct styled_line rule =
        frame_rule(row.width, view->editing ? ROLE_HEADING : ROLE_STRONG, title, aside);

    draw_line(row, &rule, SURFACE_PAGE);
    styled_line_done(&rule);
    free(aside);
    free(title);
}

static void add_cost(struct styled_line *gutter, const struct view *view, unsigned label)
{
    uint64_t cost = view->scene ? scene_cost(view->scene, label, view->metric) : 0;
    char *figure = line_notes_figure(cost);

    styled_line_addf(gutter, cost == view->highest_cost ? ROLE_WARNING : ROLE_NOTE, "%*s",
                     LINE_NOTES_FIGURE_COLUMNS + 1, cost > 0 ? figure : "");
    free(figure);
}

static struct styled_line make_gutter(const struct view *view, size_t line)
{
    unsigned label = view->buffer->lines[line].label;
    const struct finding *finding =
        view->scene ? line_notes_finding(view->scene, view->file, label) : NULL;
    bool current = view->editing && line == buffer_line_at(view->buffer, view->buffer->cursor);
    enum role role = current ? ROLE_STRONG : ROLE_FAINT;
    const char *mark = " ";
    struct styled_line gutter = {0};

    if (finding) {
        role = finding->severity == SEVERITY_ERROR ? ROLE_ERROR : ROLE_WARNING;
        mark = finding->severity == SEVERITY_ERROR ? draw_glyph("✗", "x") : "!";
    }
    styled_line_addf(&gutter, role, "%s%*zu", mark, view->digits + 1, line + 1);
    if (view->metric != METRIC_NONE)
        add_cost(&gutter, view, label);
    styled_line_addf(&gutter, ROLE_FAINT, " %s", draw_glyph("│", "|"));
    return gutter;
}

static void draw_character(const struct view *view, struct rect cell, size_t at, size_t end)
{
    const char *text = text_string(&view->buffer->text);
    bool selected = view->editing && at >= buffer_selection_start(view->buffer) &&
                    at < buffer_selection_end(view->buffer);
    enum surface surface = selected ? SURFACE_SELECTED : SURFACE_PAGE;
    uint32_t character;

    utf8_decode(text + at, end - at, &character);
    if (character == '\t' || character == '\n')
        draw_fill(cell, ROLE_PLAIN, surface, " ");
    else if (character == '\r') /* only in a file whose line ends are mixed */
        draw_text(&cell, ROLE_FAINT, surface, draw_glyph("¬", "~"));
    else if (character < ' ' || utf8_character_width(character) == 0)
        draw_text(&cell, ROLE_ERROR, surface, "?");
    else
        draw_bytes(&cell, (enum role)view->roles[at], surface, text + at, end - at);
}

static void draw_source_line(const struct view *view, struct rect row, size_t line)
{
    const struct buffer *buffer = view->buffer;
    size_t end = buffer_line_end(buffer, line);
    int column = 0, left = view->pane->left;

    for (size_t at = buffer->lines[line].start; at <= end && at < buffer->text.length;) {
        size_t next = motion_next(buffer, at);
        int width = motion_width(buffer, at, column);
        if (column + width - left > row.width) {
            if (at < end)
                draw_text(&(struct rect){row.x + row.width, row.y, 1, 1}, ROLE_NOTE, SURFACE_PAGE,
                          draw_glyph("›", ">"));
            return;
        }
        if (column >= left)
            draw_character(view, (struct rect){row.x + column - left, row.y, width, 1}, at, next);
        column += width;
        at = next;
    }
}

static void follow_cursor(struct code_pane *pane, const struct buffer *buffer)
{
    size_t line = buffer_line_at(buffer, buffer->cursor);
    size_t context = pane->pager.area.height > 3 * CONTEXT_LINES ? CONTEXT_LINES : 0;
    int column = motion_column(buffer, buffer->cursor), width = pane->pager.area.width;

    pager_reveal(&pane->pager, line > context ? line - context : 0, line + context + 1);
    if (column < width - 1)
        pane->left = 0;
    else if (column < pane->left + CONTEXT_COLUMNS || column > pane->left + width - 2)
        pane->left = column - width + 2 * CONTEXT_COLUMNS;
}

static void place(struct code_pane *pane, const struct view *view, struct rect area)
{
    struct styled_line gutter = make_gutter(view, 0);

    rect_cut_left(&area, (int)styled_line_width(&gutter) + 1);
    area.width--; /* for the sign that a line goes on */
    pager_place(&pane->pager, area, view->buffer->line_count);
    if (pane->follows_cursor)
        follow_cursor(pane, view->buffer);
    styled_line_done(&gutter);
}

static void show_cursor(const struct code_pane *pane, const struct buffer *buffer)
{
    int x = pane->pager.area.x + motion_column(buffer, buffer->cursor) - pane->left;
    int y = pane->pager.area.y + (int)buffer_line_at(buffer, buffer->cursor) - pane->pager.top;
    if (rect_contains(pane->pager.area, x, y))
        draw_cursor(x, y);
}

void code_pane_draw(struct tui *tui, struct rect area, bool editing)
{
    struct attempt *attempt = tui->attempt;
    struct code_pane *pane = &attempt->shown->code;
    const struct buffer *buffer = &attempt->shown->document.buffer;
    struct view view = {
        .pane = pane,
        .buffer = buffer,
        .scene = attempt_current_scene(attempt),
        .file = attempt_shown_name(attempt),
        .roles = highlight_roles(text_string(&buffer->text)),
        .metric = shown_metric(attempt),
        .digits = buffer->line_count < 100 ? 2 : snprintf(NULL, 0, "%zu", buffer->line_count),
        .editing = editing,
    };

    view.highest_cost = view.scene ? scene_highest_cost(view.scene, view.metric) : 0;
    pane->area = area;
    draw_title(attempt, &view, rect_cut_top(&area, 1));
    place(pane, &view, area);
    for (size_t line = (size_t)pane->pager.top; line < buffer->line_count && area.height; line++) {
        struct rect row = rect_cut_top(&area, 1);
        struct styled_line gutter = make_gutter(&view, line);
        draw_line(row, &gutter, SURFACE_PAGE);
        styled_line_done(&gutter);
        draw_source_line(&view, (struct rect){pane->pager.area.x, row.y, pane->pager.area.width, 1},
                         line);
    }
    if (editing)
        show_cursor(pane, buffer);
    free(view.roles);
}

size_t code_pane_offset(const struct code_pane *pane, const struct buffer *buffer, int x, int y)
{
    int line = pane->pager.top + y - pane->pager.area.y;

    if (line >= (int)buffer->line_count)
        return buffer->text.length;
    return line < 0 ? 0 : motion_offset(buffer, (size_t)line, pane->left + x - pane->pager.area.x);
}
