/* Counts each operation, and times each warp as if it had the card to itself.
 *
 * ptxas orders the instructions between two branches so that their waits overlap. So here an
 * operation starts as soon as its sources are ready, but never before the branch above it. The
 * next branch comes when all of them have started. Four loads in an unrolled loop then cost one
 * latency, and the same loads in a plain loop cost four. */
#include "checker/profile/estimator.h"

#include "checker/base/alloc.h"
#include "checker/profile/model.h"
#include "checker/profile/occupancy.h"
#include "checker/profile/traffic.h"

#include <math.h>
#include <stdlib.h>

enum { BRANCH_STEPS = 3 }; /* a branch takes about as long as this many dependent additions */

struct warp_notes {
    struct cache_user user;
    enum stage stage;
    struct moment *ready; /* by register */
    struct moment branch; /* the latest one */
    struct moment latest; /* of the starts since then */
    struct moment start;  /* of the current operation */
    struct moment stored; /* the start of the latest store to global memory */
    double issuing;       /* cycles since the branch */
};

void estimator_init(struct estimator *estimator, const struct card_data *card)
{
    estimator->card = *card;
    caches_init(&estimator->caches);
}

void estimator_done(struct estimator *estimator)
{
    caches_done(&estimator->caches);
}

static struct moment later(struct moment a, struct moment b)
{
    return (struct moment){a.warm > b.warm ? a.warm : b.warm, a.cold > b.cold ? a.cold : b.cold};
}

static struct moment after(struct moment moment, double cycles)
{
    return (struct moment){moment.warm + cycles, moment.cold + cycles};
}

static struct moment sum(struct moment a, struct moment b)
{
    return (struct moment){a.warm + b.warm, a.cold + b.cold};
}

static struct moment now(const struct warp_notes *warp)
{
    return later(after(warp->branch, warp->issuing), warp->latest);
}

static size_t register_count(const struct program *program)
{
    return program->register_bytes / REGISTER_BYTES + 1;
}

static void set_results(struct warp_notes *warp, const struct op *op, struct moment ready)
{
    for (unsigned i = 0; i < op->result_count; i++)
        warp->ready[op->results[i] / REGISTER_BYTES] = ready;
}

static void step(struct warp *warp, const struct op *op)
{
    struct workload *workload = warp->run->notes[GUEST_SLOT];
    struct warp_notes *own = warp->notes[GUEST_SLOT];
    struct op_work *work = &workload->ops[op - warp->run->program->ops];
    double *measures = work->measures[own->stage];
    measures[MEASURE_RUNS]++;
    measures[MEASURE_LANES] += warp->lanes == ALL_LANES ? 32 : lane_count(warp->lanes);
    own->start = own->branch;
    for (unsigned i = 0; i < op->source_count; i++)
        own->start = later(own->start, own->ready[op->sources[i] / REGISTER_BYTES]);
    /* A copy of a loop's variable is not in the machine code, and cp.async waits for nothing. */
    bool is_copy = op->kind == OP_COMPUTE && op->variant == ROLE_MOVE;
    if (!is_copy && !(op->flags & OP_ASYNCHRONOUS))
        own->latest = later(own->latest, own->start);
    own->issuing += work->instruction.own_cycles;
    set_results(own, op, after(own->start, is_copy ? 0 : work->instruction.latency));
    if (op->kind >= OP_CALL) {
        const struct estimator *estimator = warp->run->sim->notes[GUEST_SLOT];
        own->branch = after(now(own), BRANCH_STEPS * estimator->card.float_latency);
        own->issuing = 0;
    } else if (op->kind == OP_SERVICE) {
        workload->caveats |= 1U << CAVEAT_SERVICES;
    }
}

static void access_memory(const struct warp_access *access)
{
    const struct op *op = access->op;
    struct run *run = access->warp->run;
    struct estimator *estimator = run->sim->notes[GUEST_SLOT];
    struct workload *workload = run->notes[GUEST_SLOT];
    struct warp_notes *own = access->warp->notes[GUEST_SLOT];
    struct traffic traffic = {&estimator->card, &estimator->caches, workload, &own->user,
                              own->stage};
    struct moment latency = traffic_add(&traffic, access);
    /* The compiler cannot move a load above a store that may be to the same address. */
    if (access->region->space == SPACE_GLOBAL && op->kind != OP_LOAD)
        own->stored = later(own->stored, own->start);
    else if (access->region->space == SPACE_GLOBAL && op->source_kind != FROM_READ_ONLY_LOAD)
        own->start = later(own->start, own->stored);
    set_results(own, op, sum(own->start, latency));
    if (op->result_count)
        workload->ops[op - run->program->ops].measures[own->stage][MEASURE_DELAY] += latency.cold;
}

/* Local memory is laid out so that a warp's access is one wavefront, and mostly stays in L1. */
static void access_local(struct warp *warp, const struct op *op, uint32_t lanes, uint32_t offset)
{
    const struct estimator *estimator = warp->run->sim->notes[GUEST_SLOT];
    struct workload *workload = warp->run->notes[GUEST_SLOT];
    const struct warp_notes *own = warp->notes[GUEST_SLOT];
    double *measures = workload->ops[op - warp->run->program->ops].measures[own->stage];
    (void)lanes, (void)offset;
    measures[MEASURE_L1_CYCLES] += estimator->card.wavefront_cycles;
    measures[MEASURE_L1_IDEAL_CYCLES] += estimator->card.wavefront_cycles;
}

static struct moment slowest_warp(const struct block *block)
{
    struct moment slowest = {0};
    for (uint32_t i = 0; i < block->run->warps; i++)
        slowest = later(slowest, now(block->warps[i].notes[GUEST_SLOT]));
    return slowest;
}

static void meet_at_barrier(struct block *block, bool is_uniform)
{
    const struct estimator *estimator = block->run->sim->notes[GUEST_SLOT];
    struct moment met = after(slowest_warp(block), estimator->card.barrier_latency);
    (void)is_uniform;
    for (uint32_t i = 0; i < block->run->warps; i++) {
        struct warp_notes *warp = block->warps[i].notes[GUEST_SLOT];
        warp->branch = met;
        warp->issuing = 0;
    }
}

static void begin_block(struct block *block)
{
    struct estimator *estimator = block->run->sim->notes[GUEST_SLOT];
    const struct workload *workload = block->run->notes[GUEST_SLOT];
    size_t registers = register_count(block->run->program);
    estimator->blocks++;
    for (uint32_t i = 0; i < block->run->warps; i++) {
        struct warp_notes *warp = block->warps[i].notes[GUEST_SLOT];
        struct moment *ready = warp->ready ? warp->ready : xcalloc(registers, sizeof *ready);
        *warp = (struct warp_notes){.user = {.block = estimator->blocks, .warp = i},
                                    .stage = workload->sample.stage,
                                    .ready = memset(ready, 0, registers * sizeof *ready)};
        warp_follow_steps(&block->warps[i], GUEST_SLOT);
    }
}

static void end_block(struct block *block)
{
    struct workload *workload = block->run->notes[GUEST_SLOT];
    enum stage stage = ((const struct warp_notes *)block->warps->notes[GUEST_SLOT])->stage;
    struct moment time = slowest_warp(block);
    workload->block_times[stage] = sum(workload->block_times[stage], time);
    workload->longest_block = later(workload->longest_block, time);
    workload->sample.finished++;
}

static void free_block(struct block *block)
{
    for (uint32_t i = 0; i < block->run->warps; i++)
        free(((struct warp_notes *)block->warps[i].notes[GUEST_SLOT])->ready);
}

static void share_out_caches(struct estimator *estimator, const struct run *run,
                             struct occupancy occupancy)
{
    const struct card_data *card = &estimator->card;
    double total = (double)extent_volume(run->launch->grid);
    double each = fmin(occupancy.blocks, ceil(total / card->multiprocessors));
    double on_card = fmin(total, each * card->multiprocessors);
    double l1_bytes = fmax(card->shared_bytes - each * occupancy_shared_bytes(run->launch),
                           card->shared_bytes / 8);
    double l2_sectors = model_useful_l2_bytes(card) / SECTOR_BYTES;
    struct caches *caches = &estimator->caches;
    caches->first_block = estimator->blocks + 1;
    caches->l1_reach = (uint32_t)(l1_bytes / SECTOR_BYTES / (each * run->warps));
    caches->l2_reach = (uint32_t)(l2_sectors / (on_card * run->warps));
    caches->l2_fetches = (uint32_t)l2_sectors;
    caches->has_many_waves = occupancy.waves > 2;
}

static void begin_launch(struct run *run)
{
    struct estimator *estimator = run->sim->notes[GUEST_SLOT];
    struct workload *workload = run->notes[GUEST_SLOT];
    const struct program *program = run->program;
    workload->occupancy = occupancy_of(&estimator->card, run->launch);
    workload->ops = xcalloc(program->op_count, sizeof *workload->ops);
    for (size_t i = 0; i < program->op_count; i++)
        workload->ops[i].instruction = instruction_of(&estimator->card, &program->ops[i]);
    share_out_caches(estimator, run, workload->occupancy);
}

static void end_launch(struct run *run)
{
    const struct estimator *estimator = run->sim->notes[GUEST_SLOT];
    struct workload *workload = run->notes[GUEST_SLOT];
    if (run->status == SIM_OK) {
        run->record->estimate = xcalloc(1, sizeof *run->record->estimate);
        model_estimate(&estimator->card, run, workload, run->record->estimate);
    }
    free(workload->ops);
    free(workload->hot_spots);
}

const struct observer estimator_observer = {
    .notes = {.launch = sizeof(struct workload), .warp = sizeof(struct warp_notes)},
    .on = {.launch_begin = begin_launch,
           .launch_end = end_launch,
           .block_begin = begin_block,
           .block_end = end_block,
           .block_free = free_block,
           .step = step,
           .access = access_memory,
           .local_access = access_local,
           .barrier = meet_at_barrier},
};
