// One program holds many scenarios, so that it is compiled once; its argument names the one to run.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    void (*run)();
} scenarios[64];
static int scenario_count;

#define SCENARIO(name)                                                                             \
    static void run_##name();                                                                      \
    static int name##_index = (scenarios[scenario_count] = {#name, run_##name}, scenario_count++); \
    static void run_##name()

template <typename T = int> static T *unwritten(size_t count)
{
    T *buffer;
    cudaMalloc(&buffer, count * sizeof(T));
    return buffer;
}

template <typename T = int> static T *zeros(size_t count)
{
    T *buffer = unwritten<T>(count);
    cudaMemset(buffer, 0, count * sizeof(T));
    return buffer;
}

template <typename T> static T fetch(const T *element)
{
    T value = {};
    cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

// Host code loads the value.
#define USE(value) printf("%g\n", (double)(value))

// Only the correct twin has a promised result.
#define EXPECT(condition)                                                                          \
    if (FIXED && !(condition))                                                                     \
    fprintf(stderr, "line %d: not so: %s\n", __LINE__, #condition), exit(1)

int main(int argc, char **argv)
{
    for (int i = 0; argc == 2 && i < scenario_count; i++) {
        if (strcmp(scenarios[i].name, argv[1]) == 0) {
            scenarios[i].run();
            cudaDeviceSynchronize();
            cudaDeviceReset(); // frees what the scenario allocated
            return 0;
        }
    }
    return 2;
}
