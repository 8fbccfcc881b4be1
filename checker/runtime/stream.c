/* Streams and events. A handle is a number that says which of the two it is, so that a mixed up or
 * uninitialised one is refused and never followed. Its upper half counts how often its place has
 * been used, so a destroyed handle stays invalid when a new one takes that place. */
#include "checker/runtime/stream.h"

#include "checker/base/alloc.h"

#include <stdlib.h>

enum {
    FIRST_STREAM = 0x51000000,
    FIRST_EVENT = 0x61000000,
    MOST_STREAMS = 1 << 16,
    RECENT_STREAMS = 256,
    MOST_EVENTS = 1 << 20,
    EVENT_DISABLE_TIMING = 2, /* cudaEventDisableTiming */
    RECORD_NANOSECONDS = 1000,
};

static bool is_alive(struct call *call, const struct handle *known, uint64_t handle,
                     const char *unknown_code, const char *destroyed_code)
{
    if (!known || handle >> 32 > known->generation)
        call_fail(call, CUDA_INVALID_HANDLE, unknown_code);
    else if (known->destroyed || handle >> 32 < known->generation)
        call_fail_with_line(call, CUDA_INVALID_HANDLE, destroyed_code, known->destroyed_line);
    else
        return true;
    return false;
}

struct stream *stream_find(struct streams *streams, struct call *call, uint64_t handle)
{
    uint32_t place = (uint32_t)handle - FIRST_STREAM;
    struct stream *stream = place < streams->count ? &streams->items[place] : NULL;
    if (!handle)
        return &streams->default_stream;
    return is_alive(call, stream ? &stream->handle : NULL, handle, "runtime.stream.unknown",
                    "runtime.stream.destroyed")
               ? stream
               : NULL;
}

struct event *stream_find_event(struct streams *streams, struct call *call, uint64_t handle)
{
    uint32_t place = (uint32_t)handle - FIRST_EVENT;
    struct event *event = place < streams->event_count ? &streams->events[place] : NULL;
    return is_alive(call, event ? &event->handle : NULL, handle, "runtime.event.unknown",
                    "runtime.event.destroyed")
               ? event
               : NULL;
}

bool stream_named_by(const struct wire_request *request, uint64_t *handle)
{
    switch (request->operation) {
    case WIRE_ALLOCATE:
    case WIRE_FREE:
        *handle = request->memory.stream;
        return request->flags & WIRE_ASYNC;
    case WIRE_COPY:
    case WIRE_FILL:
        *handle = request->copy.stream;
        return true;
    case WIRE_BLAS:
        *handle = request->blas.stream;
        return true;
    case WIRE_LAUNCH:
        *handle = request->launch.stream;
        return true;
    case WIRE_STREAM_WAIT:
    case WIRE_STREAM_SYNC:
    case WIRE_EVENT_RECORD:
    case WIRE_HOST_FUNCTION:
    case WIRE_GRAPH_LAUNCH:
        *handle = request->order.stream;
        return true;
    default:
        return false;
    }
}

bool stream_is_blocking(const struct streams *streams, uint64_t handle)
{
    uint32_t place = (uint32_t)handle - FIRST_STREAM;
    return place >= streams->count || !(streams->items[place].handle.flags & STREAM_NON_BLOCKING);
}

bool stream_enqueue(struct streams *streams, struct call *call, uint64_t handle,
                    struct sim_call *queued)
{
    struct stream *stream = stream_find(streams, call, handle);
    if (stream)
        stream->handle.was_queried = false;
    *queued = (struct sim_call){.stream = stream ? stream->handle.id : 0, .line = call->site.line};
    return stream != NULL;
}

static bool has_room(struct call *call, size_t count, size_t most)
{
    if (count < most)
        return true;
    facts_add_size(call_report(call, FINDING_LIMIT, "runtime.limit.handles", 0), FACT_LIMIT_SIZE,
                   most);
    call->context->stopped = true;
    return false;
}

static uint32_t take_spare(struct spares *spares, size_t index)
{
    uint32_t place = spares->places[index];
    spares->places[index] = spares->places[--spares->count];
    return place;
}

/* `handle` is a destroyed one or a zeroed one. Gives the number by which the program knows it. */
static uint64_t renew(struct handle *handle, uint32_t flags, uint32_t lower_half)
{
    *handle = (struct handle){handle->id, flags, handle->generation + handle->destroyed,
                              .destroyed_line = handle->destroyed_line};
    return (uint64_t)handle->generation << 32 | lower_half;
}

static void destroy(struct handle *handle, struct spares *spares, size_t place, unsigned line)
{
    if (handle->destroyed)
        return;
    handle->destroyed = true;
    handle->destroyed_line = line;
    *APPEND(spares->places, spares->count) = (uint32_t)place;
}

/* Ordering costs the simulator time for each stream that it knows. One that is destroyed and waited
 * for orders nothing that the host does not, so a new one can take its place. When many are still
 * busy, one of them serves anyway, which can only hide a race. */
static struct stream *take_spare_stream(struct streams *streams, struct call *call, uint32_t flags)
{
    struct spares *spares = &streams->spare_streams;
    for (size_t i = spares->count; i-- > 0;) {
        const struct handle *old = &streams->items[spares->places[i]].handle;
        if (old->flags == flags &&
            (spares->count - i > RECENT_STREAMS || sim_stream_is_over(call->context->sim, old->id)))
            return &streams->items[take_spare(spares, i)];
    }
    return NULL;
}

void stream_create(struct streams *streams, struct call *call)
{
    uint32_t flags = call->request->order.flags;
    struct stream *stream = take_spare_stream(streams, call, flags);
    if (!stream && !has_room(call, streams->count, MOST_STREAMS))
        return;
    if (!stream) {
        stream = APPEND(streams->items, streams->count);
        stream->handle.id = sim_stream_new(call->context->sim, !(flags & STREAM_NON_BLOCKING));
    }
    call->reply->value[0] =
        renew(&stream->handle, flags, FIRST_STREAM + (uint32_t)(stream - streams->items));
    sim_note_wait(call->context->sim, stream->handle.id, (struct sim_wait){0});
    *stream = (struct stream){stream->handle, .priority = call->request->order.priority};
}

void stream_destroy(struct streams *streams, struct call *call)
{
    struct stream *stream = stream_find(streams, call, call->request->order.stream);
    if (stream == &streams->default_stream)
        call_fail(call, CUDA_INVALID_HANDLE, "runtime.stream.unknown");
    else if (stream)
        destroy(&stream->handle, &streams->spare_streams, (size_t)(stream - streams->items),
                call->site.line);
}

void stream_get_info(struct streams *streams, struct call *call)
{
    const struct stream *stream = stream_find(streams, call, call->request->order.stream);
    if (stream) {
        call->reply->value[0] = stream->handle.flags;
        call->reply->value[1] = (uint64_t)stream->priority;
    }
}

void stream_wait_event(struct streams *streams, struct call *call)
{
    struct sim_call queued;
    const struct event *event = stream_find_event(streams, call, call->request->order.event);
    if (!event || !stream_enqueue(streams, call, call->request->order.stream, &queued) ||
        call_is_captured(call))
        return;
    sim_note_wait(call->context->sim, queued.stream,
                  (struct sim_wait){queued.line, event->line, event->stream, event->recorded});
    if (event->recorded)
        sim_stream_wait(call->context->sim, queued.stream, event->handle.id);
}

/* A query does not wait. So the first one after new work says that it is still running, and a
 * program that ignores the answer has a race. The next one finds the work done. */
static bool is_still_running(struct call *call, struct handle *handle, bool is_over)
{
    if (!(call->request->flags & WIRE_ASYNC) || is_over || handle->was_queried)
        return false;
    handle->was_queried = true;
    call->reply->error = CUDA_NOT_READY;
    return true;
}

void stream_sync(struct streams *streams, struct call *call)
{
    struct sim *sim = call->context->sim;
    struct stream *stream = stream_find(streams, call, call->request->order.stream);
    if (!stream ||
        is_still_running(call, &stream->handle, sim_stream_is_over(sim, stream->handle.id)))
        return;
    sim_sync_stream(sim, stream->handle.id);
    call_finish_wait(call);
}

void stream_reach_host(struct streams *streams, struct call *call)
{
    struct sim_call queued;
    if (!stream_enqueue(streams, call, call->request->order.stream, &queued) ||
        call_is_captured(call))
        return;
    sim_sync_next(call->context->sim, queued.stream);
    call_finish_wait(call);
}

void stream_create_event(struct streams *streams, struct call *call)
{
    struct spares *spares = &streams->spare_events;
    struct event *event;
    if (spares->count) {
        event = &streams->events[take_spare(spares, spares->count - 1)];
    } else if (has_room(call, streams->event_count, MOST_EVENTS)) {
        event = APPEND(streams->events, streams->event_count);
        event->handle.id = sim_event_new(call->context->sim);
    } else {
        return;
    }
    call->reply->value[0] = renew(&event->handle, call->request->order.flags,
                                  FIRST_EVENT + (uint32_t)(event - streams->events));
    *event = (struct event){.handle = event->handle};
}

void stream_destroy_event(struct streams *streams, struct call *call)
{
    struct event *event = stream_find_event(streams, call, call->request->order.event);
    if (event)
        destroy(&event->handle, &streams->spare_events, (size_t)(event - streams->events),
                call->site.line);
}

void stream_record_event(struct streams *streams, struct call *call)
{
    struct sim_call queued;
    struct event *event = stream_find_event(streams, call, call->request->order.event);
    if (!event || !stream_enqueue(streams, call, call->request->order.stream, &queued) ||
        call_is_captured(call))
        return;
    sim_event_record(call->context->sim, event->handle.id, queued.stream);
    call->context->nanoseconds += RECORD_NANOSECONDS;
    event->nanoseconds = call->context->nanoseconds;
    event->recorded = true;
    event->capture = 0;
    event->line = queued.line;
    event->stream = queued.stream;
    event->handle.was_queried = false;
}

void stream_sync_event(struct streams *streams, struct call *call)
{
    struct sim *sim = call->context->sim;
    struct event *event = stream_find_event(streams, call, call->request->order.event);
    if (!event || !event->recorded ||
        is_still_running(call, &event->handle, sim_event_is_over(sim, event->handle.id)))
        return;
    sim_sync_event(sim, event->handle.id);
    call_finish_wait(call);
}

void stream_get_elapsed(struct streams *streams, struct call *call)
{
    const struct event *start = stream_find_event(streams, call, call->request->order.event);
    const struct event *stop =
        start ? stream_find_event(streams, call, call->request->order.later_event) : NULL;
    if (!stop)
        return;
    if (!start->recorded || !stop->recorded) {
        call_fail(call, CUDA_INVALID_HANDLE, "runtime.event.not-recorded");
    } else if ((start->handle.flags | stop->handle.flags) & EVENT_DISABLE_TIMING) {
        call_fail(call, CUDA_INVALID_HANDLE, "runtime.event.untimed");
    } else if (!sim_event_is_over(call->context->sim, stop->handle.id)) {
        call_fail(call, CUDA_NOT_READY, "runtime.event.not-ready");
    } else {
        call->reply->value[0] = stop->nanoseconds - start->nanoseconds;
        streams->used_timing = true;
    }
}

void stream_sync_device(struct call *call)
{
    sim_sync_device(call->context->sim);
    call_finish_wait(call);
}

void stream_reset(struct streams *streams, struct call *call)
{
    for (size_t i = 0; i < streams->count; i++)
        destroy(&streams->items[i].handle, &streams->spare_streams, i, call->site.line);
    for (size_t i = 0; i < streams->event_count; i++)
        destroy(&streams->events[i].handle, &streams->spare_events, i, call->site.line);
}

void stream_done(struct streams *streams)
{
    free(streams->items);
    free(streams->events);
    free(streams->spare_streams.places);
    free(streams->spare_events.places);
}
