/* Puts probes where a check must see a value that no access shows: the index into a row or a
 * member, and the divisor of an integer division. A probe costs as much as any other operation, so
 * there is none where the code shows that the value is right. */
#include "checker/base/alloc.h"
#include "checker/decode/graph.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 16, LONGEST_STEP = 1 << 20 };

static const struct op *computation_of(const struct graph *graph, uint32_t value)
{
    const struct op *op = graph_only_definition(graph, value);
    return op && op->kind == OP_COMPUTE ? op : NULL;
}

static bool is_constant_up_to(const struct graph *graph, uint32_t value, uint64_t most)
{
    return graph_is_constant(graph, value) && graph->values[value].preset.bits <= most;
}

/* Whether `variable` starts at a small constant and only grows, by steps from its `copy`. */
static bool only_counts_up(const struct graph *graph, uint32_t variable, uint32_t copy,
                           uint32_t loop)
{
    uint32_t found = 0;
    /* The first value is given in the block before the loop, and the others in the loop. */
    for (uint32_t block = loop ? loop - 1 : 0; block < graph->blocks[loop].loop_end; block++) {
        EACH_OP (op, &graph->blocks[block]) {
            if (op->kind != OP_COMPUTE || op->variant != ROLE_MOVE || op->results[0] != variable)
                continue;
            const struct op *step = computation_of(graph, op->sources[0]);
            found += is_constant_up_to(graph, op->sources[0], LONGEST_STEP) ||
                     (step && strcmp(step->spelling, "add.s32") == 0 && step->sources[0] == copy &&
                      is_constant_up_to(graph, step->sources[1], LONGEST_STEP));
        }
    }
    return found == graph->values[variable].definitions;
}

/* Whether `index` is the `k` of a loop around `block` such as `for (k = 0; k < count; k++)`. */
static bool is_counter_below(const struct graph *graph, uint32_t index, uint32_t count,
                             uint32_t block)
{
    const struct op *copy = computation_of(graph, index);
    if (!copy || copy->variant != ROLE_MOVE)
        return false;
    for (uint32_t loop = graph->blocks[block].loop; loop != NO_BLOCK;
         loop = graph->blocks[loop].outer_loop) {
        const struct basic_block *head = &graph->blocks[loop];
        const struct op *branch = &head->ops[head->op_count - 1];
        const struct op *test =
            branch->kind == OP_BRANCH ? computation_of(graph, branch->sources[0]) : NULL;
        if (test && loop != block && branch->otherwise >= head->loop_end &&
            strcmp(test->spelling, "setp.lt.s32") == 0 && test->sources[0] == index &&
            is_constant_up_to(graph, test->sources[1], count))
            return only_counts_up(graph, copy->sources[0], index, loop);
    }
    return false;
}

/* `term` is the index times its scale. Mostly the index itself is at hand, in 32 bits. */
static struct op subscript_probe(const struct graph *graph, uint32_t term, uint32_t scale)
{
    const struct op *shift = graph_made_by(graph, term, ROLE_SHIFT_64);
    const struct op *scaling = shift ? shift : graph_made_by(graph, term, ROLE_MULTIPLY_64);
    uint32_t wide = scaling && scale > 1 ? scaling->sources[0] : term;
    const struct op *signed_index = graph_made_by(graph, wide, ROLE_WIDEN_SIGNED);
    const struct op *index =
        signed_index ? signed_index : graph_made_by(graph, wide, ROLE_WIDEN_UNSIGNED);
    return (struct op){OP_PROBE, PROBE_SUBSCRIPT, .source_count = 1,
                       .shape = index ? SHAPE_32 : SHAPE_64,
                       .sources = {index ? index->sources[0] : term}};
}

/* Walks back through the additions that make the address. `&row[count]` is a valid pointer, and so
 * is one before it, so a subscript counts only if the access lies in the element that it names. */
static void probe_subscripts(const struct graph *graph, const struct op *access, uint32_t block,
                             struct basic_block *rebuilt)
{
    uint64_t added = (uint64_t)access->offset;
    const struct op *sum = computation_of(graph, access->sources[0]);
    for (unsigned hops = 0; sum && sum->variant == ROLE_ADD_64 && hops < MOST_HOPS;
         hops++, sum = computation_of(graph, sum->sources[0])) {
        uint32_t term = sum->sources[1];
        if (!sum->target && graph_is_constant(graph, term)) {
            added += graph->values[term].preset.bits;
            continue;
        }
        const struct subscript *subscript =
            sum->target ? &graph->program->subscripts[sum->target - 1] : NULL;
        if (!subscript || added >= subscript->scale || !graph_is_stable(graph, term))
            return;
        struct op probe = subscript_probe(graph, term, subscript->scale);
        probe.target = sum->target;
        probe.site = access->site;
        if (!is_counter_below(graph, probe.sources[0], subscript->count - subscript->first, block))
            *APPEND(rebuilt->ops, rebuilt->op_count) = probe;
    }
}

static bool cannot_be_zero(const struct graph *graph, uint32_t value)
{
    const struct preset *preset = &graph->values[value].preset;
    if (preset->kind == PRESET_SPECIAL)
        return preset->bits >= SPECIAL_NTID && preset->bits < SPECIAL_LANE;
    return preset->kind == PRESET_CONSTANT && preset->bits;
}

static void probe_division(const struct graph *graph, const struct op *op,
                           struct basic_block *rebuilt)
{
    const char *spelling = op->spelling;
    bool divides = strncmp(spelling, "div.", 4) == 0 || strncmp(spelling, "rem.", 4) == 0;
    if (!divides || (spelling[4] != 's' && spelling[4] != 'u') ||
        graph->program->sites[op->site].in_library || cannot_be_zero(graph, op->sources[1]))
        return;
    *APPEND(rebuilt->ops, rebuilt->op_count) =
        (struct op){OP_PROBE,
                    PROBE_DIVISION,
                    .source_count = 2,
                    .shape = op->shape,
                    .width = (uint8_t)(strtoul(spelling + 5, NULL, 10) / 8),
                    .sources = {op->sources[1], op->results[0]},
                    .site = op->site};
}

void probes_place(struct graph *graph)
{
    struct basic_block *rebuilt = xcalloc(graph->block_count, sizeof *rebuilt);
    graph_count_values(graph);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        EACH_OP (op, &graph->blocks[i]) {
            if (op_is_access(op) && graph->program->subscript_count)
                probe_subscripts(graph, op, i, &rebuilt[i]);
            *APPEND(rebuilt[i].ops, rebuilt[i].op_count) = *op;
            if (op->kind == OP_COMPUTE)
                probe_division(graph, op, &rebuilt[i]);
        }
    }
    graph_replace_ops(graph, rebuilt);
}
