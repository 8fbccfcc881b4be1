/* Which launches and copies are ordered before which. All of them share one clock with the
 * barriers inside kernels, so the time of an access also names the work that made it. */
#ifndef CUTOR_MACHINE_TIMELINE_H
#define CUTOR_MACHINE_TIMELINE_H

#include "checker/machine/card.h"

/* A launch or a copy. */
struct work {
    uint32_t start; /* on the clock */
    uint32_t stream, rank;
    uint32_t launch; /* how many launches came before it */
    unsigned line;
    const struct sim_kernel *kernel; /* NULL for a copy */
    uint32_t grid[3], block[3];
    bool is_library_call;
    bool is_marker; /* it moves no data, but allocates or frees in the order of its stream */
};

/* For each stream, how much of its work is known to be over. */
struct stream_clock {
    uint32_t *done;
    size_t count;
};

struct stream {
    struct stream_clock knows;
    uint32_t *starts; /* of its work */
    size_t work_count;
    bool blocking;
    /* `knows` may have grown since the host, or the default stream, last learned from it. */
    bool is_news_to_host, is_news_to_default;
    struct sim_wait latest_wait;
};

struct timeline {
    uint32_t now;
    struct work *works;
    size_t work_count;
    struct stream *streams;
    size_t stream_count;
    struct stream_clock *events;
    size_t event_count;
    struct stream_clock host;
};

void timeline_widen(struct stream_clock *clock, size_t count);
/* `clock` then knows all that `from` does. */
void timeline_learn(struct stream_clock *clock, const struct stream_clock *from);
const struct work *timeline_work_at(const struct timeline *timeline, uint32_t time);
bool timeline_knows(const struct stream_clock *clock, const struct work *work);
/* Everything before this time is over as far as `clock` knows. */
uint32_t timeline_horizon(const struct timeline *timeline, const struct stream_clock *clock);
static inline const struct work *timeline_latest(const struct timeline *timeline)
{
    return &timeline->works[timeline->work_count - 1];
}

#endif
