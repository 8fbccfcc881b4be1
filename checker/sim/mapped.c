/* Which pinned and managed regions the latest work has used. Several things have to be done for
 * such a region around a launch, such as protecting its pages in the host program. A program may
 * have thousands of them, so those things are done only for the regions that are listed here.
 *
 * A launch lists a region when it first touches it. But if the regions are few, or no more than the
 * launch has warps, it lists them all at its start. That costs little beside its own work, and
 * nothing is then written here while its blocks run. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <stdlib.h>

enum { FEW_REGIONS = 64 };

void mapped_note_use(struct sim *sim, struct region *region)
{
    if (!region || !region_is_mapped(region) || region->is_in_recent)
        return;
    region->is_in_recent = true;
    *APPEND(sim->memory.recent, sim->memory.recent_count) = region;
}

void mapped_add_to_run(struct run *run, struct region *region)
{
    if (region->used_in == run->start || region->freed)
        return;
    region->used_in = run->start;
    region->unfinished_runs++;
    *APPEND(run->mapped, run->mapped_count) = region;
    mapped_note_use(run->sim, region);
    NOTIFY(&run->sim->observers, mapped_use, run, region);
}

void mapped_begin_run(struct run *run)
{
    const struct memory *memory = &run->sim->memory;
    if (memory->mapped_count > FEW_REGIONS &&
        memory->mapped_count > extent_volume(run->launch->grid) * run->warps)
        return;
    for (size_t i = 0; i < memory->mapped_count; i++)
        mapped_add_to_run(run, memory->mapped[i]);
}

/* A launch that was paused may go on under a new start time. */
void mapped_resume_run(struct run *run)
{
    for (size_t i = 0; i < run->mapped_count; i++)
        run->mapped[i]->used_in = run->start;
}

void mapped_end_run(struct run *run)
{
    for (size_t i = 0; i < run->mapped_count; i++)
        run->mapped[i]->unfinished_runs--;
    free(run->mapped);
}

void sim_take_used_mapped(struct sim *sim, void (*take)(void *self, uint64_t address), void *self)
{
    struct memory *memory = &sim->memory;
    size_t kept = 0;
    for (size_t i = 0; i < memory->recent_count; i++) {
        struct region *region = memory->recent[i];
        take(self, region->address);
        region->is_in_recent = region->unfinished_runs > 0;
        if (region->is_in_recent)
            memory->recent[kept++] = region;
    }
    memory->recent_count = kept;
}
