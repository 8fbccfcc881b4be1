/* Streams and events. All work runs at once when it is submitted, so a stream only records what a
 * card would have ordered. Each stream, each event and the host has a vector clock: for every
 * stream, how much of its work happens before. Recording an event copies its stream's clock, and
 * waiting takes the maximum of two. */
#include "checker/base/alloc.h"
#include "checker/sim/execute.h"

/* Past this many, new streams share the old ones' places, which only orders more. */
enum { MAX_STREAMS = 1024 };

static uint32_t index_of(const struct timeline *timeline, uint32_t stream)
{
    return stream < timeline->stream_count ? stream : 0;
}

/* What the next thing put into the stream will come after. */
static struct stream_clock *catch_up(struct timeline *timeline, uint32_t index)
{
    struct stream *stream = &timeline->streams[index_of(timeline, index)];
    timeline_learn(&stream->knows, &timeline->host);
    if (stream != timeline->streams && stream->blocking)
        timeline_learn(&stream->knows, &timeline->streams[0].knows);
    for (size_t i = 1; stream == timeline->streams && i < timeline->stream_count; i++) {
        struct stream *other = &timeline->streams[i];
        if (other->blocking && other->is_news_to_default) {
            timeline_learn(&stream->knows, &other->knows);
            other->is_news_to_default = false;
        }
    }
    stream->is_news_to_host = stream->is_news_to_default = true;
    return &stream->knows;
}

struct work *streams_submit(struct timeline *timeline, struct sim_call call)
{
    uint32_t index = index_of(timeline, call.stream);
    struct stream *stream = &timeline->streams[index];
    struct work *work = APPEND(timeline->works, timeline->work_count);
    *work = (struct work){++timeline->now, index, (uint32_t)stream->work_count, .line = call.line,
                          .is_library_call = call.is_library_call};
    *APPEND(stream->starts, stream->work_count) = work->start;
    timeline_widen(catch_up(timeline, index), index + 1);
    stream->knows.done[index] = (uint32_t)stream->work_count;
    return work;
}

void streams_done(struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->stream_count; i++) {
        free(timeline->streams[i].knows.done);
        free(timeline->streams[i].starts);
    }
    for (size_t i = 0; i < timeline->event_count; i++)
        free(timeline->events[i].done);
    free(timeline->streams);
    free(timeline->events);
    free(timeline->works);
    free(timeline->host.done);
}

uint32_t sim_stream_new(struct sim *sim, bool blocking)
{
    struct timeline *timeline = &sim->timeline;
    if (timeline->stream_count == MAX_STREAMS) {
        uint32_t shared = 1 + (uint32_t)timeline->work_count % (MAX_STREAMS - 1);
        timeline->streams[shared].blocking |= blocking;
        return shared;
    }
    APPEND(timeline->streams, timeline->stream_count)->blocking = blocking;
    return (uint32_t)timeline->stream_count - 1;
}

uint32_t sim_event_new(struct sim *sim)
{
    struct timeline *timeline = &sim->timeline;
    (void)APPEND(timeline->events, timeline->event_count);
    return (uint32_t)timeline->event_count - 1;
}

void sim_event_record(struct sim *sim, uint32_t event, uint32_t stream)
{
    if (event >= sim->timeline.event_count)
        return;
    sim->timeline.events[event].count = 0;
    timeline_learn(&sim->timeline.events[event], catch_up(&sim->timeline, stream));
}

void sim_stream_wait(struct sim *sim, uint32_t stream, uint32_t event)
{
    if (event < sim->timeline.event_count)
        timeline_learn(catch_up(&sim->timeline, stream), &sim->timeline.events[event]);
}

void sim_note_wait(struct sim *sim, uint32_t stream, struct sim_wait wait)
{
    sim->timeline.streams[index_of(&sim->timeline, stream)].latest_wait = wait;
}

void sim_sync_next(struct sim *sim, uint32_t stream)
{
    timeline_learn(&sim->timeline.host, catch_up(&sim->timeline, stream));
}

/* The default stream is busy while any blocking stream is. The reverse does not hold. */
static const struct stream_clock *queued_in(struct timeline *timeline, uint32_t stream)
{
    uint32_t index = index_of(timeline, stream);
    return index ? &timeline->streams[index].knows : catch_up(timeline, index);
}

void sim_sync_stream(struct sim *sim, uint32_t stream)
{
    timeline_learn(&sim->timeline.host, queued_in(&sim->timeline, stream));
}

static bool host_knows(const struct timeline *timeline, const struct stream_clock *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (wanted->done[i] > (i < timeline->host.count ? timeline->host.done[i] : 0))
            return false;
    return true;
}

bool sim_stream_is_over(struct sim *sim, uint32_t stream)
{
    return host_knows(&sim->timeline, queued_in(&sim->timeline, stream));
}

bool sim_event_is_over(const struct sim *sim, uint32_t event)
{
    const struct timeline *timeline = &sim->timeline;
    return event >= timeline->event_count || host_knows(timeline, &timeline->events[event]);
}

void sim_submit_marker(struct sim *sim, struct sim_call call)
{
    streams_submit(&sim->timeline, call)->is_marker = true;
}

void sim_sync_event(struct sim *sim, uint32_t event)
{
    if (event < sim->timeline.event_count)
        timeline_learn(&sim->timeline.host, &sim->timeline.events[event]);
}

void sim_sync_device(struct sim *sim)
{
    for (size_t i = 0; i < sim->timeline.stream_count; i++) {
        struct stream *stream = &sim->timeline.streams[i];
        if (stream->is_news_to_host)
            timeline_learn(&sim->timeline.host, &stream->knows);
        stream->is_news_to_host = false;
    }
}
