// Measures the card that it runs on, and prints its data file for `cutor profile`:
//
//     nvcc -O3 -arch=native calibrate.cu -o calibrate && ./calibrate > NAME.json
//
// Each kernel keeps one part of the card busy and leaves the rest idle. A rate comes from a grid
// that fills the card, and a latency from one warp whose every step waits for the one before.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda_fp16.h>
#include <mma.h>

constexpr int THREADS = 256, ROUNDS = 4096, CHAINS = 8;
constexpr size_t BUFFER_BYTES = size_t(1) << 30;

static cudaDeviceProp card;
static char *buffer, *other;
static int full_grid;
static double hertz;

static void check(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "calibrate: %s\n", cudaGetErrorString(error));
    exit(1);
}

// The median of five runs, after one that warms the card up.
template <typename Launch> static double seconds(Launch launch)
{
    cudaEvent_t start, stop;
    float ms[6];
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    for (float &each : ms) {
        cudaEventRecord(start);
        launch();
        cudaEventRecord(stop);
        check(cudaEventSynchronize(stop));
        check(cudaGetLastError());
        cudaEventElapsedTime(&each, start, stop);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    std::sort(ms + 1, ms + 6);
    return ms[3] * 1e-3;
}

static void print(const char *name, double value)
{
    printf(",\n  \"%s\": %.4g", name, value);
}

static void print_whole(const char *name, size_t value)
{
    printf(",\n  \"%s\": %zu", name, value);
}

// Starting work.

__global__ void empty() {}

__global__ void count_cycles(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

static void measure_starts()
{
    hertz = 4e7 / seconds([] { count_cycles<<<1, 1>>>(40000000); });
    print("clock_ghz", hertz / 1e9);
    // The launches queue up behind a long kernel, so that the host's speed does not count.
    double queued = seconds([] {
        count_cycles<<<1, 1>>>(40000000);
        for (int i = 0; i < 500; i++)
            empty<<<1, 32>>>();
    });
    print("launch_cycles", (queued * hertz - 4e7) / 500);
    constexpr int BLOCKS = 1 << 20;
    print("block_start_cycles", seconds([] { empty<<<BLOCKS, 32>>>(); }) * hertz / BLOCKS);
    // With one block on each multiprocessor, the next can start only when that one has ended.
    int shared = (int)card.sharedMemPerBlockOptin;
    check(cudaFuncSetAttribute(count_cycles, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    double turns = seconds(
        [=] { count_cycles<<<1000 * card.multiProcessorCount, THREADS, shared>>>(2000); });
    print("block_turnover_cycles", turns * hertz / 1000 - 2000);
}

// Arithmetic.

struct Fused {
    template <typename T> __device__ T operator()(T x, T y) { return x * y + y; }
};
struct Logic {
    __device__ unsigned operator()(unsigned x, unsigned y) { return __funnelshift_l(x, y, x); }
};
struct Special {
    __device__ float operator()(float x, float) { return __sinf(x); }
};
struct Shuffle {
    __device__ float operator()(float x, float) { return __shfl_xor_sync(~0u, x, 1); }
};
struct Barrier {
    __device__ float operator()(float x, float)
    {
        __syncthreads();
        return x;
    }
};

template <typename T, typename Step, int COUNT> __global__ void chains(T *out, T y, int rounds)
{
    T x[COUNT], sum = 0;
    for (int i = 0; i < COUNT; i++)
        x[i] = threadIdx.x + i;
#pragma unroll 32
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < COUNT; i++)
            x[i] = Step()(x[i], y);
    for (int i = 0; i < COUNT; i++)
        sum += x[i];
    out[threadIdx.x] = sum;
}

// The cycles of one multiprocessor for each step of a warp, when every warp takes `steps`.
static double cycles_each(double time, double steps)
{
    return time * hertz * card.multiProcessorCount / (steps * full_grid * THREADS / 32);
}

template <typename T, typename Step> static double issue_cycles()
{
    return cycles_each(
        seconds([] { chains<T, Step, CHAINS><<<full_grid, THREADS>>>((T *)other, 1, ROUNDS); }),
        ROUNDS * CHAINS);
}

template <typename T, typename Step> static double latency(int threads = 32)
{
    constexpr int STEPS = 1 << 18;
    return seconds([=] { chains<T, Step, 1><<<1, threads>>>((T *)other, 1, STEPS); }) * hertz /
           STEPS;
}

__global__ void tensor(float *out, int rounds)
{
#if __CUDA_ARCH__ >= 700
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums[4];
    fill_fragment(a, __float2half(rounds));
    fill_fragment(b, __float2half(1.0f / rounds));
    for (int i = 0; i < 4; i++)
        fill_fragment(sums[i], i);
    for (int round = 0; round < rounds; round++)
        for (auto &sum : sums)
            mma_sync(sum, a, b, sum);
    for (int i = 0; i < 4; i++)
        store_matrix_sync(out + 256 * i, sums[i], 16, mem_row_major);
#endif
}

static void measure_arithmetic()
{
    print("float_cycles", issue_cycles<float, Fused>());
    print("logic_cycles", issue_cycles<unsigned, Logic>());
    print("double_cycles", issue_cycles<double, Fused>());
    print("special_cycles", issue_cycles<float, Special>());
    double time = seconds([] { tensor<<<full_grid, THREADS>>>((float *)other, ROUNDS); });
    print("tensor_flops_per_cycle", 2 * 16 * 16 * 16 / cycles_each(time, 4 * ROUNDS));
    print("float_latency", latency<float, Fused>());
    print("double_latency", latency<double, Fused>());
    print("special_latency", latency<float, Special>());
    print("shuffle_latency", latency<float, Shuffle>());
    print("barrier_latency", latency<float, Barrier>(THREADS));
}

// Shared memory and L1.

__global__ void shared_loads(float *out, int rounds)
{
    __shared__ volatile float words[1024];
    float sum = 0;
    for (int i = threadIdx.x; i < 1024; i += blockDim.x)
        words[i] = i;
    __syncthreads();
    for (int round = 0; round < rounds; round += 16)
        for (int i = 0; i < 16; i++)
            sum += words[threadIdx.x + 32 * i];
    out[threadIdx.x] = sum;
}

template <typename T> __global__ void shared_atomics(T *out, T value, int rounds)
{
    __shared__ T words[THREADS];
    words[threadIdx.x] = 0;
    for (int round = 0; round < rounds; round++)
        atomicAdd(&words[threadIdx.x], value);
    out[threadIdx.x] = words[threadIdx.x];
}

// The buffer holds zeros. So each address depends on the last load, and stays the same.
__global__ void scattered_hits(const int *in, int *out, int rounds)
{
    int at = threadIdx.x % 32 * 33;
    for (int round = 0; round < rounds; round++)
        at += in[at];
    out[threadIdx.x] = at;
}

// One warp reads 128 bytes after another, and each address depends on the last load.
__global__ void chase(const int *in, int *out, unsigned step, unsigned mask, int rounds)
{
    unsigned at = threadIdx.x;
    for (int round = 0; round < rounds; round++)
        at = (at + step + in[at]) & mask;
    out[threadIdx.x] = at;
}

static double chase_cycles(size_t bytes, bool is_cold)
{
    constexpr int STEPS = 1 << 15;
    auto evict = [=] { cudaMemsetAsync(other, 0, is_cold ? BUFFER_BYTES : 4); };
    double time = seconds([=] {
        evict();
        chase<<<1, 32>>>((int *)buffer, (int *)other, 1056, bytes / 4 - 1, STEPS);
    });
    return (time - seconds(evict)) * hertz / STEPS;
}

static void measure_l1()
{
    float *out = (float *)other;
    auto each = [](auto launch) { return cycles_each(seconds(launch), ROUNDS); };
    print("wavefront_cycles", each([=] { shared_loads<<<full_grid, THREADS>>>(out, ROUNDS); }));
    print("l1_line_cycles", each([=] {
              scattered_hits<<<full_grid, THREADS>>>((int *)buffer, (int *)out, ROUNDS);
          }) / 32);
    print("shared_atomic_cycles",
          each([=] { shared_atomics<<<full_grid, THREADS>>>((int *)out, 3, ROUNDS); }));
    print("shared_float_atomic_cycles",
          each([=] { shared_atomics<<<full_grid, THREADS>>>(out, 3.0f, ROUNDS); }));
    print("l1_latency", chase_cycles(4 << 10, false));
}

// L2 and DRAM. `spread` is the distance between the elements of neighbouring threads.

template <typename T>
__global__ void loads(const T *in, T *out, unsigned spread, unsigned mask, int rounds)
{
    unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * spread;
    unsigned step = (gridDim.x * blockDim.x + 32) * spread;
    int sum = 0;
#pragma unroll 8
    for (int round = 0; round < rounds; round++, at += step) {
        T value = __ldcg(&in[at & mask]);
        for (int i = 0; i < sizeof(T) / 4; i++)
            sum += ((int *)&value)[i];
    }
    if (sum)
        *out = in[0];
}

template <typename T> __global__ void stores(T *out, unsigned spread, unsigned mask, int rounds)
{
    unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * spread;
    unsigned step = (gridDim.x * blockDim.x + 32) * spread;
    for (int round = 0; round < rounds; round++, at += step)
        out[at & mask] = T{};
}

__global__ void copy(const int4 *in, int4 *out)
{
    size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    out[at] = in[at];
}

// As `chase`, but by a whole grid with 16 bytes for each thread.
__global__ void stream(const int4 *in, int *out, unsigned count)
{
    int sum = 0;
    for (unsigned at = blockIdx.x * blockDim.x + threadIdx.x; at < count;) {
        int4 value = in[at];
        sum += value.y + value.z + value.w;
        at += gridDim.x * blockDim.x + value.x;
    }
    out[threadIdx.x] = sum;
}

// Where latency and bandwidth would each allow the same time, a kernel takes longer than that.
// The model adds the two as (a^p + b^p)^(1/p), and this finds p.
static double overlap_power(double dram_latency, double bytes_per_cycle)
{
    int warps = (int)(dram_latency * bytes_per_cycle / 512 / card.multiProcessorCount + 0.5);
    int blocks = warps * card.multiProcessorCount;
    double cycles = hertz * seconds([=] {
                        stream<<<blocks, 32>>>((int4 *)buffer, (int *)other, BUFFER_BYTES / 16);
                    });
    double waiting = BUFFER_BYTES / 512.0 / blocks * dram_latency / cycles;
    double moving = BUFFER_BYTES / bytes_per_cycle / cycles;
    double power = 1;
    while (power < 16 && pow(waiting, power) + pow(moving, power) > 1)
        power += 0.05;
    return power;
}

static void measure_memory()
{
    constexpr int STEPS = 512;
    size_t cached = size_t(1) << (int)log2(card.l2CacheSize / 4);
    unsigned vectors = cached / 16 - 1, words = cached / 4 - 1;
    int4 *in = (int4 *)buffer, *out = (int4 *)other;
    double threads = double(full_grid) * THREADS * STEPS;
    auto rate = [](double count, auto launch) { return count / (seconds(launch) * hertz); };
    print("l2_load_bytes_per_cycle",
          rate(threads * 16, [=] { loads<<<full_grid, THREADS>>>(in, out, 1, vectors, STEPS); }));
    print("l2_load_lines_per_cycle", rate(threads, [=] {
              loads<<<full_grid, THREADS>>>((int *)in, (int *)out, 40, words, STEPS);
          }));
    print("l2_store_bytes_per_cycle",
          rate(threads * 16, [=] { stores<<<full_grid, THREADS>>>(out, 1, vectors, STEPS); }));
    print("l2_store_lines_per_cycle",
          rate(threads, [=] { stores<<<full_grid, THREADS>>>((int *)out, 40, words, STEPS); }));
    print("multiprocessor_bytes_per_cycle", rate(1024.0 * 8 * STEPS * 16, [=] {
              loads<<<1, 1024>>>(in, out, 1, vectors, 8 * STEPS);
          }));
    double dram =
        rate(2.0 * BUFFER_BYTES, [=] { copy<<<BUFFER_BYTES / 16 / THREADS, THREADS>>>(in, out); });
    double dram_latency = chase_cycles(BUFFER_BYTES, true);
    print("dram_bytes_per_cycle", dram);
    print("l2_latency", chase_cycles(cached / 2, false));
    print("dram_latency", dram_latency);
    print("overlap_power", overlap_power(dram_latency, dram));
}

// Atomics in global memory. Each warp adds to neighbouring words, within `mask` + 1 of them.

template <typename T> __global__ void atomics(T *out, unsigned lanes, unsigned mask, int rounds)
{
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x % 32 < lanes)
        for (int round = 0; round < rounds; round++, at += 32 * 37)
            atomicAdd(&out[at & mask], T(3));
}

// The cycles of the whole card for each warp's atomic.
template <typename T> static double atomic_cycles(unsigned lanes, unsigned words)
{
    constexpr int STEPS = 64;
    return seconds([=] { atomics<<<full_grid, THREADS>>>((T *)other, lanes, words - 1, STEPS); }) *
           hertz / (double(full_grid) * THREADS / 32 * STEPS);
}

static void measure_atomics()
{
    print("atomic_cycles", atomic_cycles<int>(1, 1));
    print("float_atomic_cycles", atomic_cycles<float>(32, 1) / 32);
    // Neighbouring sectors wait for each other too, as one unit of the L2 serves them all.
    print("atomic_line_sector_cycles", atomic_cycles<int>(32, 32) / 4);
    print("atomic_kilobyte_sector_cycles", atomic_cycles<int>(32, 256) / 4);
    print("atomic_spread_sector_cycles", atomic_cycles<int>(32, 1 << 20) / 4);
}

int main()
{
    check(cudaGetDeviceProperties(&card, 0));
    check(cudaMalloc(&buffer, BUFFER_BYTES));
    check(cudaMalloc(&other, BUFFER_BYTES));
    check(cudaMemset(buffer, 0, BUFFER_BYTES));
    full_grid = card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / THREADS);
    printf("{\n  \"format\": 1,\n  \"name\": \"%s\"", card.name);
    print_whole("architecture", card.major * 10 + card.minor);
    print_whole("multiprocessors", card.multiProcessorCount);
    print_whole("resident_threads", card.maxThreadsPerMultiProcessor);
    print_whole("resident_blocks", card.maxBlocksPerMultiProcessor);
    print_whole("registers", card.regsPerMultiprocessor);
    print_whole("shared_bytes", card.sharedMemPerMultiprocessor);
    print_whole("l2_bytes", card.l2CacheSize);
    measure_starts();
    measure_arithmetic();
    measure_l1();
    measure_memory();
    measure_atomics();
    printf("\n}\n");
}
