/* Gathers the steps of a race for its picture: who loaded and stored what, in which order. The
 * accesses up to the race come from the shadow. From then on the cell is watched, so every step is
 * one that the two threads really took. */
#include "checker/analysis/describe.h"
#include "checker/analysis/place.h"
#include "checker/analysis/race.h"
#include "checker/base/alloc.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WATCHES = 8, MAX_STEPS = 6 };

struct race_watch {
    struct watch {
        cJSON *steps; /* the finding's, which outlives the launch */
        const struct region *region;
        uint32_t offset, threads[2];
    } watches[MAX_WATCHES];
    unsigned count;
};

static void add_value(struct facts *step, const struct op *op, const void *bytes)
{
    char text[32];
    union {
        int64_t bits;
        double wide;
        float narrow;
    } value = {0};
    memcpy(&value, bytes, op->width);
    if (op->flags & OP_FLOAT && op->width >= 4)
        snprintf(text, sizeof text, "%g", op->width == 4 ? value.narrow : value.wide);
    else
        snprintf(text, sizeof text, "%lld",
                 op->width == 4 ? (int32_t)value.bits : (long long)value.bits);
    facts_add_text(step, FACT_VALUE_TEXT, text);
}

/* `value` is what was loaded or stored; NULL when that is not known. */
static void add_step(cJSON *steps, unsigned side, unsigned line, const struct op *op,
                     const void *value)
{
    static const char *const kinds[] = {
        [OP_LOAD] = "load", [OP_STORE] = "store", [OP_ATOMIC] = "atomic"};
    struct facts *step = facts_append(steps);
    facts_add_number(step, FACT_SIDE, side);
    facts_add_number(step, FACT_LINE, line);
    facts_add_text(step, FACT_ACCESS_KIND, kinds[op->kind]);
    if (value)
        add_value(step, op, value);
}

/* The picture shows no value that was never written. A second run cannot tell, and shows none. */
static bool is_known_value(const struct run *run, const struct region *region, uint32_t offset)
{
    bool is_written = !run->sim->is_replay;
    NOTIFY(&run->sim->observers, ask_written, region, offset, &is_written);
    return is_written;
}

static struct past_access latest_in(const struct shadow *shadow, enum access_class kind,
                                    size_t cell)
{
    const struct plane *plane = &shadow->planes[kind][0];
    return plane->times ? plane_at(plane, cell) : (struct past_access){0};
}

/* What memory holds is what an access saw or left, unless it has been written since. Atomics
 * may still lie in the log, unsorted, so any later one in the region leaves the value unknown. */
static const void *value_then(const struct race *race, uint32_t offset)
{
    const struct region *region = race->access->region;
    const struct shadow *shadow = shadow_if_any(region);
    size_t cell = shadow_cell(shadow, offset);
    struct past_access write = latest_in(shadow, CLASS_WRITE, cell);
    bool is_that_write = write.thread == race->earlier.thread && write.op == race->earlier.op;
    if (race->earlier_op->kind == OP_ATOMIC || race->earlier_op->width != race->access->op->width ||
        !is_known_value(race->access->warp->run, region, offset) ||
        shadow->latest[CLASS_ATOMIC] >= race->earlier.time ||
        (race->earlier_op->kind == OP_STORE ? !is_that_write : write.time >= race->earlier.time))
        return NULL;
    return region->bytes + offset;
}

/* The load that an update began with stands before its store in the program. */
static const struct op *opening_load(const struct run *run, const struct op *store)
{
    if (!(store->flags & OP_COMPLETES_UPDATE))
        return NULL;
    while (store > run->program->ops && !(store->flags & OP_UPDATES))
        store--;
    return store->flags & OP_UPDATES ? store : NULL;
}

static void add_past_steps(const struct race *race, cJSON *steps)
{
    const struct warp_access *access = race->access;
    const struct run *run = access->warp->run;
    const struct program *program = race->earlier_work->kernel->program;
    uint32_t other = race->earlier.thread - access->warp->first_thread;
    uint32_t offset = access->offsets[race->lane];
    const void *value = value_then(race, offset);
    const struct op *load = opening_load(run, access->op);
    bool is_same_store = race->earlier_op == access->op && other < race->lane &&
                         access->lanes >> other & 1 && access->offsets[other] == offset;
    if (is_same_store) {
        /* Both lanes are in this very access, which the watch is about to see. */
        for (unsigned side = 0; load && side < 2; side++)
            add_step(steps, side, run_site(run, load)->line, load, access->region->bytes + offset);
        return;
    }
    add_step(steps, 0, describe_line(race->earlier_work, &program->sites[race->earlier_op->site]),
             race->earlier_op, value);
    if (load)
        add_step(steps, 1, run_site(run, load)->line, load,
                 race->earlier_op->kind == OP_LOAD ? value : NULL);
}

struct facts *race_steps_start(const struct race *race)
{
    const struct warp_access *access = race->access;
    struct run *run = access->warp->run;
    uint32_t thread = access->warp->first_thread + race->lane;
    uint32_t offset = access->offsets[race->lane];
    if (!race_launch_of(run)->watch)
        race_launch_of(run)->watch = xcalloc(1, sizeof *race_launch_of(run)->watch);
    if (race_launch_of(run)->watch->count == MAX_WATCHES)
        return NULL;
    struct facts *evidence = facts_new();
    place_describe(
        evidence, FACT_PLACE,
        &(struct place){run->launch->kernel, access->op, access->region, .offset = offset});
    describe_thread(evidence, FACT_FIRST, race->earlier_work, race->earlier.thread);
    describe_lane(evidence, FACT_SECOND, access->warp, race->lane);
    cJSON *steps = facts_add_list(evidence, FACT_STEPS);
    add_past_steps(race, steps);
    uint32_t first = race->earlier.time >= run->start ? race->earlier.thread : UINT32_MAX;
    race_launch_of(run)->watch->watches[race_launch_of(run)->watch->count++] =
        (struct watch){steps, access->region, offset, {first, thread}};
    return evidence;
}

void race_steps_access(const struct warp_access *access)
{
    const struct run *run = access->warp->run;
    const struct region *region = access->region;
    const struct op *op = access->op;
    for (unsigned i = 0; i < race_launch_of(run)->watch->count * 2; i++) {
        const struct watch *watch = &race_launch_of(run)->watch->watches[i / 2];
        /* Of lanes that store together the highest prevails, so that one comes last. */
        unsigned side = (i % 2) ^ (op->kind == OP_STORE && watch->threads[0] > watch->threads[1]);
        uint32_t lane = watch->threads[side] - access->warp->first_thread;
        if (watch->region != region || lane >= 32 || !(access->lanes >> lane & 1) ||
            access->offsets[lane] != watch->offset || cJSON_GetArraySize(watch->steps) >= MAX_STEPS)
            continue;
        unsigned char stored[ACCESS_MAX_BYTES];
        const void *value = region->bytes + watch->offset;
        if (op->kind == OP_STORE) {
            access_stored_bytes(access, lane, stored);
            value = stored;
        } else if (op->kind == OP_ATOMIC || !is_known_value(run, region, watch->offset)) {
            value = NULL;
        }
        add_step(watch->steps, side, run_site(run, op)->line, op, value);
    }
}

void race_steps_done(struct run *run)
{
    free(race_launch_of(run)->watch);
}
