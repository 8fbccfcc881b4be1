/* Joins the sample to the observer of each pass. */
#include "checker/profile/profiler.h"

#include "checker/base/alloc.h"
#include "checker/profile/estimator.h"
#include "checker/profile/incomplete.h"
#include "checker/profile/sample.h"

#include <stdlib.h>

enum { CHECKS_BUDGET = 8000000, TIME_BUDGET = 16000000, REPEAT_DIVISOR = 8 };

struct profiler {
    /* It comes first, because both observers take the guest's notes to be their own. */
    union {
        struct incomplete incomplete;
        struct estimator estimator;
    };
    enum profile_pass pass;
    const struct sim_kernel **sampled; /* the kernels that have had a full sample */
    size_t sampled_count;
};

static bool was_sampled(const struct profiler *profiler, const struct sim_kernel *kernel)
{
    for (size_t i = 0; i < profiler->sampled_count; i++)
        if (profiler->sampled[i] == kernel)
            return true;
    return false;
}

/* Both observers' notes on a launch begin with its sample. */
static uint64_t choose_block(struct run *run, uint64_t rank)
{
    struct profiler *profiler = run->sim->notes[GUEST_SLOT];
    struct sample *sample = run->notes[GUEST_SLOT];
    const struct sim_kernel *kernel = run->launch->kernel;
    if (!rank) {
        sample->total = extent_volume(run->launch->grid);
        sample->budget = profiler->pass == PROFILE_TIME ? TIME_BUDGET : CHECKS_BUDGET;
        /* A program that launches one large kernel again and again should still end soon. */
        if (was_sampled(profiler, kernel))
            sample->budget /= REPEAT_DIVISOR;
    }
    uint64_t number = sample_next(sample, run);
    if (number == SIM_NO_BLOCK && !was_sampled(profiler, kernel))
        *APPEND(profiler->sampled, profiler->sampled_count) = kernel;
    return number;
}

struct profiler *profiler_attach(const struct profiling *profiling, struct sim_options *options)
{
    if (profiling->pass == PROFILE_NONE)
        return NULL;
    struct profiler *profiler = xcalloc(1, sizeof *profiler);
    profiler->pass = profiling->pass;
    options->guest = &incomplete_observer;
    options->guest_notes = profiler;
    options->choose_block = choose_block;
    options->multiprocessors = (uint32_t)profiling->card.multiprocessors;
    if (profiling->pass == PROFILE_TIME) {
        estimator_init(&profiler->estimator, &profiling->card);
        options->guest = &estimator_observer;
        options->skips_checks = options->keeps_costs = true;
    }
    return profiler;
}

void profiler_conclude(struct profiler *profiler, struct sim *sim)
{
    if (profiler && profiler->pass == PROFILE_CHECKS)
        incomplete_drop_host_findings(&profiler->incomplete, sim);
}

void profiler_free(struct profiler *profiler)
{
    if (!profiler)
        return;
    if (profiler->pass == PROFILE_TIME)
        estimator_done(&profiler->estimator);
    free(profiler->sampled);
    free(profiler);
}
