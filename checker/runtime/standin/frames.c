/* Fills the local numbers and arrays of a host function with WIRE_NEW_WORD when it begins, as
 * heap.c does for new blocks. The server has listed them from the debug information, since the rest
 * of the frame already holds parameters and saved registers. */
#include "checker/runtime/standin/standin.h"

#include <stdatomic.h>
#include <unwind.h>

/* A mistake shows in the first calls. After those, a function that is called often pays little. */
enum { MOST_CALLS = 16, SLOTS = 1 << 16, LARGEST_FILLED = 1 << 20 };

/* Each slot holds the address of a function's code, plus its calls so far times CALL. A function
 * that finds its slot taken is not filled. */
static _Atomic uint64_t slots[SLOTS];

#define CALL (1ULL << 56)

struct end_search {
    uintptr_t code, end;
    bool is_next;
};

/* The unwinder gives the end of a function's frame in the step after that function's own. */
static _Unwind_Reason_Code find_end(struct _Unwind_Context *context, void *data)
{
    struct end_search *search = data;
    if (search->is_next) {
        search->end = _Unwind_GetCFA(context);
        return _URC_END_OF_STACK;
    }
    search->is_next = _Unwind_GetIP(context) == search->code;
    return _URC_NO_REASON;
}

static void fill(uintptr_t start, size_t size)
{
    if (start % sizeof(uint32_t) == 0 && size <= LARGEST_FILLED)
        for (size_t i = 0; i < size / sizeof(uint32_t); i++)
            ((volatile uint32_t *)start)[i] = WIRE_NEW_WORD;
}

/* False when the function has none. */
__attribute__((noinline)) static bool fill_locals(uintptr_t code)
{
    uint64_t place = standin_in_program(code);
    struct end_search search = {.code = code};
    for (uint32_t i = 0; i < standin_shared->local_count; i++) {
        const struct wire_local *local = &standin_shared->locals[i];
        if (place < local->start || place >= local->end)
            continue;
        if (!search.is_next)
            _Unwind_Backtrace(find_end, &search);
        if (search.end > (uintptr_t)&search + local->depth)
            fill(search.end - local->depth, local->size);
    }
    return search.end != 0;
}

void standin_begin_frame(const void *code)
{
    uintptr_t address = (uintptr_t)code;
    _Atomic uint64_t *slot = &slots[address % SLOTS];
    uint64_t held = atomic_load_explicit(slot, memory_order_relaxed);
    uint64_t calls = held % CALL == address ? held / CALL : 0;
    if (calls >= MOST_CALLS || (!calls && held) || !standin_shared)
        return;
    calls = fill_locals(address) ? calls + 1 : MOST_CALLS;
    atomic_store_explicit(slot, address + calls * CALL, memory_order_relaxed);
}
