// many KIND COUNT [free]: makes COUNT things of one kind, and uses each in a launch.
#include <cstdlib>
#include <cstring>

enum { BYTES = 128 };

__global__ void raise(int *cells)
{
    cells[threadIdx.x] += 1;
}

static int *on_device()
{
    int *cells;
    cudaMalloc(&cells, BYTES);
    cudaMemset(cells, 0, BYTES);
    return cells;
}

static void use(int *cells)
{
    raise<<<1, 32>>>(cells);
    cudaDeviceSynchronize();
}

static void one_round(const char *kind, bool frees)
{
    static int *common = on_device();
    int *cells;
    if (!strcmp(kind, "managed")) {
        cudaMallocManaged(&cells, BYTES);
        use((int *)memset(cells, 0, BYTES));
        if (frees)
            cudaFree(cells);
    } else if (!strcmp(kind, "unawaited")) {
        cudaMallocManaged(&cells, BYTES);
        raise<<<1, 32>>>((int *)memset(cells, 0, BYTES));
    } else if (!strcmp(kind, "pinned")) {
        cudaMallocHost(&cells, BYTES);
        use((int *)memset(cells, 0, BYTES));
        if (frees)
            cudaFreeHost(cells);
    } else if (!strcmp(kind, "registered")) {
        cells = (int *)calloc(BYTES, 1);
        cudaHostRegister(cells, BYTES, cudaHostRegisterMapped);
        use(cells);
        if (frees)
            cudaHostUnregister(cells);
    } else if (!strcmp(kind, "device")) {
        use(cells = on_device());
        if (frees)
            cudaFree(cells);
    } else if (!strcmp(kind, "streams")) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        raise<<<1, 32, 0, stream>>>(common);
        cudaDeviceSynchronize();
        if (frees)
            cudaStreamDestroy(stream);
    } else if (!strcmp(kind, "events")) {
        cudaEvent_t event;
        cudaEventCreate(&event);
        raise<<<1, 32>>>(common);
        cudaEventRecord(event);
        cudaEventSynchronize(event);
        if (frees)
            cudaEventDestroy(event);
    } else {
        use(common);
    }
}

int main(int count, char **arguments)
{
    for (int round = atoi(arguments[2]); round > 0; round--)
        one_round(arguments[1], count > 3);
    return cudaDeviceSynchronize();
}
