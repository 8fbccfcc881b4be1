/* One run of a launch, from the event that begins it to the one that ends it. The first run and a
 * replay differ only in the card that they are given. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <string.h>

enum { MOST_THREAD_STATE_BYTES = 1 << 30, MOST_LINES_RECORDED = 50000 };

static struct launch_record *new_record(struct sim *sim, const struct sim_launch *launch)
{
    struct launch_record *record = APPEND(sim->launches.items, sim->launches.count);
    record->kernel = xstrdup(launch->kernel->info.name);
    memcpy(record->grid, launch->grid, sizeof record->grid);
    memcpy(record->block, launch->block, sizeof record->block);
    record->static_shared_bytes = launch->kernel->info.static_shared_bytes;
    record->dynamic_shared_bytes = (uint32_t)launch->shared_bytes;
    return record;
}

/* The costs by line are most of a record. In a program with very many launches, one record of each
 * kernel collects those of all its later launches. */
static void limit_lines(const struct run *run)
{
    struct sim *sim = run->sim;
    struct sim_kernel *kernel = run->launch->kernel;
    size_t number = (size_t)(run->record - sim->launches.items);
    sim->lines_recorded += run->record->line_count;
    if (sim->lines_recorded <= MOST_LINES_RECORDED)
        return;
    if (kernel->collecting_record && kernel->collecting_record < number)
        launch_move_lines(&sim->launches.items[kernel->collecting_record], run->record);
    else
        kernel->collecting_record = number;
}

void run_begin(struct run *run)
{
    struct sim *sim = run->sim;
    const struct sim_launch *launch = run->launch;
    run->program = launch->kernel->program;
    run->record = new_record(sim, launch);
    run->habits = xcalloc_aligned(run->program->access_count, sizeof *run->habits);
    run->threads = (uint32_t)extent_volume(launch->block);
    run->start = run_work(run)->start;
    run->warps = (run->threads + 31) / 32;
    run->thread_state.limit = sim->checking.limit < MOST_THREAD_STATE_BYTES
                                  ? sim->checking.limit
                                  : MOST_THREAD_STATE_BYTES;
    observers_notes_init(&sim->observers, NOTES_OF_LAUNCH, run->notes);
    mapped_begin_run(run);
    NOTIFY(&sim->observers, launch_begin, run);
    run->first_instruction = sim->instructions;
}

void run_blocks(struct run *run)
{
    const struct sim_launch *launch = run->launch;
    if (extent_volume(launch->grid) > UINT32_MAX / (run->warps * 32))
        fault_in_launch(FAULT_THREAD_LIMIT, run);
    else if (launch->kernel->largest_frame > LOCAL_MAX_BYTES)
        fault_in_launch(FAULT_FRAME_LIMIT, run);
    else if (launch->kernel->array_count > SHARED_MAX_ARRAYS)
        fault_in_launch(FAULT_SHARED_ARRAY_LIMIT, run);
    else
        schedule_blocks(run);
}

void run_end(struct run *run)
{
    struct sim *sim = run->sim;
    run->record->instructions = sim->instructions - run->first_instruction;
    NOTIFY(&sim->observers, launch_end, run);
    limit_lines(run);
    /* Those of a part are needed until the parts have been joined. */
    if (!sim->part)
        observers_notes_done(run->notes);
    free(run->habits);
    mapped_end_run(run);
}

void run_execute(struct run *run)
{
    run_begin(run);
    run_blocks(run);
    run_end(run);
}
