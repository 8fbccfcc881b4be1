// Mistakes with one of many managed allocations, where a launch looks only at those that it uses.
#include <stdio.h>
#include <string.h>

enum { COUNT = 200, N = 32, BYTES = N * sizeof(int) };

__global__ void raise(int *cells) { cells[threadIdx.x] += 1; } // crowd-freed: out-of-bounds, crowd-past-end: out-of-bounds
__global__ void pass_on(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }

int main(int argument_count, char **arguments)
{
    const bool wrong = argument_count < 3;
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    int *all[COUNT], *device;
    cudaStream_t one, two;
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaMalloc(&device, BYTES);
    for (int i = 0; i < COUNT; i++) {
        cudaMallocManaged(&all[i], BYTES);
        for (int j = 0; j < N; j++)
            all[i][j] = i;
    }

    if (is("crowd-forgotten-sync")) {
        for (int *cells : all)
            raise<<<1, N>>>(cells);
        if (!wrong)
            cudaDeviceSynchronize();
        printf("%d\n", all[7][5]); // crowd-forgotten-sync: race
    }
    if (is("crowd-other-stream")) {
        raise<<<1, N, 0, one>>>(all[1]);
        raise<<<1, N, 0, two>>>(all[2]);
        cudaStreamSynchronize(one);
        printf("%d\n", all[wrong ? 2 : 1][5]); // crowd-other-stream: race
    }
    if (is("crowd-copy")) {
        cudaMemsetAsync(all[3], 0, BYTES, one);
        printf("%d\n", all[wrong ? 3 : 4][5]); // crowd-copy: race
    }
    if (is("crowd-freed")) {
        for (int i = 0; i < 100; i++)
            cudaFree(all[i]);
        raise<<<1, N>>>(all[wrong ? 99 : 100]);
    }
    if (is("crowd-past-end"))
        raise<<<1, N>>>(all[50] + wrong);
    if (is("crowd-unwritten")) {
        if (!wrong)
            cudaMemset(device, 0, BYTES);
        pass_on<<<1, N>>>(device, all[9]);
        cudaDeviceSynchronize();
        printf("%d\n", all[9][5]); // crowd-unwritten: uninitialized
    }
    cudaDeviceSynchronize();
    return 0;
}
