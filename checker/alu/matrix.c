/* A tensor core does not add its products one after another. It lines all of them and C up with the
 * one that has the largest exponent, cuts each off 25 bits behind the point, and adds them as
 * integers. The sum is cut off again for an f32 result, and rounded to nearest for an f16 one. This
 * is the arithmetic of compute capability 9.0. Doubles and integers are added in the usual way. */
#include "checker/alu/matrix.h"

#include "checker/alu/half.h"

enum { SIDE = 8, MOST_DEPTH = 16, KEPT_BITS = 25, NO_EXPONENT = -1000, LOWEST_EXPONENT = -133 };

unsigned matrix_type_bits(enum matrix_type type)
{
    static const unsigned char bits[] = {
        [MATRIX_F16] = 16, [MATRIX_BF16] = 16, [MATRIX_TF32] = 32, [MATRIX_F32] = 32,
        [MATRIX_F64] = 64, [MATRIX_S4] = 4,    [MATRIX_U4] = 4,    [MATRIX_S8] = 8,
        [MATRIX_U8] = 8,   [MATRIX_S32] = 32};
    return bits[type];
}

/* Each number is significand * 2^exponent. A denormal has the lowest exponent of its type, and a
 * significand below 1. A zero has NO_EXPONENT, so it is never the largest. An infinity or a NaN is
 * its own significand. */
struct floats {
    float significand[SIDE * MOST_DEPTH];
    int32_t exponent[SIDE * MOST_DEPTH];
};

/* Splits the floats that are in `significand`. False if one of them is not finite. */
VECTOR_INLINE bool split(struct floats *numbers, unsigned count, int32_t lowest)
{
    uint32_t specials = 0;
    for (unsigned i = 0; i < count; i++) {
        float value = numbers->significand[i];
        int32_t exponent = (int32_t)(f32_bits(value) >> 23 & 0xff) - 127;
        specials |= exponent == 128;
        exponent = exponent < lowest ? lowest : exponent > 127 ? 127 : exponent;
        numbers->significand[i] = value * f32_value((uint32_t)(128 - exponent) << 23) * 0.5F;
        numbers->exponent[i] = f32_bits(value) << 1 ? exponent : NO_EXPONENT;
    }
    return !specials;
}

VECTOR_INLINE int32_t lowest_exponent(enum matrix_type type)
{
    return type == MATRIX_F16 ? -14 : -126;
}

/* Element k of group g goes to index k * 8 + g. The order of k does not matter to the sum. */
VECTOR_INLINE bool read_factor(struct floats *numbers, const void *const registers[2],
                               enum matrix_type type, unsigned depth)
{
    uint32_t words[2 * 32];
    for (unsigned i = 0; i < 2 * 32; i++)
        words[i] =
            i / 32 < depth ? ((const uint32_t *)registers[i / 32])[i % 8 * 4 + i / 8 % 4] : 0;
    float *low = numbers->significand, *high = low + 2 * 32;
    for (unsigned i = 0; type == MATRIX_F16 && i < 2 * 32; i++) {
        low[i] = f16_value(words[i]);
        high[i] = f16_value(words[i] >> 16);
    }
    uint32_t kept = type == MATRIX_TF32 ? 0xffffe000 : 0xffff0000;
    unsigned shift = type == MATRIX_TF32 ? 0 : 16;
    uint32_t kept_high = type == MATRIX_TF32 ? 0 : kept;
    for (unsigned i = 0; type != MATRIX_F16 && i < 2 * 32; i++) {
        low[i] = f32_value(words[i] << shift & kept);
        high[i] = f32_value(words[i] & kept_high);
    }
    return split(numbers, SIDE * MOST_DEPTH, lowest_exponent(type));
}

/* The significand in units of the last bit that is kept, cut off towards zero. */
VECTOR_INLINE int32_t line_up(float significand, int32_t exponent, int32_t largest)
{
    int32_t shift = largest - exponent < 32 ? largest - exponent : 32;
    return (int32_t)(significand * f32_value((uint32_t)(127 + KEPT_BITS - shift) << 23));
}

/* A product is below 4, so sixteen of them fit in 32 bits. */
VECTOR_INLINE void add_row(double *restrict sums, size_t row, const struct floats *a,
                           const struct floats *b, const struct floats *c)
{
    int32_t largest[SIDE], products[SIDE] = {0};
    for (size_t i = 0; i < SIDE; i++) {
        int32_t exponent = c->exponent[row * SIDE + i];
        largest[i] = exponent > LOWEST_EXPONENT ? exponent : LOWEST_EXPONENT;
    }
    for (size_t k = 0; k < MOST_DEPTH; k++) {
        for (size_t i = 0; i < SIDE; i++) {
            int32_t exponent = a->exponent[k * SIDE + row] + b->exponent[k * SIDE + i];
            largest[i] = exponent > largest[i] ? exponent : largest[i];
        }
    }
    for (size_t k = 0; k < MOST_DEPTH; k++)
        for (size_t i = 0; i < SIDE; i++)
            products[i] +=
                line_up(a->significand[k * SIDE + row] * b->significand[k * SIDE + i],
                        a->exponent[k * SIDE + row] + b->exponent[k * SIDE + i], largest[i]);
    for (size_t i = 0; i < SIDE; i++) {
        int32_t old =
            line_up(c->significand[row * SIDE + i], c->exponent[row * SIDE + i], largest[i]);
        sums[i] = ((double)products[i] + old) *
                  f64_value((uint64_t)(1023 + largest[i] - KEPT_BITS) << 52);
    }
}

/* Gives each result that an infinity or a NaN decides, and 0 for the others. Then takes those
 * numbers out, because they cannot be turned into integers. */
static void take_specials(float *specials, struct floats *a, struct floats *b, struct floats *c)
{
    for (unsigned i = 0; i < SIDE * SIDE; i++) {
        float sum = c->significand[i];
        for (unsigned k = 0; k < MOST_DEPTH; k++)
            sum += a->significand[k * SIDE + i / SIDE] * b->significand[k * SIDE + i % SIDE];
        specials[i] = isfinite(sum) ? 0 : sum;
        c->significand[i] = isfinite(sum) ? c->significand[i] : 0;
    }
    for (unsigned i = 0; i < SIDE * MOST_DEPTH; i++) {
        a->significand[i] = isfinite(a->significand[i]) ? a->significand[i] : 0;
        b->significand[i] = isfinite(b->significand[i]) ? b->significand[i] : 0;
    }
}

/* Towards zero, except that a sum beyond the largest exponent is infinite. */
VECTOR_INLINE uint32_t cut_to_f32(double sum)
{
    float nearest = (float)sum;
    uint32_t bits = f32_result(nearest) - ((fabsf(nearest) > fabs(sum)) & (fabs(sum) < 0x1p128));
    return pick_32(bits == F32_SIGN, 0, bits);
}

/* The last bit of the float says whether anything was cut off, so only one rounding counts. */
VECTOR_INLINE uint32_t round_to_f16(double sum)
{
    uint32_t cut = cut_to_f32(sum);
    uint32_t bits = f16_result(f32_value(cut | (fabsf(f32_value(cut)) < fabs(sum))));
    return pick_32(bits == F16_SIGN, 0, bits);
}

VECTOR_INLINE void multiply_floats(const struct matrix_block *block, union matrix_mode mode)
{
    struct floats a, b, c;
    const uint32_t *even = block->c[0], *odd = block->c[1];
    for (size_t lane = 0; mode.c == MATRIX_F16 && lane < 32; lane++) {
        c.significand[2 * lane] = f16_value(even[lane]);
        c.significand[2 * lane + 1] = f16_value(even[lane] >> 16);
    }
    for (size_t lane = 0; mode.c != MATRIX_F16 && lane < 32; lane++) {
        c.significand[2 * lane] = f32_value(even[lane]);
        c.significand[2 * lane + 1] = f32_value(odd[lane]);
    }
    /* With f16 at only one end, the card works in f32 and converts. */
    bool is_half = mode.c == MATRIX_F16 && mode.d == MATRIX_F16;
    bool is_finite = split(&c, SIDE * SIDE, lowest_exponent(is_half ? MATRIX_F16 : MATRIX_F32));
    is_finite &= read_factor(&a, block->a, mode.a, mode.depth);
    is_finite &= read_factor(&b, block->b, mode.b, mode.depth);
    float specials[SIDE * SIDE];
    double sums[SIDE * SIDE];
    if (!is_finite)
        take_specials(specials, &a, &b, &c);
    for (size_t row = 0; row < SIDE; row++)
        add_row(sums + row * SIDE, row, &a, &b, &c);
    for (unsigned i = 0; !is_finite && i < SIDE * SIDE; i++)
        sums[i] += specials[i];

    uint32_t results[SIDE * SIDE];
    uint32_t *first = block->d[0], *second = block->d[1];
    for (unsigned i = 0; !is_half && i < SIDE * SIDE; i++)
        results[i] = cut_to_f32(sums[i]);
    for (unsigned i = 0; is_half && i < SIDE * SIDE; i++)
        results[i] = round_to_f16(sums[i]);
    for (unsigned i = 0; mode.d == MATRIX_F16 && !is_half && i < SIDE * SIDE; i++)
        results[i] = f16_result(f32_value(results[i]));
    for (size_t lane = 0; lane < 32; lane++) {
        if (mode.d == MATRIX_F16) {
            first[lane] = results[2 * lane] | results[2 * lane + 1] << 16;
        } else {
            first[lane] = results[2 * lane];
            second[lane] = results[2 * lane + 1];
        }
    }
}

static void multiply_floats_portable(const struct matrix_block *block, union matrix_mode mode)
{
    multiply_floats(block, mode);
}

VECTOR_FOR_AVX2 static void multiply_floats_avx2(const struct matrix_block *block,
                                                 union matrix_mode mode)
{
    multiply_floats(block, mode);
}

static void multiply_doubles(const struct matrix_block *block)
{
    const double *a = block->a[0], *b = block->b[0];
    for (unsigned i = 0; i < SIDE * SIDE; i++) {
        double sum = ((const double *)block->c[i % 2])[i / 2];
        for (unsigned k = 0; k < 4; k++) {
            double left = a[i / SIDE * 4 + k], right = b[i % SIDE * 4 + k];
            sum = f64_value(f64_result(fma(left, right, sum), right, sum, left));
        }
        ((double *)block->d[i % 2])[i / 2] = sum;
    }
}

enum { MOST_INTEGERS = 64 };

/* `numbers` comes zeroed, and gets one row for each group. */
static void read_integers(int16_t numbers[SIDE][MOST_INTEGERS], const void *const registers[2],
                          enum matrix_type type, unsigned depth)
{
    unsigned bits = matrix_type_bits(type), count = 32 / bits;
    int sign = type == MATRIX_S4 || type == MATRIX_S8 ? 1 << (bits - 1) : 0;
    for (unsigned i = 0; i < depth * 32; i++) {
        uint32_t word = ((const uint32_t *)registers[i / 32])[i % 32];
        int16_t *to = &numbers[i % 32 / 4][(size_t)(i / 32 * 4 + i % 4) * count];
        for (unsigned k = 0; k < count; k++, word >>= bits)
            to[k] = (int16_t)((int)((word & ((1U << bits) - 1)) ^ (unsigned)sign) - sign);
    }
}

static void multiply_integers(const struct matrix_block *block, union matrix_mode mode)
{
    int16_t a[SIDE][MOST_INTEGERS] = {0}, b[SIDE][MOST_INTEGERS] = {0};
    read_integers(a, block->a, mode.a, mode.depth);
    read_integers(b, block->b, mode.b, mode.depth);
    for (unsigned i = 0; i < SIDE * SIDE; i++) {
        int32_t products = 0;
        for (unsigned k = 0; k < MOST_INTEGERS; k++)
            products += a[i / SIDE][k] * b[i % SIDE][k];
        int64_t sum = (int64_t)products + ((const int32_t *)block->c[i % 2])[i / 2];
        if (mode.saturates)
            sum = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
        ((uint32_t *)block->d[i % 2])[i / 2] = (uint32_t)sum;
    }
}

void matrix_multiply(const struct matrix_block *block, union matrix_mode mode)
{
    if (mode.d == MATRIX_S32)
        multiply_integers(block, mode);
    else if (mode.d == MATRIX_F64)
        multiply_doubles(block);
    else if (vector_path == VECTOR_PORTABLE)
        multiply_floats_portable(block, mode);
    else
        multiply_floats_avx2(block, mode);
}

void matrix_transpose(uint32_t *restrict to, const uint32_t *from)
{
    for (unsigned lane = 0; lane < 32; lane++) {
        unsigned source = lane % 4 * 8 + lane / 8, shift = lane / 4 % 2 * 16;
        to[lane] = (from[source] >> shift & 0xffff) | from[source + 4] >> shift << 16;
    }
}
