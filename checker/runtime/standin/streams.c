/* Streams, events and host functions. */
#include "checker/runtime/standin/standin.h"

enum { HIGHEST_PRIORITY = -5 };

static unsigned resets;

void standin_forget_streams(void)
{
    resets++;
}

uint64_t standin_stream(cudaStream_t stream)
{
    static _Thread_local cudaStream_t own;
    static _Thread_local unsigned own_since;
    if (stream != cudaStreamPerThread)
        return stream == cudaStreamLegacy ? 0 : (uintptr_t)stream;
    if (!own || own_since != resets)
        cudaStreamCreate(&own);
    own_since = resets;
    return (uintptr_t)own;
}

static cudaError_t ask(enum wire_operation operation, const char *call, cudaStream_t stream,
                       cudaEvent_t event, struct wire_reply *reply)
{
    struct wire_request request = standin_request(operation, call);
    request.order.stream = standin_stream(stream);
    request.order.event = (uintptr_t)event;
    return standin_ask(&request, reply);
}

static cudaError_t submit(enum wire_operation operation, const char *call, cudaStream_t stream,
                          cudaEvent_t event, unsigned flags)
{
    struct wire_request request = standin_request(operation, call);
    request.flags = flags;
    request.order.stream = standin_stream(stream);
    request.order.event = (uintptr_t)event;
    return standin_submit(&request, NULL, 0, NULL);
}

static cudaError_t create(enum wire_operation operation, const char *call, void **handle,
                          unsigned flags, unsigned known_flags, int priority)
{
    if (!handle)
        return standin_need(call, handle);
    if (flags & ~known_flags)
        return standin_check(call, false, flags);
    struct wire_request request = standin_request(operation, call);
    struct wire_reply reply;
    request.order.flags = flags;
    request.order.priority = priority;
    cudaError_t error = standin_ask(&request, &reply);
    if (!error)
        *handle = (void *)reply.value[0];
    return error;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return create(WIRE_STREAM_CREATE, __func__, (void **)stream, 0, 0, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return create(WIRE_STREAM_CREATE, __func__, (void **)stream, flags, cudaStreamNonBlocking, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    if (priority < HIGHEST_PRIORITY)
        priority = HIGHEST_PRIORITY;
    return create(WIRE_STREAM_CREATE, __func__, (void **)stream, flags, cudaStreamNonBlocking,
                  priority > 0 ? 0 : priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 0;
    if (greatest)
        *greatest = HIGHEST_PRIORITY;
    return cudaSuccess;
}

static cudaError_t get_detail(const char *call, cudaStream_t stream, size_t which, int *detail)
{
    if (!detail)
        return standin_need(call, detail);
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_STREAM_INFO, call, stream, NULL, &reply);
    *detail = (int)reply.value[which];
    return error;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    return get_detail(__func__, stream, 0, (int *)flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    return get_detail(__func__, stream, 1, priority);
}

/* A stream's attributes, such as its window in the L2 cache, change only speed. */
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value)
{
    (void)attribute;
    return value ? ask(WIRE_STREAM_INFO, __func__, stream, NULL, NULL)
                 : standin_need(__func__, value);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return ask(WIRE_STREAM_DESTROY, __func__, stream, NULL, NULL);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return ask(WIRE_STREAM_SYNC, __func__, stream, NULL, NULL);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return submit(WIRE_STREAM_SYNC, __func__, stream, NULL, WIRE_ASYNC);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    return flags & ~cudaEventWaitExternal
               ? standin_check(__func__, false, flags)
               : submit(WIRE_STREAM_WAIT, __func__, stream, event, flags ? WIRE_EXTERNAL : 0);
}

/* A host function runs at once on the calling thread, which first waits for the stream. */
cudaError_t standin_send_host_function(const struct wire_request *request,
                                       const struct host_function *call)
{
    struct wire_reply reply;
    cudaError_t error = standin_submit(request, call, sizeof *call, &reply);
    if (!error && !reply.capture)
        call->function(call->data);
    return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data)
{
    if (!function)
        return standin_need(__func__, NULL);
    struct wire_request request = standin_request(WIRE_HOST_FUNCTION, __func__);
    request.order.stream = standin_stream(stream);
    return standin_send_host_function(&request, &(struct host_function){function, data});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags)
{
    if (!callback)
        return standin_need(__func__, NULL);
    if (flags)
        return standin_check(__func__, false, flags);
    cudaError_t error = submit(WIRE_HOST_FUNCTION, __func__, stream, NULL, WIRE_CALLBACK);
    if (error != cudaErrorInvalidResourceHandle && error < cudaErrorStreamCaptureUnsupported)
        callback(stream, error, data);
    return error;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return create(WIRE_EVENT_CREATE, __func__, (void **)event, 0, 0, 0);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    return create(WIRE_EVENT_CREATE, __func__, (void **)event, flags, known, 0);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return ask(WIRE_EVENT_DESTROY, __func__, NULL, event, NULL);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return submit(WIRE_EVENT_RECORD, __func__, stream, event, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    return flags & ~cudaEventRecordExternal
               ? standin_check(__func__, false, flags)
               : submit(WIRE_EVENT_RECORD, __func__, stream, event, flags ? WIRE_EXTERNAL : 0);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return ask(WIRE_EVENT_SYNC, __func__, NULL, event, NULL);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return submit(WIRE_EVENT_SYNC, __func__, NULL, event, WIRE_ASYNC);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop)
{
    if (!milliseconds)
        return standin_need(__func__, milliseconds);
    struct wire_request request = standin_request(WIRE_EVENT_ELAPSED, __func__);
    struct wire_reply reply;
    request.order.event = (uintptr_t)start;
    request.order.later_event = (uintptr_t)stop;
    cudaError_t error = standin_ask(&request, &reply);
    if (!error)
        *milliseconds = (float)((double)(int64_t)reply.value[0] / 1e6);
    return error;
}
