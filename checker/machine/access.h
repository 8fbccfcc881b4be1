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
    uint32_t *listeners;     /* a bit for the slot of each observer that wants to hear it */
};

/* What a load, a store or an atomic did last time, which it most likely does again. */
struct habit {
    struct warp_access access;
    const struct block *block; /* a shared array belongs to one block only */
    uint32_t lanes;            /* of the access, or 0 when the next one must be located afresh */
    uint32_t listeners;
    uint64_t base;        /* added to the indexes or the pointer, gives an offset */
    uint32_t last_lowest; /* the greatest lowest offset that keeps the pattern in bounds */
    uint32_t indexes[OP_MAX_INDEXES], scales[OP_MAX_INDEXES], wild_bits;
    uint32_t pattern_quota;
};

/* Spares an observer the accesses that this instruction makes to this region for the rest of the
 * launch. It may still hear some of them. */
static inline void access_ignore(const struct warp_access *access, unsigned slot)
{
    *access->listeners &= ~(1U << slot);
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
