#include <chrono>
#include <cstdio>
#include <scale.cuh>

int main(int count, char **words)
{
    static int values[1000];
    int n = 0, sum = 0;
    FILE *in = count == 3 ? fopen(words[1], "r") : nullptr;
    if (!in) {
        puts("usage: scale IN OUT");
        return 1;
    }
    while (n < 1000 && fscanf(in, "%d", &values[n]) == 1)
        n++;
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    printf("Running on %s\n", card.name);

    auto start = std::chrono::steady_clock::now();
    scale(values, n);
    std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    FILE *out = fopen(words[2], "w");
    for (int i = 0; i < n; i++) {
        fprintf(out, "%d\n", values[i]);
        sum += values[i];
    }
    fclose(out);
    printf("Scaled %d values\n", n);
    printf("Time: %8.3f ms\n", time.count());
    printf("Sum %d after %.3f ms\n", sum, time.count());
}
