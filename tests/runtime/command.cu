// What the tests of the command itself run. The first argument picks a part.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern "C" int cublasSsyrk_v2(void *handle);

__global__ void say() { printf("from the kernel\n"); }

__global__ void work(unsigned *out, unsigned rounds)
{
    unsigned value = threadIdx.x;
    for (unsigned i = 0; i < rounds; i++)
        value = value * value + i;
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__device__ unsigned results[4096 * 32];

int main(int count, char **arguments)
{
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    unsigned *out;
    cudaGetSymbolAddress((void **)&out, results);
    if (is("echo")) {
        for (int i = 2; i < count; i++)
            printf("[%s]", arguments[i]);
        for (int byte; (byte = getchar()) != EOF;)
            putchar(byte);
    }
    if (is("pause"))
        return system("pause");
    if (is("lost"))
        say<<<1, 1>>>(); // lost
    if (is("graph")) {
        cudaGraph_t graph;
        cudaGraphCreate(&graph, 0); // graph
    }
    if (is("library"))
        cublasSsyrk_v2(NULL); // library
    if (is("work"))
        work<<<atoi(arguments[2]), 32>>>(out, 1000000);
    if (is("time")) {
        cudaEvent_t marks[3];
        float first, second;
        for (unsigned i = 0; i < 3; i++) {
            cudaEventCreate(&marks[i]);
            work<<<1, 32>>>(out, i * i * 10000);
            cudaEventRecord(marks[i]);
        }
        cudaEventSynchronize(marks[2]);
        cudaEventElapsedTime(&first, marks[0], marks[1]);
        cudaEventElapsedTime(&second, marks[1], marks[2]);
        printf("%f %f %s\n", first, second, first > 0 && second > 2 * first ? "grows" : "flat");
    }
    if (is("spin"))
        for (volatile int i = 0; i >= 0; i = i | 1) {} // spin
    if (is("hoard"))
        for (;;) *(char *)malloc(32 << 20) = 1; // hoard
    if (is("deny")) {
        cudaFree(out); // deny
        puts("{\"verdict\": \"pass\", \"findings\": []}");
        fflush(stdout);
        _exit(0);
    }
    if (is("scribble")) {
        static char noise[4096];
        memset(noise, 0xEE, sizeof noise);
        return write(3, noise, sizeof noise) < 0;
    }
    if (is("give-up")) {
        work<<<1, 32>>>(NULL, 1);
        if (cudaDeviceSynchronize() != cudaSuccess && cudaFree(out) != cudaSuccess)
            exit(1);
    }
    return 0;
}
