/* Cost by source line: a column for each counter that is in use, beside the code. */
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "src/picture/picture.h"
#include "src/view/excerpt.h"

#include <string.h>

enum { COLUMN_COUNT = 4, COMPACT_ROWS = 8 };

static const struct {
    enum metric metric;
    const char *title;
} counters[COLUMN_COUNT] = {
    {METRIC_CONFLICTS, "picture.costs.conflicts"},
    {METRIC_SECTORS, "picture.costs.sectors"},
    {METRIC_ATOMICS, "picture.costs.atomics"},
    {METRIC_COLLISIONS, "picture.costs.collisions"},
};

struct column {
    uint64_t highest; /* 0: left out */
    size_t width;
};

static uint64_t weight(const struct costs *costs)
{
    uint64_t sum = 0;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        sum += scene_measure(costs, counters[column].metric);
    return sum;
}

static size_t heavier_lines(const struct scene *scene, uint64_t than)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->line_count; i++)
        count += weight(&scene->lines[i].costs) > than;
    for (size_t i = 0; i < scene->other_lines.count; i++)
        count += weight(&scene->other_lines.items[i].costs) > than;
    return count;
}

static size_t count_tables(const struct picture *picture)
{
    return heavier_lines(picture->scene, 0) > 0;
}

static struct column measure(const struct scene *scene, size_t column)
{
    uint64_t highest = scene_highest_cost(scene, counters[column].metric);
    for (size_t i = 0; i < scene->other_lines.count; i++) {
        uint64_t cost = scene_measure(&scene->other_lines.items[i].costs, counters[column].metric);
        highest = cost > highest ? cost : highest;
    }
    size_t digits = strlen(MESSAGE_NUMBER(highest)),
           title = utf8_width(message_text(counters[column].title));
    return (struct column){highest, (digits > title ? digits : title) + 2};
}

static void add_right(struct styled_line *row, enum role role, const char *text, size_t width)
{
    styled_line_pad(row, styled_line_width(row) + width - utf8_width(text));
    styled_line_add(row, role, text);
}

static bool is_shown(const struct picture *picture, const struct costs *costs)
{
    uint64_t own = weight(costs);
    return own && (!picture->compact || heavier_lines(picture->scene, own) < COMPACT_ROWS);
}

/* All of a row but its code. */
static struct styled_line start_row(const struct styled *out, const struct costs *costs,
                                    unsigned line, const struct column columns[COLUMN_COUNT])
{
    struct styled_line row = {0};

    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        uint64_t cost = scene_measure(costs, counters[column].metric);
        enum role role = cost == columns[column].highest ? ROLE_STRONG : ROLE_PLAIN;
        if (columns[column].highest)
            add_right(&row, cost ? role : ROLE_FAINT, cost ? MESSAGE_NUMBER(cost) : "-",
                      columns[column].width);
    }
    styled_line_addf(&row, ROLE_FAINT, " %4u %s ", line, out->ascii ? "|" : "│");
    return row;
}

static void add_other_files(struct styled *out, const struct picture *picture,
                            const struct column columns[COLUMN_COUNT])
{
    const struct scene *scene = picture->scene;
    const char *file = NULL;

    for (size_t i = 0; i < scene->other_lines.count; i++) {
        const struct other_line *line = &scene->other_lines.items[i];
        if (!is_shown(picture, &line->costs))
            continue;
        if (!file || strcmp(file, line->file) != 0)
            styled_paragraph(out, 2, ROLE_FAINT, line->file);
        file = line->file;
        struct styled_line row = start_row(out, &line->costs, line->line, columns);
        excerpt_add(&row, scene->other_code ? scene->other_code[i] : NULL, 1, out->width);
        styled_push(out, &row);
    }
}

static void draw_table(struct styled *out, const struct picture *picture)
{
    const struct scene *scene = picture->scene;
    struct column columns[COLUMN_COUNT];
    struct styled_line heading = {0};

    styled_say(
        out, 0, ROLE_HEADING,
        message(scene->report->case_count > 1 ? "picture.costs.of-cases" : "picture.costs.heading",
                NULL));
    if (!picture->compact)
        styled_gap(out);
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        columns[column] = measure(scene, column);
        if (columns[column].highest)
            add_right(&heading, ROLE_FAINT, message_text(counters[column].title),
                      columns[column].width);
    }
    styled_push(out, &heading);
    for (size_t i = 0; i < scene->line_count; i++) {
        const struct line_cost *line = &scene->lines[i];
        if (!is_shown(picture, &line->costs))
            continue;
        struct styled_line row = start_row(out, &line->costs, line->line, columns);
        excerpt_add(&row, scene->source, line->line, out->width);
        styled_push(out, &row);
    }
    add_other_files(out, picture, columns);
    if (picture->compact)
        return;
    styled_gap(out);
    styled_say(out, 0, ROLE_FAINT, message("picture.costs.how", NULL));
}

const struct picture_kind cost_picture = {"picture.costs.title", count_tables, draw_table};
