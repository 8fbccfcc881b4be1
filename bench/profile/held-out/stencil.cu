// Blurs of 4096 x 4096 floats.
#include "common.cuh"
constexpr int N = 4096;

template <int R, bool BY_COLUMN> __global__ void blur(const float *in, float *out)
{
    int a = blockIdx.x * 32 + threadIdx.x, b = blockIdx.y * 8 + threadIdx.y;
    int x = BY_COLUMN ? b : a, y = BY_COLUMN ? a : b;
    if (x < R || y < R || x >= N - R || y >= N - R)
        return;
    float sum = 0;
    for (int dy = -R; dy <= R; dy++)
        for (int dx = -R; dx <= R; dx++)
            sum += in[(y + dy) * N + x + dx];
    out[y * N + x] = sum / ((2 * R + 1) * (2 * R + 1));
}

__global__ void blur_tiled(const float *in, float *out)
{
    __shared__ float tile[22][38];
    for (int i = threadIdx.y * 32 + threadIdx.x; i < 22 * 38; i += 512) {
        int x = blockIdx.x * 32 + i % 38 - 3, y = blockIdx.y * 16 + i / 38 - 3;
        tile[i / 38][i % 38] = in[min(max(y, 0), N - 1) * N + min(max(x, 0), N - 1)];
    }
    __syncthreads();
    float sum = 0;
    for (int dy = 0; dy < 7; dy++)
        for (int dx = 0; dx < 7; dx++)
            sum += tile[threadIdx.y + dy][threadIdx.x + dx];
    out[(blockIdx.y * 16 + threadIdx.y) * N + blockIdx.x * 32 + threadIdx.x] = sum / 49;
}

int main()
{
    float *in = filled<float>(N * N), *out = filled<float>(N * N);
    dim3 grid(N / 32, N / 8), block(32, 8);
    blur<1, false><<<grid, block>>>(in, out);
    blur<1, true><<<grid, block>>>(in, out);
    blur<3, false><<<grid, block>>>(in, out);
    blur_tiled<<<dim3(N / 32, N / 16), dim3(32, 16)>>>(in, out);
    return finish();
}
