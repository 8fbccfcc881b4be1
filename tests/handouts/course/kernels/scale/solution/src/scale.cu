#include <step.cuh>

__global__ void scale(int *x, int n)
{
    int i = threadIdx.x;
    if (i < n)
        x[i] = step(load(x + i));
}
