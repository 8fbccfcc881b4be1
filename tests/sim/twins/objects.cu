// Accesses that stay inside a variable or an allocation, but leave the object that they name.
#include "scenario.h"

__device__ void fill(int *array, int count)
{
    for (int i = 0; i < count; i++)
        array[i] = i; // local_through_helper: out-of-bounds
}
__global__ void local_through_helper(int *out, int count)
{
    int first[4], second[8];
    fill(second, 8);
    fill(first, count);
    *out = first[3] + second[0];
}
SCENARIO(local_through_helper)
{
    int *out = zeros(1);
    local_through_helper<<<1, 1>>>(out, FIXED ? 4 : 5);
    EXPECT(fetch(out) == 3);
}

__global__ void local_letters(int *out, int last)
{
    char word[5] = "tile", other[6] = "block";
    word[last] = 0; // local_letters: out-of-bounds
    *out = word[0] + other[0];
}
SCENARIO(local_letters)
{
    local_letters<<<1, 1>>>(zeros(1), FIXED ? 4 : 5);
}

__device__ int sum_down(int depth, int at)
{
    int near[2] = {1, 1}, far[2] = {2, 2};
    int here = near[at] + far[0]; // local_in_recursion: out-of-bounds
    return depth ? here + sum_down(depth - 1, at) : here;
}
__global__ void local_in_recursion(int *out, int at)
{
    out[threadIdx.x] = sum_down(threadIdx.x, at);
}
SCENARIO(local_in_recursion)
{
    int *out = zeros(3);
    local_in_recursion<<<1, 3>>>(out, FIXED ? 1 : 2);
    EXPECT(fetch(out + 2) == 9);
}

struct Body {
    float position[3], speed[3], mass;
};
__global__ void later_member(Body *bodies, int axes)
{
    for (int axis = 0; axis < axes; axis++)
        bodies[threadIdx.x].speed[axis] = 1; // later_member: out-of-bounds
}
SCENARIO(later_member)
{
    later_member<<<1, 4>>>(zeros<Body>(4), FIXED ? 3 : 4);
}

__global__ void first_member(float *out, size_t axis)
{
    Body body = {};
    body.position[axis] = 1; // first_member: out-of-bounds warning
    *out = body.mass;
}
SCENARIO(first_member)
{
    first_member<<<1, 1>>>(zeros<float>(1), FIXED ? 2 : 3);
}

struct Tally {
    int total, bins[8], spilled;
};
__global__ void member_in_atomic(Tally *tally, int bins)
{
    atomicAdd(&tally->bins[threadIdx.x % bins], 1); // member_in_atomic: out-of-bounds
}
SCENARIO(member_in_atomic)
{
    member_in_atomic<<<1, 32>>>(zeros<Tally>(1), FIXED ? 8 : 9);
}

__global__ void shared_row(int *out, int shift)
{
    __shared__ int tile[4][8];
    tile[threadIdx.y][threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.y < 3)
        atomicAdd(out, tile[threadIdx.y][threadIdx.x + shift]); // shared_row: out-of-bounds warning
}
SCENARIO(shared_row)
{
    shared_row<<<1, dim3(8, 4)>>>(zeros(1), FIXED ? 0 : 1);
}

__global__ void local_row(int *out)
{
    int grid[3][4] = {};
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < (FIXED ? 4 : 5); column++)
            grid[row][column] = 1; // local_row: out-of-bounds warning
    *out = grid[0][0];
}
SCENARIO(local_row)
{
    local_row<<<1, 1>>>(zeros(1));
}

// Rows and members that a cast or a pointer turns into one long array.
__global__ void flat_views(Body *bodies, float *out)
{
    __shared__ float tile[4][8];
    __shared__ Body staged[4];
    int t = threadIdx.x;
    ((float *)tile)[t] = 1;
    if (t < 28)
        ((float *)staged)[t] = ((float *)bodies)[t];
    __syncthreads();
    float *half = tile[t / 16 * 2], *end = &tile[t / 8][8 + t / 32];
    out[t] = half[t % 16] + end[-1] + staged[t % 4].mass + (&staged[t % 4].mass)[t / 32];
}
SCENARIO(flat_views)
{
    float *out = zeros<float>(32);
    flat_views<<<1, 32>>>(zeros<Body>(4), out);
    EXPECT(fetch(out + 31) == 2);
}

__global__ void two_dynamic_names(int *out)
{
    extern __shared__ int keys[];
    extern __shared__ int counts[];
    int t = threadIdx.x;
    keys[t] = t;                              // two_dynamic_names: out-of-bounds warning
    atomicExch(&counts[t + FIXED * 32], 100); // two_dynamic_names: out-of-bounds warning
    out[t] = keys[t];
}
SCENARIO(two_dynamic_names)
{
    two_dynamic_names<<<1, 32, 256>>>(zeros(32));
}

__global__ void dynamic_names_in_turn(float *out)
{
    extern __shared__ int whole[];
    extern __shared__ float real[];
    int t = threadIdx.x;
    for (int round = 0; round < 2; round++) {
        whole[t] = t;
        real[t] = whole[t] / 2.0f;
        out[t] += real[t];
    }
}
SCENARIO(dynamic_names_in_turn)
{
    dynamic_names_in_turn<<<1, 2, 8>>>(zeros<float>(2));
}

__global__ void address_of_anothers_local(int *out)
{
    __shared__ int *published[2];
    int mine = threadIdx.x + 10;
    published[threadIdx.x] = &mine;
    __syncthreads();
    int *found = published[FIXED ? threadIdx.x : 0]; // address_of_anothers_local: out-of-bounds
    out[threadIdx.x] = *found;                       // address_of_anothers_local: out-of-bounds
}
SCENARIO(address_of_anothers_local)
{
    address_of_anothers_local<<<1, 2>>>(zeros(2));
}

__global__ void pitched_row(char *image, size_t pitch, int columns)
{
    if (threadIdx.x < columns)
        ((float *)(image + blockIdx.x * pitch))[threadIdx.x] = 1; // pitched_row: out-of-bounds warning
}
SCENARIO(pitched_row)
{
    char *image;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 10 * sizeof(float), 3);
    pitched_row<<<3, 256>>>(image, pitch, FIXED ? pitch / sizeof(float) : 11);
}

__global__ void wild_index(int *first, int index)
{
    first[index] = 1; // wild_index: out-of-bounds
}
SCENARIO(wild_index)
{
    // Far enough to land in `second`, if it followed as closely as on a card.
    int *first = unwritten(1), *second = unwritten(10 << 20);
    wild_index<<<1, 1>>>(first, FIXED ? 0 : 9 << 20);
    cudaFree(second);
}

struct Stack {
    int top, items[4], spilled;
    __device__ void push(int item)
    {
        items[top++] = item; // member_of_this: out-of-bounds
    }
};
__global__ void member_of_this(int *out, int count)
{
    Stack stack = {};
    for (int i = 0; i < count; i++)
        stack.push(i);
    *out = stack.top;
}
SCENARIO(member_of_this)
{
    member_of_this<<<1, 1>>>(zeros(1), FIXED ? 4 : 5);
}
