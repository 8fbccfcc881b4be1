/* The graph is a list of basic blocks. A basic block is a run of operations that is entered only at
 * its start, and whose last operation says where to go next. Operations read and write numbered
 * values, of which there may be any number. These are the helpers that all passes share. */
#include "checker/decode/graph.h"

#include "checker/base/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

uint32_t graph_value(struct graph *graph, enum lane_shape shape)
{
    APPEND(graph->values, graph->value_count)->preset.shape = shape;
    return (uint32_t)graph->value_count - 1;
}

uint32_t graph_preset(struct graph *graph, struct preset preset)
{
    uint64_t traits = preset.kind | preset.shape << 4 | preset.width << 8 | preset.is_signed << 16;
    uint64_t *slot = table_slot(&graph->presets, table_key(preset.bits, traits));
    if (!*slot) {
        *slot = graph_value(graph, preset.shape) + 1;
        graph->values[*slot - 1].preset = preset;
    }
    return (uint32_t)*slot - 1;
}

uint32_t graph_constant(struct graph *graph, enum lane_shape shape, uint64_t bits)
{
    if (shape != SHAPE_64)
        bits = shape == SHAPE_32 ? (uint32_t)bits : bits != 0;
    return graph_preset(graph, (struct preset){PRESET_CONSTANT, shape, .bits = bits});
}

bool graph_is_constant(const struct graph *graph, uint32_t value)
{
    return graph->values[value].preset.kind == PRESET_CONSTANT;
}

bool graph_is_stable(const struct graph *graph, uint32_t value)
{
    const struct value *about = &graph->values[value];
    return about->preset.kind != PRESET_NONE || (about->definitions == 1 && !about->crosses_calls);
}

const struct op *graph_only_definition(const struct graph *graph, uint32_t value)
{
    const struct value *about = &graph->values[value];
    return about->definitions == 1 && !about->crosses_calls ? about->definition : NULL;
}

const struct op *graph_made_by(const struct graph *graph, uint32_t value, enum compute_role role)
{
    const struct value *about = &graph->values[value];
    if (about->preset.kind != PRESET_NONE || !graph_is_stable(graph, value))
        return NULL;
    const struct op *op = about->definition;
    if (op->kind != OP_COMPUTE || op->variant != role)
        return NULL;
    for (unsigned i = 0; i < op->source_count; i++)
        if (!graph_is_stable(graph, op->sources[i]))
            return NULL;
    return op;
}

struct op graph_computation(const char *spelling)
{
    struct alu_operation operation = {0};
    alu_select(spelling, 0, &operation);
    assert(operation.handler);
    return (struct op){.kind = OP_COMPUTE,
                       .result_count = 1,
                       .source_count = (uint8_t)operation.source_count,
                       .shape = operation.result,
                       .mode = operation.mode,
                       .handler = operation.handler,
                       .spelling = spelling};
}

struct op graph_move(const struct graph *graph, uint32_t to, uint32_t from)
{
    static const char *const spellings[] = {
        [SHAPE_PREDICATE] = "mov.pred", [SHAPE_32] = "mov.b32", [SHAPE_64] = "mov.b64"};
    static _Thread_local struct op moves[COUNT(spellings)];
    enum lane_shape shape = graph->values[to].preset.shape;
    if (!moves[shape].handler)
        moves[shape] = graph_computation(spellings[shape]);
    struct op op = moves[shape];
    op.variant = ROLE_MOVE;
    op.results[0] = to;
    op.sources[0] = from;
    return op;
}

void graph_insert(struct basic_block *block, size_t position, struct op op)
{
    (void)APPEND(block->ops, block->op_count);
    memmove(block->ops + position + 1, block->ops + position,
            (block->op_count - 1 - position) * sizeof op);
    block->ops[position] = op;
}

unsigned graph_successors(const struct basic_block *block, uint32_t successors[2])
{
    const struct op *last = &block->ops[block->op_count - 1];
    successors[0] = last->target;
    successors[1] = last->otherwise;
    return last->kind == OP_BRANCH ? 2 : last->kind == OP_JUMP;
}

uint32_t graph_end_of_branch(const struct graph *graph, uint32_t branch)
{
    uint32_t end = branch + 1;
    uint32_t successors[2];
    for (uint32_t block = branch; block < end; block++)
        for (unsigned i = graph_successors(&graph->blocks[block], successors); i-- > 0;)
            end = successors[i] > end ? successors[i] : end;
    return end;
}

void graph_connect(struct graph *graph)
{
    bool *reached = xcalloc(graph->block_count, sizeof *reached);
    uint32_t *waiting = xcalloc(graph->block_count, sizeof *waiting);
    size_t count = 0;
    for (size_t i = 0; i < graph->block_count; i++)
        graph->blocks[i].predecessor_count = 0;
    for (size_t i = 0; i < graph->program->routine_count; i++) {
        waiting[count++] = graph->program->routines[i].entry;
        reached[graph->program->routines[i].entry] = true;
    }
    while (count) {
        uint32_t from = waiting[--count];
        uint32_t successors[2];
        for (unsigned i = graph_successors(&graph->blocks[from], successors); i-- > 0;) {
            struct basic_block *to = &graph->blocks[successors[i]];
            *APPEND(to->predecessors, to->predecessor_count) = from;
            if (!reached[successors[i]])
                waiting[count++] = successors[i];
            reached[successors[i]] = true;
        }
    }
    for (size_t i = 0; i < graph->block_count; i++)
        if (!reached[i])
            graph->blocks[i].op_count = 0;
    free(reached);
    free(waiting);
}

void graph_replace_ops(struct graph *graph, struct basic_block *rebuilt)
{
    for (size_t i = 0; i < graph->block_count; i++) {
        free(graph->blocks[i].ops);
        graph->blocks[i].ops = rebuilt[i].ops;
        graph->blocks[i].op_count = rebuilt[i].op_count;
    }
    free(rebuilt);
}

void graph_count_values(struct graph *graph)
{
    for (size_t i = 0; i < graph->value_count; i++)
        graph->values[i].definitions = graph->values[i].uses = 0;
    for (size_t i = 0; i < graph->block_count; i++) {
        EACH_OP (op, &graph->blocks[i]) {
            for (unsigned k = 0; k < op->source_count; k++)
                graph->values[op->sources[k]].uses++;
            for (unsigned k = 0; k < op->result_count; k++) {
                graph->values[op->results[k]].definitions++;
                graph->values[op->results[k]].definition = op;
            }
        }
    }
}

void graph_done(struct graph *graph)
{
    for (size_t i = 0; i < graph->block_count; i++) {
        free(graph->blocks[i].ops);
        free(graph->blocks[i].predecessors);
    }
    free(graph->blocks);
    free(graph->values);
    table_done(&graph->presets);
}
