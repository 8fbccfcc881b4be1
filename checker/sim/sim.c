/* The card's lifetime. This is the one place where the simulator meets the list of checks. */
#include "checker/analysis/checks.h"
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

enum { LEAST_CHECKING_BYTES = 256 << 20 };

struct sim *sim_new(const struct sim_options *options)
{
    struct sim *sim = xcalloc(1, sizeof *sim);
    if (options)
        sim->options = *options;
    if (!sim->options.instruction_limit)
        sim->options.instruction_limit = SIM_DEFAULT_INSTRUCTION_LIMIT;
    if (!sim->options.threads)
        sim->options.threads = 1;
    if (sim->options.threads > SIM_MOST_THREADS)
        sim->options.threads = SIM_MOST_THREADS;
    sim->patterns_of_parts = xcalloc(sim->options.threads, sizeof *sim->patterns_of_parts);
    if (!sim->options.multiprocessors)
        sim->options.multiprocessors = SIM_MULTIPROCESSORS;
    sim->memory.limit =
        sim->options.memory_limit ? sim->options.memory_limit : SIM_DEFAULT_MEMORY_LIMIT;
    sim->checking.limit = 2 * sim->memory.limit;
    if (sim->checking.limit < LEAST_CHECKING_BYTES)
        sim->checking.limit = LEAST_CHECKING_BYTES;
    if (!sim->options.skips_checks)
        checks_register(&sim->observers);
    else if (sim->options.keeps_costs)
        checks_register_costs(&sim->observers);
    observers_notes_init(&sim->observers, NOTES_OF_SIM, sim->notes);
    if (sim->options.guest)
        observers_add(&sim->observers, GUEST_SLOT, sim->options.guest);
    sim->notes[GUEST_SLOT] = sim->options.guest_notes;
    sim_stream_new(sim, true);
    return sim;
}

void sim_free(struct sim *sim)
{
    if (!sim)
        return;
    sim_cancel_paused(sim);
    checkpoint_drop(sim);
    for (size_t i = 0; i < sim->module_count; i++)
        module_free(sim->modules[i]);
    free(sim->modules);
    allocation_done_with_all(sim);
    NOTIFY(&sim->observers, sim_end, sim);
    sim->notes[GUEST_SLOT] = NULL;
    observers_notes_done(sim->notes);
    patterns_done(&sim->patterns);
    for (size_t i = 0; i < sim->options.threads; i++)
        patterns_done(&sim->patterns_of_parts[i]);
    free(sim->patterns_of_parts);
    streams_done(&sim->timeline);
    finding_list_done(&sim->findings);
    launch_list_done(&sim->launches);
    free(sim);
}

uint32_t sim_multiprocessors(const struct sim *sim)
{
    return sim->options.multiprocessors;
}

struct finding_list *sim_findings(struct sim *sim)
{
    return &sim->findings;
}

struct launch_list *sim_launches(struct sim *sim)
{
    return &sim->launches;
}
