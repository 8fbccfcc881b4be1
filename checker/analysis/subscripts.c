/* An index that leaves its row or its member, but stays inside the variable or the allocation:
 *
 *     __shared__ int queue[2][64];  ...  queue[0][64]      is      queue[1][0]
 *
 * No address is wrong there, so only the index shows the mistake. The decoder has found which
 * indexes go into such an array (see decode/lower_pointers.c). */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/base/alloc.h"

#include <stdlib.h>

/* An overrun that may be deliberate waits for the end of the launch, which may explain it. */
struct doubt {
    struct finding_list held;
    bool is_flat; /* an index went past the whole struct, so the program reads plain memory */
};

/* The notes on a launch. */
struct doubts {
    struct doubt *by_subscript; /* NULL until there is one */
};

static struct doubt *doubt_of(const struct run *run, uint32_t number)
{
    struct doubts *doubts = run->notes[CHECK_SUBSCRIPTS];
    if (!doubts->by_subscript)
        doubts->by_subscript = xcalloc(run->program->subscript_count, sizeof(struct doubt));
    return &doubts->by_subscript[number];
}

static void report(struct warp *warp, const struct op *op, uint32_t number, uint32_t lane,
                   int64_t index)
{
    struct run *run = warp->run;
    /* Whether it is reported depends on the whole launch. */
    if (run->sim->part) {
        run_needs_order(run);
        return;
    }
    const struct subscript *subscript = &run->program->subscripts[number];
    const struct site *site = run_site(run, op);
    struct doubt *doubt = subscript->may_be_deliberate ? doubt_of(run, number) : NULL;
    if (doubt && subscript->flat_from && index >= subscript->flat_from)
        doubt->is_flat = true;
    struct finding *finding =
        finding_add(doubt ? &doubt->held : &run->sim->findings, FINDING_OUT_OF_BOUNDS,
                    doubt ? SEVERITY_WARNING : SEVERITY_ERROR,
                    subscript->is_row ? "sim.bounds.row" : "sim.bounds.member", site->file,
                    describe_line(run_work(run), site), 0, 1);
    if (!finding)
        return;
    describe_launch(finding->facts, run);
    describe_header(finding->facts, FACT_HEADER, "sim.header", run->program, site);
    describe_lane(finding->facts, FACT_THREAD, warp, lane);
    facts_add_text(finding->facts, FACT_NAME, subscript->name);
    facts_add_number(finding->facts, FACT_INDEX, index);
    facts_add_number(finding->facts, FACT_ELEMENTS, subscript->count);
}

VECTORISED static bool has_index_from(const uint32_t *indexes, uint32_t first, uint32_t count)
{
    uint32_t highest = 0;
    for (uint32_t lane = 0; lane < 32; lane++)
        highest = indexes[lane] + first > highest ? indexes[lane] + first : highest;
    return highest >= count;
}

/* The quick test looks at idle lanes too, whose registers hold anything. */
static void check_indexes(struct warp *warp, const struct op *op, uint32_t number, uint32_t source,
                          uint32_t lanes)
{
    const struct subscript *subscript = &warp->run->program->subscripts[number];
    const uint32_t *indexes = warp_narrow(warp, source);
    if (!has_index_from(indexes, subscript->first, subscript->count))
        return;
    EACH_LANE (lane, lanes)
        if (indexes[lane] + subscript->first >= subscript->count)
            report(warp, op, number, lane, (int32_t)(indexes[lane] + subscript->first));
}

static void on_probe(struct warp *warp, const struct op *op)
{
    if (op->variant != PROBE_SUBSCRIPT)
        return;
    if (op->shape == SHAPE_32) {
        check_indexes(warp, op, op->target - 1, op->sources[0], warp->lanes);
        return;
    }
    const struct subscript *subscript = &warp->run->program->subscripts[op->target - 1];
    uint64_t start = (uint64_t)subscript->first * subscript->scale;
    EACH_LANE (lane, warp->lanes) {
        uint64_t bytes = start + warp_get(warp, op->sources[0], SHAPE_64, lane);
        if (bytes >= (uint64_t)subscript->count * subscript->scale)
            report(warp, op, op->target - 1, lane, (int64_t)bytes / subscript->scale);
    }
}

/* An access that holds the index itself needs no probe; see decode/addresses.c. */
static bool has_subscript(const struct program *program, const struct op *op)
{
    (void)program;
    return op->indexes[0].subscript || op->indexes[1].subscript;
}

static void on_access(const struct warp_access *access)
{
    const struct op *op = access->op;
    bool has_limits = true;
    for (unsigned i = 0; i < op->index_count; i++) {
        if (!op->indexes[i].subscript)
            continue;
        uint32_t number = op->indexes[i].subscript - 1U;
        const struct subscript *subscript = &access->warp->run->program->subscripts[number];
        check_indexes(access->warp, op, number, op->sources[op->source_count - op->index_count + i],
                      access->lanes);
        has_limits &= subscript->first < subscript->count;
        access_limit_repeats(access, i, subscript->count - subscript->first - 1);
    }
    if (has_limits)
        access_skip_repeats(access, CHECK_SUBSCRIPTS);
}

/* Past the last row the same mistake leaves the array, and is an error already. */
static bool has_error_there(const struct finding_list *findings, const struct finding *warning)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *other = &findings->items[i];
        if (other->kind == FINDING_OUT_OF_BOUNDS && other->severity == SEVERITY_ERROR &&
            other->line == warning->line)
            return true;
    }
    return false;
}

static void end_launch(struct run *run)
{
    struct doubts *doubts = run->notes[CHECK_SUBSCRIPTS];
    for (size_t i = 0; doubts->by_subscript && i < run->program->subscript_count; i++) {
        struct doubt *doubt = &doubts->by_subscript[i];
        if (doubt->held.count && !doubt->is_flat &&
            !has_error_there(&run->sim->findings, doubt->held.items))
            finding_list_merge(&run->sim->findings, &doubt->held, NULL);
        finding_list_done(&doubt->held);
    }
    free(doubts->by_subscript);
}

const struct observer subscripts_observer = {
    .notes.launch = sizeof(struct doubts),
    .on = {.launch_end = end_launch, .chosen_access = on_access, .probe = on_probe},
    .chooses = has_subscript,
};
