/* `mbarrier`, which cuda::barrier is made of. Its state is one word of shared memory, so arriving
 * is an atomic that releases and testing is a load that acquires. */
#include "checker/decode/lower.h"

#define COUNT_MASK 0xFFFFFULL
#define PHASE (1ULL << 63)

/* The word holds the arrivals still pending, above them the arrivals expected, and the phase. */
enum { EXPECTED_SHIFT = 20 };

static uint64_t arrive(uint64_t state, uint64_t count, uint64_t drops)
{
    state -= drops ? count << EXPECTED_SHIFT : 0;
    if ((state & COUNT_MASK) > count)
        return state - count;
    return ((state ^ PHASE) & ~COUNT_MASK) | (state >> EXPECTED_SHIFT & COUNT_MASK);
}

static struct op new_access(struct lowering *lowering, enum op_kind kind, uint32_t flags,
                            size_t address)
{
    struct op op = {kind, .shape = SHAPE_64, .width = 8, .elements = 1, .flags = flags};
    lower_address(lowering, &op, lower_operand(lowering, address), lower_take_space(lowering));
    if (kind != OP_STORE)
        op.results[op.result_count++] = graph_value(lowering->graph, SHAPE_64);
    return op;
}

static uint32_t emit_arrival(struct lowering *lowering, size_t address, uint32_t count, bool drops)
{
    struct op op = new_access(lowering, OP_ATOMIC, OP_STRONG | OP_RELEASES, address);
    op.combine[0] = op.combine[1] = arrive;
    op.sources[op.source_count++] = count;
    op.sources[op.source_count++] = lower_constant(lowering, SHAPE_64, drops);
    lower_emit(lowering, op);
    return op.results[0];
}

static void lower_init(struct lowering *lowering)
{
    struct op op = new_access(lowering, OP_STORE, 0, 0);
    uint32_t both = lower_constant(lowering, SHAPE_64, 1 + (1ULL << EXPECTED_SHIFT));
    op.sources[op.source_count++] =
        lower_compute(lowering, "mul.lo.u64", lower_read_at(lowering, 1, SHAPE_64), both);
    lower_emit(lowering, op);
}

/* A phase is over once the barrier's phase bit differs from the one given. */
static void lower_test(struct lowering *lowering)
{
    struct op op = new_access(lowering, OP_LOAD, OP_STRONG | OP_ACQUIRES, 1);
    uint32_t given = lower_read_at(lowering, 2, SHAPE_64);
    if (lower_take(lowering, "parity"))
        given = lower_compute(lowering, "shl.b64", given, lower_constant(lowering, SHAPE_32, 63));
    lower_emit(lowering, op);
    uint32_t differing = lower_compute(lowering, "xor.b64", op.results[0], given);
    lower_write(lowering, lower_operand(lowering, 0),
                lower_compute(lowering, "setp.lt.s64", differing, 0), false);
}

void lower_mbarrier(struct lowering *lowering)
{
    bool drops = lower_take(lowering, "arrive_drop");
    lower_take(lowering, "b64");
    lower_take(lowering, "noComplete");
    if (drops || lower_take(lowering, "arrive")) {
        uint32_t count = lowering->instruction->operand_count > 2
                             ? lower_read_at(lowering, 2, SHAPE_64)
                             : lower_constant(lowering, SHAPE_64, 1);
        lower_write(lowering, lower_operand(lowering, 0), emit_arrival(lowering, 1, count, drops),
                    false);
    } else if (lower_take(lowering, "init")) {
        lower_init(lowering);
    } else if (lower_take(lowering, "test_wait")) {
        lower_test(lowering);
    } else if (lower_take(lowering, "pending_count")) {
        uint32_t mask = lower_constant(lowering, SHAPE_64, COUNT_MASK);
        lower_write(lowering, lower_operand(lowering, 0),
                    lower_compute(lowering, "and.b64", lower_read_at(lowering, 1, SHAPE_64), mask),
                    false);
    } else if (lower_take(lowering, "inval")) {
        lower_take_space(lowering);
    } else {
        lower_refuse(lowering);
    }
}

/* The data has already moved. Without `noinc` the arrival was announced first, so it cancels. */
void lower_copies_arrive(struct lowering *lowering)
{
    lower_take(lowering, "arrive");
    lower_take(lowering, "b64");
    emit_arrival(lowering, 0, lower_constant(lowering, SHAPE_64, lower_take(lowering, "noinc")),
                 false);
}
