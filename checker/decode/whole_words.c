/* A word of which only some bytes are written may be a struct with its padding, on its way from one
 * place to another. It may also be a counter of which `cudaMemset(counter, 0, 1)` cleared one byte.
 * What follows the load tells them apart: this pass marks the loads whose value goes into
 * arithmetic or a comparison, where every byte counts. */
#include "checker/base/alloc.h"
#include "checker/decode/graph.h"

#include <stdlib.h>
#include <string.h>

/* The type that a spelling ends in is that of the sources. A conversion from a narrower type picks
 * a part of the word, as a mask or a shift does. */
static unsigned bytes_worked_on(const struct op *op)
{
    static const char *const opcodes[] = {"add.", "sub.", "mul.",  "mad.", "fma.", "div.", "rem.",
                                          "min.", "max.", "setp.", "neg.", "abs.", "cvt.", "sqrt."};
    if (op->kind == OP_ATOMIC)
        return op->flags & OP_ACCUMULATES ? op->width : 0;
    if (op->kind != OP_COMPUTE)
        return 0;
    bool narrows = strncmp(op->spelling, "cvt.u", 5) == 0 && op->variant != ROLE_WIDEN_UNSIGNED;
    for (size_t i = 0; i < COUNT(opcodes) && !narrows; i++)
        if (strncmp(op->spelling, opcodes[i], strlen(opcodes[i])) == 0)
            return (unsigned)strtoul(strrchr(op->spelling, '.') + 2, NULL, 10) / 8;
    return 0;
}

/* Backwards, so that what is known of a copy reaches the value that it copies. */
static void find_uses(const struct graph *graph, uint8_t *bytes_used)
{
    for (size_t block = graph->block_count; block-- > 0;) {
        for (size_t i = graph->blocks[block].op_count; i-- > 0;) {
            const struct op *op = &graph->blocks[block].ops[i];
            bool copies = op->kind == OP_COMPUTE && op->variant == ROLE_MOVE;
            unsigned bytes = copies ? bytes_used[op->results[0]] : bytes_worked_on(op);
            for (unsigned k = 0; k < op->source_count; k++)
                if (bytes > bytes_used[op->sources[k]])
                    bytes_used[op->sources[k]] = (uint8_t)bytes;
        }
    }
}

void whole_words_mark(struct graph *graph)
{
    uint8_t *bytes_used = xcalloc(graph->value_count, sizeof *bytes_used);
    find_uses(graph, bytes_used);
    for (size_t block = 0; block < graph->block_count; block++) {
        EACH_OP (op, &graph->blocks[block]) {
            bool is_number =
                op->kind == OP_LOAD && op->width > 1 && !graph->program->sites[op->site].in_library;
            for (unsigned i = 0; is_number && i < op->result_count; i++)
                is_number = op->flags & OP_FLOAT || bytes_used[op->results[i]] >= op->width;
            if (is_number || (op->kind == OP_ATOMIC && op->variant == ATOMIC_UPDATE))
                op->flags |= OP_READS_NUMBER;
        }
    }
    free(bytes_used);
}
