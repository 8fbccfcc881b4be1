/* Questions about what came before what. */
#include "checker/machine/timeline.h"

#include "checker/base/alloc.h"

void timeline_widen(struct stream_clock *clock, size_t count)
{
    while (clock->count < count)
        (void)APPEND(clock->done, clock->count);
}

void timeline_learn(struct stream_clock *clock, const struct stream_clock *from)
{
    timeline_widen(clock, from->count);
    for (size_t i = 0; i < from->count; i++)
        if (from->done[i] > clock->done[i])
            clock->done[i] = from->done[i];
}

const struct work *timeline_work_at(const struct timeline *timeline, uint32_t time)
{
    size_t low = 0;
    size_t high = timeline->work_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(timeline->works[middle].start <= time ? &low : &high) = middle;
    }
    return &timeline->works[low];
}

bool timeline_knows(const struct stream_clock *clock, const struct work *work)
{
    return work->stream < clock->count && work->rank < clock->done[work->stream];
}

uint32_t timeline_horizon(const struct timeline *timeline, const struct stream_clock *clock)
{
    uint32_t horizon = timeline->now + 1;
    for (size_t i = 0; i < timeline->stream_count; i++) {
        uint32_t done = i < clock->count ? clock->done[i] : 0;
        if (done < timeline->streams[i].work_count && timeline->streams[i].starts[done] < horizon)
            horizon = timeline->streams[i].starts[done];
    }
    return horizon;
}
