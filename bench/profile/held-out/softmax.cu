// The softmax of each of 8192 rows of 2048 floats.
#include "common.cuh"
constexpr int ROWS = 8192, COLUMNS = 2048;

__global__ void thread_for_row(const float *in, float *out)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * COLUMNS;
    float most = -1e30f, sum = 0;
    for (int i = 0; i < COLUMNS; i++)
        most = fmaxf(most, in[first + i]);
    for (int i = 0; i < COLUMNS; i++)
        sum += expf(in[first + i] - most);
    for (int i = 0; i < COLUMNS; i++)
        out[first + i] = expf(in[first + i] - most) / sum;
}

__global__ void warp_for_row(const float *in, float *out)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * COLUMNS, lane = threadIdx.x % 32;
    float most = -1e30f, sum = 0;
    for (int i = lane; i < COLUMNS; i += 32)
        most = fmaxf(most, in[first + i]);
    for (int step = 16; step; step /= 2)
        most = fmaxf(most, __shfl_xor_sync(~0u, most, step));
    for (int i = lane; i < COLUMNS; i += 32)
        sum += expf(in[first + i] - most);
    for (int step = 16; step; step /= 2)
        sum += __shfl_xor_sync(~0u, sum, step);
    for (int i = lane; i < COLUMNS; i += 32)
        out[first + i] = expf(in[first + i] - most) / sum;
}

__global__ void row_in_registers(const float *in, float *out)
{
    __shared__ float sums[8];
    float values[8], sum = 0;
    for (int i = 0; i < 8; i++)
        sum += values[i] = __expf(in[blockIdx.x * COLUMNS + i * 256 + threadIdx.x]);
    for (int step = 16; step; step /= 2)
        sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = 0;
    for (int i = 0; i < 8; i++)
        sum += sums[i];
    for (int i = 0; i < 8; i++)
        out[blockIdx.x * COLUMNS + i * 256 + threadIdx.x] = values[i] / sum;
}

int main()
{
    float *in = filled<float>(ROWS * COLUMNS), *out = filled<float>(ROWS * COLUMNS);
    thread_for_row<<<ROWS / 64, 64>>>(in, out);
    warp_for_row<<<ROWS / 8, 256>>>(in, out);
    row_in_registers<<<ROWS, 256>>>(in, out);
    return finish();
}
