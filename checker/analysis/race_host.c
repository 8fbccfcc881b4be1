/* Races in which one side is a copy or the host itself. These touch whole ranges, so copies are
 * kept as ranges and compared with a kernel's cells only when stream order leaves them in doubt. */
#include "checker/analysis/race_host.h"

#include "checker/analysis/causes.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/digest.h"
#include "checker/analysis/faults.h"
#include "checker/analysis/place.h"
#include "checker/analysis/race.h"
#include "checker/base/alloc.h"

/* A range being touched, and what is known to be over. */
struct touch {
    struct sim *sim;
    struct region *region;
    const struct stream_clock *knows;
    uint64_t start, end;
    bool writes;
    enum host_access access; /* HOST_PLAIN for a copy */
    bool sees_signals;       /* they count as conflicts too */
};

struct conflict {
    const struct work *work;
    const struct op *op; /* NULL for a copy */
    uint64_t offset;
};

static bool find_copy(const struct touch *touch, struct conflict *conflict)
{
    const struct shadow *shadow = shadow_if_any(touch->region);
    uint32_t horizon = timeline_horizon(&touch->sim->timeline, touch->knows);
    for (size_t i = shadow->copy_count; i-- > 0 && shadow->copies[i].time >= horizon;) {
        const struct past_copy *copy = &shadow->copies[i];
        if (copy->start >= touch->end || touch->start >= copy->end ||
            !(copy->wrote || touch->writes))
            continue;
        const struct work *work = timeline_work_at(&touch->sim->timeline, copy->time);
        if (!timeline_knows(touch->knows, work)) {
            *conflict = (struct conflict){work, NULL,
                                          copy->start > touch->start ? copy->start : touch->start};
            return true;
        }
    }
    return false;
}

/* Whether a kernel's access and the touch are the two ends of a flag or of a shared counter. Anyone
 * may set a flag that a kernel polls. Other accesses must be meant for this on both sides. */
static bool is_signal(const struct touch *touch, const struct op *op)
{
    uint32_t meant = touch->access == HOST_SIGNAL ? OP_STRONG : OP_SYSTEM_SCOPE;
    return (touch->writes && op->flags & OP_POLLS &&
            touch->end - touch->start <= sizeof(uint64_t)) ||
           (touch->access != HOST_PLAIN && op->flags & (OP_VOLATILE | meant));
}

static bool find_in_plane(const struct touch *touch, const struct plane *plane, uint32_t horizon,
                          struct conflict *conflict)
{
    const struct shadow *shadow = shadow_if_any(touch->region);
    if (plane->latest < horizon)
        return false;
    for (size_t cell = shadow_cell(shadow, touch->start);
         cell <= shadow_cell(shadow, touch->end - 1); cell++) {
        if (plane->times[cell] < horizon)
            continue;
        const struct work *work = timeline_work_at(&touch->sim->timeline, plane->times[cell]);
        const struct op *op = &work->kernel->program->ops[plane->ops[cell]];
        if (!timeline_knows(touch->knows, work) && (touch->sees_signals || !is_signal(touch, op))) {
            *conflict = (struct conflict){work, op, (cell << shadow->shift) - shadow->skew};
            return true;
        }
    }
    return false;
}

static bool find_conflict(const struct touch *touch, struct conflict *conflict)
{
    struct shadow *shadow = shadow_if_any(touch->region);
    const struct timeline *timeline = &touch->sim->timeline;
    uint32_t horizon = timeline_horizon(timeline, touch->knows);
    if (!shadow || touch->start == touch->end)
        return false;
    for (enum access_class kind = 0; kind < (touch->writes ? CLASSES : CLASS_READ); kind++) {
        if (shadow->latest[kind] < horizon)
            continue;
        digest_unpack(shadow, kind, horizon);
        shadow_sort_log(shadow, kind, timeline_horizon(timeline, &timeline->host));
        if (shadow->budget->is_spent &&
            !finding_list_has_kind(&touch->sim->findings, FINDING_LIMIT))
            faults_checking_spent_by_host(touch->sim);
        if (find_in_plane(touch, &shadow->planes[kind][0], horizon, conflict) ||
            find_in_plane(touch, &shadow->planes[kind][1], horizon, conflict))
            return true;
    }
    return find_copy(touch, conflict);
}

static unsigned line_of(const struct conflict *conflict)
{
    if (!conflict->op)
        return conflict->work->line;
    const struct site *site = &conflict->work->kernel->program->sites[conflict->op->site];
    return site->file ? conflict->work->line : describe_line(conflict->work, site);
}

/* Gives the new finding's facts, or NULL for a repeat. */
static struct facts *report(const struct touch *touch, const struct conflict *conflict,
                            const char *code, unsigned line)
{
    struct finding *finding = finding_add(&touch->sim->findings, FINDING_RACE, SEVERITY_ERROR, code,
                                          NULL, line, line_of(conflict), 1);
    if (!finding)
        return NULL;
    describe_region(finding->facts, FACT_REGION, touch->region);
    if (conflict->op) {
        facts_add_text(finding->facts, FACT_KERNEL, conflict->work->kernel->info.name);
        place_describe(finding->facts, FACT_PLACE,
                       &(struct place){conflict->work->kernel, conflict->op, touch->region,
                                       .offset = (int64_t)conflict->offset});
    }
    return finding->facts;
}

/* Between the latest work and some `earlier` work, of which at least one is a copy. */
static void report_copy(const struct touch *touch, const struct conflict *conflict, unsigned line,
                        const struct work *earlier)
{
    const struct timeline *timeline = &touch->sim->timeline;
    if (earlier->is_library_call || timeline_latest(timeline)->is_library_call) {
        report(touch, conflict, conflict->op ? "sim.race.library-kernel" : "sim.race.library-copy",
               line);
        return;
    }
    struct facts *facts =
        report(touch, conflict, conflict->op ? "sim.race.copy-kernel" : "sim.race.copy-copy", line);
    if (facts)
        cause_of_unordered(facts, "sim.race.with-copy", timeline, earlier,
                           timeline_latest(timeline));
}

static void check_range(struct sim *sim, struct region *region, uint64_t offset, uint64_t size,
                        bool writes)
{
    const struct timeline *timeline = &sim->timeline;
    const struct work *work = timeline_latest(timeline);
    struct touch touch = {sim,
                          region,
                          &timeline->streams[work->stream].knows,
                          offset,
                          offset + size,
                          writes,
                          .access = HOST_PLAIN};
    struct conflict conflict;
    if (find_conflict(&touch, &conflict)) {
        if (work->is_marker)
            report(&touch, &conflict, "sim.race.freed-in-use", work->line);
        else if (conflict.work->is_marker)
            report(&touch, &conflict, "sim.race.before-allocation", work->line);
        else
            report_copy(&touch, &conflict, work->line, conflict.work);
    }
    struct shadow *shadow = shadow_of(region, &sim->checking);
    if (shadow->copy_count &&
        shadow->copies[shadow->copy_count - 1].time < timeline_horizon(timeline, &timeline->host))
        shadow->copy_count = 0;
    *APPEND(shadow->copies, shadow->copy_count) =
        (struct past_copy){work->start, writes, offset, offset + size};
}

void race_check_copy(const struct copy *copy)
{
    if (copy->from)
        check_range(copy->sim, copy->from, copy->from_offset, copy->size, false);
    if (copy->to)
        check_range(copy->sim, copy->to, copy->to_offset, copy->size, true);
}

/* Allocating and freeing both count as writing all of the memory. */
void race_host_marker(struct sim *sim, uint64_t address)
{
    struct region *region = memory_holding(&sim->memory, address, 1);
    if (region)
        check_range(sim, region, 0, region->size, true);
}

void race_check_against_copies(const struct warp_access *access)
{
    struct run *run = access->warp->run;
    struct touch touch = {run->sim,
                          access->region,
                          race_launch_of(run)->knows,
                          access->lowest,
                          access->highest + access->width,
                          access->op->kind != OP_LOAD,
                          .access = HOST_PLAIN};
    struct conflict conflict;
    if (!find_copy(&touch, &conflict))
        return;
    EACH_LANE (lane, access->lanes) {
        touch.start = access->offsets[lane];
        touch.end = touch.start + access->width;
        if (find_copy(&touch, &conflict)) {
            const struct work *copy = conflict.work;
            conflict = (struct conflict){run_work(run), access->op, touch.start};
            if (copy->is_marker)
                report(&touch, &(struct conflict){.work = copy}, "sim.race.before-allocation",
                       line_of(&conflict));
            else
                report_copy(&touch, &conflict, copy->line, copy);
            return;
        }
    }
}

/* Whoever reads a flag that unordered work has set, has waited for that work. This is the one order
 * that only a check can find, so it is entered on the timeline from here. It takes in all that was
 * queued in the sender's stream, which is more than a card promises, and may hide a race. */
static void receive_signal(const struct touch *touch, struct stream_clock *receiver)
{
    struct touch read = *touch;
    struct conflict sender;
    read.sees_signals = true;
    if (find_conflict(&read, &sender) &&
        (sender.op ? is_signal(&read, sender.op)
                   : touch->access == HOST_SIGNAL && !sender.work->is_marker))
        timeline_learn(receiver, &touch->sim->timeline.streams[sender.work->stream].knows);
}

void race_check_signal(const struct warp_access *access)
{
    struct run *run = access->warp->run;
    const struct race_launch *launch = race_launch_of(run);
    if (launch->horizon >= run->start || access->region->space != SPACE_GLOBAL)
        return;
    EACH_LANE (lane, access->lowest == access->highest ? 1U : access->lanes) {
        uint64_t offset = access->offsets[lane];
        receive_signal(&(struct touch){run->sim, access->region, launch->knows, offset,
                                       offset + access->width, .access = HOST_SIGNAL},
                       &run->sim->timeline.streams[run_work(run)->stream].knows);
    }
}

/* Its region is NULL when the address is in none. */
static struct touch touch_by_host(struct sim *sim, uint64_t address, uint64_t size, bool writes)
{
    struct region *region = memory_holding(&sim->memory, address, 1);
    if (!region)
        return (struct touch){0};
    uint64_t start = address - region->address;
    uint64_t end = size < region->size - start ? start + size : region->size;
    return (struct touch){sim, region, &sim->timeline.host, start,
                          end, writes, .access = HOST_PLAIN};
}

bool race_host_conflicts(struct sim *sim, uint64_t address, uint64_t size, bool write)
{
    struct touch touch = touch_by_host(sim, address, size, write);
    struct conflict conflict;
    return touch.region && find_conflict(&touch, &conflict);
}

bool race_host_touch(struct sim *sim, uint64_t address, uint64_t size, bool write,
                     enum host_access access, unsigned line)
{
    struct touch touch = touch_by_host(sim, address, size, write);
    struct conflict conflict;
    touch.access = access;
    if (touch.region && !write && access != HOST_PLAIN)
        receive_signal(&touch, &sim->timeline.host);
    if (!touch.region || !find_conflict(&touch, &conflict))
        return false;
    const char *with_kernel = write ? "sim.race.host-writes" : "sim.race.host-reads";
    const char *with_copy =
        conflict.work->is_library_call ? "sim.race.host-library" : "sim.race.host-copy";
    report(&touch, &conflict, conflict.op ? with_kernel : with_copy, line);
    return true;
}

void race_host_free(struct sim *sim, uint64_t address, unsigned line)
{
    struct touch touch = touch_by_host(sim, address, UINT64_MAX, true);
    struct conflict conflict;
    if (touch.region && find_conflict(&touch, &conflict) && !conflict.work->is_marker)
        report(&touch, &conflict, "sim.race.freed-without-wait", line);
}

uint32_t race_host_horizon(const struct sim *sim)
{
    return timeline_horizon(&sim->timeline, &sim->timeline.host);
}

enum sim_busy race_host_busy(const struct sim *sim, uint64_t address)
{
    const struct region *region = memory_holding(&sim->memory, address, 1);
    const struct shadow *shadow = region ? shadow_if_any(region) : NULL;
    uint32_t horizon = race_host_horizon(sim);
    if (!shadow)
        return SIM_IDLE;
    bool reads = shadow->latest[CLASS_READ] >= horizon;
    bool writes = shadow->latest[CLASS_WRITE] >= horizon || shadow->latest[CLASS_ATOMIC] >= horizon;
    for (size_t i = shadow->copy_count; i-- > 0 && shadow->copies[i].time >= horizon && !writes;)
        *(shadow->copies[i].wrote ? &writes : &reads) = true;
    if (writes)
        return SIM_BUSY_WRITING;
    return reads ? SIM_BUSY_READING : SIM_IDLE;
}
