/* What one simulated launch did and what it cost. */
#ifndef CUTOR_REPORT_LAUNCH_H
#define CUTOR_REPORT_LAUNCH_H

#include "checker/report/estimate.h"

#include <stddef.h>
#include <stdint.h>

/* What a lesson can require or forbid. */
enum launch_use {
    USE_ATOMIC = 1 << 0,
    USE_ATOMIC_CAS = 1 << 1,
    USE_SHARED = 1 << 2,         /* a value went through shared memory and reached a result */
    USE_DYNAMIC_SHARED = 1 << 3, /* the same, through `extern __shared__` */
    USE_BARRIER = 1 << 4,
    USE_SHUFFLE = 1 << 5,
    USE_VOTE = 1 << 6,
    USE_FENCE = 1 << 7,
    USE_SYNCWARP = 1 << 8,
    USE_CONSTANT = 1 << 9,
    USE_LOCAL = 1 << 10, /* a per-thread array indexed by a value known only at run time */
    USE_SHARED_ATOMIC = 1 << 11,
    USE_GLOBAL_ATOMIC = 1 << 12,
    USE_SHARED_EXCHANGE = 1 << 13, /* as USE_SHARED, and another thread had written the value */
};

struct costs {
    uint64_t shared_wavefronts, bank_conflicts, global_sectors;
    uint64_t global_loads;                   /* one per thread */
    uint64_t global_atomics, shared_atomics; /* one per thread */
    uint64_t atomic_collisions; /* atomics that met a lower lane of their warp at one address */
};

/* The warp access of a line that took the most wavefronts. */
struct bank_sample {
    uint32_t lanes; /* 0: the line touches no shared memory */
    uint32_t width, wavefronts, ideal, warp;
    uint32_t offset[32]; /* bytes from the start of the block's shared memory */
};

struct line_cost {
    unsigned line; /* in the file under test */
    struct costs costs;
    struct bank_sample worst;
    uint64_t worst_block; /* only within the simulator: of equal samples, the first is kept */
};

/* The costs of a line in another of the user's files. */
struct other_line {
    char *file; /* named as a finding's is */
    unsigned line;
    struct costs costs;
};

/* Owns everything. The lines of one file are together, in rising order. */
struct other_lines {
    struct other_line *items;
    size_t count;
};

void other_lines_add(struct other_lines *lines, const char *file, unsigned line,
                     const struct costs *costs);
void other_lines_done(struct other_lines *lines);

/* Owns `kernel`, `lines`, `other_lines` and `estimate`. */
struct launch_record {
    char *kernel; /* as the source spells it */
    uint32_t grid[3], block[3];
    uint32_t static_shared_bytes, dynamic_shared_bytes;
    unsigned uses;
    uint64_t working_threads; /* those that touched global memory */
    uint64_t thread_loads;    /* the most that one thread made from global memory */
    uint64_t thread_stores;   /* the most that one made to global and shared memory */
    uint64_t instructions;    /* one per warp */
    struct costs costs;
    /* The part of `costs` that is due to loads whose values are only printed, and `thread_loads`
     * without those. They are for `require`, and not in the JSON. */
    struct costs printing_costs;
    uint64_t unprinted_thread_loads;
    struct line_cost *lines; /* by rising line */
    size_t line_count;
    struct other_lines other_lines;
    uint64_t later_launches;   /* of the same kernel, which this record sums up too */
    bool is_sampled;           /* only some blocks ran, and the counters are theirs */
    struct estimate *estimate; /* NULL except in a profile */
};

struct launch_list {
    struct launch_record *items;
    size_t count;
};

/* Launches and their lines count as a row each. */
enum { LAUNCH_MOST_ROWS = 2000 };

enum { LAUNCH_USE_COUNT = 14, COST_FIELD_COUNT = 7 };

extern const char *const launch_use_names[LAUNCH_USE_COUNT]; /* by bit: "atomic-cas" */
unsigned launch_use_from_name(const char *name);             /* 0 when there is none */

/* The members of struct costs, by their names in JSON. */
extern const struct cost_field {
    const char *name;
    size_t offset;
} cost_fields[COST_FIELD_COUNT];

uint64_t costs_get(const struct costs *costs, size_t field);
void costs_set(struct costs *costs, size_t field, uint64_t value);
void costs_add(struct costs *total, const struct costs *part);
/* Adds the counters of some of the same launch's blocks, apart from their instructions. */
void launch_record_add(struct launch_record *total, const struct launch_record *part);
/* Moves every record over, leaving `from` empty. */
void launch_list_merge(struct launch_list *into, struct launch_list *from);
/* Adds the costs by line of `from` to those of `into`, and leaves `from` without any. */
void launch_move_lines(struct launch_record *into, struct launch_record *from);
/* Keeps a long list small: after the first launches, one record sums up all of one kernel. */
void launch_list_shorten(struct launch_list *list);
void launch_list_done(struct launch_list *list);

#endif
