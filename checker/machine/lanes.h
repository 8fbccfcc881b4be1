/* Helpers for loops over the 32 lanes of a warp. */
#ifndef CUTOR_MACHINE_LANES_H
#define CUTOR_MACHINE_LANES_H

#include "checker/base/vector.h"

#include <stdint.h>
#include <stdlib.h>

#define ALL_LANES 0xFFFFFFFFU

/* Builds a static function a second time for AVX2, chosen when the program starts. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* The compiler's vector types, for a quarter of a register. Each vector path has its own code. */
typedef uint32_t eight_words __attribute__((vector_size(32), may_alias));
typedef uint32_t eight_words_anywhere __attribute__((vector_size(32), may_alias, aligned(1)));
typedef uint64_t two_longs __attribute__((vector_size(16)));
typedef uint64_t four_longs __attribute__((vector_size(32), may_alias));

#define EACH_GROUP _Pragma("GCC unroll 4") for (unsigned group = 0; group < 4; group++)

#define EACH_LANE(lane, lanes)                                                                     \
    for (uint32_t lane##_rest = (lanes), (lane) = 0;                                               \
         lane##_rest && ((lane) = first_lane(lane##_rest), 1); lane##_rest &= lane##_rest - 1)

/* The same, from the highest lane down when `descends` is true. */
#define EACH_LANE_IN_TURN(lane, lanes, descends)                                                   \
    for (uint32_t lane##_rest = (lanes), (lane) = 0;                                               \
         lane##_rest &&                                                                            \
         ((lane) = (descends) ? last_lane(lane##_rest) : first_lane(lane##_rest), 1);              \
         lane##_rest &= ~(1U << (lane)))

static inline uint32_t last_lane(uint32_t lanes)
{
    return 31 - (uint32_t)__builtin_clz(lanes);
}

static inline uint32_t first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

static inline uint32_t lane_count(uint32_t lanes)
{
    return (uint32_t)__builtin_popcount(lanes);
}

/* All ones for a lane that is in `lanes`, else zero. */
VECTOR_INLINE uint32_t lane_mask(uint32_t lanes, uint32_t lane)
{
    return -(uint32_t)((lanes & vector_lane_bit[lane]) != 0);
}

VECTOR_INLINE uint32_t lane_pick(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

#endif
