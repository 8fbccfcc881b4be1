/* Barrier divergence: the threads of a block must all reach the same __syncthreads(). When a
 * barrier is about to open and they do not, this check lists where each thread is: at this barrier,
 * at another one, gone by `return`, or gone past it in an `if` or a loop. Leaving by `return` works
 * on current cards and is only a warning, so the check remembers which lanes did that. */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"

#include <stdlib.h>

enum { MAX_BARRIERS_SHOWN = 9 };

/* Where a thread is, as the report's evidence spells it. Further barriers count on from '2'. */
enum whereabouts {
    AT_FIRST_BARRIER = '1',
    AT_SECOND_BARRIER = '2',
    RETURNED = 'r',
    WENT_PAST = 'p'
};

/* The notes on a warp. Those on a block are one flag: whether any of its warps has had such lanes.
 */
struct returns {
    uint32_t lanes;    /* that have passed a `return` since their last barrier */
    uint32_t from[32]; /* the inlining that each one left */
};

struct census {
    const struct op *barriers[MAX_BARRIERS_SHOWN];
    unsigned barrier_count;
    char threads[SIM_THREADS_PER_BLOCK + 1];
    bool is_counted;
};

static char symbol_of(struct census *census, const struct op *barrier)
{
    unsigned index = 0;
    while (index < census->barrier_count && census->barriers[index] != barrier)
        index++;
    if (index == MAX_BARRIERS_SHOWN)
        index--;
    else if (index == census->barrier_count)
        census->barriers[census->barrier_count++] = barrier;
    return (char)(AT_FIRST_BARRIER + index);
}

/* A `return` excuses a thread only from the barriers of the function that it left. */
static bool returned_before(const struct warp *warp, uint32_t lane, const struct op *barrier)
{
    const struct program *program = warp->run->program;
    const struct returns *returns = warp->notes[CHECK_DIVERGENCE];
    if (!(returns->lanes >> lane & 1))
        return false;
    uint32_t inlining = program->sites[barrier->site].inlining;
    while (inlining && inlining != returns->from[lane])
        inlining = program->inlinings[inlining].parent;
    return inlining == returns->from[lane];
}

static void take_census(const struct block *block, struct census *census)
{
    const struct run *run = block->run;
    for (const struct warp *warp = block->warps; warp < block->warps + run->warps; warp++) {
        for (uint32_t i = 0; i < warp->split_count; i++) {
            const struct op *barrier = &run->program->ops[warp->splits[i].position];
            char symbol = symbol_of(census, barrier);
            census->is_counted |=
                warp_narrow(warp, barrier->sources[1])[first_lane(warp->splits[i].lanes)] != 0;
            EACH_LANE (lane, warp->splits[i].lanes)
                census->threads[warp->index * 32 + lane] = symbol;
        }
    }
    for (const struct warp *warp = block->warps;
         census->barriers[0] && warp < block->warps + run->warps; warp++)
        EACH_LANE (lane, warp->present & ~warp->live)
            census->threads[warp->index * 32 + lane] =
                returned_before(warp, lane, census->barriers[0]) ? RETURNED : WENT_PAST;
}

static unsigned count_of(const struct census *census, char symbol)
{
    unsigned count = 0;
    for (const char *thread = census->threads; *thread; thread++)
        count += *thread == symbol;
    return count;
}

static struct facts *evidence_of(const struct block *block, const struct census *census)
{
    struct facts *evidence = facts_new();
    cJSON *lines = facts_add_list(evidence, FACT_BARRIER_LINES);
    for (unsigned i = 0; i < census->barrier_count; i++)
        cJSON_AddItemToArray(lines,
                             cJSON_CreateNumber(run_site(block->run, census->barriers[i])->line));
    facts_add_text(evidence, FACT_THREAD_STATES, census->threads);
    facts_add_number(evidence, FACT_BLOCK_WIDTH, block->run->launch->block[0]);
    describe_block(evidence, block);
    return evidence;
}

static void report(struct block *block, const struct census *census, enum severity severity,
                   const char *code, char others)
{
    struct run *run = block->run;
    const struct site *other =
        others == AT_SECOND_BARRIER ? run_site(run, census->barriers[1]) : NULL;
    char *elsewhere =
        other ? describe_line_elsewhere(run_site(run, census->barriers[0]), run->program, other)
              : NULL;
    struct finding *finding =
        describe_finding(run, FINDING_BARRIER_DIVERGENCE, severity, code, census->barriers[0],
                         other && !elsewhere ? other->line : 0, 1);
    if (finding && elsewhere)
        facts_add_text(finding->facts, FACT_OTHER_LINE_ELSEWHERE, elsewhere);
    free(elsewhere);
    if (!finding)
        return;
    uint32_t example = 0;
    while (example + 1 < run->threads && census->threads[example] != others)
        example++;
    describe_block(finding->facts, block);
    describe_thread(finding->facts, FACT_THREAD, run_work(run), block->first_thread + example);
    facts_add_number(finding->facts, FACT_THREADS, run->threads);
    facts_add_number(finding->facts, FACT_WAITING, count_of(census, AT_FIRST_BARRIER));
    facts_add_number(finding->facts, FACT_OTHERS, count_of(census, others));
    finding->evidence = evidence_of(block, census);
}

static void check_block(struct block *block)
{
    struct census census = {0};
    take_census(block, &census);
    /* A library's own kernels are not the user's to fix. */
    if (!census.barrier_count || !run_site(block->run, census.barriers[0])->line)
        return;
    if (census.barrier_count > 1) {
        bool same_line = run_site(block->run, census.barriers[0])->line ==
                         run_site(block->run, census.barriers[1])->line;
        report(block, &census, SEVERITY_ERROR,
               same_line ? "sim.barrier.two-calls" : "sim.barrier.different", AT_SECOND_BARRIER);
    } else if (count_of(&census, WENT_PAST)) {
        report(block, &census, SEVERITY_ERROR, "sim.barrier.skipped", WENT_PAST);
    } else if (count_of(&census, RETURNED)) {
        report(block, &census, SEVERITY_WARNING, "sim.barrier.returned", RETURNED);
    } else if (census.is_counted) {
        report(block, &census, SEVERITY_ERROR, "sim.barrier.never-full", AT_FIRST_BARRIER);
    }
}

static void on_leave(struct warp *warp, const struct op *op)
{
    struct returns *returns = warp->notes[CHECK_DIVERGENCE];
    *(bool *)warp->block->notes[CHECK_DIVERGENCE] = true;
    returns->lanes |= warp->lanes;
    EACH_LANE (lane, warp->lanes)
        returns->from[lane] = op->target;
}

static void on_depart(struct warp *warp, uint32_t lanes, uint32_t number)
{
    struct returns *returns = warp->notes[CHECK_DIVERGENCE];
    (void)number;
    returns->lanes &= ~lanes;
}

static void forget_returns_of_live_lanes(struct block *block)
{
    if (!*(bool *)block->notes[CHECK_DIVERGENCE])
        return;
    for (struct warp *warp = block->warps; warp < block->warps + block->run->warps; warp++)
        on_depart(warp, warp->live, 0);
}

static void on_barrier(struct block *block, bool is_uniform)
{
    if (!is_uniform)
        check_block(block);
    forget_returns_of_live_lanes(block);
}

const struct observer divergence_observer = {
    .notes = {.block = sizeof(bool), .warp = sizeof(struct returns)},
    .on = {.block_begin = forget_returns_of_live_lanes,
           .leave = on_leave,
           .barrier = on_barrier,
           .barrier_depart = on_depart},
};
