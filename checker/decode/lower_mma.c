/* `mma` and `wmma.mma`: D = A * B + C, as one operation for each 8 x 8 block of D. */
#include "checker/decode/fragment.h"

struct product {
    struct fragment left, right, c, d; /* `left` has the lines that C and D have */
    uint32_t lefts[FRAGMENT_MOST_REGISTERS], rights[FRAGMENT_MOST_REGISTERS];
    uint32_t sums[FRAGMENT_MOST_REGISTERS], results[FRAGMENT_MOST_REGISTERS];
    union matrix_mode mode;
    unsigned steps; /* in which the card goes through k, rounding after each */
};

static void emit_block(struct lowering *lowering, struct product *product, unsigned line,
                       unsigned along)
{
    const uint32_t *sums = &product->sums[fragment_register(&product->c, line, along)];
    uint32_t *results = &product->results[fragment_register(&product->d, line, along)];
    unsigned depth = product->mode.depth;
    for (unsigned step = 0; step < product->steps; step++, sums = results) {
        struct op op = {OP_MATRIX, MATRIX_MULTIPLY, .source_count = 6, .shape = product->d.shape,
                        .mode = product->mode.bits};
        for (unsigned i = 0; i < depth; i++) {
            op.sources[i] = product->lefts[fragment_register(&product->left, line, step + i)];
            op.sources[2 + i] =
                product->rights[fragment_register(&product->right, along, step + i)];
        }
        for (unsigned i = 0; i < product->c.per_lane; i++)
            op.sources[4 + i] = sums[i];
        for (unsigned i = 0; i < product->d.per_lane; i++)
            results[i] = op.results[op.result_count++] = graph_value(lowering->graph, op.shape);
        lower_emit(lowering, op);
    }
}

/* `types` are those of D, A, B and C. */
static bool types_agree(const enum matrix_type types[4])
{
    if (types[1] >= MATRIX_S4)
        return types[0] == MATRIX_S32 && types[3] == MATRIX_S32 &&
               matrix_type_bits(types[1]) == matrix_type_bits(types[2]);
    if (types[1] == MATRIX_F16)
        return types[2] == MATRIX_F16 && types[0] <= MATRIX_F32 && types[3] <= MATRIX_F32;
    enum matrix_type sum = types[1] == MATRIX_F64 ? MATRIX_F64 : MATRIX_F32;
    return types[2] == types[1] && types[0] == sum && types[3] == sum;
}

/* The layouts of A and B in memory make no difference to their fragments. */
static void take_layouts(struct lowering *lowering)
{
    for (unsigned i = 0; i < 2; i++)
        if (!lower_take(lowering, "row") && !lower_take(lowering, "col"))
            lower_refuse(lowering);
}

void lower_matrix_product(struct lowering *lowering)
{
    struct matrix_shape shape;
    enum matrix_type types[4] = {0};
    bool is_wmma = lowering->instruction->spelling[0] == 'w';
    unsigned type_count = lower_take_matrix_types(lowering, types);
    if (is_wmma && type_count == 2) { /* A and B are f16, and are not named */
        types[3] = types[1];
        types[1] = types[2] = MATRIX_F16;
    } else if (type_count != 4) {
        lower_refuse(lowering);
    }
    lower_take(lowering, "sync");
    lower_take(lowering, "aligned");
    lower_take(lowering, "rn");
    take_layouts(lowering);
    if (!lower_take_matrix_shape(lowering, &shape) || !types_agree(types)) {
        lower_refuse(lowering);
        return;
    }
    unsigned left = shape.n > shape.m ? 2 : 1, right = 3 - left; /* operands */
    struct product product = {0};
    if (!fragment_init(&product.left, lowering, FRAGMENT_A + left - 1, shape, types[left]) ||
        !fragment_init(&product.right, lowering, FRAGMENT_A + right - 1, shape, types[right]) ||
        !fragment_init(&product.c, lowering, FRAGMENT_SUM, shape, types[3]) ||
        !fragment_init(&product.d, lowering, FRAGMENT_SUM, shape, types[0]))
        return;
    product.steps = is_wmma && types[1] == MATRIX_TF32 ? product.left.length : 1;
    product.mode.a = types[left];
    product.mode.b = types[right];
    product.mode.c = types[3];
    product.mode.d = types[0];
    product.mode.depth = product.left.length / product.steps;
    product.mode.saturates = types[0] == MATRIX_S32 && lower_take(lowering, "satfinite");
    fragment_read(lowering, &product.left, left, product.lefts);
    fragment_read(lowering, &product.right, right, product.rights);
    fragment_read(lowering, &product.c, 3, product.sums);
    lower_meet_whole_warp(lowering);
    for (unsigned line = 0; line < product.d.lines; line++)
        for (unsigned along = 0; along < product.d.length; along++)
            emit_block(lowering, &product, line, along);
    fragment_write(lowering, &product.d, 0, product.results);
}
