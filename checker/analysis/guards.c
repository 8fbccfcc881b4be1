/* Decides whether a plain load only guards an atomic on the same address:
 *
 *     if (mine > *seen) atomicMax(best, mine);
 *
 * The decoder has found which atomics the loaded value reaches, or decides about. Whether `seen`
 * and `best` are one address cannot be read from the code. So each lane's load is tagged with its
 * real address, and the tag is compared with the address of that lane's next such atomic.
 *
 * A thread whose test fails never comes to the atomic, so the answer is about the instruction and
 * not about one thread, and it is known only when the launch ends. Until then a race on such a load
 * is held back. */
#include "checker/analysis/race.h"
#include "checker/base/alloc.h"
#include "checker/base/table.h"

/* What the lanes did that came to a link's atomic after its load. */
enum evidence { NONE_CAME, SAME_ADDRESS, OTHER_ADDRESS };

struct held_races {
    const struct op *load; /* NULL until it has been executed */
    struct finding_list findings;
};

/* The notes on a launch. */
struct launch_guards {
    uint8_t *evidence;       /* by link */
    struct held_races *held; /* by guard */
    struct table pairs;      /* of a load and a write whose race is held */
};

/* A lane's latest execution of one load. */
struct tag {
    uint64_t addresses[32];
    uint32_t waiting[GUARD_MAX_LINKS]; /* by link: lanes that have not come to its atomic since */
};

/* The notes on a warp. */
struct warp_tags {
    struct tag **by_guard;
};

/* The notes on the card are a table with a 1 for each load that was no guard in its latest launch.
 * A launch in another stream may still conflict with it. */

static void tag_load(const struct warp_access *access)
{
    const struct run *run = access->warp->run;
    struct launch_guards *launch = run->notes[CHECK_GUARDS];
    struct warp_tags *tags = access->warp->notes[CHECK_GUARDS];
    uint32_t index = access->op->target - 1;
    const struct guard *guard = &run->program->guards[index];
    bool is_open = false;
    launch->held[index].load = access->op;
    for (uint32_t i = 0; i < guard->link_count; i++)
        is_open |= launch->evidence[guard->first_link + i] != OTHER_ADDRESS;
    if (!is_open)
        return;
    if (!tags->by_guard)
        tags->by_guard = xcalloc(run->program->guard_count, sizeof(struct tag *));
    if (!tags->by_guard[index])
        tags->by_guard[index] = xcalloc(1, sizeof(struct tag));
    struct tag *tag = tags->by_guard[index];
    EACH_LANE (lane, access->lanes)
        tag->addresses[lane] = access->region->address + access->offsets[lane];
    for (uint32_t i = 0; i < guard->link_count; i++)
        tag->waiting[i] |= access->lanes;
}

/* The two may differ in width, as when a byte is updated by a CAS on the word around it. */
static bool overlaps(const struct warp_access *atomic, uint32_t lane, const struct op *load,
                     uint64_t loaded)
{
    uint64_t address = atomic->region->address + atomic->offsets[lane];
    return loaded < address + atomic->width &&
           address < loaded + (uint64_t)load->width * load->elements;
}

static void compare_tags(const struct warp_access *access)
{
    const struct program *program = access->warp->run->program;
    struct launch_guards *launch = access->warp->run->notes[CHECK_GUARDS];
    const struct warp_tags *tags = access->warp->notes[CHECK_GUARDS];
    for (uint32_t at = access->op->target; at && tags->by_guard; at = program->links[at - 1].next) {
        uint32_t index = program->links[at - 1].guard;
        struct tag *tag = tags->by_guard[index];
        uint8_t *evidence = &launch->evidence[at - 1];
        if (!tag)
            continue;
        uint32_t *waiting = &tag->waiting[at - 1 - program->guards[index].first_link];
        EACH_LANE (lane, *evidence == OTHER_ADDRESS ? 0 : *waiting & access->lanes) {
            bool is_same = overlaps(access, lane, launch->held[index].load, tag->addresses[lane]);
            *evidence = is_same && *evidence != OTHER_ADDRESS ? SAME_ADDRESS : OTHER_ADDRESS;
        }
        *waiting &= ~access->lanes;
    }
}

static void on_access(const struct warp_access *access)
{
    if (!access->op->target)
        access_ignore(access, CHECK_GUARDS);
    else if (access->op->kind == OP_LOAD)
        tag_load(access);
    else
        compare_tags(access);
}

static bool is_guard(const struct run *run, const struct guard *guard)
{
    const struct launch_guards *launch = run->notes[CHECK_GUARDS];
    bool leads_to_atomic = false;
    bool is_relied_on = guard->escapes;
    for (uint32_t at = guard->first_link; at < guard->first_link + guard->link_count; at++) {
        enum evidence evidence = launch->evidence[at];
        switch (run->program->links[at].kind) {
        case LINK_COMPARED:
            if (evidence != OTHER_ADDRESS)
                return true;
            is_relied_on = true;
            break;
        case LINK_NOT_RETRIED:
            is_relied_on = true;
            break;
        case LINK_OPERAND:
            is_relied_on |= evidence == OTHER_ADDRESS;
            leads_to_atomic = true;
            break;
        case LINK_DECIDES:
            leads_to_atomic |= evidence != OTHER_ADDRESS;
            break;
        case LINK_PRECEDES:
        case LINK_COUNTS:
            leads_to_atomic |= evidence == SAME_ADDRESS;
            break;
        case LINK_TRUSTED:
            is_relied_on |= evidence == SAME_ADDRESS;
            break;
        }
    }
    return leads_to_atomic && !is_relied_on;
}

/*     if (*count < 10) atomicAdd(count, 1);
 *
 * Many threads pass the test before any of them adds, so the count can end above 10. A histogram
 * that saturates does this on purpose and corrects the bins later, so it gets only a warning. */
static bool can_count_too_far(const struct run *run, const struct guard *guard)
{
    const struct launch_guards *launch = run->notes[CHECK_GUARDS];
    for (uint32_t at = guard->first_link; at < guard->first_link + guard->link_count; at++)
        if (run->program->links[at].kind == LINK_COUNTS && launch->evidence[at] == SAME_ADDRESS)
            return true;
    return false;
}

static void warn_of_count(struct run *run, struct finding_list *held)
{
    for (size_t i = 0; i < held->count; i++) {
        held->items[i].severity = SEVERITY_WARNING;
        free(held->items[i].code);
        held->items[i].code = xstrdup("sim.race.test-then-count");
    }
    finding_list_merge(&run->sim->findings, held, NULL);
}

/* The finding is made now, while the two accesses are at hand, but into a list of its own. */
static void hold_back(const struct race *race, struct finding_list *held)
{
    struct finding_list *findings = &race->access->warp->run->sim->findings;
    struct finding_list reported = *findings;
    *findings = *held;
    race_report(race);
    *held = *findings;
    *findings = reported;
}

bool guards_excuse(const struct race *race, const struct op *read)
{
    const struct run *run = race->access->warp->run;
    struct launch_guards *launch = run->notes[CHECK_GUARDS];
    if (!read->target)
        return false;
    if (read != race->access->op && !race_is_within_launch(race))
        return !table_get(run->sim->notes[CHECK_GUARDS], (uintptr_t)read);
    const struct op *write = read == race->access->op ? race->earlier_op : race->access->op;
    uint64_t pair = table_key((uintptr_t)read, (uintptr_t)write);
    if (table_get(&launch->pairs, pair))
        return true;
    struct race judged = *race;
    judged.ordering = race_ordering(race);
    if (judged.ordering != ORDERED) {
        *table_slot(&launch->pairs, pair) = 1;
        hold_back(&judged, &launch->held[read->target - 1].findings);
    }
    return true;
}

static void begin_launch(struct run *run)
{
    struct launch_guards *launch = run->notes[CHECK_GUARDS];
    launch->evidence = xcalloc(run->program->link_count, sizeof *launch->evidence);
    launch->held = xcalloc(run->program->guard_count, sizeof *launch->held);
}

/* A part leaves its evidence in the notes on its card, under the addresses of the links. */
static void hand_over(struct run *run, const struct guard *guard, const struct op *load)
{
    const struct launch_guards *launch = run->notes[CHECK_GUARDS];
    struct table *notes = run->sim->notes[CHECK_GUARDS];
    *table_slot(notes, (uintptr_t)guard) = (uint64_t)(load - run->program->ops) + 1;
    for (uint32_t at = guard->first_link; at < guard->first_link + guard->link_count; at++)
        *table_slot(notes, (uintptr_t)&run->program->links[at]) = launch->evidence[at];
}

static void join_parts(const struct launch_parts *parts)
{
    const struct program *program = parts->launch->program;
    struct launch_guards *launch = parts->launch->notes[CHECK_GUARDS];
    for (size_t i = 0; i < parts->count; i++) {
        const struct table *notes = parts->runs[i]->sim->notes[CHECK_GUARDS];
        for (size_t guard = 0; guard < program->guard_count; guard++) {
            uint64_t load = table_get(notes, (uintptr_t)&program->guards[guard]);
            if (load)
                launch->held[guard].load = &program->ops[load - 1];
        }
        for (size_t at = 0; at < program->link_count; at++) {
            uint8_t evidence = (uint8_t)table_get(notes, (uintptr_t)&program->links[at]);
            if (evidence > launch->evidence[at])
                launch->evidence[at] = evidence;
        }
    }
}

static void end_launch(struct run *run)
{
    struct launch_guards *launch = run->notes[CHECK_GUARDS];
    for (size_t i = 0; i < run->program->guard_count; i++) {
        struct held_races *held = &launch->held[i];
        if (!held->load)
            continue;
        if (run->sim->part)
            hand_over(run, &run->program->guards[i], held->load);
        bool is_refuted = !is_guard(run, &run->program->guards[i]);
        *table_slot(run->sim->notes[CHECK_GUARDS], (uintptr_t)held->load) = is_refuted;
        if (is_refuted) {
            race_launch_of(run)->has_raced |= finding_list_has_error(&held->findings);
            finding_list_merge(&run->sim->findings, &held->findings, NULL);
        } else if (can_count_too_far(run, &run->program->guards[i])) {
            warn_of_count(run, &held->findings);
        }
        finding_list_done(&held->findings);
    }
    free(launch->evidence);
    free(launch->held);
    table_done(&launch->pairs);
}

static void forget_tags(struct block *block)
{
    for (uint32_t i = 0; block->run->program->guard_count && i < block->run->warps; i++) {
        struct warp_tags *tags = block->warps[i].notes[CHECK_GUARDS];
        for (size_t k = 0; tags->by_guard && k < block->run->program->guard_count; k++)
            free(tags->by_guard[k]);
        free(tags->by_guard);
        tags->by_guard = NULL;
    }
}

static void end_sim(struct sim *sim)
{
    table_done(sim->notes[CHECK_GUARDS]);
}

const struct observer guards_observer = {
    .notes = {.sim = sizeof(struct table),
              .launch = sizeof(struct launch_guards),
              .warp = sizeof(struct warp_tags)},
    .on = {.sim_end = end_sim,
           .launch_begin = begin_launch,
           .launch_end = end_launch,
           .parts_join = join_parts,
           .block_begin = forget_tags,
           .block_free = forget_tags,
           .access = on_access},
    .accepts_parts = observers_accept_any,
};
