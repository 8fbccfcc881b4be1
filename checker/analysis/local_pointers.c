/* A thread's local variables are its own. Every thread has the same addresses for them, on a card
 * as here, so a thread that is handed such an address reaches its own variable and not the other's:
 *
 *     if (threadIdx.x == 0) shared_pointer = &total;   __syncthreads();   use(*shared_pointer);
 *
 * We note who stores a local address in shared or global memory. If another thread loads it, the
 * value is followed like an unwritten one (see taint.c), and is an error if it is accessed. */
#include "checker/analysis/checks.h"
#include "checker/analysis/origin.h"
#include "checker/analysis/taint.h"
#include "checker/base/table.h"

#include <string.h>

/* The notes on a region are a table from an offset to the `owner` who stored a local address
 * there. */
static uint64_t owner(const struct warp *warp, uint32_t lane)
{
    return (uint64_t)(run_work(warp->run)->launch + 1) << 32 | (warp->first_thread + lane);
}

static bool may_move_pointer(const struct program *program, const struct op *op)
{
    return op->width == sizeof(uint64_t) && op->kind != OP_ATOMIC && !(op->flags & OP_FLOAT) &&
           !program->sites[op->site].in_library;
}

static void note_store(const struct warp_access *access, struct table *owners, unsigned element)
{
    const struct op *op = access->op;
    EACH_LANE (lane, access->lanes)
        if (address_is_local(warp_get(access->warp, op->sources[1 + element], SHAPE_64, lane)))
            *table_slot(owners, access->offsets[lane] + element * op->width + 1ULL) =
                owner(access->warp, lane);
}

static void check_load(const struct warp_access *access, const struct table *owners,
                       unsigned element)
{
    const struct op *op = access->op;
    uint32_t lanes = 0;
    EACH_LANE (lane, access->lanes) {
        uint64_t offset = access->offsets[lane] + element * op->width;
        uint64_t value;
        memcpy(&value, access->region->bytes + offset, sizeof value);
        uint64_t storer = address_is_local(value) ? table_get(owners, offset + 1) : 0;
        lanes |= (uint32_t)(storer && storer != owner(access->warp, lane)) << lane;
    }
    if (lanes)
        taint_set(access->warp, op->results[element], lanes,
                  (struct taint){lanes, origin_of_cause(access->warp, op, first_lane(lanes),
                                                        CAUSE_FOREIGN_POINTER)});
}

static void on_access(const struct warp_access *access)
{
    struct table *owners = access->region->notes[CHECK_LOCAL_POINTERS];
    for (unsigned i = 0; i < access->op->elements; i++) {
        if (access->op->kind == OP_STORE && access->warp->local.word_count)
            note_store(access, owners, i);
        else if (access->op->kind == OP_LOAD && owners->count)
            check_load(access, owners, i);
    }
}

static void end_region(struct region *region)
{
    table_done(region->notes[CHECK_LOCAL_POINTERS]);
}

const struct observer local_pointers_observer = {
    .notes.region = sizeof(struct table),
    .on = {.region_end = end_region, .chosen_access = on_access},
    .chooses = may_move_pointer,
};
