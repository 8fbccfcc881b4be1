/* Runs a launch's blocks. One block runs at a time and to its end, which keeps its state in the
 * cache. Others join it only while it waits for them, or to let a race lose updates as it would on
 * a card. Nothing depends on the wall clock, so every run is the same. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"
#include "checker/sim/team.h"

#include <string.h>

enum {
    TURN_INSTRUCTIONS = 50000,
    PROGRESS_INSTRUCTIONS = 500000,
    MOST_CROWDING = 64,
    LONG_INSTRUCTIONS = 1000000, /* in which no block finishes */
};

enum turn { TURN_FINISHED, TURN_BUSY, TURN_WAITING, TURN_CROWDING };

struct schedule {
    struct run *run;
    struct block **blocks; /* the resident ones, then the spare ones */
    size_t resident, block_count;
    uint64_t started, finished, total;
    uint64_t end; /* of the ranks that may start: all, or in a part those of its batch */
    uint64_t last_finish, last_progress; /* in instructions */
    uint64_t last_search;                /* for an endless loop */
};

/* A set of the states that the block's lanes are in; empty when all have ended. */
static unsigned states_of(const struct block *block)
{
    unsigned states = 0;
    for (uint32_t i = 0; i < block->run->warps; i++) {
        const struct warp *warp = &block->warps[i];
        states |= warp->lanes ? 1U << SPLIT_READY : 0;
        for (uint32_t k = 0; k < warp->split_count; k++)
            states |= 1U << warp->splits[k].state;
    }
    return states;
}

static enum turn take_turn(struct block *block)
{
    struct run *run = block->run;
    uint64_t end = run->sim->instructions + TURN_INSTRUCTIONS;
    while (run->status == SIM_OK && run->sim->instructions < end) {
        uint64_t changes = run->changes;
        bool crowds = false;
        ptrdiff_t step = run->is_opposite_order ? -1 : 1;
        ptrdiff_t past = run->is_opposite_order ? -1 : (ptrdiff_t)run->warps;
        for (ptrdiff_t i = past - step * run->warps; i != past && run->status == SIM_OK; i += step)
            if (block->warps[i].live)
                crowds |= warp_run(&block->warps[i]) == WARP_CROWDS_GLOBAL_MEMORY;
        unsigned states = states_of(block);
        if (!states)
            return TURN_FINISHED;
        if (crowds)
            return TURN_CROWDING;
        if (states & 1U << SPLIT_READY || run->status != SIM_OK)
            continue;
        if (!(states & 1U << SPLIT_PARKED))
            barrier_resolve(block);
        else if (changes == run->changes)
            return TURN_WAITING;
    }
    return TURN_BUSY;
}

static uint64_t next_block(const struct schedule *schedule)
{
    struct run *run = schedule->run;
    uint64_t rank = schedule->started;
    if (!run->sim->options.choose_block || run->sim->is_replay)
        return run->is_opposite_order ? schedule->total - 1 - rank : rank;
    uint64_t number = run->sim->options.choose_block(run, rank);
    run->record->is_sampled = number == SIM_NO_BLOCK;
    return number;
}

static bool admit(struct schedule *schedule, size_t most)
{
    struct part *part = schedule->run->sim->part;
    if (schedule->resident >= (part ? 1 : most))
        return false;
    bool starts_batch = part && schedule->started == schedule->end;
    if (starts_batch ? !team_next_batch(part, &schedule->started, &schedule->end)
                     : schedule->started == schedule->end)
        return false;
    if (schedule->resident == schedule->block_count) {
        if (!budget_take(&schedule->run->thread_state, block_bytes(schedule->run))) {
            fault_in_launch(FAULT_THREAD_STATE_LIMIT, schedule->run);
            return false;
        }
        *APPEND(schedule->blocks, schedule->block_count) = block_new(schedule->run);
    }
    /* A library may look at unwritten bytes, and they must not depend on who ran which batch. */
    if (starts_batch)
        block_poison(schedule->blocks[0]);
    uint64_t number = next_block(schedule);
    if (number == SIM_NO_BLOCK)
        return false;
    block_start(schedule->blocks[schedule->resident++], schedule->started++, number);
    return true;
}

/* Crowding only makes a race show in the output, so it is not worth much memory. */
static size_t most_crowding(const struct run *run)
{
    uint64_t affordable = run->thread_state.limit / 8 / block_bytes(run);
    return affordable < MOST_CROWDING ? affordable : MOST_CROWDING;
}

static void retire(struct schedule *schedule, size_t index)
{
    struct block *block = schedule->blocks[index];
    NOTIFY(&schedule->run->sim->observers, block_end, block);
    schedule->resident--;
    memmove(schedule->blocks + index, schedule->blocks + index + 1,
            (schedule->resident - index) * sizeof(struct block *));
    schedule->blocks[schedule->resident] = block;
    schedule->finished++;
    schedule->last_finish = schedule->run->sim->instructions;
}

static void raise_in_block(enum fault_kind kind, const struct block *block, uint64_t number)
{
    fault_raise(&(struct fault){kind, block->run, block->warps, .number = number});
}

/* `running` is the block that has just had a turn, or NULL when that one has finished. */
static void check_limits(struct schedule *schedule, struct block *running)
{
    struct run *run = schedule->run;
    struct sim *sim = run->sim;
    uint64_t limit = sim->options.instruction_limit;
    uint64_t since_finish = running ? sim->instructions - schedule->last_finish : 0;
    bool is_long = since_finish > LONG_INSTRUCTIONS;
    if (run->status == SIM_OK && sim->checking.is_spent)
        fault_in_launch(FAULT_NOTES_LIMIT, run);
    /* Each search comes after twice as long a time as the one before. */
    if (run->status == SIM_OK && is_long &&
        sim->instructions - schedule->last_search >= since_finish / 2) {
        schedule->last_search = sim->instructions;
        endless_check(running);
    }
    if (run->status != SIM_OK || schedule->finished == schedule->total)
        return;
    if (sim->options.is_budget && since_finish > limit / 4)
        raise_in_block(FAULT_HANG, running, limit / 4);
    else if (sim->instructions > limit && since_finish > limit / 4)
        raise_in_block(FAULT_LONG_BLOCK, running, limit);
    else if (sim->instructions > limit || sim->timeline.now > LAST_SAFE_TIME)
        fault_raise(&(struct fault){FAULT_INSTRUCTION_LIMIT, run, .number = schedule->finished});
    else if (sim->instructions > run->last_instruction)
        run_stop(run, SIM_LIMIT);
    if (sim->instructions - schedule->last_progress < PROGRESS_INSTRUCTIONS)
        return;
    schedule->last_progress = sim->instructions;
    if (!sim->options.progress || sim->options.progress(sim->options.self, run->record->kernel,
                                                        schedule->finished, schedule->total))
        return;
    if (is_long && run->status == SIM_OK)
        raise_in_block(FAULT_INTERRUPTED, running, 0);
    run_stop(run, SIM_CANCELLED);
}

/* Gives every resident block a turn. False when none of them can ever go on. */
static bool go_round(struct schedule *schedule)
{
    struct run *run = schedule->run;
    bool moves = false;
    for (size_t i = 0; i < schedule->resident && run->status == SIM_OK;) {
        struct block *block = schedule->blocks[i];
        enum turn turn = take_turn(block);
        if (turn == TURN_FINISHED) {
            retire(schedule, i);
            check_limits(schedule, NULL);
            moves = true;
            continue;
        }
        if (turn == TURN_CROWDING && run->sim->part)
            run->sim->part->has_crowded = true;
        block->turns += turn != TURN_CROWDING;
        bool stuck = turn != TURN_CROWDING && stuck_check(block);
        if (stuck && !block->has_read_global)
            raise_in_block(FAULT_HANG, block, 0);
        moves |= !stuck;
        if (++i == schedule->resident && (turn != TURN_BUSY || stuck))
            admit(schedule,
                  turn == TURN_CROWDING ? most_crowding(run) : launch_most_resident(run->launch));
        check_limits(schedule, block);
    }
    return moves;
}

/* A kernel that counts or works while it polls is never stuck. So one that has run for long also
 * pauses, if there is anything else that it could be waiting for. */
static bool has_polled_long(const struct schedule *schedule, uint64_t resumed_at)
{
    const struct run *run = schedule->run;
    const struct sim *sim = run->sim;
    return run->program->waits_on_memory &&
           (sim->memory.mapped_count || sim->timeline.stream_count > 1) &&
           sim->instructions - schedule->last_finish > LONG_INSTRUCTIONS &&
           sim->instructions - resumed_at > TURN_INSTRUCTIONS;
}

void schedule_blocks(struct run *run)
{
    const uint32_t *grid = run->launch->grid;
    uint64_t resumed_at = run->sim->instructions;
    struct schedule schedule = {.run = run,
                                .total = (uint64_t)grid[0] * grid[1] * grid[2],
                                .last_finish = run->sim->instructions,
                                .last_progress = run->sim->instructions};
    schedule.end = run->sim->part ? 0 : schedule.total;
    if (run->paused)
        schedule = *run->paused;
    free(run->paused);
    run->paused = NULL;
    check_limits(&schedule, NULL);
    while (run->status == SIM_OK && (schedule.resident || admit(&schedule, 1))) {
        run->is_stuck = !go_round(&schedule);
        if (run->status == SIM_OK && run->launch->settings.may_pause && !run->sim->part &&
            (run->is_stuck || has_polled_long(&schedule, resumed_at))) {
            run->paused = memcpy(xmalloc(sizeof schedule), &schedule, sizeof schedule);
            return;
        }
        if (run->is_stuck && run->status == SIM_OK)
            raise_in_block(FAULT_HANG, schedule.blocks[0], 0);
    }
    for (size_t i = 0; i < schedule.block_count; i++)
        block_free(schedule.blocks[i]);
    free(schedule.blocks);
}
