// Every thread takes one spin lock and adds to a counter. The argument is the number of blocks.
#include <cstdio>
#include <cstdlib>

__global__ void count(int *lock, volatile int *total)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total = *total + 1;
    __threadfence();
    atomicExch(lock, 0);
}

int main(int, char **argv)
{
    int *cells, total;
    cudaMalloc(&cells, 2 * sizeof(int));
    cudaMemset(cells, 0, 2 * sizeof(int));
    count<<<atoi(argv[1]), 128>>>(cells, cells + 1);
    cudaMemcpy(&total, cells + 1, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d\n", total);
    cudaFree(cells);
}
