// Mistakes whose cause lies away from the line where they show. The argument names a case, and a
// second one asks for its correct twin. The line marked `// CASE: KIND` is where the mistake shows.
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64, BYTES = N * sizeof(int) };

struct Span {
    int length, *data;
};

struct Shape {
    __host__ __device__ virtual int sides() const { return 4; }
};

__global__ void first_of_rows(int **rows) { rows[1][2] = 1; } // row-table: out-of-bounds
__global__ void first_of_span(int value, Span span) { span.data[2] = value; } // member: out-of-bounds
__global__ void build(Shape *shape) { new (shape) Shape; }
__global__ void ask(const Shape *shape, int *out) { *out = shape->sides(); } // virtual: out-of-bounds
__global__ void count(int *bins) { atomicAdd(&bins[threadIdx.x], 1); } // half-cleared: uninitialized
__global__ void number(int *out) { out[threadIdx.x] = threadIdx.x; } // early-wait: race, branches: race
__global__ void twice(int *values) { values[threadIdx.x] *= 2; }
template <class Work> __global__ void run(Work work) { work(); }

__global__ void test_rows(const char *image, size_t pitch, int *out)
{
    if (image[threadIdx.x * pitch]) // width-as-pitch: uninitialized
        atomicAdd(out, 1);
}

struct Owner {
    int *data;
    void by_member() { run<<<1, 1>>>([=] __device__() { *data = 1; }); } // this: out-of-bounds
    void by_copy() { run<<<1, 1>>>([*this] __device__() { *data = 1; }); }
};

static int table[N], after_table[N];

int main(int argument_count, char **arguments)
{
    const bool wrong = argument_count < 3;
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    int *device, *other, local[N] = {}, after_local[N] = {};
    cudaStream_t one, two;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaMalloc(&device, 2 * BYTES);
    cudaMalloc(&other, BYTES);
    cudaMemset(device, 0, 2 * BYTES);
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaEventCreate(&event);

    if (is("row-table")) {
        int *rows[] = {other, wrong ? local : other};
        cudaMemcpy(device, rows, sizeof rows, cudaMemcpyHostToDevice);
        first_of_rows<<<1, 1>>>((int **)device);
    }
    if (is("member"))
        first_of_span<<<1, 1>>>(1, Span{N, wrong ? local : device});
    if (is("this"))
        wrong ? Owner{device}.by_member() : Owner{device}.by_copy();
    if (is("virtual")) {
        Shape shape;
        cudaMemcpy(device, &shape, sizeof shape, cudaMemcpyHostToDevice);
        if (!wrong)
            build<<<1, 1>>>((Shape *)device);
        ask<<<1, 1>>>((Shape *)device, other);
    }
    if (is("half-cleared")) {
        int *bins = new int[N];
        memset(bins, 0, wrong ? N : BYTES);
        cudaMemcpy(device, bins, BYTES, cudaMemcpyHostToDevice);
        count<<<1, N>>>(device);
    }
    if (is("malloc-counts-elements")) {
        int *values = (int *)malloc(wrong ? N : BYTES);
        for (int i = 0; i < N; i++)
            values[i] = i; // malloc-counts-elements: out-of-bounds
        free(values);
    }
    if (is("written-by-a-library")) {
        int *bins = (int *)malloc(BYTES);
        sscanf("0 0", "%d %d", bins, bins + 1);
        cudaMemcpy(other, bins, BYTES, cudaMemcpyHostToDevice);
        cudaMemcpy(local, other, BYTES, cudaMemcpyDeviceToHost); // written-by-a-library: uninitialized
        printf("%d\n", local[wrong ? 2 : 1]);
    }
    if (is("width-as-pitch")) {
        char *image;
        size_t pitch;
        cudaMallocPitch(&image, &pitch, 16, 8);
        cudaMemcpy2D(image, wrong ? 16 : pitch, local, 16, 16, 8, cudaMemcpyHostToDevice);
        test_rows<<<1, 8>>>(image, pitch, device);
    }
    if (is("global-array"))
        cudaMemcpy(table, device, BYTES + 4 * wrong, cudaMemcpyDeviceToHost); // global-array: out-of-bounds
    if (is("local-array"))
        cudaMemcpy(device, local, BYTES + 4 * wrong, cudaMemcpyHostToDevice); // local-array: out-of-bounds
    if (is("last-piece")) {
        int *pieces = new int[N]();
        cudaMemcpy(pieces + N / 2, device, BYTES / 2 + 4 * wrong, cudaMemcpyDeviceToHost); // last-piece: out-of-bounds
    }
    if (is("early-wait")) {
        if (wrong)
            cudaStreamWaitEvent(two, event);
        number<<<1, N, 0, one>>>(device);
        cudaEventRecord(event, one);
        if (!wrong)
            cudaStreamWaitEvent(two, event);
        twice<<<1, N, 0, two>>>(device);
    }
    if (is("branches")) {
        cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
        cudaEventRecord(event, one);
        number<<<1, N, 0, one>>>(device);
        if (!wrong)
            cudaEventRecord(event, one);
        cudaStreamWaitEvent(two, event);
        twice<<<1, N, 0, two>>>(device);
        cudaEventRecord(event, two);
        cudaStreamWaitEvent(one, event);
        cudaStreamEndCapture(one, &graph);
        cudaGraphInstantiate(&executable, graph, 0);
        cudaGraphLaunch(executable, one);
        cudaGraphLaunch(executable, two);
    }
    if (is("stream-left-out")) {
        cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
        twice<<<1, N, 0, wrong ? 0 : one>>>(device); // stream-left-out: api-error
        cudaStreamEndCapture(one, &graph);
    }
    if (is("freed-before-the-graph")) {
        cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
        cudaMemsetAsync(other, 0, BYTES, one); // freed-before-the-graph: api-error
        cudaStreamEndCapture(one, &graph);
        cudaGraphInstantiate(&executable, graph, 0);
        cudaFree(wrong ? other : device);
        cudaGraphLaunch(executable, one);
    }
    cudaDeviceSynchronize();
    return after_table[0] + after_local[0];
}
