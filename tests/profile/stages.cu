// A launch that is too large to run whole, and others that depend on it. With an argument, its last
// block passes the end of the array.
#include <cstdlib>
constexpr int N = 1 << 25;

__global__ void fill(int *places, int shift)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    places[i + shift] = i % (shift + N);
}

__global__ void follow(const int *places, int *out)
{
    out[places[N / 2 + threadIdx.x] - N / 2] = threadIdx.x;
}

int main(int count, char **)
{
    int *places, *out, middle = 0, multiprocessors;
    cudaMalloc(&places, N * sizeof(int));
    cudaMalloc(&out, 32 * sizeof(int));
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    fill<<<multiprocessors, 32>>>(places, 0);
    fill<<<N / 256, 256>>>(places, count - 1);
    cudaMemcpy(&middle, places + N / 2, sizeof middle, cudaMemcpyDeviceToHost);
    follow<<<1, 32>>>(places, out);
    if (cudaDeviceSynchronize() != cudaSuccess || middle != N / 2)
        abort();
}
