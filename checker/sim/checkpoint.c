/* Remembers the card's memory as it was before the latest launch, so that the launch can run again.
 *
 * Whether that will be needed is known only afterwards, so it must cost little. Nothing is copied
 * when the launch starts. Each page is saved just before the launch first writes it, and stamped
 * with the launch's start time, so the next launch need not clear anything. A buffer that the
 * launch only reads costs nothing. Neither does a fresh one, which is known to have held zeros.
 *
 * The parts of a launch save the real card's pages, each from its own thread. The first to come
 * to a page saves it, and any other waits for that. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT };

#define BEING_SAVED UINT32_MAX

struct saved_pages {
    unsigned char *bytes;      /* as large as the region, but only saved pages take memory */
    uint32_t latest;           /* of the stamps */
    _Atomic uint32_t stamps[]; /* by page: the start of the launch that saved it */
};

/* For the members of a region that say what has been saved. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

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

static struct saved_pages *start_saving(struct region *region, uint32_t start)
{
    if (!region->saved) {
        region->saved = xcalloc(1, sizeof *region->saved + page_count(region) * sizeof(uint32_t));
        region->saved->bytes = memory_pages_new(region->size);
    }
    region->saved->latest = start;
    return region->saved;
}

static void save_page(const struct region *region, size_t page, uint32_t start)
{
    struct saved_pages *saved = region->saved;
    for (uint32_t stamp; (stamp = saved->stamps[page]) != start;) {
        if (stamp == BEING_SAVED) {
            sched_yield();
        } else if (atomic_compare_exchange_strong(&saved->stamps[page], &stamp, BEING_SAVED)) {
            copy_page(saved->bytes, region->bytes, region, page);
            saved->stamps[page] = start;
        }
    }
}

static inline void save_range(const struct region *region, uint64_t offset, uint64_t size,
                              uint32_t start)
{
    for (size_t page = offset >> PAGE_SHIFT; page << PAGE_SHIFT < offset + size; page++)
        if (region->saved->stamps[page] != start)
            save_page(region, page, start);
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

/* Once in a launch, and in each of its parts. A part's copy of the region shares what is saved. */
__attribute__((noinline)) static void before_first_write(struct region *region, uint32_t start)
{
    struct region *original = region->original ? region->original : region;
    pthread_mutex_lock(&lock);
    if (!original->first_written)
        original->first_written = start;
    region->first_written = original->first_written;
    if (!was_fresh(original, start))
        region->saved = start_saving(original, start);
    pthread_mutex_unlock(&lock);
    region->last_written = start;
}

void checkpoint_before_write(struct sim *sim, const struct warp_access *access)
{
    struct region *region = access->region;
    uint32_t start = sim->checkpoint.start;
    if (sim->is_replay) {
        stop_borrowing(region);
        return;
    }
    if (region->last_written != start)
        before_first_write(region, start);
    if (was_fresh(region, start))
        return;
    if (access->highest - access->lowest < PAGE_BYTES) {
        save_range(region, access->lowest, access->highest - access->lowest + access->width, start);
        return;
    }
    /* An idle lane repeats a running one. Mapped memory need not start where a page does. */
    const _Atomic uint32_t *stamps = region->saved->stamps;
    bool is_aligned = region->address % ACCESS_MAX_BYTES == 0;
    for (uint32_t lane = 0; lane < 32; lane++)
        if (stamps[access->offsets[lane] >> PAGE_SHIFT] != start || !is_aligned)
            save_range(region, access->offsets[lane], access->width, start);
}

void checkpoint_before_free(struct sim *sim, struct region *region)
{
    struct checkpoint *checkpoint = &sim->checkpoint;
    size_t slot = (region->address - SIM_DEVICE_START) >> MEMORY_SLOT_SHIFT;
    if (sim->is_replay || slot >= checkpoint->slot_count)
        return;
    if (!was_fresh(region, checkpoint->start)) {
        start_saving(region, checkpoint->start);
        save_range(region, 0, region->size, checkpoint->start);
    }
    *APPEND(checkpoint->freed, checkpoint->freed_count) = region;
    region->freed_in = checkpoint->start;
}

void checkpoint_roll_back(const struct checkpoint *checkpoint, struct region *region)
{
    const struct saved_pages *saved = region->saved;
    uint32_t start = checkpoint->start;
    if (region->first_written && was_fresh(region, start)) {
        memory_pages_free(region->bytes, region->size);
        region->bytes = memory_pages_new(region->size);
    }
    for (size_t page = 0; saved && saved->latest == start && page < page_count(region); page++)
        if (saved->stamps[page] == start)
            copy_page(region->bytes, saved->bytes, region, page);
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
