/* The instructions for which PTX gives only an error bound. They are computed from series in
 * double precision, with basic operations alone, so every host gives the same bits. */
#include "checker/alu/half.h"

#include <float.h>

/* Adding this rounds to a whole number, which then stands in the low bits. */
#define ROUNDER 0x1.8p52

VECTOR_INLINE double choose(bool condition, double yes, double no)
{
    return f64_value(pick_64(condition, f64_bits(yes), f64_bits(no)));
}

/* Gives 2 to the whole part of x, and in `y` the rest of x as an exponent of e. */
VECTOR_INLINE double split_power(double x, double *y)
{
    double bounded = choose(fabs(x) > 200, copysign(200, x), x);
    double whole = bounded + ROUNDER;
    *y = (bounded - (whole - ROUNDER)) * M_LN2;
    return f64_value((f64_bits(whole) + 1023) << 52);
}

VECTOR_INLINE double power_of_two(double x)
{
    double y;
    double scale = split_power(x, &y);
    double series = 1;
#pragma GCC unroll 9
    for (int n = 9; n > 0; n--)
        series = 1 + series * (y * (1.0 / n));
    return series * scale;
}

VECTOR_INLINE double logarithm(double x)
{
    uint64_t field = (f64_bits(x) - f64_bits(M_SQRT1_2) + f64_bits(1)) >> 52;
    double near_one = f64_value(f64_bits(x) - (field << 52) + f64_bits(1));
    double exponent = f64_value(f64_bits(ROUNDER) + field) - (ROUNDER + 1023);
    double s = (near_one - 1) / (near_one + 1);
    double series = 0;
#pragma GCC unroll 7
    for (int n = 13; n > 0; n -= 2)
        series = series * (s * s) + 1.0 / n;
    double result = choose(x < INFINITY, exponent + 2 * M_LOG2E * s * series, x);
    return choose(x < 0, NAN, choose(x == 0, -INFINITY, result));
}

VECTOR_INLINE double sine_of_turns(double turns)
{
    double part = turns - rint(turns);
    part = choose(turns == 0, turns, choose(fabs(part) > 0.25, copysign(0.5, part) - part, part));
    double y = part * (2 * M_PI);
    double series = 1;
#pragma GCC unroll 7
    for (int n = 14; n > 0; n -= 2)
        series = 1 - series * (y * y * (1.0 / (n * (n + 1))));
    return y * series;
}

VECTOR_INLINE double hyperbolic_tangent(double x)
{
    double growth = power_of_two(2 * M_LOG2E * x);
    return choose(fabs(x) < 0x1p-7, x * (1 - x * x / 3), (growth - 1) / (growth + 1));
}

/* div.approx multiplies by a reciprocal, which is 0 when it would be a denormal. */
VECTOR_INLINE float quick_quotient(float a, float b)
{
    return f32_value(pick_32(fabsf(b) > 0x1p126F, f32_bits(a * copysignf(0, b)), f32_bits(a / b)));
}

#define IN(source) f32_flushed(F32(source), mode.ftz)
#define OUT(value) f32_result(f32_flushed((float)(value), mode.ftz))

/* power_of_two, with each term for all lanes at once, so that no step waits for the one before. */
VECTOR_INLINE void exponentials(uint32_t *restrict result, const void *a, union alu_mode mode)
{
    static const double inverses[] = {0,       1.0 / 1, 1.0 / 2, 1.0 / 3, 1.0 / 4,
                                      1.0 / 5, 1.0 / 6, 1.0 / 7, 1.0 / 8, 1.0 / 9};
    double y[32], scales[32], series[32];
    for (unsigned lane = 0; lane < 32; lane++) {
        scales[lane] = split_power(IN(a), &y[lane]);
        series[lane] = 1;
    }
    for (int n = 9; n > 0; n--)
        for (unsigned lane = 0; lane < 32; lane++)
            series[lane] = 1 + series[lane] * (y[lane] * inverses[n]);
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = OUT(series[lane] * scales[lane]);
}

ALU_WARP(exponential, exponentials(result, a, mode));
ALU_LANES(binary_logarithm, uint32_t, OUT(logarithm(IN(a))));
ALU_LANES(sine, uint32_t, OUT(sine_of_turns(f32_flushed(F32(a), true) * (M_1_PI / 2))));
ALU_LANES(cosine, uint32_t, OUT(sine_of_turns(F32(a) * (M_1_PI / 2) + 0.25)));
ALU_LANES(tangent, uint32_t, OUT(hyperbolic_tangent(F32(a))));
ALU_LANES(reciprocal, uint32_t, OUT(1 / IN(a)));
ALU_LANES(root, uint32_t, OUT(sqrtf(IN(a))));
ALU_LANES(reciprocal_root, uint32_t, OUT(1 / sqrt((double)IN(a))));
ALU_LANES(divide_full, uint32_t, OUT(IN(a) / IN(b)));
ALU_LANES(divide_quickly, uint32_t, OUT(quick_quotient(IN(a), IN(b))));
ALU_LANES(reciprocal_root_64, uint64_t, f64_result(1 / sqrt(F64(a)), F64(a), 0, 0));

/* The two .ftz.f64 instructions read and write only the upper word. */
static double upper_word(uint64_t bits)
{
    double value = f64_value(bits >> 32 << 32);
    return fabs(value) < DBL_MIN ? copysign(0, value) : value;
}

static uint64_t coarse_result(double value)
{
    return isnan(value) ? (uint64_t)F32_NAN << 32 : f64_bits(upper_word(f64_bits(value)));
}

static uint64_t coarse_reciprocal(const struct alu_lane *x)
{
    return coarse_result(1 / upper_word(x->a));
}

static uint64_t coarse_reciprocal_root(const struct alu_lane *x)
{
    return coarse_result(1 / sqrt(upper_word(x->a)));
}

static uint64_t half_exponential(const struct alu_lane *x)
{
    return f16_result((float)power_of_two(f16_value((uint32_t)x->a)));
}

static uint64_t half_tangent(const struct alu_lane *x)
{
    return f16_result((float)hyperbolic_tangent(f16_value((uint32_t)x->a)));
}

static const struct alu_form forms[] = {
    {"ex2 approx ftz? f32", "t=t", .vector = exponential},
    {"ex2 approx f16|f16x2", "t=t", .scalar = half_exponential},
    {"lg2 approx ftz? f32", "t=t", .vector = binary_logarithm},
    {"sin approx ftz? f32", "t=t", .vector = sine},
    {"cos approx ftz? f32", "t=t", .vector = cosine},
    {"tanh approx f32", "t=t", .vector = tangent},
    {"tanh approx f16|f16x2", "t=t", .scalar = half_tangent},
    {"rcp approx ftz? f32", "t=t", .vector = reciprocal},
    {"rcp approx ftz f64", "t=t", .scalar = coarse_reciprocal},
    {"sqrt approx ftz? f32", "t=t", .vector = root},
    {"rsqrt approx ftz? f32", "t=t", .vector = reciprocal_root},
    {"rsqrt approx f64", "t=t", .vector = reciprocal_root_64},
    {"rsqrt approx ftz f64", "t=t", .scalar = coarse_reciprocal_root},
    {"div full ftz? f32", "t=tt", .vector = divide_full},
    {"div approx ftz? f32", "t=tt", .vector = divide_quickly},
};

const struct alu_family alu_approximate_family = {forms, COUNT(forms)};
