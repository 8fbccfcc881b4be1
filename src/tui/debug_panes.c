/* The source, this step's effects, and under them the variables beside the grid. On a wide terminal
 * the source has a side of its own. The heights do not depend on the step, so nothing jumps. The
 * keys that the footer has no room for are named in the rules above the panes. */
#include "src/tui/debug_panes.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/debug/step_view.h"
#include "src/tui/frame.h"

enum { SIDE_BY_SIDE_COLUMNS = 150, WIDEST_VARIABLES = 34, MOST_EFFECT_ROWS = 7 };

/* Takes `title`. Gives empty lines for what remains of the area. */
static struct styled begin_pane(struct rect *area, enum role role, char *title, const char *aside)
{
    struct styled_line rule = frame_rule(area->width, role, title, aside);
    draw_line(rect_cut_top(area, 1), &rule, SURFACE_PAGE);
    styled_line_done(&rule);
    free(title);
    return draw_new_lines(area->width);
}

static void end_pane(struct rect area, struct styled *lines)
{
    draw_lines(area, lines, 0);
    styled_done(lines);
}

static void draw_source(struct debug_session *session, struct rect area)
{
    const struct source_file *file = session_source(session);
    const char *case_name = session->capture.case_name;
    /* Of a lesson's only file, the name would say nothing new. */
    bool is_only_file = !file->name && !session->capture.report.sources.count;
    char *title = case_name && is_only_file ? message("debug.trace.case", "name", case_name, NULL)
                                            : xstrdup(file->title);
    struct styled lines = begin_pane(&area, ROLE_STRONG, title, message_text("debug.keys.run"));
    step_view_source(&lines, session, (size_t)area.height);
    end_pane(area, &lines);
}

static void draw_effects(const struct debug_session *session, struct rect area)
{
    struct styled lines = begin_pane(&area, ROLE_STRONG, message("debug.pane.step", NULL),
                                     message_text("debug.keys.position"));
    step_view_effects(&lines, session, (size_t)area.height);
    end_pane(area, &lines);
}

static void draw_variables(const struct debug_session *session, struct rect area)
{
    struct styled lines = begin_pane(&area, ROLE_STRONG, message("debug.pane.variables", NULL),
                                     draw_glyph("↑↓", "j/k"));
    step_view_variables(&lines, session, (size_t)area.height);
    end_pane(area, &lines);
}

static void draw_grid(struct debug_session *session, struct rect area)
{
    const struct grid *grid = &session->grid;
    if (grid->kind == GRID_NONE) {
        draw_fill(rect_cut_top(&area, 1), ROLE_FAINT, SURFACE_PAGE, draw_glyph("─", "-"));
        return;
    }
    const char *key = grid->kind == GRID_WARP ? "debug.pane.warp" : "debug.pane.output";
    char *name = grid->kind == GRID_ARRAY ? xstrdup(grid_name(grid))
                                          : message(key, "name", grid_name(grid), NULL);
    bool has_keys = session->choice.is_in_grid;
    struct styled lines =
        begin_pane(&area, has_keys ? ROLE_HEADING : ROLE_STRONG,
                   xasprintf(has_keys ? "[%s]" : "%s", name), grid_view_legend(grid));
    free(name);
    grid_view_add(&lines, grid, &session->window, (size_t)area.height);
    end_pane(area, &lines);
}

static int at_most(int value, int limit)
{
    return value < limit ? value : limit;
}

void debug_panes_draw(struct tui *tui, struct rect area)
{
    struct debug_session *session = tui->debug;
    struct styled_line position = {0};

    if (!session || !session->recording)
        return;
    styled_line_add(&position, ROLE_PLAIN, " ");
    step_view_position(&position, session);
    draw_line(rect_cut_top(&area, 1), &position, SURFACE_PAGE);
    styled_line_done(&position);

    int effect_rows = at_most(area.height / 6 + 1, MOST_EFFECT_ROWS);
    if (area.width >= SIDE_BY_SIDE_COLUMNS) {
        draw_source(session, rect_cut_left(&area, area.width * 9 / 20));
        rect_cut_left(&area, 1);
    } else {
        draw_source(session, rect_cut_top(&area, area.height * 7 / 20));
    }
    draw_effects(session, rect_cut_top(&area, effect_rows > 2 ? effect_rows : 2));
    draw_variables(session, rect_cut_left(&area, at_most(area.width / 3, WIDEST_VARIABLES)));
    rect_cut_left(&area, 1);
    draw_grid(session, area);
}
