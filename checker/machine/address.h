/* The simulator's address space. An address says which array it was derived from, so an overrun
 * is caught even where hardware would land in a neighbour.
 *
 *   global  each allocation has 16 MiB slots to itself, with an empty half slot on either side
 *   shared  array number << 20 | bias + offset in the block's shared memory
 *   local   tag | size << 37 | base << 20 | bias + offset, the base in words
 */
#ifndef CUTOR_MACHINE_ADDRESS_H
#define CUTOR_MACHINE_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

#define FUNCTION_WINDOW 0x7C00000000000000ULL
#define SHARED_WINDOW 0x7D00800000000000ULL
#define LOCAL_WINDOW 0x7E00000000000000ULL

enum {
    SHARED_ARRAY_SHIFT = 20,
    SHARED_BIAS = 1 << 18,
    SHARED_MAX_ARRAYS = 2000,
    LOCAL_BASE_SHIFT = 20,
    LOCAL_SIZE_SHIFT = 37,
    LOCAL_BIAS = 1 << 19,
    LOCAL_MAX_BYTES = (1 << 19) - 4,
};

static inline uint64_t address_of_function(uint32_t index)
{
    return FUNCTION_WINDOW + 16ULL * index;
}

static inline uint32_t address_in_shared(uint32_t array, uint32_t offset)
{
    return ((array + 1) << SHARED_ARRAY_SHIFT) + SHARED_BIAS + offset;
}

static inline uint64_t address_in_local(uint32_t base, uint32_t size)
{
    return LOCAL_WINDOW | (uint64_t)size << LOCAL_SIZE_SHIFT |
           (uint64_t)(base / 4) << LOCAL_BASE_SHIFT | LOCAL_BIAS;
}

static inline bool address_is_shared(uint64_t address)
{
    return address >> 56 == SHARED_WINDOW >> 56;
}

static inline bool address_is_local(uint64_t address)
{
    return address >> 56 == LOCAL_WINDOW >> 56;
}

static inline uint32_t local_size(uint64_t address)
{
    return (uint32_t)(address >> LOCAL_SIZE_SHIFT & 0x7FFFF);
}

static inline uint32_t local_base(uint64_t address)
{
    return (uint32_t)(address >> LOCAL_BASE_SHIFT & 0x1FFFF) * 4;
}

static inline int32_t local_offset(uint64_t address)
{
    return (int32_t)(address & ((1U << LOCAL_BASE_SHIFT) - 1)) - LOCAL_BIAS;
}

#endif
