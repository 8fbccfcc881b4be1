/* Launch records, and the names by which lessons and reports refer to their parts. */
#include "checker/report/launch.h"

#include "checker/base/alloc.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* By bit of enum launch_use. */
const char *const launch_use_names[LAUNCH_USE_COUNT] = {
    "atomic",  "atomic-cas",    "shared",        "dynamic-shared",  "barrier",
    "shuffle", "vote",          "fence",         "syncwarp",        "constant",
    "local",   "shared-atomic", "global-atomic", "shared-exchange",
};

const struct cost_field cost_fields[COST_FIELD_COUNT] = {
    {"shared_wavefronts", offsetof(struct costs, shared_wavefronts)},
    {"bank_conflicts", offsetof(struct costs, bank_conflicts)},
    {"global_sectors", offsetof(struct costs, global_sectors)},
    {"global_loads", offsetof(struct costs, global_loads)},
    {"global_atomics", offsetof(struct costs, global_atomics)},
    {"shared_atomics", offsetof(struct costs, shared_atomics)},
    {"atomic_collisions", offsetof(struct costs, atomic_collisions)},
};

unsigned launch_use_from_name(const char *name)
{
    for (unsigned bit = 0; bit < LAUNCH_USE_COUNT; bit++) {
        if (strcmp(name, launch_use_names[bit]) == 0)
            return 1U << bit;
    }
    return 0;
}

uint64_t costs_get(const struct costs *costs, size_t field)
{
    return *(const uint64_t *)((const char *)costs + cost_fields[field].offset);
}

void costs_set(struct costs *costs, size_t field, uint64_t value)
{
    *(uint64_t *)((char *)costs + cost_fields[field].offset) = value;
}

void costs_add(struct costs *total, const struct costs *part)
{
    for (size_t field = 0; field < COST_FIELD_COUNT; field++)
        costs_set(total, field, costs_get(total, field) + costs_get(part, field));
}

static int compare_place(const struct other_line *known, const char *file, unsigned line)
{
    int order = strcmp(known->file, file);
    return order ? order : (known->line > line) - (known->line < line);
}

void other_lines_add(struct other_lines *lines, const char *file, unsigned line,
                     const struct costs *costs)
{
    size_t at = 0;
    while (at < lines->count && compare_place(&lines->items[at], file, line) < 0)
        at++;
    if (at == lines->count || compare_place(&lines->items[at], file, line) != 0) {
        (void)APPEND(lines->items, lines->count);
        memmove(&lines->items[at + 1], &lines->items[at],
                (lines->count - 1 - at) * sizeof *lines->items);
        lines->items[at] = (struct other_line){.file = xstrdup(file), .line = line};
    }
    costs_add(&lines->items[at].costs, costs);
}

void other_lines_done(struct other_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        free(lines->items[i].file);
    free(lines->items);
    *lines = (struct other_lines){0};
}

static bool has_worse_sample(const struct line_cost *a, const struct line_cost *b)
{
    uint32_t conflicts = a->worst.wavefronts - a->worst.ideal;
    uint32_t others = b->worst.wavefronts - b->worst.ideal;
    if (!a->worst.lanes || !b->worst.lanes)
        return a->worst.lanes != 0;
    return conflicts > others || (conflicts == others && a->worst_block < b->worst_block);
}

static void add_lines(struct launch_record *total, const struct launch_record *part)
{
    for (size_t i = 0; i < part->other_lines.count; i++) {
        const struct other_line *other = &part->other_lines.items[i];
        other_lines_add(&total->other_lines, other->file, other->line, &other->costs);
    }
    size_t at = 0;
    for (size_t i = 0; i < part->line_count; i++) {
        const struct line_cost *line = &part->lines[i];
        while (at < total->line_count && total->lines[at].line < line->line)
            at++;
        if (at == total->line_count || total->lines[at].line != line->line) {
            (void)APPEND(total->lines, total->line_count);
            memmove(&total->lines[at + 1], &total->lines[at],
                    (total->line_count - 1 - at) * sizeof *total->lines);
            total->lines[at] = (struct line_cost){.line = line->line};
        }
        struct line_cost *sum = &total->lines[at];
        costs_add(&sum->costs, &line->costs);
        if (has_worse_sample(line, sum)) {
            sum->worst = line->worst;
            sum->worst_block = line->worst_block;
        }
    }
}

void launch_record_add(struct launch_record *total, const struct launch_record *part)
{
    total->uses |= part->uses;
    total->working_threads += part->working_threads;
    if (part->thread_loads > total->thread_loads)
        total->thread_loads = part->thread_loads;
    if (part->unprinted_thread_loads > total->unprinted_thread_loads)
        total->unprinted_thread_loads = part->unprinted_thread_loads;
    costs_add(&total->printing_costs, &part->printing_costs);
    if (part->thread_stores > total->thread_stores)
        total->thread_stores = part->thread_stores;
    costs_add(&total->costs, &part->costs);
    add_lines(total, part);
}

void launch_list_merge(struct launch_list *into, struct launch_list *from)
{
    for (size_t i = 0; i < from->count; i++) {
        struct launch_record *added = APPEND(into->items, into->count);
        *added = from->items[i];
    }
    free(from->items);
    *from = (struct launch_list){0};
}

void launch_move_lines(struct launch_record *into, struct launch_record *from)
{
    add_lines(into, from);
    free(from->lines);
    from->lines = NULL;
    from->line_count = 0;
    other_lines_done(&from->other_lines);
}

static void sum_up(struct launch_record *sum, struct launch_record *later)
{
    launch_record_add(sum, later);
    sum->later_launches += 1 + later->later_launches;
    sum->is_sampled |= later->is_sampled;
    /* The estimated time of a sum is the mean of its launches. */
    double share = (double)(1 + later->later_launches) / (double)(1 + sum->later_launches);
    if (sum->estimate && later->estimate)
        sum->estimate->ms += share * (later->estimate->ms - sum->estimate->ms);
    free(later->estimate);
    sum->instructions += later->instructions;
    free(later->kernel);
    free(later->lines);
    other_lines_done(&later->other_lines);
}

void launch_list_shorten(struct launch_list *list)
{
    size_t listed = 0;
    for (size_t rows = 0; listed < list->count && rows < LAUNCH_MOST_ROWS; listed++)
        rows += 1 + list->items[listed].line_count + list->items[listed].other_lines.count;
    struct launch_list shorter = {0};
    for (size_t i = 0; i < list->count; i++) {
        size_t sum = listed;
        while (sum < shorter.count && strcmp(shorter.items[sum].kernel, list->items[i].kernel) != 0)
            sum++;
        if (sum < shorter.count)
            sum_up(&shorter.items[sum], &list->items[i]);
        else
            *APPEND(shorter.items, shorter.count) = list->items[i];
    }
    free(list->items);
    *list = shorter;
}

void launch_list_done(struct launch_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].kernel);
        free(list->items[i].lines);
        other_lines_done(&list->items[i].other_lines);
        free(list->items[i].estimate);
    }
    free(list->items);
    *list = (struct launch_list){0};
}
