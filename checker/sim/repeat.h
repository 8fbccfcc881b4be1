/* The quick way to locate an access: most instructions touch the region that they touched last
 * time, in the same pattern. One pass over the lanes confirms that. Bounds and alignment then take
 * one comparison each for the whole warp. Everything else goes to locate.c. */
#ifndef CUTOR_SIM_REPEAT_H
#define CUTOR_SIM_REPEAT_H

#include "checker/sim/execute.h"

#include <string.h>

/* The sum is taken in 32 bits. locate.c says why that is exact while the indexes are small. */
VECTOR_INLINE bool repeats_indexed(const struct habit *habit, const struct warp *warp,
                                   unsigned index_count, bool is_whole_warp, uint64_t *first)
{
    const struct pattern *pattern = habit->access.pattern;
    const uint32_t *row = warp_narrow(warp, habit->indexes[0]);
    const uint32_t *column = warp_narrow(warp, habit->indexes[1]);
    uint32_t column_scale = index_count == 2 ? habit->scales[1] : 0;
    uint32_t lane = is_whole_warp ? 0 : pattern->first_lane;
    uint32_t sum = row[lane] * habit->scales[0] + column[lane] * column_scale;
    eight_words wrong = {0};
    EACH_GROUP
    {
        eight_words rows = ((const eight_words *)row)[group];
        eight_words columns = index_count == 2 ? ((const eight_words *)column)[group] : rows;
        eight_words steps = rows * habit->scales[0] + columns * column_scale - sum;
        eight_words faults = (steps ^ ((const eight_words *)pattern->steps)[group]) |
                             (eight_words)(rows > habit->greatest[0]);
        if (index_count == 2)
            faults |= (eight_words)(columns > habit->greatest[1]);
        if (!is_whole_warp)
            faults &= ((const eight_words *)pattern->masks)[group];
        wrong |= faults;
    }
    *first = (uint32_t)(habit->base + sum);
    four_longs any = (four_longs)wrong;
    two_longs halves = (two_longs){any[0], any[1]} | (two_longs){any[2], any[3]};
    return !(halves[0] | halves[1]);
}

VECTOR_INLINE bool repeats_pointers(const struct habit *habit, const struct warp *warp,
                                    const struct op *op, uint32_t lanes, uint64_t *first)
{
    const struct pattern *pattern = habit->access.pattern;
    const uint64_t *pointers = warp_wide(warp, op->sources[0]);
    uint64_t pointer = pointers[pattern->first_lane];
    uint64_t wrong = 0;
    if (lanes == ALL_LANES)
        for (uint32_t lane = 0; lane < 32; lane++)
            wrong |= (pointers[lane] - pointer) ^ pattern->wide_steps[lane];
    else
        for (uint32_t lane = 0; lane < 32; lane++)
            wrong |= ((pointers[lane] - pointer) ^ pattern->wide_steps[lane]) &
                     (uint64_t)(int64_t)(int32_t)pattern->masks[lane];
    *first = pointer + habit->base;
    return !wrong;
}

/* Moves the habit's access to where it is now. False unless it is in bounds, in the same pattern.
 */
VECTOR_INLINE bool repeat_locate(struct habit *habit, struct warp *warp, const struct op *op,
                                 uint32_t lanes)
{
    struct warp_access *access = &habit->access;
    const struct pattern *pattern = access->pattern;
    uint64_t first;
    if (habit->lanes != lanes || habit->block != warp->block || access->region->freed)
        return false;
    bool repeats;
    if (!op->index_count)
        repeats = repeats_pointers(habit, warp, op, lanes, &first);
    else if (lanes != ALL_LANES)
        repeats = op->index_count == 1 ? repeats_indexed(habit, warp, 1, false, &first)
                                       : repeats_indexed(habit, warp, 2, false, &first);
    else if (op->index_count == 1)
        repeats = repeats_indexed(habit, warp, 1, true, &first);
    else
        repeats = repeats_indexed(habit, warp, 2, true, &first);
    if (!repeats)
        return false;
    uint64_t lowest = first - pattern->below;
    uint32_t previous = access->lowest;
    if (lowest > habit->last_lowest || (lowest ^ previous) & (access->width - 1))
        return false;
    EACH_GROUP((eight_words *)access->offsets)
    [group] = ((const eight_words *)pattern->steps)[group] + (uint32_t)first;
    access->warp = warp;
    access->lowest = (uint32_t)lowest;
    access->highest = (uint32_t)lowest + pattern->span;
    access->base += (int64_t)lowest - previous;
    /* The next warp or round most likely goes on by the same step. */
    if (access->region->space == SPACE_GLOBAL) {
        uintptr_t ahead = (uintptr_t)access->region->bytes + lowest + 2 * (lowest - previous);
        __builtin_prefetch((const void *)ahead);
        __builtin_prefetch((const void *)(ahead + pattern->span));
    }
    if (habit->era != warp->run->era) {
        habit->era = warp->run->era;
        habit->repeat_listeners = habit->listeners;
    }
    return true;
}

VECTOR_INLINE void repeat_show(struct habit *habit)
{
    const struct observers *observers = &habit->access.warp->run->sim->observers;
    habit->executions++;
    for (uint64_t rest = habit->repeat_listeners; rest; rest &= rest - 1)
        observers->on_access[__builtin_ctzll(rest)](&habit->access);
}

/* How the lanes lie, for an access whose values are whole registers. */
VECTOR_INLINE enum grouping repeat_grouping(const struct warp_access *access)
{
    bool fills_register = access->op->elements == 1 && access->width >= 4;
    return access->pattern && fills_register ? access->pattern->grouping : GROUPS_IRREGULAR;
}

VECTOR_INLINE void repeat_load_whole(const struct warp_access *access,
                                     unsigned char *restrict result, unsigned width)
{
    const unsigned char *bytes = access->region->bytes;
    enum grouping grouping = repeat_grouping(access);
    if (grouping == GROUPS_CONTIGUOUS) {
        for (size_t lane = 0; lane < 32; lane += GROUP_LANES)
            for (size_t at = 0; at < GROUP_LANES * (size_t)width; at += sizeof(eight_words))
                *(eight_words *)(result + lane * width + at) =
                    *(const eight_words_anywhere *)(bytes + access->offsets[lane] + at);
    } else if (grouping == GROUPS_UNIFORM && width == 4) {
        for (size_t lane = 0; lane < 32; lane += GROUP_LANES) {
            uint32_t word;
            memcpy(&word, bytes + access->offsets[lane], sizeof word);
            for (size_t i = 0; i < GROUP_LANES; i++)
                ((uint32_t *)result)[lane + i] = word;
        }
    } else {
        for (size_t lane = 0; lane < 32; lane++)
            memcpy(result + lane * width, bytes + access->offsets[lane], width);
    }
}

/* The commonest access of all, a SHORTCUT_LOAD, is done within the interpreter's loop. */
VECTOR_INLINE void repeat_execute(struct warp *warp, const struct op *op, bool must_merge)
{
    struct habit *habit = &warp->run->habits[op->number];
    const struct warp_access *access = &habit->access;
    if (!repeat_locate(habit, warp, op, warp->lanes)) {
        access_execute(warp, op, warp->lanes);
    } else if (op->shortcut != SHORTCUT_LOAD || must_merge) {
        access_perform(habit);
    } else {
        repeat_show(habit);
        if (access->region->space == SPACE_GLOBAL)
            warp->block->has_read_global = true;
        if (op->width == 4)
            repeat_load_whole(access, warp->registers + op->results[0], 4);
        else
            repeat_load_whole(access, warp->registers + op->results[0], 8);
    }
}

#endif
