/* The interpreter. Of a warp's lanes, those at the lowest position run, so lanes that diverged meet
 * again where their paths join. Lanes that only wait in a loop are parked, so that the others get
 * on: a lock within one warp is released, as it is on Volta and later. */
#include "checker/sim/execute.h"
#include "checker/sim/repeat.h"
#include "checker/sim/shortcut.h"

#include <string.h>

enum {
    QUANTUM_ROUNDS = 256, /* of a loop, before the next warp runs */
    IDLE_ROUNDS = 2,
    CROWDING_BLOCKS = 64,
    CROWDING_BLOCKS_THAT_WAIT = 2,
    CROWDING_PAUSES = 4,
};

/* What a warp does after an operation that may move it. */
enum next { NEXT_OP, NEXT_SPLIT, NEXT_WARP, NEXT_BLOCK };

static bool choose_split(struct warp *warp)
{
    struct split *split = split_lowest_ready(warp);
    if (!split)
        return false;
    warp->position = split->position;
    warp->lanes = split->lanes;
    *split = warp->splits[--warp->split_count];
    return true;
}

static enum next pause_lanes(struct warp *warp, uint32_t position, enum split_state state)
{
    split_add(warp, position, warp->lanes, state);
    warp->lanes = 0;
    return NEXT_SPLIT;
}

VECTORISED static void merge_lanes(void *restrict into, const void *restrict from,
                                   enum lane_shape shape, uint32_t lanes)
{
    uint32_t *narrow = into;
    uint64_t *wide = into;
    if (shape == SHAPE_PREDICATE) {
        *narrow = lane_pick(lanes, *(const uint32_t *)from, *narrow);
    } else if (shape == SHAPE_32) {
        for (uint32_t lane = 0; lane < 32; lane++)
            narrow[lane] =
                lane_pick(lane_mask(lanes, lane), ((const uint32_t *)from)[lane], narrow[lane]);
    } else {
        for (uint32_t lane = 0; lane < 32; lane++) {
            uint64_t mask = (uint64_t)(int64_t)(int32_t)lane_mask(lanes, lane);
            wide[lane] = (((const uint64_t *)from)[lane] & mask) | (wide[lane] & ~mask);
        }
    }
}

VECTOR_INLINE void compute(const struct op *op, unsigned char *registers, void *result)
{
    op->handler(result, registers + op->sources[0], registers + op->sources[1],
                registers + op->sources[2], registers + op->sources[3], op->mode);
}

__attribute__((noinline)) static void compute_masked(struct warp *warp, const struct op *op)
{
    _Alignas(64) unsigned char result[2 * REGISTER_BYTES];
    compute(op, warp->registers, result);
    merge_lanes(warp->registers + op->results[0], result, op->shape, warp->lanes);
}

void warp_compute(struct warp *warp, const struct op *op)
{
    compute_masked(warp, op);
}

VECTOR_INLINE enum next go_round_loop(struct warp *warp, uint32_t from, uint32_t *rounds)
{
    if (warp->position <= warp->loop_start) {
        warp->loop_start = warp->position;
        warp->loop_end = from;
    }
    if (warp->has_polled) {
        warp->has_polled = false;
        warp->idle_rounds = warp->changes_seen == warp->run->changes ? warp->idle_rounds + 1 : 0;
        warp->changes_seen = warp->run->changes;
        if (warp->idle_rounds >= IDLE_ROUNDS) {
            warp->idle_rounds = 0;
            return pause_lanes(warp, warp->position, SPLIT_PARKED);
        }
    }
    if (++*rounds < QUANTUM_ROUNDS)
        return NEXT_OP;
    /* A wait that we did not recognise must not starve the other lanes either. */
    if (warp->split_count && ++warp->quanta % WARP_STARVING_QUANTA == 0) {
        *rounds = 0;
        return pause_lanes(warp, warp->position, SPLIT_PARKED);
    }
    return NEXT_WARP;
}

/* On a card, many threads load a counter before any of them stores it, and updates are lost. To
 * show that in the output, a warp pauses between such a load and its store. Pausing is slow, so
 * only the first blocks do it, unless an update has really been lost. It is slower still in a
 * kernel that waits: while the holder of a lock pauses, every other block spins. */
static bool is_worth_pausing(const struct warp *warp)
{
    const struct run *run = warp->run;
    uint64_t rank = warp->block->rank;
    if (warp->crowd_pauses == CROWDING_PAUSES)
        return false;
    if (run->program->waits_on_memory)
        return rank < (run->has_lost_update ? CROWDING_BLOCKS : CROWDING_BLOCKS_THAT_WAIT);
    return rank < CROWDING_BLOCKS || run->has_lost_update;
}

/* `address` is that of the first lane. */
static enum next pause_after_load(struct warp *warp, const struct op *op,
                                  const struct region *region, uint64_t address)
{
    struct paused_load *load = &warp->paused_load;
    *load = (struct paused_load){region, (uint32_t)(address - region->address), .width = op->width};
    memcpy(&load->value, region->bytes + load->offset, load->width);
    warp->crowd_pauses++;
    return region->space == SPACE_GLOBAL ? NEXT_BLOCK : NEXT_WARP;
}

__attribute__((noinline)) static void resume_after_load(struct warp *warp)
{
    struct paused_load *load = &warp->paused_load;
    if (!load->region->freed &&
        memcmp(&load->value, load->region->bytes + load->offset, load->width) != 0)
        warp->run->has_lost_update = true;
    load->region = NULL;
}

__attribute__((noinline)) static enum next execute_updating_load(struct warp *warp,
                                                                 const struct op *op)
{
    uint64_t address = access_address(warp, op, first_lane(warp->lanes));
    const struct region *region = access_execute(warp, op, warp->lanes);
    return region ? pause_after_load(warp, op, region, address) : NEXT_OP;
}

__attribute__((noinline)) static void show_step(struct warp *warp, const struct op *op)
{
    const struct observers *observers = &warp->run->sim->observers;
    for (uint32_t slots = warp->step_followers; slots; slots &= slots - 1)
        observers->slots[__builtin_ctz(slots)]->on.step(warp, op);
}

__attribute__((noinline)) static enum next execute_rare(struct warp *warp, const struct op *op,
                                                        uint32_t position)
{
    const struct observers *observers = &warp->run->sim->observers;
    uint32_t lanes = warp->lanes;
    switch (op->kind) {
    case OP_SPECIAL:
        EACH_LANE (lane, lanes)
            warp_set(warp, op->results[0], op->shape, lane,
                     special_value(warp, (enum special)op->mode, lane));
        return NEXT_OP;
    case OP_UNDEFINED:
        compute_masked(warp, op);
        NOTIFY(observers, declaration, warp, op);
        return NEXT_OP;
    case OP_FENCE:
        run_tick(warp->run);
        NOTIFY(observers, fence, warp, op);
        return NEXT_OP;
    case OP_MATRIX:
        matrix_execute(warp, op);
        return NEXT_OP;
    case OP_TEXTURE:
        texture_execute(warp, op, lanes);
        return NEXT_OP;
    case OP_SERVICE:
        service_execute(warp, op, lanes);
        return NEXT_OP;
    case OP_PROBE:
        NOTIFY(observers, probe, warp, op);
        return NEXT_OP;
    case OP_LEAVE:
        NOTIFY(observers, leave, warp, op);
        return NEXT_OP;
    case OP_COLLECTIVE:
        if (op->mode == SYNC_OF_WHOLE_WARP && lanes == ALL_LANES) {
            collective_sync_whole_warp(warp, op);
            return NEXT_OP;
        }
        if (collective_shuffle_whole_warp(warp, op))
            return NEXT_OP;
        pause_lanes(warp, position, SPLIT_AT_COLLECTIVE);
        collective_resolve(warp);
        break;
    case OP_BARRIER:
        pause_lanes(warp, position, SPLIT_AT_BARRIER);
        barrier_arrive(warp, op, lanes);
        break;
    case OP_CALL:
        call_enter(warp, op, lanes);
        break;
    case OP_RETURN:
        call_return(warp, op, lanes);
        break;
    case OP_EXIT:
        warp->live &= ~lanes;
        if (warp->split_count)
            collective_resolve(warp);
        break;
    default:
        fault_in_lane(op->kind == OP_TRAP ? FAULT_TRAP : FAULT_UNSUPPORTED, warp, op,
                      first_lane(lanes));
        break;
    }
    warp->lanes = 0;
    return NEXT_SPLIT;
}

/* The lanes that go to the lower position run on; the others wait at theirs, which is returned. */
__attribute__((noinline)) static uint32_t diverge(struct warp *warp, const struct op *op,
                                                  uint32_t taken)
{
    bool taken_first = op->target < op->otherwise;
    uint32_t later = taken_first ? op->otherwise : op->target;
    uint32_t waiting = taken_first ? warp->lanes & ~taken : taken;
    warp->lanes &= ~waiting;
    split_add(warp, later, waiting, SPLIT_READY);
    return later;
}

/* The place where another split waits, so that the running one should join it or give way. */
static uint32_t stopping_place(struct warp *warp)
{
    const struct program *program = warp->run->program;
    const struct split *next = split_lowest_ready(warp);
    /* Lanes that paused after a load hold temporaries, so they run on even if a barrier has since
     * freed others behind them. */
    if (!next || (next->position <= warp->position && warp->position &&
                  program->ops[warp->position - 1].flags & OP_UPDATES))
        return (uint32_t)program->op_count;
    return next->position;
}

/* A warp that comes to __syncthreads() in one piece has nothing else to run. */
VECTOR_INLINE bool waits_as_one(struct warp *warp, const struct op *op, uint32_t position)
{
    if (op->kind != OP_BARRIER || warp->split_count || op->sources[1] || op->result_count)
        return false;
    warp->splits[warp->split_count++] = (struct split){position, warp->lanes, SPLIT_AT_BARRIER};
    warp->lanes = 0;
    return true;
}

/* What the interpreter's loop keeps in registers. */
struct cursor {
    const struct op *ops, *stop;
    uint32_t merging; /* see shortcut_put */
};

/* Gives the operation that comes after a jump or a branch. */
VECTOR_INLINE const struct op *jump(struct warp *warp, const struct op *op, struct cursor *cursor)
{
    uint32_t lanes = warp->lanes;
    uint32_t taken = op->kind == OP_JUMP ? lanes : *warp_narrow(warp, op->sources[0]) & lanes;
    if (taken == lanes || op->target == op->otherwise)
        return cursor->ops + op->target;
    if (!taken)
        return cursor->ops + op->otherwise;
    const struct op *later = cursor->ops + diverge(warp, op, taken);
    cursor->stop = later < cursor->stop ? later : cursor->stop;
    cursor->merging = OP_MERGES;
    return cursor->ops + (op->target < op->otherwise ? op->target : op->otherwise);
}

/* Runs the chosen split until it reaches the next one, or pauses. Operations are counted in bytes,
 * a stretch at a time, and the card's total is brought up to date before anything can read it. */
VECTOR_INLINE enum next run_split(struct warp *warp, uint32_t *rounds)
{
    struct run *run = warp->run;
    const struct op *ops = run->program->ops;
    unsigned char *registers = warp->registers;
    struct cursor cursor = {
        ops, ops + (warp->split_count ? stopping_place(warp) : run->program->op_count),
        warp->lanes == warp->live ? 0 : OP_MERGES};
    const struct op *op = ops + warp->position;
    uintptr_t uncounted = -(uintptr_t)op; /* plus `op`, the bytes that are not yet in the total */
    enum next next = NEXT_OP;
    while (op < cursor.stop) {
        if (__builtin_expect(warp->step_followers != 0, 0))
            show_step(warp, op);
        if (shortcut_take(warp, cursor.merging, registers, op)) {
            op++;
            continue;
        }
        const struct op *here = op++;
        if (here->kind == OP_BRANCH || here->kind == OP_JUMP) {
            uncounted += (uintptr_t)op;
            op = jump(warp, here, &cursor);
            uncounted -= (uintptr_t)op;
            if (op > here)
                continue;
            warp->position = (uint32_t)(op - ops);
            next = go_round_loop(warp, (uint32_t)(here - ops), rounds);
        } else if (here->kind == OP_COMPUTE) {
            if (here->flags & (OP_ALIASED | cursor.merging))
                compute_masked(warp, here);
            else
                compute(here, registers, registers + here->results[0]);
            continue;
        } else if (op_is_access(here)) {
            if (here->flags & OP_UPDATES && is_worth_pausing(warp))
                next = execute_updating_load(warp, here);
            else
                repeat_execute(warp, here, here->flags & cursor.merging);
        } else if (here->kind == OP_MARK) {
            uncounted -= sizeof *op; /* so that marks change neither a turn nor a limit */
        } else if (waits_as_one(warp, here, (uint32_t)(here - ops))) {
            next = NEXT_WARP;
        } else {
            run->sim->instructions += (uncounted + (uintptr_t)op) / sizeof *op;
            uncounted = -(uintptr_t)op;
            next = execute_rare(warp, here, (uint32_t)(here - ops));
        }
        if (run->status != SIM_OK)
            next = NEXT_WARP;
        if (next != NEXT_OP)
            break;
    }
    run->sim->instructions += (uncounted + (uintptr_t)op) / sizeof *op;
    warp->position = (uint32_t)(op - ops);
    return next == NEXT_OP ? pause_lanes(warp, warp->position, SPLIT_READY) : next;
}

VECTOR_INLINE enum warp_pause run_warp(struct warp *warp)
{
    uint32_t rounds = 0;
    uint32_t splits = 0;
    enum next next = NEXT_SPLIT;
    if (warp->split_count)
        split_wake_parked(warp);
    if (warp->paused_load.region)
        resume_after_load(warp);
    /* Recursion goes on without going round any loop, so changes of split are counted too. */
    while (next == NEXT_SPLIT && splits++ < 4 * QUANTUM_ROUNDS &&
           (warp->lanes || choose_split(warp)))
        next = run_split(warp, &rounds);
    return next == NEXT_BLOCK ? WARP_CROWDS_GLOBAL_MEMORY : WARP_RESTS;
}

VECTOR_FOR_AVX2 static enum warp_pause run_warp_avx2(struct warp *warp)
{
    return run_warp(warp);
}

__attribute__((noinline)) static enum warp_pause run_warp_portable(struct warp *warp)
{
    return run_warp(warp);
}

enum warp_pause warp_run(struct warp *warp)
{
    return vector_path == VECTOR_PORTABLE ? run_warp_portable(warp) : run_warp_avx2(warp);
}
