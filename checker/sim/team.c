/* Hands out the batches, and keeps atomics in the order of the blocks. A sum of floats depends on
 * that order, and so does every value that an atomic returns. So only the oldest unfinished batch
 * executes its atomics at once. A later batch writes down those whose result is dropped, and they
 * are executed when its turn has come. For any other, it waits for its turn. */
#include "checker/sim/team.h"

#include "checker/base/alloc.h"

#include <time.h>

enum {
    FEWEST_BATCHES = 256,
    MOST_BATCH_WARPS = 2048,
    MOST_LATE_ATOMICS = 1 << 13,
    WORTH_THREADS = 40000, /* instructions, against the time that it takes to start threads */
    WAIT_NANOSECONDS = 20 * 1000 * 1000,
};

struct late_atomic {
    const struct op *op;
    unsigned char *bytes;
    uint32_t lanes;
    uint32_t offsets[32];
    union {
        uint32_t narrow[32];
        uint64_t wide[32];
    } operands;
};

/* The size of a batch depends on the launch alone, and not on the number of threads. */
void team_init(struct team *team, struct run *launch)
{
    uint64_t blocks = extent_volume(launch->launch->grid);
    uint64_t most = MOST_BATCH_WARPS / launch->warps;
    uint64_t even = (blocks + FEWEST_BATCHES - 1) / FEWEST_BATCHES;
    *team = (struct team){.launch = launch,
                          .blocks = blocks,
                          .batch_blocks = even < most ? even : most,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .has_moved = PTHREAD_COND_INITIALIZER};
}

void team_done(struct team *team)
{
    for (size_t i = 0; i < TEAM_WINDOW; i++)
        free(team->window[i].atomics.items);
    pthread_mutex_destroy(&team->lock);
    pthread_cond_destroy(&team->has_moved);
}

void team_fail(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    team->has_failed = true;
    pthread_cond_broadcast(&team->has_moved);
    pthread_mutex_unlock(&team->lock);
}

/* Only the first part runs on the caller's thread, so only it may call the caller back. */
static bool tell_caller(struct part *part)
{
    struct team *team = part->team;
    const struct sim_options *options = &team->launch->sim->options;
    if (part->sim.is_helper || !options->progress)
        return true;
    pthread_mutex_lock(&team->lock);
    uint64_t done = team->blocks_done;
    pthread_mutex_unlock(&team->lock);
    if (options->progress(options->self, team->launch->record->kernel, done, team->blocks))
        return true;
    team->is_cancelled = true;
    team_fail(team);
    return false;
}

static bool is_in_trouble(const struct part *part)
{
    return part->run.status != SIM_OK || part->sim.findings.count;
}

bool team_progress(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks)
{
    struct part *part = self;
    (void)kernel, (void)blocks_done, (void)blocks;
    if (is_in_trouble(part) || part->team->has_failed)
        return false;
    if (!part->sim.is_helper)
        part->team->call_helpers(part->team);
    return tell_caller(part);
}

/* With the lock held. False when the team has failed. */
static bool wait_for_oldest(struct part *part, uint64_t batch)
{
    struct team *team = part->team;
    while (team->oldest_batch < batch && !team->has_failed) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        long nanoseconds = due.tv_nsec + WAIT_NANOSECONDS;
        due = (struct timespec){due.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        pthread_cond_clockwait(&team->has_moved, &team->lock, CLOCK_MONOTONIC, &due);
        pthread_mutex_unlock(&team->lock);
        tell_caller(part);
        pthread_mutex_lock(&team->lock);
    }
    return !team->has_failed;
}

static void execute_late(struct late_atomics *atomics)
{
    for (size_t i = 0; i < atomics->count; i++) {
        const struct late_atomic *atomic = &atomics->items[i];
        const struct op *op = atomic->op;
        EACH_LANE (lane, atomic->lanes) {
            unsigned char *cell = atomic->bytes + atomic->offsets[lane];
            uint64_t operand =
                op->shape == SHAPE_64 ? atomic->operands.wide[lane] : atomic->operands.narrow[lane];
            uint32_t word;
            uint64_t value = 0;
            if (op->width == sizeof word) {
                memcpy(&word, cell, sizeof word);
                word = (uint32_t)(op->flags & OP_ADDS_WORD ? word + operand
                                                           : op->combine[0](word, operand, 0));
                memcpy(cell, &word, sizeof word);
            } else {
                memcpy(&value, cell, sizeof value);
                value = op->combine[0](value, operand, 0);
                memcpy(cell, &value, sizeof value);
            }
        }
    }
    free(atomics->items);
    *atomics = (struct late_atomics){0};
}

static bool can_be_late(const struct op *op)
{
    return op->drops_result && op->variant != ATOMIC_CAS && op->width >= 4;
}

bool team_admits_atomic(struct part *part, const struct warp_access *access)
{
    struct team *team = part->team;
    const struct op *op = access->op;
    part->has_ordered_atomics |= !op->drops_result || !(op->flags & OP_ADDS_WORD);
    if (part->is_oldest)
        return true;
    if (team->oldest_batch != part->batch && can_be_late(op) &&
        part->atomics.count < MOST_LATE_ATOMICS) {
        struct late_atomic *atomic = APPEND(part->atomics.items, part->atomics.count);
        atomic->op = op;
        atomic->bytes = access->region->bytes;
        atomic->lanes = access->lanes;
        memcpy(atomic->offsets, access->offsets, sizeof atomic->offsets);
        memcpy(&atomic->operands, access->warp->registers + op->sources[1],
               op->shape == SHAPE_64 ? 2 * REGISTER_BYTES : REGISTER_BYTES);
        return false;
    }
    pthread_mutex_lock(&team->lock);
    part->is_oldest = wait_for_oldest(part, part->batch);
    pthread_mutex_unlock(&team->lock);
    if (part->is_oldest)
        execute_late(&part->atomics);
    else
        run_needs_order(&part->run);
    return part->is_oldest;
}

/* With the lock held. */
static void finish_batch(struct part *part)
{
    struct team *team = part->team;
    const struct sim *card = team->launch->sim;
    team->window[part->batch % TEAM_WINDOW] = (struct finished_batch){true, part->atomics};
    part->atomics = (struct late_atomics){0};
    team->instructions += part->sim.instructions - part->counted_instructions;
    part->counted_instructions = part->sim.instructions;
    team->blocks_done += team->batch_blocks;
    if (team->blocks_done > team->blocks)
        team->blocks_done = team->blocks;
    /* A run in order lets blocks crowd in on each other, which changes the order of atomics. */
    team->has_crowded |= part->has_crowded;
    team->has_ordered_atomics |= part->has_ordered_atomics;
    if (is_in_trouble(part) || (team->has_crowded && team->has_ordered_atomics) ||
        card->instructions + team->instructions > card->options.instruction_limit)
        team->has_failed = true;
    for (struct finished_batch *oldest;
         (oldest = &team->window[team->oldest_batch % TEAM_WINDOW])->is_finished;) {
        execute_late(&oldest->atomics);
        oldest->is_finished = false;
        team->oldest_batch++;
    }
    pthread_cond_broadcast(&team->has_moved);
}

bool team_next_batch(struct part *part, uint64_t *first, uint64_t *end)
{
    struct team *team = part->team;
    uint64_t batches = (team->blocks + team->batch_blocks - 1) / team->batch_blocks;
    pthread_mutex_lock(&team->lock);
    if (part->has_batch)
        finish_batch(part);
    bool is_long =
        team->oldest_batch &&
        team->instructions / team->oldest_batch * (batches - team->oldest_batch) > WORTH_THREADS;
    part->batch = team->next_batch;
    part->has_batch = part->batch < batches;
    part->is_oldest = false;
    team->next_batch += part->has_batch;
    uint64_t awaited = part->batch < TEAM_WINDOW ? 0 : part->batch - TEAM_WINDOW + 1;
    /* The first part stays until all have finished, to tell of their progress. */
    if (part->has_batch || !part->sim.is_helper)
        part->has_batch &= wait_for_oldest(part, part->has_batch ? awaited : batches);
    pthread_mutex_unlock(&team->lock);
    if (!part->has_batch)
        return false;
    if (is_long && !part->sim.is_helper)
        team->call_helpers(team);
    *first = part->batch * team->batch_blocks;
    *end = *first + team->batch_blocks < team->blocks ? *first + team->batch_blocks : team->blocks;
    return true;
}
