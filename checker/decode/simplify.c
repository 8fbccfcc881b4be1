/* Makes unoptimised code cheap to interpret. Only computations and jumps are touched: no access to
 * shared or global memory and no barrier is ever dropped, merged or moved.
 *
 * Once every value has a definition on every path, one that is defined once dominates its uses,
 * and the rewrites need no further analysis. */
#include "checker/base/alloc.h"
#include "checker/decode/graph.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROUNDS = 8, MAX_HOPS = 32 /* an empty loop is a ring of jumps */ };

struct first_values {
    struct graph *graph;
    struct basic_block ops; /* `target` holds the entry block that each belongs in */
};

/* Libraries leave values undefined on purpose; in the user's code it is worth following. */
static void give_first_value(void *self, uint32_t value, uint32_t block, const struct op *use)
{
    struct first_values *first = self;
    struct graph *graph = first->graph;
    if (graph->program->routines[graph->blocks[block].routine].entry != block)
        return;
    struct op op = graph_move(graph, value, 0);
    op.site = use->site;
    op.target = block;
    if (!graph->program->sites[use->site].in_library) {
        op.kind = OP_UNDEFINED;
        op.offset = (int64_t)graph->values[value].ptx_register - 1;
    }
    *APPEND(first->ops.ops, first->ops.op_count) = op;
}

static void define_every_value(struct graph *graph)
{
    struct first_values first = {.graph = graph};
    liveness_walk(graph, give_first_value, &first);
    EACH_OP (op, &first.ops)
        graph_insert(&graph->blocks[op->target], 0, *op);
    free(first.ops.ops);
}

/* The operation's own handler computes it, in the first lane. */
static bool fold_constants(struct graph *graph, struct op *op)
{
    _Alignas(64) union {
        uint32_t narrow[32];
        uint64_t wide[32];
    } sources[ALU_MAX_SOURCES], result;
    for (unsigned i = 0; i < op->source_count; i++)
        if (!graph_is_constant(graph, op->sources[i]))
            return false;
    memset(sources, 0, sizeof sources);
    for (unsigned i = 0; i < op->source_count; i++)
        sources[i].wide[0] = graph->values[op->sources[i]].preset.bits;
    op->handler(&result, &sources[0], &sources[1], &sources[2], &sources[3], op->mode);
    uint64_t bits = op->shape == SHAPE_PREDICATE ? result.narrow[0] & 1 : result.wide[0];
    uint32_t site = op->site;
    uint32_t constant = graph_constant(graph, op->shape, bits);
    *op = graph_move(graph, op->results[0], constant);
    op->site = site;
    return true;
}

/* A sum that applies a subscript stays, for probes.c to find. */
static bool fold_address(const struct graph *graph, struct op *op)
{
    const struct op *sum = graph_made_by(graph, op->sources[0], ROLE_ADD_64);
    for (unsigned i = 0; sum && !sum->target && i < 2; i++) {
        if (graph_is_constant(graph, sum->sources[i])) {
            op->offset =
                (int64_t)((uint64_t)op->offset + graph->values[sum->sources[i]].preset.bits);
            op->sources[0] = sum->sources[1 - i];
            return true;
        }
    }
    return false;
}

static bool fold_branch(const struct graph *graph, struct op *op)
{
    const struct op *negation = graph_made_by(graph, op->sources[0], ROLE_NOT_PREDICATE);
    uint32_t target = op->target;
    if (negation) {
        op->sources[0] = negation->sources[0];
        op->target = op->otherwise;
        op->otherwise = target;
        return true;
    }
    if (!graph_is_constant(graph, op->sources[0]))
        return false;
    target = graph->values[op->sources[0]].preset.bits ? target : op->otherwise;
    *op = (struct op){.kind = OP_JUMP, .target = target, .site = op->site};
    return true;
}

static bool rewrite(struct graph *graph, struct op *op)
{
    bool changed = false;
    for (unsigned i = 0; i < op->source_count; i++) {
        for (const struct op *move; (move = graph_made_by(graph, op->sources[i], ROLE_MOVE));) {
            op->sources[i] = move->sources[0];
            changed = true;
        }
    }
    if (op->kind == OP_COMPUTE && op->variant != ROLE_MOVE)
        changed |= fold_constants(graph, op);
    else if (op->kind == OP_BRANCH)
        changed |= fold_branch(graph, op);
    else if (op_is_access(op))
        while (fold_address(graph, op))
            changed = true;
    return changed;
}

static bool is_dead(const struct graph *graph, const struct op *op)
{
    if (op->kind == OP_PROBE)
        return op->variant == PROBE_SUBSCRIPT && !op->target;
    if (op->kind == OP_LEAVE)
        return !graph->program->inlinings[op->target].has_barrier;
    const struct value *result = &graph->values[op->results[0]];
    bool is_pure = op->kind == OP_COMPUTE || op->kind == OP_SPECIAL || op->kind == OP_UNDEFINED;
    return is_pure && !result->uses && !result->crosses_calls;
}

void simplify_remove_dead_ops(struct graph *graph)
{
    graph_count_values(graph);
    for (size_t i = graph->block_count; i-- > 0;) {
        struct basic_block *block = &graph->blocks[i];
        size_t first_kept = block->op_count;
        for (size_t k = block->op_count; k-- > 0;) {
            const struct op *op = &block->ops[k];
            if (!is_dead(graph, op))
                block->ops[--first_kept] = *op;
            else
                for (unsigned s = 0; s < op->source_count; s++)
                    graph->values[op->sources[s]].uses--;
        }
        block->op_count -= first_kept;
        if (first_kept)
            memmove(block->ops, block->ops + first_kept, block->op_count * sizeof *block->ops);
    }
}

static uint32_t skip_empty_blocks(const struct graph *graph, uint32_t target)
{
    for (int hops = 0; hops < MAX_HOPS && graph->blocks[target].ops[0].kind == OP_JUMP; hops++)
        target = graph->blocks[target].ops[0].target;
    return target;
}

static void shorten_jumps(struct graph *graph)
{
    for (size_t i = 0; i < graph->block_count; i++) {
        struct basic_block *block = &graph->blocks[i];
        struct op *last = block->op_count ? &block->ops[block->op_count - 1] : NULL;
        if (last && (last->kind == OP_JUMP || last->kind == OP_BRANCH))
            last->target = skip_empty_blocks(graph, last->target);
        if (last && last->kind == OP_BRANCH)
            last->otherwise = skip_empty_blocks(graph, last->otherwise);
    }
    graph_connect(graph);
}

static void join_blocks(struct graph *graph)
{
    for (size_t i = 0; i < graph->block_count; i++) {
        struct basic_block *block = &graph->blocks[i];
        while (block->op_count && block->ops[block->op_count - 1].kind == OP_JUMP) {
            struct basic_block *next = &graph->blocks[block->ops[block->op_count - 1].target];
            if (next == block || next->predecessor_count != 1)
                break;
            block->op_count--;
            EACH_OP (op, next)
                *APPEND(block->ops, block->op_count) = *op;
            next->op_count = 0;
        }
    }
    graph_connect(graph);
}

void simplify_graph(struct graph *graph)
{
    graph_connect(graph);
    join_blocks(graph);
    define_every_value(graph);
    bool changed = true;
    for (int round = 0; changed && round < MAX_ROUNDS; round++) {
        changed = false;
        graph_count_values(graph);
        for (size_t i = 0; i < graph->block_count; i++)
            EACH_OP (op, &graph->blocks[i])
                changed |= rewrite(graph, op);
        simplify_remove_dead_ops(graph);
        shorten_jumps(graph);
        join_blocks(graph);
    }
}
