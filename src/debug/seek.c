/* A goal sees the steps in order and cannot look ahead. So "the last step that..." takes one run to
 * learn its number. A second is needed only if that step is not in the last window. */
#include "src/debug/seek.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/debug/effects.h"
#include "src/debug/position.h"

struct found seek_goal(struct seeker seeker, struct thread_id thread, struct goal goal)
{
    const struct journal *journal = &seeker.capture->journal;
    struct found found = {0};
    enum seek_end end;

    found.recording = recording_seek(journal, thread, goal, seeker.cancel, &found.moment, &end);
    found.is_exact = end == SEEK_MET;
    if (end == SEEK_CANCELLED)
        found.error = message("run.interrupted", NULL);
    else if (end == SEEK_NEVER_RAN)
        found.error = message("debug.never-ran", NULL);
    return found;
}

static bool has_number(void *self, struct moment moment)
{
    return moment_step(moment)->number == *(uint64_t *)self;
}

struct found seek_step(struct seeker seeker, struct thread_id thread, uint64_t number)
{
    return seek_goal(seeker, thread, (struct goal){has_number, &number});
}

static bool reaches_time(void *self, struct moment moment)
{
    return moment_step(moment)->end >= *(uint64_t *)self;
}

struct found seek_time(struct seeker seeker, struct thread_id thread, uint64_t time)
{
    return seek_goal(seeker, thread, (struct goal){reaches_time, &time});
}

struct found seek_settle(struct seeker seeker, struct found found, uint64_t number)
{
    if (!found.recording || number == SEEK_NO_STEP)
        return found;
    uint64_t first = moment_history(found.moment)->steps[0].number;
    if (number >= first) {
        found.moment.index = number - first;
        found.is_exact = true;
        return found;
    }
    struct thread_id thread = moment_thread(found.moment);
    recording_free(found.recording);
    return seek_step(seeker, thread, number);
}

struct store_search {
    uint64_t address, latest;
};

static bool note_store(void *self, struct moment moment)
{
    struct store_search *search = self;
    size_t count;
    const struct record *records = effects_records(moment, &count);
    for (size_t i = 0; i < count; i++)
        if (records[i].kind == RECORD_STORE && !records[i].is_fault &&
            search->address - records[i].address < records[i].width)
            search->latest = moment_step(moment)->number;
    return false;
}

struct found seek_store(struct seeker seeker, struct thread_id thread, uint64_t address)
{
    struct store_search search = {address, SEEK_NO_STEP};
    struct found found = seek_goal(seeker, thread, (struct goal){note_store, &search});
    return seek_settle(seeker, found, search.latest);
}

/* The line that a finding would give for this step: within a header's function, that of the call.
 */
static uint32_t blamed_line(struct moment moment)
{
    const struct line_step *step = moment_step(moment);
    const struct program *program = moment.recording->kernel->program;
    const struct location *blamed = location_to_blame(step->location);
    const struct site *caller = &program->sites[program->inlinings[step->inlining].call_site];
    if (blamed && (location_is_in_source(blamed) || !caller->line || caller->file))
        return blamed->line;
    return caller->line;
}

/* `header` is the finding's phrase for the line within the call, or NULL. */
static bool runs_line(struct moment moment, uint32_t line, const struct facts *header)
{
    const struct location *own = moment_step(moment)->location;
    return blamed_line(moment) == line &&
           (!header || (own->owner == OWNER_USER && own->line == facts_number(header, FACT_AT, 0)));
}

/* The finding knows how many barriers had passed, but a loop may run its line many times between
 * two of them. Then the pass that faults, or that touches the place it names, is the one. */
struct finding_search {
    const struct finding *finding;
    uint32_t line, clock;
    uint64_t first;  /* the first pass over the line since that barrier */
    uint64_t before; /* the last one before it, which may have waited there */
    uint64_t branch; /* the last step from which the thread jumped over the line */
    struct line_step previous;
};

char *seek_place_of(const struct finding *finding)
{
    const struct facts *facts = finding->facts, *place = facts_phrase(facts, FACT_PLACE);
    place = place ? place : facts_phrase(facts_phrase(facts, FACT_ACCESS), FACT_PLACE);
    const char *subscript = facts_text(place, FACT_SUBSCRIPT, NULL);
    return subscript ? xasprintf("%s%s", facts_text(place, FACT_NAME, ""), subscript)
                     : xasprintf("%s[%lld]", facts_text(facts, FACT_NAME, ""),
                                 (long long)facts_number(place, FACT_ELEMENT_INDEX, 0));
}

/* Whether the step faults, or touches the place that the finding names. */
static bool touches_place(struct moment moment, const struct finding *finding)
{
    struct effects effects = effects_of(moment);
    char *place = seek_place_of(finding);
    bool touches = false;
    for (const struct effect *effect = effects.items;
         effect && effect < effects.items + effects.count; effect++)
        touches |=
            (effect->value.state == READING_OUT_OF_BOUNDS && finding->kind != FINDING_RACE) ||
            (effect->value.state == READING_UNSET && finding->kind == FINDING_UNINITIALIZED) ||
            strcmp(place, effect->place.name) == 0;
    free(place);
    effects_done(&effects);
    return touches;
}

static bool shows_finding(void *self, struct moment moment)
{
    struct finding_search *search = self;
    const struct finding *finding = search->finding;
    const struct line_step *step = moment_step(moment);

    if (search->first != SEEK_NO_STEP && step->clock > search->clock + 1)
        return true;
    const struct line_step *previous = &search->previous;
    const struct facts *header = facts_phrase(finding->facts, FACT_HEADER);
    int64_t line = facts_number(header, FACT_AT, search->line);
    bool is_in_file =
        header ? blamed_line(moment) == search->line : blamed_line(moment) == step->location->line;
    if (is_in_file && previous->location && previous->inlining == step->inlining &&
        previous->location->line < line && step->location->line > line)
        search->branch = previous->number;
    search->previous = *step;
    if (!runs_line(moment, search->line, header))
        return false;
    if (step->clock < search->clock) {
        search->before = step->number;
        return false;
    }
    bool shows = touches_place(moment, finding);
    if (shows || search->first == SEEK_NO_STEP)
        search->first = step->number;
    return shows;
}

/* Of a race's two threads, the later one is where it was found. */
static const struct facts *thread_phrase(const struct facts *facts)
{
    const struct facts *thread = facts_phrase(facts, FACT_THREAD);
    if (!thread)
        thread = facts_phrase(facts_phrase(facts, FACT_ACCESS), FACT_THREAD);
    if (!thread)
        thread = facts_phrase(facts_phrase(facts, FACT_SECOND), FACT_THREAD);
    return thread ? thread : facts;
}

/* A finding that names no thread gets the first of its launch. */
static char *find_thread(struct seeker seeker, int64_t launch, const struct facts *who,
                         struct thread_id *thread)
{
    const struct journal *journal = &seeker.capture->journal;
    char *error = position_read_launch(journal, MESSAGE_NUMBER(launch), thread);
    if (error)
        return error;
    free(position_read_block(journal, facts_text(who, FACT_BLOCK, "0"), thread));
    free(position_read_thread(journal, facts_text(who, FACT_THREAD_INDEX, "0"), thread));
    return NULL;
}

struct found seek_finding(struct seeker seeker, const struct finding *finding)
{
    const struct facts *facts = finding ? finding->facts : NULL;
    struct thread_id thread = {0};
    char *error =
        find_thread(seeker, facts_number(facts, FACT_LAUNCH, 0), thread_phrase(facts), &thread);

    if (error)
        return (struct found){.error = error};
    if (facts_number(facts, FACT_STORED_AT, 0))
        return seek_store(seeker, thread, (uint64_t)facts_number(facts, FACT_STORED_AT, 0));
    if (!finding || facts_number(facts, FACT_LAUNCH, -1) < 0)
        return seek_step(seeker, thread, 0);
    struct finding_search search = {
        finding,
        (uint32_t)facts_number(facts_phrase(facts, FACT_SECOND), FACT_AT, finding->line),
        (uint32_t)facts_number(facts, FACT_CLOCK, 0),
        SEEK_NO_STEP,
        SEEK_NO_STEP,
        .branch = SEEK_NO_STEP};
    struct found found = seek_goal(seeker, thread, (struct goal){shows_finding, &search});
    uint64_t pass = search.first == SEEK_NO_STEP ? search.before : search.first;
    /* A thread that misses a barrier never runs the finding's line. */
    return seek_settle(seeker, found, pass == SEEK_NO_STEP ? search.branch : pass);
}

/* The earlier access of a race is its thread's last to that place before the race was found. A
 * thread may call the place by another name, and then its last pass over the line stands in. */
struct partner_search {
    const struct finding *finding;
    uint32_t line, clock;
    uint64_t touch, pass;
};

static bool note_partner(void *self, struct moment moment)
{
    struct partner_search *search = self;
    const struct line_step *step = moment_step(moment);
    if (step->clock > search->clock)
        return true;
    if (!runs_line(moment, search->line, facts_phrase(search->finding->facts, FACT_OTHER_HEADER)))
        return false;
    search->pass = step->number;
    if (touches_place(moment, search->finding))
        search->touch = step->number;
    return false;
}

bool seek_has_race_partner(const struct finding *finding)
{
    return finding && finding->kind == FINDING_RACE &&
           facts_phrase(facts_phrase(finding->facts, FACT_FIRST), FACT_THREAD);
}

struct found seek_race_partner(struct seeker seeker, const struct finding *finding)
{
    const struct facts *facts = finding->facts, *side = facts_phrase(facts, FACT_FIRST);
    int64_t later = facts_number(facts, FACT_LAUNCH, 0);
    int64_t launch = facts_number(side, FACT_LAUNCH, later);
    struct thread_id thread = {0};
    char *error = find_thread(seeker, launch, facts_phrase(side, FACT_THREAD), &thread);

    if (error)
        return (struct found){.error = error};
    struct partner_search search = {finding, (uint32_t)facts_number(side, FACT_AT, 0),
                                    launch == later ? (uint32_t)facts_number(facts, FACT_CLOCK, 0)
                                                    : UINT32_MAX,
                                    SEEK_NO_STEP, SEEK_NO_STEP};
    struct found found = seek_goal(seeker, thread, (struct goal){note_partner, &search});
    return seek_settle(seeker, found, search.touch == SEEK_NO_STEP ? search.pass : search.touch);
}
