/* Lowering turns PTX into the simulator's own operations, which are far fewer and simpler. It makes
 * one routine of the kernel, and one of each function that cannot be inlined. A routine gets its
 * arguments in values set aside for it, called transfers, and leaves its results in others. */
#include "checker/decode/lower.h"

#include "checker/base/alloc.h"

#include <stdlib.h>

static void bind_kernel_parameters(struct lowering *lowering, struct frame *frame)
{
    const struct decode_input *input = lowering->input;
    for (size_t i = 0; i < frame->function->parameter_count; i++) {
        uint64_t address = input->parameter_address + input->parameter_offsets[i];
        frame->bindings[i] =
            (struct binding){lower_constant(lowering, SHAPE_64, address), .in_memory = true};
    }
}

static void bind_transfers(struct lowering *lowering, struct frame *frame,
                           const uint32_t *transfers)
{
    const struct ptx_function *function = frame->function;
    for (size_t i = 0; i < function->result_count + function->parameter_count; i++) {
        struct binding *binding = &frame->bindings[i];
        binding->in_memory = lower_needs_memory(function->variables[i]);
        binding->value =
            graph_value(lowering->graph, lowering->graph->values[transfers[i]].preset.shape);
        if (i >= function->result_count || binding->in_memory)
            lower_copy(lowering, binding->value, transfers[i]);
    }
}

static void lower_routine(struct lowering *lowering, uint32_t routine)
{
    struct routine_plan plan = lowering->plans[routine];
    struct frame frame = {.function = plan.function,
                          .bindings =
                              xcalloc(plan.function->variable_count, sizeof(struct binding))};
    lowering->routine = routine;
    lowering->local_top = 0;
    lowering->carry = 0;
    lowering->block = lower_new_block(lowering);
    lowering->graph->program->routines[routine].entry = lowering->block;
    if (plan.function->is_kernel)
        bind_kernel_parameters(lowering, &frame);
    else
        bind_transfers(lowering, &frame, plan.transfers);
    lower_function(lowering, &frame);
    for (size_t i = 0; i < plan.function->result_count; i++)
        if (!frame.bindings[i].in_memory)
            lower_copy(lowering, plan.transfers[i], frame.bindings[i].value);
    lower_emit(lowering, (struct op){.kind = routine ? OP_RETURN : OP_EXIT, .target = routine});
    free(frame.bindings);
}

/* Lowering one routine may add others to the list. */
static void lower_routines(struct lowering *lowering)
{
    lower_routine_of(lowering, lowering->input->kernel);
    for (uint32_t i = 0; i < lowering->plan_count; i++)
        lower_routine(lowering, i);
    for (size_t i = 0; i < lowering->plan_count; i++)
        free(lowering->plans[i].transfers);
    free(lowering->plans);
}

void lower_kernel(struct graph *graph)
{
    struct lowering lowering = {.graph = graph, .input = graph->input};
    graph_constant(graph, SHAPE_64, 0);
    APPEND(graph->program->sites, graph->program->site_count)->in_library = true;
    lower_routines(&lowering);
    table_done(&lowering.selections);
    free(lowering.operations);
}
