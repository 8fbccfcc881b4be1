/* From a launch's workload to its time. docs/profile.md explains the method. */
#ifndef CUTOR_PROFILE_MODEL_H
#define CUTOR_PROFILE_MODEL_H

#include "checker/profile/workload.h"

/* Large cards keep a copy of a line in each half of L2. */
static inline double model_useful_l2_bytes(const struct card_data *card)
{
    return card->l2_bytes / 2;
}

void model_estimate(const struct card_data *card, const struct run *run,
                    const struct workload *workload, struct estimate *estimate);

#endif
