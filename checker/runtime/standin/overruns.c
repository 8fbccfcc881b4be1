/* Catches a loop that fills more than its block from malloc, as after `malloc(n)` for n floats.
 * Left alone, it damages the allocator's notes behind the block, and the program crashes in some
 * later call that is not at fault. So a store to the first byte of those notes ends the run. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <malloc.h>
#include <stdatomic.h>

/* Stores near a watched byte are slow for good, so only the first blocks are watched. */
enum { SLOTS = 1021, MOST_WATCHED = 512, SMALLEST_WATCHED = 16, PAGE = 4096 };

static struct limit {
    _Atomic uintptr_t address; /* 0: the slot is free */
    size_t size;
} limits[SLOTS];

/* A large block has pages of its own, and anything may follow them. Its last spare word is used. */
static uintptr_t limit_of(void *block)
{
    uintptr_t end = (uintptr_t)block + malloc_usable_size(block);
    return end % PAGE ? end : end - sizeof(uint64_t);
}

void standin_watch_block(void *block, size_t size)
{
    static _Atomic size_t watched;
    if (!block || size < SMALLEST_WATCHED || watched >= MOST_WATCHED)
        return;
    uintptr_t address = limit_of(block);
    if (address < (uintptr_t)block + size)
        return;
    watched++;
    limits[address % SLOTS].size = size;
    limits[address % SLOTS].address = address;
    marks_expect(address, 1);
}

void standin_unwatch_block(void *block)
{
    uintptr_t address = block ? limit_of(block) : 0;
    if (limits[address % SLOTS].address == address)
        limits[address % SLOTS].address = 0;
}

void standin_check_overrun(const void *address)
{
    struct limit *limit = &limits[(uintptr_t)address % SLOTS];
    if (!address || limit->address != (uintptr_t)address)
        return;
    limit->address = 0;
    struct wire_request request = standin_request(WIRE_HOST_OVERRUN, "");
    request.memory.size = limit->size;
    standin_ask(&request, NULL);
}
