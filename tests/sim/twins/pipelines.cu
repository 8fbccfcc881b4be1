// Asynchronous copies to shared memory, which are over only at their wait.
#include "scenario.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;

__global__ void own_copy(const int *in, int *out)
{
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4); // own_copy: race
    if (FIXED)
        __pipeline_commit();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[threadIdx.x]; // own_copy: race
}
SCENARIO(own_copy)
{
    own_copy<<<1, 32>>>(zeros(32), zeros(32));
}

__global__ void barrier_before_wait(const int *in, int *out)
{
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4); // barrier_before_wait: race
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    if (FIXED)
        __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ 1]; // barrier_before_wait: race
}
SCENARIO(barrier_before_wait)
{
    barrier_before_wait<<<1, 64>>>(zeros(64), zeros(64));
}

__global__ void one_stage_early(const int *in, int *out)
{
    __shared__ int tiles[2][64];
    int t = threadIdx.x;
    for (int round = 0; round <= 40; round++) {
        __pipeline_memcpy_async(&tiles[round % 2][t], &in[t], 4); // one_stage_early: race
        __pipeline_commit();
        __pipeline_wait_prior(FIXED ? 1 : 2);
        __syncthreads();
        if (round)
            out[t] += tiles[1 - round % 2][63 - t]; // one_stage_early: race
        __syncthreads();
    }
    __pipeline_wait_prior(0);
}
SCENARIO(one_stage_early)
{
    one_stage_early<<<1, 64>>>(zeros(64), zeros(64));
}

__global__ void copy_of_a_group(const int *in, int *out)
{
    __shared__ int tile[64];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in, sizeof tile); // copy_of_a_group: race
    FIXED ? cg::wait(block) : block.sync();
    out[threadIdx.x] = tile[63 - threadIdx.x]; // copy_of_a_group: race
}
SCENARIO(copy_of_a_group)
{
    copy_of_a_group<<<1, 64>>>(zeros(64), zeros(64));
}

__global__ void copy_on_a_barrier(const int *in, int *out)
{
    __shared__ int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0)
        init(&barrier, 64);
    block.sync();
    cuda::memcpy_async(block, tile, in, sizeof tile, barrier); // copy_on_a_barrier: race
    FIXED ? barrier.arrive_and_wait() : block.sync();
    out[threadIdx.x] = tile[63 - threadIdx.x]; // copy_on_a_barrier: race
}
SCENARIO(copy_on_a_barrier)
{
    copy_on_a_barrier<<<1, 64>>>(zeros(64), zeros(64));
}

__global__ void pipeline_of_a_block(const int *in, int *out)
{
    __shared__ int tile[64];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
    cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int round = 0; round < 2; round++) {
        pipeline.producer_acquire();
        cuda::memcpy_async(block, tile, in, sizeof tile, pipeline); // pipeline_of_a_block: race
        pipeline.producer_commit();
        FIXED ? pipeline.consumer_wait() : block.sync();
        out[threadIdx.x] += tile[63 - threadIdx.x]; // pipeline_of_a_block: race
        pipeline.consumer_release();
    }
}
SCENARIO(pipeline_of_a_block)
{
    pipeline_of_a_block<<<1, 64>>>(zeros(64), zeros(64));
}
