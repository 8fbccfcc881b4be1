// Buffers for the programs in this folder.
#include <cstdio>
#include <vector>

template <typename T> T *filled(size_t count, int byte = 0x3c)
{
    T *data;
    cudaMalloc(&data, count * sizeof(T));
    cudaMemset(data, byte, count * sizeof(T));
    return data;
}

// Random numbers below `limit`.
inline int *random_ints(size_t count, unsigned limit)
{
    std::vector<int> values(count);
    unsigned long long state = 1;
    for (int *at = values.data(), *end = at + count; at < end; at++)
        *at = ((state = state * 6364136223846793005ull + 1442695040888963407ull) >> 33) % limit;
    int *data;
    cudaMalloc(&data, count * sizeof(int));
    cudaMemcpy(data, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    return data;
}

inline int finish()
{
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
