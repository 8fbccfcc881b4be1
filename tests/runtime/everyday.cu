// Correct uses of the runtime beyond the plainest. Each part checks its own results.
#include <assert.h>
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thread>
#include <vector>

#define OK(call) assert((call) == cudaSuccess)

__managed__ int seeds[2] = {3, 4};

__global__ void add(int *values, int count, int amount)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] += amount;
}

__global__ void multiply() { seeds[0] *= seeds[1]; }

__global__ void rotate(int *values)
{
    auto grid = cooperative_groups::this_grid();
    int next = values[(grid.thread_rank() + 1) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
}

static void large_copies()
{
    const int count = 700001;
    std::vector<int> in(count), out(count);
    for (int i = 0; i < count; i++)
        in[i] = i * 7;
    int *device;
    OK(cudaMallocAsync(&device, count * sizeof(int), 0));
    OK(cudaMemcpy(device, in.data(), count * sizeof(int), cudaMemcpyDefault));
    OK(cudaMemcpyAsync(out.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost));
    OK(cudaFreeAsync(device, 0));
    assert(in == out);
}

static void volumes()
{
    char in[3][4][5], out[3][4][5];
    memset(in, 9, sizeof in);
    cudaPitchedPtr volume;
    cudaExtent whole = make_cudaExtent(5, 4, 3);
    OK(cudaMalloc3D(&volume, whole));
    OK(cudaMemset3D(volume, 1, whole));
    cudaMemcpy3DParms up = {}, down = {};
    up.srcPtr = make_cudaPitchedPtr(in, 5, 5, 4);
    up.dstPtr = volume;
    up.dstPos = make_cudaPos(3, 2, 1);
    up.extent = make_cudaExtent(2, 2, 2);
    up.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&up));
    down.srcPtr = volume;
    down.dstPtr = make_cudaPitchedPtr(out, 5, 5, 4);
    down.extent = whole;
    down.kind = cudaMemcpyDeviceToHost;
    OK(cudaMemcpy3D(&down));
    for (int i = 0; i < 60; i++)
        assert(out[i / 20][i / 5 % 4][i % 5] == (i >= 20 && i / 5 % 4 >= 2 && i % 5 >= 3 ? 9 : 1));
}

static void threads()
{
    std::vector<std::thread> workers;
    for (int id = 0; id < 4; id++)
        workers.emplace_back([id] {
            int *values;
            OK(cudaMallocManaged(&values, 32 * sizeof(int)));
            for (int i = 0; i < 32; i++)
                values[i] = id;
            for (int round = 0; round < 20; round++) {
                add<<<1, 32, 0, cudaStreamPerThread>>>(values, 32, 1);
                OK(cudaStreamSynchronize(cudaStreamPerThread));
                assert(values[7] == id + round + 1);
            }
            OK(cudaFree(values));
        });
    for (std::thread &worker : workers)
        worker.join();
}

static void many_buffers()
{
    int *buffers[20];
    for (int round = 0; round < 5; round++) {
        for (int *&buffer : buffers) {
            OK(cudaMallocHost(&buffer, 8));
            *buffer = round;
            add<<<1, 1>>>(buffer, 1, 2);
        }
        OK(cudaDeviceSynchronize());
        for (int *buffer : buffers)
            assert(*buffer == round + 2);
        for (int *buffer : buffers)
            OK(cudaFreeHost(buffer));
    }
}

static void host_functions()
{
    int *value;
    OK(cudaMallocHost(&value, sizeof(int)));
    *value = 1;
    add<<<1, 1>>>(value, 1, 1);
    OK(cudaLaunchHostFunc(0, [](void *data) { *(int *)data *= 10; }, value));
    add<<<1, 1>>>(value, 1, 1);
    OK(cudaStreamAddCallback(0, [](cudaStream_t, cudaError_t, void *data) { *(int *)data *= 2; }, value, 0));
    OK(cudaDeviceSynchronize());
    assert(*value == 42);
}

static void other_launches()
{
    int *values, grid, block;
    OK(cudaMallocManaged(&values, 64 * sizeof(int)));
    for (int i = 0; i < 64; i++)
        values[i] = i;
    OK(cudaMemPrefetchAsync(values, 64 * sizeof(int), cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0, 0));
    void *arguments[] = {&values};
    OK(cudaLaunchCooperativeKernel((void *)rotate, 2, 32, arguments));
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add));
    cudaLaunchConfig_t config = {};
    config.gridDim = 1;
    config.blockDim = block;
    OK(cudaLaunchKernelEx(&config, add, values, 64, 100));
    multiply<<<1, 1>>>();
    OK(cudaDeviceSynchronize());
    assert(values[31] == 132 && values[63] == 100 && seeds[0] == 12);
}

static void properties()
{
    cudaDeviceProp card;
    size_t before, after, total;
    void *block;
    OK(cudaGetDeviceProperties(&card, 0));
    assert(card.warpSize == 32 && card.maxThreadsPerBlock == 1024 && card.managedMemory);
    OK(cudaMemGetInfo(&before, &total));
    OK(cudaMalloc(&block, 4 << 20));
    OK(cudaMemGetInfo(&after, &total));
    assert(before - after >= 4 << 20 && total == card.totalGlobalMem);
}

int main()
{
    large_copies();
    volumes();
    threads();
    many_buffers();
    host_functions();
    other_launches();
    properties();
    puts("done");
    return 0;
}
