/* Starting a launch. One that the card would refuse is refused here, before anything has happened.
 * Any other enters its stream, gets a checkpoint, and runs until it ends or pauses. If an observer
 * asks, it then runs a second time, in the opposite order. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <string.h>

enum sim_status sim_check_launch(const struct sim_launch *launch)
{
    static const uint32_t max_grid[] = {INT32_MAX, 65535, 65535};
    static const uint32_t max_block[] = {1024, 1024, 64};
    for (int i = 0; i < 3; i++)
        if (launch->grid[i] - 1 >= max_grid[i] || launch->block[i] - 1 >= max_block[i])
            return SIM_BAD_SHAPE;
    uint64_t threads = extent_volume(launch->block);
    if (threads > SIM_THREADS_PER_BLOCK)
        return SIM_BAD_SHAPE;
    if (threads > launch->kernel->info.max_threads)
        return SIM_TOO_MANY_THREADS;
    if (launch->shared_bytes > launch->kernel->dynamic_shared_limit)
        return SIM_TOO_MUCH_SHARED;
    if (launch->cooperative && extent_volume(launch->grid) > launch_most_resident(launch))
        return SIM_TOO_MANY_THREADS;
    return SIM_OK;
}

static void enter_stream(struct sim *sim, const struct sim_launch *launch)
{
    struct work *work = streams_submit(&sim->timeline, launch->call);
    work->launch = (uint32_t)sim->launches.count;
    work->kernel = launch->kernel;
    memcpy(work->grid, launch->grid, sizeof work->grid);
    memcpy(work->block, launch->block, sizeof work->block);
}

/* Cooperative groups count a barrier across the grid in memory that the driver gives. */
static bool prepare_memory(struct sim *sim, const struct sim_launch *launch)
{
    enum { GRID_SCRATCH_BYTES = 64 };
    struct sim_kernel *kernel = launch->kernel;
    if (launch->cooperative && !sim->grid_scratch) {
        sim->grid_scratch = allocation_new(
            sim, (struct region){.size = GRID_SCRATCH_BYTES, .memory = SIM_MEMORY_SYMBOL}, NULL);
        if (!sim->grid_scratch)
            return false;
    }
    if (!kernel_prepare(kernel))
        return false;
    if (kernel->info.parameter_bytes)
        memcpy(kernel->parameters->bytes, launch->parameters, kernel->info.parameter_bytes);
    return true;
}

enum sim_status sim_launch(struct sim *sim, const struct sim_launch *launch)
{
    enum sim_status status = sim_check_launch(launch);
    if (status != SIM_OK || sim->options.idle_kernels)
        return status;
    if (!prepare_memory(sim, launch))
        return SIM_OUT_OF_MEMORY;
    enter_stream(sim, launch);
    checkpoint_take(sim, launch);
    struct paused_launch *own = xcalloc(1, sizeof *own);
    struct run *run = &own->run;
    own->launch = *launch;
    *run = (struct run){.sim = sim, .launch = &own->launch, .last_instruction = UINT64_MAX};
    run_begin(run);
    if (!parallel_try(run))
        run_blocks(run);
    if (run->paused) {
        pause_launch(own);
        return SIM_PAUSED;
    }
    run_end(run);
    if (run->wanting_second_run && run->status == SIM_OK)
        replay_in_opposite_order(run);
    status = run->status;
    free(own);
    return status;
}
