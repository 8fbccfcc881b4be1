/* Folds the arithmetic of `array[i]` and `array[i][j]` into the access. Unoptimised code spends
 * three 64-bit operations on each index; folded, the lanes' offsets are one pass in 32 bits. */
#include "checker/decode/graph.h"
#include "checker/machine/address.h"

enum { MAX_SCALE = 1 << 20, MAX_SUM_DEPTH = 4 };

/* base + offset + each index times its scale */
struct address {
    uint32_t base; /* a kernel parameter, or the constant 0 */
    uint64_t offset;
    uint32_t indexes[OP_MAX_INDEXES];
    struct op_index terms[OP_MAX_INDEXES];
    uint8_t count;
};

static bool add_index(const struct graph *graph, struct address *address, uint32_t value,
                      uint64_t scale)
{
    const struct op *signed_index = graph_made_by(graph, value, ROLE_WIDEN_SIGNED);
    const struct op *index =
        signed_index ? signed_index : graph_made_by(graph, value, ROLE_WIDEN_UNSIGNED);
    if (!index || address->count == OP_MAX_INDEXES || !scale || scale > MAX_SCALE)
        return false;
    address->indexes[address->count] = index->sources[0];
    address->terms[address->count++] =
        (struct op_index){(uint32_t)scale, .is_signed = signed_index != NULL};
    return true;
}

static bool add_term(const struct graph *graph, struct address *address, uint32_t value,
                     unsigned depth)
{
    const struct preset *preset = &graph->values[value].preset;
    const struct op *sum = graph_made_by(graph, value, ROLE_ADD_64);
    const struct op *shift = graph_made_by(graph, value, ROLE_SHIFT_64);
    const struct op *scaling = shift ? shift : graph_made_by(graph, value, ROLE_MULTIPLY_64);
    if (preset->kind == PRESET_CONSTANT) {
        address->offset += preset->bits;
        return true;
    }
    if (preset->kind == PRESET_PARAMETER && !address->base) {
        address->base = value;
        return true;
    }
    if (sum)
        return depth < MAX_SUM_DEPTH && add_term(graph, address, sum->sources[0], depth + 1) &&
               add_term(graph, address, sum->sources[1], depth + 1);
    if (!scaling || !graph_is_constant(graph, scaling->sources[1]))
        return add_index(graph, address, value, 1);
    uint64_t factor = graph->values[scaling->sources[1]].preset.bits;
    if (shift && factor >= 64)
        return false;
    return add_index(graph, address, scaling->sources[0], shift ? 1ULL << factor : factor);
}

/* An access that now holds an index takes over the probe of it, which stands just before. Local
 * memory has no event that a check can choose, so there the probe stays. */
static void absorb_probes(const struct basic_block *block, struct op *access)
{
    if (!access->sources[0] && address_is_local((uint64_t)access->offset))
        return;
    for (size_t at = (size_t)(access - block->ops); at > 0; at--) {
        struct op *probe = &block->ops[at - 1];
        if (probe->kind != OP_PROBE || probe->variant != PROBE_SUBSCRIPT)
            return;
        for (unsigned i = 0; i < access->index_count && probe->target; i++) {
            uint32_t index = access->sources[access->source_count - access->index_count + i];
            if (index == probe->sources[0] && !access->indexes[i].subscript) {
                access->indexes[i].subscript = (uint16_t)probe->target;
                probe->target = 0;
            }
        }
    }
}

void addresses_fold(struct graph *graph)
{
    graph_count_values(graph);
    for (size_t i = 0; i < graph->block_count; i++) {
        EACH_OP (op, &graph->blocks[i]) {
            struct address address = {.offset = (uint64_t)op->offset};
            if (!op_is_access(op) || !add_term(graph, &address, op->sources[0], 0) ||
                !address.count)
                continue;
            op->sources[0] = address.base;
            op->offset = (int64_t)address.offset;
            op->index_count = address.count;
            for (unsigned k = 0; k < address.count; k++) {
                op->sources[op->source_count++] = address.indexes[k];
                op->indexes[k] = address.terms[k];
            }
            absorb_probes(&graph->blocks[i], op);
        }
    }
    simplify_remove_dead_ops(graph);
}
