#include <cstdio>
#include <scale.cuh>

__global__ void multiply(int *values, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] *= FACTOR;
}

void scale(int *values, int count)
{
    int *device, blocks = (count + 31) / 32;
    printf("Launching %d blocks\n", blocks);
    cudaMalloc(&device, count * sizeof(int));
    cudaMemcpy(device, values, count * sizeof(int), cudaMemcpyHostToDevice);
    multiply<<<blocks, 32>>>(device, count);
    cudaMemcpy(values, device, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(device);
}
