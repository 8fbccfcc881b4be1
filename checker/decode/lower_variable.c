/* Decides where a function's parameters and local arrays are kept. A parameter that is one number
 * stays in a value. Anything larger, or whose address is taken, gets room in the thread's local
 * memory. Inlined calls stack their variables there as real calls would, and reuse the room later.
 */
#include "checker/decode/lower.h"
#include "checker/machine/address.h"

#include <string.h>

enum { FRAME_ALIGNMENT = 16 };

static uint64_t round_up(uint64_t bytes, uint64_t alignment)
{
    return (bytes + alignment - 1) & ~(alignment - 1);
}

bool lower_needs_memory(const struct ptx_variable *variable)
{
    return variable->is_array || variable->size > 8;
}

static struct binding new_local(struct lowering *lowering, const struct ptx_variable *variable)
{
    struct routine *routine = &lowering->graph->program->routines[lowering->routine];
    uint64_t alignment =
        variable->alignment < FRAME_ALIGNMENT ? FRAME_ALIGNMENT : variable->alignment;
    uint64_t base = round_up(lowering->local_top, alignment);
    uint64_t size = round_up(variable->size, sizeof(uint32_t));
    if (base + size > LOCAL_MAX_BYTES) {
        lower_refuse_named(lowering, ".local");
        base = size = 0;
    } else {
        lowering->local_top = (uint32_t)(base + size);
    }
    if (lowering->local_top > routine->frame_bytes)
        routine->frame_bytes = (uint32_t)round_up(lowering->local_top, FRAME_ALIGNMENT);
    uint32_t address =
        lower_constant(lowering, SHAPE_64, address_in_local((uint32_t)base, (uint32_t)size));
    if (lowering->routine)
        address = lower_add_64(lowering, lower_running_special(lowering, SPECIAL_FRAME, SHAPE_64),
                               address);
    return (struct binding){address, .in_memory = true};
}

/* A parameter that holds one number needs no memory. */
struct binding lower_binding(struct lowering *lowering, const struct ptx_variable *variable)
{
    struct binding *binding = &lowering->frame->bindings[variable->index];
    if (binding->value)
        return *binding;
    if (variable->space == PTX_LOCAL || variable->address_taken || lower_needs_memory(variable))
        *binding = new_local(lowering, variable);
    else
        binding->value = graph_value(lowering->graph, variable->size == 8 ? SHAPE_64 : SHAPE_32);
    return *binding;
}

uint32_t lower_variable_address(struct lowering *lowering, const struct ptx_variable *variable)
{
    if (variable->space != PTX_LOCAL && variable->space != PTX_PARAM)
        return lower_constant(lowering, SHAPE_64, lowering->input->addresses[variable->index]);
    struct binding binding = lower_binding(lowering, variable);
    if (!binding.in_memory)
        lower_refuse(lowering);
    return binding.value;
}

/* A parameter whose address is taken moves to memory, as local arrays are from the start. */
void lower_place_variables(struct lowering *lowering)
{
    struct frame *frame = lowering->frame;
    for (size_t i = frame->function->result_count; i < frame->function->variable_count; i++) {
        const struct ptx_variable *variable = frame->function->variables[i];
        struct binding given = frame->bindings[i];
        if (given.value && !given.in_memory && variable->address_taken) {
            frame->bindings[i] = new_local(lowering, variable);
            enum lane_shape shape = lowering->graph->values[given.value].preset.shape;
            lower_emit(lowering, (struct op){OP_STORE, .source_count = 2, .shape = shape,
                                             .width = shape == SHAPE_64 ? 8 : 4, .elements = 1,
                                             .sources = {frame->bindings[i].value, given.value}});
        } else if (variable->space == PTX_LOCAL) {
            uint32_t address = lower_binding(lowering, variable).value;
            struct graph *graph = lowering->graph;
            uint64_t *locals = &graph->program->inlinings[frame->inlining].locals;
            if (!lowering->routine && !*locals)
                *locals = graph->values[address].preset.bits;
            frame->locals = frame->locals ? frame->locals : variable;
            if (frame->is_users && !frame->function->is_kernel)
                lower_emit(lowering, (struct op){OP_PROBE, PROBE_LOCALS, .source_count = 1,
                                                 .sources = {address}});
        }
    }
}

bool lower_is_frame_pointer(const struct lowering *lowering, const struct ptx_operand *operand)
{
    const struct ptx_function *function = lowering->frame->function;
    if (!lowering->frame->locals || operand->kind != PTX_REGISTER)
        return false;
    for (size_t i = 0; i < function->declaration_count; i++) {
        const struct ptx_registers *declared = &function->declarations[i];
        if (declared->first == operand->index && !declared->count)
            return strcmp(declared->name, "%SP") == 0 || strcmp(declared->name, "%SPL") == 0;
    }
    return false;
}

const struct variable *lower_local_at(const struct lowering *lowering, int64_t offset,
                                      uint64_t width)
{
    const struct frame *frame = lowering->frame;
    if (!frame->is_users || offset < 0 || frame->locals->size > LOCAL_MAX_BYTES)
        return NULL;
    const struct source_variables *variables =
        source_variables(lowering->input->source, frame->function);
    const struct variable *found = NULL;
    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        if (variable->storage_count != 1 || variable->storages->symbol != frame->locals)
            continue;
        uint64_t start = (uint64_t)variable->storages->offset;
        uint64_t size = variable->type->size;
        if ((uint64_t)offset - start >= size)
            continue;
        if (found || !owner_is_user(variable->declared.owner) || start > (uint64_t)offset ||
            size > frame->locals->size || (uint64_t)offset + width > start + size)
            return NULL;
        found = variable;
    }
    return found;
}

/* The compiler packs all of a function's arrays and structs into one piece, and makes the address
 * of each as the frame pointer plus a constant. A local address carries its bounds (see
 * machine/address.h), so another constant narrows them from the piece to the one variable. */
int64_t lower_local_offset(const struct lowering *lowering, int64_t offset, uint64_t width)
{
    const struct variable *variable = lower_local_at(lowering, offset, width);
    if (!variable)
        return offset;
    uint32_t start = (uint32_t)variable->storages->offset;
    uint32_t base = start - start % sizeof(uint32_t);
    uint64_t piece =
        address_in_local(0, (uint32_t)round_up(lowering->frame->locals->size, sizeof(uint32_t)));
    uint64_t own = address_in_local(base, start - base + (uint32_t)variable->type->size);
    return (int64_t)(own - piece) + offset - base;
}
