/* Remembers the card's memory as it was before the latest launch, so that the launch can run again.
 *
 * Whether that will be needed is known only afterwards, so it must cost little. Nothing is copied
 * when the launch starts. Each page is saved just before the launch first writes it, and stamped
 * with the launch's start time, so the next launch need not clear anything. A buffer that the
 * launch only reads costs nothing. Neither does a fresh one, which is known to have held zeros. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <string.h>

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT };

struct saved_pages {
    unsigned char *bytes; /* as large as the region, but only saved pages take memory */
    uint32_t latest;      /* of the stamps */
    uint32_t stamps[];    /* by page: the start of the launch that saved it */
};

static size_t page_count(const struct region *region)
{
    return (region->size + PAGE_BYTES - 1) >> PAGE_SHIFT;
}

static void copy_page(unsigned char *to, const unsigned char *from, const struct region *region,
                      size_t page)
{
    uint64_t offset = (uint64_t)page << PAGE_SHIFT;
    uint64_t rest = region->size - offset;
    memcpy(to + offset, from + offset, rest < PAGE_BYTES ? rest : PAGE_BYTES);
}

static void save_range(struct region *region, uint64_t offset, uint64_t size, uint32_t start)
{
    if (!region->saved) {
        region->saved = xcalloc(1, sizeof *region->saved + page_count(region) * sizeof(uint32_t));
        region->saved->bytes = memory_pages_new(region->size);
    }
    struct saved_pages *saved = region->saved;
    saved->latest = start;
    for (size_t page = offset >> PAGE_SHIFT; page << PAGE_SHIFT < offset + size; page++) {
        if (saved->stamps[page] != start)
            copy_page(saved->bytes, region->bytes, region, page);
        saved->stamps[page] = start;
    }
}

static bool was_fresh(const struct region *region, uint32_t start)
{
    return region->memory == SIM_MEMORY_DEVICE &&
           (!region->first_written || region->first_written == start);
}

void checkpoint_take(struct sim *sim, const struct sim_launch *launch)
{
    checkpoint_drop(sim);
    sim->checkpoint = (struct checkpoint){.is_valid = true,
                                          .launch = *launch,
                                          .start = timeline_latest(&sim->timeline)->start,
                                          .work_count = sim->timeline.work_count,
                                          .slot_count = sim->memory.slot_count,
                                          .mapped_count = sim->memory.mapped_count,
                                          .memory_used = sim->memory.used,
                                          .heap_bytes = sim->heap_bytes,
                                          .instructions = sim->instructions};
    sim->checkpoint.launch.settings.may_pause = false;
    sim->checkpoint.launch.parameters = launch->kernel->parameters->bytes;
}

/* A replay shares the bytes of the real card, until it writes them. */
static void stop_borrowing(struct region *region)
{
    if (region->is_borrowed)
        region->bytes = memcpy(memory_pages_new(region->size), region->bytes, region->size);
    region->is_borrowed = false;
}

void checkpoint_before_write(struct sim *sim, const struct warp_access *access)
{
    struct region *region = access->region;
    uint32_t start = sim->checkpoint.start;
    if (sim->is_replay) {
        stop_borrowing(region);
        return;
    }
    if (!region->first_written)
        region->first_written = start;
    if (was_fresh(region, start))
        return;
    if (access->highest - access->lowest < PAGE_BYTES) {
        save_range(region, access->lowest, access->highest - access->lowest + access->width, start);
        return;
    }
    EACH_LANE (lane, access->lanes)
        save_range(region, access->offsets[lane], access->width, start);
}

void checkpoint_before_free(struct sim *sim, struct region *region)
{
    struct checkpoint *checkpoint = &sim->checkpoint;
    size_t slot = (region->address - SIM_DEVICE_START) >> MEMORY_SLOT_SHIFT;
    if (sim->is_replay || slot >= checkpoint->slot_count)
        return;
    if (!was_fresh(region, checkpoint->start))
        save_range(region, 0, region->size, checkpoint->start);
    *APPEND(checkpoint->freed, checkpoint->freed_count) = region;
    region->freed_in = checkpoint->start;
}

void checkpoint_forget_region(struct region *region)
{
    if (region->saved)
        memory_pages_free(region->saved->bytes, region->size);
    free(region->saved);
    region->saved = NULL;
}

void checkpoint_drop(struct sim *sim)
{
    for (size_t i = 0; i < sim->checkpoint.freed_count; i++)
        checkpoint_forget_region(sim->checkpoint.freed[i]);
    free(sim->checkpoint.freed);
    sim->checkpoint = (struct checkpoint){0};
}

bool checkpoint_restore_region(const struct checkpoint *checkpoint, const struct region *region,
                               struct region *copy)
{
    const struct saved_pages *saved = region->saved;
    uint32_t start = checkpoint->start;
    if (region->freed && region->freed_in != start)
        return false;
    *copy = *region;
    copy->name = NULL;
    copy->saved = NULL;
    copy->freed = false;
    copy->is_borrowed = true;
    if (region->freed || (region->first_written && was_fresh(region, start))) {
        copy->bytes = memory_pages_new(region->size);
        copy->is_borrowed = false;
    }
    if (!saved || saved->latest != start)
        return true;
    stop_borrowing(copy);
    for (size_t page = 0; page < page_count(region); page++)
        if (saved->stamps[page] == start)
            copy_page(copy->bytes, saved->bytes, region, page);
    return true;
}
