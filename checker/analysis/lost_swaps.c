/*     old = atomicAdd(total, 0);  atomicCAS(total, old, old + 1);
 *
 * Both accesses are atomic, so the race check has nothing against them. But if another thread comes
 * between the two, the swap is refused, and the decoder has seen that nothing asks whether it was.
 */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/order.h"
#include "checker/analysis/place.h"

static bool drops_update(const struct program *program, const struct op *op)
{
    return op->flags & OP_DROPS_UPDATE && program->sites[op->site].line;
}

static void report(const struct warp_access *access, uint32_t lane)
{
    struct run *run = access->warp->run;
    struct finding *finding =
        describe_finding(run, FINDING_RACE, SEVERITY_ERROR, "sim.race.refused", access->op, 0, 1);
    if (!finding)
        return;
    describe_lane(finding->facts, FACT_THREAD, access->warp, lane);
    place_describe(finding->facts, FACT_PLACE,
                   &(struct place){run->launch->kernel, access->op, access->region,
                                   .offset = access->offsets[lane]});
}

static void on_access(const struct warp_access *access)
{
    uint32_t swapped = 0;
    /* In a part of a launch, the atomics of earlier blocks may not have been executed yet. */
    if (access->region->original) {
        run_needs_order(access->warp->run);
        return;
    }
    EACH_LANE (lane, access->lanes) {
        if (order_fails_to_swap(access, lane, swapped))
            report(access, lane);
        else
            swapped |= 1U << lane;
    }
}

const struct observer lost_swaps_observer = {.on.chosen_access = on_access,
                                             .chooses = drops_update};
