/* How the lanes of an access lie relative to each other, wherever the access is. An instruction
 * such as `a[row * N + k]` has the same pattern in every warp and every round of its loop. So all
 * that follows from a pattern is worked out once, and an access is then only a pattern and the
 * offset of its first lane. This covers uniform and affine addresses, and also the two rows that a
 * warp has in a block of 16 x 16. */
#ifndef CUTOR_MACHINE_PATTERN_H
#define CUTOR_MACHINE_PATTERN_H

#include "checker/base/table.h"
#include "checker/machine/lanes.h"

#include <stdbool.h>

enum { GROUP_LANES = 8 };

/* What holds within each group of 8 lanes of a whole warp, which is one vector of words. */
enum grouping { GROUPS_IRREGULAR, GROUPS_CONTIGUOUS, GROUPS_UNIFORM };

/* Bytes that lie side by side. */
struct byte_run {
    uint32_t start, size;
};

struct pattern {
    /* Each lane's offset minus that of the first running lane, and 0 for an idle lane. */
    _Alignas(32) uint32_t steps[32];
    _Alignas(32) uint64_t wide_steps[32];
    _Alignas(32) uint32_t masks[32]; /* all ones for a running lane */
    uint32_t lanes, width;
    uint32_t first_lane;
    uint32_t below; /* the first lane's offset minus the lowest */
    uint32_t span;  /* the highest offset minus the lowest */
    int32_t stride;
    bool is_affine, is_contiguous; /* as in struct warp_access */
    enum grouping grouping;
    uint32_t distinct; /* addresses */

    /* What costs.c has worked out, or 0. It is by the lowest offset's place in a sector or word. */
    uint8_t sectors[32];
    struct known_banks {
        uint8_t wavefronts, ideal;
    } banks[4][4];

    uint32_t run_count;
    struct byte_run runs[32]; /* all that the lanes touch, rising, from the lowest offset */
};

/* The patterns of one card. Each lasts as long as this does. A zeroed struct has none. */
struct patterns {
    struct table by_hash;
    struct pattern **all;
    size_t count;
    uint32_t seen_once[256]; /* hashes; most scattered accesses never come again */
};

struct warp_access;

/* NULL for a pattern that is not known. One that comes a second time is learnt, while `quota` is
 * not 0, and takes 1 from it. */
struct pattern *patterns_find(struct patterns *patterns, const struct warp_access *access,
                              uint32_t *quota);
void patterns_done(struct patterns *patterns);

#endif
