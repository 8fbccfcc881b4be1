/* The observer that watches the optimised code, and adds an estimate to each launch's record. */
#ifndef CUTOR_PROFILE_ESTIMATOR_H
#define CUTOR_PROFILE_ESTIMATOR_H

#include "checker/machine/observer.h"
#include "checker/profile/caches.h"
#include "checker/profile/card_data.h"

/* Its notes on the card. */
struct estimator {
    struct card_data card;
    struct caches caches;
    uint32_t blocks; /* that have started, in all launches */
};

extern const struct observer estimator_observer;

void estimator_init(struct estimator *estimator, const struct card_data *card);
void estimator_done(struct estimator *estimator);

#endif
