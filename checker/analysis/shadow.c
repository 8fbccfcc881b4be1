/* Keeps the record of past accesses that shadow.h describes. A cell starts 16 bytes wide and is
 * split when a narrower access comes, so an array of floats has one cell for each float. For each
 * class of access a cell holds two: the latest, and the one from the farthest thread. One is too
 * few, since the next writer may itself be the latest reader. */
#include "checker/analysis/shadow.h"

#include "checker/base/alloc.h"

#include <string.h>

enum {
    MARGIN = 32, /* cells at each end, for the idle lanes of a row */
    WIDEST_SHIFT = 4,
    MAX_LOG_BYTES = 40 << 20,
};

struct shadow *shadow_of(struct region *region, struct budget *budget)
{
    struct shadow *shadow = shadow_if_any(region);
    if (shadow)
        return shadow;
    shadow = xcalloc(1, sizeof *shadow);
    shadow->budget = budget;
    shadow->size = region->size;
    shadow->skew = region->address % (1U << WIDEST_SHIFT);
    shadow->shift = WIDEST_SHIFT;
    shadow->cell_count = shadow_cell(shadow, region->size) + 1;
    *(struct shadow **)region->notes[CHECK_RACE] = shadow;
    return shadow;
}

static size_t plane_bytes(size_t cell_count)
{
    return 3 * (cell_count + 2 * (size_t)MARGIN) * sizeof(uint32_t);
}

/* False, leaving it empty, when the budget does not reach. */
static bool plane_init(struct shadow *shadow, struct plane *plane)
{
    size_t cell_count = shadow->cell_count;
    if (!budget_take(shadow->budget, plane_bytes(cell_count))) {
        *plane = (struct plane){0};
        return false;
    }
    plane->times = (uint32_t *)memory_pages_new(plane_bytes(cell_count)) + MARGIN;
    plane->threads = plane->times + cell_count + 2 * (size_t)MARGIN;
    plane->ops = plane->threads + cell_count + 2 * (size_t)MARGIN;
    return true;
}

static void plane_done(struct shadow *shadow, struct plane *plane, size_t cell_count)
{
    if (!plane->times)
        return;
    memory_pages_free(plane->times - MARGIN, plane_bytes(cell_count));
    budget_give_back(shadow->budget, plane_bytes(cell_count));
}

struct plane *shadow_plane(struct shadow *shadow, enum access_class kind, unsigned depth)
{
    struct plane *plane = &shadow->planes[kind][depth];
    return plane->times || plane_init(shadow, plane) ? plane : NULL;
}

void shadow_free(struct shadow *shadow)
{
    if (!shadow)
        return;
    for (int kind = 0; kind < CLASSES; kind++) {
        plane_done(shadow, &shadow->planes[kind][0], shadow->cell_count);
        plane_done(shadow, &shadow->planes[kind][1], shadow->cell_count);
        struct log *log = &shadow->logs[kind];
        budget_give_back(shadow->budget, log->capacity * sizeof *log->entries +
                                             log->offset_capacity * sizeof *log->offsets);
        free(log->entries);
        free(log->offsets);
    }
    free(shadow->copies);
    free(shadow);
}

void shadow_fit(struct shadow *shadow, uint32_t width)
{
    if (width >= 1U << shadow->shift)
        return;
    unsigned split = shadow->shift - first_lane(width);
    size_t old_count = shadow->cell_count;
    shadow->shift -= split;
    shadow->cell_count = shadow_cell(shadow, shadow->size) + 1;
    for (int i = 0; i < CLASSES * 2; i++) {
        struct plane *plane = &shadow->planes[i / 2][i % 2];
        struct plane old = *plane;
        if (!old.times)
            continue;
        bool has_room = plane_init(shadow, plane);
        for (size_t cell = 0; has_room && cell < shadow->cell_count; cell++)
            if (old.times[cell >> split])
                plane_put(plane, cell, plane_at(&old, cell >> split));
        plane_done(shadow, &old, old_count);
    }
}

enum distance { SAME_WARP, SAME_BLOCK, SAME_LAUNCH, OTHER_LAUNCH };

/* Barriers order near threads first. So of two earlier accesses, the one from the farther thread
 * stays unordered longer, and is the one to keep. */
static enum distance distance(const struct moment *moment, struct past_access access)
{
    if (access.time < moment->launch_start)
        return OTHER_LAUNCH;
    if (access.thread - moment->block_first >= moment->block_threads)
        return SAME_LAUNCH;
    return access.thread - moment->warp_first >= 32 ? SAME_BLOCK : SAME_WARP;
}

void shadow_remember(struct shadow *shadow, enum access_class kind, size_t cell,
                     const struct moment *moment, uint32_t lane, uint32_t op)
{
    struct plane *planes = shadow->planes[kind];
    if (!planes[0].times && !plane_init(shadow, &planes[0]))
        return;
    struct past_access displaced = plane_at(&planes[0], cell);
    if (!moment_follows(moment, lane, displaced.time, displaced.thread)) {
        if (!planes[1].times && !plane_init(shadow, &planes[1]))
            return;
        struct past_access kept = plane_at(&planes[1], cell);
        if (moment_follows(moment, lane, kept.time, kept.thread) ||
            distance(moment, displaced) >= distance(moment, kept))
            plane_put(&planes[1], cell, displaced);
    }
    plane_put(&planes[0], cell, (struct past_access){moment->now, moment->warp_first + lane, op});
}

VECTORISED static uint32_t suspects_in_row(const uint32_t *times, const uint32_t *threads,
                                           const struct moment *moment)
{
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < 32; lane++)
        lanes |= vector_lane_bit[lane] &
                 -(uint32_t)!moment_follows(moment, lane, times[lane], threads[lane]);
    return lanes;
}

VECTORISED static void put_row(uint32_t *restrict times, uint32_t *restrict threads,
                               uint32_t *restrict ops, uint32_t lanes, struct past_access first)
{
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint32_t mask = lane_mask(lanes, lane);
        times[lane] = lane_pick(mask, first.time, times[lane]);
        threads[lane] = lane_pick(mask, first.thread + lane, threads[lane]);
        ops[lane] = lane_pick(mask, first.op, ops[lane]);
    }
}

bool shadow_remember_row(struct shadow *shadow, enum access_class kind, int64_t start,
                         uint32_t lanes, const struct moment *moment, uint32_t op)
{
    struct plane *plane = &shadow->planes[kind][0];
    int64_t cell = (start + shadow->skew) >> shadow->shift;
    if (!plane->times && !plane_init(shadow, plane))
        return false;
    if (plane->latest >= moment->horizon &&
        suspects_in_row(plane->times + cell, plane->threads + cell, moment) & lanes)
        return false;
    put_row(plane->times + cell, plane->threads + cell, plane->ops + cell, lanes,
            (struct past_access){moment->now, moment->warp_first, op});
    if (moment->now > plane->latest)
        plane->latest = moment->now;
    return true;
}

uint32_t shadow_remember_scattered(struct shadow *shadow, enum access_class kind,
                                   const uint32_t offsets[32], uint32_t lanes,
                                   const struct moment *moment, uint32_t op)
{
    struct plane *plane = &shadow->planes[kind][0];
    if (!plane->times && !plane_init(shadow, plane))
        return lanes;
    /* Copies, which the compiler can keep in registers across the stores. */
    const struct plane cells = *plane;
    const struct moment now = *moment;
    const uint32_t skew = shadow->skew;
    const unsigned shift = shadow->shift;
    uint32_t left = 0;
    EACH_LANE (lane, lanes) {
        size_t cell = (offsets[lane] + skew) >> shift;
        uint32_t time = cells.times[cell];
        bool is_own = time >= now.launch_start && cells.threads[cell] == now.warp_first + lane;
        if (time >= now.horizon && !is_own &&
            !moment_follows(&now, lane, time, cells.threads[cell])) {
            left |= 1U << lane;
            continue;
        }
        cells.times[cell] = now.now;
        cells.threads[cell] = now.warp_first + lane;
        cells.ops[cell] = op;
    }
    if (now.now > plane->latest)
        plane->latest = now.now;
    return left;
}

uint32_t shadow_suspects(const struct shadow *shadow, const struct plane *plane,
                         const struct warp_access *access, const struct moment *moment)
{
    uint32_t cells = access->width >> shadow->shift;
    uint32_t lanes = 0;
    if (access->is_contiguous && cells == 1) {
        int64_t cell = (access->base + shadow->skew) >> shadow->shift;
        return suspects_in_row(plane->times + cell, plane->threads + cell, moment) & access->lanes;
    }
    for (uint32_t part = 0; part < cells; part++) {
        _Alignas(32) uint32_t times[32];
        _Alignas(32) uint32_t threads[32];
        for (uint32_t lane = 0; lane < 32; lane++) {
            size_t cell = shadow_cell(shadow, access->offsets[lane]) + part;
            times[lane] = plane->times[cell];
            threads[lane] = plane->threads[cell];
        }
        lanes |= suspects_in_row(times, threads, moment);
    }
    return lanes & access->lanes;
}

static void sort_entry(struct shadow *shadow, enum access_class kind, const struct log_entry *entry)
{
    const struct pattern *pattern = entry->pattern;
    shadow_fit(shadow, entry->width);
    uint32_t cells = entry->width >> shadow->shift;
    if (pattern && pattern->is_contiguous && cells == 1 &&
        shadow_remember_row(shadow, kind,
                            entry->first - (int64_t)pattern->first_lane * entry->width,
                            entry->lanes, &entry->moment, entry->op))
        return;
    uint32_t spread[32];
    for (uint32_t lane = 0; pattern && lane < 32; lane++)
        spread[lane] = entry->first + pattern->steps[lane];
    const uint32_t *offsets = pattern ? spread : shadow->logs[kind].offsets[entry->first];
    uint32_t lanes = entry->lanes;
    if (cells == 1 && !entry->descends)
        lanes = shadow_remember_scattered(shadow, kind, offsets, lanes, &entry->moment, entry->op);
    EACH_LANE_IN_TURN (lane, lanes, entry->descends)
        for (uint32_t part = 0; part < cells; part++)
            shadow_remember(shadow, kind, shadow_cell(shadow, offsets[lane]) + part, &entry->moment,
                            lane, entry->op);
}

void shadow_sort_log(struct shadow *shadow, enum access_class kind, uint32_t settled)
{
    struct log *log = &shadow->logs[kind];
    for (size_t i = 0; i < log->count; i++)
        if (log->entries[i].moment.now >= settled)
            sort_entry(shadow, kind, &log->entries[i]);
    log->count = log->offset_count = 0;
}

/* A log is emptied often, so it keeps its capacity. */
static void *with_room(struct budget *budget, void *items, size_t count, size_t *capacity,
                       size_t size)
{
    size_t more = *capacity ? *capacity : 16;
    if (count < *capacity || !budget_take(budget, more * size))
        return items;
    *capacity += more;
    return xrealloc(items, *capacity, size);
}

bool shadow_make_room_in_log(struct shadow *shadow, enum access_class kind,
                             const struct warp_access *access, uint32_t settled)
{
    struct log *log = &shadow->logs[kind];
    if (log->count * sizeof *log->entries + log->offset_count * sizeof *log->offsets >
        MAX_LOG_BYTES)
        shadow_sort_log(shadow, kind, settled);
    log->entries =
        with_room(shadow->budget, log->entries, log->count, &log->capacity, sizeof *log->entries);
    if (!access->pattern)
        log->offsets = with_room(shadow->budget, log->offsets, log->offset_count,
                                 &log->offset_capacity, sizeof *log->offsets);
    return !shadow->budget->is_spent;
}
