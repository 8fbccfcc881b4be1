#include "scenario.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/barrier>

// The reader is the earlier block, so it really has to wait.
__global__ void flag_without_writer_fence(int *data, volatile int *ready, int *out)
{
    if (blockIdx.x == 1) {
        *data = 42; // flag_without_writer_fence: race
        if (FIXED)
            __threadfence();
        *ready = 1;
    } else {
        while (!*ready) {
        }
        __threadfence();
        *out = *data; // flag_without_writer_fence: race
    }
}
SCENARIO(flag_without_writer_fence)
{
    int *out = zeros(1);
    flag_without_writer_fence<<<2, 1>>>(zeros(1), zeros(1), out);
    EXPECT(fetch(out) == 42);
}

__global__ void flag_without_reader_fence(int *data, int *ready, int *out)
{
    if (threadIdx.x == 1) {
        *data = 42; // flag_without_reader_fence: race warning
        __threadfence();
        atomicExch(ready, 1);
    } else {
        while (!atomicAdd(ready, 0)) {
        }
        if (FIXED)
            __threadfence();
        *out = *data; // flag_without_reader_fence: race warning
    }
}
SCENARIO(flag_without_reader_fence)
{
    flag_without_reader_fence<<<1, 2>>>(zeros(1), zeros(1), zeros(1));
}

__global__ void fence_too_narrow(int *data, int *ready, int *out)
{
    if (blockIdx.x == 0) {
        *data = 42; // fence_too_narrow: race
        FIXED ? __threadfence() : __threadfence_block();
        atomicExch(ready, 1);
    } else {
        while (!atomicAdd(ready, 0)) {
        }
        __threadfence();
        *out = *data; // fence_too_narrow: race
    }
}
SCENARIO(fence_too_narrow)
{
    fence_too_narrow<<<2, 1>>>(zeros(1), zeros(1), zeros(1));
}

__global__ void lock(int *state, int *count)
{
    bool done = false;
    while (!done) {
        if (*state == 0 && atomicCAS(state, 0, 1) == 0) {
            __threadfence();
            *count += 1; // lock: race
            if (FIXED)
                __threadfence();
            atomicExch(state, 0);
            done = true;
        }
    }
}
SCENARIO(lock)
{
    int *count = zeros(1);
    lock<<<FIXED ? 40 : 2, 128>>>(zeros(1), count);
    EXPECT(fetch(count) == 5120);
}

__global__ void ticket_lock(unsigned *next, volatile unsigned *serving, int *count)
{
    unsigned ticket = atomicAdd(next, 1);
    while (*serving != ticket) {
    }
    __threadfence();
    *count += 1;
    __threadfence();
    *serving = ticket + 1;
}
SCENARIO(ticket_lock)
{
    int *count = zeros(1);
    ticket_lock<<<3, 64>>>(zeros<unsigned>(1), zeros<unsigned>(1), count);
    EXPECT(fetch(count) == 192);
}

// Each thread fences its own store; the barrier carries that to the one that signals.
__global__ void last_block(int *parts, unsigned *done, int *out)
{
    __shared__ bool is_last;
    parts[blockIdx.x * 64 + threadIdx.x] = 1; // last_block: race
    if (FIXED)
        __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (is_last) {
        __threadfence();
        for (unsigned i = threadIdx.x; i < gridDim.x * 64; i += 64)
            atomicAdd(out, parts[i]); // last_block: race
    }
}
SCENARIO(last_block)
{
    int *out = zeros(1);
    last_block<<<2000, 64>>>(unwritten(128000), zeros<unsigned>(1), out);
    EXPECT(fetch(out) == 128000);
}

__global__ void chain_of_blocks(int *sums, volatile int *ready)
{
    unsigned b = gridDim.x - 1 - blockIdx.x;
    if (b > 0) {
        while (!ready[b - 1]) {
        }
        __threadfence();
    }
    sums[b] = b > 0 ? sums[0] + sums[b - 1] : 1;
    __threadfence();
    ready[b] = 1;
}
SCENARIO(chain_of_blocks)
{
    int *sums = unwritten(50);
    chain_of_blocks<<<50, 1>>>(sums, zeros(50));
    EXPECT(fetch(sums + 49) == 50);
}

__global__ void release_and_acquire(int *data, int *ready, int *out)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
    if (blockIdx.x == 1) {
        *data = 42; // release_and_acquire: race
        flag.store(1, FIXED ? cuda::memory_order_release : cuda::memory_order_relaxed);
    } else {
        while (!flag.load(cuda::memory_order_acquire)) {
        }
        *out = *data; // release_and_acquire: race
    }
}
SCENARIO(release_and_acquire)
{
    release_and_acquire<<<2, 1>>>(zeros(1), zeros(1), zeros(1));
}

__global__ void across_the_grid(int *data, int *out)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    data[grid.thread_rank()] = grid.thread_rank(); // across_the_grid: race
    FIXED ? grid.sync() : __syncthreads();
    out[grid.thread_rank()] = data[grid.size() - 1 - grid.thread_rank()]; // across_the_grid: race
}
SCENARIO(across_the_grid)
{
    int *data = zeros(512), *out = zeros(512);
    void *arguments[] = {&data, &out};
    cudaLaunchCooperativeKernel((void *)across_the_grid, 8, 64, arguments);
    EXPECT(fetch(out) == 511);
}

__global__ void barrier_by_hand(unsigned *arrived)
{
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) { // barrier_by_hand: hang
        }
    }
}
SCENARIO(barrier_by_hand)
{
    barrier_by_hand<<<FIXED ? 108 : 512, 1024>>>(zeros<unsigned>(1));
}

__global__ void counted_barrier(int *out)
{
    __shared__ int mailbox[32];
    if (threadIdx.x >= 64)
        return;
    if (threadIdx.x >= 32) {
        if (!FIXED)
            asm volatile("bar.arrive 1, 64;");
        mailbox[threadIdx.x - 32] = threadIdx.x; // counted_barrier: race
        if (FIXED)
            asm volatile("bar.arrive 1, 64;");
    } else {
        asm volatile("bar.sync 1, 64;");
        out[threadIdx.x] = mailbox[threadIdx.x]; // counted_barrier: race
    }
}
SCENARIO(counted_barrier)
{
    int *out = zeros(32);
    counted_barrier<<<1, 96>>>(out);
    EXPECT(fetch(out + 3) == 35);
}

__global__ void split_barrier(int *out)
{
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int s[64];
    if (threadIdx.x == 0)
        init(&barrier, 64);
    __syncthreads();
    for (int round = 0; round < 3; round++) {
        s[threadIdx.x] = threadIdx.x + round; // split_barrier: race
        if (FIXED)
            barrier.wait(barrier.arrive());
        out[threadIdx.x] = s[63 - threadIdx.x]; // split_barrier: race
        barrier.arrive_and_wait();
    }
}
SCENARIO(split_barrier)
{
    int *out = zeros(64);
    split_barrier<<<1, 64>>>(out);
    EXPECT(fetch(out) == 65);
}

__global__ void tile_of_two_warps(int *out)
{
    namespace cg = cooperative_groups;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    out[threadIdx.x] = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
}
SCENARIO(tile_of_two_warps)
{
    int *out = zeros(128);
    tile_of_two_warps<<<1, 128>>>(out);
    EXPECT(fetch(out) == 2016 && fetch(out + 64) == 6112);
}

__global__ void tile_of_four_warps(int *out)
{
    namespace cg = cooperative_groups;
    auto tile = cg::tiled_partition<128>(cg::this_thread_block());
    out[threadIdx.x] = cg::reduce(tile, 1, cg::plus<int>());
}
SCENARIO(tile_of_four_warps)
{
    int *out = zeros(256);
    tile_of_four_warps<<<1, 256>>>(out);
    EXPECT(fetch(out) == 128);
}

__global__ void flag_never_set(volatile int *ready)
{
    if (FIXED && blockIdx.x == 5)
        *ready = 1;
    while (!*ready) { // flag_never_set: hang
    }
}
SCENARIO(flag_never_set)
{
    flag_never_set<<<6, 64>>>(zeros(1));
}

__global__ void lock_of_block_scope(int *state, int *count)
{
    while (FIXED ? atomicCAS(state, 0, 1) : atomicCAS_block(state, 0, 1)) { // lock_of_block_scope: race
    }
    __threadfence();
    *count += 1; // lock_of_block_scope: race
    __threadfence();
    FIXED ? atomicExch(state, 0) : atomicExch_block(state, 0); // lock_of_block_scope: race
}
SCENARIO(lock_of_block_scope)
{
    int *count = zeros(1);
    lock_of_block_scope<<<3, 1>>>(zeros(1), count);
    EXPECT(fetch(count) == 3);
}

__global__ void store_number(int *to, int number)
{
    *to = number; // more_streams_than_places: race
}
// Past its places for streams, the simulator lets new ones share the old ones'.
SCENARIO(more_streams_than_places)
{
    int *word = zeros(1);
    cudaStream_t stream;
    for (int i = 0; i < 1100; i++)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&stream, FIXED ? cudaStreamDefault : cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    store_number<<<1, 1>>>(word, 1);
    store_number<<<1, 1, 0, stream>>>(word, 2);
}

// Each holder asks about an access from long ago. Walking back to it would pass the limit on steps.
__global__ void long_line_of_holders(int *state, int *count, int *log)
{
    while (atomicCAS(state, 0, 1)) {
    }
    __threadfence();
    int turn = (*count)++;
    if (FIXED || turn > 0)
        log[turn + 1] = log[turn / 2] + log[1]; // long_line_of_holders: race
    __threadfence();
    atomicExch(state, 0);
    if (!FIXED && turn == 0)
        log[1] = 1; // long_line_of_holders: race
}
SCENARIO(long_line_of_holders)
{
    int *count = zeros(1);
    long_line_of_holders<<<60000, 1>>>(zeros(1), count, zeros(60001));
    EXPECT(fetch(count) == 60000);
}

__global__ void receiver_fences_its_block(int *data, int *flag, int *out)
{
    if (blockIdx.x == 0) {
        *data = 1; // receiver_fences_its_block: race warning
        __threadfence();
        atomicExch(flag, 1);
    } else {
        while (!atomicAdd(flag, 0)) {
        }
        FIXED ? __threadfence() : __threadfence_block();
        *out = *data; // receiver_fences_its_block: race warning
    }
}
SCENARIO(receiver_fences_its_block)
{
    receiver_fences_its_block<<<2, 1>>>(zeros(1), zeros(1), zeros(1));
}
