/* Turns the simulator's faults into findings: traps, failed assertions, wrong masks and its own
 * limits. Bad addresses and hangs need more explanation, and have bounds.c and hang.c. */
#include "checker/analysis/faults.h"

#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/special_units.h"
#include "checker/machine/address.h"

#include <stdio.h>

/* Gives the new finding's facts, or NULL for a repeat. */
static struct facts *report(const struct fault *fault, enum finding_kind kind, const char *code)
{
    struct finding *finding =
        describe_finding(fault->run, kind, SEVERITY_ERROR, code, fault->op, 0, 1);
    if (!finding)
        return NULL;
    describe_lane(finding->facts, FACT_THREAD, fault->warp, fault->lane);
    return finding->facts;
}

static void warn_of_stack(const struct fault *fault)
{
    struct finding *finding = describe_finding(fault->run, FINDING_CRASH, SEVERITY_WARNING,
                                               "sim.stack-limit", fault->op, 0, 1);
    if (!finding)
        return;
    describe_lane(finding->facts, FACT_THREAD, fault->warp, fault->lane);
    facts_add_number(finding->facts, FACT_DEPTH, (int64_t)fault->number);
    facts_add_number(finding->facts, FACT_LIMIT, launch_stack_bytes(fault->run->launch));
}

static void report_mask(const struct fault *fault, const char *code)
{
    char digits[16];
    struct facts *facts = report(fault, FINDING_WARP_MASK, code);
    if (!facts)
        return;
    snprintf(digits, sizeof digits, "0x%08x", (unsigned)fault->number);
    facts_add_text(facts, FACT_MASK, digits);
    describe_lanes(facts, FACT_LANES, fault->lanes);
}

/* Gives the new finding's facts, or NULL for a repeat. */
static struct facts *report_limit(struct sim *sim, const char *code, unsigned line, uint64_t limit)
{
    struct finding *finding =
        finding_add(&sim->findings, FINDING_LIMIT, SEVERITY_ERROR, code, NULL, line, 0, 1);
    if (!finding)
        return NULL;
    facts_add_number(finding->facts, FACT_LIMIT, (int64_t)limit);
    return finding->facts;
}

static struct facts *report_launch_limit(struct run *run, const char *code, uint64_t limit)
{
    const struct sim_launch *launch = run->launch;
    unsigned line = launch->call.line ? launch->call.line : launch->kernel->info.line;
    struct facts *facts = report_limit(run->sim, code, line, limit);
    if (facts)
        facts_add_text(facts, FACT_KERNEL, run->record->kernel);
    return facts;
}

static void report_too_big(struct run *run, uint64_t blocks_done)
{
    const uint32_t *grid = run->launch->grid;
    struct facts *facts =
        report_launch_limit(run, "sim.too-big", run->sim->options.instruction_limit);
    if (facts) {
        facts_add_number(facts, FACT_DONE, (int64_t)blocks_done);
        facts_add_number(facts, FACT_BLOCKS, (int64_t)((uint64_t)grid[0] * grid[1] * grid[2]));
    }
}

static void on_fault(const struct fault *fault)
{
    struct run *run = fault->run;
    struct facts *facts;
    switch (fault->kind) {
    case FAULT_BAD_ADDRESS:
    case FAULT_ENDLESS_LOOP:
    case FAULT_LONG_BLOCK:
    case FAULT_INTERRUPTED:
    case FAULT_HANG:
        break;
    case FAULT_TRAP:
        report(fault, FINDING_CRASH, fault->op->name);
        break;
    case FAULT_UNSUPPORTED:
        facts = report(fault, FINDING_UNSUPPORTED, "sim.unsupported");
        if (facts)
            facts_add_text(facts, FACT_NAME, fault->op->name);
        break;
    case FAULT_ASSERTION:
        facts = report(fault, FINDING_CRASH, "sim.assertion");
        if (facts)
            facts_add_text(facts, FACT_CONDITION, fault->text);
        break;
    case FAULT_STACK_OVERFLOW:
        facts = report(fault, FINDING_CRASH, "sim.stack-overflow");
        if (facts)
            facts_add_number(facts, FACT_DEPTH, (int64_t)fault->number);
        break;
    case FAULT_PAST_STACK_LIMIT:
        warn_of_stack(fault);
        break;
    case FAULT_BAD_FREE:
        report(fault, FINDING_OUT_OF_BOUNDS, "sim.bad-free");
        break;
    case FAULT_BAD_STRING:
        report(fault, FINDING_OUT_OF_BOUNDS, "sim.bad-string");
        break;
    case FAULT_OUTSIDE_MASK:
        report_mask(fault, "sim.mask.outside");
        break;
    case FAULT_MISSING_LANES:
        report_mask(fault, "sim.mask.missing");
        break;
    case FAULT_INSTRUCTION_LIMIT:
        report_too_big(run, fault->number);
        break;
    case FAULT_THREAD_LIMIT:
        report_launch_limit(run, "sim.too-many-threads", UINT32_MAX);
        break;
    case FAULT_ALLOCATION_LIMIT:
        report_launch_limit(run, "sim.too-many-allocations", MEMORY_MOST_REGIONS);
        break;
    case FAULT_SHARED_ARRAY_LIMIT:
        report_launch_limit(run, "sim.too-many-shared-arrays", SHARED_MAX_ARRAYS);
        break;
    case FAULT_FRAME_LIMIT:
        report_launch_limit(run, "sim.too-much-local", (LOCAL_MAX_BYTES + 1023) >> 10);
        break;
    case FAULT_THREAD_STATE_LIMIT:
        report_launch_limit(run, "sim.too-much-thread-state", run->thread_state.limit >> 20);
        break;
    case FAULT_NOTES_LIMIT:
        report_launch_limit(run, "sim.too-much-to-check", run->sim->checking.limit >> 20);
        break;
    default:
        special_units_report(fault);
    }
}

void faults_too_much_tracing(struct run *run, uint64_t synchronisations)
{
    facts_add_text(report_launch_limit(run, "sim.too-much-ordering", synchronisations),
                   FACT_WORDING, "sim.too-much-tracing");
    run_stop(run, SIM_LIMIT);
}

void faults_too_much_ordering(struct run *run, uint64_t limit)
{
    report_launch_limit(run, "sim.too-much-ordering", limit);
    run_stop(run, SIM_LIMIT);
}

void faults_checking_spent_by_host(struct sim *sim)
{
    report_limit(sim, "sim.too-much-to-check", 0, sim->checking.limit >> 20);
}

const struct observer faults_observer = {.on.fault = on_fault};
