/* A kernel may poll a flag that the host sets after the launch, or that a later launch in another
 * stream sets. Such a launch is paused: the scheduler keeps its blocks as they are, and the launch
 * call returns. The runtime then resumes it whenever the flag may have changed.
 *
 * A time on the clock names the work that it belongs to. So if other work has run meanwhile, the
 * rest of the launch gets a new entry on the timeline, at the same place in its stream. To the race
 * check, its first part is then an earlier launch that is over. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <string.h>

static void set_aside(struct paused_launch *paused)
{
    struct sim *sim = paused->run.sim;
    paused->work = sim->timeline.work_count - 1;
    paused->instructions = sim->instructions;
    paused->run.record->instructions = sim->instructions - paused->run.first_instruction;
    checkpoint_drop(sim);
    NOTIFY(&sim->observers, launch_pause, &paused->run);
}

void pause_launch(struct paused_launch *paused)
{
    struct sim *sim = paused->run.sim;
    const struct region *parameters = paused->launch.kernel->parameters;
    paused->launch.parameters =
        memcpy(xmalloc(parameters->size + 1), parameters->bytes, parameters->size);
    *APPEND(sim->paused, sim->paused_count) = paused;
    set_aside(paused);
}

static size_t index_of(const struct sim *sim, size_t launch)
{
    size_t i = 0;
    while (i < sim->paused_count && sim->timeline.works[sim->paused[i]->work].launch != launch)
        i++;
    return i;
}

bool sim_is_paused(const struct sim *sim, size_t launch)
{
    return index_of(sim, launch) < sim->paused_count;
}

static void take_up(struct paused_launch *paused)
{
    struct run *run = &paused->run;
    struct sim *sim = run->sim;
    struct timeline *timeline = &sim->timeline;
    struct region *parameters = paused->launch.kernel->parameters;
    struct work work = timeline->works[paused->work];
    if (paused->work + 1 < timeline->work_count) {
        run->start = work.start = ++timeline->now;
        *APPEND(timeline->works, timeline->work_count) = work;
    }
    memcpy(parameters->bytes, paused->launch.parameters, parameters->size);
    run->record = &sim->launches.items[work.launch];
    run->first_instruction += sim->instructions - paused->instructions;
    run->global_changes++; /* for all that the blocks know */
    run_hear_repeats(run);
    mapped_resume_run(run);
    checkpoint_take(sim, &paused->launch);
    NOTIFY(&sim->observers, launch_resume, run);
}

/* The checkpoint is of the middle of the launch, so there is no second run in the other order. */
static enum sim_status finish(struct sim *sim, size_t index)
{
    struct paused_launch *paused = sim->paused[index];
    run_end(&paused->run);
    enum sim_status status = paused->run.status;
    checkpoint_drop(sim);
    sim->paused[index] = sim->paused[--sim->paused_count];
    free((void *)paused->launch.parameters);
    free(paused);
    return status;
}

enum sim_status sim_resume(struct sim *sim, size_t launch, bool may_pause, bool *has_moved)
{
    size_t index = index_of(sim, launch);
    if (index == sim->paused_count)
        return SIM_INVALID_VALUE;
    struct paused_launch *paused = sim->paused[index];
    uint64_t changes = paused->run.changes;
    paused->launch.settings.may_pause = may_pause;
    take_up(paused);
    schedule_blocks(&paused->run);
    *has_moved = !paused->run.paused || !paused->run.is_stuck || paused->run.changes != changes;
    if (!paused->run.paused)
        return finish(sim, index);
    set_aside(paused);
    return SIM_PAUSED;
}

void sim_cancel_paused(struct sim *sim)
{
    bool has_moved;
    while (sim->paused_count) {
        run_stop(&sim->paused[0]->run, SIM_CANCELLED);
        sim_resume(sim, sim->timeline.works[sim->paused[0]->work].launch, false, &has_moved);
    }
    free(sim->paused);
    sim->paused = NULL;
}
