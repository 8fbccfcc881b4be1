/* The simulated card's memory: every allocation and every shared array is a region. */
#ifndef CUTOR_MACHINE_MEMORY_H
#define CUTOR_MACHINE_MEMORY_H

#include "checker/base/spans.h"
#include "checker/machine/card.h"
#include "checker/machine/observer.h"

enum region_space { SPACE_GLOBAL, SPACE_SHARED, SPACE_CONSTANT, SPACE_PARAMETERS };

#define REGION_MAX_BYTES 0xFFFF0000ULL

struct region {
    uint64_t address, size;
    unsigned char *bytes;
    enum region_space space;
    enum sim_memory memory;
    char *name; /* or NULL */
    unsigned line, freed_line;
    bool freed, is_scalar, is_dynamic, is_from_kernel;
    uint32_t pitch, row_bytes; /* from cudaMallocPitch; else 0 */
    uint32_t shared_offset;    /* in the block's shared memory */
    bool is_reserved;          /* shared memory of cooperative groups, which they find zeroed */
    bool is_borrowed; /* `bytes` belong to the host program, or to the card that a replay copies */

    uint8_t *unset; /* the host's flags for the first bytes of mapped memory; see never_set.c */
    uint32_t unset_count;
    /* For mapped memory; see sim/mapped.c. */
    uint32_t used_in; /* the start of the latest launch that listed it */
    uint32_t unfinished_runs;
    bool is_in_recent;

    /* For the checkpoint; see sim/checkpoint.c. */
    uint32_t first_written; /* the start of the first work that wrote it, or 0 */
    uint32_t last_written;  /* the start of the latest launch that wrote it */
    uint32_t freed_in;      /* the start of the launch that freed it, if it is older than that */
    struct saved_pages *saved;

    struct region *original; /* in a part of a launch: the real card's, whose bytes it shares */

    const struct sim *sim; /* whose observers have the notes */
    void *notes[MAX_OBSERVERS];
};

struct memory {
    struct region **slots; /* by address; an allocation stands in each slot that it covers */
    size_t slot_count;
    struct region **mapped; /* the host's, oldest first */
    size_t mapped_count;
    struct spans mapped_at; /* for each address, the place in `mapped` of the latest region there */
    struct region **recent; /* those that work has used since sim_take_used_mapped */
    size_t recent_count;
    uint64_t used, limit;
};

enum {
    MEMORY_SLOT_SHIFT = 24,
    /* Over a whole program, since none gives its two or more slots back. */
    MEMORY_MOST_REGIONS = ((SIM_DEVICE_END - SIM_DEVICE_START) >> MEMORY_SLOT_SHIFT) / 2,
};

/* Zeroed pages that cost nothing until they are touched. */
void *memory_pages_new(size_t size);
void memory_pages_free(void *pages, size_t size);

void memory_add_mapped(struct memory *memory, struct region *region);
struct region *memory_near_mapped(const struct memory *memory, uint64_t address);
/* The live region that holds the whole range, or NULL. */
struct region *memory_holding(const struct memory *memory, uint64_t address, uint64_t size);
/* Constant memory and parameters cannot race, and cost nothing. */
static inline bool region_is_writable(const struct region *region)
{
    return region->space == SPACE_GLOBAL || region->space == SPACE_SHARED;
}

/* The host program sees it too, and owns its bytes. */
static inline bool region_is_mapped(const struct region *region)
{
    return region->memory == SIM_MEMORY_PINNED || region->memory == SIM_MEMORY_MANAGED;
}

/* The region, live or freed, that the address is in or beside. */
static inline struct region *memory_near(const struct memory *memory, uint64_t address)
{
    uint64_t slot = (address - SIM_DEVICE_START) >> MEMORY_SLOT_SHIFT;
    return slot < memory->slot_count ? memory->slots[slot] : memory_near_mapped(memory, address);
}

#endif
