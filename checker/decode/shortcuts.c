/* Marks the computations that the interpreter does itself, without calling their handlers. They are
 * the few that make up most of a kernel: copies, index arithmetic and the tests of loops.
 * It also marks the atomics whose result nothing reads, since those can be executed later. */
#include "checker/base/alloc.h"
#include "checker/decode/graph.h"

#include <string.h>

static const struct {
    const char *spelling;
    enum shortcut shortcut;
} known[] = {
    {"add.s32", SHORTCUT_ADD},
    {"sub.s32", SHORTCUT_SUBTRACT},
    {"mul.lo.s32", SHORTCUT_MULTIPLY},
    {"and.b32", SHORTCUT_AND},
    {"shl.b32", SHORTCUT_SHIFT_LEFT},
    {"shr.u32", SHORTCUT_SHIFT_RIGHT},
    {"add.f32", SHORTCUT_ADD_FLOATS},
    {"sub.f32", SHORTCUT_SUBTRACT_FLOATS},
    {"mul.f32", SHORTCUT_MULTIPLY_FLOATS},
    {"fma.rn.f32", SHORTCUT_FUSE_FLOATS},
    {"setp.eq.s32", SHORTCUT_EQUAL},
    {"setp.ne.s32", SHORTCUT_UNEQUAL},
    {"setp.lt.s32", SHORTCUT_LESS},
    {"setp.ge.s32", SHORTCUT_NOT_LESS},
    {"setp.gt.s32", SHORTCUT_GREATER},
    {"setp.le.s32", SHORTCUT_NOT_GREATER},
    {"setp.lt.u32", SHORTCUT_BELOW},
    {"setp.ge.u32", SHORTCUT_NOT_BELOW},
    {"setp.gt.u32", SHORTCUT_ABOVE},
    {"setp.le.u32", SHORTCUT_NOT_ABOVE},
};

/* The same handler in the same mode computes the same, however the operation was made. */
static enum shortcut shortcut_of(const struct op *op, const struct op models[COUNT(known)])
{
    if (op->kind == OP_LOAD && op->elements == 1 && op->width >= 4 &&
        !(op->flags & (OP_POLLS | OP_STRONG | OP_RELEASES)))
        return SHORTCUT_LOAD;
    if (op->kind != OP_COMPUTE)
        return SHORTCUT_NONE;
    if (op->variant == ROLE_MOVE && op->shape != SHAPE_64)
        return op->shape == SHAPE_32 ? SHORTCUT_MOVE : SHORTCUT_MOVE_PREDICATE;
    for (size_t i = 0; i < COUNT(known); i++)
        if (op->handler == models[i].handler && op->mode == models[i].mode)
            return known[i].shortcut;
    return SHORTCUT_NONE;
}

/* Without a sign, a division by a power of two is a shift, and its remainder is a mask. The
 * operation keeps its role, so the checks still take it for any other arithmetic. */
static void reduce_division(struct graph *graph, struct op *op)
{
    bool divides = op->kind == OP_COMPUTE && strcmp(op->spelling, "div.u32") == 0;
    if (op->kind != OP_COMPUTE || (!divides && strcmp(op->spelling, "rem.u32") != 0) ||
        !graph_is_constant(graph, op->sources[1]))
        return;
    uint32_t divisor = (uint32_t)graph->values[op->sources[1]].preset.bits;
    if (!divisor || divisor & (divisor - 1))
        return;
    struct op cheaper = graph_computation(divides ? "shr.u32" : "and.b32");
    op->handler = cheaper.handler;
    op->spelling = cheaper.spelling;
    op->mode = cheaper.mode;
    op->sources[1] =
        graph_constant(graph, SHAPE_32, divides ? (uint32_t)__builtin_ctz(divisor) : divisor - 1);
}

void shortcuts_mark(struct graph *graph)
{
    struct op models[COUNT(known)];
    for (size_t i = 0; i < COUNT(known); i++)
        models[i] = graph_computation(known[i].spelling);
    graph_count_values(graph);
    for (size_t i = 0; i < graph->block_count; i++) {
        EACH_OP (op, &graph->blocks[i]) {
            reduce_division(graph, op);
            const struct value *result = &graph->values[op->results[0]];
            op->shortcut = shortcut_of(op, models);
            op->drops_result = op->kind == OP_ATOMIC && !result->uses && !result->crosses_calls;
        }
    }
}
