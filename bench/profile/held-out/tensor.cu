// The product of 2048 x 2048 halves on the tensor cores. A warp keeps EACH x EACH tiles.
#include "common.cuh"
#include <mma.h>
using namespace nvcuda::wmma;
constexpr int N = 2048;

template <int EACH> __global__ void product(const half *a, const half *b, float *c)
{
    int row = (blockIdx.y * 4 + threadIdx.y) * 16 * EACH, column = blockIdx.x * 16 * EACH;
    fragment<matrix_a, 16, 16, 16, half, row_major> left[EACH];
    fragment<matrix_b, 16, 16, 16, half, col_major> right[EACH];
    fragment<accumulator, 16, 16, 16, float> sums[EACH][EACH];
    for (int i = 0; i < EACH * EACH; i++)
        fill_fragment(sums[i / EACH][i % EACH], 0);
    for (int k = 0; k < N; k += 16) {
        for (int i = 0; i < EACH; i++) {
            load_matrix_sync(left[i], a + (row + 16 * i) * N + k, N);
            load_matrix_sync(right[i], b + (column + 16 * i) * N + k, N);
        }
        for (int i = 0; i < EACH; i++)
            for (int j = 0; j < EACH; j++)
                mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            store_matrix_sync(c + (row + 16 * i) * N + column + 16 * j, sums[i][j], N, mem_row_major);
}

int main()
{
    half *a = filled<half>(N * N), *b = filled<half>(N * N);
    float *c = filled<float>(N * N);
    product<1><<<dim3(N / 16, N / 64), dim3(32, 4)>>>(a, b, c);
    product<4><<<dim3(N / 64, N / 256), dim3(32, 4)>>>(a, b, c);
    return finish();
}
