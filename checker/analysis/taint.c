/* Unwritten values as they move through registers. Each register has a "taint": the lanes in which
 * it holds such a value, and the mark of the read that the value came from. Arithmetic passes the
 * taint on to its result, and so do a store and a shuffle. Any other operation uses the value: it
 * decides a branch, forms an address, or goes into an atomic or a vote, and that is the error. A
 * branch that only chooses between values counts as arithmetic.
 * A warp pays for this only once it holds an unwritten value. */
#include "checker/analysis/taint.h"

#include "checker/base/alloc.h"

#include <string.h>

enum { LONGEST_CHOICE = 256 }; /* in operations */

void taint_set(struct warp *warp, uint32_t offset, uint32_t lanes, struct taint taint)
{
    if (!taints_of(warp)->holds_undefined) {
        if (!(taint.lanes & lanes))
            return;
        size_t count = warp->run->program->register_bytes / REGISTER_BYTES;
        taints_of(warp)->taints =
            xrealloc(taints_of(warp)->taints, count, sizeof *taints_of(warp)->taints);
        memset(taints_of(warp)->taints, 0, count * sizeof *taints_of(warp)->taints);
        taints_of(warp)->holds_undefined = true;
        warp_follow_steps(warp, CHECK_UNDEFINED);
        taints_of(warp)->misled = (struct misled){0};
    }
    struct taint *held = &taints_of(warp)->taints[offset / REGISTER_BYTES];
    held->lanes = lane_pick(lanes, taint.lanes, held->lanes);
    if (taint.lanes & lanes)
        held->origin = taint.origin;
}

static void taint_clear(struct warp *warp, uint32_t offset, uint32_t lanes)
{
    taint_set(warp, offset, lanes, (struct taint){0});
}

/* Lanes in which a defined operand settles an `and` or an `or` by itself. */
static uint32_t deciding_lanes(const struct warp *warp, const struct op *op, unsigned source,
                               uint32_t lanes)
{
    uint32_t deciding = 0;
    if (op->variant == ROLE_OR && op->shape != SHAPE_PREDICATE)
        return 0;
    EACH_LANE (lane, lanes & ~taint_of(warp, op->sources[source], lanes).lanes)
        if (warp_get(warp, op->sources[source], op->shape, lane) == (op->variant == ROLE_OR))
            deciding |= 1U << lane;
    return deciding;
}

static bool only_copies(const struct op *op)
{
    return op->variant == ROLE_MOVE || op->variant == ROLE_PACK || op->variant == ROLE_UNPACK ||
           op->variant == ROLE_SELECT;
}

/* A maths function has no effect but its result. So a test of an undefined value inside it is no
 * use yet, and makes all that the call goes on to compute undefined. */
static void mislead(struct warp *warp, const struct op *op, struct taint taint)
{
    uint32_t call = run_site(warp->run, op)->maths_call;
    if (!taint.lanes)
        return;
    uint32_t others =
        taints_of(warp)->misled.maths_call == call ? taints_of(warp)->misled.lanes : 0;
    taints_of(warp)->misled = (struct misled){call, others | taint.lanes, taint.origin};
}

static void flow_through(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct taint result = {0};
    uint32_t in_every_source = lanes;
    for (unsigned i = 0; i < op->source_count; i++) {
        uint32_t read = lanes;
        if (op->variant == ROLE_SELECT && i < 2)
            read &=
                i == 0 ? *warp_narrow(warp, op->sources[2]) : ~*warp_narrow(warp, op->sources[2]);
        struct taint source = taint_of(warp, op->sources[i], read);
        result.origin = result.lanes ? result.origin : source.origin;
        result.lanes |= source.lanes;
        in_every_source &= source.lanes;
    }
    if (op->variant == ROLE_PACK)
        result.lanes = in_every_source;
    else if (result.lanes && (op->variant == ROLE_AND || op->variant == ROLE_OR))
        result.lanes &= ~(deciding_lanes(warp, op, 0, lanes) | deciding_lanes(warp, op, 1, lanes));
    if (op->shape == SHAPE_PREDICATE && run_site(warp->run, op)->maths_call)
        mislead(warp, op, result);
    if (taints_of(warp)->misled.lanes & lanes)
        result = (struct taint){result.lanes | taints_of(warp)->misled.lanes,
                                taints_of(warp)->misled.origin | ORIGIN_COMPUTED};
    if (!only_copies(op)) {
        if (result.lanes && !(result.origin & ORIGIN_COMPUTED))
            origin_computed(warp->run, result.origin, op);
        result.origin |= ORIGIN_COMPUTED;
    }
    taint_set(warp, op->results[0], lanes, result);
}

static bool is_shuffle(const struct op *op)
{
    return op->kind == OP_COLLECTIVE && op->variant >= COLLECTIVE_SHUFFLE_UP &&
           op->variant <= COLLECTIVE_SHUFFLE_INDEX;
}

/*     v = v > 0 ? v : 0;
 *
 * Unoptimised code branches here, but the two ways only compute, so this is arithmetic too. Gives
 * the operation where they join, and sets `is_reached` for those on the way. NULL when a way does
 * more than load and compute, or goes back. */
static const struct op *join_of_choice(const struct program *program, const struct op *branch,
                                       bool is_reached[LONGEST_CHOICE])
{
    size_t first = (size_t)(branch - program->ops);
    size_t last = 0;
    memset(is_reached, 0, LONGEST_CHOICE);
    is_reached[0] = true;
    for (size_t at = 0; at == 0 || at < last; at++) {
        const struct op *op = branch + at;
        bool jumps = op->kind == OP_JUMP || op->kind == OP_BRANCH;
        size_t next = jumps ? op->target - first : at + 1;
        size_t other = op->kind == OP_BRANCH ? op->otherwise - first : next;
        if (!is_reached[at])
            continue;
        if (!(jumps || op->kind == OP_COMPUTE || op->kind == OP_MARK || op->kind == OP_PROBE ||
              op->kind == OP_LOAD || op->kind == OP_LEAVE) ||
            next <= at || other <= at || next >= LONGEST_CHOICE || other >= LONGEST_CHOICE)
            return NULL;
        is_reached[next] = is_reached[other] = true;
        last = next > last ? next : last;
        last = other > last ? other : last;
    }
    return branch + last;
}

/* False when the branch is more than a choice, and so uses the value. */
static bool begin_choice(struct warp *warp, const struct op *branch, struct taint taint)
{
    struct choices *choices = &taints_of(warp)->choices;
    bool is_reached[LONGEST_CHOICE];
    const struct op *join = join_of_choice(warp->run->program, branch, is_reached);
    if (!join)
        return false;
    if (!(taint.origin & ORIGIN_COMPUTED))
        origin_computed(warp->run, taint.origin, branch);
    EACH_LANE (lane, taint.lanes & ~choices->lanes) {
        choices->branch[lane] = branch;
        choices->join[lane] = join;
    }
    choices->lanes |= taint.lanes;
    choices->origin = taint.origin | ORIGIN_COMPUTED;
    return true;
}

/* Whatever either way could have assigned is undefined, whichever of them the lane took. */
void taint_end_choices(struct warp *warp, const struct op *join)
{
    struct choices *choices = &taints_of(warp)->choices;
    bool is_reached[LONGEST_CHOICE];
    EACH_LANE (lane, choices->lanes & warp->lanes) {
        const struct op *branch = choices->branch[lane];
        if (choices->join[lane] != join)
            continue;
        choices->lanes &= ~(1U << lane);
        join_of_choice(warp->run->program, branch, is_reached);
        for (const struct op *op = branch; op < join; op++)
            for (unsigned i = 0; is_reached[op - branch] && i < op->result_count; i++)
                taint_set(warp, op->results[i], 1U << lane,
                          (struct taint){ALL_LANES, choices->origin});
    }
}

static void use_sources(struct warp *warp, const struct op *op, uint32_t lanes)
{
    bool is_in_maths = run_site(warp->run, op)->maths_call;
    for (unsigned i = 0; i < op->source_count; i++) {
        struct taint taint = taint_of(warp, op->sources[i], lanes);
        bool is_stored = op->kind == OP_STORE && i > 0 && i <= op->elements;
        if (is_stored || (is_shuffle(op) && i == 1))
            continue; /* it travels on */
        if (is_in_maths && (op->kind == OP_BRANCH || op->kind == OP_LOAD || op->kind == OP_STORE))
            mislead(warp, op, taint);
        else if (!(op->kind == OP_BRANCH && taint.lanes && begin_choice(warp, op, taint)))
            origin_use(warp->run, taint.origin, taint.lanes, op);
    }
}

void taint_step(struct warp *warp, const struct op *op)
{
    uint32_t lanes = warp->lanes;
    const struct site *site = run_site(warp->run, op);
    if (site->line && site->maths_call != taints_of(warp)->misled.maths_call)
        taints_of(warp)->misled.lanes &= ~lanes;
    if (op->kind == OP_COMPUTE) {
        flow_through(warp, op, lanes);
        return;
    }
    if (op->kind != OP_PROBE)
        use_sources(warp, op, lanes);
    for (unsigned i = is_shuffle(op); i < op->result_count; i++)
        taint_clear(warp, op->results[i], lanes);
}

void taint_return(struct warp *warp, const struct op *op)
{
    const struct routine *routine = &warp->run->program->routines[op->target];
    for (size_t i = 0; taints_of(warp)->holds_undefined && i < routine->saved_count; i++)
        taint_clear(warp, routine->saved[i].offset, warp->lanes);
}

void taint_variable(struct warp *warp, const struct op *op)
{
    uint32_t lanes = warp->lanes;
    uint32_t origin = origin_of(warp, op, first_lane(lanes), NULL, 0);
    taint_set(warp, op->results[0], lanes, (struct taint){lanes, origin});
}

void taint_shuffle(const struct collective *collective)
{
    struct warp *warp = collective->warp;
    const struct op *const *ops = collective->ops;
    const uint32_t *sources = collective->sources;
    uint32_t group = collective->lanes;
    if (!sources || !(collective->absent || taints_of(warp)->holds_undefined))
        return;
    struct taint taints[32];
    EACH_LANE (lane, group) {
        uint32_t source = sources[lane];
        if (group >> source & 1)
            taints[lane] = taint_of(warp, ops[source]->sources[1], 1U << source);
        else
            taints[lane] =
                (struct taint){1, origin_of(warp, ops[lane], lane, NULL, source) | ORIGIN_COMPUTED};
    }
    EACH_LANE (lane, group)
        taint_set(warp, ops[lane]->results[0], 1U << lane,
                  (struct taint){taints[lane].lanes ? ALL_LANES : 0, taints[lane].origin});
}
