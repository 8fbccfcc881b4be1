/* Happens-before within a launch: whether one thread's access is ordered before another's, by a
 * barrier, a __syncwarp, or a chain of release and acquire. order.c explains how. */
#ifndef CUTOR_ANALYSIS_ORDER_H
#define CUTOR_ANALYSIS_ORDER_H

#include "checker/analysis/checks.h"

enum ordering {
    ORDERED,
    ORDERED_BUT_FOR_READER_FENCE, /* it was released, and the flag was read, but not acquired */
    ORDERED_BUT_FOR_WRITER_FENCE, /* a flag was read, but nothing was released with it */
    UNORDERED,
};

/* Of an access by `thread` at `time` in this launch, and what `lane` does now. With `has_raced`
 * the verdict is settled, and a long search is given up. */
enum ordering order_between(struct warp *warp, uint32_t lane, uint32_t thread, uint32_t time,
                            bool has_raced);

/* The part of that question which needs no search: the whole warp has met since. */
bool order_is_before_syncwarp(const struct warp *warp, uint32_t thread, uint32_t time);

/* Whether the lane has read, at the address of its access, the flag that `thread` wrote at `time`,
 * and has fenced since. */
bool order_has_received(const struct warp_access *access, uint32_t lane, uint32_t thread,
                        uint32_t time);

/* Whether the access is a CAS that fails in the lane, after the lanes in `swapped` had their turns.
 */
bool order_fails_to_swap(const struct warp_access *access, uint32_t lane, uint32_t swapped);
/* Whether the user's code has read a flag or taken a lock that carried a release. */
bool order_has_acquired(const struct run *run);

/* The block's accesses before this time happen before all that its threads do from now on. */
static inline uint32_t order_barrier_time(const struct block *block)
{
    return *(const uint32_t *)block->notes[CHECK_ORDER];
}

#endif
