/* Work normally runs when its call is made, so the backlog is empty. A kernel that polls a flag
 * cannot end yet, and the simulator pauses it. Later calls that a card would run after that kernel
 * are then kept here, and all others run at once. Before each call the paused launches look at
 * their flags again. If the host waits for one that cannot go on, neither ever will: that is a
 * hang. */
#include "checker/runtime/backlog.h"

#include "checker/base/alloc.h"
#include "checker/runtime/launch.h"

#include <stdlib.h>
#include <string.h>

/* A card's queue is finite too, and the host waits when it is full. */
enum { MOST_ENTRIES = 1024, MOST_FUTILE_QUERIES = 500000 };

/* What a call must come after. Two calls keep their order if they share a stream or an event. */
struct reach {
    bool is_whole_device, has_stream, is_blocking;
    uint64_t stream, event;
};

struct backlog_entry {
    struct reach reach;
    struct call call;
    struct wire_request request;
    unsigned char *parameters;
    size_t launch; /* once it has paused: its place among the simulator's launches */
};

static struct reach reach_of(const struct backlog *backlog, const struct wire_request *request)
{
    struct reach reach = {0};
    reach.has_stream = stream_named_by(request, &reach.stream);
    /* A wait for a stream that is empty does not wait for the default stream. */
    reach.is_blocking = stream_is_blocking(backlog->streams, reach.stream) &&
                        (request->operation != WIRE_STREAM_SYNC || !reach.stream);
    switch (request->operation) {
    case WIRE_DEVICE_SYNC:
    case WIRE_RESET:
    case WIRE_SET_LIMIT:
        return (struct reach){.is_whole_device = true};
    case WIRE_FREE:
        reach.is_whole_device = !reach.has_stream && request->memory.address;
        return reach;
    case WIRE_EXIT_REPORT:
        return (struct reach){.is_whole_device = request->end.how > WIRE_SIGNAL};
    case WIRE_ALLOCATE:
    case WIRE_GRAPH_LAUNCH:
        return (struct reach){0};
    case WIRE_STREAM_DESTROY:
        return (struct reach){.has_stream = true, .stream = request->order.stream};
    case WIRE_STREAM_WAIT:
    case WIRE_EVENT_RECORD:
    case WIRE_EVENT_SYNC:
    case WIRE_EVENT_DESTROY:
        reach.event = request->order.event;
        return reach;
    case WIRE_EVENT_ELAPSED:
        return (struct reach){.event = request->order.later_event};
    default:
        return reach;
    }
}

static bool must_follow(const struct reach *later, const struct reach *earlier)
{
    bool meet_in_default =
        later->is_blocking && earlier->is_blocking && (!later->stream || !earlier->stream);
    return later->is_whole_device || (later->event && later->event == earlier->event) ||
           (later->has_stream && earlier->has_stream &&
            (later->stream == earlier->stream || meet_in_default));
}

/* By any of the first `count` entries. */
static bool is_held_up(const struct backlog *backlog, const struct reach *reach, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (must_follow(reach, &backlog->entries[i].reach))
            return true;
    return false;
}

static bool can_return_at_once(struct backlog *backlog, struct call *call)
{
    switch (call->request->operation) {
    case WIRE_COPY:
    case WIRE_FILL:
        return copy_is_only_queued(backlog->copier, call);
    case WIRE_FREE:
        return call->request->flags & WIRE_ASYNC;
    case WIRE_BLAS:
        return !(call->request->blas.flags & WIRE_RESULT_TO_HOST);
    case WIRE_LAUNCH:
    case WIRE_STREAM_WAIT:
    case WIRE_STREAM_DESTROY:
    case WIRE_EVENT_RECORD:
    case WIRE_EVENT_DESTROY:
        return true;
    default:
        return false;
    }
}

static bool is_query(const struct wire_request *request)
{
    bool is_wait = request->operation == WIRE_STREAM_SYNC || request->operation == WIRE_EVENT_SYNC;
    return is_wait && request->flags & WIRE_ASYNC;
}

static void add(struct backlog *backlog, const struct call *call)
{
    struct backlog_entry *entry = APPEND(backlog->entries, backlog->count);
    *entry = (struct backlog_entry){reach_of(backlog, call->request), *call, *call->request,
                                    .launch = sim_launches(call->context->sim)->count - 1};
    entry->call.discarded_facts = NULL;
    if (call->request->operation == WIRE_LAUNCH && !call->has_paused)
        entry->parameters =
            memcpy(xmalloc(LAUNCH_PARAMETER_BYTES), call->parameters, LAUNCH_PARAMETER_BYTES);
}

static void remove_at(struct backlog *backlog, size_t index)
{
    struct backlog_entry *entry = &backlog->entries[index];
    facts_free(entry->call.discarded_facts);
    free(entry->parameters);
    memmove(entry, entry + 1, (--backlog->count - index) * sizeof *entry);
}

/* The call has long returned, so a mistake in it is a finding but gives the program no error. */
static bool run_entry(struct backlog *backlog, struct backlog_entry *entry, bool may_pause)
{
    struct wire_reply unheard = {0};
    bool has_moved = true;
    entry->call.request = &entry->request;
    entry->call.parameters = entry->parameters;
    entry->call.reply = &unheard;
    if (entry->call.has_paused) {
        has_moved = launch_resume(&entry->call, entry->launch, may_pause);
    } else {
        backlog->answer(backlog->self, &entry->call);
        entry->launch = sim_launches(entry->call.context->sim)->count - 1;
    }
    entry->call.reply = NULL;
    return has_moved;
}

static bool advance(struct backlog *backlog, struct context *context, bool may_pause)
{
    bool has_moved = false;
    for (size_t i = 0; i < backlog->count && !context->stopped && !context->fault;) {
        struct backlog_entry *entry = &backlog->entries[i];
        bool is_due = !is_held_up(backlog, &entry->reach, i);
        has_moved |= is_due && run_entry(backlog, entry, may_pause);
        if (is_due && !entry->call.has_paused)
            remove_at(backlog, i);
        else
            i++;
    }
    if (context->stopped || context->fault)
        backlog_drop(backlog, context);
    return has_moved;
}

bool backlog_advance(struct backlog *backlog, struct context *context)
{
    return backlog->count && advance(backlog, context, true);
}

static void wait_for(struct backlog *backlog, struct context *context, const struct reach *reach)
{
    while (is_held_up(backlog, reach, backlog->count))
        if (!advance(backlog, context, true))
            advance(backlog, context, false);
}

/* A card would queue these and return. Here they need the host's thread, which has to wait. */
static bool waits_only_here(struct backlog *backlog, struct call *call)
{
    enum wire_operation operation = call->request->operation;
    return operation == WIRE_HOST_FUNCTION ||
           (operation == WIRE_FILL && call->request->flags & WIRE_ASYNC) ||
           (operation == WIRE_COPY && !copy_waits_on_card(backlog->copier, call));
}

static void give_up(struct backlog *backlog, struct call *call, const char *code)
{
    call_report(call, FINDING_UNSUPPORTED, code, 0);
    call->context->stopped = true;
    backlog_drop(backlog, call->context);
}

/* False when the work that comes before `reach` stands still. */
static bool try_to_pass(struct backlog *backlog, struct context *context, const struct reach *reach)
{
    while (is_held_up(backlog, reach, backlog->count))
        if (!backlog_advance(backlog, context))
            return !backlog->count;
    return true;
}

/* A plain access by the host is not how it learns of a kernel's progress, and there are many. */
static bool may_see_progress(const struct wire_request *request)
{
    if (request->operation == WIRE_TOUCH)
        return request->flags & (WIRE_SIGNAL_ACCESS | WIRE_ATOMIC_ACCESS);
    return request->operation != WIRE_TRANSFER && request->operation != WIRE_NOTICES;
}

/* False when the call has been dealt with for now. */
static bool make_way(struct backlog *backlog, struct call *call)
{
    struct reach reach = reach_of(backlog, call->request);
    if (may_see_progress(call->request) && backlog_advance(backlog, call->context))
        backlog->futile_queries = 0;
    if (call->capture || !is_held_up(backlog, &reach, backlog->count))
        return true;
    if (is_query(call->request) && ++backlog->futile_queries < MOST_FUTILE_QUERIES) {
        call->reply->error = CUDA_NOT_READY;
        return false;
    }
    if (can_return_at_once(backlog, call) && backlog->count < MOST_ENTRIES) {
        add(backlog, call);
        return false;
    }
    if (try_to_pass(backlog, call->context, &reach))
        return true;
    if (call->request->flags & WIRE_PATIENT)
        call->reply->again = true;
    else if (waits_only_here(backlog, call))
        give_up(backlog, call, "runtime.behind-waiting-kernel");
    else
        wait_for(backlog, call->context, &reach);
    return !call->reply->again;
}

void backlog_answer(struct backlog *backlog, struct call *call)
{
    call->has_paused = false;
    if (!backlog->count || (make_way(backlog, call) && !call->context->stopped)) {
        backlog->answer(backlog->self, call);
        if (call->has_paused)
            add(backlog, call);
    }
    /* Kernels see a mirror of registered memory, which is brought up to date only around the call
     * that launches them. So none may outlast that call. */
    if (backlog->mappings->registered_count &&
        !try_to_pass(backlog, call->context, &(struct reach){.is_whole_device = true}))
        give_up(backlog, call, "runtime.waits-while-registered");
}

void backlog_finish(struct backlog *backlog, struct context *context)
{
    wait_for(backlog, context, &(struct reach){.is_whole_device = true});
}

void backlog_drop(struct backlog *backlog, struct context *context)
{
    sim_cancel_paused(context->sim);
    while (backlog->count)
        remove_at(backlog, backlog->count - 1);
    free(backlog->entries);
    backlog->entries = NULL;
}
