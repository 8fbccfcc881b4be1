/* Learns the patterns that pattern.h describes, and finds them again by a hash of their steps. */
#include "checker/machine/pattern.h"

#include "checker/base/alloc.h"
#include "checker/machine/access.h"

#include <string.h>

enum { MOST_PATTERNS = 1 << 14 };

static int compare_offsets(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void find_runs(struct pattern *pattern, const struct warp_access *access)
{
    uint32_t sorted[32];
    memcpy(sorted, access->offsets, sizeof sorted);
    qsort(sorted, 32, sizeof *sorted, compare_offsets);
    for (uint32_t i = 0; i < 32; i++) {
        if (i && sorted[i] == sorted[i - 1])
            continue;
        pattern->distinct++;
        if (!i || sorted[i] != sorted[i - 1] + access->width)
            pattern->runs[pattern->run_count++].start = sorted[i] - access->lowest;
        pattern->runs[pattern->run_count - 1].size += access->width;
    }
}

static bool groups_step_by(const struct pattern *pattern, uint32_t stride)
{
    for (uint32_t lane = 0; lane < 32; lane++)
        if (lane % GROUP_LANES && pattern->steps[lane] != pattern->steps[lane - 1] + stride)
            return false;
    return pattern->lanes == ALL_LANES;
}

static struct pattern *pattern_new(const struct warp_access *access)
{
    struct pattern *pattern = xcalloc_aligned(1, sizeof *pattern);
    uint32_t first = access->offsets[first_lane(access->lanes)];
    *pattern = (struct pattern){.lanes = access->lanes,
                                .width = access->width,
                                .first_lane = first_lane(access->lanes),
                                .below = first - access->lowest,
                                .span = access->highest - access->lowest,
                                .stride = access->stride,
                                .is_affine = access->is_affine,
                                .is_contiguous = access->is_contiguous};
    for (uint32_t lane = 0; lane < 32; lane++) {
        pattern->steps[lane] = access->offsets[lane] - first;
        pattern->wide_steps[lane] = (uint64_t)access->offsets[lane] - first;
        pattern->masks[lane] = lane_mask(access->lanes, lane);
    }
    if (groups_step_by(pattern, access->width))
        pattern->grouping = GROUPS_CONTIGUOUS;
    else if (groups_step_by(pattern, 0))
        pattern->grouping = GROUPS_UNIFORM;
    find_runs(pattern, access);
    return pattern;
}

struct pattern *patterns_find(struct patterns *patterns, const struct warp_access *access,
                              uint32_t *quota)
{
    /* With a longer span, two different patterns could have the same steps in 32 bits. */
    if (access->highest - access->lowest > INT32_MAX)
        return NULL;
    uint32_t steps[32];
    uint32_t first = access->offsets[first_lane(access->lanes)];
    for (uint32_t lane = 0; lane < 32; lane++)
        steps[lane] = access->offsets[lane] - first;
    uint64_t hash =
        table_key_of(steps, sizeof steps, (uint64_t)access->width << 32 | access->lanes);
    uint64_t number = table_get(&patterns->by_hash, hash);
    if (number) {
        struct pattern *known = patterns->all[number - 1];
        bool is_same = known->lanes == access->lanes && known->width == access->width &&
                       memcmp(known->steps, steps, sizeof steps) == 0;
        return is_same ? known : NULL;
    }
    uint32_t *seen = &patterns->seen_once[(hash >> 32) % COUNT(patterns->seen_once)];
    bool is_repeat = *seen == (uint32_t)hash;
    *seen = (uint32_t)hash;
    if (!is_repeat || !*quota || patterns->count == MOST_PATTERNS)
        return NULL;
    --*quota;
    *APPEND(patterns->all, patterns->count) = pattern_new(access);
    *table_slot(&patterns->by_hash, hash) = patterns->count;
    return patterns->all[patterns->count - 1];
}

void patterns_done(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        free(patterns->all[i]);
    free(patterns->all);
    table_done(&patterns->by_hash);
}
