#include "scenario.h"

__global__ void trailing_if(int *out)
{
    if (FIXED || threadIdx.x < 40) {
        out[threadIdx.x] = 1;
        __syncthreads(); // trailing_if: barrier-divergence
    }
}
SCENARIO(trailing_if)
{
    trailing_if<<<1, 64>>>(zeros(64));
}

__global__ void early_return(int *out, int n)
{
    if (threadIdx.x >= n)
        return;
    __syncthreads(); // early_return: barrier-divergence warning
    out[threadIdx.x] = 1;
}
SCENARIO(early_return)
{
    early_return<<<1, 64>>>(zeros(64), FIXED ? 64 : 40);
}

#define GUARD(n)                                                                                   \
    if (threadIdx.x >= (n))                                                                        \
    return
__global__ void return_in_a_macro(int *out, int n)
{
    GUARD(n);
    __syncthreads(); // return_in_a_macro: barrier-divergence warning
    out[threadIdx.x] = 1;
}
SCENARIO(return_in_a_macro)
{
    return_in_a_macro<<<1, 64>>>(zeros(64), FIXED ? 64 : 40);
}

__global__ void whole_block_returns(int *out)
{
    if (blockIdx.x == 1)
        return;
    __syncthreads();
    out[threadIdx.x] = 1;
}
SCENARIO(whole_block_returns)
{
    whole_block_returns<<<2, 64>>>(zeros(64));
}

__global__ void break_from_a_loop(int *out, int n)
{
    for (int base = 0;; base += blockDim.x) {
        if (base + (FIXED ? 0 : threadIdx.x) >= n)
            break;
        __syncthreads(); // break_from_a_loop: barrier-divergence
    }
}
SCENARIO(break_from_a_loop)
{
    break_from_a_loop<<<1, 64>>>(zeros(64), 100);
}

// clang-format off
__global__ void break_on_one_line(int n)
{
    for (int base = 0;; base += 64) { if (base + (FIXED ? 0 : threadIdx.x) >= n) break; __syncthreads(); } } // break_on_one_line: barrier-divergence
SCENARIO(break_on_one_line)
{
    break_on_one_line<<<1, 64>>>(100);
}

__global__ void else_on_one_line(int *out) { if (!FIXED && threadIdx.x < 9) out[threadIdx.x] = 1; else __syncthreads(); } // else_on_one_line: barrier-divergence
SCENARIO(else_on_one_line)
{
    else_on_one_line<<<1, 64>>>(zeros(64));
}

#define DEFINE_ROUNDS(name, leave) \
    __device__ int name(int n) \
    { \
        int rounds = 0; \
        for (;; rounds++) { \
            if (rounds > 9) \
                break; \
            if (rounds * 64 + (FIXED ? 0 : threadIdx.x) >= n) \
                leave; \
            __syncthreads(); \
        } \
        return rounds; \
    }
DEFINE_ROUNDS(rounds_until_break, break) // break_before_a_result: barrier-divergence
DEFINE_ROUNDS(rounds_until_return, return rounds) // return_of_a_result: barrier-divergence warning
// clang-format on
__global__ void count_rounds(int *out, bool returns)
{
    out[threadIdx.x] = returns ? rounds_until_return(100) : rounds_until_break(100);
}
SCENARIO(break_before_a_result)
{
    count_rounds<<<1, 64>>>(zeros(64), false);
}
SCENARIO(return_of_a_result)
{
    count_rounds<<<1, 64>>>(zeros(64), true);
}

__device__ int clamp_to(int value, int most)
{
    if (value > most)
        return most;
    return value;
}
__global__ void return_from_a_helper(int *out)
{
    if (clamp_to(threadIdx.x, 9) < (FIXED ? 99 : 9))
        __syncthreads(); // return_from_a_helper: barrier-divergence
}
SCENARIO(return_from_a_helper)
{
    return_from_a_helper<<<1, 64>>>(zeros(64));
}

__device__ void wait_for_all()
{
    __syncthreads(); // two_calls: barrier-divergence
}
__global__ void two_calls(int *out)
{
    if ((FIXED ? blockIdx.x : threadIdx.x) % 2) {
        wait_for_all();
        out[threadIdx.x] = 1;
    } else {
        wait_for_all();
    }
}
SCENARIO(two_calls)
{
    two_calls<<<2, 64>>>(zeros(64));
}

__global__ void counting(int *out)
{
    int odd = __syncthreads_count(threadIdx.x % 2);
    int all = __syncthreads_and(threadIdx.x < 99), any = __syncthreads_or(threadIdx.x == 99);
    out[threadIdx.x] = odd * 100 + all * 10 + any;
}
SCENARIO(counting)
{
    int *out = zeros(100);
    counting<<<1, 100>>>(out);
    EXPECT(fetch(out + 99) == 5001);
}

__global__ void outside_own_mask(int *out)
{
    out[threadIdx.x] = __ballot_sync(FIXED ? ~0u : 0xffu, 1); // outside_own_mask: warp-mask
}
SCENARIO(outside_own_mask)
{
    outside_own_mask<<<1, 32>>>(zeros(32));
}

__global__ void lane_never_comes(int *out)
{
    int value = threadIdx.x;
    if (threadIdx.x < 16)
        value = __shfl_xor_sync(FIXED ? 0xffffu : ~0u, value, 1); // lane_never_comes: warp-mask
    __syncthreads();
    out[threadIdx.x] = value;
}
SCENARIO(lane_never_comes)
{
    lane_never_comes<<<1, 32>>>(zeros(32));
}

// In a block of 16 the upper lanes pick up unwritten values either way; it matters once it reaches lane 0.
__global__ void absent_lane(int *out)
{
    int sum = 1;
    for (int gap = FIXED ? 8 : 16; gap; gap /= 2)
        sum += __shfl_down_sync(~0u, sum, gap); // absent_lane: warp-mask
    if (threadIdx.x == 0)
        *out = sum;
}
SCENARIO(absent_lane)
{
    int *out = zeros(1);
    absent_lane<<<1, 16>>>(out);
    USE(fetch(out)); // absent_lane: warp-mask
    EXPECT(fetch(out) == 16);
}

__global__ void exited_lanes(int *out)
{
    if (threadIdx.x >= 20)
        return;
    out[threadIdx.x] = __ballot_sync(~0u, 1) + __shfl_sync(~0u, 1, 0);
}
SCENARIO(exited_lanes)
{
    int *out = zeros(32);
    exited_lanes<<<1, 32>>>(out);
    EXPECT(fetch(out) == 1 << 20);
}

__global__ void shuffle_in_both_arms(int *out)
{
    if (threadIdx.x % 2)
        out[threadIdx.x] = __shfl_xor_sync(~0u, 100, 1);
    else
        out[threadIdx.x] = __shfl_xor_sync(~0u, 200, 1);
}
SCENARIO(shuffle_in_both_arms)
{
    int *out = zeros(32);
    shuffle_in_both_arms<<<1, 32>>>(out);
    EXPECT(fetch(out) == 100 && fetch(out + 1) == 200);
}

__global__ void reconvergence(unsigned *out)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < threadIdx.x * 20; i++) {
        if (i % 3 == 0)
            continue;
        if (i > 500)
            break;
        sum += i;
    }
    out[threadIdx.x] = sum ? __activemask() : 0;
    out[32 + threadIdx.x] = __activemask();
}
SCENARIO(reconvergence)
{
    unsigned *out = zeros<unsigned>(64);
    reconvergence<<<1, 32>>>(out);
    EXPECT(fetch(out + 1) == 0xfffffffe && fetch(out + 32) == 0xffffffff);
}
