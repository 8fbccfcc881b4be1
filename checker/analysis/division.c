/* An integer division by zero is undefined, and a GPU carries on with some value. Code may compute
 * such a value and drop it, as in `q = a / b; return b ? q : 0;`. So the result is followed like an
 * unwritten value (see taint.c), and is an error once it is used or reaches global memory. */
#include "checker/analysis/checks.h"
#include "checker/analysis/origin.h"
#include "checker/analysis/taint.h"

VECTORISED static uint32_t zero_lanes(const void *divisors, unsigned width)
{
    uint32_t lanes = 0;
    uint32_t mask = width == 2 ? UINT16_MAX : UINT32_MAX;
    for (uint32_t lane = 0; width == 8 && lane < 32; lane++)
        lanes |= (uint32_t) !((const uint64_t *)divisors)[lane] << lane;
    for (uint32_t lane = 0; width != 8 && lane < 32; lane++)
        lanes |= (uint32_t) !(((const uint32_t *)divisors)[lane] & mask) << lane;
    return lanes;
}

/* A divisor that is itself unwritten has tainted the result already, and is the cause. */
static void on_probe(struct warp *warp, const struct op *op)
{
    if (op->variant != PROBE_DIVISION)
        return;
    uint32_t lanes = zero_lanes(warp_narrow(warp, op->sources[0]), op->width) & warp->lanes;
    lanes &= ~taint_of(warp, op->sources[0], lanes).lanes;
    if (!lanes)
        return;
    uint32_t origin = origin_of_cause(warp, op, first_lane(lanes), CAUSE_DIVISION);
    taint_set(warp, op->sources[1], lanes, (struct taint){lanes, origin | ORIGIN_COMPUTED});
}

const struct observer division_observer = {.on.probe = on_probe};
