/* Marks the computations that the interpreter does itself, without calling their handlers. They are
 * the few that make up most of a kernel: copies, index arithmetic and the tests of loops.
 * It also marks the atomics whose result nothing reads, since those can be executed later. */
#include "checker/base/alloc.h"
#include "checker/decode/graph.h"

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

void shortcuts_mark(struct graph *graph)
{
    struct op models[COUNT(known)];
    for (size_t i = 0; i < COUNT(known); i++)
        models[i] = graph_computation(known[i].spelling);
    graph_count_values(graph);
    for (size_t i = 0; i < graph->block_count; i++) {
        EACH_OP (op, &graph->blocks[i]) {
            const struct value *result = &graph->values[op->results[0]];
            op->shortcut = shortcut_of(op, models);
            op->drops_result = op->kind == OP_ATOMIC && !result->uses && !result->crosses_calls;
        }
    }
}
