/* Tracks happens-before. A barrier of the whole block or warp is simple: it is one time stamp, and
 * every access before that time happens before every access after it. The rest is release and
 * acquire:
 *
 *     thread A                      thread B
 *     *data = 42;                   while (!atomicAdd(flag, 0)) {}    3. reads the flag
 *     __threadfence();     1.       __threadfence();                  4. acquires
 *     atomicExch(flag, 1); 2.       use(*data);
 *
 * At 1, A gathers the set of accesses that happen before its fence. At 2 it releases that set to
 * the flag's address. At 3 the set is pending for B, and at 4 B acquires it: A's store now happens
 * before whatever B does. `cuda::atomic` does 1 and 2, or 3 and 4, in one step. A barrier unites
 * the sets of its threads. A kernel with no fence and no partial barrier never makes a set. */
#include "checker/analysis/order.h"

#include "checker/analysis/faults.h"
#include "checker/analysis/history.h"
#include "checker/base/alloc.h"

#include <string.h>

/* A step of history costs a node, an entry in a table, and the spare room of both. */
enum { BYTES_PER_STEP = 256, MAX_SIGNALS = 1 << 16, SEARCH_STEPS_AFTER_A_RACE = 1 << 22 };

/* The sets of accesses that each thread has. */
enum set_kind {
    ACQUIRED,           /* they happen before what the thread does next */
    PENDING,            /* those, and the ones that its next fence will acquire */
    RELEASED_TO_BLOCK,  /* what its next write to a flag releases, as of its latest fence */
    RELEASED_TO_DEVICE, /* the same, as of its latest fence that reaches other blocks */
    SET_KINDS
};

/* The notes on a warp. */
struct warp_order {
    uint32_t sync_time; /* of the latest __syncwarp of the whole warp */
    uint32_t sets[SET_KINDS][32];
    uint32_t far_lanes; /* have a set from another block pending, which a block's fence leaves so */
    /* The latest write to a flag or lock that the lane read: its time << 32 | its thread. */
    uint64_t signals[32];
    uint64_t signal_addresses[32];
};

/* The notes on a block. */
struct block_order {
    uint32_t barrier_time; /* first, for order_barrier_time */
    bool is_used; /* until then the sets of the block and its warps are stale, and count as empty */
    uint32_t barrier_set, barrier_set_time;
    uint32_t arrivals[BARRIERS][SET_KINDS];
};

/* The notes on a launch. */
struct order {
    bool is_used, has_acquired;
    struct history history;
    struct table released; /* location to the set that was released to it */
    struct table signals;  /* location to its latest write */
};

static struct order *launch_order(const struct run *run)
{
    return run->notes[CHECK_ORDER];
}

static struct block_order *block_order(const struct block *block)
{
    return block->notes[CHECK_ORDER];
}

static struct warp_order *warp_order(const struct warp *warp)
{
    return warp->notes[CHECK_ORDER];
}

static struct history *history_of(struct run *run)
{
    struct order *order = launch_order(run);
    uint64_t most = run->sim->checking.limit / BYTES_PER_STEP;
    most = most < INT32_MAX ? most : INT32_MAX;
    if (order->history.count > most && run->status == SIM_OK)
        faults_too_much_ordering(run, most);
    order->is_used = true;
    return &order->history;
}

static bool is_used(const struct block *block)
{
    return block_order(block)->is_used;
}

/* The warp's notes, with its block's sets made ready for use. */
static struct warp_order *order_of(struct warp *warp)
{
    struct block *block = warp->block;
    if (is_used(block))
        return warp_order(warp);
    *block_order(block) = (struct block_order){order_barrier_time(block), .is_used = true};
    for (struct warp *each = block->warps; each < block->warps + block->run->warps; each++)
        *warp_order(each) = (struct warp_order){.sync_time = warp_order(each)->sync_time};
    return warp_order(warp);
}

/* Showing that nothing orders an access can take a walk through the whole history. Once a race is
 * known the verdict is settled, so further ones are not worth many such walks. */
static bool has_searched_enough(struct run *run, const struct history *history, bool has_raced)
{
    if (has_raced)
        return history->steps > SEARCH_STEPS_AFTER_A_RACE;
    if (history->steps <= run->sim->options.instruction_limit)
        return false;
    if (run->status == SIM_OK)
        faults_too_much_tracing(run, history->count - 1);
    return true;
}

bool order_is_before_syncwarp(const struct warp *warp, uint32_t thread, uint32_t time)
{
    return thread - warp->first_thread < 32 && time < warp_order(warp)->sync_time;
}

bool order_has_acquired(const struct run *run)
{
    return launch_order(run)->has_acquired;
}

enum ordering order_between(struct warp *warp, uint32_t lane, uint32_t thread, uint32_t time,
                            bool has_raced)
{
    uint32_t block_threads = warp->run->warps * 32;
    if (order_is_before_syncwarp(warp, thread, time))
        return ORDERED;
    if (!is_used(warp->block))
        return UNORDERED;
    struct history *history = history_of(warp->run);
    const struct warp_order *order = warp_order(warp);
    if (has_searched_enough(warp->run, history, has_raced) ||
        history_holds(history, HISTORY_OF_ACQUIRED, order->sets[ACQUIRED][lane], thread, time,
                      block_threads))
        return ORDERED;
    if (order->sets[PENDING][lane] != order->sets[ACQUIRED][lane] &&
        history_holds(history, HISTORY_OF_PENDING, order->sets[PENDING][lane], thread, time,
                      block_threads))
        return ORDERED_BUT_FOR_READER_FENCE;
    uint32_t signaller = (uint32_t)order->signals[lane];
    bool was_signalled =
        order->signals[lane] >> 32 >= time &&
        (signaller == thread || (signaller / block_threads != warp->block->number &&
                                 thread / block_threads != warp->block->number));
    return was_signalled ? ORDERED_BUT_FOR_WRITER_FENCE : UNORDERED;
}

bool order_has_received(const struct warp_access *access, uint32_t lane, uint32_t thread,
                        uint32_t time)
{
    const struct warp *warp = access->warp;
    const struct warp_order *order = warp_order(warp);
    return is_used(warp->block) && order->signals[lane] == ((uint64_t)time << 32 | thread) &&
           order->signal_addresses[lane] == access->region->address + access->offsets[lane] &&
           order->sets[ACQUIRED][lane] && order->sets[ACQUIRED][lane] == order->sets[PENDING][lane];
}

/* The accesses that happen before all of the warp's lanes, by the barriers that they passed. */
static uint32_t before_barriers(struct warp *warp)
{
    struct history *history = history_of(warp->run);
    struct block *block = warp->block;
    struct block_order *order = block_order(block);
    if (order->barrier_set_time != order->barrier_time) {
        order->barrier_set_time = order->barrier_time;
        order->barrier_set = history_add(history, block->first_thread, warp->run->warps * 32,
                                         order->barrier_time, 0, 0);
    }
    if (warp_order(warp)->sync_time <= order->barrier_time)
        return order->barrier_set;
    return history_add(history, warp->first_thread, 32, warp_order(warp)->sync_time,
                       order->barrier_set, 0);
}

/* The lane's own accesses before `time`, with all that it has acquired or has pending. */
static uint32_t before_now(struct warp *warp, uint32_t lane, uint32_t common, uint32_t time)
{
    return history_add(history_of(warp->run), warp->first_thread + lane, 1, time, common,
                       warp_order(warp)->sets[PENDING][lane]);
}

static void on_fence(struct warp *warp, const struct op *op)
{
    struct warp_order *order = order_of(warp);
    uint32_t common = before_barriers(warp);
    EACH_LANE (lane, warp->lanes) {
        uint32_t past = before_now(warp, lane, common, run_now(warp->run));
        if (!(op->flags & OP_BLOCK_SCOPE))
            order->far_lanes &= ~(1U << lane);
        if (!(order->far_lanes >> lane & 1))
            order->sets[ACQUIRED][lane] = order->sets[PENDING][lane];
        order->sets[RELEASED_TO_BLOCK][lane] = past;
        if (!(op->flags & OP_BLOCK_SCOPE))
            order->sets[RELEASED_TO_DEVICE][lane] = past;
    }
}

static uint32_t unite(const struct warp *warp, uint32_t lanes, int kind, uint32_t united)
{
    const uint32_t *sets = warp_order(warp)->sets[kind];
    uint32_t previous = 0;
    EACH_LANE (lane, lanes) {
        if (sets[lane] != previous)
            united = history_join(history_of(warp->run), united, sets[lane]);
        previous = sets[lane];
    }
    return united;
}

static void unite_sets(const struct warp *warp, uint32_t lanes, uint32_t sets[SET_KINDS])
{
    for (int kind = 0; kind < SET_KINDS; kind++)
        sets[kind] = unite(warp, lanes, kind, sets[kind]);
}

static void assign_sets(struct warp *warp, uint32_t lanes, const uint32_t sets[SET_KINDS])
{
    for (int kind = 0; kind < SET_KINDS; kind++)
        EACH_LANE (lane, lanes)
            warp_order(warp)->sets[kind][lane] = sets[kind];
}

/* A barrier for some threads only has no time stamp of its own, so it names each of them. */
static void unite_with_accesses(struct warp *warp, uint32_t lanes, uint32_t sets[SET_KINDS])
{
    struct history *history = history_of(warp->run);
    order_of(warp);
    unite_sets(warp, lanes, sets);
    uint32_t time = run_now(warp->run);
    uint32_t accesses = 0;
    if (lanes == warp->live)
        accesses = history_add(history, warp->first_thread, 32, time, 0, 0);
    else
        EACH_LANE (lane, lanes)
            accesses = history_add(history, warp->first_thread + lane, 1, time, accesses, 0);
    bool has_pending = sets[PENDING] != sets[ACQUIRED];
    sets[ACQUIRED] = history_join(history, sets[ACQUIRED], accesses);
    sets[PENDING] = has_pending ? history_join(history, sets[PENDING], accesses) : sets[ACQUIRED];
}

/* A shuffle or a vote orders none of the lanes' own accesses. But when one lane acquires and then
 * tells the others, as cooperative groups do, their accesses wait for its answer. */
static void share_acquired(struct warp *warp, uint32_t lanes)
{
    struct warp_order *order = warp_order(warp);
    for (int kind = ACQUIRED; kind <= PENDING; kind++) {
        uint32_t united = unite(warp, lanes, kind, 0);
        EACH_LANE (lane, lanes)
            order->sets[kind][lane] = united;
    }
}

static void on_collective(const struct collective *collective)
{
    struct warp *warp = collective->warp;
    uint32_t lanes = collective->lanes;
    if (collective->ops[first_lane(lanes)]->variant != COLLECTIVE_SYNC) {
        if (is_used(warp->block))
            share_acquired(warp, lanes);
        return;
    }
    uint32_t sets[SET_KINDS] = {0};
    if (lanes != warp->live) {
        unite_with_accesses(warp, lanes, sets);
    } else {
        warp_order(warp)->sync_time = run_now(warp->run);
        if (!is_used(warp->block))
            return;
        unite_sets(warp, lanes, sets);
    }
    assign_sets(warp, lanes, sets);
}

static void on_barrier(struct block *block, bool is_uniform)
{
    uint32_t sets[SET_KINDS] = {0};
    uint64_t signal = 0;
    uint64_t address = 0;
    struct warp *end = block->warps + block->run->warps;
    (void)is_uniform;
    block_order(block)->barrier_time = run_now(block->run);
    if (!is_used(block))
        return;
    for (const struct warp *warp = block->warps; warp < end; warp++) {
        unite_sets(warp, warp->present, sets);
        EACH_LANE (lane, warp->present) {
            if (warp_order(warp)->signals[lane] > signal) {
                signal = warp_order(warp)->signals[lane];
                address = warp_order(warp)->signal_addresses[lane];
            }
        }
    }
    for (struct warp *warp = block->warps; warp < end; warp++) {
        assign_sets(warp, warp->present, sets);
        EACH_LANE (lane, warp->present) {
            warp_order(warp)->signals[lane] = signal;
            warp_order(warp)->signal_addresses[lane] = address;
        }
    }
}

static void on_arrive(struct warp *warp, uint32_t lanes, uint32_t number)
{
    order_of(warp);
    unite_with_accesses(warp, lanes, block_order(warp->block)->arrivals[number]);
}

static void on_depart(struct warp *warp, uint32_t lanes, uint32_t number)
{
    assign_sets(warp, lanes, block_order(warp->block)->arrivals[number]);
}

/* A location has one set for the whole device, and one for each block. */
static uint64_t location_key(const struct warp_access *access, uint32_t lane, bool for_block)
{
    uint64_t address = access->region->address + access->offsets[lane];
    return for_block ? table_key(address, access->warp->block->number) : address;
}

/* A write of block scope signals nothing to other blocks. */
static uint64_t signal_key(const struct warp_access *access, uint32_t lane)
{
    return location_key(
        access, lane, access->region->space == SPACE_SHARED || access->op->flags & OP_BLOCK_SCOPE);
}

static void read_flag(const struct warp_access *access, uint32_t lane)
{
    struct warp *warp = access->warp;
    struct order *order = launch_order(warp->run);
    bool is_shared = access->region->space == SPACE_SHARED;
    uint32_t set = (uint32_t)table_get(&order->released, location_key(access, lane, true));
    uint32_t wider = is_shared || access->op->flags & OP_BLOCK_SCOPE
                         ? 0
                         : (uint32_t)table_get(&order->released, location_key(access, lane, false));
    uint64_t signal = table_get(&order->signals, signal_key(access, lane));
    if (!set && !wider && !signal)
        return;
    struct warp_order *own = order_of(warp);
    if (signal) {
        own->signals[lane] = signal;
        own->signal_addresses[lane] = access->region->address + access->offsets[lane];
    }
    if (wider && signal && !(access->op->flags & OP_ACQUIRES) &&
        (uint32_t)signal - warp->block->first_thread >= warp->run->warps * 32)
        own->far_lanes |= 1U << lane;
    order->has_acquired |= (set || wider) && run_site(warp->run, access->op)->line;
    for (int kind = access->op->flags & OP_ACQUIRES ? ACQUIRED : PENDING; kind <= PENDING; kind++) {
        uint32_t *held = &own->sets[kind][lane];
        *held = history_join(&order->history, history_join(&order->history, *held, set), wider);
    }
}

static void release_to(struct order *order, uint64_t location, uint32_t set)
{
    if (!set)
        return;
    uint64_t *slot = table_slot(&order->released, location);
    *slot = history_extend(&order->history, (uint32_t)*slot, set);
}

static void write_flag(const struct warp_access *access, uint32_t lane, uint32_t common)
{
    struct warp *warp = access->warp;
    struct order *order = launch_order(warp->run);
    const struct op *op = access->op;
    bool is_shared = access->region->space == SPACE_SHARED;
    /* The clock ticks after a release, so the set includes the releasing access itself. */
    uint32_t time = run_now(warp->run) + (op->flags & OP_RELEASES ? 1 : 0);
    if (warp->run->program->waits_on_memory && !(op->flags & OP_POLLS) &&
        order->signals.count < MAX_SIGNALS)
        *table_slot(&order->signals, signal_key(access, lane)) =
            (uint64_t)time << 32 | (warp->first_thread + lane);
    if (!is_used(warp->block))
        return;
    uint32_t own = common ? before_now(warp, lane, common, time) : 0;
    uint32_t to_block = own ? own : warp_order(warp)->sets[RELEASED_TO_BLOCK][lane];
    uint32_t to_device = own ? own : warp_order(warp)->sets[RELEASED_TO_DEVICE][lane];
    /* history.c indexes a set only in the first chain that takes it, and the device's chain is
     * the one that is searched most. */
    if (!is_shared && !(op->flags & OP_BLOCK_SCOPE))
        release_to(order, location_key(access, lane, false), to_device);
    release_to(order, location_key(access, lane, true), to_block);
}

/* A CAS that fails writes nothing, and so releases nothing. Lanes go in turn, as they execute. */
bool order_fails_to_swap(const struct warp_access *access, uint32_t lane, uint32_t swapped)
{
    const struct op *op = access->op;
    if (op->kind != OP_ATOMIC || op->variant != ATOMIC_CAS)
        return false;
    uint64_t expected = warp_get(access->warp, op->sources[1], op->shape, lane);
    uint64_t current = 0;
    memcpy(&current, access->region->bytes + access->offsets[lane], op->width);
    EACH_LANE_IN_TURN (earlier, swapped, access->warp->run->is_opposite_order)
        if (access->offsets[earlier] == access->offsets[lane])
            current = warp_get(access->warp, op->sources[2], op->shape, earlier);
    return memcmp(&current, &expected, op->width) != 0;
}

__attribute__((noinline)) static void note_flag_access(const struct warp_access *access)
{
    const struct op *op = access->op;
    struct warp *warp = access->warp;
    bool reads = op->kind != OP_STORE && op->flags & (OP_MATTERS | OP_ACQUIRES) &&
                 op->flags & (OP_STRONG | OP_POLLS);
    uint32_t common = 0;
    uint32_t written = 0;
    history_of(warp->run);
    if (op->flags & OP_RELEASES) {
        order_of(warp);
        common = before_barriers(warp);
    }
    bool descends = op->kind == OP_ATOMIC && warp->run->is_opposite_order;
    EACH_LANE_IN_TURN (lane, access->lanes, descends) {
        if (reads)
            read_flag(access, lane);
        if (op->kind != OP_LOAD && !order_fails_to_swap(access, lane, written)) {
            write_flag(access, lane, common);
            written |= 1U << lane;
        }
    }
}

static void note_access(const struct warp_access *access)
{
    uint32_t flags = access->op->flags;
    const struct run *run = access->warp->run;
    if (!(flags & (OP_STRONG | OP_VOLATILE)))
        access_ignore(access, CHECK_ORDER);
    else if (run->program->waits_on_memory || launch_order(run)->is_used || flags & OP_RELEASES)
        note_flag_access(access);
}

static void begin_block(struct block *block)
{
    block_order(block)->barrier_time = run_now(block->run);
    block_order(block)->is_used = false;
}

static void end_launch(struct run *run)
{
    struct order *order = launch_order(run);
    history_done(&order->history);
    table_done(&order->released);
    table_done(&order->signals);
}

const struct observer order_observer = {
    .notes = {.launch = sizeof(struct order),
              .block = sizeof(struct block_order),
              .warp = sizeof(struct warp_order)},
    .on = {.launch_end = end_launch,
           .block_begin = begin_block,
           .access = note_access,
           .fence = on_fence,
           .collective = on_collective,
           .barrier = on_barrier,
           .barrier_arrive = on_arrive,
           .barrier_depart = on_depart},
};
