// Reads and atomics at 2^23 random places.
#include "common.cuh"
constexpr int N = 1 << 23, TABLE = 1 << 25, PER_ROW = 32;

__global__ void gather(const int *places, const float *table, float *out, int mask)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = table[places[i] & mask];
}

__global__ void thread_for_row(const int *columns, const float *values, const float *x, float *y,
                               int per_row)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = row * per_row; i < (row + 1) * per_row; i++)
        sum += values[i] * x[columns[i] % (N / PER_ROW)];
    y[row] = sum;
}

__global__ void warp_for_row(const int *columns, const float *values, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = values[i] * x[columns[i] % (N / PER_ROW)];
    for (int step = 16; step; step /= 2)
        sum += __shfl_down_sync(~0u, sum, step);
    if (i % 32 == 0)
        y[i / 32] = sum;
}

__global__ void scatter_add(const int *places, float *sums, int mask)
{
    atomicAdd(&sums[places[blockIdx.x * blockDim.x + threadIdx.x] & mask], 1.5f);
}

int main()
{
    int *places = random_ints(N, TABLE);
    float *table = filled<float>(TABLE), *values = filled<float>(N), *out = filled<float>(N);
    gather<<<N / 256, 256>>>(places, table, out, 1023);
    gather<<<N / 256, 256>>>(places, table, out, (1 << 20) - 1);
    gather<<<N / 256, 256>>>(places, table, out, TABLE - 1);
    thread_for_row<<<N / PER_ROW / 256, 256>>>(places, values, table, out, PER_ROW);
    warp_for_row<<<N / 256, 256>>>(places, values, table, out);
    scatter_add<<<N / 256, 256>>>(places, out, 0);
    scatter_add<<<N / 256, 256>>>(places, out, 4095);
    scatter_add<<<N / 256, 256>>>(places, out, (1 << 20) - 1);
    return finish();
}
