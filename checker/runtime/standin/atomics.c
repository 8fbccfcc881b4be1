/* gcc's option that announces host loads (see accesses.c) also turns each atomic operation of host
 * code into a call. These functions do the operation. They all take the strongest memory order, so
 * the order that the caller passes last is not declared. */
#include "checker/runtime/standin/new_memory.h"
#include "checker/runtime/standin/standin.h"

#include <stdbool.h>
#include <stdint.h>

#define ORDER __ATOMIC_SEQ_CST

#define UPDATE(bits, name, builtin)                                                                \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *place, uint##bits##_t value)       \
    {                                                                                              \
        new_memory_store(place, sizeof value);                                                     \
        standin_mark(place, WIRE_ATOMIC_ACCESS);                                                   \
        return builtin(place, value, ORDER);                                                       \
    }

#define COMPARE_EXCHANGE(bits, name)                                                               \
    int __tsan_atomic##bits##_##name(uint##bits##_t *place, uint##bits##_t *expected,              \
                                     uint##bits##_t value)                                         \
    {                                                                                              \
        standin_mark(place, WIRE_ATOMIC_ACCESS);                                                   \
        return __atomic_compare_exchange_n(place, expected, value, false, ORDER, ORDER);           \
    }

#define ATOMICS(bits)                                                                              \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *place)                         \
    {                                                                                              \
        standin_mark(place, WIRE_SIGNAL_ACCESS);                                                   \
        return __atomic_load_n(place, ORDER);                                                      \
    }                                                                                              \
    COMPARE_EXCHANGE(bits, compare_exchange_strong)                                                \
    COMPARE_EXCHANGE(bits, compare_exchange_weak)                                                  \
    void __tsan_atomic##bits##_store(uint##bits##_t *place, uint##bits##_t value)                  \
    {                                                                                              \
        new_memory_store(place, sizeof value);                                                     \
        standin_mark(place, WIRE_SIGNAL_ACCESS);                                                   \
        __atomic_store_n(place, value, ORDER);                                                     \
    }                                                                                              \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                    \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                    \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                    \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                    \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                      \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                    \
    UPDATE(bits, fetch_nand, __atomic_fetch_nand)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_atomic_thread_fence(void)
{
    __atomic_thread_fence(ORDER);
}

void __tsan_atomic_signal_fence(void)
{
    __atomic_signal_fence(ORDER);
}
