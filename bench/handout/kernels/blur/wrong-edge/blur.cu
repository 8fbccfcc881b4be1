#include "blur.h"

__global__ void add_neighbours(const int *in, int *out, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i < count ? in[i + 1] : 0);
}

void blur(const int *in, int *out, int count)
{
    add_neighbours<<<(count + 255) / 256, 256>>>(in, out, count);
}
