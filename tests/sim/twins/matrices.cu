// Tensor cores: a warp works on a tile as one, and every check sees the tile's elements.
#include "scenario.h"

#include <mma.h>
using namespace nvcuda::wmma;

using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, row_major>;
using Sum = fragment<accumulator, 16, 16, 16, float>;

static half *ones(int count)
{
    half values[1024], *buffer = unwritten<half>(count);
    for (half &value : values)
        value = 1.0f;
    cudaMemcpy(buffer, values, count * sizeof(half), cudaMemcpyHostToDevice);
    return buffer;
}

__global__ void multiply(const half *a, const half *b, float *c, int stride)
{
    Left left;
    Right right;
    Sum sum;
    fill_fragment(sum, 0.0f);
    load_matrix_sync(left, a, stride); // tile_past_the_end: out-of-bounds
    load_matrix_sync(right, b, 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, 16, mem_row_major);
}

SCENARIO(tile_past_the_end)
{
    float *c = unwritten<float>(256);
    multiply<<<1, 32>>>(ones(FIXED ? 256 : 240), ones(256), c, 16);
    EXPECT(fetch(c + 255) == 16);
}

__global__ void copy_with_stride(const float *from, float *to, int stride)
{
    Sum sum;
    load_matrix_sync(sum, from, stride, mem_row_major); // tile_with_odd_stride: misaligned
    store_matrix_sync(to, sum, 16, mem_col_major);
}

SCENARIO(tile_with_odd_stride)
{
    copy_with_stride<<<1, 32>>>(zeros<float>(400), unwritten<float>(256), FIXED ? 20 : 17);
}

__global__ void copy_to(const float *from, float *to)
{
    Sum sum;
    load_matrix_sync(sum, from, 16, mem_row_major);
    store_matrix_sync(to, sum, 16, mem_row_major); // tile_at_odd_place: misaligned
}

SCENARIO(tile_at_odd_place)
{
    copy_to<<<1, 32>>>(zeros<float>(256), unwritten<float>(300) + (FIXED ? 8 : 2));
}

__global__ void clear(float *to, int threads)
{
    Sum sum;
    fill_fragment(sum, 0.0f);
    if (threadIdx.x < threads)
        store_matrix_sync(to, sum, 16, mem_row_major); // tile_by_half_a_warp: warp-mask
    __syncthreads();
}

SCENARIO(tile_by_half_a_warp)
{
    clear<<<1, 64>>>(unwritten<float>(256), FIXED ? 32 : 16);
}

__global__ void clear_each(float *to, int threads_per_tile)
{
    Sum sum;
    fill_fragment(sum, 0.0f);
    to += threadIdx.x / threads_per_tile * 256;
    store_matrix_sync(to, sum, 16, mem_row_major); // tile_for_each_thread: warp-mask
}

SCENARIO(tile_for_each_thread)
{
    clear_each<<<1, 64>>>(unwritten<float>(1024), FIXED ? 32 : 16);
}

__global__ void number_tiles(float *to)
{
    Sum sum;
    fill_fragment(sum, float(threadIdx.x / 32));
    to += FIXED ? threadIdx.x / 32 * 256 : 0;
    store_matrix_sync(to, sum, 16, mem_row_major); // one_tile_for_two_warps: race
}

SCENARIO(one_tile_for_two_warps)
{
    number_tiles<<<1, 64>>>(unwritten<float>(512));
}

__global__ void multiply_shared(const half *b, float *c)
{
    __shared__ __align__(32) half tile[16][16];
    Left left;
    Right right;
    Sum sum;
    fill_fragment(sum, 0.0f);
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        tile[i / 16][i % 16] = 2.0f; // tile_without_barrier: race
    if (FIXED)
        __syncthreads();
    load_matrix_sync(left, &tile[0][0], 16); // tile_without_barrier: race
    load_matrix_sync(right, b, 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c + threadIdx.x / 32 * 256, sum, 16, mem_row_major);
}

SCENARIO(tile_without_barrier)
{
    float *c = unwritten<float>(512);
    multiply_shared<<<1, 64>>>(ones(256), c);
    EXPECT(fetch(c + 511) == 32);
}

__global__ void accumulate(const half *a, float *c)
{
    Left left;
    Right right;
    Sum sum;
    if (FIXED)
        fill_fragment(sum, 0.0f);
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, a, 16);
    mma_sync(sum, left, right, sum); // sum_never_filled: uninitialized
    store_matrix_sync(c, sum, 16, mem_row_major);
}

SCENARIO(sum_never_filled)
{
    float *c = unwritten<float>(256);
    accumulate<<<1, 32>>>(ones(256), c);
    USE(fetch(c)); // sum_never_filled: uninitialized
}

// Only 5 rows of A and 7 columns of B are real. The other sums are computed and dropped.
__global__ void multiply_corner(float *c, int depth)
{
    __shared__ __align__(32) half a[16][16], b[16][16];
    __shared__ __align__(32) float sums[16][16];
    Left left;
    Right right;
    Sum sum;
    for (int i = 0; i < 7 && threadIdx.x < depth; i++) {
        a[i % 5][threadIdx.x] = 1.0f;
        b[threadIdx.x][i] = 3.0f;
    }
    for (int i = 0; i < 7 && threadIdx.x >= depth && threadIdx.x < 16; i++)
        b[threadIdx.x][i] = 0.0f;
    fill_fragment(sum, 0.0f);
    load_matrix_sync(left, &a[0][0], 16); // tile_with_unwritten_depth: uninitialized
    load_matrix_sync(right, &b[0][0], 16);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(&sums[0][0], sum, 16, mem_row_major);
    for (int i = 0; i < 5 && threadIdx.x < 7; i++)
        c[i * 7 + threadIdx.x] = sums[i][threadIdx.x];
}

SCENARIO(tile_with_unwritten_depth)
{
    float *c = unwritten<float>(35);
    multiply_corner<<<1, 32>>>(c, FIXED ? 16 : 12);
    for (int i = 0; i < 35; i++) {
        float sum = fetch(c + i); // tile_with_unwritten_depth: uninitialized
        EXPECT(sum == 48);
    }
}

__global__ void load_rows(unsigned *out, int row_length)
{
    __shared__ __align__(16) unsigned words[64];
    words[threadIdx.x] = words[threadIdx.x + 32] = threadIdx.x;
    __syncwarp();
    unsigned row = __cvta_generic_to_shared(words + threadIdx.x * row_length), word;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(word) : "r"(row)); // row_at_odd_place: misaligned
    out[threadIdx.x] = word;
}

// Only the first eight lanes' addresses count, so the others may point anywhere.
SCENARIO(row_at_odd_place)
{
    unsigned *out = unwritten<unsigned>(32);
    load_rows<<<1, 32>>>(out, FIXED ? 8 : 5);
    EXPECT(fetch(out + 5) == 9);
}

__global__ void load_global_rows(unsigned *out)
{
    __shared__ __align__(16) unsigned words[32];
    words[threadIdx.x] = 7;
    unsigned *row = (FIXED ? words : out) + threadIdx.x % 8 * 4, word;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(word) : "l"(row)); // row_in_global_memory: out-of-bounds
    out[threadIdx.x] = word;
}

SCENARIO(row_in_global_memory)
{
    load_global_rows<<<1, 32>>>(zeros<unsigned>(32));
}
