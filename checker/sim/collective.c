/* Shuffles, votes, matches and __syncwarp. Lanes wait until every live lane of their mask has come
 * to an instruction of the same kind with the same mask, which need not be the same instruction. */
#include "checker/sim/execute.h"

#include <string.h>

struct meeting {
    struct warp *warp;
    uint32_t waiting;
    const struct op *ops[32];
    uint32_t masks[32];
    uint64_t values[32];
};

static void gather(struct meeting *meeting, struct warp *warp)
{
    meeting->warp = warp;
    meeting->waiting = 0;
    for (uint32_t i = 0; i < warp->split_count; i++) {
        const struct split *split = &warp->splits[i];
        if (split->state != SPLIT_AT_COLLECTIVE)
            continue;
        const struct op *op = &warp->run->program->ops[split->position];
        meeting->waiting |= split->lanes;
        EACH_LANE (lane, split->lanes) {
            meeting->ops[lane] = op;
            meeting->masks[lane] = warp_narrow(warp, op->sources[0])[lane];
            meeting->values[lane] = warp_get(warp, op->sources[1], op->shape, lane);
        }
    }
}

/* The lane that `lane` reads; false, and the lane itself, when that is out of its segment. */
VECTOR_INLINE bool source_of(uint8_t variant, uint32_t lane, uint32_t operand, uint32_t c,
                             uint32_t *source)
{
    int32_t b = (int32_t)(operand & 31);
    uint32_t segment = c >> 8 & 31;
    int32_t bound = (int32_t)((lane & segment) | (c & 31 & ~segment));
    int32_t wanted = (int32_t)((lane & segment) | ((uint32_t)b & ~segment));
    if (variant == COLLECTIVE_SHUFFLE_UP)
        wanted = (int32_t)lane - b;
    else if (variant == COLLECTIVE_SHUFFLE_DOWN)
        wanted = (int32_t)lane + b;
    else if (variant == COLLECTIVE_SHUFFLE_XOR)
        wanted = (int32_t)lane ^ b;
    bool in_range = variant == COLLECTIVE_SHUFFLE_UP ? wanted >= bound : wanted <= bound;
    *source = in_range ? (uint32_t)wanted : lane;
    return in_range;
}

static bool shuffle_source(const struct meeting *meeting, uint32_t lane, uint32_t *source)
{
    const struct op *op = meeting->ops[lane];
    return source_of(op->variant, lane, warp_narrow(meeting->warp, op->sources[2])[lane],
                     warp_narrow(meeting->warp, op->sources[3])[lane], source);
}

static void give(const struct meeting *meeting, uint32_t lane, uint64_t value, bool predicate)
{
    const struct op *op = meeting->ops[lane];
    warp_set(meeting->warp, op->results[0], SHAPE_32, lane, value);
    warp_set(meeting->warp, op->results[1], SHAPE_PREDICATE, lane, predicate);
}

/* Returns the lanes that read a lane outside the group. */
static uint32_t shuffle(const struct meeting *meeting, uint32_t group, uint32_t sources[32])
{
    uint32_t absent = 0;
    EACH_LANE (lane, group) {
        bool in_range = shuffle_source(meeting, lane, &sources[lane]);
        bool is_there = group >> sources[lane] & 1;
        absent |= (uint32_t)!is_there << lane;
        give(meeting, lane, is_there ? meeting->values[sources[lane]] : 0, in_range);
    }
    return absent;
}

static uint32_t lanes_with(const struct meeting *meeting, uint32_t group, uint64_t value)
{
    uint32_t lanes = 0;
    EACH_LANE (lane, group)
        lanes |= (uint32_t)(meeting->values[lane] == value) << lane;
    return lanes;
}

static void agree(const struct meeting *meeting, uint32_t group)
{
    const struct op *op = meeting->ops[first_lane(group)];
    uint64_t value = meeting->values[first_lane(group)];
    bool holds = lanes_with(meeting, group, value) == group;
    if (op->variant == COLLECTIVE_REDUCE) {
        EACH_LANE (lane, group & (group - 1))
            value = op->combine[0](value, meeting->values[lane], 0);
    } else if (op->variant == COLLECTIVE_MATCH_ALL) {
        value = holds ? group : 0;
    } else {
        value = lanes_with(meeting, group, 1);
        if (op->variant != COLLECTIVE_UNIFORM)
            holds = op->variant == COLLECTIVE_ALL ? value == group : value != 0;
    }
    EACH_LANE (lane, group) {
        if (op->variant == COLLECTIVE_MATCH_ANY)
            value = lanes_with(meeting, group, meeting->values[lane]);
        give(meeting, lane, value, holds);
    }
}

static void complete(struct meeting *meeting, uint32_t group)
{
    struct warp *warp = meeting->warp;
    uint8_t variant = meeting->ops[first_lane(group)]->variant;
    struct collective event = {warp, group, .ops = meeting->ops};
    uint32_t sources[32];
    if (variant == COLLECTIVE_SYNC) {
        run_tick(warp->run);
    } else if (variant <= COLLECTIVE_SHUFFLE_INDEX) {
        event.absent = shuffle(meeting, group, sources);
        event.sources = sources;
    } else {
        agree(meeting, group);
    }
    NOTIFY(&warp->run->sim->observers, collective, &event);
    split_release(warp, group, SPLIT_AT_COLLECTIVE);
}

static bool are_alike(const struct op *one, const struct op *other)
{
    if (one->mode == SYNC_OF_WHOLE_WARP || other->mode == SYNC_OF_WHOLE_WARP)
        return one == other;
    return one->variant == other->variant;
}

/* The waiting lanes that make the same call as the first of `lanes`. */
static uint32_t callers_like_first(const struct meeting *meeting, uint32_t lanes)
{
    uint32_t first = first_lane(lanes);
    uint32_t callers = 0;
    EACH_LANE (lane, lanes)
        if (meeting->masks[lane] == meeting->masks[first] &&
            are_alike(meeting->ops[lane], meeting->ops[first]))
            callers |= 1U << lane;
    return callers;
}

static void raise_mask_fault(const struct meeting *meeting, enum fault_kind kind, uint32_t caller,
                             uint32_t lanes)
{
    struct warp *warp = meeting->warp;
    fault_raise(&(struct fault){kind, warp->run, warp, meeting->ops[caller], caller, lanes,
                                .number = meeting->masks[caller]});
}

static bool settle(struct warp *warp, bool by_force)
{
    struct meeting meeting;
    gather(&meeting, warp);
    for (uint32_t rest = meeting.waiting; rest;) {
        uint32_t callers = callers_like_first(&meeting, rest);
        uint32_t mask = meeting.masks[first_lane(callers)];
        uint32_t outsiders = callers & ~mask;
        uint32_t missing = mask & warp->live & ~callers;
        rest &= ~callers;
        if (meeting.ops[first_lane(callers)]->mode == SYNC_OF_WHOLE_WARP && callers != ALL_LANES) {
            if (missing && !by_force)
                continue;
            raise_mask_fault(&meeting, FAULT_PART_OF_WARP, first_lane(callers), callers);
            break;
        }
        if (outsiders) {
            raise_mask_fault(&meeting, FAULT_OUTSIDE_MASK, first_lane(outsiders), outsiders);
            complete(&meeting, callers);
        } else if (!missing) {
            complete(&meeting, callers);
        } else if (by_force) {
            raise_mask_fault(&meeting, FAULT_MISSING_LANES, first_lane(callers), missing);
            complete(&meeting, callers);
            break;
        }
    }
    return meeting.waiting != 0;
}

void collective_resolve(struct warp *warp)
{
    settle(warp, false);
}

bool collective_force(struct warp *warp)
{
    return settle(warp, true);
}

void collective_sync_whole_warp(struct warp *warp, const struct op *op)
{
    const struct op *ops[32];
    for (uint32_t lane = 0; lane < 32; lane++)
        ops[lane] = op;
    run_tick(warp->run);
    NOTIFY(&warp->run->sim->observers, collective,
           &(struct collective){warp, ALL_LANES, .ops = ops});
}

/* Gives the lanes whose source is in range. */
VECTOR_INLINE uint32_t sources_of(uint8_t variant, const uint32_t *restrict b,
                                  const uint32_t *restrict c, uint32_t *restrict sources)
{
    uint32_t in_range = 0;
    for (uint32_t lane = 0; lane < 32; lane++)
        in_range |= vector_lane_bit[lane] &
                    -(uint32_t)source_of(variant, lane, b[lane], c[lane], &sources[lane]);
    return in_range;
}

VECTORISED static bool shuffle_together(struct warp *warp, const struct op *op)
{
    const uint32_t *b = warp_narrow(warp, op->sources[2]);
    const uint32_t *c = warp_narrow(warp, op->sources[3]);
    const struct op *ops[32];
    uint32_t sources[32], values[32];
    uint32_t in_every_mask = ALL_LANES;
    for (uint32_t lane = 0; lane < 32; lane++) {
        in_every_mask &= warp_narrow(warp, op->sources[0])[lane];
        ops[lane] = op;
    }
    if (in_every_mask != ALL_LANES)
        return false;
    uint32_t in_range;
    if (op->variant == COLLECTIVE_SHUFFLE_UP)
        in_range = sources_of(COLLECTIVE_SHUFFLE_UP, b, c, sources);
    else if (op->variant == COLLECTIVE_SHUFFLE_DOWN)
        in_range = sources_of(COLLECTIVE_SHUFFLE_DOWN, b, c, sources);
    else if (op->variant == COLLECTIVE_SHUFFLE_XOR)
        in_range = sources_of(COLLECTIVE_SHUFFLE_XOR, b, c, sources);
    else
        in_range = sources_of(COLLECTIVE_SHUFFLE_INDEX, b, c, sources);
    for (uint32_t lane = 0; lane < 32; lane++)
        values[lane] = warp_narrow(warp, op->sources[1])[sources[lane]];
    memcpy(warp_narrow(warp, op->results[0]), values, sizeof values);
    *warp_narrow(warp, op->results[1]) = in_range;
    NOTIFY(&warp->run->sim->observers, collective,
           &(struct collective){warp, ALL_LANES, ops, .sources = sources});
    return true;
}

bool collective_shuffle_whole_warp(struct warp *warp, const struct op *op)
{
    return warp->lanes == ALL_LANES && op->variant >= COLLECTIVE_SHUFFLE_UP &&
           op->variant <= COLLECTIVE_SHUFFLE_INDEX && op->shape == SHAPE_32 &&
           shuffle_together(warp, op);
}
