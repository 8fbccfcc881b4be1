/* Measures how a warp's addresses lie, so that banks.c and sectors.c can price the usual patterns
 * without sorting them. It is written with the compiler's vector types, because comparing each lane
 * with its neighbour takes a shuffle that the compiler would not find in a plain loop. */
#include "checker/analysis/spread.h"

#include "checker/base/vector.h"

#include <string.h>

typedef uint32_t eight __attribute__((vector_size(32)));

#ifdef __clang__
#define LAST_THEN_SEVEN(a, b) __builtin_shufflevector(a, b, 7, 8, 9, 10, 11, 12, 13, 14)
#else
#define LAST_THEN_SEVEN(a, b) __builtin_shuffle(a, b, (eight){7, 8, 9, 10, 11, 12, 13, 14})
#endif

/* The commonest pattern by far: equal steps, none long enough to skip a unit. */
VECTOR_INLINE bool is_dense(const uint32_t offset[32], unsigned shift)
{
    uint32_t step = offset[1] - offset[0];
    if (step > 1U << shift || offset[31] < offset[0])
        return false;
    uint32_t differences = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        differences |= offset[lane] ^ (offset[0] + lane * step);
    return differences == 0;
}

VECTOR_INLINE struct spread measure(const uint32_t offset[32], uint32_t lanes, unsigned shift)
{
    if (lanes == UINT32_MAX && is_dense(offset, shift)) {
        uint32_t span = (offset[31] >> shift) - (offset[0] >> shift);
        return (struct spread){span, (uint8_t)(span + 1), (uint8_t)(span + 1), true};
    }

    uint32_t first = offset[__builtin_ctz(lanes)] >> shift;
    uint32_t unit[32];
    uint32_t before[32];
    eight previous = (eight){0} + first;
    for (unsigned lane = 0; lane < 32; lane += 8) {
        eight these;
        eight bits;
        memcpy(&these, offset + lane, sizeof(these));
        memcpy(&bits, vector_lane_bit + lane, sizeof(bits));
        eight is_active = (eight)((bits & lanes) == bits);
        these = (these >> shift & is_active) | (first & ~is_active);
        eight shifted = LAST_THEN_SEVEN(previous, these);
        shifted = (shifted & is_active) | (first & ~is_active);
        memcpy(unit + lane, &these, sizeof(these));
        memcpy(before + lane, &shifted, sizeof(shifted));
        previous = these;
    }

    uint32_t lowest = first;
    uint32_t highest = first;
    uint32_t residues = 0;
    uint32_t steps = 0; /* changes in the low byte, descents above it */
    for (unsigned lane = 0; lane < 32; lane++) {
        lowest = unit[lane] < lowest ? unit[lane] : lowest;
        highest = unit[lane] > highest ? unit[lane] : highest;
        residues |= 1U << unit[lane] % 32;
        steps += (unit[lane] != before[lane]) + ((uint32_t)(unit[lane] < before[lane]) << 8);
    }
    bool has_gap = ((lanes + (lanes & -lanes)) & lanes) != 0;
    return (struct spread){.span = highest - lowest,
                           .residues = (uint8_t)__builtin_popcount(residues),
                           .runs = (uint8_t)(steps + 1),
                           .is_ascending = steps >> 8 == 0 && !has_gap};
}

VECTOR_FOR_AVX2 static struct spread measure_avx2(const uint32_t offset[32], uint32_t lanes,
                                                  unsigned shift)
{
    return measure(offset, lanes, shift);
}

struct spread spread_of(const uint32_t offset[32], uint32_t lanes, unsigned shift)
{
    if (vector_path != VECTOR_PORTABLE)
        return measure_avx2(offset, lanes, shift);
    return measure(offset, lanes, shift);
}

/* A lane is a repeat if an earlier one has its unit. Each unit in turn is compared with all the
 * lanes after it at once, so there is no branch to guess. Idle lanes repeat the first one. */
VECTOR_INLINE unsigned count_distinct(const uint32_t offset[32], uint32_t lanes, unsigned shift)
{
    uint32_t first = offset[__builtin_ctz(lanes)] >> shift;
    uint32_t unit[32];
    eight units[4], repeats[4] = {{0}};
    for (unsigned lane = 0; lane < 32; lane++) {
        uint32_t is_active = -(uint32_t)((lanes & vector_lane_bit[lane]) != 0);
        unit[lane] = (offset[lane] >> shift & is_active) | (first & ~is_active);
    }
    memcpy(units, unit, sizeof units);
#pragma GCC unroll 31
    for (unsigned lane = 0; lane < 31; lane++) {
        eight is_later = (eight)((eight){0, 1, 2, 3, 4, 5, 6, 7} > lane % 8);
        repeats[lane / 8] |= (eight)(units[lane / 8] == unit[lane]) & is_later;
#pragma GCC unroll 3
        for (unsigned group = lane / 8 + 1; group < 4; group++)
            repeats[group] |= (eight)(units[group] == unit[lane]);
    }
    eight sums = repeats[0] + repeats[1] + repeats[2] + repeats[3];
    return 32 + sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

VECTOR_FOR_AVX2 static unsigned count_distinct_avx2(const uint32_t offset[32], uint32_t lanes,
                                                    unsigned shift)
{
    return count_distinct(offset, lanes, shift);
}

unsigned spread_distinct(const uint32_t offset[32], uint32_t lanes, unsigned shift)
{
    if (vector_path != VECTOR_PORTABLE)
        return count_distinct_avx2(offset, lanes, shift);
    return count_distinct(offset, lanes, shift);
}
