/* Makes and frees the regions of global memory. Each gets 16 MiB slots of the address space to
 * itself, so an address names its region by one table lookup, and an overrun lands in empty space
 * and not in a neighbour. No address is used twice, so a use after free is always recognised. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

#include <string.h>

#define SLOT_BYTES (1ULL << MEMORY_SLOT_SHIFT)

/* The program's first buffers also get 256 MiB of empty slots on either side, so that even a wild
 * index does not land in another of them. That is for the first only, since each slot takes an
 * entry in the table. */
enum { MARGIN_SLOTS = 16, SLOTS_WITH_MARGINS = 64 * 2 * MARGIN_SLOTS };

static uint64_t slots_for(uint64_t size)
{
    return (size + SLOT_BYTES - 1) / SLOT_BYTES + 1;
}

bool allocation_has_address(const struct memory *memory, uint64_t size)
{
    return memory->slot_count + slots_for(size) <= (SIM_DEVICE_END - SIM_DEVICE_START) / SLOT_BYTES;
}

void allocation_announce(const struct sim *sim, struct region *region)
{
    region->sim = sim;
    observers_notes_init(&sim->observers, NOTES_OF_REGION, region->notes);
    NOTIFY(&sim->observers, region_begin, region);
}

void allocation_withdraw(const struct sim *sim, struct region *region)
{
    NOTIFY(&sim->observers, region_end, region);
    observers_notes_done(region->notes);
}

struct region *allocation_new(struct sim *sim, struct region wanted, const char *name)
{
    struct memory *memory = &sim->memory;
    uint64_t size = wanted.size;
    if (size > REGION_MAX_BYTES || size > memory->limit - memory->used ||
        !allocation_has_address(memory, size))
        return NULL;
    struct region *region = xmalloc(sizeof *region);
    *region = wanted;
    bool is_buffer = wanted.memory == SIM_MEMORY_DEVICE && !wanted.is_from_kernel;
    uint64_t margin = is_buffer && memory->slot_count < SLOTS_WITH_MARGINS ? MARGIN_SLOTS : 0;
    region->address =
        SIM_DEVICE_START + (memory->slot_count + margin) * SLOT_BYTES + SLOT_BYTES / 2;
    region->bytes = memory_pages_new(size);
    region->name = xstrdup(name);
    memory->used += size;
    for (uint64_t slots = slots_for(size) + 2 * margin; slots > 0; slots--)
        *APPEND(memory->slots, memory->slot_count) = region;
    allocation_announce(sim, region);
    return region;
}

void allocation_release(struct sim *sim, struct region *region, unsigned line)
{
    allocation_withdraw(sim, region);
    if (!region->is_borrowed)
        memory_pages_free(region->bytes, region->size);
    if (!region_is_mapped(region))
        sim->memory.used -= region->size;
    if (!region->freed_in)
        checkpoint_forget_region(region);
    region->bytes = NULL;
    region->freed = true;
    region->freed_line = line;
}

static void destroy(struct sim *sim, struct region *region)
{
    if (!region)
        return;
    if (!region->freed)
        allocation_release(sim, region, 0);
    free(region->name);
    free(region);
}

void allocation_done_with_all(struct sim *sim)
{
    struct memory *memory = &sim->memory;
    for (size_t i = 0; i < memory->slot_count; i++)
        if (i + 1 == memory->slot_count || memory->slots[i] != memory->slots[i + 1])
            destroy(sim, memory->slots[i]);
    for (size_t i = 0; i < memory->mapped_count; i++)
        destroy(sim, memory->mapped[i]);
    free(memory->slots);
    free(memory->mapped);
    free(memory->recent);
    spans_done(&memory->mapped_at);
}

enum sim_status sim_allocate(struct sim *sim, uint64_t size, const char *name, unsigned line,
                             uint64_t *address)
{
    struct region *region = allocation_new(sim, (struct region){.size = size, .line = line}, name);
    if (!region)
        return SIM_OUT_OF_MEMORY;
    *address = region->address;
    return SIM_OK;
}

void sim_set_pitch(struct sim *sim, uint64_t address, uint64_t row_bytes, uint64_t pitch)
{
    struct region *region = memory_holding(&sim->memory, address, pitch);
    if (region && row_bytes < pitch) {
        region->pitch = (uint32_t)pitch;
        region->row_bytes = (uint32_t)row_bytes;
    }
}

enum sim_status sim_map(struct sim *sim, uint64_t address, uint64_t size, void *bytes,
                        enum sim_memory memory, const char *name, unsigned line)
{
    if (size > REGION_MAX_BYTES)
        return SIM_OUT_OF_MEMORY;
    if (address >> 56 || (address + size > SIM_DEVICE_START && address < SIM_DEVICE_END) ||
        (memory != SIM_MEMORY_PINNED && memory != SIM_MEMORY_MANAGED))
        return SIM_INVALID_VALUE;
    struct region *region = xmalloc(sizeof *region);
    *region = (struct region){
        address,     size, bytes, .memory = memory, .is_borrowed = true, .name = xstrdup(name),
        .line = line};
    memory_add_mapped(&sim->memory, region);
    allocation_announce(sim, region);
    return SIM_OK;
}

void sim_share_unset_flags(struct sim *sim, uint64_t address, uint8_t *flags, uint32_t count)
{
    struct region *region = memory_holding(&sim->memory, address, 0);
    if (region && region_is_mapped(region)) {
        region->unset = flags;
        region->unset_count = count < region->size ? count : (uint32_t)region->size;
    }
}

enum sim_status sim_release(struct sim *sim, uint64_t address, unsigned line)
{
    struct region *region = memory_near(&sim->memory, address);
    if (!region || region->freed || region->address != address ||
        region->memory == SIM_MEMORY_SYMBOL)
        return SIM_INVALID_VALUE;
    checkpoint_drop(sim);
    allocation_release(sim, region, line);
    return SIM_OK;
}

bool sim_find(struct sim *sim, uint64_t address, struct sim_allocation *allocation)
{
    const struct region *region = memory_near(&sim->memory, address);
    if (region)
        *allocation = (struct sim_allocation){
            region->address, region->size,       region->memory, region->name,
            region->line,    region->freed_line, region->freed,  region->is_from_kernel};
    return region != NULL;
}

static bool is_live_after(const struct region *region, uint64_t after)
{
    return region->address > after && !region->freed && region->space != SPACE_PARAMETERS;
}

bool sim_next_allocation(struct sim *sim, uint64_t after, struct sim_allocation *allocation)
{
    const struct memory *memory = &sim->memory;
    const struct region *next = NULL;
    uint64_t slot = after < SIM_DEVICE_START ? 0 : (after - SIM_DEVICE_START) >> MEMORY_SLOT_SHIFT;
    for (; !next && slot < memory->slot_count; slot++)
        if (is_live_after(memory->slots[slot], after))
            next = memory->slots[slot];
    for (size_t i = 0; i < memory->mapped_count; i++)
        if (is_live_after(memory->mapped[i], after) &&
            (!next || memory->mapped[i]->address < next->address))
            next = memory->mapped[i];
    return next && sim_find(sim, next->address, allocation);
}
