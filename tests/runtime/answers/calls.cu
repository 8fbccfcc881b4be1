// Prints what the runtime answers to good and bad calls. The argument picks a part; each PART.out
// beside this file is what NVIDIA's own runtime printed for it (CUDA 13.0 on an H100 or an H200).
#include <assert.h>
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The call's own answer, then what it left for cudaGetLastError.
#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaPeekAtLastError()))

static void show(const char *call, cudaError_t answer)
{
    printf("%s: %s, %s\n", call, cudaGetErrorName(answer), cudaGetErrorName(cudaGetLastError()));
}

__device__ int table[4];
static int not_a_symbol[4];

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int *to) { *to = 7; }
__global__ void insist(int value) { assert(value); }
__global__ void give_up() { __trap(); }
__global__ void say(int number) { printf("kernel %d\n", number); }
__global__ void with_tile(int *to)
{
    __shared__ int tile[256];
    tile[threadIdx.x] = 1;
    __syncthreads();
    *to = tile[0];
}

static int *device, *other, *pinned, host[1024], host2[1024];
static const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
static const cudaMemcpyKind across = cudaMemcpyDeviceToDevice;

static void names()
{
    for (int code = 0; code <= 1000; code++)
        if (strncmp(cudaGetErrorName((cudaError_t)code), "cuda", 4) == 0)
            printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
                   cudaGetErrorString((cudaError_t)code));
    printf("%s: %s\n", cudaGetErrorName((cudaError_t)1001), cudaGetErrorString((cudaError_t)1001));
}

static void kind_of(const char *name, const void *pointer)
{
    cudaPointerAttributes found;
    cudaError_t answer = cudaPointerGetAttributes(&found, pointer);
    printf("%s: %s, type %d, device %d, pointers %d %d\n", name, cudaGetErrorName(answer),
           found.type, found.device, found.devicePointer == pointer, found.hostPointer == pointer);
}

static void memory()
{
    void *block = host;
    size_t pitch = 0;
    SHOW(cudaMalloc(&block, 0));
    printf("null %d\n", block == NULL);
    block = host;
    SHOW(cudaMalloc(&block, 1ULL << 46));
    printf("null %d\n", block == NULL);
    SHOW(cudaMalloc(&block, (size_t)-4));
    SHOW(cudaMalloc((void **)NULL, 4));
    SHOW(cudaMallocHost(&block, 0));
    SHOW(cudaHostAlloc(&block, 4, 99));
    SHOW(cudaFree(NULL));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(host));
    SHOW(cudaMallocPitch(&block, &pitch, 100, 3));
    printf("pitch %zu\n", pitch);
    SHOW(cudaFree(block));
    SHOW(cudaFree(block));
    SHOW(cudaMallocAsync(&block, 64, 0));
    SHOW(cudaFreeAsync(block, 0));
    SHOW(cudaGetSymbolAddress(&block, table));
    SHOW(cudaFree(block));
    kind_of("symbol", block);
    kind_of("device", device + 1);
    kind_of("pinned", pinned + 1);
    kind_of("host", host);
    SHOW(cudaHostGetDevicePointer(&block, pinned, 0));
    SHOW(cudaHostGetDevicePointer(&block, host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostRegister(host, sizeof host, 0));
    SHOW(cudaHostGetDevicePointer(&block, host + 3, 0));
    store<<<1, 1>>>((int *)block);
    SHOW(cudaDeviceSynchronize());
    printf("stored %d\n", host[3]);
    SHOW(cudaHostUnregister(host));
    SHOW(cudaMemPrefetchAsync(device, 4, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
}

static void copies()
{
    size_t size = 0;
    SHOW(cudaMemcpy(device, host, 1024, up));
    SHOW(cudaMemcpy(device, host, 1025, up));
    SHOW(cudaMemcpy(host, device + 1, 1024, down));
    SHOW(cudaMemcpy(device, host, 16, down));
    SHOW(cudaMemcpy(host, device, 16, up));
    SHOW(cudaMemcpy(host, host2, 16, up));
    SHOW(cudaMemcpy(host, host2, 16, down));
    SHOW(cudaMemcpy(host, host2, 16, across));
    SHOW(cudaMemcpy(host, device, 16, across));
    SHOW(cudaMemcpy(device, host, 16, across));
    SHOW(cudaMemcpy(other, device, 16, up));
    SHOW(cudaMemcpy(other, device, 16, down));
    SHOW(cudaMemcpy(other, device, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(host, device, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(pinned, device, 16, up));
    SHOW(cudaMemcpy(device, pinned, 16, down));
    SHOW(cudaMemcpy(device, pinned, 16, across));
    SHOW(cudaMemcpy(pinned, host, 16, up));
    SHOW(cudaMemcpy(host, host2, 16, cudaMemcpyDefault));
    SHOW(cudaMemcpy(host, device, 16, cudaMemcpyDefault));
    SHOW(cudaMemcpy(host, device, 16, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy(NULL, NULL, 0, up));
    SHOW(cudaMemcpy(NULL, host, 4, up));
    SHOW(cudaMemcpy(device, NULL, 4, up));
    SHOW(cudaMemcpy(NULL, device, 4, down));
    SHOW(cudaMemcpy(pinned, device, 1024, down));
    SHOW(cudaMemcpy(pinned + 1, device, 1024, down));
    SHOW(cudaMemcpy2D(device, 64, host, 32, 32, 16, up));
    SHOW(cudaMemcpy2D(device, 64, host, 32, 32, 17, up));
    SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 2, up));
    SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 1, up));
    SHOW(cudaMemset(device, 0, 1025));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemset(NULL, 0, 0));
    SHOW(cudaMemset(NULL, 0, 4));
    SHOW(cudaMemset2D(device, 16, 0, 32, 2));
    SHOW(cudaMemcpyToSymbol(table, host, 16));
    SHOW(cudaMemcpyToSymbol(table, host, 20));
    SHOW(cudaMemcpyToSymbol(table, host, 16, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 16, 0, down));
    SHOW(cudaMemcpyToSymbol(table, device, 16, 0, across));
    SHOW(cudaMemcpyToSymbol("table", host, 4));
    SHOW(cudaMemcpyToSymbol(not_a_symbol, host, 4));
    SHOW(cudaMemcpyFromSymbol(host, table, 16, 0, up));
    SHOW(cudaMemcpyFromSymbol(host, not_a_symbol, 4));
    SHOW(cudaMemcpy(table, host, 16, up));
    SHOW(cudaGetSymbolSize(&size, table));
    printf("size %zu\n", size);
    SHOW(cudaFree(other));
    SHOW(cudaMemset(other, 0, 4));
    SHOW(cudaMemcpy(other, host, 4, up));
    SHOW(cudaMemcpy(host, other, 4, down));
}

static void launches()
{
    const cudaFuncAttribute most_shared = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaFuncAttributes found;
    int blocks = 0;
    LAUNCH(nothing<<<1, 1024>>>());
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<0, 1>>>());
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<1, dim3(33, 32)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<1u << 31, 1>>>());
    LAUNCH(bounded<<<1, 128>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(with_tile<<<1, 1, 49152>>>(device));
    SHOW(cudaFuncSetAttribute(nothing, most_shared, 65536));
    LAUNCH(nothing<<<1, 1, 65536>>>());
    LAUNCH(nothing<<<1, 1, 65537>>>());
    SHOW(cudaFuncSetAttribute(nothing, most_shared, 1 << 20));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferL1));
    SHOW(cudaFuncGetAttributes(&found, with_tile));
    printf("shared %zu and %d\n", found.sharedSizeBytes, found.maxDynamicSharedSizeBytes);
    SHOW(cudaFuncGetAttributes(&found, bounded));
    printf("threads %d\n", found.maxThreadsPerBlock);
    SHOW(cudaFuncGetAttributes(&found, (const void *)names));
    SHOW(cudaLaunchKernel((const void *)names, 1, 1, NULL, 0, 0));
    SHOW(cudaLaunchKernel((const void *)nothing, 1, 1, NULL, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((const void *)nothing, 2, 32, NULL, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((const void *)nothing, 100000, 32, NULL, 0, 0));
    for (int threads : {256, 1024, 2048, 0}) {
        blocks = -1;
        SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, 0));
        printf("%d threads: %d blocks\n", threads, blocks);
    }
    nothing<<<0, 1>>>();
    printf("a later success keeps the error: %d", cudaDeviceSynchronize());
    printf(" %d", cudaPeekAtLastError());
    printf(" %d", cudaGetLastError());
    printf(" %d\n", cudaGetLastError());
}

static void streams()
{
    cudaStream_t stream;
    cudaEvent_t start, stop, untimed;
    float time = 0;
    unsigned flags = 0;
    int number = 0;
    size_t size = 0;
    cudaDeviceProp properties;
    SHOW(cudaStreamCreateWithFlags(&stream, 8));
    SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    SHOW(cudaStreamGetFlags(stream, &flags));
    printf("flags %u\n", flags);
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamSynchronize(cudaStreamPerThread));
    SHOW(cudaStreamSynchronize(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&start, 64));
    SHOW(cudaEventCreate(&start));
    SHOW(cudaEventCreate(&stop));
    SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaStreamWaitEvent(stream, start));
    SHOW(cudaEventElapsedTime(&time, start, stop));
    SHOW(cudaEventRecord(start, stream));
    SHOW(cudaEventRecord(stop, stream));
    SHOW(cudaEventRecord(untimed, stream));
    SHOW(cudaEventSynchronize(untimed));
    SHOW(cudaEventElapsedTime(&time, start, stop));
    SHOW(cudaEventElapsedTime(&time, start, untimed));
    SHOW(cudaEventElapsedTime(NULL, start, stop));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaEventDestroy(NULL));
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaSetDevice(1));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaGetDeviceProperties(&properties, 1));
    SHOW(cudaGetDeviceCount(NULL));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 1));
    SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)999, 0));
    SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
    SHOW(cudaDeviceEnablePeerAccess(1, 0));
    SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
    SHOW(cudaSetDeviceFlags(1 << 20));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    printf("heap %zu\n", size);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    printf("stack %zu\n", size);
    SHOW(cudaDeviceGetLimit(&size, (cudaLimit)99));
    SHOW(cudaMemcpyToSymbol(table, &number, 4));
    SHOW(cudaMemcpyToSymbol(table, &size, 4));
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(device));
    SHOW(cudaMemcpyFromSymbol(&number, table, 4));
    printf("after a reset %d\n", number);
}

static void printing()
{
    cudaEvent_t event;
    cudaEventCreate(&event);
    say<<<1, 1>>>(1);
    puts("launched");
    cudaGetLastError();
    puts("asked for the error");
    cudaDeviceSynchronize();
    puts("waited for the device");
    say<<<1, 1>>>(2);
    cudaMemcpy(host, device, 4, down);
    puts("copied");
    say<<<1, 1>>>(3);
    cudaStreamSynchronize(0);
    puts("waited for the stream");
    say<<<1, 1>>>(4);
    cudaEventRecord(event);
    cudaEventSynchronize(event);
    puts("waited for the event");
    say<<<1, 1>>>(5);
    cudaFree(other);
    puts("freed");
    say<<<1, 1>>>(6);
    cudaDeviceReset();
    puts("reset");
    say<<<1, 1>>>(7);
    puts("leaving");
}

static void aftermath()
{
    void *block;
    int number;
    cudaStream_t stream;
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMalloc(&block, 4));
    SHOW(cudaMemcpy(host, device, 4, down));
    LAUNCH(nothing<<<1, 1>>>());
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaGetDevice(&number));
    SHOW(cudaGetDeviceCount(&number));
    SHOW(cudaFree(device));
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&block, 4));
}

__global__ void add(int *to, int amount) { *to += amount; }
__global__ void take(size_t bytes, void **block) { *block = malloc(bytes); }
static void CUDART_CB count_call(void *count) { ++*(int *)count; }

static cudaStream_t origin, branch, apart;
static cudaEvent_t forked, joined;
static cudaGraph_t graph;

static void make_streams()
{
    cudaStreamCreate(&origin);
    cudaStreamCreate(&branch);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&forked);
    cudaEventCreate(&joined);
}

static void end_capture(cudaStream_t stream)
{
    cudaStreamCaptureStatus status;
    size_t nodes = 0;
    cudaStreamIsCapturing(stream, &status);
    graph = NULL;
    cudaError_t answer = cudaStreamEndCapture(stream, &graph);
    if (graph)
        cudaGraphGetNodes(graph, NULL, &nodes);
    printf("    status %d, end %s, %zu nodes\n", status, cudaGetErrorName(answer), nodes);
    cudaGetLastError();
}

// One call in the middle of a capture that holds one launch.
#define DURING(stream, mode, ...)                                                                  \
    (cudaStreamBeginCapture(stream, cudaStreamCaptureMode##mode), nothing<<<1, 1, 0, stream>>>(),  \
     show(#stream " " #mode " " #__VA_ARGS__, (__VA_ARGS__)), end_capture(stream))
#define LAST cudaPeekAtLastError()
#define FORK cudaEventRecord(forked, origin), cudaStreamWaitEvent(branch, forked)

static void capture()
{
    void *block;
    float time;
    int calls = 0;
    cudaStream_t made;
    cudaStreamCaptureStatus status;
    make_streams();
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(origin, &graph));
    DURING(origin, Global, cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    DURING(origin, Global, cudaStreamSynchronize(origin));
    DURING(origin, Relaxed, cudaStreamQuery(origin));
    DURING(origin, Global, cudaStreamSynchronize(branch));
    DURING(origin, Relaxed, cudaStreamSynchronize(branch));
    DURING(origin, Global, cudaStreamQuery(apart));
    DURING(origin, Relaxed, cudaStreamSynchronize(0));
    DURING(origin, Global, cudaDeviceSynchronize());
    DURING(apart, Relaxed, cudaDeviceSynchronize());
    DURING(origin, Global, cudaMalloc(&block, 4));
    DURING(origin, ThreadLocal, cudaMalloc(&block, 4));
    DURING(origin, Relaxed, cudaMalloc(&block, 4));
    DURING(origin, Global, cudaFree(block));
    DURING(origin, Relaxed, cudaFree(block));
    DURING(origin, Global, cudaFree(NULL));
    DURING(origin, Global, cudaMallocHost(&block, 4));
    DURING(origin, Global, cudaHostRegister(host2, 64, 0));
    DURING(origin, Global, cudaMemcpy(device, host, 4, up));
    DURING(apart, Global, cudaMemcpy(device, host, 4, up));
    DURING(apart, Global, cudaMemcpy(host, device, 4, down));
    DURING(origin, Global, cudaMemset(device, 0, 4));
    DURING(apart, Global, cudaMemset(device, 0, 4));
    DURING(origin, Global, nothing<<<1, 1>>>(), LAST);
    DURING(apart, Global, nothing<<<1, 1>>>(), LAST);
    DURING(origin, Global, nothing<<<1, 1, 0, branch>>>(), LAST);
    DURING(origin, Global, nothing<<<1, 2000, 0, origin>>>(), LAST);
    DURING(origin, Global, cudaStreamQuery(origin), cudaGetLastError(), nothing<<<1, 1, 0, origin>>>(), LAST);
    DURING(origin, Global, cudaMemcpyAsync(device, host, 4, up, origin));
    DURING(origin, Global, cudaMemcpyAsync(host, device, 4, down, origin));
    DURING(origin, Global, cudaMemcpyAsync(device, host, 4000, up, origin));
    DURING(origin, Global, cudaMemcpyAsync(device, host, 0, up, origin));
    DURING(origin, Global, cudaMemcpyToSymbolAsync(table, pinned, 4, 0, up, origin));
    DURING(origin, Global, cudaMemsetAsync(device, 0, 4, origin));
    DURING(origin, Global, cudaLaunchHostFunc(origin, count_call, &calls));
    DURING(origin, Global, cudaStreamAddCallback(origin, [](cudaStream_t, cudaError_t, void *) {}, NULL, 0));
    DURING(origin, Global, cudaMallocAsync(&block, 4, origin), cudaFreeAsync(block, origin));
    DURING(origin, Global, cudaFreeAsync(other, origin));
    DURING(origin, Global, cudaStreamCreate(&made), cudaStreamDestroy(made));
    DURING(origin, Global, cudaStreamIsCapturing(0, &status));
    DURING(origin, Global, cudaEventRecord(joined, 0));
    DURING(origin, Global, cudaEventRecord(forked, origin), cudaEventSynchronize(forked));
    DURING(origin, Global, cudaEventRecord(forked, origin), cudaEventQuery(forked));
    DURING(origin, Global, cudaEventRecord(forked, origin), cudaStreamWaitEvent(0, forked));
    DURING(origin, Global, FORK);
    DURING(origin, Global, FORK, nothing<<<1, 1, 0, branch>>>(), LAST);
    DURING(origin, Global, FORK, cudaStreamEndCapture(branch, &graph));
    DURING(origin, Global, cudaEventRecord(forked, origin), cudaEventRecord(joined, origin));
    SHOW(cudaEventSynchronize(forked));
    SHOW(cudaEventQuery(forked));
    SHOW(cudaStreamWaitEvent(branch, forked));
    SHOW(cudaEventElapsedTime(&time, forked, joined));
    DURING(origin, Global, cudaStreamWaitEvent(origin, forked));
    cudaEventRecord(joined, branch);
    DURING(origin, Global, cudaStreamWaitEvent(origin, joined));
    DURING(origin, Global, cudaEventSynchronize(joined));
    DURING(origin, Relaxed, cudaEventSynchronize(joined));
    cudaEventCreate(&joined);
    DURING(origin, Global, cudaStreamWaitEvent(origin, joined));
    cudaStreamBeginCapture(apart, cudaStreamCaptureModeGlobal);
    nothing<<<1, 1, 0, apart>>>();
    cudaEventRecord(joined, apart);
    DURING(origin, Global, cudaStreamWaitEvent(origin, joined));
    end_capture(apart);
    printf("the host function ran %d times\n", calls);
}

static void capture_sum(int first, int second, int launches)
{
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(device, host, 8, up, origin);
    FORK;
    for (int i = 0; i < launches; i++)
        add<<<1, 1, 0, origin>>>(device, first);
    add<<<1, 1, 0, branch>>>(device + 1, second);
    cudaEventRecord(joined, branch);
    cudaStreamWaitEvent(origin, joined);
    cudaMemcpyAsync(pinned, device, 8, down, origin);
    cudaLaunchHostFunc(origin, count_call, host);
    end_capture(origin);
}

static void show_sum(cudaGraphExec_t executable, cudaStream_t stream)
{
    SHOW(cudaGraphLaunch(executable, stream));
    SHOW(cudaStreamSynchronize(stream));
    printf("sums %d %d, host %d\n", pinned[0], pinned[1], host[0]);
}

static void graphs()
{
    cudaGraphExec_t executable, second;
    cudaGraphExecUpdateResultInfo result;
    cudaGraph_t clone;
    float time;
    make_streams();
    capture_sum(10, 20, 1);
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphDestroy(graph));
    SHOW(cudaGraphUpload(executable, origin));
    host[1] = 5;
    show_sum(executable, origin);
    show_sum(executable, 0);
    capture_sum(100, 200, 1);
    SHOW(cudaGraphExecUpdate(executable, graph, &result));
    printf("result %d\n", result.result);
    show_sum(executable, apart);
    capture_sum(1, 2, 2);
    SHOW(cudaGraphExecUpdate(executable, graph, &result));
    printf("result %d\n", result.result);
    show_sum(executable, origin);
    SHOW(cudaGraphInstantiateWithFlags(&second, clone, 0));
    show_sum(second, branch);
    DURING(origin, Global, cudaGraphLaunch(executable, origin));
    SHOW(cudaGraphExecDestroy(second));
    SHOW(cudaGraphInstantiate(&second, NULL, 0));
    SHOW(cudaGraphLaunch(NULL, origin));
    SHOW(cudaGraphDestroy(NULL));
    SHOW(cudaGraphExecDestroy(NULL));
    DURING(origin, Global, cudaEventRecordWithFlags(forked, origin, cudaEventRecordExternal),
           cudaEventRecordWithFlags(joined, origin, cudaEventRecordExternal));
    SHOW(cudaGraphInstantiate(&second, graph, 0));
    show_sum(second, origin);
    SHOW(cudaEventElapsedTime(&time, forked, joined));
}

static void *take_block(size_t bytes)
{
    void *block;
    take<<<1, 1>>>(bytes, (void **)device);
    cudaMemcpy(&block, device, sizeof block, down);
    printf("malloc(%zu): %s\n", bytes, block ? "given" : "NULL");
    return block;
}

static void heap()
{
    size_t limit;
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    printf("heap %zu\n", limit);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    printf("stack %zu\n", limit);
    take_block(64 << 20);
    void *block = take_block(64);
    SHOW(cudaMemcpy(host, block, 4, down));
    SHOW(cudaMemcpy(block, host, 4, up));
    SHOW(cudaMemcpy(other, block, 4, across));
    SHOW(cudaMemset(block, 0, 4));
    SHOW(cudaFree(block));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 8 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
    take_block(64 << 20);
}

int main(int, char **arguments)
{
    const char *part = arguments[1];
    cudaMalloc(&device, 1024);
    cudaMalloc(&other, 1024);
    cudaMallocHost(&pinned, 1024);
    cudaMemset(device, 0, 1024);
    if (!strcmp(part, "names")) names();
    if (!strcmp(part, "memory")) memory();
    if (!strcmp(part, "copies")) copies();
    if (!strcmp(part, "launches")) launches();
    if (!strcmp(part, "streams")) streams();
    if (!strcmp(part, "capture")) capture();
    if (!strcmp(part, "graphs")) graphs();
    if (!strcmp(part, "heap")) heap();
    if (!strcmp(part, "printing")) printing();
    if (!strcmp(part, "illegal")) store<<<1, 1>>>(NULL), aftermath();
    if (!strcmp(part, "misaligned")) store<<<1, 1>>>((int *)((char *)device + 1)), aftermath();
    if (!strcmp(part, "assert")) insist<<<1, 1>>>(0), aftermath();
    if (!strcmp(part, "trap")) give_up<<<1, 1>>>(), aftermath();
    return 0;
}
