/* Decoding turns a kernel's PTX into a flat list of operations that is quick to interpret. It works
 * like a small compiler: one pass builds a graph of basic blocks, and each later pass rewrites the
 * graph or marks its operations. Unlike a compiler's, no pass may drop or move an access or a
 * barrier, because those are what the checks look at.
 *
 * With CUTOR_PRINT_PASS=simplify:ops.txt, the operations after that pass are added to that file. */
#include "checker/decode/decode.h"

#include "checker/base/alloc.h"
#include "checker/decode/graph.h"
#include "checker/decode/print.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(struct graph *graph);
} passes[] = {
    /* Needs nothing. Gives blocks that each end in a jump, a branch or an exit. */
    {"lower", lower_kernel},
    /* Gives every value a definition on every path. From here on, a value that has only one
     * definition is the same at all its uses, and every later pass keeps that true. */
    {"simplify", simplify_graph},
    /* Needs the copies gone, to see the product behind a sum. Keeps the blocks. */
    {"fuse", fuse_floats},
    /* Needs constant offsets folded, so that a vector's parts share one address. Keeps the blocks.
     */
    {"vectors", vectors_join},
    /* Needs the final jumps. Keeps the operations, and gives the blocks their order and their
     * loops, which every later pass keeps. */
    {"layout", layout_blocks},
    /* Needs each address as one value. Only sets flags. */
    {"bit-fields", bit_fields_mark},
    /* Needs the loops, and each address as one value. Only sets flags. */
    {"intent", intent_mark},
    /* Needs the blocks' order. Only sets flags. */
    {"whole-words", whole_words_mark},
    /* Needs the loops, and each address as one value. Only adds probes, which would stand in the
     * way of the earlier passes. */
    {"probes", probes_place},
    /* Keeps each access's address, but as a base and indexes and no longer as one value. */
    {"addresses", addresses_fold},
    /* Needs the blocks' order. Keeps what every operation reads. */
    {"copies", copies_remove},
    /* Needs the final computations and their uses. Keeps what each one gives. */
    {"shortcuts", shortcuts_mark},
    /* Needs the order and the loops. Operands become places in registers, so it must come last. */
    {"registers", registers_assign},
};

/* Puts the blocks one after another. A jump to the very next block is left out. */
static void link_blocks(struct graph *graph)
{
    struct program *program = graph->program;
    uint32_t *starts = xcalloc(graph->block_count, sizeof *starts);
    for (size_t block = 0; block < graph->block_count; block++) {
        starts[block] = (uint32_t)program->op_count;
        EACH_OP (op, &graph->blocks[block])
            if (op->kind != OP_JUMP || op->target != block + 1)
                *APPEND(program->ops, program->op_count) = *op;
    }
    EACH_OP (op, program) {
        if (op->kind == OP_JUMP || op->kind == OP_BRANCH)
            op->target = starts[op->target];
        if (op->kind == OP_BRANCH)
            op->otherwise = starts[op->otherwise];
        if (op_is_access(op))
            op->number = (uint32_t)program->access_count++;
    }
    for (size_t i = 0; i < program->routine_count; i++)
        program->routines[i].entry = starts[program->routines[i].entry];
    free(starts);
}

static void print_if_asked(const struct graph *graph, const char *pass, bool has_registers)
{
    const char *asked = getenv("CUTOR_PRINT_PASS");
    size_t length = strlen(pass);
    if (!asked || strncmp(asked, pass, length) != 0 || asked[length] != ':')
        return;
    FILE *file = fopen(asked + length + 1, "ae");
    if (!file)
        return;
    fprintf(file, "%s after %s:\n", graph->input->kernel->name, pass);
    print_graph(file, graph, has_registers);
    fclose(file);
}

struct program *decode_kernel(const struct decode_input *input)
{
    struct graph graph = {.input = input, .program = xcalloc(1, sizeof *graph.program)};
    for (size_t i = 0; i < COUNT(passes); i++) {
        passes[i].run(&graph);
        print_if_asked(&graph, passes[i].name, passes[i].run == registers_assign);
    }
    link_blocks(&graph);
    graph_done(&graph);
    return graph.program;
}

void decode_free(struct program *program)
{
    if (!program)
        return;
    for (size_t i = 0; i < program->routine_count; i++)
        free(program->routines[i].saved);
    free(program->routines);
    free(program->ops);
    free(program->sites);
    free(program->inlinings);
    free(program->marks);
    free(program->presets);
    free(program->guards);
    free(program->links);
    free(program->subscripts);
    free(program);
}
