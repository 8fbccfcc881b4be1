/* Marks tell the debugger what the source is doing: a line begins, or a variable takes a value.
 * They are operations with an effect, so the later passes keep them, and keep what they read. Only
 * a kernel that is decoded for the debugger has any.
 *
 * DWARF lists the ranges of instructions over which a variable is in some register. The ranges
 * follow the text and not the flow of control, so only the start of one is believed: there the
 * variable takes that register's value, in the lanes that pass. */
#include "checker/base/alloc.h"
#include "checker/decode/lower.h"
#include "checker/machine/address.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 16 };

static bool starts_with(const struct ptx_instruction *instruction, const char *opcode)
{
    return strncmp(instruction->spelling, opcode, strlen(opcode)) == 0;
}

static bool is_users(const struct variable *variable)
{
    return owner_is_user(variable->declared.owner);
}

static const struct source_variables *variables_of(const struct lowering *lowering)
{
    return source_variables(lowering->input->source, lowering->frame->function);
}

static void emit(struct lowering *lowering, enum mark_variant variant, struct mark mark,
                 uint32_t value, int64_t offset)
{
    struct program *program = lowering->graph->program;
    lower_emit(lowering,
               (struct op){OP_MARK, variant, .source_count = variant != MARK_LINE,
                           .shape = lowering->graph->values[value].preset.shape, .sources = {value},
                           .offset = offset, .target = (uint32_t)program->mark_count});
    *APPEND(program->marks, program->mark_count) = mark;
}

static bool holds(const struct variable *variable, uint32_t index)
{
    for (size_t i = 0; i < variable->storage_count; i++)
        if (variable->storages[i].kind == STORAGE_REGISTER &&
            variable->storages[i].register_index == index)
            return true;
    return false;
}

static const struct ptx_operand *moved_register(const struct ptx_instruction *instruction)
{
    bool is_move = starts_with(instruction, "mov.") && instruction->operand_count == 2 &&
                   instruction->operands[1].kind == PTX_REGISTER;
    return is_move ? &instruction->operands[1] : NULL;
}

/* Where two paths join, the compiler moves a variable through a register that each path writes.
 * That starts a new range, but the source assigns nothing there. */
static bool only_joins_paths(const struct frame *frame, const struct variable *variable,
                             uint32_t index)
{
    const struct register_use *uses = frame->register_uses;
    const struct ptx_operand *from =
        uses[index].definitions == 1 ? moved_register(uses[index].definition) : NULL;
    uint32_t join = from ? from->index : index;
    if (uses[join].definitions < 2)
        return false;
    for (size_t i = 0; i < frame->function->instruction_count; i++) {
        const struct ptx_instruction *instruction = &frame->function->instructions[i];
        if (!lower_result_of(instruction) || lower_result_of(instruction)->index != join)
            continue;
        from = moved_register(instruction);
        if (!from || (uses[from->index].definitions && !holds(variable, from->index)))
            return false;
    }
    return true;
}

static uint32_t read_register(struct lowering *lowering, uint32_t index)
{
    uint8_t bits = lowering->frame->function->register_bits[index];
    enum lane_shape shape = bits == 1 ? SHAPE_PREDICATE : bits == 64 ? SHAPE_64 : SHAPE_32;
    return lower_read(lowering, &(struct ptx_operand){PTX_REGISTER, .index = index}, shape,
                      LITERAL_INTEGER);
}

static void mark_storage(struct lowering *lowering, const struct variable *variable,
                         const struct storage *storage)
{
    const struct ptx_variable *symbol = storage->symbol;
    struct mark mark = {.variable = variable};
    if (storage->kind == STORAGE_CONSTANT) {
        emit(lowering, MARK_VALUE, mark, lower_constant(lowering, SHAPE_64, storage->bits), 0);
    } else if (storage->kind == STORAGE_INDIRECT) {
        emit(lowering, MARK_ADDRESS, mark, read_register(lowering, storage->register_index),
             storage->offset);
    } else if (storage->kind == STORAGE_REGISTER) {
        if (!only_joins_paths(lowering->frame, variable, storage->register_index))
            emit(lowering, MARK_VALUE, mark, read_register(lowering, storage->register_index), 0);
    } else if (symbol->space == PTX_LOCAL || symbol->space == PTX_PARAM) {
        struct binding binding = lower_binding(lowering, symbol);
        emit(lowering, binding.in_memory ? MARK_ADDRESS : MARK_VALUE, mark, binding.value,
             storage->offset);
    }
}

/* Library code that the compiler inlined counts as the user's line that calls it. */
static struct mark line_at(const struct lowering *lowering, size_t position)
{
    struct source_model *model = lowering->input->source;
    const struct ptx_function *function = lowering->frame->function;
    struct mark mark = {.location = source_locations(model, function)[position],
                        .scope = source_scope_at(model, function, position)};
    while (mark.location && !(mark.location->line && owner_is_user(mark.location->owner)))
        mark.location = mark.location->inlined_at;
    while (mark.location && mark.scope && mark.scope->call != mark.location->inlined_at)
        mark.scope = mark.scope->parent;
    return mark;
}

/* A range may start before the instruction that gives its register a value. */
static size_t first_valid(const struct frame *frame, const struct storage *storage)
{
    const struct register_use *use =
        storage->kind == STORAGE_REGISTER ? &frame->register_uses[storage->register_index] : NULL;
    if (!use || use->definitions != 1)
        return storage->from;
    size_t defined = (size_t)(use->definition - frame->function->instructions);
    return storage->from <= defined && defined < storage->to ? defined + 1 : storage->from;
}

/* The parameter of a call that the compiler inlined is set on the first line of the callee. */
static size_t first_line_of(const struct lowering *lowering, const struct scope *body, size_t from)
{
    size_t end = lowering->frame->function->instruction_count;
    for (size_t position = from; position < body->to && position < end; position++) {
        const struct location *location = line_at(lowering, position).location;
        if (location && location->inlined_at == body->call)
            return position;
    }
    return from;
}

/* A range that starts at an instruction comes from the one before, so its mark belongs to that
 * one's line. Only at the start of a function does it come after the mark of the new line. */
static bool is_due(const struct lowering *lowering, const struct variable *variable,
                   const struct storage *storage, size_t position, bool is_after_line)
{
    const struct ptx_function *function = lowering->frame->function;
    /* A variable that has one register for all its life changes whenever the register does. */
    if (storage->kind == STORAGE_REGISTER && storage->to == UINT32_MAX) {
        const struct ptx_operand *result =
            position ? lower_result_of(&function->instructions[position - 1]) : NULL;
        return !is_after_line && result && result->index == storage->register_index;
    }
    size_t from = first_valid(lowering->frame, storage);
    bool starts_call = variable->is_parameter && variable->scope && variable->scope->call &&
                       storage == variable->storages;
    if (starts_call && from <= position && position < variable->scope->to)
        from = first_line_of(lowering, variable->scope, from);
    return from == position && is_after_line == (starts_call || position == 0);
}

static void mark_variables(struct lowering *lowering, size_t position, bool is_after_line)
{
    const struct source_variables *variables = variables_of(lowering);
    for (const struct variable *variable = variables->items;
         variable && variable < variables->items + variables->count; variable++) {
        for (size_t i = 0; is_users(variable) && i < variable->storage_count; i++)
            if (is_due(lowering, variable, &variable->storages[i], position, is_after_line))
                mark_storage(lowering, variable, &variable->storages[i]);
    }
}

static void mark_line(struct lowering *lowering, size_t position, bool is_jumped_to)
{
    struct mark mark = line_at(lowering, position);
    if (!mark.location)
        return;
    if (position && !is_jumped_to) {
        struct mark before = line_at(lowering, position - 1);
        const struct ptx_instruction *last = &lowering->frame->function->instructions[position - 1];
        if (before.location == mark.location && before.scope == mark.scope &&
            !starts_with(last, "call"))
            return;
    }
    emit(lowering, MARK_LINE, mark, 0, 0);
}

/* Follows an address back through its arithmetic, to the array or pointer that it started from. */
static const struct variable *base_of(const struct lowering *lowering,
                                      const struct ptx_operand *address, unsigned hops)
{
    if (address->kind == PTX_VARIABLE)
        return lower_variable_at(lowering, address->variable);
    if (address->kind != PTX_REGISTER || hops == MOST_HOPS)
        return NULL;
    const struct register_use *use = &lowering->frame->register_uses[address->index];
    const struct ptx_instruction *made = use->definition;
    if (use->pointer || use->definitions != 1 || made->operand_count < 2)
        return use->pointer;
    bool keeps_base = starts_with(made, "add.") || starts_with(made, "sub.") ||
                      starts_with(made, "mov.") || starts_with(made, "cvt") ||
                      starts_with(made, "ld.param.");
    return keeps_base ? base_of(lowering, &made->operands[1], hops + 1) : NULL;
}

/* An access gets a site of its own, which says through which variable it is made. */
static void name_access(struct lowering *lowering, const struct ptx_instruction *instruction)
{
    struct program *program = lowering->graph->program;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        if (!instruction->operands[i].is_address)
            continue;
        struct site site = program->sites[lowering->site];
        site.base = base_of(lowering, &instruction->operands[i], 0);
        lowering->site = (uint32_t)program->site_count;
        *APPEND(program->sites, program->site_count) = site;
    }
}

void lower_marks_end_line(struct lowering *lowering, size_t position)
{
    mark_variables(lowering, position, false);
}

void lower_marks_begin_line(struct lowering *lowering, size_t position, bool is_jumped_to)
{
    mark_line(lowering, position, is_jumped_to);
    mark_variables(lowering, position, true);
    name_access(lowering, &lowering->frame->function->instructions[position]);
}
