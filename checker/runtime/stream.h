/* Streams and events, and the calls that wait for them. */
#ifndef CUTOR_RUNTIME_STREAM_H
#define CUTOR_RUNTIME_STREAM_H

#include "checker/runtime/call.h"

enum { STREAM_NON_BLOCKING = 1 }; /* cudaStreamNonBlocking */

/* What streams and events have in common. */
struct handle {
    uint32_t id;         /* the simulator's */
    uint32_t flags;      /* that it was created with */
    uint32_t generation; /* how many had its place before it */
    bool destroyed;
    unsigned destroyed_line;
    bool was_queried; /* since its latest work */
};

struct stream {
    struct handle handle;
    int32_t priority;
};

struct event {
    struct handle handle;
    bool recorded;
    uint32_t capture; /* that its latest record was part of, or 0 */
    unsigned line;    /* of that record */
    uint32_t stream;  /* the same, as the simulator knows it */
    uint64_t nanoseconds;
};

/* The places of destroyed streams or events, which new ones can take. */
struct spares {
    uint32_t *places;
    size_t count;
};

struct streams {
    struct stream default_stream, *items;
    size_t count;
    struct event *events;
    size_t event_count;
    struct spares spare_streams, spare_events;
    bool used_timing;
};

/* Both give NULL, failing the call, for a handle that names none. */
struct stream *stream_find(struct streams *streams, struct call *call, uint64_t handle);
struct event *stream_find_event(struct streams *streams, struct call *call, uint64_t handle);
/* False for a call that neither queues work in a stream nor waits for one. */
bool stream_named_by(const struct wire_request *request, uint64_t *handle);
bool stream_is_blocking(const struct streams *streams, uint64_t handle);
/* Gives the stream and the line for work that the call queues. False, failing the call, when the
 * handle names no stream. */
bool stream_enqueue(struct streams *streams, struct call *call, uint64_t handle,
                    struct sim_call *queued);
void stream_create(struct streams *streams, struct call *call);
void stream_destroy(struct streams *streams, struct call *call);
void stream_get_info(struct streams *streams, struct call *call);
void stream_wait_event(struct streams *streams, struct call *call);
void stream_sync(struct streams *streams, struct call *call);
/* Waits as a host function would, in its turn. */
void stream_reach_host(struct streams *streams, struct call *call);
void stream_create_event(struct streams *streams, struct call *call);
void stream_destroy_event(struct streams *streams, struct call *call);
void stream_record_event(struct streams *streams, struct call *call);
void stream_sync_event(struct streams *streams, struct call *call);
void stream_get_elapsed(struct streams *streams, struct call *call);
void stream_sync_device(struct call *call);
void stream_reset(struct streams *streams, struct call *call);
void stream_done(struct streams *streams);

#endif
