// One job, y = 2x + y, in launches of many shapes.
#include "common.cuh"
constexpr int N = 1 << 24;

__global__ void saxpy(const float *x, float *y, int count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        y[i] += 2 * x[i];
}

int main()
{
    float *x = filled<float>(N), *y = filled<float>(N);
    saxpy<<<1, 32>>>(x, y, 32);
    saxpy<<<256, 256>>>(x, y, 1 << 16);
    saxpy<<<1, 1>>>(x, y, 1 << 14);
    saxpy<<<1, 1024>>>(x, y, 1 << 20);
    saxpy<<<N / 32, 32>>>(x, y, N);
    saxpy<<<N / 128, 128, 48 << 10>>>(x, y, N);
    saxpy<<<N / 256, 256>>>(x, y, N);
    return finish();
}
