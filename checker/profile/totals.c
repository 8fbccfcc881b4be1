/* Most counts grow with the number of blocks. DRAM traffic does not, as blocks share data in L2. */
#include "checker/profile/totals.h"

#include "checker/base/alloc.h"
#include "checker/profile/model.h"

#include <math.h>

/* The blocks of the spread stage ran without their neighbours, and so missed in L2 too often. They
 * are given the miss rate of the blocks that ran in order. */
static double scale_dram_bytes(const struct op_work *work, double l2_bytes)
{
    const double *cold = work->measures[STAGE_COLD];
    const double *typical = work->measures[STAGE_WARM];
    if (!typical[MEASURE_L2_BYTES])
        typical = cold[MEASURE_L2_BYTES] ? cold : work->measures[STAGE_SPREAD];
    if (!typical[MEASURE_L2_BYTES])
        return 0;
    return cold[MEASURE_DRAM_BYTES] + (l2_bytes - cold[MEASURE_L2_BYTES]) *
                                          typical[MEASURE_DRAM_BYTES] / typical[MEASURE_L2_BYTES];
}

static void scale_op(const struct card_data *card, const struct op *op, const struct op_work *work,
                     const struct sample *sample, struct amounts *amounts)
{
    double *measures = amounts->measures;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            measures[measure] += work->measures[stage][measure] * sample_weight(sample, stage);
    if (sample->started[STAGE_SPREAD])
        measures[MEASURE_DRAM_BYTES] = scale_dram_bytes(work, measures[MEASURE_L2_BYTES]);
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        amounts->pipe_cycles[pipe] = work->instruction.cycles[pipe] * measures[MEASURE_RUNS];
    amounts->flops[work->instruction.flops_pipe] =
        work->instruction.flops * measures[MEASURE_LANES];
    if (!op_is_access(op))
        measures[MEASURE_DELAY] = work->instruction.latency * measures[MEASURE_RUNS];
    /* A shuffle passes through the same array as shared memory. */
    if (op->kind == OP_COLLECTIVE && op->variant >= COLLECTIVE_SHUFFLE_UP &&
        op->variant <= COLLECTIVE_SHUFFLE_INDEX)
        measures[MEASURE_L1_IDEAL_CYCLES] = measures[MEASURE_L1_CYCLES] =
            measures[MEASURE_RUNS] * card->wavefront_cycles;
}

static bool use_same_buffer(const struct program *program, const struct workload *workload,
                            size_t a, size_t b)
{
    return workload->ops[a].buffer == workload->ops[b].buffer &&
           program->ops[a].kind == program->ops[b].kind;
}

/* A sample may be too small to show all reuse. But a buffer that fits in L2 moves only once, and
 * blocks that are on the card together share what they read, so a larger one moves once a wave. */
static void limit_by_buffers(const struct card_data *card, const struct program *program,
                             const struct workload *workload, struct totals *totals)
{
    bool *is_done = xcalloc(program->op_count, sizeof *is_done);
    for (size_t first = 0; first < program->op_count; first++) {
        double size = (double)workload->ops[first].buffer_bytes;
        double moved = 0;
        if (!size || is_done[first])
            continue;
        for (size_t i = first; i < program->op_count; i++)
            if (use_same_buffer(program, workload, first, i))
                moved += totals->ops[i].measures[MEASURE_DRAM_BYTES];
        double most = program->ops[first].kind == OP_ATOMIC ? 2 * size : size;
        totals->buffer_bytes += most;
        if (size > model_useful_l2_bytes(card))
            most = workload->occupancy.waves > 2 ? most * workload->occupancy.waves : moved;
        for (size_t i = first; i < program->op_count; i++) {
            if (!use_same_buffer(program, workload, first, i))
                continue;
            is_done[i] = true;
            totals->ops[i].measures[MEASURE_DRAM_BYTES] *= moved > most ? most / moved : 1;
        }
    }
    free(is_done);
}

static void add_amounts(struct amounts *total, const struct amounts *part)
{
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        total->measures[measure] += part->measures[measure];
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        total->pipe_cycles[pipe] += part->pipe_cycles[pipe];
        total->flops[pipe] += part->flops[pipe];
    }
}

void totals_of(const struct card_data *card, const struct program *program,
               const struct workload *workload, struct totals *totals)
{
    struct amounts loads = {0};
    *totals = (struct totals){.ops = xcalloc(program->op_count, sizeof *totals->ops)};
    for (size_t i = 0; i < program->op_count; i++)
        scale_op(card, &program->ops[i], &workload->ops[i], &workload->sample, &totals->ops[i]);
    limit_by_buffers(card, program, workload, totals);
    for (size_t i = 0; i < program->op_count; i++) {
        add_amounts(&totals->all, &totals->ops[i]);
        if (program->ops[i].kind == OP_LOAD)
            add_amounts(&loads, &totals->ops[i]);
    }
    double read_bytes = loads.measures[MEASURE_DRAM_BYTES];
    totals->written_bytes = totals->all.measures[MEASURE_DRAM_BYTES] - read_bytes;
    totals->miss_rate = fmin(1, read_bytes / fmax(1, loads.measures[MEASURE_L2_BYTES]));
}
