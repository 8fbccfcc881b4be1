/* Each pinned or managed allocation has flags in the server's file, one for each of its first
 * WIRE_WATCHED_BYTES bytes. We set them all, and clear one when the program stores to its byte. The
 * server warns of a kernel that updates a byte whose flag is still set (see analysis/never_set.c).
 * Counters and bins are small, and watching all of a large array would slow the program down. */
#include "checker/runtime/standin/new_memory.h"

#include "checker/runtime/standin/wire.h"

#include <sys/mman.h>
#include <unistd.h>

enum { SLOTS = 32 };

static struct watched {
    _Atomic uintptr_t address; /* 0: the slot is free */
    volatile uint8_t *flags;   /* volatile, or the compiler would call memset, which calls us */
} slots[SLOTS];

static _Atomic size_t slots_used;

size_t new_memory_watch(const void *address, size_t size, uint64_t offset)
{
    size_t page = (size_t)getpagesize();
    size_t index = 0;
    while (index < SLOTS && slots[index].address)
        index++;
    if (index == SLOTS)
        return 0;
    /* The flags follow the allocation's pages and their marks. */
    offset += (size + page - 1) / page * page * (1 + sizeof(uint16_t));
    void *flags = mmap(NULL, WIRE_WATCHED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, WIRE_MEMORY,
                       (off_t)offset);
    if (flags == MAP_FAILED)
        return 0;
    size = size < WIRE_WATCHED_BYTES ? size : WIRE_WATCHED_BYTES;
    slots[index].flags = flags;
    for (size_t i = 0; i < size; i++)
        slots[index].flags[i] = 1;
    slots[index].address = (uintptr_t)address;
    if (index == slots_used)
        slots_used++;
    return size;
}

void new_memory_forget(const void *address)
{
    for (size_t i = 0; i < slots_used; i++) {
        if (slots[i].address == (uintptr_t)address) {
            slots[i].address = 0;
            munmap((void *)slots[i].flags, WIRE_WATCHED_BYTES);
        }
    }
}

void new_memory_store(const void *address, size_t size)
{
    for (size_t i = 0; i < slots_used; i++) {
        uintptr_t start = slots[i].address;
        uintptr_t offset = (uintptr_t)address - start;
        for (size_t at = offset; start && at < WIRE_WATCHED_BYTES && at - offset < size; at++)
            slots[i].flags[at] = 0;
    }
}
