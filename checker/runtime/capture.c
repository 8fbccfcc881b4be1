/* While a stream is being captured, its work is checked but not done. The stand-in keeps each such
 * request, and sends it again when the graph is launched, so every check sees a graph as ordinary
 * work in streams. This file keeps only what decides the errors: which streams and events are part
 * of a capture, and which nodes each of them comes after. The rules are those that a card followed
 * in tests/runtime/answers/capture.out. */
#include "checker/runtime/capture.h"

#include "checker/base/alloc.h"

#include <stdlib.h>

enum { STATUS_ACTIVE = 1, STATUS_INVALIDATED = 2 }; /* cudaStreamCaptureStatus */

/* A stream or an event in a capture, with the latest nodes that come before it. */
struct member {
    uint64_t handle;
    uint32_t *nodes;
    size_t node_count;
};

struct node {
    unsigned line;
    bool has_successor;
};

struct capture {
    uint32_t number, mode, thread;
    unsigned line; /* of cudaStreamBeginCapture */
    bool is_invalid, has_blocking_stream;
    struct member *members; /* the first is the stream that began it */
    size_t member_count;
    struct node *nodes;
    size_t node_count;
};

static struct member *member_of(struct capture *capture, uint64_t handle)
{
    for (size_t i = 0; i < capture->member_count; i++)
        if (capture->members[i].handle == handle)
            return &capture->members[i];
    return NULL;
}

static struct capture *capture_of_stream(struct captures *captures, uint64_t handle)
{
    for (size_t i = 0; i < captures->count; i++)
        if (member_of(&captures->items[i], handle))
            return &captures->items[i];
    return NULL;
}

static struct capture *capture_numbered(struct captures *captures, uint32_t number)
{
    for (size_t i = 0; i < captures->count; i++)
        if (captures->items[i].number == number)
            return &captures->items[i];
    return NULL;
}

static bool comes_after(const struct member *member, uint32_t node)
{
    for (size_t i = 0; i < member->node_count; i++)
        if (member->nodes[i] == node)
            return true;
    return false;
}

/* Makes `handle` come after all that `earlier` does. It joins the capture if it is new to it. */
static void follow(struct capture *capture, uint64_t handle, uint64_t earlier)
{
    if (!member_of(capture, handle))
        APPEND(capture->members, capture->member_count)->handle = handle;
    struct member *to = member_of(capture, handle);
    const struct member *from = member_of(capture, earlier);
    for (size_t i = 0; from && i < from->node_count; i++)
        if (!comes_after(to, from->nodes[i]))
            *APPEND(to->nodes, to->node_count) = from->nodes[i];
}

static void capture_done(struct capture *capture)
{
    for (size_t i = 0; i < capture->member_count; i++)
        free(capture->members[i].nodes);
    free(capture->members);
    free(capture->nodes);
}

/* Fails the call and the capture. Only the first mistake is a finding. Always false. */
static bool spoil(struct capture *capture, struct call *call, enum cuda_error error,
                  const char *code)
{
    call->reply->error = error;
    if (!capture->is_invalid)
        call_fail_with_line(call, error, code, capture->line);
    capture->is_invalid = true;
    return false;
}

/* The default stream is ordered with every blocking stream, also with one that is being captured.
 */
static struct capture *capture_in_way_of_default(struct captures *captures)
{
    for (size_t i = 0; i < captures->count; i++)
        if (captures->items[i].has_blocking_stream)
            return &captures->items[i];
    return NULL;
}

/* These calls are not work in a stream, so a graph would not repeat them. CUDA calls them
 * "potentially unsafe", and the mode of a capture says which threads may make them. */
static bool is_forbidden(const struct capture *capture, const struct wire_request *request)
{
    uint32_t operation = request->operation;
    bool allocates =
        (operation == WIRE_ALLOCATE || operation == WIRE_FREE) && !(request->flags & WIRE_ASYNC);
    if (operation == WIRE_DEVICE_SYNC)
        return true;
    if (!allocates && operation != WIRE_STREAM_SYNC && operation != WIRE_EVENT_SYNC)
        return false;
    if (capture->mode == WIRE_RELAXED || request->capture_mode == WIRE_RELAXED)
        return false;
    return capture->thread == request->thread ||
           (capture->mode == WIRE_GLOBAL && request->capture_mode == WIRE_GLOBAL);
}

static bool admit_outside(struct captures *captures, struct call *call)
{
    uint32_t operation = call->request->operation;
    const char *code = operation == WIRE_ALLOCATE || operation == WIRE_FREE
                           ? "runtime.capture.allocation"
                           : "runtime.capture.wait";
    bool is_admitted = true;
    for (size_t i = 0; i < captures->count; i++)
        if (is_forbidden(&captures->items[i], call->request))
            is_admitted = spoil(&captures->items[i], call, CUDA_CAPTURE_UNSUPPORTED, code);
    return is_admitted;
}

/* An event that was recorded in a capture is only an edge of that graph. */
static bool admit_event(struct captures *captures, struct call *call, uint64_t handle)
{
    const struct event *event = stream_find_event(captures->streams, call, handle);
    if (!event || !event->capture)
        return event != NULL;
    struct capture *capture = capture_numbered(captures, event->capture);
    if (capture)
        return spoil(capture, call, CUDA_CAPTURED_EVENT, "runtime.capture.event");
    call_fail_with_line(call, CUDA_INVALID_VALUE, "runtime.capture.old-event", event->line);
    return false;
}

/* A wait for a captured event brings the stream into the capture, or joins two branches of it. */
static bool admit_wait(struct captures *captures, struct call *call, struct capture *own)
{
    const struct wire_request *request = call->request;
    const struct event *event = stream_find_event(captures->streams, call, request->order.event);
    const struct stream *stream =
        event ? stream_find(captures->streams, call, request->order.stream) : NULL;
    if (!stream)
        return false;
    struct capture *capture = capture_numbered(captures, event->capture);
    if (event->capture && !capture) {
        if (own)
            own->is_invalid = true;
        return admit_event(captures, call, request->order.event);
    }
    if (!capture && own && event->recorded)
        return spoil(own, call, CUDA_CAPTURE_ISOLATION, "runtime.capture.outside-event");
    if (!capture)
        return !own;
    if (!request->order.stream)
        return spoil(capture, call, CUDA_CAPTURE_IMPLICIT, "runtime.capture.default-stream");
    if (own && own != capture) {
        capture->is_invalid = true;
        return spoil(own, call, CUDA_CAPTURE_MERGE, "runtime.capture.outside-event");
    }
    follow(capture, request->order.stream, request->order.event);
    capture->has_blocking_stream |= !(stream->handle.flags & STREAM_NON_BLOCKING);
    call->reply->capture = capture->number;
    return false;
}

static void record(struct captures *captures, struct call *call, struct capture *capture)
{
    uint64_t handle = call->request->order.event;
    struct event *event = stream_find_event(captures->streams, call, handle);
    if (!event)
        return;
    if (member_of(capture, handle))
        member_of(capture, handle)->node_count = 0;
    follow(capture, handle, call->request->order.stream);
    event->capture = call->reply->capture = capture->number;
    event->line = call->site.line;
}

static bool admit_inside(struct captures *captures, struct call *call, struct capture *capture)
{
    const struct wire_request *request = call->request;
    bool is_edge = !(request->flags & WIRE_EXTERNAL);
    if (request->operation == WIRE_STREAM_SYNC ||
        (request->operation == WIRE_BLAS && request->blas.flags & WIRE_RESULT_TO_HOST))
        return spoil(capture, call, CUDA_CAPTURE_UNSUPPORTED, "runtime.capture.wait");
    if (request->operation == WIRE_GRAPH_LAUNCH || request->flags & WIRE_CALLBACK)
        return spoil(capture, call, CUDA_CAPTURE_UNSUPPORTED, "runtime.capture.no-node");
    if (capture->is_invalid) {
        call->reply->error = CUDA_CAPTURE_INVALIDATED;
        return false;
    }
    if (request->operation == WIRE_STREAM_WAIT && is_edge)
        return admit_wait(captures, call, capture);
    if (request->operation == WIRE_EVENT_RECORD && is_edge) {
        record(captures, call, capture);
        return false;
    }
    call->capture = capture->number;
    return true;
}

bool capture_admit(struct captures *captures, struct call *call)
{
    const struct wire_request *request = call->request;
    uint64_t handle = 0;
    bool has_stream = stream_named_by(request, &handle);
    struct capture *own = has_stream ? capture_of_stream(captures, handle) : NULL;
    struct capture *in_way = has_stream && !handle ? capture_in_way_of_default(captures) : NULL;
    call->capture = 0;
    if (own)
        return admit_inside(captures, call, own);
    if (in_way)
        return spoil(in_way, call, CUDA_CAPTURE_IMPLICIT, "runtime.capture.default-stream");
    if (request->operation == WIRE_STREAM_WAIT)
        return admit_wait(captures, call, NULL);
    if (request->operation == WIRE_EVENT_ELAPSED)
        return admit_event(captures, call, request->order.event) &&
               admit_event(captures, call, request->order.later_event);
    if (request->operation == WIRE_EVENT_SYNC && !admit_event(captures, call, request->order.event))
        return false;
    return admit_outside(captures, call);
}

void capture_note(struct captures *captures, struct call *call)
{
    struct capture *capture = capture_numbered(captures, call->capture);
    uint64_t handle = 0;
    if (!capture || !stream_named_by(call->request, &handle))
        return;
    capture->is_invalid |= call->request->operation == WIRE_LAUNCH && call->reply->error;
    if (!call->reply->capture)
        return;
    struct member *stream = member_of(capture, handle);
    for (size_t i = 0; i < stream->node_count; i++)
        capture->nodes[stream->nodes[i]].has_successor = true;
    stream->node_count = 0;
    *APPEND(stream->nodes, stream->node_count) = (uint32_t)capture->node_count;
    APPEND(capture->nodes, capture->node_count)->line = call->site.line;
}

void capture_begin(struct captures *captures, struct call *call)
{
    const struct wire_request *request = call->request;
    const struct stream *stream = stream_find(captures->streams, call, request->order.stream);
    const struct capture *earlier = capture_of_stream(captures, request->order.stream);
    if (!stream)
        return;
    if (!request->order.stream) {
        call_fail(call, CUDA_CAPTURE_UNSUPPORTED, "runtime.capture.of-default");
    } else if (earlier) {
        call_fail_with_line(call, CUDA_ILLEGAL_STATE, "runtime.capture.again", earlier->line);
    } else {
        struct capture *capture = APPEND(captures->items, captures->count);
        *capture = (struct capture){
            ++captures->latest_number, request->order.flags, request->thread, call->site.line,
            .has_blocking_stream = !(stream->handle.flags & STREAM_NON_BLOCKING)};
        APPEND(capture->members, capture->member_count)->handle = request->order.stream;
        call->reply->value[0] = capture->number;
    }
}

/* A node that the first stream does not come after, or NULL. */
static const struct node *find_unjoined(const struct capture *capture)
{
    for (uint32_t i = 0; i < capture->node_count; i++)
        if (!capture->nodes[i].has_successor && !comes_after(&capture->members[0], i))
            return &capture->nodes[i];
    return NULL;
}

void capture_end(struct captures *captures, struct call *call)
{
    const struct wire_request *request = call->request;
    struct capture *capture = capture_of_stream(captures, request->order.stream);
    if (!stream_find(captures->streams, call, request->order.stream))
        return;
    if (!capture) {
        call_fail(call, CUDA_ILLEGAL_STATE, "runtime.capture.none");
        return;
    }
    if (capture->members[0].handle != request->order.stream) {
        spoil(capture, call, CUDA_CAPTURE_UNMATCHED, "runtime.capture.other-end");
        return;
    }
    const struct node *unjoined = find_unjoined(capture);
    if (capture->is_invalid)
        call->reply->error = CUDA_CAPTURE_INVALIDATED;
    else if (capture->mode != WIRE_RELAXED && capture->thread != request->thread)
        spoil(capture, call, CUDA_CAPTURE_WRONG_THREAD, "runtime.capture.other-end");
    else if (unjoined)
        call_fail_with_line(call, CUDA_CAPTURE_UNJOINED, "runtime.capture.unjoined",
                            unjoined->line);
    call->reply->value[0] = capture->number;
    capture_done(capture);
    *capture = captures->items[--captures->count];
}

void capture_get_info(struct captures *captures, struct call *call)
{
    uint64_t handle = call->request->order.stream;
    const struct capture *capture = capture_of_stream(captures, handle);
    if (!stream_find(captures->streams, call, handle))
        return;
    if (!handle && capture_in_way_of_default(captures)) {
        call->reply->error = CUDA_CAPTURE_IMPLICIT; /* it is the answer, and no mistake */
    } else if (capture) {
        call->reply->value[0] = capture->is_invalid ? STATUS_INVALIDATED : STATUS_ACTIVE;
        call->reply->value[1] = capture->number;
    }
}

void capture_drop_all(struct captures *captures)
{
    for (size_t i = 0; i < captures->count; i++)
        capture_done(&captures->items[i]);
    captures->count = 0;
    free(captures->items);
    captures->items = NULL;
}
