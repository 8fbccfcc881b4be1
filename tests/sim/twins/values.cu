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
    out[with_another(at)] = 1;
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
