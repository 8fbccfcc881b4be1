// Values that must not be used: partly written ones, quotients by zero, and NaNs.
#include "scenario.h"

#include <cuda_fp16.h>

__global__ void add_to(int *total)
{
    *total += 1; // cleared_by_one_byte: uninitialized
}
SCENARIO(cleared_by_one_byte)
{
    int *total = unwritten(1);
    cudaMemset(total, 0, FIXED ? sizeof *total : 1);
    add_to<<<1, 1>>>(total);
    int result;
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    USE(result); // cleared_by_one_byte: uninitialized
}

__global__ void raise_to(unsigned long long *best)
{
    atomicMax(best, 5); // cleared_by_half: uninitialized
}
SCENARIO(cleared_by_half)
{
    unsigned long long *best = unwritten<unsigned long long>(1);
    cudaMemset(best, 0, FIXED ? sizeof *best : sizeof(int));
    raise_to<<<1, 1>>>(best);
}

// Three letters are loaded as one word, and the fourth byte is dropped.
__global__ void word_with_a_spare_byte(const unsigned *letters, int *out)
{
    unsigned word = *letters;
    if ((word & 0xFF) + (unsigned char)(word >> 8) + (signed char)word == 3)
        *out = 1;
}
SCENARIO(word_with_a_spare_byte)
{
    unsigned *letters = unwritten<unsigned>(1);
    cudaMemset(letters, 1, 3);
    word_with_a_spare_byte<<<1, 1>>>(letters, zeros(1));
}

__global__ void local_byte(int *out, int at)
{
    bool seen[4];
    seen[0] = false;
    if (seen[at]) // local_byte: uninitialized
        *out = 1;
}
SCENARIO(local_byte)
{
    local_byte<<<1, 1>>>(zeros(1), FIXED ? 0 : 1);
}

__device__ int with_cleared(int at)
{
    int counts[4] = {};
    return counts[at];
}
__device__ int with_another(int at)
{
    int counts[4];
    if (FIXED)
        counts[at] = 0;
    return counts[at] ? 1 : 2; // locals_of_the_next_call: uninitialized
}
__global__ void locals_of_the_next_call(int *out, int at)
{
    out[0] = with_cleared(at);
    out[with_another(at)] = 1; // locals_of_the_next_call: uninitialized
}
SCENARIO(locals_of_the_next_call)
{
    locals_of_the_next_call<<<1, 1>>>(zeros(3), 1);
}

__global__ void quotient(int *out, const int *counts)
{
    int count = counts[threadIdx.x];
    int mean = 12 / count; // quotient: undefined-behavior
    out[threadIdx.x] = FIXED && !count ? 0 : mean; // quotient: undefined-behavior
}
SCENARIO(quotient)
{
    quotient<<<1, 2>>>(zeros(2), zeros(2));
}

__global__ void wide_remainder(int *out, size_t period)
{
    if (threadIdx.x % period == 0) // wide_remainder: undefined-behavior
        atomicAdd(out, 1);
}
SCENARIO(wide_remainder)
{
    wide_remainder<<<1, 2>>>(zeros(1), FIXED ? 1ULL << 32 : 0);
}

__global__ void nan_through_memory(float *out, float length)
{
    __shared__ float shares[32];
    float own[2] = {};
    own[threadIdx.x % 2] = threadIdx.x / length; // nan_through_memory: not-a-number warning
    shares[threadIdx.x] = own[threadIdx.x % 2] + 1;
    __syncthreads();
    float share = __shfl_sync(~0u, shares[31 - threadIdx.x], 31);
    atomicAdd(out, 2 * share); // nan_through_memory: not-a-number warning
}
SCENARIO(nan_through_memory)
{
    nan_through_memory<<<2, 32>>>(zeros<float>(1), FIXED ? 4 : 0);
}

__global__ void nan_from_maths(double *wide, float *narrow, __half *half, float x)
{
    wide[0] = log((double)x);     // nan_from_maths: not-a-number warning
    wide[1] = pow((double)x, .5); // nan_from_maths: not-a-number warning
    narrow[0] = powf(x, .5f);     // nan_from_maths: not-a-number warning
    narrow[1] = logf(x);          // nan_from_maths: not-a-number warning
    narrow[2] = acosf(x);         // nan_from_maths: not-a-number warning
    *half = sqrtf(x);             // nan_from_maths: not-a-number warning
}
SCENARIO(nan_from_maths)
{
    nan_from_maths<<<1, 1>>>(zeros<double>(2), zeros<float>(3), zeros<__half>(1), FIXED ? 1 : -2);
}

// These NaNs are meant, come with the input, or are dropped.
__global__ void nan_not_made(float *data, float zero)
{
    data[1] = NAN;
    data[2] = nanf("");
    data[3] = logf(data[0]) + powf(data[0], 2) + 1;
    data[4] = fmaxf(zero / zero, 1);
}
SCENARIO(nan_not_made)
{
    float *data = zeros<float>(5);
    cudaMemset(data, 0xFF, sizeof *data);
    nan_not_made<<<1, 1>>>(data, 0);
}

struct Stats {
    int rounds, count, spare[4];
};
__global__ void count_into(Stats *stats)
{
    atomicAdd(&stats->count, 1); // managed_member_never_set: uninitialized warning
}
SCENARIO(managed_member_never_set)
{
    Stats *stats;
    cudaMallocManaged(&stats, sizeof *stats);
    stats->rounds = 0;
    if (FIXED)
        stats->count = 0;
    count_into<<<2, 32>>>(stats);
    cudaDeviceSynchronize();
    if (stats->count != 64) // the zeros are there all the same
        exit(3);
}

__global__ void add_one(int *sums)
{
    sums[threadIdx.x] += 1; // pinned_cleared_in_part: uninitialized warning
}
SCENARIO(pinned_cleared_in_part)
{
    int *sums;
    cudaMallocHost(&sums, 8 * sizeof *sums);
    memset(sums, 0, FIXED ? 8 * sizeof *sums : 8);
    add_one<<<1, 8>>>(sums);
}

__managed__ Stats managed_stats;
__global__ void clear_count(Stats *stats)
{
    stats->count = 0;
}
SCENARIO(ways_to_set_managed_memory)
{
    const Stats blank = {};
    Stats *stats[8];
    for (Stats *&each : stats)
        cudaMallocManaged(&each, sizeof *each);
    *stats[0] = blank;
    *stats[1] = {};
    memcpy(stats[2], &blank, sizeof blank);
    __atomic_store_n(&stats[3]->count, 0, __ATOMIC_RELAXED);
    sscanf("1 0", "%d %d", &stats[4]->rounds, &stats[4]->count);
    cudaMemset(stats[5], 0, sizeof blank);
    cudaMemcpy(stats[6], &blank, sizeof blank, cudaMemcpyDefault);
    clear_count<<<1, 1>>>(stats[7]);
    for (Stats *each : stats)
        count_into<<<1, 1>>>(each);
    count_into<<<1, 1>>>(&managed_stats);
}
