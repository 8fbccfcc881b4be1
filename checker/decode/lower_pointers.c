/* Follows an address back through the PTX, to the variable that it started from. Unoptimised code
 * adds each subscript and each member's offset in a step of its own:
 *
 *     bodies[i].position[k]   is   ((bodies + i * 48) + 16) + k * 4
 *
 * So with the variable's type we can walk the same steps, and find that the last one indexes an
 * array of three floats. That addition gets a `struct subscript`, for probes.c to find. */
#include "checker/base/alloc.h"
#include "checker/decode/lower.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 16, MOST_OFFSET = 1 << 30 };

/* An address, as an offset into an object of a known type. */
struct pointee {
    const struct type *type; /* NULL: unknown */
    int64_t offset;
    bool is_open;     /* `type` is a pointer, which stands for an array of unknown length */
    bool is_selected; /* a step of the address picked this object out of its array */
    bool is_behind_pointer;
    struct subscript array; /* its name so far; `count` is not 0 if it is an array to check */
};

static bool starts_with(const struct ptx_instruction *instruction, const char *opcode)
{
    return strncmp(instruction->spelling, opcode, strlen(opcode)) == 0;
}

static bool is_pointer(const struct type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
}

static void note_pointer(struct register_use *use, const struct variable *variable)
{
    use->has_two_types |= use->pointer && use->pointer->type->target != variable->type->target;
    use->pointer = variable;
}

static bool has_two_dynamic_names(const struct ptx_module *module)
{
    unsigned count = 0;
    for (size_t i = 0; i < module->variable_count; i++)
        count += module->variables[i]->space == PTX_SHARED && module->variables[i]->is_extern;
    return count > 1;
}

void lower_pointers_begin(struct lowering *lowering)
{
    struct frame *frame = lowering->frame;
    const struct ptx_function *function = frame->function;
    if (frame->inlining == KERNEL_INLINING)
        lowering->follows_dynamic_names = has_two_dynamic_names(lowering->input->module);
    if (!frame->is_users && !lowering->input->marks_source && !lowering->follows_dynamic_names)
        return;
    frame->register_uses = xcalloc(function->register_count, sizeof *frame->register_uses);
    for (size_t i = 0; i < function->instruction_count; i++) {
        const struct ptx_operand *result = lower_result_of(&function->instructions[i]);
        if (result) {
            frame->register_uses[result->index].definition = &function->instructions[i];
            frame->register_uses[result->index].definitions++;
        }
    }
    const struct source_variables *variables = source_variables(lowering->input->source, function);
    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        /* `this` is declared nowhere. */
        bool is_users =
            variable->declared.line ? owner_is_user(variable->declared.owner) : frame->is_users;
        if (!is_users || !is_pointer(variable->type))
            continue;
        for (size_t k = 0; k < variable->storage_count; k++)
            if (variable->storages[k].kind == STORAGE_REGISTER)
                note_pointer(&frame->register_uses[variable->storages[k].register_index], variable);
    }
}

const struct variable *lower_variable_at(const struct lowering *lowering,
                                         const struct ptx_variable *symbol)
{
    struct source_model *model = lowering->input->source;
    if (symbol->space != PTX_PARAM)
        return symbol->space == PTX_LOCAL ? NULL : source_variable_of(model, symbol);
    const struct source_variables *variables = source_variables(model, lowering->frame->function);
    for (size_t i = 0; i < variables->count; i++)
        for (size_t k = 0; k < variables->items[i].storage_count; k++)
            if (variables->items[i].storages[k].symbol == symbol)
                return &variables->items[i];
    return NULL;
}

/* The one instruction that writes the operand's register, or NULL. */
static const struct ptx_instruction *definition_of(const struct lowering *lowering,
                                                   const struct ptx_operand *operand)
{
    const struct register_use *use =
        operand->kind == PTX_REGISTER ? &lowering->frame->register_uses[operand->index] : NULL;
    return use && use->definitions == 1 && use->definition->operand_count > 1 ? use->definition
                                                                              : NULL;
}

static bool only_converts(const struct ptx_instruction *instruction)
{
    return starts_with(instruction, "mov.") || starts_with(instruction, "cvta.") ||
           starts_with(instruction, "cvt.u64.u32");
}

static bool adds_addresses(const struct ptx_instruction *instruction)
{
    return instruction->operand_count == 3 &&
           (starts_with(instruction, "add.s64") || starts_with(instruction, "add.u64"));
}

const struct ptx_variable *lower_dynamic_name(const struct lowering *lowering,
                                              const struct ptx_operand *address)
{
    for (unsigned hops = 0; lowering->follows_dynamic_names && hops < MOST_HOPS; hops++) {
        if (address->kind == PTX_VARIABLE) {
            const struct ptx_variable *symbol = address->variable;
            if (symbol->space == PTX_PARAM)
                return lowering->frame->bindings[symbol->index].dynamic_name;
            return symbol->space == PTX_SHARED && symbol->is_extern ? symbol : NULL;
        }
        const struct ptx_instruction *made = definition_of(lowering, address);
        if (!made ||
            !(only_converts(made) || adds_addresses(made) || starts_with(made, "ld.param.")))
            return NULL;
        address = &made->operands[1];
    }
    return NULL;
}

static void add_to_name(struct pointee *pointee, const char *before, const char *word)
{
    size_t length = strlen(pointee->array.name);
    snprintf(pointee->array.name + length, sizeof pointee->array.name - length, "%s%s", before,
             word);
}

static struct pointee whole_variable(const struct variable *variable, int64_t offset)
{
    struct pointee pointee = {0};
    if (variable && owner_is_user(variable->declared.owner) && !is_pointer(variable->type)) {
        pointee = (struct pointee){variable->type, offset, .is_selected = true};
        add_to_name(&pointee, "", variable->name);
    }
    return pointee;
}

static struct pointee target_of(const struct variable *pointer)
{
    struct pointee pointee = {0};
    if (pointer && is_pointer(pointer->type)) {
        pointee.is_open = pointer->type->kind == TYPE_POINTER;
        pointee.is_behind_pointer = true;
        pointee.type = pointee.is_open ? pointer->type : pointer->type->target;
        add_to_name(&pointee, "", pointer->name);
    }
    return pointee;
}

/* `subscript` is how the element is spelled. A row that no step selected is the first one, and its
 * address is also that of the whole array, as in `((float *)tile)[i]`. So it is not checked. */
static void enter_element(struct pointee *pointee, const char *subscript, bool is_selected)
{
    const struct type *element = pointee->type->target;
    pointee->type = element;
    pointee->offset %= (int64_t)element->size;
    pointee->is_open = false;
    pointee->is_selected = is_selected;
    add_to_name(pointee, "", subscript);
    pointee->array.count = is_selected ? (uint32_t)element->count : 0;
    pointee->array.flat_from = 0;
    pointee->array.is_row = pointee->array.may_be_deliberate = true;
}

/* A first member has the address of its struct, which the program may have cast to an array. A last
 * member may be allocated with more elements than it is declared with. */
static void enter_member(struct pointee *pointee)
{
    const struct type *outer = pointee->type;
    int64_t start = pointee->offset;
    struct text step = {0};
    const struct type *member = pointee->type = type_part_at(outer, &pointee->offset, 1, &step);
    size_t length = strlen(pointee->array.name);
    bool follows_arrow = step.length && length && pointee->array.name[length - 1] == '>';
    add_to_name(pointee, "", text_string(&step) + follows_arrow);
    text_done(&step);
    if (!member || member->kind != TYPE_ARRAY || !member->target->size)
        return;
    start -= pointee->offset;
    bool may_go_on = pointee->is_behind_pointer && (uint64_t)start + member->size == outer->size;
    bool may_be_all = !start && !pointee->is_selected;
    pointee->array.count = member->count > 1 ? (uint32_t)member->count : 0;
    pointee->array.flat_from = may_be_all ? (uint32_t)(outer->size / member->target->size) : 0;
    pointee->array.is_row = false;
    pointee->array.may_be_deliberate = !start || may_go_on;
}

/* Goes into the object until it is an array whose elements have `scale` bytes. */
static bool find_array(struct pointee *pointee, uint64_t scale)
{
    for (unsigned depth = 0; pointee->type && depth < TYPE_MAX_DEPTH; depth++) {
        const struct type *type = pointee->type;
        if (pointee->offset < 0 || type->size > MOST_OFFSET)
            return false;
        if (type->kind == TYPE_STRUCT) {
            enter_member(pointee);
            continue;
        }
        if ((type->kind != TYPE_ARRAY && !pointee->is_open) || !type->target ||
            type->target->size < scale || type->target->size > MOST_OFFSET)
            return false;
        if (type->target->size == scale)
            return true;
        char subscript[24];
        long long index = pointee->offset / (int64_t)type->target->size;
        snprintf(subscript, sizeof subscript, "[%lld]", index);
        bool is_arrow = pointee->is_open && !index && type->target->kind == TYPE_STRUCT;
        enter_element(pointee, is_arrow ? "->" : subscript, index != 0);
    }
    return false;
}

/* What a term of an address is multiplied by. */
static uint64_t scale_of(const struct lowering *lowering, const struct ptx_operand *term)
{
    const struct ptx_instruction *made = definition_of(lowering, term);
    if (!made || made->operand_count != 3 || made->operands[2].kind != PTX_INTEGER)
        return 1;
    uint64_t factor = (uint64_t)made->operands[2].value;
    if (starts_with(made, "shl.b64"))
        return 1ULL << factor % 64;
    return starts_with(made, "mul.lo.s64") && factor ? factor : 1;
}

static struct pointee pointee_of(const struct lowering *lowering, const struct ptx_operand *address,
                                 unsigned hops);

static struct pointee pointee_of_sum(const struct lowering *lowering,
                                     const struct ptx_instruction *sum, unsigned hops)
{
    const struct ptx_operand *term = &sum->operands[2];
    if (term->kind == PTX_INTEGER && lower_is_frame_pointer(lowering, &sum->operands[1])) {
        const struct variable *local = lower_local_at(lowering, term->value, 1);
        return whole_variable(local, local ? term->value - local->storages->offset : 0);
    }
    struct pointee pointee = pointee_of(lowering, &sum->operands[1], hops + 1);
    if (term->kind == PTX_INTEGER && term->value > -MOST_OFFSET && term->value < MOST_OFFSET)
        pointee.offset += term->value;
    else if (term->kind == PTX_REGISTER && find_array(&pointee, scale_of(lowering, term)))
        enter_element(&pointee, "[...]", true);
    else
        pointee.type = NULL;
    return pointee;
}

/* A pointer variable ends the walk. After `float *flat = tile[0]` the program has left the rows
 * behind on purpose. */
static struct pointee pointee_of(const struct lowering *lowering, const struct ptx_operand *address,
                                 unsigned hops)
{
    if (address->kind == PTX_VARIABLE && address->variable->space != PTX_PARAM && !address->value)
        return whole_variable(lower_variable_at(lowering, address->variable), 0);
    if (address->kind != PTX_REGISTER || hops == MOST_HOPS)
        return (struct pointee){0};
    const struct register_use *use = &lowering->frame->register_uses[address->index];
    if (use->pointer)
        return target_of(use->has_two_types ? NULL : use->pointer);
    const struct ptx_instruction *made = definition_of(lowering, address);
    if (made && starts_with(made, "ld.param.") && made->operands[1].kind == PTX_VARIABLE)
        return target_of(lower_variable_at(lowering, made->operands[1].variable));
    if (made && only_converts(made))
        return pointee_of(lowering, &made->operands[1], hops + 1);
    return made && adds_addresses(made) ? pointee_of_sum(lowering, made, hops)
                                        : (struct pointee){0};
}

uint32_t lower_subscript(struct lowering *lowering)
{
    const struct ptx_instruction *sum = lowering->instruction;
    struct program *program = lowering->graph->program;
    if (!lowering->frame->is_users || program->sites[lowering->site].in_library ||
        !adds_addresses(sum) || sum->operands[2].kind != PTX_REGISTER ||
        program->subscript_count == UINT16_MAX)
        return 0;
    struct pointee pointee = pointee_of(lowering, &sum->operands[1], 0);
    uint64_t scale = scale_of(lowering, &sum->operands[2]);
    if (!find_array(&pointee, scale) || (uint64_t)pointee.offset / scale >= pointee.array.count)
        return 0;
    pointee.array.scale = (uint32_t)scale;
    pointee.array.first = (uint32_t)((uint64_t)pointee.offset / scale);
    *APPEND(program->subscripts, program->subscript_count) = pointee.array;
    return (uint32_t)program->subscript_count;
}
