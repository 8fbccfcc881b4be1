/* Prints one operation to a line, after the line of the source that it is blamed on:
 *
 *     block 0:
 *       line 3    v7 = add.s32 v5, 1
 *       line 3    store parameter+0, v7, special2 (1 x 4 bytes, offset 0, last indexes times 4)
 *
 * `v7` is a value, `special2` an `enum special`, and `r128` a byte offset in a warp's registers. */
#include "checker/decode/print.h"

#include <inttypes.h>

static const char *name_of(const struct op *op)
{
    static const char *const names[] = {[OP_SPECIAL] = "special",
                                        [OP_UNDEFINED] = "undefined",
                                        [OP_LOAD] = "load",
                                        [OP_STORE] = "store",
                                        [OP_ATOMIC] = "atomic",
                                        [OP_FENCE] = "fence",
                                        [OP_COLLECTIVE] = "collective",
                                        [OP_BARRIER] = "barrier",
                                        [OP_MATRIX] = "matrix",
                                        [OP_TEXTURE] = "texture",
                                        [OP_SERVICE] = "service",
                                        [OP_LEAVE] = "leave",
                                        [OP_MARK] = "mark",
                                        [OP_PROBE] = "probe",
                                        [OP_CALL] = "call",
                                        [OP_JUMP] = "jump",
                                        [OP_BRANCH] = "branch",
                                        [OP_RETURN] = "return",
                                        [OP_EXIT] = "exit",
                                        [OP_TRAP] = "trap",
                                        [OP_UNSUPPORTED] = "unsupported"};
    return op->kind == OP_COMPUTE ? op->spelling : names[op->kind];
}

static void print_operand(FILE *stream, const struct graph *graph, uint32_t operand,
                          bool has_registers)
{
    const struct preset *preset = has_registers ? NULL : &graph->values[operand].preset;
    if (!preset)
        fprintf(stream, "r%" PRIu32, operand);
    else if (preset->kind == PRESET_CONSTANT)
        fprintf(stream, preset->bits > UINT16_MAX ? "0x%" PRIx64 : "%" PRIu64, preset->bits);
    else if (preset->kind == PRESET_PARAMETER)
        fprintf(stream, "parameter+%" PRIu64, preset->bits);
    else if (preset->kind == PRESET_SPECIAL)
        fprintf(stream, "special%" PRIu64, preset->bits);
    else
        fprintf(stream, "v%" PRIu32, operand);
}

static void print_details(FILE *stream, const struct op *op)
{
    if (op_is_access(op)) {
        fprintf(stream, " (%u x %u bytes, offset %" PRId64, op->elements, op->width, op->offset);
        for (unsigned i = 0; i < op->index_count; i++)
            fprintf(stream, "%s %" PRIu32, i ? " and" : ", last indexes times",
                    op->indexes[i].scale);
        fputc(')', stream);
    } else if (op->kind == OP_BRANCH) {
        fprintf(stream, " to block %" PRIu32 ", else %" PRIu32, op->target, op->otherwise);
    } else if (op->kind == OP_JUMP || op->kind == OP_CALL) {
        fprintf(stream, " to %s %" PRIu32, op->kind == OP_JUMP ? "block" : "routine", op->target);
    } else if (op->kind == OP_TRAP || op->kind == OP_UNSUPPORTED) {
        fprintf(stream, " %s", op->name);
    }
    if (op->kind != OP_COMPUTE && op->variant)
        fprintf(stream, " variant %u", op->variant);
    if (op->flags)
        fprintf(stream, " flags 0x%" PRIx32, op->flags);
}

static void print_op(FILE *stream, const struct graph *graph, const struct op *op,
                     bool has_registers)
{
    fprintf(stream, "  line %-4" PRIu32 " ", graph->program->sites[op->site].line);
    for (unsigned i = 0; i < op->result_count; i++) {
        print_operand(stream, graph, op->results[i], has_registers);
        fputs(i + 1 < op->result_count ? ", " : " = ", stream);
    }
    fputs(name_of(op), stream);
    for (unsigned i = 0; i < op->source_count; i++) {
        fputs(i ? ", " : " ", stream);
        print_operand(stream, graph, op->sources[i], has_registers);
    }
    print_details(stream, op);
    fputc('\n', stream);
}

void print_graph(FILE *stream, const struct graph *graph, bool has_registers)
{
    for (size_t i = 0; i < graph->block_count; i++) {
        if (graph->blocks[i].op_count)
            fprintf(stream, "block %zu:\n", i);
        EACH_OP (op, &graph->blocks[i])
            print_op(stream, graph, op, has_registers);
    }
}
