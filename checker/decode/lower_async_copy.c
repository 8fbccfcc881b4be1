/* `cp.async`, from global to shared memory. The data moves at once, by a load and a store. Commits
 * and waits become probes, from which analysis/async_copies.c knows when the copy is really over.
 */
#include "checker/decode/lower.h"

enum { DESTINATION, SOURCE, COPY_SIZE, SOURCE_SIZE }; /* the operands */

/* `bytes` is 1, or a multiple of 4. */
static struct op new_access(struct lowering *lowering, enum op_kind kind, unsigned offset,
                            unsigned bytes)
{
    uint8_t width = bytes < 4 ? 1 : 4;
    struct op op = {kind, .shape = SHAPE_32, .width = width, .elements = (uint8_t)(bytes / width)};
    if (kind == OP_LOAD)
        lower_address(lowering, &op, lower_operand(lowering, SOURCE), PTX_GLOBAL);
    else
        lower_address(lowering, &op, lower_operand(lowering, DESTINATION), PTX_SHARED);
    op.offset = (int64_t)((uint64_t)op.offset + offset);
    op.flags |= kind == OP_STORE ? OP_ASYNCHRONOUS : 0;
    lowering->graph->program->copies_asynchronously = true;
    return op;
}

static void emit_copy(struct lowering *lowering, unsigned offset, unsigned bytes)
{
    struct op load = new_access(lowering, OP_LOAD, offset, bytes);
    struct op store = new_access(lowering, OP_STORE, offset, bytes);
    while (load.result_count < load.elements) {
        uint32_t value = graph_value(lowering->graph, SHAPE_32);
        load.results[load.result_count++] = value;
        store.sources[store.source_count++] = value;
    }
    lower_emit(lowering, load);
    lower_emit(lowering, store);
}

static void emit_zeros(struct lowering *lowering, unsigned bytes)
{
    struct op store = new_access(lowering, OP_STORE, 0, bytes);
    for (unsigned i = 0; i < store.elements; i++)
        store.sources[store.source_count++] = lower_constant(lowering, SHAPE_32, 0);
    lower_emit(lowering, store);
}

/* The operand is a number of bytes, or a predicate that says to read none. */
static uint32_t read_source_size(struct lowering *lowering, unsigned bytes)
{
    const struct ptx_operand *operand = lower_operand(lowering, SOURCE_SIZE);
    if (operand->kind != PTX_REGISTER ||
        lowering->frame->function->register_bits[operand->index] != 1)
        return lower_read_at(lowering, SOURCE_SIZE, SHAPE_32);
    const uint32_t sources[ALU_MAX_SOURCES] = {
        lower_constant(lowering, SHAPE_32, 0), lower_constant(lowering, SHAPE_32, bytes),
        lower_read_at(lowering, SOURCE_SIZE, SHAPE_PREDICATE)};
    return lower_apply(lowering, lower_select(lowering, "selp.b32", 0), ROLE_SELECT, sources);
}

static uint32_t is_above(struct lowering *lowering, uint32_t value, unsigned number)
{
    return lower_compute(lowering, "setp.gt.u32", value,
                         lower_constant(lowering, SHAPE_32, number));
}

/* What the source lacks is filled with zeros. It may end with its array, so it is read by bytes. */
static void emit_padded_copy(struct lowering *lowering, unsigned bytes)
{
    uint32_t source_size = read_source_size(lowering, bytes);
    uint32_t partial = lower_new_block(lowering);
    uint32_t done = lower_new_block(lowering);
    lower_only_if(lowering, is_above(lowering, source_size, bytes - 1), partial);
    emit_copy(lowering, 0, bytes);
    lower_jump(lowering, done);
    lower_enter(lowering, partial);
    emit_zeros(lowering, bytes);
    for (unsigned offset = 0; offset < bytes - 1; offset++) {
        lower_only_if(lowering, is_above(lowering, source_size, offset), done);
        emit_copy(lowering, offset, 1);
    }
    lower_enter(lowering, done);
}

/* `wait_all` is a commit, and then a wait that leaves no group unfinished. */
static bool lower_commit_or_wait(struct lowering *lowering)
{
    bool is_all = lower_take(lowering, "wait_all");
    bool commits = is_all || lower_take(lowering, "commit_group");
    bool waits = is_all || lower_take(lowering, "wait_group");
    if (commits)
        lower_emit(lowering, (struct op){.kind = OP_PROBE, .variant = PROBE_COPIES_COMMIT});
    if (waits)
        lower_emit(lowering,
                   (struct op){OP_PROBE, PROBE_COPIES_WAIT,
                               .mode = is_all ? 0 : (uint32_t)lower_operand(lowering, 0)->value});
    return commits || waits;
}

/* cp.async [destination], [source], copy size{, source size}{, cache policy} */
void lower_async_copy(struct lowering *lowering)
{
    if (!lower_take(lowering, "async"))
        lower_refuse(lowering);
    if (lower_commit_or_wait(lowering))
        return;
    if (lower_take(lowering, "mbarrier")) {
        lower_emit(lowering, (struct op){.kind = OP_PROBE, .variant = PROBE_COPIES_ARRIVE});
        lower_copies_arrive(lowering);
        return;
    }
    size_t count = lowering->instruction->operand_count - lower_take(lowering, "L2::cache_hint");
    int64_t bytes = lower_operand(lowering, COPY_SIZE)->value;
    lower_take(lowering, "ca");
    lower_take(lowering, "cg");
    lower_ignore(lowering, "L2::");
    if (lower_take_space(lowering) != PTX_SHARED || !lower_take(lowering, "global") ||
        (bytes != 4 && bytes != 8 && bytes != 16))
        lower_refuse(lowering);
    else if (count > SOURCE_SIZE)
        emit_padded_copy(lowering, (unsigned)bytes);
    else
        emit_copy(lowering, 0, (unsigned)bytes);
}
