/* Which register of which lane holds each element of a matrix. PTX states this for `mma`. For
 * `wmma` it leaves it open, but programs rely on it, so we follow the card, which uses the same
 * blocks. The card has no instruction for 8 rows and 32 columns: it computes the transposed
 * product, so there B is laid out as A is elsewhere, and the sums are held by columns. */
#include "checker/decode/fragment.h"

#include "checker/base/alloc.h"

#include <string.h>

bool lower_take_matrix_shape(struct lowering *lowering, struct matrix_shape *shape)
{
    static const struct {
        const char *name;
        struct matrix_shape shape;
    } shapes[] = {
        {"m16n16k16", {16, 16, 16}}, {"m32n8k16", {32, 8, 16}}, {"m8n32k16", {8, 32, 16}},
        {"m16n16k8", {16, 16, 8}},   {"m16n8k4", {16, 8, 4}},   {"m16n8k8", {16, 8, 8}},
        {"m16n8k16", {16, 8, 16}},   {"m16n8k32", {16, 8, 32}}, {"m16n8k64", {16, 8, 64}},
        {"m8n8k4", {8, 8, 4}},       {"m8n8k16", {8, 8, 16}},   {"m8n8k32", {8, 8, 32}},
    };
    for (size_t i = 0; i < COUNT(shapes); i++) {
        if (lower_take(lowering, shapes[i].name)) {
            *shape = shapes[i].shape;
            return true;
        }
    }
    lower_refuse(lowering);
    return false;
}

unsigned lower_take_matrix_types(struct lowering *lowering, enum matrix_type types[4])
{
    static const char *const names[] = {
        [MATRIX_F16] = "f16", [MATRIX_BF16] = "bf16", [MATRIX_TF32] = "tf32", [MATRIX_F32] = "f32",
        [MATRIX_F64] = "f64", [MATRIX_S4] = "s4",     [MATRIX_U4] = "u4",     [MATRIX_S8] = "s8",
        [MATRIX_U8] = "u8",   [MATRIX_S32] = "s32"};
    struct spelling *spelling = &lowering->spelling;
    unsigned count = 0;
    for (unsigned i = 1; i < spelling->count && count < 4; i++) {
        for (size_t type = 0; type < COUNT(names) && spelling->words[i]; type++) {
            if (strlen(names[type]) == spelling->lengths[i] &&
                memcmp(names[type], spelling->words[i], spelling->lengths[i]) == 0) {
                types[count++] = (enum matrix_type)type;
                spelling->words[i] = NULL;
            }
        }
    }
    return count;
}

static bool is_type_of_sum(enum matrix_type type)
{
    return type == MATRIX_F32 || type == MATRIX_S32;
}

bool fragment_init(struct fragment *fragment, struct lowering *lowering, enum fragment_role role,
                   struct matrix_shape shape, enum matrix_type type)
{
    bool is_transposed = shape.n > shape.m;
    unsigned bits = matrix_type_bits(type);
    *fragment = (struct fragment){type, bits == 64 ? SHAPE_64 : SHAPE_32, .per_lane = 1};
    bool fits =
        type == MATRIX_F16 || type == MATRIX_F64 || is_type_of_sum(type) == (role == FRAGMENT_SUM);
    if (role == FRAGMENT_SUM) {
        fragment->lines_are_rows = !is_transposed;
        fragment->run = 2;
        fragment->paired = fragment->lines = (is_transposed ? shape.n : shape.m) / 8;
        fragment->length = (is_transposed ? shape.m : shape.n) / 8;
        fragment->per_lane = type == MATRIX_F16 ? 1 : 2;
    } else {
        fragment->lines_are_rows = role == FRAGMENT_A;
        fragment->run = bits == 64 ? 1 : 32 / bits;
        fragment->lines = (role == FRAGMENT_A ? shape.m : shape.n) / 8;
        fragment->length = shape.k / (4 * fragment->run);
        fragment->paired = (role == FRAGMENT_A) != is_transposed && fragment->lines > 1 ? 2 : 1;
    }
    if (fits && fragment->length >= 1 && fragment->length <= (bits == 64 ? 1U : 2U))
        return true;
    lower_refuse(lowering);
    return false;
}

unsigned fragment_register_count(const struct fragment *fragment)
{
    return fragment->lines * fragment->length * fragment->per_lane;
}

unsigned fragment_register(const struct fragment *fragment, unsigned line, unsigned along)
{
    unsigned paired = fragment->paired;
    return ((line / paired * fragment->length + along) * paired + line % paired) *
           fragment->per_lane;
}

/* NULL, after refusing the instruction, when the operand has too few registers. */
static const struct ptx_operand *vector_at(struct lowering *lowering,
                                           const struct fragment *fragment, size_t index)
{
    const struct ptx_operand *operand = lower_operand(lowering, index);
    if (operand->kind == PTX_VECTOR && operand->count >= fragment_register_count(fragment))
        return operand;
    lower_refuse(lowering);
    return NULL;
}

void fragment_read(struct lowering *lowering, const struct fragment *fragment, size_t operand,
                   uint32_t values[FRAGMENT_MOST_REGISTERS])
{
    const struct ptx_operand *vector = vector_at(lowering, fragment, operand);
    enum alu_literal literal = fragment->type == MATRIX_F32   ? LITERAL_F32
                               : fragment->type == MATRIX_F64 ? LITERAL_F64
                                                              : LITERAL_INTEGER;
    for (unsigned i = 0; i < fragment_register_count(fragment); i++)
        values[i] = vector ? lower_read(lowering, &vector->items[i], fragment->shape, literal) : 0;
}

void fragment_write(struct lowering *lowering, const struct fragment *fragment, size_t operand,
                    const uint32_t values[FRAGMENT_MOST_REGISTERS])
{
    const struct ptx_operand *vector = vector_at(lowering, fragment, operand);
    for (unsigned i = 0; vector && i < vector->count; i++)
        lower_write(lowering, &vector->items[i], values[i % fragment_register_count(fragment)],
                    false);
}

void lower_meet_whole_warp(struct lowering *lowering)
{
    lower_emit(lowering, (struct op){OP_COLLECTIVE, COLLECTIVE_SYNC, .source_count = 1,
                                     .mode = SYNC_OF_WHOLE_WARP,
                                     .sources = {lower_constant(lowering, SHAPE_32, UINT32_MAX)}});
}
