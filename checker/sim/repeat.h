/* The quick way to locate an access: most instructions touch the region that they touched last
 * time, in the same pattern. One pass over the lanes confirms that. Bounds and alignment then take
 * one comparison each for the whole warp. Everything else goes to locate.c. */
#ifndef CUTOR_SIM_REPEAT_H
#define CUTOR_SIM_REPEAT_H

#include "checker/sim/execute.h"

/* The sum is taken in 32 bits. locate.c says why that is exact while no index has a wild bit. */
VECTOR_INLINE bool repeats_indexed(const struct habit *habit, const struct warp *warp,
                                   unsigned index_count, uint64_t *first)
{
    const struct pattern *pattern = habit->access.pattern;
    const uint32_t *row = warp_narrow(warp, habit->indexes[0]);
    const uint32_t *column = warp_narrow(warp, habit->indexes[1]);
    uint32_t column_scale = index_count == 2 ? habit->scales[1] : 0;
    uint32_t sum =
        row[pattern->first_lane] * habit->scales[0] + column[pattern->first_lane] * column_scale;
    eight_words wrong = {0};
    for (unsigned group = 0; group < 4; group++) {
        eight_words rows = ((const eight_words *)row)[group];
        eight_words columns = index_count == 2 ? ((const eight_words *)column)[group] : rows;
        eight_words steps = rows * habit->scales[0] + columns * column_scale - sum;
        eight_words faults = (steps ^ ((const eight_words *)pattern->steps)[group]) |
                             ((rows | columns) & habit->wild_bits);
        wrong |= faults & ((const eight_words *)pattern->masks)[group];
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
    if (op->index_count == 1   ? !repeats_indexed(habit, warp, 1, &first)
        : op->index_count == 2 ? !repeats_indexed(habit, warp, 2, &first)
                               : !repeats_pointers(habit, warp, op, lanes, &first))
        return false;
    uint64_t lowest = first - pattern->below;
    uint32_t previous = access->lowest;
    if (lowest > habit->last_lowest || (lowest ^ previous) & (access->width - 1))
        return false;
    for (unsigned group = 0; group < 4; group++)
        ((eight_words *)access->offsets)[group] =
            ((const eight_words *)pattern->steps)[group] + (uint32_t)first;
    access->warp = warp;
    access->lowest = (uint32_t)lowest;
    access->highest = (uint32_t)lowest + pattern->span;
    access->base += (int64_t)lowest - previous;
    return true;
}

#endif
