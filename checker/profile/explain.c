/* Only the bound is worth working on, so lines are ranked by their share of it. The advice comes
 * from what the costliest line wastes. */
#include "checker/profile/explain.h"

#include "checker/base/alloc.h"

#include <stdlib.h>

enum { MOST_LINES = 1 << 20, FEW_LANES = 20 };

#define WASTEFUL 1.5 /* times the least that would do */
#define LEAST_SHARE 0.05

static double cost_of(const struct explanation *from, enum bound bound, const struct amounts *op)
{
    static const enum measure measures[BOUND_COUNT] = {[BOUND_DRAM] = MEASURE_DRAM_BYTES,
                                                       [BOUND_L2] = MEASURE_L2_CYCLES,
                                                       [BOUND_L1_SHARED] = MEASURE_L1_CYCLES,
                                                       [BOUND_ATOMICS] = MEASURE_ATOMIC_CYCLES,
                                                       [BOUND_LATENCY] = MEASURE_DELAY};
    if (bound == BOUND_LAUNCH)
        return 0;
    return bound == BOUND_INSTRUCTIONS ? op->pipe_cycles[from->busiest_pipe]
                                       : op->measures[measures[bound]];
}

/* 0 for code outside the file under test. */
static uint32_t line_of(const struct program *program, size_t op)
{
    const struct site *site = &program->sites[program->ops[op].site];
    return site->file || site->line > MOST_LINES ? 0 : site->line;
}

static void rank_lines(const struct explanation *from, struct estimate *estimate)
{
    double *costs = NULL;
    size_t count = 0;
    double total = cost_of(from, estimate->bound, &from->totals->all);
    for (size_t i = 0; i < from->program->op_count; i++) {
        uint32_t line = line_of(from->program, i);
        while (count <= line)
            (void)APPEND(costs, count);
        costs[line] += line ? cost_of(from, estimate->bound, &from->totals->ops[i]) : 0;
    }
    for (int rank = 0; rank < ESTIMATE_LINES && count && total > 0; rank++) {
        uint32_t most = 0;
        for (uint32_t line = 1; line < count; line++)
            most = costs[line] > costs[most] ? line : most;
        if (costs[most] < LEAST_SHARE * total)
            break;
        estimate->lines[rank] = (struct costly_line){most, costs[most] / total};
        costs[most] = 0;
    }
    free(costs);
}

/* The costliest operation of that line, or of all lines when `line` is 0. */
static size_t worst_op(const struct explanation *from, enum bound bound, uint32_t line)
{
    size_t worst = 0;
    double most = 0;
    for (size_t i = 0; i < from->program->op_count; i++) {
        double cost = cost_of(from, bound, &from->totals->ops[i]);
        if (cost > most && (!line || line_of(from->program, i) == line)) {
            most = cost;
            worst = i;
        }
    }
    return worst;
}

static enum speedup change_for_memory(const struct explanation *from, enum bound bound,
                                      uint32_t line)
{
    const struct totals *totals = from->totals;
    size_t worst = worst_op(from, bound, line);
    const double *op = totals->ops[worst].measures;
    bool is_global = from->workload->ops[worst].buffer_bytes != 0;
    if (from->program->ops[worst].kind == OP_ATOMIC)
        return CHANGE_COMBINE_ATOMICS;
    if (bound == BOUND_L1_SHARED && op[MEASURE_L1_CYCLES] > WASTEFUL * op[MEASURE_L1_IDEAL_CYCLES])
        return is_global ? CHANGE_COALESCE : CHANGE_BANKS;
    if (bound == BOUND_L1_SHARED)
        return CHANGE_REGISTER_TILE;
    double moved = op[bound == BOUND_DRAM ? MEASURE_DRAM_BYTES : MEASURE_L2_BYTES];
    if (moved > WASTEFUL * op[MEASURE_WANTED_BYTES])
        return CHANGE_COALESCE;
    bool rereads = totals->all.measures[MEASURE_L2_BYTES] > WASTEFUL * totals->buffer_bytes;
    return rereads ? CHANGE_TILE : CHANGE_FEWER_BYTES;
}

static enum speedup change_for_instructions(const struct explanation *from)
{
    const double *all = from->totals->all.measures;
    if (all[MEASURE_LANES] < FEW_LANES * all[MEASURE_RUNS])
        return CHANGE_CONVERGE;
    if (from->busiest_pipe == PIPE_DOUBLE)
        return CHANGE_SINGLE_PRECISION;
    return from->busiest_pipe == PIPE_SPECIAL ? CHANGE_FEWER_SPECIALS : CHANGE_FEWER_INSTRUCTIONS;
}

static enum speedup change_for(const struct explanation *from, const struct estimate *estimate)
{
    const struct card_data *card = from->card;
    const struct occupancy *occupancy = &from->workload->occupancy;
    double blocks = (double)from->workload->sample.total;
    if (estimate->bound == BOUND_ATOMICS)
        return CHANGE_COMBINE_ATOMICS;
    if (estimate->bound == BOUND_LAUNCH)
        return blocks * card->block_start_cycles > card->launch_cycles ? CHANGE_LARGER_BLOCKS
                                                                       : CHANGE_FEWER_LAUNCHES;
    /* Idle multiprocessors come before anything that the busy ones do. */
    if (blocks < card->multiprocessors / 2 ||
        (estimate->bound == BOUND_LATENCY && occupancy->waves < 0.5))
        return CHANGE_MORE_BLOCKS;
    if (estimate->bound == BOUND_LATENCY)
        return estimate->occupancy <= 0.5 ? occupancy->remedy : CHANGE_MORE_IN_FLIGHT;
    return estimate->bound == BOUND_INSTRUCTIONS
               ? change_for_instructions(from)
               : change_for_memory(from, estimate->bound, estimate->lines[0].line);
}

void explain_estimate(const struct explanation *from, struct estimate *estimate)
{
    rank_lines(from, estimate);
    estimate->change = change_for(from, estimate);
}
