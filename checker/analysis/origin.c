/* Reading memory that nothing wrote is not a mistake yet. A scan may add up the padding at the end
 * of its array, as long as nobody looks at those sums. So the read only becomes an "origin": a
 * record of who read what, with a number. That number travels with the value as its mark, through
 * registers, memory and copies. If the value is ever used, perhaps several launches later or on the
 * host, the mark leads back here, and the finding names both the read and the use. */
#include "checker/analysis/origin.h"

#include "checker/analysis/causes.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/local_name.h"
#include "checker/analysis/place.h"
#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

struct origin {
    const struct op *read; /* NULL for a copy to the host */
    const char *code;      /* NULL: never reported */
    enum origin_cause cause;
    struct facts *facts;
    const char *file;
    unsigned line, store_line, use_line;
    bool is_placed, is_used, is_read_by_library;
    uint64_t new_uses; /* since it was last reported */
};

enum read_state { READ_UNKNOWN, READ_HAS_ORIGIN, READ_EXPLAINED };

static struct origins *origins_of(const struct sim *sim)
{
    return sim->notes[CHECK_UNDEFINED];
}

static struct origin *find(const struct sim *sim, uint32_t mark)
{
    size_t number = mark & ORIGIN_NUMBER;
    const struct origins *origins = origins_of(sim);
    return number && number <= origins->count ? &origins->items[number - 1] : NULL;
}

/* One reader has one origin for each allocation, so that the finding names the right one. Once half
 * of the numbers are taken it has one for all of them. `added` gets a new origin to fill in. */
static uint32_t number_for(struct sim *sim, uint64_t reader, const struct region *region,
                           struct origin **added)
{
    struct origins *origins = origins_of(sim);
    bool is_apart = region && region->space == SPACE_GLOBAL && origins->count < ORIGIN_NUMBER / 2;
    uint64_t *number =
        table_slot(&origins->numbers, table_key(reader, is_apart ? region->address : 0));
    *added = NULL;
    if (!*number && origins->count < ORIGIN_NUMBER) {
        *added = APPEND(origins->items, origins->count);
        *number = origins->count;
    }
    return (uint32_t)*number;
}

/* Libraries read past their valid items on purpose, but only in memory of their own. */
static const char *code_of(const struct run *run, const struct op *op, const struct region *region)
{
    if (region && region->space != SPACE_SHARED)
        return op->kind == OP_ATOMIC ? "sim.unwritten.global-atomic" : "sim.unwritten.global";
    const struct site *site = run_site(run, op);
    if (op->kind == OP_ATOMIC)
        return site->line ? "sim.unwritten.shared-atomic" : NULL;
    if (op->kind == OP_COLLECTIVE)
        return site->line ? "sim.mask.absent" : NULL;
    if (site->in_library)
        return NULL;
    if (op->kind == OP_UNDEFINED)
        return "sim.unwritten.variable";
    return region ? "sim.unwritten.shared" : "sim.unwritten.local";
}

/* An origin is reported at the first operation that is given here. That is its read, except for a
 * variable: no instruction reads one, so it is reported where its value is first worked with. */
static void set_line(struct origin *origin, const struct run *run, const struct op *op)
{
    if (origin->is_placed)
        return;
    origin->is_placed = true;
    origin->file = run_site(run, op)->file;
    origin->line = describe_line(run_work(run), run_site(run, op));
}

uint32_t origin_of(struct warp *warp, const struct op *op, uint32_t lane,
                   const struct region *region, uint32_t element)
{
    struct run *run = warp->run;
    struct origin *origin;
    uint32_t number = number_for(run->sim, (uintptr_t)op, region, &origin);
    if (!origin)
        return number;
    uint64_t *state = table_slot(&origins_of(run->sim)->reads, (uintptr_t)op);
    if (*state == READ_UNKNOWN)
        *state = READ_HAS_ORIGIN;
    origin->read = op;
    origin->code = code_of(run, op, region);
    if (!origin->code || run->sim->part)
        return number;
    if (op->kind != OP_UNDEFINED)
        set_line(origin, run, op);
    origin->facts = facts_new();
    describe_launch(origin->facts, run);
    if (op->kind != OP_UNDEFINED)
        describe_header(origin->facts, FACT_HEADER, "sim.header", run->program, run_site(run, op));
    describe_lane(origin->facts, FACT_THREAD, warp, lane);
    facts_add_number(origin->facts, FACT_ELEMENT_INDEX, element);
    if (region)
        place_describe(origin->facts, FACT_PLACE,
                       &(struct place){run->launch->kernel, op, region,
                                       .offset = (int64_t)element * op->width * op->elements});
    else if (op->kind == OP_UNDEFINED)
        local_name_of_unset(origin->facts, run, op);
    else if (op->kind == OP_LOAD)
        local_name_of_word(origin->facts, run, op, element);
    if (region && region->space != SPACE_SHARED)
        cause_of_unwritten(origin->facts, "sim.unwritten.read", region,
                           (uint64_t)element * op->width * op->elements);
    return number;
}

uint32_t origin_of_cause(struct warp *warp, const struct op *op, uint32_t lane,
                         enum origin_cause cause)
{
    static const char *const codes[] = {[CAUSE_DIVISION] = "sim.division-by-zero",
                                        [CAUSE_FOREIGN_POINTER] = "sim.bounds.foreign-local"};
    struct run *run = warp->run;
    struct origin *origin;
    uint32_t number = number_for(run->sim, (uintptr_t)op + cause, NULL, &origin);
    if (!origin)
        return number;
    *origin =
        (struct origin){.read = op, .code = codes[cause], .cause = cause, .facts = facts_new()};
    set_line(origin, run, op);
    describe_launch(origin->facts, run);
    describe_header(origin->facts, FACT_HEADER, "sim.header", run->program, run_site(run, op));
    describe_lane(origin->facts, FACT_THREAD, warp, lane);
    return number;
}

uint32_t origin_of_copy(const struct copy *copy, const uint8_t *written)
{
    struct sim *sim = copy->sim;
    const struct region *region = copy->from;
    struct origin *origin;
    uint32_t number = number_for(sim, copy->line, region, &origin);
    /* An earlier fault accounts for whatever is missing. */
    if (!origin || finding_list_has_error(&sim->findings))
        return number;
    uint64_t missing = 0;
    for (uint64_t i = 0; i < region->size; i++)
        missing += !written[i];
    bool is_untouched = missing == region->size;
    *origin = (struct origin){.code = is_untouched ? "sim.unwritten.copied" : "sim.unwritten.part",
                              .facts = facts_new(),
                              .line = copy->line,
                              .is_placed = true};
    describe_region(origin->facts, FACT_REGION, region);
    facts_add_number(origin->facts, FACT_MISSING, (int64_t)missing);
    facts_add_number(origin->facts, FACT_BYTES,
                     (int64_t)(is_untouched ? copy->whole_size : region->size));
    const uint8_t *first = memchr(written + copy->from_offset, 0, copy->size);
    if (first && !is_untouched)
        cause_of_unwritten(origin->facts, "sim.unwritten.fetched", region,
                           (uint64_t)(first - written));
    return number;
}

uint32_t origin_of_library_call(struct sim *sim, const char *name, unsigned line,
                                const struct region *region, uint64_t element)
{
    struct origin *origin;
    uint32_t number = number_for(sim, ~(uint64_t)line, region, &origin);
    if (!origin)
        return number;
    *origin = (struct origin){.line = line, .is_placed = true, .is_read_by_library = true};
    /* An earlier fault accounts for whatever is missing. */
    if (finding_list_has_error(&sim->findings))
        return number;
    origin->code = "sim.unwritten.library";
    origin->facts = facts_new();
    describe_region(origin->facts, FACT_REGION, region);
    facts_add_text(origin->facts, FACT_CALL, name);
    facts_add_number(origin->facts, FACT_ELEMENT_INDEX, (int64_t)element);
    return number;
}

bool origin_is_read(const struct sim *sim, uint32_t mark)
{
    const struct origin *origin = find(sim, mark);
    return origin && (origin->read || origin->is_read_by_library);
}

bool origin_matters(const struct sim *sim, uint32_t mark)
{
    const struct origin *origin = find(sim, mark);
    return origin && origin->code &&
           table_get(&origins_of(sim)->reads, (uintptr_t)origin->read) != READ_EXPLAINED;
}

void origin_computed(struct run *run, uint32_t mark, const struct op *op)
{
    struct origin *origin = find(run->sim, mark);
    if (origin)
        set_line(origin, run, op);
}

bool origin_stored(struct run *run, uint32_t mark, uint32_t lanes, const struct op *store)
{
    struct origin *origin = find(run->sim, mark);
    if (!origin)
        return false;
    set_line(origin, run, store);
    origin->store_line = run_site(run, store)->line;
    if (origin->cause == CAUSE_DIVISION)
        origin_use(run, mark, lanes, store);
    return origin->cause == CAUSE_UNWRITTEN;
}

void origin_explain(struct sim *sim, const struct op *read)
{
    if (table_get(&origins_of(sim)->reads, (uintptr_t)read))
        *table_slot(&origins_of(sim)->reads, (uintptr_t)read) = READ_EXPLAINED;
}

static void note_use(struct sim *sim, struct origin *origin, unsigned line, uint64_t count)
{
    if (!origin->is_used)
        origin->use_line = line;
    origin->is_used = true;
    origin->new_uses += count;
    origins_of(sim)->has_new_uses = true;
}

void origin_use(struct run *run, uint32_t mark, uint32_t lanes, const struct op *use)
{
    struct origin *origin = lanes ? find(run->sim, mark) : NULL;
    if (!origin || (origin->cause == CAUSE_FOREIGN_POINTER && !op_is_access(use)))
        return;
    if (run->sim->part && origin->code)
        run_needs_order(run);
    set_line(origin, run, use);
    note_use(run->sim, origin, run_site(run, use)->line, lane_count(lanes));
}

/* The comparison of an output has no line, so the store that put the value there stands for it. */
void origin_use_on_host(struct sim *sim, uint32_t mark, unsigned line)
{
    struct origin *origin = find(sim, mark);
    if (origin)
        note_use(sim, origin, line ? line : origin->store_line, 1);
}

static void report(struct sim *sim, const struct origin *origin)
{
    static const enum finding_kind kinds[] = {[CAUSE_UNWRITTEN] = FINDING_UNINITIALIZED,
                                              [CAUSE_DIVISION] = FINDING_UNDEFINED_BEHAVIOR,
                                              [CAUSE_FOREIGN_POINTER] = FINDING_OUT_OF_BOUNDS};
    bool is_shuffle = origin->read && origin->read->kind == OP_COLLECTIVE;
    struct finding *finding =
        finding_add(&sim->findings, is_shuffle ? FINDING_WARP_MASK : kinds[origin->cause],
                    SEVERITY_ERROR, origin->code, origin->file, origin->line,
                    origin->use_line == origin->line ? 0 : origin->use_line, origin->new_uses);
    if (finding) {
        facts_free(finding->facts);
        finding->facts = facts_copy(origin->facts);
    }
}

void origin_report_all(struct sim *sim)
{
    struct origins *origins = origins_of(sim);
    if (!origins->has_new_uses)
        return;
    for (uint32_t i = 0; i < origins->count; i++) {
        if (origins->items[i].new_uses && origin_matters(sim, i + 1))
            report(sim, &origins->items[i]);
        origins->items[i].new_uses = 0;
    }
    origins->has_new_uses = false;
}

void origin_free_all(struct sim *sim)
{
    struct origins *origins = origins_of(sim);
    for (size_t i = 0; i < origins->count; i++)
        facts_free(origins->items[i].facts);
    free(origins->items);
    table_done(&origins->numbers);
    table_done(&origins->reads);
}
