/* Reports a launch that the scheduler has given up on. The scheduler knows only which block does
 * not finish; this file finds the loop to blame, and a thread that goes round it. */
#include "checker/analysis/causes.h"
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"

/* The lanes that still go round, as opposed to those that wait for them. */
static uint32_t looping_lanes(const struct warp *warp)
{
    uint32_t lanes = warp->lanes;
    for (uint32_t i = 0; i < warp->split_count; i++)
        if (warp->splits[i].position >= warp->loop_start &&
            warp->splits[i].position <= warp->loop_end)
            lanes |= warp->splits[i].lanes;
    return warp->loop_start == UINT32_MAX ? 0 : lanes;
}

/* A loop is blamed at its first test for leaving, or else where it turns back. */
static const struct op *loop_test(const struct warp *warp, bool *polls)
{
    const struct op *ops = warp->run->program->ops;
    const struct op *test = NULL;
    if (warp->loop_start == UINT32_MAX)
        return &ops[warp->position];
    for (const struct op *op = &ops[warp->loop_start]; op <= &ops[warp->loop_end]; op++) {
        *polls |= (op->flags & OP_POLLS) != 0;
        if (!test && op->kind == OP_BRANCH &&
            (op->target > warp->loop_end || op->otherwise > warp->loop_end))
            test = op;
    }
    return test ? test : &ops[warp->loop_end];
}

/* The first warp that goes round a loop, or else one that has not ended. */
static const struct warp *looping_warp(const struct block *block)
{
    const struct warp *warp = block->warps;
    for (uint32_t i = block->run->warps; i-- > 0;)
        if (looping_lanes(&block->warps[i]) || (!looping_lanes(warp) && block->warps[i].live))
            warp = &block->warps[i];
    return warp;
}

static const char *code_of(const struct fault *fault, bool polls)
{
    switch (fault->kind) {
    case FAULT_ENDLESS_LOOP:
        return "sim.hang.condition";
    case FAULT_LONG_BLOCK:
        return "sim.too-long";
    case FAULT_INTERRUPTED:
        return "sim.interrupted";
    default:
        if (fault->number)
            return "sim.hang.budget";
        return polls ? "sim.hang.waiting" : "sim.hang.repeating";
    }
}

static void report(const struct fault *fault)
{
    bool is_proved = fault->kind == FAULT_ENDLESS_LOOP;
    bool is_hang = is_proved || fault->kind == FAULT_HANG;
    if (!is_hang && fault->kind != FAULT_LONG_BLOCK && fault->kind != FAULT_INTERRUPTED)
        return;
    const struct warp *warp = is_proved ? fault->warp : looping_warp(fault->warp->block);
    bool polls = false;
    const struct op *test = loop_test(warp, &polls);
    struct finding *finding =
        describe_finding(fault->run, is_hang ? FINDING_HANG : FINDING_LIMIT,
                         fault->kind == FAULT_INTERRUPTED ? SEVERITY_WARNING : SEVERITY_ERROR,
                         code_of(fault, polls), test, 0, 1);
    if (!finding)
        return;
    uint32_t lanes = looping_lanes(warp);
    describe_lane(finding->facts, FACT_THREAD, warp,
                  is_proved ? fault->lane : first_lane(lanes ? lanes : warp->live));
    facts_add_number(finding->facts, FACT_LIMIT, (int64_t)fault->number);
    if (fault->kind == FAULT_HANG && !fault->number && polls)
        cause_of_waiting(finding->facts, fault->warp->block);
}

const struct observer hang_observer = {.on.fault = report};
