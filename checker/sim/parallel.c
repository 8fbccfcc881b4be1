/* Runs a large launch on the guess that it is correct and that its blocks are independent, as most
 * are. The work is shared between "parts", one for each thread of ours. A part is a copy of the
 * card that shares the real card's bytes, and has observers with notes of their own.
 *
 * The guess is checked as the parts run, and analysis/footprint.c does most of that. Anything that
 * is worth a finding, or that depends on the order of blocks, ends the attempt. Memory is then put
 * back from the checkpoint, and the launch runs in order as if nothing had happened. So findings
 * never come from a part, and the number of threads changes nothing but the time. One thread goes
 * this way too, since it is much faster than keeping a record for each element. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"
#include "checker/sim/team.h"

enum { FEWEST_WARPS = 64, MOST_FAILURES = 2, SLOTS_PER_WARP = 16 };

struct attempt {
    struct team team; /* first, so that call_helpers can find the rest */
    struct launch_parts parts;
    struct part *members[SIM_MOST_THREADS];
    struct run *runs[SIM_MOST_THREADS];
    struct region *copies[SIM_MOST_THREADS];
    size_t wanted;
};

/* Work in another stream that may still be running has to be compared element by element. */
static bool follows_all_work(const struct run *run)
{
    const struct timeline *timeline = &run->sim->timeline;
    return timeline_horizon(timeline, &timeline->streams[run_work(run)->stream].knows) >=
           run->start;
}

static bool is_worth_trying(const struct run *run)
{
    const struct sim *sim = run->sim;
    const struct sim_kernel *kernel = run->launch->kernel;
    const struct observer *guest = sim->observers.slots[GUEST_SLOT];
    uint64_t warps = extent_volume(run->launch->grid) * run->warps;
    if (sim->options.keeps_order || sim->options.skips_checks || (guest && !guest->ignores_blocks))
        return false;
    if (run->program->waits_on_memory || run->launch->cooperative || sim->paused_count ||
        !follows_all_work(run))
        return false;
    /* Each part copies every region, which must not cost more than the launch itself. */
    uint64_t regions = sim->memory.slot_count / SLOTS_PER_WARP + sim->memory.mapped_count;
    return warps >= FEWEST_WARPS && regions <= warps &&
           kernel->failed_attempts < kernel->good_attempts + MOST_FAILURES;
}

static void list_regions(struct launch_parts *parts, const struct memory *memory)
{
    for (size_t i = 0; i < memory->slot_count; i++)
        if (!memory->slots[i]->freed && (!i || memory->slots[i] != memory->slots[i - 1]))
            *APPEND(parts->regions, parts->region_count) = memory->slots[i];
    for (size_t i = 0; i < memory->mapped_count; i++)
        if (!memory->mapped[i]->freed)
            *APPEND(parts->regions, parts->region_count) = memory->mapped[i];
}

/* Gives a table like `regions` with the part's copies. They come in the order of list_regions. */
static struct region **with_copies(struct region *const *regions, size_t count,
                                   struct region **next_copy)
{
    struct region **table = xcalloc(count, sizeof(struct region *));
    for (size_t i = 0; i < count; i++) {
        if (i && regions[i] == regions[i - 1])
            table[i] = table[i - 1];
        else
            table[i] = regions[i]->freed ? regions[i] : (*next_copy)++;
    }
    return table;
}

static void copy_regions(struct part *part, const struct launch_parts *parts)
{
    const struct memory *memory = &parts->launch->sim->memory;
    struct region *next = part->regions = xcalloc(parts->region_count, sizeof *part->regions);
    for (size_t i = 0; i < parts->region_count; i++) {
        part->regions[i] = *parts->regions[i];
        part->regions[i].original = parts->regions[i];
        part->regions[i].saved = NULL;
        part->regions[i].first_written = 0;
    }
    part->sim.memory = *memory;
    part->sim.memory.slots = with_copies(memory->slots, memory->slot_count, &next);
    part->sim.memory.mapped = with_copies(memory->mapped, memory->mapped_count, &next);
}

static struct part *part_new(struct attempt *attempt, size_t index)
{
    struct run *launch = attempt->parts.launch;
    struct sim *card = launch->sim;
    struct part *part = xcalloc_aligned(1, sizeof *part);
    struct sim *sim = &part->sim;
    part->team = &attempt->team;
    part->counted_instructions = sim->instructions = card->instructions;
    part->run = (struct run){.sim = sim, .launch = launch->launch, .last_instruction = UINT64_MAX};
    sim->part = part;
    sim->is_helper = index > 0;
    sim->options = card->options;
    sim->options.print = NULL;
    sim->options.progress = team_progress;
    sim->options.self = part;
    sim->checking.limit = (card->checking.limit - card->checking.used) / attempt->wanted;
    sim->timeline = card->timeline;
    sim->checkpoint.start = card->checkpoint.start;
    sim->patterns = card->patterns_of_parts[index];
    copy_regions(part, &attempt->parts);
    attempt->runs[index] = &part->run;
    attempt->copies[index] = part->regions;
    return attempt->members[index] = part;
}

static void *run_part(void *argument)
{
    struct part *part = argument;
    struct sim *sim = &part->sim;
    const struct attempt *attempt = (struct attempt *)part->team;
    const struct observers *observers = &attempt->parts.launch->sim->observers;
    for (unsigned slot = 0; slot < GUEST_SLOT; slot++)
        if (observers->slots[slot])
            observers_add(&sim->observers, slot, observers->slots[slot]);
    observers_notes_init(&sim->observers, NOTES_OF_SIM, sim->notes);
    for (size_t i = 0; i < attempt->parts.region_count; i++)
        allocation_announce(sim, &part->regions[i]);
    run_execute(&part->run);
    if (part->run.status != SIM_OK || sim->findings.count || part->run.wanting_second_run ||
        sim->checking.is_spent)
        team_fail(part->team);
    return NULL;
}

static void part_free(struct attempt *attempt, size_t index)
{
    struct part *part = attempt->members[index];
    struct sim *sim = &part->sim;
    /* A part whose thread could not start has no observers. */
    for (size_t i = 0; i < attempt->parts.region_count && sim->observers.access_slots; i++)
        allocation_withdraw(sim, &part->regions[i]);
    NOTIFY(&sim->observers, sim_end, sim);
    observers_notes_done(part->run.notes);
    observers_notes_done(sim->notes);
    finding_list_done(&sim->findings);
    launch_list_done(&sim->launches);
    attempt->parts.launch->sim->patterns_of_parts[index] = sim->patterns;
    free(sim->memory.slots);
    free(sim->memory.mapped);
    free(part->regions);
    free(part->atomics.items);
    free(part);
}

/* Where a thread cannot be started, the others do its share. */
static void call_helpers(struct team *team)
{
    struct attempt *attempt = (struct attempt *)team;
    size_t first = attempt->parts.count;
    size_t wanted = attempt->wanted;
    for (size_t i = first; i < wanted; i++)
        part_new(attempt, i);
    for (size_t i = first; i < wanted; i++) {
        struct part *part = attempt->members[i];
        if (attempt->parts.count == i && pthread_create(&part->thread, NULL, run_part, part) == 0)
            attempt->parts.count++;
        else
            part_free(attempt, i);
    }
    attempt->wanted = attempt->parts.count;
}

static bool is_blank(const void *notes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (((const unsigned char *)notes)[i])
            return false;
    return true;
}

/* The rule for an observer that has none of its own: it must have nothing to remember from one
 * launch to the next, since a part neither sees such notes nor hands them back. */
static bool remembers_nothing(const struct launch_parts *parts, unsigned slot)
{
    const struct sim *card = parts->launch->sim;
    const struct note_sizes *sizes = &card->observers.slots[slot]->notes;
    bool is_so = is_blank(card->notes[slot], sizes->sim);
    for (size_t i = 0; i < parts->count; i++)
        is_so &= is_blank(parts->runs[i]->sim->notes[slot], sizes->sim);
    for (size_t region = 0; region < parts->region_count; region++) {
        is_so &= is_blank(parts->regions[region]->notes[slot], sizes->region);
        for (size_t i = 0; i < parts->count; i++)
            is_so &= is_blank(parts_region(parts, i, region)->notes[slot], sizes->region);
    }
    return is_so;
}

static uint64_t ticks_of(const struct launch_parts *parts)
{
    uint64_t ticks = 0;
    for (size_t i = 0; i < parts->count; i++)
        ticks += run_now(parts->runs[i]) - run_now(parts->launch);
    return ticks;
}

static bool is_accepted(const struct launch_parts *parts)
{
    const struct observers *observers = &parts->launch->sim->observers;
    for (unsigned slot = 0; slot < GUEST_SLOT; slot++) {
        const struct observer *observer = observers->slots[slot];
        if (observer && !(observer->accepts_parts ? observer->accepts_parts(parts)
                                                  : remembers_nothing(parts, slot)))
            return false;
    }
    return run_now(parts->launch) + ticks_of(parts) <= LAST_SAFE_TIME;
}

static void join(const struct attempt *attempt)
{
    const struct launch_parts *parts = &attempt->parts;
    struct sim *card = parts->launch->sim;
    for (size_t i = 0; i < parts->count; i++)
        launch_record_add(parts->launch->record, parts->runs[i]->record);
    card->instructions += attempt->team.instructions;
    card->timeline.now += (uint32_t)ticks_of(parts);
    NOTIFY(&card->observers, parts_join, parts);
}

enum outcome { OUTCOME_GOOD, OUTCOME_FAILED, OUTCOME_TRY_AGAIN };

static enum outcome attempt_launch(struct run *run)
{
    struct sim *card = run->sim;
    struct attempt attempt = {.parts = {run, attempt.runs, attempt.copies, .count = 1}};
    uint64_t blocks = extent_volume(run->launch->grid);
    attempt.wanted = card->options.threads < blocks ? card->options.threads : blocks;
    team_init(&attempt.team, run);
    attempt.team.call_helpers = call_helpers;
    list_regions(&attempt.parts, &card->memory);
    run_part(part_new(&attempt, 0));
    for (size_t i = 1; i < attempt.parts.count; i++)
        pthread_join(attempt.members[i]->thread, NULL);

    bool is_good = !attempt.team.has_failed && is_accepted(&attempt.parts);
    if (is_good) {
        join(&attempt);
    } else {
        for (size_t i = 0; i < attempt.parts.region_count; i++)
            checkpoint_roll_back(&card->checkpoint, attempt.parts.regions[i]);
    }
    if (attempt.team.is_cancelled) {
        /* The first part may have said where it was when the user stopped it. */
        finding_list_merge(&card->findings, &attempt.members[0]->sim.findings, NULL);
        run_stop(run, SIM_CANCELLED);
    }
    enum outcome outcome = is_good ? OUTCOME_GOOD : OUTCOME_FAILED;
    for (size_t i = 0; i < attempt.parts.count; i++) {
        if (attempt.runs[i]->wants_second_attempt && run->status == SIM_OK)
            outcome = OUTCOME_TRY_AGAIN;
        part_free(&attempt, i);
    }
    free(attempt.parts.regions);
    team_done(&attempt.team);
    return outcome;
}

bool parallel_try(struct run *run)
{
    struct sim_kernel *kernel = run->launch->kernel;
    if (!is_worth_trying(run))
        return false;
    enum outcome outcome = attempt_launch(run);
    if (outcome == OUTCOME_TRY_AGAIN) {
        kernel->logs_shared_reads = true;
        outcome = attempt_launch(run);
    }
    ++*(outcome == OUTCOME_GOOD ? &kernel->good_attempts : &kernel->failed_attempts);
    return outcome == OUTCOME_GOOD || run->status != SIM_OK;
}
