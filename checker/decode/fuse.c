/* A GPU's optimised build turns a * b + c into one fused multiply-add, which rounds once and not
 * twice. Unoptimised PTX keeps the two steps, so its last digits would differ from a card's. This
 * pass fuses them in the same way. It is the only pass that changes a result. */
#include "checker/base/alloc.h"
#include "checker/decode/graph.h"

#include <stdlib.h>

/* A subtraction first needs a negation, which is added to `rebuilt`. */
static void fuse_multiply_add(struct graph *graph, struct op *op, struct basic_block *rebuilt)
{
    for (unsigned side = 0; side < 2; side++) {
        const struct op *product = graph_made_by(graph, op->sources[side], ROLE_LOOSE_MULTIPLY);
        if (!product)
            continue;
        bool wide = op->shape == SHAPE_64;
        struct op fused = graph_computation(wide ? "fma.rn.f64" : "fma.rn.f32");
        fused.site = op->site;
        fused.results[0] = op->results[0];
        fused.sources[0] = product->sources[0];
        fused.sources[1] = product->sources[1];
        fused.sources[2] = op->sources[1 - side];
        if (op->variant == ROLE_LOOSE_SUBTRACT) {
            uint32_t *subtracted = &fused.sources[side == 0 ? 2 : 0];
            struct op negation = graph_computation(wide ? "neg.f64" : "neg.f32");
            negation.site = op->site;
            negation.sources[0] = *subtracted;
            negation.results[0] = *subtracted = graph_value(graph, op->shape);
            *APPEND(rebuilt->ops, rebuilt->op_count) = negation;
        }
        *op = fused;
        return;
    }
}

void fuse_floats(struct graph *graph)
{
    struct basic_block *rebuilt = xcalloc(graph->block_count, sizeof *rebuilt);
    graph_count_values(graph);
    for (size_t i = 0; i < graph->block_count; i++) {
        EACH_OP (op, &graph->blocks[i]) {
            if (op->kind == OP_COMPUTE &&
                (op->variant == ROLE_LOOSE_ADD || op->variant == ROLE_LOOSE_SUBTRACT))
                fuse_multiply_add(graph, op, &rebuilt[i]);
            *APPEND(rebuilt[i].ops, rebuilt[i].op_count) = *op;
        }
    }
    graph_replace_ops(graph, rebuilt);
    simplify_remove_dead_ops(graph);
}
