/* What happens to a launch when a thread does something that cannot be executed. The observers are
 * told, and turn it into a finding. A fault that would end the launch on a card ends it here. One
 * that a card would not notice, such as a small overrun, lets it go on, so that one run shows every
 * mistake. */
#include "checker/sim/execute.h"

enum { MAX_STRAY_ACCESSES = 100000, NEARBY_BYTES = 8 << 20 };

static enum sim_status status_of_bad_address(const struct fault *fault)
{
    const struct op *op = fault->op;
    uint64_t address = fault->number;
    uint32_t width = (uint32_t)op->width * op->elements;
    bool is_misaligned = address & (width - 1);
    if (++fault->run->stray_accesses > MAX_STRAY_ACCESSES || access_is_in_wrong_space(op, address))
        return SIM_ILLEGAL_ADDRESS;
    if (address_is_local(address)) {
        if (op->kind == OP_ATOMIC)
            return SIM_ILLEGAL_ADDRESS;
        return is_misaligned ? SIM_MISALIGNED : SIM_OK;
    }
    const struct region *region = access_region_near(fault->warp, address);
    if (!region || region->freed ||
        address - region->address + NEARBY_BYTES > region->size + 2ULL * NEARBY_BYTES)
        return SIM_ILLEGAL_ADDRESS;
    if (is_misaligned)
        return SIM_MISALIGNED;
    /* An address inside the region was refused because the region is read-only. */
    bool is_inside = width <= region->size && address - region->address <= region->size - width;
    return is_inside ? SIM_ILLEGAL_ADDRESS : SIM_OK;
}

static enum sim_status status_of(const struct fault *fault)
{
    switch (fault->kind) {
    case FAULT_BAD_ADDRESS:
        return status_of_bad_address(fault);
    case FAULT_TILE_STRIDE:
    case FAULT_TILE_MISALIGNED:
    case FAULT_SURFACE_MISALIGNED:
        return SIM_MISALIGNED;
    case FAULT_TRAP:
    case FAULT_PART_OF_WARP:
    case FAULT_TILES_DIFFER:
        return SIM_TRAP;
    case FAULT_UNSUPPORTED:
        return SIM_UNSUPPORTED;
    case FAULT_ASSERTION:
        return SIM_ASSERT;
    case FAULT_STACK_OVERFLOW:
    case FAULT_BAD_FREE:
    case FAULT_BAD_STRING:
    case FAULT_ROW_NOT_SHARED:
    case FAULT_BAD_TEXTURE:
    case FAULT_OUTSIDE_SURFACE:
        return SIM_ILLEGAL_ADDRESS;
    case FAULT_PAST_STACK_LIMIT:
    case FAULT_OUTSIDE_MASK:
    case FAULT_MISSING_LANES:
    case FAULT_TEXTURE_RESOURCE:
    case FAULT_TEXEL_TYPE:
        return SIM_OK;
    case FAULT_ENDLESS_LOOP:
    case FAULT_HANG:
        return SIM_HANG;
    case FAULT_INTERRUPTED:
        return SIM_CANCELLED;
    default:
        return SIM_LIMIT;
    }
}

void fault_raise(const struct fault *fault)
{
    NOTIFY(&fault->run->sim->observers, fault, fault);
    run_stop(fault->run, status_of(fault));
}

void fault_in_lane(enum fault_kind kind, struct warp *warp, const struct op *op, uint32_t lane)
{
    fault_raise(&(struct fault){kind, warp->run, warp, op, .lane = lane});
}

void fault_in_launch(enum fault_kind kind, struct run *run)
{
    const struct fault fault = {kind, .run = run};
    NOTIFY(&run->sim->observers, fault, &fault);
    run_stop(run, SIM_LIMIT);
}
