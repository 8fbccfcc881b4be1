/* A matrix is read and written as copies are, one run of neighbouring elements at a time. So the
 * race check and the debugger's journal see exactly the elements that the call touches, and not the
 * gaps between its columns. */
#include "checker/runtime/blas_memory.h"

#include "checker/analysis/unwritten_copy.h"
#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

#define MOST_MULTIPLICATIONS (1ULL << 37)

/* In multiplications. The simulator remembers each run, so runs are what must stay few. */
enum { ELEMENT_COST = 32, RUN_COST = 1 << 15, MOST_ELEMENTS = 1 << 25 };

/* The elements in the order of memory: line after line, where a line is a column or a row. */
struct walk {
    uint64_t address;
    size_t size, count, length, run;
    int64_t step, line_step;
    bool by_rows;
};

static struct walk walk_of(const struct operand *operand)
{
    const struct wire_matrix *place = &operand->place;
    bool by_rows = place->column_step == 1 && (place->row_step != 1 || operand->rows == 1);
    struct walk walk = {.address = place->address,
                        .size = number_size(place->type),
                        .count = (size_t)operand->rows * operand->columns,
                        .length = by_rows ? operand->columns : operand->rows,
                        .step = by_rows ? place->column_step : place->row_step,
                        .line_step = by_rows ? place->row_step : place->column_step,
                        .by_rows = by_rows};
    walk.run = walk.step != 1                           ? 1
               : walk.line_step == (int64_t)walk.length ? walk.count
                                                        : walk.length;
    return walk;
}

static uint64_t address_at(const struct walk *walk, size_t index)
{
    return walk->address + (index / walk->length * (uint64_t)walk->line_step +
                            index % walk->length * (uint64_t)walk->step) *
                               walk->size;
}

static size_t dense_index(const struct walk *walk, const struct operand *operand, size_t index)
{
    return walk->by_rows ? index % walk->length * operand->rows + index / walk->length : index;
}

static void stop_at_limit(struct blas_work *work, const char *code, uint64_t limit)
{
    facts_add_size(call_report(work->call, FINDING_LIMIT, code, 0), FACT_LIMIT_SIZE, limit);
    work->call->context->stopped = work->has_failed = true;
}

bool blas_spend(struct blas_work *work, uint64_t count, uint64_t cost)
{
    if (!work->has_failed && cost && count > (MOST_MULTIPLICATIONS - *work->spent) / cost)
        stop_at_limit(work, "runtime.blas.too-big", MOST_MULTIPLICATIONS);
    *work->spent += work->has_failed ? 0 : count * cost;
    return !work->has_failed;
}

/* A card would fault at such an address, and the next wait would say so. */
static const char *fault_in_address(const struct region *region, uint64_t address, size_t size)
{
    if (region->kind == WIRE_PAGEABLE || !region->size)
        return address ? "runtime.blas.not-device" : "runtime.blas.null-matrix";
    if (region->freed)
        return "runtime.blas.freed";
    return address % size ? "runtime.blas.misaligned" : NULL;
}

static bool is_in_bounds(struct blas_work *work, const struct operand *operand)
{
    struct walk walk = walk_of(operand);
    struct call *call = work->call;
    struct region region = memory_find(work->memory, call, walk.address);
    __int128 down = (__int128)operand->place.row_step * (operand->rows - 1);
    __int128 across = (__int128)operand->place.column_step * (operand->columns - 1);
    __int128 offset = (int64_t)(walk.address - region.address), size = (int64_t)walk.size;
    __int128 start = offset + ((down < 0 ? down : 0) + (across < 0 ? across : 0)) * size;
    __int128 end = offset + ((down > 0 ? down : 0) + (across > 0 ? across : 0) + 1) * size;
    const char *fault = fault_in_address(&region, walk.address, walk.size);
    if (!fault && start >= 0 && end <= region.size)
        return true;
    bool is_misaligned = fault && region.size && !region.freed;
    const char *overrun = start < 0 ? "runtime.blas.before-start" : "runtime.blas.past-end";
    struct facts *facts =
        call_report(call, is_misaligned ? FINDING_MISALIGNED : FINDING_OUT_OF_BOUNDS,
                    fault ? fault : overrun, region.freed_line);
    memory_describe(facts, &region);
    facts_add_text(facts, FACT_GIVEN, operand->name);
    facts_add_number(facts, FACT_WIDTH, (int64_t)walk.size);
    facts_add_size(facts, FACT_SIZE, end > INT64_MAX || end < 0 ? INT64_MAX : (uint64_t)end);
    facts_add_size(facts, FACT_ROOM, region.size);
    if (fault)
        call->context->fault = is_misaligned ? CUDA_MISALIGNED_ADDRESS : CUDA_ILLEGAL_ADDRESS;
    work->has_failed = true;
    return false;
}

bool blas_check(struct blas_work *work, const struct operand *operand)
{
    uint64_t count = (uint64_t)operand->rows * operand->columns;
    if (!work->has_failed && count && is_in_bounds(work, operand) && count > MOST_ELEMENTS)
        stop_at_limit(work, "runtime.blas.too-large", MOST_ELEMENTS);
    return !work->has_failed;
}

static bool may_move(struct blas_work *work, const struct operand *operand, const struct walk *walk)
{
    return walk->count && blas_check(work, operand) &&
           blas_spend(work, walk->count, ELEMENT_COST) &&
           blas_spend(work, walk->count / walk->run, RUN_COST);
}

void blas_read(struct blas_work *work, const struct operand *operand, struct dense *to)
{
    struct walk walk = walk_of(operand);
    struct sim *sim = work->call->context->sim;
    if (!may_move(work, operand, &walk))
        return;
    unsigned char *bytes = xcalloc(walk.run, walk.size);
    uint16_t *marks = xcalloc(walk.run, sizeof *marks);
    dense_init(to, operand->rows, operand->columns);
    for (size_t first = 0; first < walk.count; first += walk.run) {
        uint64_t address = address_at(&walk, first);
        sim_read(sim, work->queued, bytes, address, walk.run * walk.size);
        bool has_marks = unwritten_copy_to_library(sim, work->call->name, work->queued.line,
                                                   address, walk.run, walk.size, marks);
        for (size_t i = 0; i < walk.run; i++) {
            size_t index = dense_index(&walk, operand, first + i);
            to->values[index] = number_read(bytes + i * walk.size, operand->place.type);
            if (has_marks)
                dense_set_mark(to, index, marks[i]);
        }
    }
    free(bytes);
    free(marks);
}

void blas_write(struct blas_work *work, const struct operand *operand, const struct dense *from)
{
    struct walk walk = walk_of(operand);
    struct sim *sim = work->call->context->sim;
    if (!may_move(work, operand, &walk))
        return;
    unsigned char *bytes = xcalloc(walk.run, walk.size);
    uint16_t *marks = from->marks ? xcalloc(walk.run * walk.size, sizeof *marks) : NULL;
    for (size_t first = 0; first < walk.count; first += walk.run) {
        for (size_t i = 0; i < walk.run; i++) {
            size_t index = dense_index(&walk, operand, first + i);
            number_write(bytes + i * walk.size, operand->place.type, from->values[index]);
            for (size_t at = i * walk.size; marks && at < (i + 1) * walk.size; at++) {
                marks[at] = from->marks[index];
                bytes[at] = marks[at] ? SIM_POISON : bytes[at];
            }
        }
        sim_write(sim, work->queued, address_at(&walk, first), bytes, walk.run * walk.size);
        if (marks)
            unwritten_copy_from_host(sim, address_at(&walk, first), walk.run * walk.size, marks);
    }
    free(bytes);
    free(marks);
}

uint64_t blas_read_pointer(struct blas_work *work, const struct operand *table, uint32_t index)
{
    struct sim *sim = work->call->context->sim;
    uint64_t pointer = 0;
    uint16_t mark = 0;
    struct operand entry = {
        {table->place.address + index * sizeof pointer, .type = WIRE_F64}, 1, 1, table->name};
    if (!blas_check(work, &entry) || !blas_spend(work, 1, RUN_COST))
        return 0;
    sim_read(sim, work->queued, &pointer, entry.place.address, sizeof pointer);
    unwritten_copy_to_library(sim, work->call->name, work->queued.line, entry.place.address, 1,
                              sizeof pointer, &mark);
    if (mark)
        unwritten_copy_use(sim, mark, work->queued.line);
    work->has_failed = mark != 0;
    return pointer;
}
