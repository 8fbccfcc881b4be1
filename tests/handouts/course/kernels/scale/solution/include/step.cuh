#include "given.cuh"

__device__ inline int step(int value)
{
    return value * FACTOR;
}
