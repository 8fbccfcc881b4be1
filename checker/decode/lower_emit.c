/* Appends operations to the graph. There is always one current block. A jump or a branch ends it,
 * and the next operation then opens a new one. Each computation writes a new value, and writing a
 * PTX register is a copy from that value, which simplify.c later removes where it can. */
#include "checker/base/alloc.h"
#include "checker/decode/lower.h"

#include <string.h>

uint32_t lower_new_block(struct lowering *lowering)
{
    struct graph *graph = lowering->graph;
    APPEND(graph->blocks, graph->block_count)->routine = lowering->routine;
    return (uint32_t)graph->block_count - 1;
}

static bool has_ended(const struct lowering *lowering)
{
    const struct basic_block *block = &lowering->graph->blocks[lowering->block];
    return block->op_count && block->ops[block->op_count - 1].kind >= OP_JUMP;
}

void lower_enter(struct lowering *lowering, uint32_t block)
{
    if (!has_ended(lowering))
        lower_jump(lowering, block);
    lowering->block = block;
}

static enum source_kind source_kind_of(const struct ptx_instruction *instruction)
{
    const char *spelling = instruction ? instruction->spelling : "";
    if (strstr(spelling, "mma.") || strstr(spelling, "matrix."))
        return FROM_TILE_INSTRUCTION;
    return strstr(spelling, ".nc.") ? FROM_READ_ONLY_LOAD : FROM_OTHER;
}

void lower_emit(struct lowering *lowering, struct op op)
{
    if (has_ended(lowering))
        lowering->block = lower_new_block(lowering);
    struct basic_block *block = &lowering->graph->blocks[lowering->block];
    op.site = lowering->site;
    op.source_kind = source_kind_of(lowering->instruction);
    *APPEND(block->ops, block->op_count) = op;
    lowering->op_count++;
}

void lower_jump(struct lowering *lowering, uint32_t block)
{
    lower_emit(lowering, (struct op){.kind = OP_JUMP, .target = block});
}

void lower_only_if(struct lowering *lowering, uint32_t predicate, uint32_t otherwise)
{
    uint32_t block = lower_new_block(lowering);
    lower_emit(lowering, (struct op){.kind = OP_BRANCH,
                                     .source_count = 1,
                                     .sources = {predicate},
                                     .target = block,
                                     .otherwise = otherwise});
    lowering->block = block;
}

const struct alu_operation *lower_select(struct lowering *lowering, const char *spelling,
                                         unsigned result)
{
    uint64_t *slot =
        table_slot(&lowering->selections, table_key_of(spelling, strlen(spelling), result));
    if (!*slot) {
        struct alu_operation *operation = APPEND(lowering->operations, lowering->operation_count);
        if (!alu_select(spelling, result, operation))
            operation->handler = NULL;
        *slot = lowering->operation_count;
    }
    const struct alu_operation *operation = &lowering->operations[*slot - 1];
    return operation->handler ? operation : NULL;
}

uint32_t lower_apply(struct lowering *lowering, const struct alu_operation *operation,
                     enum compute_role role, const uint32_t *sources)
{
    struct op op = {.kind = OP_COMPUTE,
                    .variant = role,
                    .result_count = 1,
                    .source_count = (uint8_t)operation->source_count,
                    .shape = operation->result,
                    .mode = operation->mode,
                    .results = {graph_value(lowering->graph, operation->result)},
                    .handler = operation->handler,
                    .spelling = operation->spelling};
    memcpy(op.sources, sources, operation->source_count * sizeof *sources);
    lower_emit(lowering, op);
    return op.results[0];
}

uint32_t lower_compute(struct lowering *lowering, const char *spelling, uint32_t a, uint32_t b)
{
    const uint32_t sources[ALU_MAX_SOURCES] = {a, b};
    return lower_apply(lowering, lower_select(lowering, spelling, 0), ROLE_GENERAL, sources);
}

uint32_t lower_add_64(struct lowering *lowering, uint32_t a, uint32_t b)
{
    const uint32_t sources[ALU_MAX_SOURCES] = {a, b};
    return lower_apply(lowering, lower_select(lowering, "add.s64", 0), ROLE_ADD_64, sources);
}

uint32_t lower_reshape(struct lowering *lowering, uint32_t value, enum lane_shape shape,
                       bool is_signed)
{
    enum lane_shape has = lowering->graph->values[value].preset.shape;
    if (has == shape)
        return value;
    if (has == SHAPE_PREDICATE || shape == SHAPE_PREDICATE) {
        lower_refuse(lowering);
        return lower_constant(lowering, shape, 0);
    }
    const char *widen = is_signed ? "cvt.s64.s32" : "cvt.u64.u32";
    return lower_compute(lowering, shape == SHAPE_32 ? "cvt.u32.u64" : widen, value, 0);
}

void lower_copy(struct lowering *lowering, uint32_t to, uint32_t from)
{
    from = lower_reshape(lowering, from, lowering->graph->values[to].preset.shape, false);
    lower_emit(lowering, graph_move(lowering->graph, to, from));
}

void lower_blame_caller(struct lowering *lowering)
{
    struct site *site = &lowering->graph->program->sites[lowering->site];
    site->in_library = !site->line;
}

uint32_t lower_constant(struct lowering *lowering, enum lane_shape shape, uint64_t bits)
{
    return graph_constant(lowering->graph, shape, bits);
}
