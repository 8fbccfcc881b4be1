/* Loads, stores and atomics. PTX has separate addresses for global, shared and local memory, and
 * generic addresses that cover them all. We make every address generic, so one load operation
 * serves all the spaces. Reading a kernel's parameter is no access: it becomes a preset. */
#include "checker/base/alloc.h"
#include "checker/decode/lower.h"
#include "checker/machine/address.h"

#include <string.h>

static uint32_t take_order(struct lowering *lowering)
{
    static const struct {
        const char *modifier;
        uint32_t flags;
    } orders[] = {
        {"volatile", OP_VOLATILE},
        {"relaxed", OP_STRONG},
        {"acquire", OP_STRONG | OP_ACQUIRES},
        {"release", OP_STRONG | OP_RELEASES},
        {"acq_rel", OP_STRONG | OP_ACQUIRES | OP_RELEASES},
        {"cta", OP_BLOCK_SCOPE},
        {"sys", OP_SYSTEM_SCOPE},
        /* The rest choose a cache policy, or a scope that covers the whole card. */
        {"gpu", 0},
        {"weak", 0},
        {"mmio", 0},
        {"nc", 0},
        {"ca", 0},
        {"cg", 0},
        {"cs", 0},
        {"lu", 0},
        {"cv", 0},
        {"wb", 0},
        {"wt", 0},
    };
    uint32_t flags = 0;
    for (size_t i = 0; i < COUNT(orders); i++)
        if (lower_take(lowering, orders[i].modifier))
            flags |= orders[i].flags;
    lower_ignore(lowering, "L1::");
    lower_ignore(lowering, "L2::");
    /* Libraries older than the memory model spell a relaxed access `volatile`. */
    const struct site *site = &lowering->graph->program->sites[lowering->site];
    return flags & OP_VOLATILE && site->in_library ? flags | OP_STRONG : flags;
}

static bool names_parameter(const struct ptx_operand *address)
{
    return address->kind == PTX_VARIABLE && address->variable->space == PTX_PARAM;
}

/* The access gets a site of its own, which has the name. */
static void name_dynamic_access(struct lowering *lowering, const struct ptx_operand *address)
{
    struct program *program = lowering->graph->program;
    struct site site = program->sites[lowering->site];
    site.dynamic_name = names_parameter(address) ? NULL : lower_dynamic_name(lowering, address);
    if (site.dynamic_name == program->sites[lowering->site].dynamic_name)
        return;
    lowering->site = (uint32_t)program->site_count;
    *APPEND(program->sites, program->site_count) = site;
    if (!site.dynamic_name)
        return;
    program->has_two_dynamic_names |=
        lowering->dynamic_name && lowering->dynamic_name != site.dynamic_name;
    lowering->dynamic_name = site.dynamic_name;
}

void lower_address(struct lowering *lowering, struct op *op, const struct ptx_operand *operand,
                   enum ptx_space space)
{
    if (!operand->is_address)
        lower_refuse(lowering);
    if (space == PTX_PARAM && op->elements > 1)
        op->flags |= OP_PASSES_VECTOR;
    if (space == PTX_GLOBAL && strstr(lowering->instruction->spelling, ".global"))
        op->flags |= OP_GLOBAL_ONLY;
    op->source_count = 1;
    op->sources[0] = lower_read(lowering, operand, SHAPE_64, LITERAL_INTEGER);
    op->offset = operand->kind == PTX_INTEGER ? 0 : operand->value;
    if (lower_is_frame_pointer(lowering, operand))
        op->offset = lower_local_offset(lowering, op->offset, (uint64_t)op->width * op->elements);
    name_dynamic_access(lowering, operand);
    if (space == PTX_SHARED ||
        (operand->kind == PTX_VARIABLE && operand->variable->space == PTX_SHARED))
        op->offset = (int64_t)((uint64_t)op->offset + SHARED_WINDOW);
}

static struct op new_access(struct lowering *lowering, enum op_kind kind, struct memory_type type)
{
    uint8_t elements = lower_take(lowering, "v4") ? 4 : 1 + lower_take(lowering, "v2");
    if (elements * type.width > 16)
        lower_refuse(lowering);
    return (struct op){.kind = kind,
                       .shape = type.shape,
                       .width = type.width,
                       .elements = elements,
                       .flags = take_order(lowering) | (type.is_signed ? OP_SIGNED : 0) |
                                (type.literal != LITERAL_INTEGER ? OP_FLOAT : 0)};
}

static const struct ptx_operand *element(struct lowering *lowering, const struct op *op,
                                         const struct ptx_operand *operand, unsigned index)
{
    if ((operand->kind == PTX_VECTOR ? operand->count : 1) != op->elements) {
        lower_refuse(lowering);
        return operand;
    }
    return operand->kind == PTX_VECTOR ? &operand->items[index] : operand;
}

static bool names_kernel_parameter(const struct lowering *lowering,
                                   const struct ptx_operand *address)
{
    const struct ptx_function *function = lowering->frame->function;
    return names_parameter(address) && function->is_kernel &&
           address->variable->index < function->parameter_count;
}

static uint32_t kernel_parameter(struct lowering *lowering, const struct ptx_operand *address,
                                 struct memory_type type, unsigned index)
{
    uint64_t offset = (uint64_t)address->value + (uint64_t)index * type.width;
    if (offset >= address->variable->size || offset + type.width > address->variable->size)
        lower_refuse(lowering);
    offset += lowering->input->parameter_offsets[address->variable->index];
    return graph_preset(lowering->graph, (struct preset){PRESET_PARAMETER, type.shape, offset,
                                                         type.width, .is_signed = type.is_signed});
}

/* The value of a parameter that is kept in a register, or 0. */
static uint32_t held_parameter(struct lowering *lowering, const struct op *op,
                               const struct ptx_operand *address)
{
    if (!names_parameter(address) || lower_binding(lowering, address->variable).in_memory)
        return 0;
    if (address->value || op->elements > 1)
        lower_refuse(lowering);
    return lower_binding(lowering, address->variable).value;
}

static uint32_t extend(struct lowering *lowering, uint32_t value, struct memory_type type)
{
    static const char *const spellings[2][2] = {{"cvt.u32.u8", "cvt.u32.u16"},
                                                {"cvt.s32.s8", "cvt.s32.s16"}};
    value = lower_reshape(lowering, value, type.shape, false);
    if (type.width >= 4)
        return value;
    return lower_compute(lowering, spellings[type.is_signed][type.width == 2], value, 0);
}

void lower_load(struct lowering *lowering)
{
    struct memory_type type = lower_take_type(lowering);
    enum ptx_space space = lower_take_space(lowering);
    struct op op = new_access(lowering, OP_LOAD, type);
    const struct ptx_operand *address = lower_operand(lowering, 1);
    uint32_t held = held_parameter(lowering, &op, address);
    if (held) {
        op.results[0] = extend(lowering, held, type);
    } else if (names_kernel_parameter(lowering, address)) {
        for (unsigned i = 0; i < op.elements; i++)
            op.results[i] = kernel_parameter(lowering, address, type, i);
    } else {
        lower_address(lowering, &op, address, space);
        if (lowering->instruction->starts_vector_copy)
            op.flags |= OP_COPIES_VECTOR;
        while (op.result_count < op.elements)
            op.results[op.result_count++] = graph_value(lowering->graph, op.shape);
        lower_emit(lowering, op);
    }
    for (unsigned i = 0; i < op.elements; i++)
        lower_write(lowering, element(lowering, &op, lower_operand(lowering, 0), i), op.results[i],
                    type.is_signed);
}

void lower_store(struct lowering *lowering)
{
    struct memory_type type = lower_take_type(lowering);
    enum ptx_space space = lower_take_space(lowering);
    struct op op = new_access(lowering, OP_STORE, type);
    const struct ptx_operand *address = lower_operand(lowering, 0);
    for (unsigned i = 0; i < op.elements; i++)
        op.sources[1 + i] =
            lower_read(lowering, element(lowering, &op, lower_operand(lowering, 1), i), op.shape,
                       type.literal);
    uint32_t held = held_parameter(lowering, &op, address);
    if (held) {
        lower_copy(lowering, held, op.sources[1]);
        lowering->frame->bindings[address->variable->index].dynamic_name =
            lower_dynamic_name(lowering, lower_operand(lowering, 1));
        return;
    }
    lower_address(lowering, &op, address, space);
    op.source_count += op.elements;
    lower_emit(lowering, op);
}

static void take_atomic_operation(struct lowering *lowering, struct op *op, struct memory_type type)
{
    static const struct {
        const char *name;
        enum atomic_variant variant;
        uint32_t flags;
    } operations[] = {
        {"add", ATOMIC_UPDATE, OP_ACCUMULATES},
        {"inc", ATOMIC_UPDATE, OP_ACCUMULATES},
        {"dec", ATOMIC_UPDATE, OP_ACCUMULATES},
        {"xor", ATOMIC_UPDATE, OP_ACCUMULATES},
        {"min", ATOMIC_UPDATE, 0},
        {"max", ATOMIC_UPDATE, 0},
        {"and", ATOMIC_UPDATE, 0},
        {"or", ATOMIC_UPDATE, 0},
        {"exch", ATOMIC_EXCHANGE, 0},
        {"cas", ATOMIC_CAS, 0},
    };
    for (size_t i = 0; i < COUNT(operations); i++) {
        const char *name = operations[i].name;
        if (!lower_take(lowering, name))
            continue;
        op->variant = operations[i].variant;
        op->flags |= operations[i].flags;
        op->combine[0] = alu_select_atomic(name, type.name, false);
        op->combine[1] = alu_select_atomic(name, type.name, true);
        if (strcmp(name, "add") == 0 &&
            (strcmp(type.name, "u32") == 0 || strcmp(type.name, "s32") == 0))
            op->flags |= OP_ADDS_WORD;
        return;
    }
}

/* `red` is `atom` without a result. */
void lower_atomic(struct lowering *lowering)
{
    bool has_result = strncmp(lowering->instruction->spelling, "atom", strlen("atom")) == 0;
    struct memory_type type = lower_take_type(lowering);
    enum ptx_space space = lower_take_space(lowering);
    struct op op = new_access(lowering, OP_ATOMIC, type);
    op.flags |= OP_STRONG;
    lower_take(lowering, "noftz");
    take_atomic_operation(lowering, &op, type);
    if (!op.combine[0] || op.elements > 1)
        lower_refuse(lowering);
    lower_address(lowering, &op, lower_operand(lowering, has_result), space);
    while (op.source_count < (op.variant == ATOMIC_CAS ? 3 : 2)) {
        const struct ptx_operand *operand = lower_operand(lowering, has_result + op.source_count);
        op.sources[op.source_count++] = lower_read(lowering, operand, op.shape, type.literal);
    }
    op.results[op.result_count++] = graph_value(lowering->graph, op.shape);
    lower_emit(lowering, op);
    if (has_result)
        lower_write(lowering, lower_operand(lowering, 0), op.results[0], type.is_signed);
}

void lower_convert_address(struct lowering *lowering)
{
    bool to_space = lower_take(lowering, "to");
    enum ptx_space space = lower_take_space(lowering);
    lower_take_type(lowering);
    uint32_t value = lower_read_at(lowering, 1, SHAPE_64);
    if (space == PTX_SHARED)
        value = lower_add_64(
            lowering, value,
            lower_constant(lowering, SHAPE_64, to_space ? -SHARED_WINDOW : SHARED_WINDOW));
    lower_write(lowering, lower_operand(lowering, 0), value, false);
}

void lower_test_space(struct lowering *lowering)
{
    enum ptx_space space = lower_take_space(lowering);
    if (space == PTX_CONST || space == PTX_PARAM)
        lower_refuse(lowering);
    uint32_t address = lower_read_at(lowering, 1, SHAPE_64);
    uint32_t tag =
        lower_compute(lowering, "shr.u64", address, lower_constant(lowering, SHAPE_32, 56));
    uint64_t window = space == PTX_SHARED ? SHARED_WINDOW : LOCAL_WINDOW;
    uint32_t wanted = lower_constant(lowering, SHAPE_64, space == PTX_GLOBAL ? 0 : window >> 56);
    lower_write(lowering, lower_operand(lowering, 0),
                lower_compute(lowering, "setp.eq.u64", tag, wanted), false);
}
