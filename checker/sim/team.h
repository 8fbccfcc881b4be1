/* What the parts of one launch share: see parallel.c. The grid is cut into batches of neighbouring
 * blocks, and each part takes the next batch when it has finished one. */
#ifndef CUTOR_SIM_TEAM_H
#define CUTOR_SIM_TEAM_H

#include "checker/machine/access.h"

#include <pthread.h>
#include <stdatomic.h>

enum { TEAM_WINDOW = 4 * SIM_MOST_THREADS }; /* batches that may be under way */

struct late_atomics {
    struct late_atomic *items;
    size_t count;
};

struct team {
    struct run *launch;
    uint64_t blocks, batch_blocks;
    atomic_bool has_failed;
    bool is_cancelled;
    /* Starts the other threads. The first part calls it when the launch has turned out long. */
    void (*call_helpers)(struct team *team);

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t has_moved;
    uint64_t next_batch;
    atomic_uint_fast64_t oldest_batch; /* all before it are finished, and their atomics are done */
    struct finished_batch {
        bool is_finished;
        struct late_atomics atomics;
    } window[TEAM_WINDOW];
    uint64_t instructions, blocks_done;
    bool has_crowded, has_ordered_atomics;
};

struct part {
    struct sim sim;
    struct run run;
    struct team *team;
    struct region *regions; /* its copies */
    pthread_t thread;
    bool has_batch, is_oldest;
    uint64_t batch, counted_instructions;
    struct late_atomics atomics;
    bool has_crowded, has_ordered_atomics;
};

void team_init(struct team *team, struct run *launch);
void team_done(struct team *team);
/* Stops every part. */
void team_fail(struct team *team);
/* A part's `progress` option. */
bool team_progress(void *part, const char *kernel, uint64_t blocks_done, uint64_t blocks);

/* Ends the part's batch, and gives the ranks of its next one. False when there is none. */
bool team_next_batch(struct part *part, uint64_t *first, uint64_t *end);
/* For an atomic in global memory. False when it must not be executed now. */
bool team_admits_atomic(struct part *part, const struct warp_access *access);

#endif
