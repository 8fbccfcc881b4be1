/* Chooses the blocks that stand for a launch which is too large to run whole. */
#ifndef CUTOR_PROFILE_SAMPLE_H
#define CUTOR_PROFILE_SAMPLE_H

#include "checker/machine/state.h"

/* The first blocks run in order, which shows what neighbours find in the cache once it is warm.
 * The rest of the sample is spread over the grid, which shows the work of an average block. */
enum stage { STAGE_COLD, STAGE_WARM, STAGE_SPREAD, STAGE_COUNT };

struct sample {
    uint64_t budget;     /* in simulated instructions */
    uint64_t extra_work; /* what observers have spent, in the same unit */
    uint64_t started[STAGE_COUNT], finished, total;
    enum stage stage; /* of the latest block */
    uint64_t stride, place;
};

/* The number of the next block to run, or SIM_NO_BLOCK. */
uint64_t sample_next(struct sample *sample, const struct run *run);
/* How many blocks of the launch each block of the stage stands for. */
double sample_weight(const struct sample *sample, enum stage stage);

#endif
