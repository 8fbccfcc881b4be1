/* Follows each loaded value through the code, and marks where it can go: to a branch, back to
 * memory, or to an atomic. Whether an atomic is at the address of the load is not decided here,
 * since that can depend on the arguments and the data. The pair only gets a link, and
 * analysis/guards.c compares their real addresses. */
#include "checker/base/alloc.h"
#include "checker/decode/claims.h"
#include "checker/machine/address.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INVARIANT_STEPS = 40, MAX_FOLLOWED = 2000, NEAREST_ATOMICS = 12 };

/* A node of a list of operations. Lists are named by index + 1. */
struct node {
    struct op *op;
    uint32_t block, next;
};

struct intent {
    struct graph *graph;
    struct node *nodes;
    size_t node_count;
    uint32_t *uses; /* by value */
    struct numbering numbering;
    struct node *atomics; /* in the order of the code */
    size_t atomic_count;
    bool has_cas;
    struct table accesses;    /* the number of an address to the accesses made through it */
    struct table local_loads; /* word of local memory to its loads */
    uint32_t *visited, visit; /* by value */
    uint32_t *waiting;
    size_t waiting_count;
    struct tested_load *tested;
    size_t tested_count;
};

/* Where one loaded value goes. */
struct flow {
    bool to_branch, to_loop_branch;
    bool to_loop_exit;    /* a branch that can leave the loop around the load */
    bool escapes;         /* to anything but a branch or a link */
    bool is_written_back; /* by a store, an exchange or an addition at the same address */
    bool is_printed;
    bool is_kept_locally;  /* in local memory, from where we may not see it go on */
    const struct op *test; /* the first comparison */
    uint32_t branch_block; /* of the first branch */
    struct {
        struct op *atomic;
        enum link_kind kind;
    } links[GUARD_MAX_LINKS];
    unsigned link_count;
};

/* False when there is no room for it. */
static bool add_link(struct flow *flow, struct op *atomic, enum link_kind kind)
{
    for (unsigned i = 0; i < flow->link_count; i++)
        if (flow->links[i].atomic == atomic && flow->links[i].kind == kind)
            return true;
    if (flow->link_count == GUARD_MAX_LINKS)
        return false;
    flow->links[flow->link_count].atomic = atomic;
    flow->links[flow->link_count++].kind = kind;
    return true;
}

static bool has_link(const struct flow *flow, enum link_kind kind)
{
    for (unsigned i = 0; i < flow->link_count; i++)
        if (flow->links[i].kind == kind)
            return true;
    return false;
}

static void prepend(struct intent *intent, uint64_t *list, struct op *op, uint32_t block)
{
    *APPEND(intent->nodes, intent->node_count) = (struct node){op, block, (uint32_t)*list};
    *list = intent->node_count;
}

static uint64_t address_key(struct intent *intent, const struct op *op)
{
    return numbering_of_address(&intent->numbering, op);
}

/* The words of local memory that an access always touches; false when they are not known. */
static bool local_words(const struct graph *graph, const struct op *op, uint32_t range[2])
{
    uint64_t address = graph->values[op->sources[0]].preset.bits + (uint64_t)op->offset;
    if (!(op->flags & OP_FIXED_ADDRESS) || !address_is_local(address))
        return false;
    uint32_t start = local_base(address) + (uint32_t)local_offset(address);
    range[0] = start / 4;
    range[1] = range[0] + (op->width * op->elements + 3U) / 4;
    return true;
}

static void index_op(struct intent *intent, struct op *op, uint32_t block)
{
    uint32_t words[2];
    for (unsigned i = 0; i < op->source_count; i++) {
        uint64_t list = intent->uses[op->sources[i]];
        prepend(intent, &list, op, block);
        intent->uses[op->sources[i]] = (uint32_t)list;
    }
    if (!op_is_access(op))
        return;
    if (graph_is_constant(intent->graph, op->sources[0]))
        op->flags |= OP_FIXED_ADDRESS;
    if (op->kind == OP_STORE && op->elements == 1 &&
        graph_is_constant(intent->graph, op->sources[1]))
        op->flags |= OP_STORES_CONSTANT;
    if (op->kind == OP_ATOMIC) {
        *APPEND(intent->atomics, intent->atomic_count) = (struct node){op, block, 0};
        intent->has_cas |= op->variant == ATOMIC_CAS;
    }
    if (!local_words(intent->graph, op, words))
        prepend(intent, table_slot(&intent->accesses, address_key(intent, op)), op, block);
    else if (op->kind == OP_LOAD)
        for (uint32_t word = words[0]; word < words[1]; word++)
            prepend(intent, table_slot(&intent->local_loads, word), op, block);
}

static void reach_results(struct intent *intent, const struct op *op)
{
    for (unsigned i = 0; i < op->result_count; i++) {
        if (intent->visited[op->results[i]] != intent->visit) {
            intent->visited[op->results[i]] = intent->visit;
            intent->waiting[intent->waiting_count++] = op->results[i];
        }
    }
}

static bool is_in_loop(const struct graph *graph, uint32_t block, uint32_t loop)
{
    return loop != NO_BLOCK && block >= loop && block < graph->blocks[loop].loop_end;
}

static bool leaves_loop(const struct graph *graph, const struct node *branch, uint32_t loop)
{
    return is_in_loop(graph, branch->block, loop) &&
           !(is_in_loop(graph, branch->op->target, loop) &&
             is_in_loop(graph, branch->op->otherwise, loop));
}

static void follow_into_access(struct intent *intent, const struct op *load, uint32_t value,
                               struct op *op, struct flow *flow)
{
    bool overwrites =
        op->kind == OP_STORE || op->variant == ATOMIC_EXCHANGE || op->flags & OP_ACCUMULATES;
    if (op->sources[0] == value) {
        flow->escapes = true;
    } else if (overwrites) {
        bool is_same = address_key(intent, op) == address_key(intent, load);
        flow->escapes = true;
        flow->is_written_back |= is_same;
        if (is_same && op->kind == OP_STORE)
            op->flags |= OP_COMPLETES_UPDATE;
    } else {
        bool is_expected = op->variant == ATOMIC_CAS && op->sources[1] == value;
        flow->escapes |= op->kind != OP_ATOMIC ||
                         !add_link(flow, op, is_expected ? LINK_COMPARED : LINK_OPERAND);
    }
}

static void follow_use(struct intent *intent, const struct node *load, uint32_t value,
                       const struct node *use, struct flow *flow)
{
    const struct graph *graph = intent->graph;
    struct op *op = use->op;
    uint32_t words[2];
    if (op->kind == OP_BRANCH) {
        flow->branch_block = flow->to_branch ? flow->branch_block : use->block;
        flow->to_branch = true;
        flow->to_loop_branch |= is_in_loop(graph, use->block, graph->blocks[load->block].loop);
        flow->to_loop_exit |= leaves_loop(graph, use, graph->blocks[load->block].loop);
    } else if (op->kind == OP_STORE && local_words(graph, op, words)) {
        *(op->flags & OP_FOR_PRINTING ? &flow->is_printed : &flow->is_kept_locally) = true;
        for (uint32_t word = words[0]; word < words[1]; word++)
            for (uint64_t at = table_get(&intent->local_loads, word); at;
                 at = intent->nodes[at - 1].next)
                reach_results(intent, intent->nodes[at - 1].op);
    } else if (op_is_access(op)) {
        follow_into_access(intent, load->op, value, op, flow);
    } else {
        flow->escapes |= op->kind == OP_SERVICE || graph->values[op->results[0]].crosses_calls;
        if (!flow->test && op->kind == OP_COMPUTE && op->shape == SHAPE_PREDICATE)
            flow->test = op;
        reach_results(intent, op);
    }
}

/* With `until_used`, stops as soon as the value has an effect and can no longer be a guard. */
static struct flow follow(struct intent *intent, const struct node *load, bool until_used)
{
    struct flow flow = {0};
    intent->visit++;
    intent->waiting_count = 0;
    reach_results(intent, load->op);
    for (size_t next = 0; next < intent->waiting_count; next++) {
        uint32_t value = intent->waiting[next];
        for (uint32_t at = intent->uses[value]; at; at = intent->nodes[at - 1].next)
            follow_use(intent, load, value, &intent->nodes[at - 1], &flow);
        flow.escapes |= next == MAX_FOLLOWED;
        if (next == MAX_FOLLOWED ||
            (until_used && (flow.escapes || (flow.to_branch && !intent->atomic_count))))
            break;
    }
    return flow;
}

static bool is_defined_in(const struct graph *graph, uint32_t value, uint32_t loop)
{
    for (uint32_t block = loop; block < graph->blocks[loop].loop_end; block++)
        EACH_OP (op, &graph->blocks[block])
            for (unsigned i = 0; i < op->result_count; i++)
                if (op->results[i] == value)
                    return true;
    return false;
}

static bool is_invariant(const struct graph *graph, uint32_t value, uint32_t loop, unsigned *steps)
{
    const struct op *op = graph_only_definition(graph, value);
    if (graph->values[value].preset.kind != PRESET_NONE || !is_defined_in(graph, value, loop))
        return true;
    if (!op || (op->kind != OP_COMPUTE && op->kind != OP_LOAD) || ++*steps > MAX_INVARIANT_STEPS)
        return false;
    for (unsigned i = 0; i < op->source_count; i++)
        if (!is_invariant(graph, op->sources[i], loop, steps))
            return false;
    return true;
}

static bool stands_before(const struct node *first, const struct node *second)
{
    return first->block != second->block ? first->block < second->block : first->op < second->op;
}

static bool has_barrier_between(const struct graph *graph, const struct node *first,
                                const struct node *second)
{
    for (uint32_t block = first->block; block <= second->block; block++) {
        EACH_OP (op, &graph->blocks[block]) {
            struct node here = {op, block, 0};
            if (op->kind == OP_BARRIER && stands_before(first, &here) &&
                stands_before(&here, second))
                return true;
        }
    }
    return false;
}

/* `if (mine > *best) atomicExch(best, mine)` does not test again, so a better value is lost. */
static bool trusts_test(struct intent *intent, const struct op *atomic, const struct op *test)
{
    const struct graph *graph = intent->graph;
    if (!test || atomic->variant != ATOMIC_EXCHANGE || graph->values[atomic->results[0]].uses ||
        graph_is_constant(graph, atomic->sources[1]))
        return false;
    for (unsigned i = 0; i < test->source_count; i++)
        if (numbering_of_value(&intent->numbering, test->sources[i]) ==
            numbering_of_value(&intent->numbering, atomic->sources[1]))
            return true;
    return false;
}

/* The blocks after a branch, up to `end`, where its two ways have joined. */
struct decided {
    uint32_t branch, end;
    unsigned sums; /* the atomics in them that count or add up */
};

static struct decided decided_by(const struct graph *graph, uint32_t branch)
{
    struct decided decided = {branch, graph_end_of_branch(graph, branch), 0};
    for (uint32_t block = branch + 1; block < decided.end; block++)
        EACH_OP (op, &graph->blocks[block])
            decided.sums += (op->flags & OP_ACCUMULATES) != 0;
    return decided;
}

/* An old value makes the test pass when it should not. That is harmless if it only runs the atomic
 * in vain. If the test also decides that something is counted, the atomic must be able to repeat
 * the test: it stands under the test, and its result is used. */
static void link_to_tested(struct intent *intent, const struct node *load, struct flow *flow,
                           const struct decided *decided, const struct node *atomic)
{
    const struct graph *graph = intent->graph;
    struct op *op = atomic->op;
    bool is_used = graph->values[op->results[0]].uses;
    bool is_inside = atomic->block > decided->branch && atomic->block < decided->end;
    bool waits = graph->blocks[decided->branch].loop != graph->blocks[atomic->block].loop;
    bool decides_a_sum = decided->sums > (is_inside && op->flags & OP_ACCUMULATES);
    if (decides_a_sum ? !(is_used && (is_inside || waits)) : !(is_used || is_inside || waits))
        return;
    if (trusts_test(intent, op, flow->test)) {
        flow->is_written_back |= address_key(intent, op) == address_key(intent, load->op);
        add_link(flow, op, LINK_TRUSTED);
    } else {
        bool only_counts = op->flags & OP_ACCUMULATES && !is_used;
        enum link_kind decides = only_counts ? LINK_COUNTS : LINK_DECIDES;
        add_link(flow, op, is_inside ? decides : LINK_PRECEDES);
    }
}

/* The atomic comes next, or it takes a lock and the loop around both goes back to it. */
static void link_test(struct intent *intent, const struct node *load, struct flow *flow)
{
    const struct graph *graph = intent->graph;
    struct decided decided = decided_by(graph, flow->branch_block);
    size_t next = 0;
    while (next < intent->atomic_count && !stands_before(load, &intent->atomics[next]))
        next++;
    for (size_t i = next; i < intent->atomic_count && i < next + NEAREST_ATOMICS; i++)
        if (!has_barrier_between(graph, load, &intent->atomics[i]))
            link_to_tested(intent, load, flow, &decided, &intent->atomics[i]);
    for (size_t i = next; i-- > 0 && i + NEAREST_ATOMICS >= next;) {
        const struct node *atomic = &intent->atomics[i];
        if (atomic->op->variant != ATOMIC_UPDATE &&
            is_in_loop(graph, load->block, graph->blocks[atomic->block].loop))
            link_to_tested(intent, load, flow, &decided, atomic);
    }
}

/* Whether a loop goes on until a load from the swap's address sees what it wants. */
static bool is_read_again(struct intent *intent, const struct op *swap)
{
    for (uint64_t at = table_get(&intent->accesses, address_key(intent, swap)); at;
         at = intent->nodes[at - 1].next) {
        const struct node *read = &intent->nodes[at - 1];
        if (read->op->kind != OP_STORE && follow(intent, read, false).to_loop_exit)
            return true;
    }
    return false;
}

/*     old = *total;  atomicCAS(total, old, old + 1);
 *
 * A CAS finds out whether the value that it expects is old. But here nothing looks at its answer,
 * so a refused update is lost. After `if (old == EMPTY)` that is the idea: the first thread wins.
 */
static void mark_swaps_without_retry(struct intent *intent, struct flow *flow)
{
    const struct graph *graph = intent->graph;
    const struct op *test = flow->test;
    bool wants_empty = test &&
                       (strncmp(test->spelling, "setp.eq", strlen("setp.eq")) == 0 ||
                        strncmp(test->spelling, "setp.ne", strlen("setp.ne")) == 0) &&
                       graph->values[test->sources[1]].preset.kind != PRESET_NONE;
    for (unsigned i = 0; i < flow->link_count && !wants_empty; i++) {
        const struct op *swap = flow->links[i].atomic;
        if (flow->links[i].kind == LINK_COMPARED && !graph->values[swap->results[0]].uses &&
            !graph_is_constant(graph, swap->sources[2]) && !is_read_again(intent, swap))
            flow->links[i].kind = LINK_NOT_RETRIED;
    }
}

/* The same after an atomic read, which races with nothing. So only a swap that really fails shows
 * the mistake; see analysis/lost_swaps.c. */
static void mark_updates_without_retry(struct intent *intent, const struct flow *flow)
{
    for (size_t i = 0; i < intent->atomic_count && has_link(flow, LINK_COMPARED); i++) {
        const struct node *swap = &intent->atomics[i];
        unsigned links = 0; /* the value is the one expected, and goes into the new one too */
        for (unsigned k = 0; k < flow->link_count; k++)
            links += flow->links[k].atomic == swap->op;
        if (links < 2)
            continue;
        struct flow answer = follow(intent, swap, true);
        if (!answer.escapes && !answer.to_branch && !answer.link_count &&
            !is_read_again(intent, swap->op))
            swap->op->flags |= OP_DROPS_UPDATE;
    }
}

static void add_guard(struct program *program, struct op *load, const struct flow *flow)
{
    uint32_t guard = (uint32_t)program->guard_count;
    *APPEND(program->guards, program->guard_count) =
        (struct guard){(uint32_t)program->link_count, flow->link_count, flow->escapes};
    load->target = guard + 1;
    for (unsigned i = 0; i < flow->link_count; i++) {
        struct op *atomic = flow->links[i].atomic;
        *APPEND(program->links, program->link_count) =
            (struct guard_link){flow->links[i].kind, guard, atomic->target};
        atomic->target = (uint32_t)program->link_count;
    }
}

/* A look at the flag before or after the loop belongs to the same wait. */
static void mark_polls(struct intent *intent, const struct op *poll)
{
    for (uint64_t at = table_get(&intent->accesses, address_key(intent, poll)); at;
         at = intent->nodes[at - 1].next) {
        struct op *op = intent->nodes[at - 1].op;
        if (op == poll || (op->kind == OP_LOAD && op->flags & OP_VOLATILE))
            op->flags |= OP_POLLS;
        else if (op->kind == OP_STORE)
            op->flags |= OP_WRITES_FLAG;
    }
}

/*     if (dist[u] + w < dist[v]) atomicMin(&dist[v], dist[u] + w);
 *
 * Searches for shortest paths read an element while other threads lower it. An old value only gives
 * a weaker bound, which a later launch improves. So a race between these gets only a warning. */
static void mark_relaxation(struct intent *intent, const struct op *load, const struct flow *flow)
{
    for (unsigned i = 0; i < flow->link_count && !flow->escapes; i++) {
        struct op *atomic = flow->links[i].atomic;
        if (flow->links[i].kind != LINK_OPERAND || atomic->variant != ATOMIC_UPDATE ||
            (load->flags | atomic->flags) & OP_FIXED_ADDRESS)
            continue;
        atomic->flags |= OP_RELAXES;
        for (uint64_t at = table_get(&intent->accesses, address_key(intent, load)); at;
             at = intent->nodes[at - 1].next) {
            const struct node *read = &intent->nodes[at - 1];
            if (read->op->kind == OP_LOAD && !follow(intent, read, true).escapes)
                read->op->flags |= OP_RELAXES;
        }
    }
}

static bool counts_one(const struct graph *graph, const struct op *op)
{
    return op->flags & OP_ADDS_WORD && !graph->values[op->results[0]].uses &&
           graph_is_constant(graph, op->sources[1]) &&
           graph->values[op->sources[1]].preset.bits == 1;
}

static void mark_read(struct intent *intent, const struct node *read)
{
    struct graph *graph = intent->graph;
    struct op *op = read->op;
    bool may_poll = op->flags & (OP_VOLATILE | OP_STRONG);
    const struct node *latest =
        &intent->nodes[table_get(&intent->accesses, address_key(intent, op)) - 1];
    struct flow flow = follow(intent, read, !may_poll && !latest->next && !intent->has_cas);
    unsigned steps = 0;
    if (flow.escapes || flow.to_branch || flow.link_count)
        op->flags |= OP_MATTERS;
    else if (op->kind == OP_LOAD && flow.is_printed && !flow.is_kept_locally)
        op->flags |= OP_FOR_PRINTING;
    if (counts_one(graph, op))
        op->flags |= OP_COUNTS_ONE;
    /* The last block to finish learns that from a counter, often by way of a shared flag. */
    if (may_poll && flow.test)
        graph->program->waits_on_memory = true;
    if (may_poll && flow.to_loop_branch &&
        is_invariant(graph, op->sources[0], graph->blocks[read->block].loop, &steps))
        mark_polls(intent, op);
    if (op->flags & OP_STRONG) {
        mark_updates_without_retry(intent, &flow);
        return;
    }
    if (flow.to_branch && flow.test && !may_poll && !graph->program->sites[op->site].in_library)
        *APPEND(intent->tested, intent->tested_count) =
            (struct tested_load){op, flow.test, flow.branch_block, flow.escapes};
    mark_swaps_without_retry(intent, &flow);
    mark_relaxation(intent, op, &flow);
    if (flow.to_branch && !flow.escapes && intent->atomic_count)
        link_test(intent, read, &flow);
    if (flow.escapes ? has_link(&flow, LINK_COMPARED) || has_link(&flow, LINK_NOT_RETRIED)
                     : flow.link_count > 0)
        add_guard(graph->program, op, &flow);
    if (flow.is_written_back)
        op->flags |= OP_UPDATES;
}

/* printf gets the address of its arguments in local memory. They are stored just before the call,
 * from the first to the last. */
static void mark_printed_arguments(const struct graph *graph, struct op *first, struct op *call)
{
    if (!graph_is_constant(graph, call->sources[1]))
        return;
    uint64_t arguments = graph->values[call->sources[1]].preset.bits;
    struct op *start = call;
    for (struct op *op = call; start == call && op > first && op[-1].kind != OP_SERVICE;) {
        op--;
        if (op->kind == OP_STORE && op->flags & OP_FIXED_ADDRESS &&
            graph->values[op->sources[0]].preset.bits + (uint64_t)op->offset == arguments)
            start = op;
    }
    for (uint32_t words[2]; start < call; start++) {
        if (start->kind == OP_STORE && local_words(graph, start, words))
            start->flags |= OP_FOR_PRINTING;
    }
}

void intent_mark(struct graph *graph)
{
    struct intent intent = {.graph = graph,
                            .nodes = xmalloc(sizeof *intent.nodes),
                            .uses = xcalloc(graph->value_count, sizeof *intent.uses),
                            .numbering = {graph, xcalloc(graph->value_count, sizeof(uint64_t))},
                            .visited = xcalloc(graph->value_count, sizeof *intent.visited),
                            .waiting = xcalloc(graph->value_count, sizeof *intent.waiting)};
    uint32_t words[2];
    graph_count_values(graph);
    for (uint32_t block = 0; block < graph->block_count; block++)
        EACH_OP (op, &graph->blocks[block]) {
            index_op(&intent, op, block);
            if (op->kind == OP_SERVICE && op->variant == SERVICE_PRINTF)
                mark_printed_arguments(graph, graph->blocks[block].ops, op);
        }
    for (uint32_t block = 0; block < graph->block_count; block++)
        EACH_OP (op, &graph->blocks[block])
            if ((op->kind == OP_LOAD || op->kind == OP_ATOMIC) && !local_words(graph, op, words))
                mark_read(&intent, &(struct node){op, block, 0});
    claims_mark(&intent.numbering, intent.tested, intent.tested_count);
    free(intent.tested);
    free(intent.nodes);
    free(intent.uses);
    free(intent.numbering.by_value);
    free(intent.atomics);
    free(intent.visited);
    free(intent.waiting);
    table_done(&intent.accesses);
    table_done(&intent.local_loads);
}
