/* Drops the findings that may be a result of sampling, and no fault of the program. */
#ifndef CUTOR_PROFILE_INCOMPLETE_H
#define CUTOR_PROFILE_INCOMPLETE_H

#include "checker/machine/state.h"

/* The observer's notes on the card. */
struct incomplete {
    bool has_sampled;
    bool has_reached_host; /* so whatever the host does next may be based on it */
    size_t trusted;        /* how many of the findings are known to be true */
};

extern const struct observer incomplete_observer;

/* Deals with what the host has been blamed for since the latest launch. */
void incomplete_drop_host_findings(struct incomplete *incomplete, struct sim *sim);

#endif
