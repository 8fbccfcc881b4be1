/* A breadth-first search lets threads race on purpose:
 *
 *     if (level[v] == now)            the frontier's test
 *         if (level[w] < 0)           a claim: a test,
 *             level[w] = now + 1;     and a store to the same element
 *
 * Several threads may pass the second test, but all then store the same value, so it does not
 * matter who comes first. The first test fails both before and after that store. A race between
 * these accesses gets only a warning.
 *
 * That holds only if it does no harm to pass the test twice. So under a claim's test nothing may be
 * counted or appended, and nothing may record which thread it was. */
#include "checker/decode/claims.h"

#include "checker/base/alloc.h"
#include "checker/machine/address.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HOPS = 8 };

struct claims {
    const struct graph *graph;
    struct numbering *numbering;
    bool *varies;     /* by value: it may differ from thread to thread */
    uint32_t *inside; /* by value: scratch space for counting its uses */
};

/* An address, as the numbers of an array and of an index into it. */
struct element {
    uint64_t array, index;
};

static bool result_varies(const struct claims *claims, const struct op *op)
{
    bool varies = op->kind != OP_COMPUTE && op->kind != OP_LOAD;
    for (unsigned i = 0; i < op->source_count; i++)
        varies |= claims->varies[op->sources[i]];
    /* The same local address is another place in each thread. */
    return varies || (op->kind == OP_LOAD &&
                      address_is_local(claims->graph->values[op->sources[0]].preset.bits));
}

static void find_varying(struct claims *claims)
{
    const struct graph *graph = claims->graph;
    for (size_t i = 0; i < graph->value_count; i++) {
        const struct preset *preset = &graph->values[i].preset;
        bool is_size = preset->bits >= SPECIAL_NTID && preset->bits < SPECIAL_LANE;
        claims->varies[i] = preset->kind == PRESET_SPECIAL && !is_size;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t block = 0; block < graph->block_count; block++) {
            EACH_OP (op, &graph->blocks[block]) {
                for (unsigned i = 0; i < op->result_count && result_varies(claims, op); i++) {
                    changed |= !claims->varies[op->results[i]];
                    claims->varies[op->results[i]] = true;
                }
            }
        }
    }
}

static const struct op *made_in_role(const struct graph *graph, uint32_t value,
                                     enum compute_role role)
{
    const struct op *op = graph_only_definition(graph, value);
    return op && op->kind == OP_COMPUTE && op->variant == role ? op : NULL;
}

/* An array at a constant address has been folded into the access's offset. */
static struct element element_of(const struct claims *claims, const struct op *access)
{
    const struct op *sum = made_in_role(claims->graph, access->sources[0], ROLE_ADD_64);
    uint32_t index = sum ? sum->sources[1] : access->sources[0];
    const struct op *shift = made_in_role(claims->graph, index, ROLE_SHIFT_64);
    return (struct element){
        sum ? numbering_of_value(claims->numbering, sum->sources[0]) : (uint64_t)access->offset,
        numbering_of_value(claims->numbering, shift ? shift->sources[0] : index)};
}

/* Whether all threads have one value, or would have if they all stood on the same level of `array`,
 * as in `level[w] = level[v] + 1`. */
static bool is_common(const struct claims *claims, uint32_t value, uint64_t array, unsigned hops)
{
    const struct op *op = graph_only_definition(claims->graph, value);
    if (!claims->varies[value])
        return true;
    if (op && op->kind == OP_LOAD)
        return element_of(claims, op).array == array;
    bool is_so = op && op->kind == OP_COMPUTE && hops < MOST_HOPS;
    for (unsigned i = 0; is_so && i < op->source_count; i++)
        is_so = is_common(claims, op->sources[i], array, hops + 1);
    return is_so;
}

static bool writes_common(const struct claims *claims, const struct op *op, uint64_t array)
{
    bool is_so = !(op->flags & (OP_ACCUMULATES | OP_COMPLETES_UPDATE | OP_VOLATILE));
    for (unsigned i = 1; is_so && i < op->source_count; i++)
        is_so = is_common(claims, op->sources[i], array, 0);
    return is_so;
}

/* Whether doing the operation once more, in another thread, changes nothing. */
static bool can_repeat(const struct claims *claims, const struct op *op, struct element claimed)
{
    if (op->kind == OP_STORE || op->kind == OP_ATOMIC) {
        bool is_common_place = !claims->varies[op->sources[0]] &&
                               !address_is_local(claims->graph->values[op->sources[0]].preset.bits);
        return (is_common_place || element_of(claims, op).index == claimed.index) &&
               writes_common(claims, op, element_of(claims, op).array);
    }
    return op->kind == OP_COMPUTE || op->kind == OP_LOAD || op->kind == OP_MARK ||
           op->kind == OP_PROBE || op->kind == OP_LEAVE || op->kind == OP_JUMP ||
           op->kind == OP_BRANCH || op->kind == OP_EXIT;
}

static bool can_repeat_all(const struct claims *claims, uint32_t from, uint32_t end,
                           struct element claimed)
{
    for (uint32_t block = from; block < end; block++)
        EACH_OP (op, &claims->graph->blocks[block])
            if (!can_repeat(claims, op, claimed))
                return false;
    return true;
}

/* A value that is made in these blocks and used after them tells the thread that it was there. */
static bool leaves_a_value(const struct claims *claims, uint32_t from, uint32_t end)
{
    const struct graph *graph = claims->graph;
    memset(claims->inside, 0, graph->value_count * sizeof *claims->inside);
    for (uint32_t block = from; block < end; block++)
        EACH_OP (op, &graph->blocks[block])
            for (unsigned i = 0; i < op->source_count; i++)
                claims->inside[op->sources[i]]++;
    for (uint32_t block = from; block < end; block++)
        EACH_OP (op, &graph->blocks[block])
            for (unsigned i = 0; i < op->result_count; i++)
                if (claims->inside[op->results[i]] != graph->values[op->results[i]].uses)
                    return true;
    return false;
}

/* If the thread remembers that it passed the test, as in `changed = true`, then all that it may do
 * afterwards counts as done under the test. */
static bool is_harmless_twice(const struct claims *claims, uint32_t from, uint32_t end,
                              struct element claimed)
{
    const struct graph *graph = claims->graph;
    if (leaves_a_value(claims, from, end)) {
        for (uint32_t loop = graph->blocks[from - 1].loop; loop != NO_BLOCK;
             loop = graph->blocks[loop].outer_loop)
            from = loop;
        end = (uint32_t)graph->block_count;
    }
    return can_repeat_all(claims, from, end, claimed);
}

/* What the loaded value is compared with, or NULL unless that is the same in all threads. */
static const struct preset *common_operand(const struct claims *claims, const struct op *test)
{
    for (unsigned i = 0; i < test->source_count && i < 2; i++)
        if (!claims->varies[test->sources[i]])
            return &claims->graph->values[test->sources[i]].preset;
    return NULL;
}

static void mark_claim(const struct claims *claims, const struct tested_load *tested)
{
    const struct graph *graph = claims->graph;
    uint64_t address = numbering_of_address(claims->numbering, tested->load);
    struct element claimed = element_of(claims, tested->load);
    uint32_t end = graph_end_of_branch(graph, tested->branch_block);
    for (uint32_t block = tested->branch_block + 1; block < end; block++) {
        EACH_OP (op, &graph->blocks[block]) {
            if (op->kind != OP_STORE || numbering_of_address(claims->numbering, op) != address)
                continue;
            if (!is_harmless_twice(claims, tested->branch_block + 1, end, claimed))
                return;
            op->flags |= OP_CLAIMS;
            tested->load->flags |= OP_CLAIMS;
        }
    }
}

/* The frontier is tested against the launch's level, which is no constant. Its neighbours may also
 * be claimed by an atomic, which needs no test of its own. */
static void mark_frontier(const struct claims *claims, const struct tested_load *tested)
{
    const struct graph *graph = claims->graph;
    const char *comparison = tested->test->spelling;
    if (!claims->varies[tested->load->sources[0]] ||
        common_operand(claims, tested->test)->kind == PRESET_CONSTANT ||
        (strncmp(comparison, "setp.eq.", 8) != 0 && strncmp(comparison, "setp.ne.", 8) != 0))
        return;
    struct element own = element_of(claims, tested->load);
    uint32_t end = graph_end_of_branch(graph, tested->branch_block);
    /* A claim that is followed by `break` stands after the loop. */
    uint32_t loop = graph->blocks[tested->branch_block].loop;
    if (loop != NO_BLOCK && end >= graph->blocks[loop].loop_end)
        end = graph_end_of_branch(graph, loop);
    for (uint32_t block = tested->branch_block + 1; block < end; block++) {
        EACH_OP (op, &graph->blocks[block]) {
            bool claims_atomically = op->kind == OP_ATOMIC && writes_common(claims, op, own.array);
            if (!claims_atomically && !(op->kind == OP_STORE && op->flags & OP_CLAIMS))
                continue;
            struct element other = element_of(claims, op);
            if (other.array == own.array && other.index != own.index) {
                op->flags |= OP_CLAIMS;
                tested->load->flags |= OP_CLAIMS;
            }
        }
    }
}

void claims_mark(struct numbering *numbering, const struct tested_load *loads, size_t count)
{
    const struct graph *graph = numbering->graph;
    if (!count)
        return;
    struct claims claims = {graph, numbering, xcalloc(graph->value_count, sizeof(bool)),
                            xcalloc(graph->value_count, sizeof(uint32_t))};
    find_varying(&claims);
    for (size_t i = 0; i < count; i++)
        if (!loads[i].escapes && common_operand(&claims, loads[i].test))
            mark_claim(&claims, &loads[i]);
    for (size_t i = 0; i < count; i++)
        if (common_operand(&claims, loads[i].test))
            mark_frontier(&claims, &loads[i]);
    free(claims.varies);
    free(claims.inside);
}
