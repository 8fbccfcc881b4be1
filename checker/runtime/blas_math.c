/* cuBLAS does not say in which order it adds. A product of floats is summed here in the order of k
 * with fused multiply-adds, which is what a learner's first kernel does, so the two agree as well
 * as they can. Everything else is computed in doubles and rounded once. A result is undefined
 * wherever one of its inputs is, and then carries that input's mark. */
#include "checker/runtime/blas_math.h"

#include "checker/alu/half.h"
#include "checker/base/alloc.h"
#include "checker/machine/card.h"

#include <stdlib.h>

enum { PANEL_ROWS = 64, PANEL_DEPTH = 96 };

void dense_init(struct dense *matrix, size_t rows, size_t columns)
{
    *matrix = (struct dense){rows, columns, .values = xcalloc(rows * columns + 1, sizeof(double))};
}

void dense_set_mark(struct dense *matrix, size_t index, uint16_t mark)
{
    if (mark && !matrix->marks)
        matrix->marks = xcalloc(matrix->rows * matrix->columns, sizeof *matrix->marks);
    if (mark && !matrix->marks[index])
        matrix->marks[index] = mark;
}

void dense_done(struct dense *matrix)
{
    free(matrix->values);
    free(matrix->marks);
}

static uint16_t computed_mark(const struct dense *matrix, size_t index)
{
    return matrix->marks && matrix->marks[index] ? matrix->marks[index] | SIM_MARK_COMPUTED : 0;
}

size_t number_size(enum wire_number type)
{
    static const unsigned char sizes[WIRE_NUMBER_COUNT] = {
        [WIRE_F16] = 2, [WIRE_BF16] = 2, [WIRE_F32] = 4,
        [WIRE_F64] = 8, [WIRE_S8] = 1,   [WIRE_S32] = 4};
    return sizes[type];
}

double number_read(const void *from, enum wire_number type)
{
    uint64_t bits = 0;
    memcpy(&bits, from, number_size(type));
    switch (type) {
    case WIRE_F16:
        return f16_value((uint32_t)bits);
    case WIRE_BF16:
        return f32_value((uint32_t)bits << 16);
    case WIRE_F32:
        return f32_value((uint32_t)bits);
    case WIRE_F64:
        return f64_value(bits);
    case WIRE_S8:
        return (int8_t)bits;
    default:
        return (int32_t)bits;
    }
}

void number_write(void *to, enum wire_number type, double value)
{
    uint64_t bits = f32_bits((float)value);
    if (type == WIRE_F16)
        bits = f16_result((float)value);
    else if (type == WIRE_BF16)
        bits = isnan(value) ? F16_NAN : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    else if (type == WIRE_F64)
        bits = f64_bits(value);
    else if (type != WIRE_F32)
        bits = fabs(value) < 0x1p63 ? (uint64_t)(int64_t)value : 0;
    memcpy(to, &bits, number_size(type));
}

/* A piece of A that stays in the cache while every column of B passes it. */
struct panel {
    union {
        float narrow[PANEL_DEPTH][PANEL_ROWS];
        double wide[PANEL_DEPTH][PANEL_ROWS];
    };
    size_t depth;
    bool in_floats;
};

static void fill_panel(struct panel *panel, const struct dense *a, size_t top, size_t rows,
                       size_t first, bool in_floats)
{
    panel->depth = a->columns - first < PANEL_DEPTH ? a->columns - first : PANEL_DEPTH;
    panel->in_floats = in_floats;
    for (size_t k = 0; k < panel->depth; k++) {
        for (size_t i = 0; i < PANEL_ROWS; i++) {
            double value = i < rows ? a->values[(first + k) * a->rows + top + i] : 0;
            if (in_floats)
                panel->narrow[k][i] = (float)value;
            else
                panel->wide[k][i] = value;
        }
    }
}

VECTOR_INLINE void add_panel(double *restrict sums, const struct panel *restrict panel,
                             const double *restrict column)
{
    if (!panel->in_floats) {
        for (size_t k = 0; k < panel->depth; k++)
            for (size_t i = 0; i < PANEL_ROWS; i++)
                sums[i] = fma(panel->wide[k][i], column[k], sums[i]);
        return;
    }
    float narrow[PANEL_ROWS];
    for (size_t i = 0; i < PANEL_ROWS; i++)
        narrow[i] = (float)sums[i];
    for (size_t k = 0; k < panel->depth; k++)
        for (size_t i = 0; i < PANEL_ROWS; i++)
            narrow[i] = fmaf(panel->narrow[k][i], (float)column[k], narrow[i]);
    for (size_t i = 0; i < PANEL_ROWS; i++)
        sums[i] = narrow[i];
}

static void add_panel_portable(double *sums, const struct panel *panel, const double *column)
{
    add_panel(sums, panel, column);
}

VECTOR_FOR_AVX2 static void add_panel_avx2(double *sums, const struct panel *panel,
                                           const double *column)
{
    add_panel(sums, panel, column);
}

static void mark_product(struct dense *product, const struct dense *a, const struct dense *b)
{
    for (size_t row = 0; a->marks && row < a->rows; row++) {
        uint16_t mark = 0;
        for (size_t k = 0; k < a->columns && !mark; k++)
            mark = computed_mark(a, k * a->rows + row);
        for (size_t column = 0; mark && column < product->columns; column++)
            dense_set_mark(product, column * product->rows + row, mark);
    }
    for (size_t column = 0; b->marks && column < b->columns; column++) {
        uint16_t mark = 0;
        for (size_t k = 0; k < b->rows && !mark; k++)
            mark = computed_mark(b, column * b->rows + k);
        for (size_t row = 0; mark && row < product->rows; row++)
            dense_set_mark(product, column * product->rows + row, mark);
    }
}

void dense_multiply(struct dense *product, const struct dense *a, const struct dense *b,
                    bool in_floats)
{
    size_t depth = a->columns;
    for (size_t top = 0; top < a->rows; top += PANEL_ROWS) {
        size_t rows = a->rows - top < PANEL_ROWS ? a->rows - top : PANEL_ROWS;
        for (size_t first = 0; first < depth; first += PANEL_DEPTH) {
            struct panel panel;
            fill_panel(&panel, a, top, rows, first, in_floats);
            for (size_t column = 0; column < b->columns; column++) {
                double sums[PANEL_ROWS] = {0}, *place = product->values + column * a->rows + top;
                memcpy(sums, place, rows * sizeof *sums);
                (vector_path == VECTOR_PORTABLE ? add_panel_portable : add_panel_avx2)(
                    sums, &panel, b->values + column * depth + first);
                memcpy(place, sums, rows * sizeof *sums);
            }
        }
    }
    mark_product(product, a, b);
}

void dense_add(struct dense *sum, const struct dense *factor, const struct dense *matrix)
{
    size_t count = matrix->rows * matrix->columns;
    for (size_t i = 0; i < count; i++)
        sum->values[i] += factor->values[0] * matrix->values[i];
    for (size_t i = 0; (factor->marks || matrix->marks) && i < count; i++)
        dense_set_mark(sum, i, factor->marks ? computed_mark(factor, 0) : computed_mark(matrix, i));
}

/* The first of equals, counted from 1. */
static size_t find_extreme(const struct dense *x, double sign)
{
    size_t best = 0;
    for (size_t i = 1; i < x->rows; i++)
        if (sign * fabs(x->values[i]) > sign * fabs(x->values[best]))
            best = i;
    return best + 1;
}

void dense_reduce(struct dense *result, enum wire_blas_routine routine, const struct dense *x,
                  const struct dense *y)
{
    double sum = 0;
    for (size_t i = 0; i < x->rows; i++) {
        double value = x->values[i];
        if (routine == WIRE_NORM)
            sum = hypot(sum, value);
        else
            sum += routine == WIRE_DOT ? value * y->values[i] : fabs(value);
        dense_set_mark(result, 0, computed_mark(x, i));
        dense_set_mark(result, 0, computed_mark(y, i));
    }
    if (x->rows && (routine == WIRE_LARGEST || routine == WIRE_SMALLEST))
        sum = (double)find_extreme(x, routine == WIRE_LARGEST ? 1 : -1);
    result->values[0] = sum;
}
