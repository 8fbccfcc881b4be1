/* Unwritten values as kernels load and store them. A load of bytes that nothing has written gives a
 * tainted register (see taint.c). A store of a tainted register makes its bytes unwritten again,
 * and leaves the value's mark on them. So a value can rest in memory, also from one launch to the
 * next, and still lead back to the read that it came from (see origin.c). It is an error only when
 * it is used.
 *
 * A struct may be copied by whole words, so a value counts as written if any of its bytes is. Only
 * a load that the decoder has found to be of one number needs them all. */
#include "checker/analysis/definedness.h"
#include "checker/analysis/taint.h"
#include "checker/analysis/unwritten_copy.h"
#include "checker/analysis/unwritten_local.h"
#include "checker/base/alloc.h"
#include "checker/machine/address.h"

#include <string.h>

/* Each written byte has the flag 1, so the flags of a value with a byte missing are a lower number.
 */
VECTOR_INLINE uint32_t scan_unwritten(const uint8_t *written, const struct warp_access *access,
                                      unsigned width)
{
    uint64_t enough =
        access->op->flags & OP_READS_NUMBER ? 0x0101010101010101U >> (64 - 8 * width) : 1;
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint64_t flags = 0;
        memcpy(&flags, written + access->offsets[lane], width);
        lanes |= (uint32_t)(flags < enough) << lane;
    }
    return lanes;
}

static uint32_t unwritten_mapped_lanes(const struct warp_access *access, unsigned element)
{
    uint32_t width = access->op->width;
    uint32_t enough = access->op->flags & OP_READS_NUMBER ? width : 1;
    uint32_t lanes = 0;
    uint16_t mark;
    EACH_LANE (lane, access->lanes) {
        uint32_t offset = access->offsets[lane] + element * width;
        uint32_t written = 0;
        for (uint32_t i = 0; i < width && written < enough; i++)
            written += !definedness_is_unwritten(access->region, offset + i, &mark);
        lanes |= (uint32_t)(written < enough) << lane;
    }
    return lanes;
}

static uint32_t unwritten_lanes(const struct warp_access *access, unsigned element)
{
    if (!definedness_of(access->region)->written)
        return unwritten_mapped_lanes(access, element);
    const uint8_t *written =
        definedness_of(access->region)->written + (size_t)element * access->op->width;
    switch (access->op->width) {
    case 1:
        return scan_unwritten(written, access, 1) & access->lanes;
    case 2:
        return scan_unwritten(written, access, 2) & access->lanes;
    case 4:
        return scan_unwritten(written, access, 4) & access->lanes;
    default:
        return scan_unwritten(written, access, 8) & access->lanes;
    }
}

/* Where an undefined value was stored, its first origin is kept; elsewhere this read is one. */
static uint32_t origin_at(const struct warp_access *access, uint32_t lane, unsigned element)
{
    const struct region *region = access->region;
    uint32_t offset = access->offsets[lane] + element * access->op->width;
    uint16_t mark = 0;
    for (uint32_t i = 0; i < access->op->width; i++)
        if (definedness_is_unwritten(region, offset + i, &mark))
            break;
    if (origin_is_read(access->warp->run->sim, mark))
        return mark;
    return origin_of(access->warp, access->op, lane, region, access->offsets[lane] / access->width);
}

static void check_read(const struct warp_access *access)
{
    const struct op *op = access->op;
    if (op->kind == OP_STORE || op->flags & OP_KEEPS_BITS)
        return;
    for (unsigned i = 0; i < op->elements; i++) {
        uint32_t lanes = unwritten_lanes(access, i);
        if (!lanes)
            continue;
        struct taint taint = {lanes, origin_at(access, first_lane(lanes), i)};
        if (op->kind == OP_ATOMIC && op->variant != ATOMIC_EXCHANGE)
            origin_use(access->warp->run, taint.origin, lanes, op);
        else
            taint_set(access->warp, op->results[i], access->lanes, taint);
    }
}

static void mark_written(const struct warp_access *access)
{
    struct definedness *notes = definedness_of(access->region);
    uint32_t first = first_lane(access->lanes);
    uint32_t run_of_lanes = access->lanes >> first;
    if (access->is_contiguous && !(run_of_lanes & (run_of_lanes + 1))) {
        uint32_t start = access->offsets[first];
        uint32_t size = lane_count(run_of_lanes) * access->width;
        memset(notes->written + start, 1, size);
        if (start <= notes->written_up_to && start + size > notes->written_up_to)
            notes->written_up_to = start + size;
        return;
    }
    EACH_LANE (lane, access->lanes) {
        uint32_t start = access->offsets[lane];
        memset(notes->written + start, 1, access->width);
        if (start == notes->written_up_to)
            notes->written_up_to += access->width;
    }
}

static void store_undefined(const struct warp_access *access, unsigned element)
{
    const struct op *op = access->op;
    const struct region *region = access->region;
    struct run *run = access->warp->run;
    struct taint taint = taint_of(access->warp, op->sources[1 + element], access->lanes);
    if (!taint.lanes || region->is_reserved)
        return;
    if (region->original) {
        if (origin_matters(run->sim, taint.origin))
            run_needs_order(run);
        return;
    }
    if (region->space == SPACE_GLOBAL) {
        if (!origin_matters(run->sim, taint.origin) ||
            !origin_stored(run, taint.origin, taint.lanes, op))
            return;
    }
    run_hear_repeats(run);
    uint32_t mark = taint.origin | (region_is_mapped(region) ? ORIGIN_NOT_POISONED : 0);
    EACH_LANE (lane, taint.lanes)
        definedness_set_unwritten(region, access->offsets[lane] + element * op->width, op->width,
                                  mark);
}

/* Arrays are mostly filled from the front, so one comparison settles most accesses. */
static void check_access(const struct warp_access *access)
{
    const struct region *region = access->region;
    const struct definedness *notes = definedness_of(region);
    const struct op *op = access->op;
    /* In a part of a launch, footprint.c makes sure that all of global memory that is read has been
     * written. */
    if (region->original && op->kind != OP_STORE)
        access_ignore(access, CHECK_UNDEFINED);
    else if (op->kind == OP_LOAD && notes->written_up_to == region->size)
        access_skip_repeats(access, CHECK_UNDEFINED);
    if (notes->written && access->highest + access->width > notes->written_up_to) {
        check_read(access);
        if (op->kind != OP_LOAD)
            mark_written(access);
    } else if (definedness_is_shared(notes)) {
        check_read(access);
        EACH_LANE (lane, op->kind != OP_LOAD ? access->lanes : 0)
            definedness_set_written(region, access->offsets[lane], access->width);
    }
    for (unsigned i = 0;
         op->kind == OP_STORE && taints_of(access->warp)->holds_undefined && i < op->elements; i++)
        store_undefined(access, i);
}

/* The race is the cause of what the read found, so it alone is reported. */
static void excuse_early_read(struct warp *writer, const struct op *store, uint32_t lane,
                              const struct op *read)
{
    if (store->kind == OP_STORE && !taint_of(writer, store->sources[1], 1U << lane).lanes)
        origin_explain(writer->run->sim, read);
}

static void follow_step(struct warp *warp, const struct op *op)
{
    if (taints_of(warp)->choices.lanes)
        taint_end_choices(warp, op);
    if (op->kind == OP_MATRIX)
        taint_matrix(warp, op);
    else
        taint_step(warp, op);
}

static void start_block(struct block *block)
{
    for (struct region *array = block->arrays; array < block->arrays + block->array_count;
         array++) {
        struct definedness *notes = definedness_of(array);
        if (notes->written)
            memset(notes->written, 0, array->size);
        if (notes->marks)
            memset(notes->marks, 0, array->size * sizeof *notes->marks);
        notes->written_up_to = 0;
    }
    for (struct warp *warp = block->warps; warp < block->warps + block->run->warps; warp++) {
        taints_of(warp)->holds_undefined = false;
        taints_of(warp)->choices.lanes = 0;
        unwritten_local_begin_thread(warp);
    }
}

static void free_block(struct block *block)
{
    for (struct warp *warp = block->warps; warp < block->warps + block->run->warps; warp++) {
        free(taints_of(warp)->taints);
        free(taints_of(warp)->local);
    }
}

static void end_launch(struct run *run)
{
    definedness_poison(run);
    origin_report_all(run->sim);
}

static void tell_if_written(const struct region *region, uint32_t offset, bool *is_written)
{
    uint16_t mark;
    *is_written &= !definedness_is_unwritten(region, offset, &mark);
}

const struct observer undefined_observer = {
    .accepts_parts = observers_accept_any,
    .notes = {.sim = sizeof(struct origins),
              .region = sizeof(struct definedness),
              .warp = sizeof(struct warp_taints)},
    .on = {.sim_end = origin_free_all,
           .region_begin = definedness_begin,
           .region_end = definedness_end,
           .copy = unwritten_copy_follow,
           .peek = unwritten_copy_compare,
           .launch_end = end_launch,
           .block_begin = start_block,
           .block_free = free_block,
           .step = follow_step,
           .access = check_access,
           .local_access = unwritten_local_access,
           .probe = unwritten_local_begin_call,
           .declaration = taint_variable,
           .call_return = taint_return,
           .print_argument = unwritten_local_print,
           .collective = taint_shuffle,
           .late_store = excuse_early_read,
           .ask_written = tell_if_written},
};
