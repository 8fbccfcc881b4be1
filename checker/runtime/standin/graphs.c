/* Graphs, made by stream capture. A graph is the list of requests that were captured, and a launch
 * sends them again. Each stream and event of the capture is then replaced by one that the
 * executable graph owns. So branches that the graph does not order are unordered for the race check
 * too, and a finding names the line that was captured. */
#include "checker/runtime/standin/standin.h"

#include <stdlib.h>

enum { FIRST_HANDLE = 0x71000000 };

/* A stream or an event of the capture, and the one that takes its place. */
struct substitute {
    uint64_t captured, own;
    bool is_event;
};

struct graph {
    bool is_executable;
    uint64_t origin; /* the stream that began the capture */
    struct steps steps;
    struct substitute *substitutes;
    size_t substitute_count;
    cudaEvent_t done; /* launches of one executable graph follow each other, in any streams */
};

/* By handle; NULL once destroyed. */
static struct graph **graphs;
static size_t graph_count;

static void *add(struct graph graph)
{
    standin_lock();
    graphs = standin_grow(graphs, graph_count, sizeof(struct graph *));
    graphs[graph_count] = standin_grow(NULL, 0, sizeof graph);
    *graphs[graph_count] = graph;
    uintptr_t handle = FIRST_HANDLE + graph_count++;
    standin_unlock();
    return (void *)handle;
}

static struct graph *find(const void *handle, bool is_executable)
{
    uintptr_t index = (uintptr_t)handle - FIRST_HANDLE;
    standin_lock();
    struct graph *graph = index < graph_count ? graphs[index] : NULL;
    standin_unlock();
    return graph && graph->is_executable == is_executable ? graph : NULL;
}

static cudaError_t refuse(const char *call)
{
    return standin_refuse(call, WIRE_BAD_GRAPH, 0);
}

static struct steps copy_steps(const struct steps *steps)
{
    struct steps copy = {0};
    for (const struct step *step = steps->items; copy.count < steps->count; step++)
        standin_add_step(&copy, &step->request, step->data, step->size);
    return copy;
}

/* An event within the capture is an edge between nodes. */
static bool is_node(const struct wire_request *request)
{
    return (request->operation != WIRE_EVENT_RECORD && request->operation != WIRE_STREAM_WAIT) ||
           request->flags & WIRE_EXTERNAL;
}

static size_t count_nodes(const struct graph *graph)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->steps.count; i++)
        count += is_node(&graph->steps.items[i].request);
    return count;
}

static cudaError_t ask(enum wire_operation operation, const char *call, cudaStream_t stream,
                       unsigned flags, struct wire_reply *reply)
{
    struct wire_request request = standin_request(operation, call);
    request.order.stream = standin_stream(stream);
    request.order.flags = flags;
    return standin_ask(&request, reply);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    return mode > cudaStreamCaptureModeRelaxed
               ? standin_check(__func__, false, mode)
               : ask(WIRE_CAPTURE_BEGIN, __func__, stream, mode, NULL);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_CAPTURE_END, __func__, stream, 0, &reply);
    struct steps steps = standin_take_steps(reply.value[0]);
    if (error || !graph)
        standin_free_steps(&steps);
    if (graph)
        *graph = error ? NULL : add((struct graph){.origin = standin_stream(stream), steps});
    return error;
}

static cudaError_t get_info(const char *call, cudaStream_t stream,
                            enum cudaStreamCaptureStatus *status, unsigned long long *number)
{
    if (!status)
        return standin_need(call, status);
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_CAPTURE_INFO, call, stream, 0, &reply);
    *status = (enum cudaStreamCaptureStatus)reply.value[0];
    if (number)
        *number = reply.value[1];
    return error;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return get_info(__func__, stream, status, NULL);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *number, cudaGraph_t *graph,
                                     const cudaGraphNode_t **nodes,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData **edges,
#endif
                                     size_t *count)
{
    /* Not __func__: CUDA 12 renames this function. */
    static const char call[] = "cudaStreamGetCaptureInfo";
#if CUDART_VERSION >= 13000
    (void)edges;
#endif
    if (graph || nodes || count)
        standin_unsupported(call);
    return get_info(call, stream, status, number);
}

/* No call that takes a node is supported, so the handles need only differ. */
cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count)
{
    const struct graph *graph = find(handle, false);
    if (!graph || !count)
        return graph ? standin_need(__func__, count) : refuse(__func__);
    size_t present = count_nodes(graph);
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < present ? (cudaGraphNode_t)(i + 1) : NULL;
    if (!nodes || *count > present)
        *count = present;
    return cudaSuccess;
}

static cudaError_t duplicate(const char *call, void **made, cudaGraph_t handle, bool is_executable)
{
    const struct graph *graph = find(handle, false);
    if (!graph || !made)
        return graph ? standin_need(call, made) : refuse(call);
    struct graph copy = {is_executable, graph->origin, .steps = copy_steps(&graph->steps)};
    cudaError_t error = is_executable ? cudaEventCreate(&copy.done) : cudaSuccess;
    *made = add(copy);
    return error;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    return duplicate(__func__, (void **)clone, graph, false);
}

/* The flags are about priorities, launches from kernels, and memory that we never free. */
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    (void)flags;
    return duplicate(__func__, (void **)executable, graph, true);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    (void)flags;
    return duplicate(__func__, (void **)executable, graph, true);
}

static enum cudaGraphExecUpdateResult compare(const struct graph *old, const struct graph *new)
{
    if (count_nodes(old) != count_nodes(new))
        return cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0, k = 0; i < old->steps.count; i++) {
        const struct wire_request *request = &old->steps.items[i].request;
        if (!is_node(request))
            continue;
        while (!is_node(&new->steps.items[k].request))
            k++;
        if (new->steps.items[k++].request.operation != request->operation)
            return cudaGraphExecUpdateErrorNodeTypeChanged;
    }
    return cudaGraphExecUpdateSuccess;
}

/* Programs try an update, and instantiate the graph again if it fails. So a failure is no mistake.
 */
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info)
{
    struct graph *old = find(executable, true);
    const struct graph *new = find(graph, false);
    if (!old || !new || !info)
        return old && new ? standin_need(__func__, info) : refuse(__func__);
    *info = (cudaGraphExecUpdateResultInfo){.result = compare(old, new)};
    if (info->result != cudaGraphExecUpdateSuccess)
        return standin_fail(cudaErrorGraphExecUpdateFailure);
    standin_free_steps(&old->steps);
    old->steps = copy_steps(&new->steps);
    old->origin = new->origin;
    return cudaSuccess;
}

static uint64_t substitute_for(struct graph *graph, uint64_t captured, bool is_event)
{
    for (size_t i = 0; i < graph->substitute_count; i++)
        if (graph->substitutes[i].captured == captured)
            return graph->substitutes[i].own;
    cudaEvent_t event = NULL;
    cudaStream_t stream = NULL;
    if (is_event)
        cudaEventCreate(&event);
    else
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    uint64_t own = is_event ? (uintptr_t)event : (uintptr_t)stream;
    graph->substitutes =
        standin_grow(graph->substitutes, graph->substitute_count, sizeof *graph->substitutes);
    graph->substitutes[graph->substitute_count++] = (struct substitute){captured, own, is_event};
    return own;
}

static void move_to(struct graph *graph, uint64_t launch_stream, uint64_t *stream)
{
    *stream = *stream == graph->origin ? launch_stream : substitute_for(graph, *stream, false);
}

static cudaError_t send_step(struct graph *graph, const struct step *step, uint64_t stream)
{
    struct wire_request request = step->request;
    switch (request.operation) {
    case WIRE_LAUNCH:
        move_to(graph, stream, &request.launch.stream);
        return standin_send_launch(&request, step->data, step->size);
    case WIRE_COPY:
        move_to(graph, stream, &request.copy.stream);
        return standin_send_copy(&request);
    case WIRE_FILL:
        move_to(graph, stream, &request.copy.stream);
        return standin_send_fill(&request);
    case WIRE_BLAS:
        move_to(graph, stream, &request.blas.stream);
        return standin_send_blas(&request, &(struct wire_reply){0});
    case WIRE_HOST_FUNCTION:
        move_to(graph, stream, &request.order.stream);
        return standin_send_host_function(&request, step->data);
    case WIRE_EVENT_RECORD:
    case WIRE_STREAM_WAIT:
        move_to(graph, stream, &request.order.stream);
        if (!is_node(&request))
            request.order.event = substitute_for(graph, request.order.event, true);
        return standin_ask(&request, NULL);
    default:
        return cudaSuccess; /* the graph's memory was allocated once, when it was captured */
    }
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
{
    return find(executable, true) ? ask(WIRE_GRAPH_LAUNCH, __func__, stream, 0, NULL)
                                  : refuse(__func__);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    struct graph *graph = find(executable, true);
    if (!graph)
        return refuse(__func__);
    cudaError_t error = ask(WIRE_GRAPH_LAUNCH, __func__, stream, 0, NULL);
    if (!error)
        error = cudaStreamWaitEvent(stream, graph->done, 0);
    for (size_t i = 0; !error && i < graph->steps.count; i++)
        error = send_step(graph, &graph->steps.items[i], standin_stream(stream));
    return error ? error : cudaEventRecord(graph->done, stream);
}

static cudaError_t destroy(const char *call, const void *handle, bool is_executable)
{
    struct graph *graph = find(handle, is_executable);
    if (!graph)
        return refuse(call);
    for (size_t i = 0; i < graph->substitute_count; i++) {
        if (graph->substitutes[i].is_event)
            cudaEventDestroy((cudaEvent_t)graph->substitutes[i].own);
        else
            cudaStreamDestroy((cudaStream_t)graph->substitutes[i].own);
    }
    cudaError_t error = is_executable ? cudaEventDestroy(graph->done) : cudaSuccess;
    standin_free_steps(&graph->steps);
    free(graph->substitutes);
    free(graph);
    standin_lock();
    graphs[(uintptr_t)handle - FIRST_HANDLE] = NULL;
    standin_unlock();
    return error;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return destroy(__func__, graph, false);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return destroy(__func__, executable, true);
}
