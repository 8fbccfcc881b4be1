/* A workload, scaled from its sample to the whole launch. */
#ifndef CUTOR_PROFILE_TOTALS_H
#define CUTOR_PROFILE_TOTALS_H

#include "checker/profile/workload.h"

struct amounts {
    double measures[MEASURE_COUNT];
    double pipe_cycles[PIPE_COUNT], flops[PIPE_COUNT];
};

struct totals {
    struct amounts *ops; /* the caller frees it */
    struct amounts all;
    double buffer_bytes;  /* of each buffer that is read, and again if it is written */
    double written_bytes; /* the part of the DRAM bytes that stores cause */
    double miss_rate;     /* of the loads that reach L2 */
};

void totals_of(const struct card_data *card, const struct program *program,
               const struct workload *workload, struct totals *totals);

#endif
