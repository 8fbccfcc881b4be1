/* Instructions that only compute. checker/alu finds the handler for each spelling, so this file
 * only connects the operands. A few computations also get a role, such as "adds two addresses", by
 * which later passes recognise them. A `mov` with braces joins registers or splits one. */
#include "checker/base/alloc.h"
#include "checker/decode/lower.h"

#include <string.h>

static enum compute_role role_of(const char *spelling)
{
    static const struct {
        const char *spelling; /* with a final dot, all that begin so */
        enum compute_role role;
    } roles[] = {
        {"mov.", ROLE_MOVE},
        {"selp.", ROLE_SELECT},
        {"and.", ROLE_AND},
        {"or.", ROLE_OR},
        {"not.pred", ROLE_NOT_PREDICATE},
        {"add.s64", ROLE_ADD_64},
        {"add.u64", ROLE_ADD_64},
        {"shl.b64", ROLE_SHIFT_64},
        {"mul.lo.s64", ROLE_MULTIPLY_64},
        {"cvt.s64.s32", ROLE_WIDEN_SIGNED},
        {"cvt.u64.u32", ROLE_WIDEN_UNSIGNED},
        {"mul.f32", ROLE_LOOSE_MULTIPLY},
        {"mul.f64", ROLE_LOOSE_MULTIPLY},
        {"add.f32", ROLE_LOOSE_ADD},
        {"add.f64", ROLE_LOOSE_ADD},
        {"sub.f32", ROLE_LOOSE_SUBTRACT},
        {"sub.f64", ROLE_LOOSE_SUBTRACT},
    };
    for (size_t i = 0; i < COUNT(roles); i++) {
        size_t length = strlen(roles[i].spelling);
        if (strncmp(spelling, roles[i].spelling, length) == 0 &&
            (spelling[length] == '\0' || spelling[length - 1] == '.'))
            return roles[i].role;
    }
    return ROLE_GENERAL;
}

static uint32_t carry(struct lowering *lowering)
{
    if (!lowering->carry)
        lowering->carry = graph_value(lowering->graph, SHAPE_PREDICATE);
    return lowering->carry;
}

void lower_computation(struct lowering *lowering)
{
    const struct ptx_instruction *instruction = lowering->instruction;
    const struct alu_operation *found = lower_select(lowering, instruction->spelling, 0);
    lower_ignore(lowering, ""); /* the selection has accounted for every word */
    if (!found || instruction->operand_count != 1 + found->source_count - found->reads_carry) {
        lower_refuse(lowering);
        return;
    }
    struct alu_operation operation = *found;
    uint32_t sources[ALU_MAX_SOURCES] = {0};
    for (size_t i = 1; i < instruction->operand_count; i++)
        sources[i - 1] = lower_read(lowering, &instruction->operands[i], operation.sources[i - 1],
                                    operation.literals[i - 1]);
    if (operation.reads_carry)
        sources[operation.source_count - 1] = carry(lowering);

    const struct ptx_operand *to = &instruction->operands[0];
    enum compute_role role = role_of(instruction->spelling);
    if (role == ROLE_ADD_64 && instruction->operands[2].kind == PTX_INTEGER &&
        lower_is_frame_pointer(lowering, &instruction->operands[1]))
        sources[1] = lower_constant(
            lowering, SHAPE_64,
            (uint64_t)lower_local_offset(lowering, instruction->operands[2].value, 1));
    uint32_t first = lower_apply(lowering, &operation, role, sources);
    if (role == ROLE_ADD_64) {
        struct basic_block *block = &lowering->graph->blocks[lowering->block];
        block->ops[block->op_count - 1].target = lower_subscript(lowering);
    }
    if (operation.writes_carry || to->kind == PTX_PAIR) {
        found = lower_select(lowering, instruction->spelling, 1);
        if (!found) {
            lower_refuse(lowering);
            return;
        }
        uint32_t second = lower_apply(lowering, found, ROLE_GENERAL, sources);
        if (operation.writes_carry)
            lower_copy(lowering, carry(lowering), second);
        else
            lower_write(lowering, &to->items[1], second, false);
    }
    lower_write(lowering, lower_pair_part(to, 0), first, operation.is_signed);
}

/* In both handlers `mode` is a number of bits: the width of a part, and where a part begins. */
static void pack(void *restrict result, const void *a, const void *b, const void *c, const void *d,
                 uint32_t mode)
{
    const uint32_t *parts[] = {a, b, c, d};
    uint64_t mask = (1ULL << mode) - 1;
    for (unsigned lane = 0; lane < 32; lane++) {
        uint64_t whole = 0;
        for (unsigned i = 0; i < 4 && i * mode < 64; i++)
            whole |= (parts[i][lane] & mask) << i * mode;
        ((uint64_t *)result)[lane] = whole;
    }
}

static void unpack(void *restrict result, const void *a, const void *b, const void *c,
                   const void *d, uint32_t mode)
{
    (void)b, (void)c, (void)d;
    for (unsigned lane = 0; lane < 32; lane++)
        ((uint32_t *)result)[lane] = (uint32_t)(((const uint64_t *)a)[lane] >> mode);
}

void lower_move(struct lowering *lowering)
{
    const struct ptx_operand *to = lower_operand(lowering, 0);
    const struct ptx_operand *from = lower_operand(lowering, 1);
    if (to->kind != PTX_VECTOR && from->kind != PTX_VECTOR) {
        lower_computation(lowering);
        return;
    }
    unsigned count = to->kind == PTX_VECTOR ? to->count : from->count;
    unsigned bits = lower_take_type(lowering).width * 8U;
    uint32_t sources[ALU_MAX_SOURCES] = {0};
    if (count != 2 && count != 4) {
        lower_refuse(lowering);
    } else if (to->kind == PTX_VECTOR) {
        sources[0] = lower_read(lowering, from, SHAPE_64, LITERAL_INTEGER);
        for (unsigned i = 0; i < count; i++) {
            struct alu_operation part = {unpack, i * bits / count, SHAPE_32, .source_count = 1,
                                         .spelling = "unpack"};
            lower_write(lowering, &to->items[i], lower_apply(lowering, &part, ROLE_UNPACK, sources),
                        false);
        }
    } else {
        for (unsigned i = 0; i < count; i++)
            sources[i] = lower_read(lowering, &from->items[i], SHAPE_32, LITERAL_INTEGER);
        struct alu_operation whole = {pack, bits / count, SHAPE_64, .source_count = count,
                                      .spelling = "pack"};
        lower_write(lowering, to, lower_apply(lowering, &whole, ROLE_PACK, sources), false);
    }
}
