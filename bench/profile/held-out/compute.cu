// Kernels that mostly compute.
#include "common.cuh"
constexpr int BODIES = 1 << 14, SIDE = 2048;

__device__ float inverse_root(float x) { return rsqrtf(x); }
__device__ double inverse_root(double x) { return 1 / sqrt(x); }

template <typename T> __global__ void bodies(const float4 *at, float *pull)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = at[i];
    T sum = 0;
    for (int k = 0; k < BODIES; k++) {
        float4 other = at[k];
        T x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
        T inverse = inverse_root(x * x + y * y + z * z + (T)0.01);
        sum += other.w * inverse * inverse * inverse * (x + y + z);
    }
    pull[i] = sum;
}

__global__ void mandelbrot(int *out)
{
    int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y, steps = 0;
    float a = column * 3.0f / SIDE - 2, b = row * 3.0f / SIDE - 1.5f, x = 0, y = 0;
    for (; steps < 500 && x * x + y * y < 4; steps++) {
        float next = x * x - y * y + a;
        y = 2 * x * y + b;
        x = next;
    }
    out[row * SIDE + column] = steps;
}

__global__ void common_divisors(int *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, a = i * 2654435761u, b = i + 12345;
    while (b) {
        unsigned rest = a % b;
        a = b;
        b = rest;
    }
    out[i] = a;
}

__global__ void hashes(int *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i + 1;
    for (int round = 0; round < 200; round++) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
    }
    out[i] = x;
}

int main()
{
    float4 *at = filled<float4>(BODIES);
    float *pull = filled<float>(BODIES);
    int *out = filled<int>(SIDE * SIDE);
    bodies<float><<<BODIES / 128, 128>>>(at, pull);
    bodies<double><<<BODIES / 128, 128>>>(at, pull);
    mandelbrot<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(out);
    common_divisors<<<SIDE * SIDE / 256, 256>>>(out);
    hashes<<<SIDE * SIDE / 256, 256>>>(out);
    return finish();
}
