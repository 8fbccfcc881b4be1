/* Finds the source lines behind an estimate's bound, and the change most likely to help. */
#ifndef CUTOR_PROFILE_EXPLAIN_H
#define CUTOR_PROFILE_EXPLAIN_H

#include "checker/profile/totals.h"

struct explanation {
    const struct card_data *card;
    const struct program *program;
    const struct workload *workload;
    const struct totals *totals;
    enum pipe busiest_pipe;
};

/* Needs the estimate's bound and occupancy. */
void explain_estimate(const struct explanation *from, struct estimate *estimate);

#endif
