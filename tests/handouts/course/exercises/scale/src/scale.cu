#include <step.cuh>

__global__ void scale(int *x, int n)
{
    // TODO
}
