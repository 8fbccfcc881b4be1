/* A kernel while it is being decoded: basic blocks of operations on any number of values. */
#ifndef CUTOR_DECODE_GRAPH_H
#define CUTOR_DECODE_GRAPH_H

#include "checker/base/table.h"
#include "checker/decode/decode.h"

#define NO_BLOCK UINT32_MAX

/* Value 0 is the constant 0, so a source that an operation lacks is still readable. */
struct value {
    struct preset preset;  /* the shape, and the contents unless its kind is PRESET_NONE */
    bool crosses_calls;    /* carries a routine's argument or result */
    uint32_t ptx_register; /* the index of the register that it stands for, plus 1; or 0 */
    uint32_t definitions, uses;
    struct op *definition; /* the last one; valid until operations are added or removed */
};

struct basic_block {
    struct op *ops; /* the last one says where to go next */
    size_t op_count;
    uint32_t routine;
    uint32_t *predecessors;
    size_t predecessor_count;
    /* After layout. A loop is named by its first block, and its blocks follow each other. */
    uint32_t loop, outer_loop, loop_end;
};

struct graph {
    const struct decode_input *input;
    struct program *program;
    struct basic_block *blocks;
    size_t block_count;
    struct value *values;
    size_t value_count;
    struct table presets; /* to value + 1 */
};

#define EACH_OP(name, block)                                                                       \
    for (struct op * (name) = (block)->ops; (name) && (name) < (block)->ops + (block)->op_count;   \
         (name)++)

uint32_t graph_value(struct graph *graph, enum lane_shape shape);
uint32_t graph_preset(struct graph *graph, struct preset preset);
uint32_t graph_constant(struct graph *graph, enum lane_shape shape, uint64_t bits);
bool graph_is_constant(const struct graph *graph, uint32_t value);
/* Whether the value is the same wherever it is used, so that a use of it may be moved. */
bool graph_is_stable(const struct graph *graph, uint32_t value);
/* The operation that makes the value, if there is just one. */
const struct op *graph_only_definition(const struct graph *graph, uint32_t value);
/* The one computation in `role` that makes `value`, if its sources may be read in its place. */
const struct op *graph_made_by(const struct graph *graph, uint32_t value, enum compute_role role);
/* An operation that computes `spelling`, which must be valid. Its operands are left to fill. */
struct op graph_computation(const char *spelling);
struct op graph_move(const struct graph *graph, uint32_t to, uint32_t from);
void graph_insert(struct basic_block *block, size_t position, struct op op);

unsigned graph_successors(const struct basic_block *block, uint32_t successors[2]);
/* After layout: the block where the two ways of a branch have joined. */
uint32_t graph_end_of_branch(const struct graph *graph, uint32_t branch);
/* Empties the blocks that nothing reaches, and lists the predecessors of the rest. */
void graph_connect(struct graph *graph);
/* `rebuilt` has the new operations of each block, and is freed. */
void graph_replace_ops(struct graph *graph, struct basic_block *rebuilt);
void graph_count_values(struct graph *graph);
void graph_done(struct graph *graph);

/* Tells of every block that a value is live into; `use` is an operation that reads it. */
typedef void live_visitor(void *self, uint32_t value, uint32_t block, const struct op *use);
void liveness_walk(const struct graph *graph, live_visitor *visit, void *self);

void simplify_remove_dead_ops(struct graph *graph);

/* The passes, in their order. decode.c says what each needs and keeps. */
void lower_kernel(struct graph *graph);
void simplify_graph(struct graph *graph);
void fuse_floats(struct graph *graph);
void vectors_join(struct graph *graph);
void layout_blocks(struct graph *graph);
void bit_fields_mark(struct graph *graph);
void intent_mark(struct graph *graph);
void whole_words_mark(struct graph *graph);
void probes_place(struct graph *graph);
void addresses_fold(struct graph *graph);
void copies_remove(struct graph *graph);
void shortcuts_mark(struct graph *graph);
void registers_assign(struct graph *graph);

#endif
