/* Turns the addresses of a warp's lanes into offsets in one region. One vector pass computes them
 * in 32 bits, checks their bounds and alignment, and tests whether they are affine. Only when a
 * lane fails that pass are the lanes looked at one by one, in 64 bits. */
#include "checker/sim/execute.h"

/* Terms below this cannot add up to a sum that wraps round into a region. */
#define TERM_LIMIT (1U << 30)
#define LONGEST_STRIDE (1U << 16)

/* An instruction that has taught so many patterns in one launch is taken to have none. */
enum { PATTERNS_PER_INSTRUCTION = 100 };

static const uint32_t *index_lanes(const struct warp *warp, const struct op *op, unsigned index)
{
    return warp_narrow(warp, op->sources[op->source_count - op->index_count + index]);
}

/* `wild` is not 0 for a lane whose offset means nothing. Idle lanes take the first one's offset. */
VECTOR_INLINE bool summarise(struct warp_access *restrict access, const uint32_t *restrict offsets,
                             const uint32_t *restrict wild, bool is_whole_warp)
{
    uint32_t width = access->width;
    uint32_t lanes = access->lanes;
    uint32_t first = offsets[first_lane(lanes)];
    bool has_neighbour = lanes >> first_lane(lanes) & 2;
    uint32_t stride = has_neighbour ? offsets[first_lane(lanes) + 1] - first : width;
    uint32_t base = first - first_lane(lanes) * stride;
    uint32_t lowest = first;
    uint32_t highest = first;
    uint32_t wrong = 0;
    uint32_t scattered = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint32_t mask = is_whole_warp ? ALL_LANES : lane_mask(lanes, lane);
        uint32_t offset = lane_pick(mask, offsets[lane], first);
        wrong |= (wild[lane] & mask) | ((offset ^ first) & (width - 1));
        scattered |= (offset ^ (base + lane * stride)) & mask;
        lowest = offset < lowest ? offset : lowest;
        highest = offset > highest ? offset : highest;
        access->offsets[lane] = offset;
    }
    access->lowest = lowest;
    access->highest = highest;
    /* A longer stride could wrap round in 32 bits, and only seem to be affine. */
    access->is_affine = !scattered && stride + LONGEST_STRIDE <= 2 * LONGEST_STRIDE;
    access->is_contiguous = !scattered && stride == width;
    access->stride = (int32_t)stride;
    access->base = first - (int64_t)first_lane(lanes) * access->stride;
    return !wrong && highest <= access->region->size - width;
}

VECTOR_INLINE bool fit(struct warp_access *restrict access, const uint32_t *restrict offsets,
                       const uint32_t *restrict wild)
{
    return access->lanes == ALL_LANES ? summarise(access, offsets, wild, true)
                                      : summarise(access, offsets, wild, false);
}

/* An index with one of these bits could make a term too large. */
static inline uint32_t wild_bits_of(const struct op *op)
{
    return -(TERM_LIMIT >> (32 - __builtin_clz(op->indexes[0].scale | op->indexes[1].scale)));
}

VECTORISED static bool fit_indexed(struct warp_access *restrict access, uint32_t base)
{
    const struct op *op = access->op;
    const uint32_t *restrict first = index_lanes(access->warp, op, 0);
    const uint32_t *restrict last = index_lanes(access->warp, op, op->index_count - 1U);
    uint32_t first_scale = op->indexes[0].scale;
    uint32_t last_scale = op->indexes[1].scale; /* 0 when there is one index */
    uint32_t too_big = wild_bits_of(op);
    _Alignas(32) uint32_t offsets[32];
    _Alignas(32) uint32_t wild[32];
    for (uint32_t lane = 0; lane < 32; lane++) {
        offsets[lane] = base + first[lane] * first_scale + last[lane] * last_scale;
        wild[lane] = (first[lane] | last[lane]) & too_big;
    }
    return fit(access, offsets, wild);
}

VECTORISED static bool fit_pointers(struct warp_access *restrict access, uint64_t base)
{
    const uint64_t *restrict pointers = warp_wide(access->warp, access->op->sources[0]);
    _Alignas(32) uint32_t offsets[32];
    _Alignas(32) uint32_t wild[32];
    for (uint32_t lane = 0; lane < 32; lane++) {
        offsets[lane] = (uint32_t)(pointers[lane] + base);
        wild[lane] = (uint32_t)((pointers[lane] + base) >> 32);
    }
    return fit(access, offsets, wild);
}

/* Keeps the lanes that are aligned and inside the region. */
static void fit_one_by_one(struct warp_access *access)
{
    const struct region *region = access->region;
    _Alignas(32) uint32_t offsets[32] = {0};
    _Alignas(32) static const uint32_t tame[32];
    EACH_LANE (lane, access->lanes) {
        uint64_t address = access_address(access->warp, access->op, lane);
        offsets[lane] = (uint32_t)(address - region->address);
        if (address - region->address > region->size - access->width ||
            address & (access->width - 1))
            access->lanes &= ~(1U << lane);
    }
    summarise(access, offsets, tame, false);
}

/* `base` is the same all through the launch, since an indexed access starts at a parameter or a
 * constant. Without `may_repeat`, offsets in 32 bits are not exact for this instruction. */
static void form_habit(struct habit *habit, uint64_t base, bool may_repeat)
{
    struct warp_access *access = &habit->access;
    const struct op *op = access->op;
    struct patterns *patterns = &access->warp->run->sim->patterns;
    access->pattern = habit->pattern_quota || access->is_affine
                          ? patterns_find(patterns, access, &habit->pattern_quota)
                          : NULL;
    habit->lanes = may_repeat && access->pattern ? access->lanes : 0;
    if (!habit->lanes)
        return;
    habit->block = access->warp->block;
    habit->base = base;
    habit->last_lowest = (uint32_t)access->region->size - access->width - access->pattern->span;
    if (!op->index_count)
        return;
    habit->indexes[0] = op->sources[op->source_count - op->index_count];
    habit->indexes[1] = op->sources[op->source_count - 1];
    habit->scales[0] = op->indexes[0].scale;
    habit->scales[1] = op->indexes[1].scale;
    habit->greatest[0] = habit->greatest[1] = ~wild_bits_of(op);
}

const struct warp_access *locate_lanes(struct warp *warp, const struct op *op,
                                       struct region *region, uint32_t lanes)
{
    struct habit *habit = &warp->run->habits[op->number];
    struct warp_access *access = &habit->access;
    if (region_is_mapped(region))
        mapped_add_to_run(warp->run, region);
    if (!access->region)
        habit->pattern_quota = PATTERNS_PER_INSTRUCTION;
    /* A replay runs the same operations with fewer observers, so a chooser may be absent. */
    const struct observers *observers = &warp->run->sim->observers;
    if (access->region != region)
        habit->listeners =
            (uint64_t)observers->access_slots << 32 | (op->choosers & observers->chosen_slots);
    habit->repeat_listeners = habit->listeners;
    habit->era = warp->run->era;
    access->warp = warp;
    access->op = op;
    access->region = region;
    access->lanes = lanes;
    access->width = (uint32_t)op->width * op->elements;
    uint64_t base = (uint64_t)op->offset - access->region->address;
    bool is_exact = true;
    if (op->index_count) {
        base += *warp_wide(access->warp, op->sources[0]);
        is_exact =
            base + TERM_LIMIT < 2ULL * TERM_LIMIT && access->region->size <= 3ULL * TERM_LIMIT;
    }
    if (!is_exact ||
        !(op->index_count ? fit_indexed(access, (uint32_t)base) : fit_pointers(access, base)))
        fit_one_by_one(access);
    form_habit(habit, base, is_exact);
    return access;
}
