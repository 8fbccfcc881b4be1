/* Compares counters, names the line behind the widest gap, and shows the diff. Instructions are
 * listed but never judged: they are counted on unoptimised code. */
#include "src/tutor/debrief.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/course/handout.h"
#include "src/tutor/diff.h"
#include "src/view/columns.h"
#include "src/view/excerpt.h"
#include "src/view/mark.h"

#include <stdio.h>
#include <stdlib.h>

static const double NOTABLE_RATIO = 1.1, LARGE_RATIO = 2;

/* In the order of cost_fields. */
static const char *const counter_keys[COST_FIELD_COUNT] = {
    "counter.shared-wavefronts", "counter.bank-conflicts",
    "counter.global-sectors",    "debrief.loads",
    "counter.global-atomics",    "counter.shared-atomics",
    "debrief.collisions"};

struct totals {
    struct costs costs;
    uint64_t instructions;
};

static struct totals add_up(const struct report *report)
{
    struct totals totals = {0};
    for (size_t i = 0; i < report->launches.count; i++) {
        costs_add(&totals.costs, &report->launches.items[i].costs);
        totals.instructions += report->launches.items[i].instructions;
    }
    return totals;
}

static double ratio_of(uint64_t own, uint64_t model)
{
    return (double)(own + !model) / (double)(model + !model);
}

static char *compare(uint64_t own, uint64_t model)
{
    double ratio = ratio_of(own, model);
    char digits[32];

    if (own == model)
        return message("debrief.same", NULL);
    if (ratio * NOTABLE_RATIO < 1)
        return message("debrief.fewer", NULL);
    if (ratio <= NOTABLE_RATIO)
        return message("debrief.close", NULL);
    snprintf(digits, sizeof digits, "%.1f", ratio);
    return message(model && ratio >= LARGE_RATIO ? "debrief.times" : "debrief.more", "ratio",
                   digits, NULL);
}

static void add_cell(struct columns *table, enum alignment alignment, enum role role,
                     const char *text)
{
    struct columns_cell *cell = APPEND(table->cells, table->cell_count);
    cell->alignment = alignment;
    styled_line_add(&cell->text, role, text);
}

static void add_row(struct columns *table, const char *key, uint64_t own, uint64_t model)
{
    char *remark = compare(own, model);
    add_cell(table, ALIGN_LEFT, ROLE_PLAIN, message_text(key));
    add_cell(table, ALIGN_RIGHT, ROLE_STRONG, MESSAGE_NUMBER(own));
    add_cell(table, ALIGN_RIGHT, ROLE_PLAIN, MESSAGE_NUMBER(model));
    add_cell(table, ALIGN_LEFT, ratio_of(own, model) > NOTABLE_RATIO ? ROLE_WARNING : ROLE_FAINT,
             remark);
    free(remark);
}

static void add_widest_gap(struct styled *out, const struct scene *own, size_t field)
{
    struct line_cost costliest = {0};
    struct styled_line code = {0};

    for (size_t i = 0; i < own->line_count; i++) {
        if (costs_get(&own->lines[i].costs, field) > costs_get(&costliest.costs, field))
            costliest = own->lines[i];
    }
    if (!costliest.line)
        return;
    mark_say(out, 0, MARK_DOUBTFUL, ROLE_PLAIN,
             message("debrief.behind", "counter", message_text(counter_keys[field]), "line",
                     MESSAGE_NUMBER(costliest.line), NULL));
    styled_line_pad(&code, 4);
    excerpt_add(&code, own->source, costliest.line, out->width ? out->width : SIZE_MAX);
    styled_push(out, &code);
}

void debrief_add_counters(struct styled *out, const struct scene *own, const struct report *model,
                          bool names_gap)
{
    struct totals mine = add_up(own->report), theirs = add_up(model);
    struct columns table = {.column_count = 4};
    double widest = NOTABLE_RATIO;
    size_t widest_field = COST_FIELD_COUNT;
    bool is_ahead = false;

    if (model->verdict != VERDICT_PASS) {
        styled_say(out, 0, ROLE_WARNING, message("debrief.no-counters", NULL));
        return;
    }
    add_cell(&table, ALIGN_LEFT, ROLE_STRONG, message_text("debrief.counter"));
    add_cell(&table, ALIGN_RIGHT, ROLE_STRONG, message_text("debrief.yours"));
    add_cell(&table, ALIGN_RIGHT, ROLE_STRONG, message_text("debrief.model"));
    add_cell(&table, ALIGN_LEFT, ROLE_STRONG, "");
    for (size_t field = 0; field < COST_FIELD_COUNT; field++) {
        uint64_t cost = costs_get(&mine.costs, field), goal = costs_get(&theirs.costs, field);
        if (costs_get(&own->untaught, field))
            continue;
        if (cost || goal)
            add_row(&table, counter_keys[field], cost, goal);
        is_ahead |= ratio_of(cost, goal) * NOTABLE_RATIO < 1;
        if (ratio_of(cost, goal) > widest) {
            widest = ratio_of(cost, goal);
            widest_field = field;
        }
    }
    add_row(&table, "debrief.instructions", mine.instructions, theirs.instructions);
    columns_finish(&table, out);
    styled_gap(out);
    if (!names_gap)
        return;
    if (widest_field < COST_FIELD_COUNT)
        add_widest_gap(out, own, widest_field);
    else
        mark_say(out, 0, MARK_GOOD, ROLE_PLAIN,
                 message(is_ahead ? "debrief.ahead" : "debrief.level", NULL));
}

/* Says whether the two could be compared. */
static bool add_file_diff(struct styled *diff, const char *own, const struct mapped_source *model,
                          bool with_name)
{
    char *solution = own ? excerpt_read(model->path) : NULL;
    struct styled lines = styled_like(diff);
    if (!solution)
        return false;
    if (diff_add(&lines, own, solution) && with_name)
        styled_paragraph(diff, 0, ROLE_STRONG, model->name);
    styled_move(diff, &lines);
    free(solution);
    return true;
}

void debrief_add_diff(struct styled *out, const struct scene *own, const struct lesson *lesson)
{
    struct source_map files = handout_solution_files(lesson);
    struct styled diff = styled_like(out);
    bool is_compared = false;

    for (size_t i = 0; i < files.count; i++) {
        const struct mapped_source *other =
            i ? source_map_named(&own->report->sources, files.items[i].name) : NULL;
        char *text = other ? excerpt_read(other->path) : NULL;
        is_compared |=
            add_file_diff(&diff, i ? text : own->source, &files.items[i], files.count > 1);
        free(text);
    }
    if (is_compared) {
        styled_gap(out);
        styled_say(out, 0, diff.count ? ROLE_HEADING : ROLE_PLAIN,
                   message(diff.count ? "debrief.diff" : "debrief.no-diff", NULL));
    }
    styled_move(out, &diff);
    source_map_done(&files);
}
