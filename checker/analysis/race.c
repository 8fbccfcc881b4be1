/* Compares each access with the earlier ones in the shadow of its region. Most are settled for a
 * whole warp at once, by comparing times: an access from before the block's latest barrier, or from
 * a launch that is over, happens before this one. Only the lanes that this leaves in doubt are
 * judged one by one, against the excuses and the chains of release and acquire. */
#include "checker/analysis/race.h"

#include "checker/analysis/describe.h"
#include "checker/analysis/digest.h"

#include <string.h>

struct check {
    const struct warp_access *access;
    struct shadow *shadow;
    struct moment moment;
    uint32_t settled, op;
    enum access_class kind;
    const struct plane *planes[CLASSES * 2]; /* those that may hold a conflict */
    unsigned plane_count;
};

/* Atomics do not conflict with each other, if the scope of both covers both threads. */
static bool are_both_atomic(const struct race *race)
{
    uint32_t flags = race->access->op->flags;
    uint32_t earlier = race->earlier_op->flags;
    bool same_block =
        race_is_within_launch(race) &&
        race->earlier.thread - race->moment->block_first < race->moment->block_threads;
    return flags & earlier & OP_STRONG && (same_block || !((flags | earlier) & OP_BLOCK_SCOPE));
}

/* True when the earlier access happens before this one. */
static bool judge(const struct check *check, uint32_t lane, size_t cell, struct past_access earlier)
{
    struct warp *warp = check->access->warp;
    struct run *run = warp->run;
    struct race_launch *launch = race_launch_of(run);
    struct race race = {check->access, lane, earlier, .moment = &check->moment, .cell = cell};
    bool same_launch = race_is_within_launch(&race);
    race.earlier_work =
        same_launch ? run_work(run) : timeline_work_at(&run->sim->timeline, earlier.time);
    if (same_launch ? order_is_before_syncwarp(warp, earlier.thread, earlier.time)
                    : timeline_knows(launch->knows, race.earlier_work))
        return true;
    race.earlier_op = &race.earlier_work->kernel->program->ops[earlier.op];
    if (are_both_atomic(&race))
        return false;
    const struct excuse *excuse = excuses_find(&race);
    if (excuse) {
        launch->has_excused |= same_launch && !race_is_within_library(&race);
        return excuse->orders;
    }
    race.ordering = race_ordering(&race);
    if (race.ordering == ORDERED)
        return true;
    race_report(&race);
    launch->has_raced |= !race_is_warning(&race) && !race_is_within_library(&race);
    launch->has_excused |= race_is_between_claims(&race);
    if (same_launch && !race_is_between_claims(&race))
        NOTIFY(&run->sim->observers, late_store, warp, check->access->op, lane, race.earlier_op);
    return false;
}

/* Whatever would race with an access that happens before a plain write also races with that write.
 * So the write replaces such accesses. */
static void check_cell(const struct check *check, uint32_t lane, size_t cell)
{
    for (unsigned i = 0; i < check->plane_count; i++) {
        const struct plane *plane = check->planes[i];
        if (plane->times &&
            !moment_follows(&check->moment, lane, plane->times[cell], plane->threads[cell]) &&
            judge(check, lane, cell, plane_at(plane, cell)) && check->kind == CLASS_WRITE)
            plane->times[cell] = 0;
    }
}

static void check_lanes(struct check *check, uint32_t lanes)
{
    uint32_t cells = check->access->width >> check->shadow->shift;
    EACH_LANE (lane, lanes) {
        size_t first = shadow_cell(check->shadow, check->access->offsets[lane]);
        for (size_t cell = first; cell < first + cells; cell++) {
            check_cell(check, lane, cell);
            if (check->kind == CLASS_WRITE)
                shadow_remember(check->shadow, CLASS_WRITE, cell, &check->moment, lane, check->op);
        }
    }
}

static inline bool may_conflict(const struct check *check, enum access_class other)
{
    const struct shadow *shadow = check->shadow;
    if (shadow->latest[other] < check->moment.horizon)
        return false;
    if (other == CLASS_READ)
        return check->kind != CLASS_READ;
    return other == CLASS_WRITE || !(check->access->op->flags & OP_STRONG) ||
           shadow->has_block_scoped_atomics;
}

static inline void fit_cells(const struct check *check)
{
    if (check->access->width < 1U << check->shadow->shift)
        shadow_fit(check->shadow, check->access->width);
}

static uint32_t find_suspects(struct check *check)
{
    struct shadow *shadow = check->shadow;
    uint32_t suspects = 0;
    for (enum access_class other = 0; other < CLASSES; other++) {
        if (!may_conflict(check, other))
            continue;
        if (shadow->digests[other])
            digest_unpack(shadow, other, check->moment.horizon);
        if (shadow->logs[other].count)
            shadow_sort_log(shadow, other, check->settled);
        fit_cells(check);
        for (const struct plane *plane = shadow->planes[other]; plane < shadow->planes[other] + 2;
             plane++) {
            if (plane->latest < check->moment.horizon)
                continue;
            suspects |= shadow_suspects(shadow, plane, check->access, &check->moment);
            if (other != CLASS_WRITE || check->kind != CLASS_WRITE)
                check->planes[check->plane_count++] = plane;
        }
    }
    return suspects;
}

/* Scattered lanes of one store may meet each other, so each is checked as it is remembered. */
__attribute__((noinline)) static void check_write(struct check *check)
{
    const struct warp_access *access = check->access;
    struct shadow *shadow = check->shadow;
    fit_cells(check);
    uint32_t suspects = find_suspects(check);
    shadow->latest[CLASS_WRITE] = check->moment.now;
    uint32_t lanes = access->lanes;
    if (!suspects && access->width == 1U << shadow->shift) {
        if (access->is_contiguous && shadow_remember_row(shadow, CLASS_WRITE, access->base, lanes,
                                                         &check->moment, check->op))
            return;
        lanes = shadow_remember_scattered(shadow, CLASS_WRITE, access->offsets, lanes,
                                          &check->moment, check->op);
    }
    if (!suspects)
        check->plane_count = 0;
    check->planes[check->plane_count++] = &shadow->planes[CLASS_WRITE][0];
    check->planes[check->plane_count++] = &shadow->planes[CLASS_WRITE][1];
    check_lanes(check, lanes);
}

static inline struct moment moment_of(const struct warp_access *access)
{
    const struct warp *warp = access->warp;
    const struct run *run = warp->run;
    uint32_t barrier_time = order_barrier_time(warp->block);
    bool is_shared = access->region->space == SPACE_SHARED;
    return (struct moment){run_now(run),
                           is_shared ? barrier_time : race_launch_of(run)->horizon,
                           run->start,
                           barrier_time,
                           warp->block->first_thread,
                           run->warps * 32,
                           warp->first_thread};
}

__attribute__((noinline)) static void check_access(const struct warp_access *access)
{
    const struct run *run = access->warp->run;
    bool is_shared = access->region->space == SPACE_SHARED;
    /* In a part of a launch, footprint.c watches global memory. */
    if (!region_is_writable(access->region) || access->region->original) {
        access_ignore(access, CHECK_RACE);
        return;
    }
    struct check check;
    check.access = access;
    const struct race_launch *launch = race_launch_of(run);
    check.shadow = shadow_if_any(access->region);
    if (!check.shadow)
        check.shadow = shadow_of(access->region, &run->sim->checking);
    check.moment = moment_of(access);
    check.settled = is_shared ? check.moment.barrier_time : launch->settled;
    check.op = (uint32_t)(access->op - run->program->ops);
    check.kind = shadow_class_of(access->op);
    check.plane_count = 0;
    if (check.kind != CLASS_READ && check.shadow->latest_unlogged_read >= check.moment.barrier_time)
        run_needs_logged_reads(access->warp->run);
    check.shadow->has_block_scoped_atomics |= !is_shared && access->op->flags & OP_BLOCK_SCOPE;
    if (check.shadow->copy_count && launch->horizon < run->start)
        race_check_against_copies(access);
    if (check.kind == CLASS_WRITE) {
        check_write(&check);
    } else {
        bool is_in_doubt = may_conflict(&check, CLASS_WRITE) ||
                           may_conflict(&check, CLASS_ATOMIC) || may_conflict(&check, CLASS_READ);
        uint32_t suspects = is_in_doubt ? find_suspects(&check) : 0;
        if (suspects)
            check_lanes(&check, suspects);
        shadow_log(check.shadow, check.kind, access, &check.moment, check.op, check.settled);
    }
    if (launch->watch)
        race_steps_access(access);
}

/* Most accesses are reads of shared memory that nothing has written since the latest barrier. */
static void on_access(const struct warp_access *access)
{
    const struct run *run = access->warp->run;
    struct shadow *shadow = shadow_if_any(access->region);
    uint32_t barrier_time = order_barrier_time(access->warp->block);
    if (access->op->kind != OP_LOAD || access->region->space != SPACE_SHARED || !shadow ||
        shadow->latest[CLASS_WRITE] >= barrier_time ||
        shadow->latest[CLASS_ATOMIC] >= barrier_time || race_launch_of(run)->watch) {
        check_access(access);
        return;
    }
    if (run->sim->part && !run->launch->kernel->logs_shared_reads) {
        shadow->latest_unlogged_read = run_now(run);
        access_skip_repeats(access, CHECK_RACE);
        return;
    }
    struct moment moment = moment_of(access);
    shadow_log(shadow, CLASS_READ, access, &moment, (uint32_t)(access->op - run->program->ops),
               barrier_time);
}

static void begin_launch(struct run *run)
{
    struct race_launch *launch = race_launch_of(run);
    const struct timeline *timeline = &run->sim->timeline;
    launch->knows = &timeline->streams[run_work(run)->stream].knows;
    launch->horizon = timeline_horizon(timeline, launch->knows);
    if (launch->horizon > run->start)
        launch->horizon = run->start;
    /* With one stream and no memory that the host shares, nothing can run beside this launch. */
    bool is_alone = timeline->stream_count == 1 && !run->sim->memory.mapped_count;
    launch->settled = is_alone ? run->start : timeline_horizon(timeline, &timeline->host);
}

/* An excuse is a hypothesis, and so is an order that came from who took a lock first. Both are put
 * to the test by running the launch in the opposite order, unless it has already failed. */
static void end_launch(struct run *run)
{
    const struct race_launch *launch = race_launch_of(run);
    if (!launch->has_raced && (launch->has_excused || order_has_acquired(run))) {
        run_ask_for_opposite_order(run, CHECK_GUARDS);
        run_ask_for_opposite_order(run, CHECK_RACE);
        run_ask_for_opposite_order(run, CHECK_ORDER);
    }
    race_steps_done(run);
}

static void end_region(struct region *region)
{
    if (shadow_if_any(region))
        digest_free_all(shadow_if_any(region));
    shadow_free(shadow_if_any(region));
}

static bool may_receive_signal(const struct program *program, const struct op *op)
{
    (void)program;
    return op->kind != OP_STORE && op->flags & (OP_POLLS | OP_ACQUIRES);
}

const struct observer race_observer = {
    .chooses = may_receive_signal,
    .notes = {.region = sizeof(struct shadow *), .launch = sizeof(struct race_launch)},
    .on = {.region_end = end_region,
           .copy = race_check_copy,
           .launch_begin = begin_launch,
           .launch_resume = begin_launch,
           .launch_end = end_launch,
           .chosen_access = race_check_signal,
           .access = on_access},
    .accepts_parts = observers_accept_any,
};
