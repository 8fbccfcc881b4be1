// What a real runtime waits for, and what it does not. The argument names a case, and a second one
// asks for its correct twin. The line marked `// CASE: KIND` is where the mistake shows.
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <vector>

enum { N = 64, BYTES = N * sizeof(int), LARGE = 1 << 16 };

__global__ void count(int *out) { out[threadIdx.x] = threadIdx.x; }
__global__ void twice(const int *in, int *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

__global__ void borrow(size_t bytes, bool gives_back)
{
    int *block = (int *)malloc(bytes); // warned-kernel-leak: leak
    *block = 1; // full-heap: out-of-bounds
    if (gives_back)
        free(block);
}

__device__ int depth_of(int n)
{
    return n ? 1 + depth_of(n - 1) * (n > 0) : 0; // warned-deep-recursion: crash
}

__global__ void recurse(int n, int *out) { *out = depth_of(n); }

__global__ void meet(unsigned *arrived)
{
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) {} // too-many-blocks: hang
    }
}

int main(int argument_count, char **arguments)
{
    const bool wrong = argument_count < 3;
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    int *pinned, *device, *other, *temporary;
    cudaStream_t one, two, apart;
    cudaEvent_t event;
    cudaMallocHost(&pinned, 2 * BYTES);
    cudaMalloc(&device, LARGE * sizeof(int));
    cudaMalloc(&other, BYTES); // warned-leak: leak
    cudaMemset(device, 0, BYTES);
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaDeviceSynchronize();

    if (is("ignored-query")) {
        count<<<1, N, 0, one>>>(pinned);
        while (cudaStreamQuery(one) == cudaErrorNotReady && !wrong) {}
        printf("%d\n", pinned[1]); // ignored-query: race
    }
    if (is("empty-stream")) {
        count<<<1, N>>>(pinned);
        cudaStreamSynchronize(wrong ? one : 0);
        printf("%d\n", pinned[1]); // empty-stream: race
    }
    if (is("within-host")) {
        count<<<1, N, 0, one>>>(pinned);
        cudaMemcpyAsync(pinned + N, wrong ? device : pinned, BYTES, cudaMemcpyDefault, one);
        printf("%d\n", pinned[N]); // within-host: race
    }
    if (is("large-upload")) {
        std::vector<int> values(LARGE, 1);
        cudaMemcpy(device, values.data(), LARGE * sizeof(int), cudaMemcpyHostToDevice); // large-upload: race
        twice<<<1, N, 0, wrong ? apart : one>>>(device, other);
    }
    if (is("before-allocation")) {
        cudaMallocAsync(&temporary, BYTES, one); // before-allocation: race
        cudaEventRecord(event, one);
        if (!wrong)
            cudaStreamWaitEvent(two, event);
        count<<<1, N, 0, two>>>(temporary);
        cudaDeviceSynchronize();
        cudaFree(temporary);
    }
    if (is("freed-elsewhere")) {
        cudaMallocAsync(&temporary, BYTES, one);
        count<<<1, N, 0, one>>>(temporary);
        cudaFreeAsync(temporary, wrong ? two : one); // freed-elsewhere: race
    }
    if (is("freed-at-once")) {
        cudaMallocAsync(&temporary, BYTES, one);
        count<<<1, N, 0, one>>>(temporary);
        if (!wrong)
            cudaStreamSynchronize(one);
        cudaFree(temporary); // freed-at-once: race
    }
    if (is("overlap"))
        cudaMemcpy(device, device + (wrong ? 4 : 8), 32, cudaMemcpyDeviceToDevice); // overlap: undefined-behavior
    if (is("columns"))
        cudaMemcpy2D(device, 16, device + 1, 16, wrong ? 8 : 4, 8, cudaMemcpyDeviceToDevice); // columns: undefined-behavior
    if (is("warned-fill"))
        cudaMemset(device, wrong ? 1000000 : 0x3f3f3f3f, BYTES); // warned-fill: api-error
    if (is("warned-ones")) {
        cudaMemset(device, 1, BYTES); // warned-ones: api-error
        if (!wrong)
            count<<<1, N>>>(device);
        twice<<<1, N>>>(device, other);
    }
    if (is("warned-kernel-leak"))
        borrow<<<1, 1>>>(4, !wrong);
    if (is("full-heap")) {
        if (!wrong)
            cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
        borrow<<<1, 1>>>(9 << 20, true);
    }
    if (is("warned-deep-recursion")) {
        if (!wrong)
            cudaDeviceSetLimit(cudaLimitStackSize, 256 << 10);
        recurse<<<1, 1>>>(wrong ? 200 : 3000, other);
    }
    if (is("too-many-blocks")) {
        int multiprocessors, each;
        cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, meet, 32, 40000);
        meet<<<multiprocessors * each + wrong, 32, 40000>>>((unsigned *)device);
    }
    if (is("many-handles")) {
        cudaStream_t first = one;
        for (int i = 0; i < (wrong ? 3 : 66000); i++) {
            cudaStreamDestroy(one);
            cudaStreamCreate(&one);
        }
        count<<<1, N, 0, wrong ? first : one>>>(device); // many-handles: api-error
    }
    cudaDeviceSynchronize();
    cudaFreeHost(pinned);
    cudaFree(device);
    if (!is("warned-leak") || !wrong)
        cudaFree(other);
    return 0;
}
