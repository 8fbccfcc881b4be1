// Kernels that loop for a long time, chosen by the argument. A comment names each endless loop.
#include <cstring>

__global__ void doubles_zero(unsigned *data, int n)
{
    for (int stride = 0; stride < n; stride *= 2) // doubles_zero
        data[threadIdx.x] += 1;
}

__global__ void steps_the_other_counter(unsigned *data, int n)
{
    unsigned j = 0;
    for (int i = 0; i < n; j++) // steps_the_other_counter
        data[threadIdx.x] += j % 3 ? j : data[threadIdx.x] / 2;
}

__global__ void cycles_past_barriers(unsigned *data, int n)
{
    __shared__ unsigned tile[64];
    for (int i = 0; i != n; i = (i + 2) % 10) { // cycles_past_barriers
        tile[threadIdx.x] = data[threadIdx.x];
        __syncthreads();
        for (unsigned k = 0; k < tile[0] % 3; k++)
            data[threadIdx.x] += tile[k];
        data[threadIdx.x]++;
        __syncthreads();
    }
}

__global__ void continues_before_the_step(unsigned *data, int n)
{
    int i = 0;
    while (i < n) { // continues_before_the_step
        data[threadIdx.x]++;
        if (threadIdx.x == 37 && i == 3)
            continue;
        i++;
    }
}

__global__ void outer_loop_stands_still(unsigned *data, int n)
{
    for (int row = 0; row < n;) // outer_loop_stands_still
        for (int column = 0; column < 1000; column++)
            data[threadIdx.x] += column;
}

// Its counter is the same in many rounds in a row, but memory decides when it moves.
__global__ void counter_follows_memory(unsigned *data, int n)
{
    int i = 0;
    while (i < n)
        if (++data[threadIdx.x] % 50000 == 0)
            i++;
}

__global__ void leaves_by_break(unsigned *data, int)
{
    for (;;)
        if (++data[threadIdx.x] == 300000)
            break;
}

__global__ void inner_loop_moves_the_counter(unsigned *data, int n)
{
    for (int i = 0; i < n;)
        for (unsigned k = ++data[threadIdx.x] % 40000; k == 0; k++)
            i++;
}

__global__ void counts_up(unsigned *data, int n)
{
    for (int i = 0; i < n * 100000; i++)
        data[threadIdx.x] += i;
}

int main(int, char **arguments)
{
    unsigned *data;
    cudaMalloc(&data, 64 * sizeof *data);
    cudaMemset(data, 0, 64 * sizeof *data);
#define RUN(kernel)                                                                                \
    if (strcmp(arguments[1], #kernel) == 0)                                                        \
    kernel<<<1, 64>>>(data, 5)
    RUN(doubles_zero);
    RUN(steps_the_other_counter);
    RUN(cycles_past_barriers);
    RUN(continues_before_the_step);
    RUN(outer_loop_stands_still);
    RUN(counter_follows_memory);
    RUN(leaves_by_break);
    RUN(inner_loop_moves_the_counter);
    RUN(counts_up);
    cudaFree(data);
}
