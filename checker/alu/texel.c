/* A texture unit filters in fixed point. It lines up the four texels of a slice with the largest of
 * them, keeps four bits more than the format has, and multiplies by weights of eight bits. The sum
 * is rounded once, with ties away from zero: to the texels' own format if they are floats, and to
 * sixteen bits if they are integers. */
#include "checker/alu/texel.h"

#include "checker/alu/half.h"

enum { EXTRA_BITS = 4, F16_DIGITS = 11, F16_LOWEST_PLACE = -24 };

static int32_t integer_of(uint32_t channel, union texel_format format)
{
    if (format.kind != TEXEL_SIGNED || format.width == 4)
        return (int32_t)channel;
    return format.width == 1 ? (int8_t)channel : (int16_t)channel;
}

/* The integer that stands for 1.0. */
static int32_t largest_of(unsigned width, union texel_format format)
{
    return (width == 1 ? UINT8_MAX : UINT16_MAX) >> (format.kind == TEXEL_SIGNED);
}

static uint32_t normalized(double number, int32_t largest)
{
    return f32_bits(number < -largest ? -1.0F : (float)number / (float)largest);
}

static uint32_t convert(uint32_t channel, union texel_format format)
{
    if (format.kind == TEXEL_FLOAT)
        return format.width == 2 ? f32_bits(f16_value(channel)) : channel;
    int32_t number = integer_of(channel, format);
    return format.normalizes ? normalized(number, largest_of(format.width, format))
                             : (uint32_t)number;
}

void texel_convert(void *restrict result, const void *a, const void *b, const void *c,
                   const void *d, uint32_t mode)
{
    (void)c, (void)d, (void)mode;
    for (unsigned lane = 0; lane < 32; lane++)
        ((uint32_t *)result)[lane] = convert(U32(a), (union texel_format){U32(b)});
}

void texel_pair(void *restrict result, const void *a, const void *b, const void *c, const void *d,
                uint32_t mode)
{
    (void)c, (void)d, (void)mode;
    for (unsigned lane = 0; lane < 32; lane++)
        ((uint64_t *)result)[lane] = U32(a) | (uint64_t)U32(b) << 32;
}

static int digits_of(union texel_format format)
{
    return format.width == 2 ? F16_DIGITS : FLT_MANT_DIG;
}

/* The exponent of the last of `digits` bits of a number that is finite and not zero. */
static int last_place(double number, int digits)
{
    return (int)(f64_bits(number) >> 52 & 0x7ff) - 1022 - digits;
}

static double power_of_two(int exponent)
{
    return f64_value((uint64_t)(1023 + exponent) << 52);
}

static double blend(const uint32_t channels[4], uint64_t weights, union texel_format format)
{
    double values[4], shares[4], largest = 0, sum = -0.0;
    for (unsigned i = 0; i < 4; i++) {
        uint16_t weight = (uint16_t)(weights >> i * TEXEL_WEIGHT_BITS);
        shares[i] = weight & ~TEXEL_TAKES_PART;
        if (format.kind == TEXEL_FLOAT)
            values[i] = f32_flushed(f32_value(convert(channels[i], format)), true);
        else
            values[i] = integer_of(channels[i], format);
        if (!(weight & TEXEL_TAKES_PART) || (shares[i] == 0 && isfinite(values[i])))
            values[i] = -0.0;
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
        sum += isfinite(values[i]) ? values[i] * shares[i] : values[i];
    }
    if (format.kind != TEXEL_FLOAT || !isfinite(sum) || largest == 0)
        return sum;
    int place = last_place(largest, digits_of(format) + EXTRA_BITS);
    double units = 0;
    for (unsigned i = 0; i < 4; i++)
        units += (int32_t)(values[i] * power_of_two(-place)) * shares[i];
    return units * power_of_two(place);
}

void texel_blend(void *restrict result, const void *a, const void *b, const void *c, const void *d,
                 uint32_t mode)
{
    (void)mode;
    for (unsigned lane = 0; lane < 32; lane++) {
        uint32_t channels[] = {(uint32_t)U64(a), (uint32_t)(U64(a) >> 32), (uint32_t)U64(b),
                               (uint32_t)(U64(b) >> 32)};
        ((double *)result)[lane] = blend(channels, U64(c), (union texel_format){U32(d)});
    }
}

static uint32_t finish_float(double value, union texel_format format)
{
    if (isnan(value))
        return format.width == 2 ? f32_bits(f16_value(F16_NAN)) : F32_NAN;
    if (isinf(value) || fabs(value) < FLT_MIN / 2)
        return f32_bits(f32_flushed((float)value, true));
    int place = last_place(value, digits_of(format));
    if (format.width == 2 && place < F16_LOWEST_PLACE)
        place = F16_LOWEST_PLACE;
    double rounded = round(value * power_of_two(-place)) * power_of_two(place);
    return f32_bits(f32_flushed((float)rounded, true));
}

static uint32_t finish(double sum, union texel_format format)
{
    if (format.kind == TEXEL_FLOAT)
        return finish_float(sum / TEXEL_WHOLE_WEIGHT, format);
    double wide = sum / TEXEL_WHOLE_WEIGHT;
    if (format.width == 1 && format.kind == TEXEL_SIGNED)
        wide = sum + (sum + 16 * floor(sum / 4096)) / 128; /* the card's 32767 / (127 * 256) */
    else if (format.width == 1)
        wide += sum;
    return normalized(floor(wide + 0.5), largest_of(2, format));
}

void texel_finish(void *restrict result, const void *a, const void *b, const void *c, const void *d,
                  uint32_t mode)
{
    (void)c, (void)d, (void)mode;
    for (unsigned lane = 0; lane < 32; lane++)
        ((uint32_t *)result)[lane] = finish(F64(a), (union texel_format){U32(b)});
}

uint32_t texel_from_border(uint32_t colour, union texel_format format)
{
    float value = f32_value(colour);
    if (format.kind == TEXEL_FLOAT && format.width == 2) {
        uint32_t half = f16_result(value);
        return half - (fabsf(f16_value(half)) > fabsf(value));
    }
    if (!format.normalizes)
        return colour;
    double share = fmin(fmax(isnan(value) ? 0 : value, format.kind == TEXEL_SIGNED ? -1 : 0), 1);
    return (uint32_t)(int32_t)round(share * largest_of(format.width, format));
}
