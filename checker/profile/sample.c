/* The cost of a block is known only when it has run, so the sample grows until its budget is spent.
 * The order visits each block once. A launch that fits the budget therefore runs whole. */
#include "checker/profile/sample.h"

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static uint64_t in_order(const struct sample *sample)
{
    return sample->started[STAGE_COLD] + sample->started[STAGE_WARM];
}

/* Steps of the golden ratio spread evenly, however early they stop. They start at the last block,
 * which is the one most likely to pass the end of an array. */
static uint64_t next_spread(struct sample *sample)
{
    uint64_t rest = sample->total - in_order(sample);
    if (!sample->stride) {
        sample->stride = (uint64_t)((double)rest * 0.6180339887) + 1;
        while (common_divisor(sample->stride, rest) != 1)
            sample->stride++;
    }
    uint64_t number = sample->total - 1 - sample->place;
    sample->place = (sample->place + sample->stride) % rest;
    return number;
}

uint64_t sample_next(struct sample *sample, const struct run *run)
{
    uint64_t rank = in_order(sample) + sample->started[STAGE_SPREAD];
    uint64_t work = run->sim->instructions - run->first_instruction + sample->extra_work;
    /* A block that waits may need those before it, and every block that is on the card with it. */
    bool waits = run->program->waits_on_memory;
    bool is_needed = run->launch->cooperative || (waits && sample->finished < rank);
    bool will_fit = (double)work * (double)sample->total <= (double)sample->budget * (double)rank;
    if (work > sample->budget && sample->started[STAGE_SPREAD] && !is_needed)
        return SIM_NO_BLOCK;
    if (work > sample->budget / 2 && !will_fit)
        sample->stage = STAGE_SPREAD;
    else if (work > sample->budget / 4 && sample->stage == STAGE_COLD)
        sample->stage = STAGE_WARM;
    bool jumps = sample->stage == STAGE_SPREAD && !waits && !run->launch->cooperative;
    uint64_t number = jumps ? next_spread(sample) : rank;
    sample->started[sample->stage]++;
    return number;
}

double sample_weight(const struct sample *sample, enum stage stage)
{
    if (stage != STAGE_SPREAD || !sample->started[stage])
        return 1;
    return (double)(sample->total - in_order(sample)) / (double)sample->started[stage];
}
