// Tensor-core instructions: which lane holds which element, and how products are rounded.
#include "recording.cuh"

#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

enum { WARPS = 48, STRIDE = 64, TILE_BYTES = 32 * STRIDE * 8 };

struct Type {
    const char *name;
    int bits, exponentBits;
};
static const Type f16{"f16", 16, 5}, bf16{"bf16", 16, 8}, tf32{"tf32", 32, 8}, f32{"f32", 32, 8},
    f64{"f64", 64, 11}, s8{"s8", 8, 0}, u8{"u8", 8, 0}, s4{"s4", 8, 0}, s32{"s32", 32, 0};

// Each warp has one kind of numbers: alike in size, far apart, tiny, huge, or with special values.
static uint64_t randomNumber(Type type, int kind, bool isSum)
{
    uint64_t bits = uint64_t(random32()) << 32;
    bits |= random32();
    if (!type.exponentBits)
        return isSum && kind % 2 ? 0x7fff8000 + (bits & 0xffff) : bits;
    int fractionBits = type.bits - 1 - type.exponentBits;
    int top = (1 << type.exponentBits) - 1, bias = top / 2, dice = random32() % 128;
    uint64_t fraction = bits & ((1ULL << fractionBits) - 1);
    int exponent = bias - 1 + dice % 3;
    if (kind == 1)
        exponent = bias - 8 + dice % 14;
    else if (kind == 2)
        exponent = random32() % top;
    else if (kind == 3)
        exponent = isSum || type.exponentBits == 5 ? dice % 4 : bias / 2 - 10 + dice % 12;
    else if (kind == 4)
        exponent = isSum ? top - 1 - dice % 3 : bias + bias / 2 - dice % 3;
    else if (kind == 5 && dice < 4)
        exponent = top, fraction = dice ? 0 : fraction >> random32() % fractionBits;
    else if (kind == 6 && dice < 100)
        exponent = 0, fraction = dice < 90 ? 0 : fraction;
    else if (kind == 7)
        exponent = dice < 8 && !isSum ? bias + bias / 2 : 0, fraction = dice < 40 ? fraction : 0;
    return (bits >> 63 << type.exponentBits | exponent) << fractionBits | fraction;
}

static void fill(Buffer &buffer, const char *part, Type type, bool isSum)
{
    size_t bytes = type.bits / 8;
    for (size_t at = 0; at < buffer.size; at += bytes) {
        uint64_t number = randomNumber(type, at / (buffer.size / WARPS) % 8, isSum);
        memcpy(buffer.host + at, &number, bytes);
    }
    buffer.upload(part);
}

template <class Use, int M, int N, int K, class T, class Layout, class Stored>
__global__ void loadFragment(const Stored *matrix, unsigned *out, layout_t layout)
{
    fragment<Use, M, N, K, T, Layout> part;
    if constexpr (std::is_void_v<Layout>)
        load_matrix_sync(part, matrix, STRIDE, layout);
    else
        load_matrix_sync(part, matrix, STRIDE);
    for (int i = 0; i < sizeof part.x / 4; i++)
        out[threadIdx.x * 8 + i] = reinterpret_cast<unsigned *>(part.x)[i];
}

// Every byte holds its column, and in a second launch its row.
template <class Use, int M, int N, int K, class T, class Layout, class Stored>
static void showFragment(const char *use, Type type, layout_t layout)
{
    begin("wmma.load.%s.%s.m%dn%dk%d.%s", use, layout == mem_row_major ? "row" : "col", M, N, K,
          type.name);
    Buffer matrices(2 * TILE_BYTES), out(2 * 32 * 8 * 4);
    for (size_t i = 0; i < TILE_BYTES; i++) {
        matrices.host[i] = i / sizeof(Stored) % STRIDE;
        matrices.host[TILE_BYTES + i] = i / sizeof(Stored) / STRIDE;
    }
    matrices.upload("matrices");
    for (int i = 0; i < 2; i++)
        loadFragment<Use, M, N, K, T, Layout><<<1, 32>>>(
            matrices.as<Stored>() + i * TILE_BYTES / sizeof(Stored), out.as<unsigned>() + i * 256,
            layout);
    out.report();
}

template <int M, int N, int K, class T, class Stored, class C, class D, class LayoutA, class LayoutB>
__global__ void multiplyTiles(const Stored *a, const Stored *b, const C *c, D *d, bool saturates)
{
    constexpr bool rowsOfA = std::is_same_v<LayoutA, row_major>;
    constexpr bool rowsOfB = std::is_same_v<LayoutB, row_major>;
    fragment<matrix_a, M, N, K, T, LayoutA> partA;
    fragment<matrix_b, M, N, K, T, LayoutB> partB;
    fragment<accumulator, M, N, K, C> partC;
    fragment<accumulator, M, N, K, D> partD;
    load_matrix_sync(partA, a + blockIdx.x * M * K, rowsOfA ? K : M);
    load_matrix_sync(partB, b + blockIdx.x * K * N, rowsOfB ? N : K);
    load_matrix_sync(partC, c + blockIdx.x * M * N, N, mem_row_major);
    if constexpr (std::is_same_v<D, int>)
        mma_sync(partD, partA, partB, partC, saturates);
    else
        mma_sync(partD, partA, partB, partC);
    store_matrix_sync(d + blockIdx.x * M * N, partD, rowsOfA ? N : M,
                      rowsOfA ? mem_row_major : mem_col_major);
}

template <int M, int N, int K, class T, class Stored, class C, class D, class LayoutA, class LayoutB>
static void showProduct(const char *layouts, Type factor, Type sum, Type result, bool saturates)
{
    begin("wmma.mma.%s.m%dn%dk%d.%s.%s.%s%s", layouts, M, N, K, result.name, factor.name, sum.name,
          saturates ? ".satfinite" : "");
    Buffer a(WARPS * M * K * sizeof(Stored)), b(WARPS * K * N * sizeof(Stored));
    Buffer c(WARPS * M * N * sizeof(C)), d(WARPS * M * N * sizeof(D));
    fill(a, "a", factor, false);
    fill(b, "b", factor, false);
    fill(c, "c", sum, true);
    multiplyTiles<M, N, K, T, Stored, C, D, LayoutA, LayoutB>
        <<<WARPS, 32>>>(a.as<Stored>(), b.as<Stored>(), c.as<C>(), d.as<D>(), saturates);
    d.report();
}

template <int M, int N, int K, class T, class Stored, class C>
static void showShape(Type factor, Type sum)
{
    showFragment<matrix_a, M, N, K, T, row_major, Stored>("a", factor, mem_row_major);
    showFragment<matrix_a, M, N, K, T, col_major, Stored>("a", factor, mem_col_major);
    showFragment<matrix_b, M, N, K, T, row_major, Stored>("b", factor, mem_row_major);
    showFragment<matrix_b, M, N, K, T, col_major, Stored>("b", factor, mem_col_major);
    showFragment<accumulator, M, N, K, C, void, C>("c", sum, mem_row_major);
    showFragment<accumulator, M, N, K, C, void, C>("c", sum, mem_col_major);
    showProduct<M, N, K, T, Stored, C, C, row_major, col_major>("row.col", factor, sum, sum, false);
    showProduct<M, N, K, T, Stored, C, C, col_major, row_major>("col.row", factor, sum, sum,
                                                                std::is_same_v<C, int>);
}

template <int M, int N> static void showShapes()
{
    showShape<M, N, 16, half, half, half>(f16, f16);
    showProduct<M, N, 16, half, half, float, float, row_major, row_major>("row.row", f16, f32, f32, false);
    showProduct<M, N, 16, half, half, half, float, row_major, col_major>("row.col", f16, f16, f32, false);
    showProduct<M, N, 16, half, half, float, half, col_major, col_major>("col.col", f16, f32, f16, false);
    showShape<M, N, 16, __nv_bfloat16, __nv_bfloat16, float>(bf16, f32);
    showShape<M, N, 16, signed char, signed char, int>(s8, s32);
    showProduct<M, N, 16, unsigned char, unsigned char, int, int, row_major, row_major>("row.row", u8, s32, s32, false);
}

// Each lane has room for four registers of each matrix. An instruction takes as many as it needs.
#define D2 "{%0,%1},"
#define D4 "{%0,%1,%2,%3},"
#define A1 "{%4},"
#define A2 "{%4,%5},"
#define A4 "{%4,%5,%6,%7},"
#define B1 "{%8},"
#define B2 "{%8,%9},"
#define C2 "{%10,%11};"
#define C4 "{%10,%11,%12,%13};"
#define FORMS(form)                                                                                \
    form(1, "m16n8k8.row.col.f16.f16.f16.f16", D2 A2 B1 C2, f16, f16)                              \
    form(2, "m16n8k8.row.col.f32.f16.f16.f32", D4 A2 B1 C4, f16, f32)                              \
    form(3, "m16n8k16.row.col.f16.f16.f16.f16", D2 A4 B2 C2, f16, f16)                             \
    form(4, "m16n8k16.row.col.f32.f16.f16.f32", D4 A4 B2 C4, f16, f32)                             \
    form(5, "m16n8k8.row.col.f32.bf16.bf16.f32", D4 A2 B1 C4, bf16, f32)                           \
    form(6, "m16n8k16.row.col.f32.bf16.bf16.f32", D4 A4 B2 C4, bf16, f32)                          \
    form(7, "m16n8k4.row.col.f32.tf32.tf32.f32", D4 A2 B1 C4, tf32, f32)                           \
    form(8, "m16n8k8.row.col.f32.tf32.tf32.f32", D4 A4 B2 C4, tf32, f32)                           \
    form(9, "m8n8k16.row.col.s32.s8.u8.s32", D2 A1 B1 C2, s8, s32)                                 \
    form(10, "m16n8k16.row.col.s32.u8.s8.s32", D4 A2 B1 C4, s8, s32)                               \
    form(11, "m16n8k32.row.col.s32.s8.s8.s32", D4 A4 B2 C4, s8, s32)                               \
    form(12, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4 A4 B2 C4, s8, s32)                     \
    form(13, "m16n8k16.row.col.satfinite.s32.u8.u8.s32", D4 A2 B1 C4, s8, s32)                     \
    form(14, "m8n8k32.row.col.s32.s4.u4.s32", D2 A1 B1 C2, s4, s32)                                \
    form(15, "m16n8k32.row.col.s32.u4.u4.s32", D4 A2 B1 C4, s4, s32)                               \
    form(16, "m16n8k64.row.col.s32.s4.s4.s32", D4 A4 B2 C4, s4, s32)

__global__ void multiplyRegisters(int form, const uint4 *as, const uint4 *bs, const uint4 *cs, uint4 *ds)
{
    int id = blockIdx.x * 32 + threadIdx.x;
    uint4 a = as[id], b = bs[id], c = cs[id], d = {};
#define EXECUTE(number, spelling, operands, factor, sum)                                           \
    if (form == number)                                                                            \
        asm volatile("mma.sync.aligned." spelling " " operands                                     \
                     : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w)                                  \
                     : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "r"(c.x),       \
                       "r"(c.y), "r"(c.z), "r"(c.w));
    FORMS(EXECUTE)
    ds[id] = d;
}

__global__ void multiplyDoubles(int form, const double2 *as, const double2 *bs, const double2 *cs, double2 *ds)
{
    int id = blockIdx.x * 32 + threadIdx.x;
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%4,%5};"
                 : "=d"(ds[id].x), "=d"(ds[id].y)
                 : "d"(as[id].x), "d"(bs[id].x), "d"(cs[id].x), "d"(cs[id].y));
}

template <class T>
static void showInstruction(void kernel(int, const T *, const T *, const T *, T *), int form,
                            const char *spelling, Type factor, Type sum)
{
    begin("mma.%s", spelling);
    Buffer a(WARPS * 32 * 16), b(a.size), c(a.size), d(a.size);
    fill(a, "a", factor, false);
    fill(b, "b", factor, false);
    fill(c, "c", sum, true);
    kernel<<<WARPS, 32>>>(form, a.as<T>(), b.as<T>(), c.as<T>(), d.as<T>());
    d.report();
}

__global__ void multiplyNibbles(int, const uint4 *as, const uint4 *bs, const uint4 *cs, uint4 *ds)
{
    fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> a;
    fragment<matrix_b, 8, 8, 32, experimental::precision::s4, col_major> b;
    fragment<accumulator, 8, 8, 32, int> c;
    load_matrix_sync(a, as + blockIdx.x * 32, 64);
    load_matrix_sync(b, bs + blockIdx.x * 32, 32);
    load_matrix_sync(c, reinterpret_cast<const int *>(cs + blockIdx.x * 32), 8, mem_row_major);
    mma_sync(c, a, b, c);
    store_matrix_sync(reinterpret_cast<int *>(ds + blockIdx.x * 32), c, 12, mem_col_major);
}

__global__ void moveMatrices(const unsigned *in, uint4 *out)
{
    __shared__ __align__(16) unsigned rows[32][4];
    for (int i = 0; i < 4; i++)
        rows[threadIdx.x][i] = in[threadIdx.x * 4 + i];
    __syncwarp();
    const unsigned *row = rows[(threadIdx.x * 5 + 3) % 32];
    unsigned address = unsigned(__cvta_generic_to_shared(row));
    uint4 d = {};
#define MOVE(instruction)                                                                          \
    asm volatile(instruction : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w) : "r"(address), "l"(row)); \
    out[threadIdx.x] = d;                                                                          \
    out += 32
    MOVE("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];");
    MOVE("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%4];");
    MOVE("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];");
    MOVE("ldmatrix.sync.aligned.x4.trans.m8n8.shared.b16 {%0,%1,%2,%3}, [%4];");
    MOVE("ldmatrix.sync.aligned.m8n8.x2.b16 {%0,%1}, [%5];");
    MOVE("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;");
}

int main()
{
    showShapes<16, 16>();
    showShapes<32, 8>();
    showShapes<8, 32>();
    showShape<16, 16, 8, precision::tf32, float, float>(tf32, f32);
    showShape<8, 8, 4, double, double, double>(f64, f64);
#define SHOW(number, spelling, operands, factor, sum)                                              \
    showInstruction(multiplyRegisters, number, spelling, factor, sum);
    FORMS(SHOW)
    showInstruction(multiplyDoubles, 0, "m8n8k4.row.col.f64.f64.f64.f64", f64, f64);
    showInstruction(multiplyNibbles, 0, "m8n8k32.s4 as wmma", s4, s32);

    begin("ldmatrix and movmatrix");
    Buffer in(WARPS * 16), out(6 * 32 * 16);
    fill(in, "rows", s32, false);
    moveMatrices<<<1, 32>>>(in.as<unsigned>(), out.as<uint4>());
    out.report();
}
