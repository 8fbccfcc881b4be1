#include "support.h"

#include <cstdio>
#include <cstdlib>

static void check(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
}

int *to_device(const std::vector<int> &values)
{
    int *copy;
    check(cudaMalloc(&copy, values.size() * sizeof(int)));
    check(cudaMemcpy(copy, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
    return copy;
}

std::vector<int> from_device(int *values, int count)
{
    std::vector<int> copy(count);
    check(cudaMemcpy(copy.data(), values, count * sizeof(int), cudaMemcpyDeviceToHost));
    check(cudaFree(values));
    return copy;
}
