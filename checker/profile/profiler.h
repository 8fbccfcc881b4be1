/* A profile runs a program twice, each time on a sample of the blocks of its large launches. */
#ifndef CUTOR_PROFILE_PROFILER_H
#define CUTOR_PROFILE_PROFILER_H

#include "checker/machine/card.h"
#include "checker/profile/card_data.h"

enum profile_pass {
    PROFILE_NONE,
    PROFILE_CHECKS, /* the unoptimised code, for its findings */
    PROFILE_TIME,   /* the optimised code, for an estimate in each launch's record */
};

struct profiling {
    enum profile_pass pass;
    struct card_data card;
};

struct profiler;
struct sim;

/* Makes a profiler the guest of the simulator that `options` will start. NULL for PROFILE_NONE. */
struct profiler *profiler_attach(const struct profiling *profiling, struct sim_options *options);
/* Call it when the program has ended, before its findings are taken. Both take NULL. */
void profiler_conclude(struct profiler *profiler, struct sim *sim);
void profiler_free(struct profiler *profiler);

#endif
