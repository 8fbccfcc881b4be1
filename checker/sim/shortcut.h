/* The commonest computations, written out so that the interpreter needs no call for them. Each must
 * give exactly what its handler in checker/alu gives; decode/shortcuts.c says which is which. */
#ifndef CUTOR_SIM_SHORTCUT_H
#define CUTOR_SIM_SHORTCUT_H

#include "checker/machine/state.h"

#include <math.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef int32_t eight_ints __attribute__((vector_size(32), may_alias));
typedef float eight_floats __attribute__((vector_size(32), may_alias));

/* This group of lanes of a source, as unsigned words, as ints or as floats. */
#define WORDS_OF(source) (((const eight_words *)(registers + op->sources[source]))[group])
#define INTS_OF(source) (((const eight_ints *)(registers + op->sources[source]))[group])
#define FLOATS_OF(source) (((const eight_floats *)(registers + op->sources[source]))[group])

/* `merging` is OP_MERGES while only some of the live lanes run, and else 0. */
VECTOR_INLINE void shortcut_put(const struct warp *warp, uint32_t merging, unsigned char *registers,
                                const struct op *op, const eight_words values[4])
{
    eight_words *result = (eight_words *)(registers + op->results[0]);
    if (__builtin_expect(!(op->flags & merging), 1)) {
        EACH_GROUP result[group] = values[group];
        return;
    }
    uint32_t lanes = warp->lanes;
    EACH_GROUP
    {
        eight_words bits = ((const eight_words_anywhere *)vector_lane_bit)[group];
        eight_words runs = (eight_words)((bits & lanes) == bits);
        result[group] = (values[group] & runs) | (result[group] & ~runs);
    }
}

/* Single precision has one NaN. */
VECTOR_INLINE void shortcut_put_floats(const struct warp *warp, uint32_t merging,
                                       unsigned char *registers, const struct op *op,
                                       const eight_floats values[4])
{
    eight_words words[4];
    EACH_GROUP
    {
        eight_floats same = values[group];
        eight_words is_nan = (eight_words)(values[group] != same);
        words[group] = ((eight_words)values[group] & ~is_nan) | is_nan >> 1;
    }
    shortcut_put(warp, merging, registers, op, words);
}

/* Each lane of `truths` is all ones or zero. */
VECTOR_INLINE uint32_t shortcut_lanes_of(const eight_ints truths[4])
{
    uint32_t lanes = 0;
#ifdef __SSE2__
    __m128i halves[4];
    EACH_GROUP
    {
        eight_ints all = truths[group];
        halves[group] = _mm_packs_epi32((__m128i)(__v4si){all[0], all[1], all[2], all[3]},
                                        (__m128i)(__v4si){all[4], all[5], all[6], all[7]});
    }
    lanes = (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(halves[0], halves[1])) |
            (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(halves[2], halves[3])) << 16;
#else
    for (unsigned lane = 0; lane < 32; lane++)
        lanes |= (uint32_t)truths[lane / 8][lane % 8] & vector_lane_bit[lane];
#endif
    return lanes;
}

VECTOR_INLINE void shortcut_put_predicate(const struct warp *warp, unsigned char *registers,
                                          const struct op *op, uint32_t lanes)
{
    uint32_t *result = (uint32_t *)(registers + op->results[0]);
    *result = lane_pick(warp->lanes, lanes, *result);
}

#define GIVE_WORDS(expression)                                                                     \
    do {                                                                                           \
        eight_words values[4];                                                                     \
        EACH_GROUP values[group] = (expression);                                                   \
        shortcut_put(warp, merging, registers, op, values);                                        \
    } while (0)

#define GIVE_FLOATS(expression)                                                                    \
    do {                                                                                           \
        eight_floats values[4];                                                                    \
        EACH_GROUP values[group] = (expression);                                                   \
        shortcut_put_floats(warp, merging, registers, op, values);                                 \
    } while (0)

/* `negation` is all ones for the opposite comparison. */
#define GIVE_TRUTH(expression, negation)                                                           \
    do {                                                                                           \
        eight_ints truths[4];                                                                      \
        EACH_GROUP truths[group] = (expression);                                                   \
        shortcut_put_predicate(warp, registers, op, shortcut_lanes_of(truths) ^ (negation));       \
    } while (0)

VECTOR_INLINE void shortcut_fuse(const struct warp *warp, uint32_t merging,
                                 unsigned char *registers, const struct op *op)
{
    const float *a = (const float *)(registers + op->sources[0]);
    const float *b = (const float *)(registers + op->sources[1]);
    const float *c = (const float *)(registers + op->sources[2]);
    eight_floats values[4];
    for (unsigned lane = 0; lane < 32; lane++)
        ((float *)values)[lane] = fmaf(a[lane], b[lane], c[lane]);
    shortcut_put_floats(warp, merging, registers, op, values);
}

/* False for an operation that is no computation with a shortcut. */
VECTOR_INLINE bool shortcut_take(const struct warp *warp, uint32_t merging,
                                 unsigned char *registers, const struct op *op)
{
    switch ((enum shortcut)op->shortcut) {
    case SHORTCUT_NONE:
    case SHORTCUT_LOAD:
        return false;
    case SHORTCUT_MOVE:
        GIVE_WORDS(WORDS_OF(0));
        return true;
    case SHORTCUT_MOVE_PREDICATE:
        shortcut_put_predicate(warp, registers, op, *(uint32_t *)(registers + op->sources[0]));
        return true;
    case SHORTCUT_ADD:
        GIVE_WORDS(WORDS_OF(0) + WORDS_OF(1));
        return true;
    case SHORTCUT_SUBTRACT:
        GIVE_WORDS(WORDS_OF(0) - WORDS_OF(1));
        return true;
    case SHORTCUT_MULTIPLY:
        GIVE_WORDS(WORDS_OF(0) * WORDS_OF(1));
        return true;
    case SHORTCUT_AND:
        GIVE_WORDS(WORDS_OF(0) & WORDS_OF(1));
        return true;
    case SHORTCUT_SHIFT_LEFT:
        GIVE_WORDS(WORDS_OF(0) << (WORDS_OF(1) & 31) & (eight_words)(WORDS_OF(1) >> 5 == 0));
        return true;
    case SHORTCUT_SHIFT_RIGHT:
        GIVE_WORDS(WORDS_OF(0) >> (WORDS_OF(1) & 31) & (eight_words)(WORDS_OF(1) >> 5 == 0));
        return true;
    case SHORTCUT_ADD_FLOATS:
        GIVE_FLOATS(FLOATS_OF(0) + FLOATS_OF(1));
        return true;
    case SHORTCUT_SUBTRACT_FLOATS:
        GIVE_FLOATS(FLOATS_OF(0) - FLOATS_OF(1));
        return true;
    case SHORTCUT_MULTIPLY_FLOATS:
        GIVE_FLOATS(FLOATS_OF(0) * FLOATS_OF(1));
        return true;
    case SHORTCUT_FUSE_FLOATS:
        shortcut_fuse(warp, merging, registers, op);
        return true;
    case SHORTCUT_EQUAL:
        GIVE_TRUTH(INTS_OF(0) == INTS_OF(1), 0);
        return true;
    case SHORTCUT_UNEQUAL:
        GIVE_TRUTH(INTS_OF(0) == INTS_OF(1), ALL_LANES);
        return true;
    case SHORTCUT_LESS:
        GIVE_TRUTH(INTS_OF(0) < INTS_OF(1), 0);
        return true;
    case SHORTCUT_NOT_LESS:
        GIVE_TRUTH(INTS_OF(0) < INTS_OF(1), ALL_LANES);
        return true;
    case SHORTCUT_GREATER:
        GIVE_TRUTH(INTS_OF(0) > INTS_OF(1), 0);
        return true;
    case SHORTCUT_NOT_GREATER:
        GIVE_TRUTH(INTS_OF(0) > INTS_OF(1), ALL_LANES);
        return true;
    case SHORTCUT_BELOW:
        GIVE_TRUTH(WORDS_OF(0) >= WORDS_OF(1), ALL_LANES);
        return true;
    case SHORTCUT_NOT_BELOW:
        GIVE_TRUTH(WORDS_OF(0) >= WORDS_OF(1), 0);
        return true;
    case SHORTCUT_ABOVE:
        GIVE_TRUTH(WORDS_OF(0) <= WORDS_OF(1), ALL_LANES);
        return true;
    case SHORTCUT_NOT_ABOVE:
        GIVE_TRUTH(WORDS_OF(0) <= WORDS_OF(1), 0);
        return true;
    }
    __builtin_unreachable();
}

#endif
