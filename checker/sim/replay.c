/* Runs the latest launch again, on a copy of the card that is built from the checkpoint. The real
 * card is only read. So whatever the second run does, the program keeps the memory, the output and
 * the counters of the first. The copy prints nothing, and its observers start with empty notes. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

/* In another order a correct launch may never end, as when each block waits for the one before it.
 * So it may take only so many times the instructions of the first run, and a little more. */
enum { INSTRUCTION_FACTOR = 3, SPARE_INSTRUCTIONS = 100000 };

/* A region that was freed before the launch is shared, since nothing changes it. */
static struct region *copy_region(struct sim *copy, const struct sim *sim, struct region *region)
{
    struct region restored;
    if (!checkpoint_restore_region(&sim->checkpoint, region, &restored))
        return region;
    struct region *own = xmalloc(sizeof *own);
    *own = restored;
    own->name = xstrdup(region->name);
    allocation_announce(copy, own);
    return own;
}

static void copy_memory(struct sim *copy, const struct sim *sim)
{
    const struct checkpoint *checkpoint = &sim->checkpoint;
    struct memory *memory = &copy->memory;
    *memory = (struct memory){.used = checkpoint->memory_used, .limit = sim->memory.limit};
    struct region *region = NULL;
    for (size_t i = 0; i < checkpoint->slot_count; i++) {
        if (!i || sim->memory.slots[i] != sim->memory.slots[i - 1])
            region = copy_region(copy, sim, sim->memory.slots[i]);
        *APPEND(memory->slots, memory->slot_count) = region;
    }
    for (size_t i = 0; i < checkpoint->mapped_count; i++)
        memory_add_mapped(memory, copy_region(copy, sim, sim->memory.mapped[i]));
}

/* The caller adds the observers, and then the memory. The timeline's arrays are shared. */
static struct sim *copy_new(const struct sim *sim)
{
    struct sim *copy = xcalloc(1, sizeof *copy);
    copy->is_replay = true;
    copy->options = sim->options;
    copy->options.print = NULL;
    copy->checking.limit = sim->checking.limit - sim->checking.used;
    copy->timeline = sim->timeline;
    copy->timeline.now = sim->checkpoint.start;
    copy->timeline.work_count = sim->checkpoint.work_count;
    copy->instructions = sim->checkpoint.instructions;
    copy->heap_bytes = sim->checkpoint.heap_bytes;
    copy->grid_scratch = sim->grid_scratch;
    return copy;
}

static void leave_out_shared(struct region **regions, struct region *const *originals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (regions[i] == originals[i])
            regions[i] = NULL;
}

static void copy_free(struct sim *copy, const struct sim *sim)
{
    leave_out_shared(copy->memory.slots, sim->memory.slots, sim->checkpoint.slot_count);
    leave_out_shared(copy->memory.mapped, sim->memory.mapped, sim->checkpoint.mapped_count);
    allocation_done_with_all(copy);
    NOTIFY(&copy->observers, sim_end, copy);
    copy->notes[GUEST_SLOT] = NULL;
    observers_notes_done(copy->notes);
    patterns_done(&copy->patterns);
    finding_list_done(&copy->findings);
    launch_list_done(&copy->launches);
    free(copy);
}

static enum sim_status run_copy(struct sim *copy, const struct sim *sim, bool is_opposite_order)
{
    uint64_t first_run = sim->instructions - sim->checkpoint.instructions;
    struct run run = {.sim = copy,
                      .launch = &sim->checkpoint.launch,
                      .is_opposite_order = is_opposite_order,
                      .last_instruction =
                          copy->instructions + INSTRUCTION_FACTOR * first_run + SPARE_INSTRUCTIONS};
    copy_memory(copy, sim);
    run_execute(&run);
    return run.status;
}

enum sim_status sim_replay(struct sim *sim, const struct sim_replay *replay)
{
    if (!sim->checkpoint.is_valid)
        return SIM_INVALID_VALUE;
    struct sim *copy = copy_new(sim);
    observers_add(&copy->observers, GUEST_SLOT, replay->observer);
    copy->notes[GUEST_SLOT] = replay->notes;
    enum sim_status status = run_copy(copy, sim, replay->is_opposite_order);
    copy_free(copy, sim);
    return status;
}

void replay_in_opposite_order(struct run *first)
{
    struct sim *sim = first->sim;
    if (first->record->is_sampled)
        return;
    struct sim *copy = copy_new(sim);
    for (unsigned slot = 0; slot < GUEST_SLOT; slot++)
        if (first->wanting_second_run >> slot & 1)
            observers_add(&copy->observers, slot, sim->observers.slots[slot]);
    observers_notes_init(&copy->observers, NOTES_OF_SIM, copy->notes);
    if (run_copy(copy, sim, true) == SIM_CANCELLED)
        run_stop(first, SIM_CANCELLED);
    /* The second run is our own idea, so a limit that it reaches is no fault of the program. */
    finding_list_drop(&copy->findings, 1U << FINDING_LIMIT);
    finding_list_merge_new(&sim->findings, &copy->findings);
    copy_free(copy, sim);
}
