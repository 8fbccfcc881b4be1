/* Chooses the message for a race within or between kernels. The verdict is settled by now. What is
 * left is to name the likeliest mistake, such as a lost update or a missing barrier or fence, and
 * to say which thread did what. */
#include "checker/analysis/causes.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/place.h"
#include "checker/analysis/race.h"

#include <stdlib.h>

static const struct site *earlier_site(const struct race *race)
{
    return &race->earlier_work->kernel->program->sites[race->earlier_op->site];
}

/* The first race seen is often within a block, where a barrier would cure that one alone. */
static bool is_open_to_other_blocks(const struct race *race)
{
    const uint32_t *grid = race->access->warp->run->launch->grid;
    return race->access->region->space == SPACE_GLOBAL &&
           (grid[0] > 1 || grid[1] > 1 || grid[2] > 1);
}

/*     while (mine > *best) atomicCAS(best, *best, mine);
 *
 * The swap expects the value of a read of its own, and nothing looks at what it returns. So it can
 * succeed on a value that the earlier read, the one in the test, never saw. */
static bool swap_has_own_read(const struct race *race)
{
    const struct program *program = race->access->warp->run->program;
    bool is_read_later = race->access->op->kind == OP_LOAD;
    const struct op *read = is_read_later ? race->access->op : race->earlier_op;
    const struct op *swap = is_read_later ? race->earlier_op : race->access->op;
    bool has_own = false;
    if (read->kind != OP_LOAD || swap->kind != OP_ATOMIC || swap->flags & OP_MATTERS || read > swap)
        return false;
    for (uint32_t at = swap->target; at; at = program->links[at - 1].next) {
        const struct guard_link *link = &program->links[at - 1];
        if (link->kind == LINK_COMPARED && link->guard + 1 == read->target)
            return false;
        has_own |= link->kind == LINK_COMPARED;
    }
    return has_own;
}

static bool swap_is_not_retried(const struct race *race)
{
    const struct program *program = race->access->warp->run->program;
    bool is_read_later = race->access->op->kind == OP_LOAD;
    const struct op *read = is_read_later ? race->access->op : race->earlier_op;
    const struct op *swap = is_read_later ? race->earlier_op : race->access->op;
    if (read->kind != OP_LOAD || swap->kind != OP_ATOMIC)
        return false;
    for (uint32_t at = swap->target; at; at = program->links[at - 1].next)
        if (program->links[at - 1].kind == LINK_NOT_RETRIED)
            return true;
    return false;
}

static const char *code_of(const struct race *race)
{
    const struct warp *warp = race->access->warp;
    const struct op *op = race->access->op;
    const struct op *earlier = race->earlier_op;
    bool same_block = race->earlier.thread - warp->block->first_thread < warp->run->warps * 32;
    if (race->earlier.time < warp->run->start)
        return "sim.race.streams";
    if (race->ordering == ORDERED_BUT_FOR_READER_FENCE)
        return "sim.race.reader-fence";
    if (race_is_between_claims(race))
        return "sim.race.same-value";
    if (race_is_in_relaxation(race))
        return "sim.race.relaxation";
    if (swap_is_not_retried(race))
        return "sim.race.no-retry";
    if (op->flags & earlier->flags & OP_STRONG)
        return "sim.race.scope";
    if ((op->flags | earlier->flags) & OP_STRONG && (op->flags | earlier->flags) & OP_UPDATES &&
        (op->kind == OP_LOAD || earlier->kind == OP_LOAD))
        return "sim.race.stale-read";
    if (op->flags & earlier->flags & OP_WRITES_FLAG)
        return "sim.race.test-then-set";
    if (race->ordering == ORDERED_BUT_FOR_WRITER_FENCE &&
        !((op->flags | earlier->flags) & OP_STRONG))
        return "sim.race.writer-fence";
    if (swap_has_own_read(race))
        return "sim.race.two-reads";
    if ((op->flags | earlier->flags) & OP_STRONG)
        return same_block && !is_open_to_other_blocks(race) ? "sim.race.atomic-block"
                                                            : "sim.race.atomic-grid";
    if ((op->flags | earlier->flags) & OP_UPDATES ||
        (op->kind == OP_STORE && op == earlier && op->flags & OP_COMPLETES_UPDATE))
        return "sim.race.lost-update";
    if (op->kind == OP_STORE && op == earlier)
        return "sim.race.same-target";
    if (!same_block)
        return "sim.race.grid";
    if (race->earlier.thread - warp->first_thread < 32 && op->flags & OP_VOLATILE)
        return "sim.race.volatile";
    return is_open_to_other_blocks(race) ? "sim.race.block-in-grid" : "sim.race.block";
}

static void describe_side(struct facts *facts, struct phrase_fact name, const struct race *race,
                          bool is_earlier)
{
    static const char *const keys[] = {[OP_LOAD] = "sim.race.reads",
                                       [OP_STORE] = "sim.race.writes",
                                       [OP_ATOMIC] = "sim.race.updates"};
    const struct warp_access *access = race->access;
    const struct run *run = access->warp->run;
    const struct work *work = is_earlier ? race->earlier_work : run_work(run);
    struct facts *side =
        facts_add_phrase(facts, name, keys[(is_earlier ? race->earlier_op : access->op)->kind]);
    const struct site *site = is_earlier ? earlier_site(race) : run_site(run, access->op);
    uint32_t thread = is_earlier ? race->earlier.thread : access->warp->first_thread + race->lane;
    describe_thread(side, FACT_THREAD, work, thread);
    if (work->launch != run_work(run)->launch)
        facts_add_number(side, FACT_LAUNCH, work->launch);
    char *elsewhere =
        describe_line_elsewhere(run_site(run, access->op), work->kernel->program, site);
    if (elsewhere)
        facts_add_text(side, FACT_AT_ELSEWHERE, elsewhere);
    else
        facts_add_number(side, FACT_AT, describe_line(work, site));
    free(elsewhere);
    struct facts *header = describe_header(facts, is_earlier ? FACT_OTHER_HEADER : FACT_HEADER,
                                           "sim.header.access", work->kernel->program, site);
    if (header)
        describe_thread(header, FACT_THREAD, work, thread);
}

void race_report(const struct race *race)
{
    const struct warp_access *access = race->access;
    struct run *run = access->warp->run;
    bool is_warning = race_is_warning(race);
    if (race_is_within_library(race))
        return;
    char *elsewhere = describe_line_elsewhere(
        run_site(run, access->op), race->earlier_work->kernel->program, earlier_site(race));
    unsigned other_line = elsewhere ? 0 : describe_line(race->earlier_work, earlier_site(race));
    struct finding *finding =
        describe_finding(run, FINDING_RACE, is_warning ? SEVERITY_WARNING : SEVERITY_ERROR,
                         code_of(race), access->op, other_line, 1);
    bool is_in_one_file = !elsewhere;
    if (finding && elsewhere)
        facts_add_text(finding->facts, FACT_OTHER_LINE_ELSEWHERE, elsewhere);
    free(elsewhere);
    if (!finding)
        return;
    struct facts *facts = finding->facts;
    place_describe(facts, FACT_PLACE,
                   &(struct place){access->warp->run->launch->kernel, access->op, access->region,
                                   .offset = access->offsets[race->lane]});
    describe_side(facts, FACT_FIRST, race, true);
    describe_side(facts, FACT_SECOND, race, false);
    facts_add_text(facts, FACT_OTHER_KERNEL, race->earlier_work->kernel->info.name);
    facts_add_text(facts, FACT_SPACE, access->region->space == SPACE_SHARED ? "shared" : "global");
    if (race_is_within_launch(race))
        cause_of_race_in_cub(
            facts, run, access->region,
            (const struct site *[]){earlier_site(race), run_site(run, access->op)},
            (uint32_t[]){race->earlier.thread, access->warp->first_thread + race->lane});
    else
        cause_of_unordered(facts, "sim.race.between-kernels", &run->sim->timeline,
                           race->earlier_work, run_work(run));
    /* A replay quotes its steps from the finding's file. */
    if (is_in_one_file)
        finding->evidence = race_steps_start(race);
}
