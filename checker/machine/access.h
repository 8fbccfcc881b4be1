/* One warp's access to one region, and what an address means to a warp. */
#ifndef CUTOR_MACHINE_ACCESS_H
#define CUTOR_MACHINE_ACCESS_H

#include "checker/machine/address.h"
#include "checker/machine/state.h"

#include <string.h>

enum { ACCESS_MAX_BYTES = 16 };

struct warp_access {
    _Alignas(32) uint32_t offsets[32]; /* into the region; an idle lane repeats a running one's */
    struct warp *warp;
    const struct op *op;
    struct region *region;
    uint32_t lanes, width;
    uint32_t lowest, highest; /* of the offsets */
    /* Most accesses are affine: each lane of the mask `lanes` is at base + lane * stride. An
     * observer can then handle the whole warp at once, without reading `offsets`. */
    bool is_affine;
    bool is_contiguous; /* affine, with a stride of `width` */
    int32_t stride;
    int64_t base;
    struct pattern *pattern; /* NULL for an irregular access */
};

/* What a load, a store or an atomic did last time, which it most likely does again. Every access
 * that an observer sees is the first member of one of these. */
struct habit {
    struct warp_access access;
    const struct block *block; /* a shared array belongs to one block only */
    uint32_t lanes;            /* of the access, or 0 when the next one must be located afresh */
    uint32_t last_lowest;      /* the greatest lowest offset that keeps the pattern in bounds */
    uint64_t base;             /* added to the indexes or the pointer, gives an offset */
    uint32_t indexes[OP_MAX_INDEXES], scales[OP_MAX_INDEXES], greatest[OP_MAX_INDEXES];
    /* Those of `on_access` in struct observers that want the instruction, and its repeats. */
    uint64_t listeners, repeat_listeners;
    uint64_t era;        /* of the run, when `repeat_listeners` was last filled */
    uint64_t executions; /* in this launch, with the one that is being shown */
    uint32_t pattern_quota;
};

static inline struct habit *access_habit(const struct warp_access *access)
{
    return (struct habit *)access;
}

/* Spares an observer the repeats of this access: those by the same instruction, with the same lanes
 * and pattern, anywhere in the same region. That lasts until the clock ticks, which it does at each
 * barrier and each new block, or until run_hear_repeats. The observer may still hear some. */
static inline void access_skip_repeats(const struct warp_access *access, unsigned slot)
{
    access_habit(access)->repeat_listeners &= ~observers_access_bits(slot);
}

/* An access whose index is greater than this counts as no repeat. */
static inline void access_limit_repeats(const struct warp_access *access, unsigned index,
                                        uint32_t greatest)
{
    if (greatest < access_habit(access)->greatest[index])
        access_habit(access)->greatest[index] = greatest;
}

/* Spares an observer all that this instruction does to this region for the rest of the launch. It
 * may still hear some of it. */
static inline void access_ignore(const struct warp_access *access, unsigned slot)
{
    access_habit(access)->listeners &= ~observers_access_bits(slot);
    access_skip_repeats(access, slot);
}

static inline uint64_t access_address(const struct warp *warp, const struct op *op, uint32_t lane)
{
    const uint32_t *sources = op->sources + op->source_count - op->index_count;
    uint64_t address = warp_wide(warp, op->sources[0])[lane] + (uint64_t)op->offset;
    for (unsigned i = 0; i < op->index_count; i++) {
        uint32_t index = warp_narrow(warp, sources[i])[lane];
        address +=
            (op->indexes[i].is_signed ? (uint64_t)(int32_t)index : index) * op->indexes[i].scale;
    }
    return address;
}

/* The bytes that one lane of a store is about to write. */
static inline void access_stored_bytes(const struct warp_access *access, uint32_t lane,
                                       unsigned char *bytes)
{
    const struct op *op = access->op;
    for (size_t i = 0; i < op->elements; i++) {
        uint64_t value = warp_get(access->warp, op->sources[1 + i], op->shape, lane);
        memcpy(bytes + i * op->width, &value, op->width);
    }
}

/* The shared array or allocation, live or freed, that the address is in or beside. */
static inline struct region *access_region_near(const struct warp *warp, uint64_t address)
{
    if (!address_is_shared(address))
        return memory_near(&warp->run->sim->memory, address);
    uint32_t index = ((uint32_t)address >> SHARED_ARRAY_SHIFT) - 1;
    return index < warp->block->array_count ? &warp->block->arrays[index] : NULL;
}

static inline bool access_is_in_wrong_space(const struct op *op, uint64_t address)
{
    return op->flags & OP_GLOBAL_ONLY && (address_is_shared(address) || address_is_local(address));
}

static inline bool access_is_within_local(const struct local_memory *local, uint64_t address,
                                          uint32_t size)
{
    if (!address_is_local(address) || local_offset(address) < 0)
        return false;
    uint32_t end = (uint32_t)local_offset(address) + size;
    return end <= local_size(address) && local_base(address) + end <= local->word_count * 4;
}

#endif
