#include "scenario.h"

#include <assert.h>

struct Padded {
    int tag;
    double value;
};

__global__ void padding(Padded *out)
{
    __shared__ Padded staged[32];
    staged[threadIdx.x].tag = 1;
    if (FIXED)
        staged[threadIdx.x].value = 2;
    __syncthreads();
    out[threadIdx.x] = staged[31 - threadIdx.x]; // padding: uninitialized
}
__global__ void use_padded(const Padded *in, double *out)
{
    out[threadIdx.x] = in[threadIdx.x].tag + in[threadIdx.x].value;
}
SCENARIO(padding)
{
    Padded *both = unwritten<Padded>(32);
    padding<<<1, 32>>>(both);
    double *out = unwritten<double>(32);
    use_padded<<<1, 32>>>(both, out);
    USE(fetch(out)); // padding: uninitialized
}

__global__ void loaded_but_unused(int *out)
{
    __shared__ int s[33];
    s[threadIdx.x] = 1;
    __syncthreads();
    int twice = 2 * s[threadIdx.x + 1]; // loaded_but_unused: uninitialized
    if (threadIdx.x < (FIXED ? 31 : 32))
        out[threadIdx.x] = twice;
}
SCENARIO(loaded_but_unused)
{
    int *out = zeros(32);
    loaded_but_unused<<<1, 32>>>(out);
    USE(fetch(out + 31)); // loaded_but_unused: uninitialized
}

__global__ void copied_only(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x]; // copied_only: uninitialized
}
SCENARIO(copied_only)
{
    int *in = unwritten(32);
    cudaMemset(in, 0, FIXED ? 32 * sizeof *in : 32);
    int *out = unwritten(32);
    copied_only<<<1, 32>>>(in, out);
    USE(fetch(out + 31)); // copied_only: uninitialized
}

__global__ void next_block_starts_afresh(int *out)
{
    __shared__ int s;
    if (FIXED || blockIdx.x == 0)
        s = 5;
    out[blockIdx.x] = s; // next_block_starts_afresh: uninitialized
}
SCENARIO(next_block_starts_afresh)
{
    int *out = unwritten(2);
    next_block_starts_afresh<<<2, 1>>>(out);
    USE(fetch(out + 1)); // next_block_starts_afresh: uninitialized
}

__global__ void variable(const int *in, int *out)
{
    int sum;
#if FIXED
    sum = 0;
#endif
    for (int i = 0; i < 4; i++)
        sum += in[i]; // variable: uninitialized
    *out = sum;
}
SCENARIO(variable)
{
    int *out = unwritten(1);
    variable<<<1, 1>>>(zeros(4), out);
    USE(fetch(out)); // variable: uninitialized
}

__global__ void local_array(const int *in, int *out)
{
    int counts[4];
    for (int i = 0; i < (FIXED ? 4 : 0); i++)
        counts[i] = 0;
    printf("%d\n", counts[in[0]]); // local_array: uninitialized
}
SCENARIO(local_array)
{
    local_array<<<1, 1>>>(zeros(1), unwritten(1));
}

SCENARIO(nothing_to_copy_back)
{
    int value, *result = FIXED ? zeros(1) : unwritten(1);
    cudaMemcpy(&value, result, 4, cudaMemcpyDeviceToHost); // nothing_to_copy_back: uninitialized
    USE(value); // nothing_to_copy_back: uninitialized
}

__global__ void into_the_next_array(int *out)
{
    __shared__ int first[32], second[32];
    first[threadIdx.x] = second[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = first[threadIdx.x + !FIXED]; // into_the_next_array: out-of-bounds
    out[threadIdx.x] += second[threadIdx.x];
}
SCENARIO(into_the_next_array)
{
    into_the_next_array<<<1, 32>>>(zeros(32));
}

__global__ void unsigned_index(const int *in, int *out)
{
    if (!FIXED || threadIdx.x > 0)
        out[threadIdx.x] = in[threadIdx.x - 1]; // unsigned_index: out-of-bounds
}
SCENARIO(unsigned_index)
{
    unsigned_index<<<1, 32>>>(zeros(32), zeros(32));
}

__global__ void past_a_local_array(int *out, int n)
{
    int values[4];
    for (int i = 0; i < n; i++)
        values[i] = i; // past_a_local_array: out-of-bounds
    *out = values[3];
}
SCENARIO(past_a_local_array)
{
    past_a_local_array<<<1, 1>>>(zeros(1), FIXED ? 4 : 5);
}

__global__ void split_buffer(double *out, int count)
{
    extern __shared__ char buffer[];
    double *wide = (double *)(buffer + count * sizeof(int));
    *wide = 1; // split_buffer: misaligned
    *out = *wide;
}
SCENARIO(split_buffer)
{
    split_buffer<<<1, 1, 64>>>(zeros<double>(1), FIXED ? 4 : 3);
}

__global__ void heap(int *out)
{
    int *mine = (int *)malloc(2 * sizeof(int));
    mine[1] = threadIdx.x;
    if (!FIXED)
        free(mine);
    out[threadIdx.x] = mine[1]; // heap: out-of-bounds
    if (FIXED)
        free(mine);
}
SCENARIO(heap)
{
    int *out = zeros(8);
    heap<<<1, 8>>>(out);
    EXPECT(fetch(out + 7) == 7);
}

__global__ void assertion(int n)
{
    assert(threadIdx.x < n); // assertion: crash
}
SCENARIO(assertion)
{
    assertion<<<1, 8>>>(FIXED ? 8 : 7);
}

__device__ int depth(int n)
{
    int kept[2] = {n, 1};
    return n == 0 ? 0 : depth(n - 1) + kept[n > -99999]; // recursion: crash
}
__global__ void recursion(int *out, int from)
{
    out[threadIdx.x] = depth(from + threadIdx.x);
}
SCENARIO(recursion)
{
    int *out = zeros(32);
    cudaDeviceSetLimit(cudaLimitStackSize, FIXED ? 8192 : 1024);
    recursion<<<1, 32>>>(out, FIXED ? 3 : -40);
    EXPECT(fetch(out + 31) == 34);
}

struct Shape {
    __device__ virtual int sides() const = 0;
};
struct Triangle : Shape {
    __device__ int sides() const override { return 3; }
};
struct Square : Shape {
    __device__ int sides() const override { return 4; }
};
__global__ void virtual_call(int *out)
{
    Triangle triangle;
    Square square;
    const Shape *shape = threadIdx.x % 2 ? (const Shape *)&triangle : &square;
    out[threadIdx.x] = shape->sides();
}
SCENARIO(virtual_call)
{
    int *out = zeros(2);
    virtual_call<<<1, 2>>>(out);
    EXPECT(fetch(out) == 4 && fetch(out + 1) == 3);
}

__global__ void only_when_reached(int *out, bool reach)
{
    if (reach)
        asm volatile("mov.u32 %0, %%pm0;" : "=r"(*out)); // only_when_reached: unsupported
}
SCENARIO(only_when_reached)
{
    only_when_reached<<<1, 1>>>(zeros(1), !FIXED);
}

__global__ void fused(float *out, float a, float b)
{
    *out = a * a - b;
}
SCENARIO(fused)
{
    float *out = zeros<float>(1);
    fused<<<1, 1>>>(out, 1 + 0x1p-12f, 1 + 0x1p-11f);
    EXPECT(fetch(out) == 0x1p-24f);
}

__global__ void pair_of_floats(const float *in, float *out)
{
    float2 pair = *(const float2 *)in; // pair_of_floats: misaligned
    *out = pair.x + pair.y;
}
SCENARIO(pair_of_floats)
{
    pair_of_floats<<<1, 1>>>(zeros<float>(4) + (FIXED ? 2 : 1), zeros<float>(1));
}

__global__ void made_vector(float *out)
{
    *(float4 *)out = make_float4(1, 2, 3, 4); // made_vector: misaligned
}
SCENARIO(made_vector)
{
    float *out = zeros<float>(8);
    made_vector<<<1, 1>>>(out + (FIXED ? 4 : 2));
    EXPECT(fetch(out + 7) == 4);
}

struct Pair {
    int first, second;
};
__global__ void pair_in_a_struct(Pair *pairs, const float *in, float2 *out)
{
    pairs[0] = pairs[1];
    *out = make_float2(in[0], in[1]);
}
SCENARIO(pair_in_a_struct)
{
    pair_in_a_struct<<<1, 1>>>((Pair *)(zeros(5) + 1), zeros<float>(3) + 1, zeros<float2>(1));
}

// Each pointer's type is found along another path: a member, a call, a loaded pointer, a variable.
struct Record {
    int tag;
    Pair pair;
};
struct View {
    Pair *pairs;
    __device__ Pair &operator[](int i) { return pairs[i]; }
};
__global__ void pairs_behind_pointers(Record *records, View view, Pair **rows, int *words, int i)
{
    records[i].pair = records[0].pair;
    view[i] = view[0];
    rows[0][i] = rows[0][0];
    Pair *cast = (Pair *)(words + 1);
    cast[i] = cast[0];
}
SCENARIO(pairs_behind_pointers)
{
    Pair *pairs = (Pair *)(zeros(5) + 1);
    Pair **rows = unwritten<Pair *>(1);
    cudaMemcpy(rows, &pairs, sizeof pairs, cudaMemcpyHostToDevice);
    pairs_behind_pointers<<<1, 1>>>(zeros<Record>(2), View{pairs}, rows, zeros(5), 1);
}

// The file declares structs, and the line does not name the vector's type.
typedef int2 Wide;
__global__ void vector_by_another_name(Wide *wide)
{
    wide[1] = wide[0]; // vector_by_another_name: misaligned
}
SCENARIO(vector_by_another_name)
{
    vector_by_another_name<<<1, 1>>>((Wide *)(zeros(6) + (FIXED ? 2 : 1)));
}

__global__ void cast_on_both_sides(int *out, const int *in)
{
    *(Wide *)out = *(const Wide *)in; // cast_on_both_sides: misaligned
}
SCENARIO(cast_on_both_sides)
{
    cast_on_both_sides<<<1, 1>>>(zeros(4) + (FIXED ? 2 : 1), zeros(2));
}

// The four copies compile to the same PTX, but only the vector must be aligned.
struct Tagged {
    char tag;
    int value;
};
__global__ void casts_of_both_kinds(int *out, int *in, int at)
{
    *(Pair *)(out + 1) = *(Pair *)in;
    *(Tagged *)(out + 1) = *(Tagged *)(in + 1);
    *(int2 *)(out + at) = *(int2 *)in; // casts_of_both_kinds: misaligned
    *(Pair *)out = *(Pair *)(in + 1);
}
SCENARIO(casts_of_both_kinds)
{
    casts_of_both_kinds<<<1, 1>>>(zeros(4), zeros(4), FIXED ? 2 : 1);
}

struct __align__(8) AlignedPair {
    int key;
    float value;
};
__global__ void aligned_struct(AlignedPair *pairs)
{
    __shared__ AlignedPair tile[2];
    tile[1] = pairs[0]; // aligned_struct: misaligned
    pairs[1] = tile[1];
}
SCENARIO(aligned_struct)
{
    int *words = zeros(6);
    const int values[] = {3, 4};
    cudaMemcpy(words + 2, values, sizeof values, cudaMemcpyHostToDevice);
    aligned_struct<<<1, 1>>>((AlignedPair *)(words + (FIXED ? 2 : 1)));
    EXPECT(fetch(words + 4) == 3 && fetch(words + 5) == 4);
}

__global__ void set_on_one_path(int *out)
{
    int chosen;
    if (FIXED || threadIdx.x > 0)
        chosen = 1;
    out[chosen] = 1; // set_on_one_path: uninitialized
}
SCENARIO(set_on_one_path)
{
    set_on_one_path<<<1, 2>>>(zeros(2));
}

__global__ void cached_load_of_shared(int *data)
{
    __shared__ int tile[1];
    tile[0] = 5;
    data[1] = __ldg(FIXED ? data : tile); // cached_load_of_shared: out-of-bounds
}
SCENARIO(cached_load_of_shared)
{
    cached_load_of_shared<<<1, 1>>>(zeros(2));
}
