/* Each part of the card has a time that it would need by itself. The parts work side by side, so
 * the busiest one counts. Latency is different: warps that wait leave every part idle now and then,
 * so it adds to the time even when it is not the largest. */
#include "checker/profile/model.h"

#include "checker/profile/explain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A warp first loads its indexes and the kernel's parameters, which are no operations here. */
enum { PROLOGUE_INSTRUCTIONS = 6, UNEVEN_RATIO = 4 };

static enum pipe largest_pipe(const double amounts[PIPE_COUNT])
{
    enum pipe largest = PIPE_ISSUE;
    for (int pipe = 1; pipe < PIPE_COUNT; pipe++)
        largest = amounts[pipe] > amounts[largest] ? (enum pipe)pipe : largest;
    return largest;
}

static double cycles_at(struct moment moment, double miss_rate)
{
    return moment.warm + (moment.cold - moment.warm) * miss_rate;
}

static double mean_block_cycles(const struct workload *workload, double miss_rate)
{
    double cycles = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        cycles += cycles_at(workload->block_times[stage], miss_rate) *
                  sample_weight(&workload->sample, stage);
    return cycles / (double)workload->sample.total;
}

/* Fills in every bound but the fixed cost of the launch. */
static void find_bounds(const struct card_data *card, const struct run *run,
                        const struct workload *workload, const struct totals *totals,
                        double cycles[BOUND_COUNT])
{
    const double *measures = totals->all.measures;
    double blocks = (double)workload->sample.total;
    /* The share of the work that the busiest multiprocessor gets. */
    double share = ceil(blocks / card->multiprocessors) / blocks;
    double pipes[PIPE_COUNT];
    memcpy(pipes, totals->all.pipe_cycles, sizeof pipes);
    pipes[PIPE_ISSUE] += blocks * run->warps * PROLOGUE_INSTRUCTIONS * card->float_cycles;
    /* What was written last is still in L2 when the kernel ends. */
    double kept = fmin(totals->written_bytes, model_useful_l2_bytes(card));
    cycles[BOUND_DRAM] = (measures[MEASURE_DRAM_BYTES] - kept) / card->dram_bytes_per_cycle;
    cycles[BOUND_L2] = fmax(measures[MEASURE_L2_CYCLES], measures[MEASURE_L2_BYTES] * share /
                                                             card->multiprocessor_bytes_per_cycle);
    cycles[BOUND_L1_SHARED] = measures[MEASURE_L1_CYCLES] * share;
    cycles[BOUND_ATOMICS] =
        fmax(measures[MEASURE_ATOMIC_CYCLES],
             workload->hot_spots ? hot_spots_cycles(workload->hot_spots, &workload->sample) : 0);
    cycles[BOUND_INSTRUCTIONS] = pipes[largest_pipe(pipes)] * share;
    double mean = mean_block_cycles(workload, totals->miss_rate);
    cycles[BOUND_LATENCY] =
        fmax(ceil(workload->occupancy.waves) * (mean + card->block_turnover_cycles),
             cycles_at(workload->longest_block, totals->miss_rate));
    cycles[BOUND_LAUNCH] = blocks * card->block_start_cycles;
}

static double combine(const struct card_data *card, const double cycles[BOUND_COUNT])
{
    double busiest = 0;
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        busiest = bound == BOUND_LATENCY ? busiest : fmax(busiest, cycles[bound]);
    double power = card->overlap_power;
    return card->launch_cycles +
           pow(pow(busiest, power) + pow(cycles[BOUND_LATENCY], power), 1 / power);
}

static void add_rates(const struct card_data *card, const struct totals *totals,
                      struct estimate *estimate)
{
    double hertz = card->clock_ghz * 1e9;
    const double per_cycle[PIPE_COUNT] = {[PIPE_ISSUE] = 2 * 32 / card->float_cycles,
                                          [PIPE_DOUBLE] = 2 * 32 / card->double_cycles,
                                          [PIPE_TENSOR] = card->tensor_flops_per_cycle};
    estimate->dram_bytes = totals->all.measures[MEASURE_DRAM_BYTES] -
                           fmin(totals->written_bytes, model_useful_l2_bytes(card));
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        estimate->flops += totals->all.flops[pipe];
    estimate->peak_bytes_per_second = card->dram_bytes_per_cycle * hertz;
    estimate->peak_flops_per_second =
        per_cycle[largest_pipe(totals->all.flops)] * card->multiprocessors * hertz;
}

void model_estimate(const struct card_data *card, const struct run *run,
                    const struct workload *workload, struct estimate *estimate)
{
    struct totals totals;
    double cycles[BOUND_COUNT];
    double cycles_per_ms = card->clock_ghz * 1e6;
    totals_of(card, run->program, workload, &totals);
    find_bounds(card, run, workload, &totals, cycles);
    memcpy(estimate->card, card->id, sizeof estimate->card);
    estimate->registers = workload->occupancy.registers;
    estimate->occupancy = workload->occupancy.blocks * run->warps * 32 / card->resident_threads;
    estimate->ms = combine(card, cycles) / cycles_per_ms;
    cycles[BOUND_LAUNCH] = fmax(cycles[BOUND_LAUNCH], card->launch_cycles);
    for (int bound = 0; bound < BOUND_COUNT; bound++) {
        estimate->bound_ms[bound] = cycles[bound] / cycles_per_ms;
        estimate->bound =
            cycles[bound] > cycles[estimate->bound] ? (enum bound)bound : estimate->bound;
    }
    add_rates(card, &totals, estimate);
    estimate->caveats = workload->caveats;
    if (run->program->waits_on_memory)
        estimate->caveats |= 1U << CAVEAT_WAITS;
    if (workload->longest_block.cold > UNEVEN_RATIO * mean_block_cycles(workload, 1))
        estimate->caveats |= 1U << CAVEAT_UNEVEN;
    explain_estimate(&(struct explanation){card, run->program, workload, &totals,
                                           largest_pipe(totals.all.pipe_cycles)},
                     estimate);
    free(totals.ops);
}
