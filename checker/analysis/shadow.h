/* Who last touched each cell of a region, and when.
 *
 * Nothing is cleared at a barrier: an access is out of date once its time is before the barrier's.
 * Reads and atomics are only logged, a warp at a time, and sorted into cells if a conflicting kind
 * of access comes while they still matter, which in a correct kernel is rare. */
#ifndef CUTOR_ANALYSIS_SHADOW_H
#define CUTOR_ANALYSIS_SHADOW_H

#include "checker/analysis/checks.h"

enum access_class { CLASS_WRITE, CLASS_ATOMIC, CLASS_READ, CLASSES };

static inline enum access_class shadow_class_of(const struct op *op)
{
    if (op->kind == OP_LOAD)
        return CLASS_READ;
    return op->flags & OP_STRONG ? CLASS_ATOMIC : CLASS_WRITE;
}

/* A warp's place in time, which settles most questions of order by comparison alone. */
struct moment {
    uint32_t now;
    uint32_t horizon, launch_start, barrier_time;
    uint32_t block_first, block_threads, warp_first;
};

struct past_access {
    uint32_t time, thread, op; /* time 0: none */
};

/* One access for each cell. */
struct plane {
    uint32_t *times, *threads, *ops;
    uint32_t latest;
};

struct log_entry {
    struct moment moment;
    uint32_t op, lanes;
    uint32_t
        first; /* the first lane's offset; without a pattern, an index into the log's offsets */
    uint8_t width;
    bool descends; /* the lanes of an atomic took their turns from the highest down */
    const struct pattern *pattern;
};

struct log {
    struct log_entry *entries;
    uint32_t (*offsets)[32];
    size_t count, capacity, offset_count, offset_capacity;
};

/* A range that the host copied or filled. */
struct past_copy {
    uint32_t time;
    bool wrote;
    uint64_t start, end;
};

struct shadow {
    struct budget *budget; /* once it is spent, accesses are no longer remembered */
    uint64_t size;
    uint32_t skew;  /* added to an offset, makes it as aligned as its address */
    unsigned shift; /* a cell is 1 << shift bytes, no wider than any access so far */
    size_t cell_count;
    /* For each class: the latest access, and the farthest earlier one not known to precede it. */
    struct plane planes[CLASSES][2];
    struct log logs[CLASSES];
    struct digest *digests[CLASSES]; /* of launches that ran in parts; see digest.h */
    uint32_t latest[CLASSES];
    uint32_t latest_unlogged_read; /* see run_needs_logged_reads */
    bool has_block_scoped_atomics;
    struct past_copy *copies;
    size_t copy_count;
};

VECTOR_INLINE bool moment_follows(const struct moment *moment, uint32_t lane, uint32_t time,
                                  uint32_t thread)
{
    bool in_block =
        (thread - moment->block_first < moment->block_threads) & (time < moment->barrier_time);
    return (time < moment->horizon) |
           ((time >= moment->launch_start) & (in_block | (thread == moment->warp_first + lane)));
}

static inline size_t shadow_cell(const struct shadow *shadow, uint64_t offset)
{
    return (offset + shadow->skew) >> shadow->shift;
}

static inline struct past_access plane_at(const struct plane *plane, size_t cell)
{
    return (struct past_access){plane->times[cell], plane->threads[cell], plane->ops[cell]};
}

static inline void plane_put(struct plane *plane, size_t cell, struct past_access access)
{
    plane->times[cell] = access.time;
    plane->threads[cell] = access.thread;
    plane->ops[cell] = access.op;
    if (access.time > plane->latest)
        plane->latest = access.time;
}

/* The race check's notes on a region are a pointer to its shadow, NULL until the first access. */
static inline struct shadow *shadow_if_any(const struct region *region)
{
    return *(struct shadow **)region->notes[CHECK_RACE];
}

struct shadow *shadow_of(struct region *region, struct budget *budget);
void shadow_free(struct shadow *shadow);
/* Makes the plane if need be. NULL when the budget does not reach. */
struct plane *shadow_plane(struct shadow *shadow, enum access_class kind, unsigned depth);
/* Makes cells no wider than `width`. */
void shadow_fit(struct shadow *shadow, uint32_t width);

/* False when the budget does not reach. */
bool shadow_make_room_in_log(struct shadow *shadow, enum access_class kind,
                             const struct warp_access *access, uint32_t settled);

/* Entries before `settled` can be forgotten. */
static inline void shadow_log(struct shadow *shadow, enum access_class kind,
                              const struct warp_access *access, const struct moment *moment,
                              uint32_t op, uint32_t settled)
{
    struct log *log = &shadow->logs[kind];
    const struct pattern *pattern = access->pattern;
    if (shadow->latest[kind] < settled)
        log->count = log->offset_count = 0;
    shadow->latest[kind] = moment->now;
    if ((log->count == log->capacity || !pattern) &&
        !shadow_make_room_in_log(shadow, kind, access, settled))
        return;
    log->entries[log->count++] =
        (struct log_entry){*moment,
                           op,
                           access->lanes,
                           pattern ? access->lowest + pattern->below : (uint32_t)log->offset_count,
                           (uint8_t)access->width,
                           kind == CLASS_ATOMIC && access->warp->run->is_opposite_order,
                           pattern};
    if (!pattern)
        memcpy(log->offsets[log->offset_count++], access->offsets, sizeof *log->offsets);
}

void shadow_sort_log(struct shadow *shadow, enum access_class kind, uint32_t settled);

/* The lanes of the access whose cells hold something that the moment does not plainly follow. */
uint32_t shadow_suspects(const struct shadow *shadow, const struct plane *plane,
                         const struct warp_access *access, const struct moment *moment);
void shadow_remember(struct shadow *shadow, enum access_class kind, size_t cell,
                     const struct moment *moment, uint32_t lane, uint32_t op);
/* For lanes side by side, a cell each. False, with nothing done, if any would displace an access
 * that still matters. */
bool shadow_remember_row(struct shadow *shadow, enum access_class kind, int64_t start,
                         uint32_t lanes, const struct moment *moment, uint32_t op);
/* For any lanes, a cell each. Gives those left out because they would displace such an access. */
uint32_t shadow_remember_scattered(struct shadow *shadow, enum access_class kind,
                                   const uint32_t offsets[32], uint32_t lanes,
                                   const struct moment *moment, uint32_t op);

#endif
