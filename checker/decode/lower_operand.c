/* Turns an instruction's operands into values. A PTX register gets its value when it is first used.
 * Values are predicates, 32 bits or 64 bits wide, so narrower registers are held in 32 bits, and a
 * value is widened or cut when an instruction wants another width. */
#include "checker/decode/lower.h"
#include "checker/machine/address.h"

static const struct ptx_operand sink = {.kind = PTX_SINK};

const struct ptx_operand *lower_operand(struct lowering *lowering, size_t index)
{
    if (index < lowering->instruction->operand_count)
        return &lowering->instruction->operands[index];
    lower_refuse(lowering);
    return &sink;
}

/* The first operand of an instruction is its result, unless it is an address. */
const struct ptx_operand *lower_result_of(const struct ptx_instruction *instruction)
{
    const struct ptx_operand *first = instruction->operands;
    return instruction->operand_count && first->kind == PTX_REGISTER && !first->is_address ? first
                                                                                           : NULL;
}

const struct ptx_operand *lower_pair_part(const struct ptx_operand *operand, unsigned part)
{
    if (operand->kind == PTX_PAIR)
        return &operand->items[part];
    return part == 0 ? operand : &sink;
}

static uint32_t register_value(struct lowering *lowering, uint32_t index)
{
    struct frame *frame = lowering->frame;
    unsigned bits = frame->function->register_bits[index];
    if (bits > 64)
        lower_refuse(lowering);
    if (!frame->registers[index]) {
        enum lane_shape shape = bits > 32 ? SHAPE_64 : SHAPE_32;
        frame->registers[index] = graph_value(lowering->graph, bits == 1 ? SHAPE_PREDICATE : shape);
        lowering->graph->values[frame->registers[index]].ptx_register = index + 1;
    }
    return frame->registers[index];
}

static uint64_t literal_bits(const struct ptx_operand *operand, enum alu_literal literal)
{
    if (literal == LITERAL_INTEGER)
        return (uint64_t)operand->value;
    return literal == LITERAL_F32 ? ptx_literal_as_f32(operand) : ptx_literal_as_f64(operand);
}

uint32_t lower_read(struct lowering *lowering, const struct ptx_operand *operand,
                    enum lane_shape shape, enum alu_literal literal)
{
    uint32_t value;
    switch (operand->kind) {
    case PTX_INTEGER:
    case PTX_F32:
    case PTX_F64:
        return lower_constant(lowering, shape, literal_bits(operand, literal));
    case PTX_REGISTER:
        value = register_value(lowering, operand->index);
        break;
    case PTX_SPECIAL:
        value = lower_special(lowering, operand->name, shape);
        break;
    case PTX_VARIABLE:
        value = lower_variable_address(lowering, operand->variable);
        break;
    case PTX_FUNCTION:
        value = lower_constant(lowering, SHAPE_64, address_of_function(operand->index));
        break;
    default:
        lower_refuse(lowering);
        return lower_constant(lowering, shape, 0);
    }
    if (operand->value && !operand->is_address)
        value = lower_add_64(lowering, lower_reshape(lowering, value, SHAPE_64, false),
                             lower_constant(lowering, SHAPE_64, (uint64_t)operand->value));
    value = lower_reshape(lowering, value, shape, false);
    if (operand->negated && shape == SHAPE_PREDICATE) {
        const uint32_t sources[ALU_MAX_SOURCES] = {value};
        value = lower_apply(lowering, lower_select(lowering, "not.pred", 0), ROLE_NOT_PREDICATE,
                            sources);
    }
    return value;
}

uint32_t lower_read_at(struct lowering *lowering, size_t index, enum lane_shape shape)
{
    return lower_read(lowering, lower_operand(lowering, index), shape, LITERAL_INTEGER);
}

void lower_write(struct lowering *lowering, const struct ptx_operand *operand, uint32_t value,
                 bool is_signed)
{
    if (operand->kind == PTX_REGISTER) {
        uint32_t to = register_value(lowering, operand->index);
        enum lane_shape shape = lowering->graph->values[to].preset.shape;
        lower_copy(lowering, to, lower_reshape(lowering, value, shape, is_signed));
    } else if (operand->kind != PTX_SINK) {
        lower_refuse(lowering);
    }
}
