/* Remembers the sizes of recent blocks from malloc and new, so that a copy which overruns one is
 * caught before it damages the heap. A block that is forgotten merely goes unchecked.
 *
 * A new block is also filled with WIRE_NEW_WORD. When a copy takes that word to the device, the
 * server knows that nothing wrote it, whether the program or a library should have. Host code that
 * loads such a word is not our business. It gets 0, as it mostly would from the real malloc. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <malloc.h>
#include <stdatomic.h>

enum { SLOTS = 1021 };

/* Filling makes pages take real memory, so large blocks have a budget for the whole run. */
enum { SMALL_BLOCK = 4096, MOST_FILLED_BYTES = 256 << 20 };

#define NEW_PAIR (WIRE_NEW_WORD * 0x100000001ULL)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

/* malloc cannot take a lock of ours, so a slot is one word: the address, and above it the bytes by
 * which the allocator rounded the block up. */
static _Atomic uint64_t slots[SLOTS];

enum { ADDRESS_BITS = 48 };

_Thread_local const void *volatile standin_freeing;

static _Atomic uint64_t *slot_of(const void *block)
{
    return &slots[(uintptr_t)block % SLOTS];
}

static bool is_about(uint64_t slot, const void *block)
{
    return block && (slot & ((1ULL << ADDRESS_BITS) - 1)) == (uintptr_t)block;
}

static void *remember(void *block, size_t size)
{
    uint64_t slack = block ? malloc_usable_size(block) - size : UINT64_MAX;
    if (slack <= UINT16_MAX)
        *slot_of(block) = (uintptr_t)block | slack << ADDRESS_BITS;
    return block;
}

static void forget(const void *block)
{
    if (is_about(*slot_of(block), block))
        *slot_of(block) = 0;
}

bool standin_find_block(const void *pointer, size_t *offset, size_t *size)
{
    uint64_t nearest = 0;
    *offset = SIZE_MAX;
    for (size_t i = 0; i < SLOTS; i++) {
        uint64_t slot = atomic_load_explicit(&slots[i], memory_order_relaxed);
        uintptr_t start = slot & ((1ULL << ADDRESS_BITS) - 1);
        if (start && start <= (uintptr_t)pointer && (uintptr_t)pointer - start < *offset) {
            nearest = slot;
            *offset = (uintptr_t)pointer - start;
        }
    }
    /* A block far below may be one that another thread is freeing. */
    if (!nearest || *offset > UINT32_MAX)
        return false;
    *size = malloc_usable_size((char *)pointer - *offset) - (nearest >> ADDRESS_BITS);
    return *offset < *size || *offset == 0;
}

/* The allocator rounds every size up to whole pairs of words. */
static void *fill_new(uint64_t *block, size_t size)
{
    static _Atomic size_t filled;
    if (!block || (size > SMALL_BLOCK && (size > MOST_FILLED_BYTES || filled > MOST_FILLED_BYTES)))
        return block;
    filled += size > SMALL_BLOCK ? size : 0;
    for (size_t i = 0; i * sizeof *block < size; i++)
        block[i] = NEW_PAIR;
    return block;
}

/* One word could be data that happens to be the same, so it takes a pair. */
void standin_clear_new(const void *address, size_t size)
{
    uint64_t *pair = (uint64_t *)((uintptr_t)address & ~(sizeof *pair - 1));
    if (*pair != NEW_PAIR)
        return;
    *pair = 0;
    if (size <= sizeof *pair)
        standin_use_new(address);
}

/* The word's first byte is 0, so storing `false` or the end of a string there would leave it new.
 * Another thread may be storing to the other bytes. */
void standin_break_new(void *address)
{
    uint32_t word = WIRE_NEW_WORD;
    atomic_compare_exchange_strong((_Atomic uint32_t *)address, &word, 0);
}

__attribute__((weak)) void *malloc(size_t size)
{
    void *block = remember(fill_new(__libc_malloc(size), size), size);
    if (standin_in_program((uintptr_t)__builtin_return_address(0)))
        standin_watch_block(block, size);
    return block;
}

__attribute__((weak)) void *calloc(size_t count, size_t size)
{
    return remember(__libc_calloc(count, size), count * size);
}

static void *move_with_marks(void *block, size_t old_size, size_t size)
{
    void *moved = malloc(size);
    if (moved) {
        marks_move(moved, block, size < old_size ? size : old_size);
        free(block);
    }
    return moved;
}

__attribute__((weak)) void *realloc(void *block, size_t size)
{
    size_t old_size = marks_in_use ? malloc_usable_size(block) : 0;
    if (size && marks_skip_written(block, old_size) < old_size)
        return move_with_marks(block, old_size, size);
    forget(block);
    standin_unwatch_block(block);
    standin_forget_downloads(block, malloc_usable_size(block));
    return remember(__libc_realloc(block, size), size);
}

__attribute__((weak)) void free(void *block)
{
    forget(block);
    standin_freeing = block;
    size_t size = malloc_usable_size(block);
    standin_unwatch_block(block);
    standin_forget_downloads(block, size);
    __libc_free(block);
    marks_clear(block, marks_in_use ? size : 0);
    standin_freeing = NULL;
}
