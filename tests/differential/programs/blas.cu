// cuBLAS: results on small whole numbers, which no order of adding changes, and the status of
// good and bad calls.
#include "recording.cuh"

#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <initializer_list>

#define SHOW(call) printf("%s: %s\n", #call, cublasGetStatusName(call))
#define RESULT(buffer, call) (begin("%s: %s", #call, cublasGetStatusName(call)), buffer.report())

static const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
static cublasHandle_t handle;

// They are all positive, so that no result is a zero whose sign could differ.
template <class Number> struct Numbers : Buffer {
    explicit Numbers(int most = 4) : Buffer(1024 * sizeof(Number))
    {
        for (int i = 0; i < 1024; i++)
            reinterpret_cast<Number *>(host)[i] = Number(float(1 + random32() % most));
        upload("numbers");
    }
    operator Number *() const { return as<Number>(); }
};

template <class Number> struct Pointers : Buffer {
    Pointers(Number *first, int step) : Buffer(3 * sizeof first)
    {
        for (int i = 0; i < 3; i++)
            reinterpret_cast<Number **>(host)[i] = first + (2 - i) * step;
        upload("pointers");
    }
    operator Number **() const { return as<Number *>(); }
};

#define PRODUCTS(Number, X)                                                                        \
    {                                                                                              \
        begin(#Number);                                                                            \
        Numbers<Number> a, b, c;                                                                   \
        Pointers<Number> as(a, 100), bs(b, 0), cs(c, 80);                                          \
        const Number zero = 0.0f, one = 1.0f, two = 2.0f;                                          \
        RESULT(c, cublas##X##gemm(handle, N, N, 5, 7, 9, &two, a, 6, b, 11, &zero, c, 8));         \
        RESULT(c, cublas##X##gemm(handle, T, N, 5, 7, 9, &one, a, 9, b, 9, &two, c, 5));           \
        RESULT(c, cublas##X##gemm(handle, N, T, 5, 7, 9, &one, a, 5, b, 7, &one, c, 5));           \
        RESULT(c, cublas##X##gemm(handle, CUBLAS_OP_C, T, 35, 19, 3, &one, a, 4, b, 20, &zero, c, 37)); \
        RESULT(c, cublas##X##gemm(handle, N, N, 5, 7, 0, &one, a, 5, b, 1, &two, c, 5));           \
        RESULT(c, cublas##X##gemm(handle, N, N, 5, 7, 9, &zero, a, 5, b, 9, &two, c, 5));          \
        RESULT(c, cublas##X##gemmStridedBatched(handle, N, T, 5, 7, 9, &one, a, 5, 50, b, 7, 0, &one, c, 6, 45, 3)); \
        RESULT(c, cublas##X##gemmBatched(handle, T, N, 5, 7, 9, &two, as, 9, bs, 10, &zero, cs, 5, 3)); \
    }

#define VECTORS(Number, X, x)                                                                      \
    {                                                                                              \
        begin(#Number);                                                                            \
        Numbers<Number> a(50), b, c;                                                               \
        const Number zero = 0, one = 1, two = 2, minus = -1;                                       \
        Number sum = -1;                                                                           \
        int index = -1;                                                                            \
        RESULT(c, cublas##X##gemv(handle, N, 5, 7, &two, a, 6, b, 1, &zero, c, 1));                \
        RESULT(c, cublas##X##gemv(handle, T, 5, 7, &one, a, 5, b, -2, &two, c, 3));                \
        RESULT(c, cublas##X##gemv(handle, N, 5, 7, &one, a, 5, b, 2, &one, c, -1));                \
        RESULT(c, cublas##X##gemv(handle, N, 5, 0, &one, a, 5, b, 1, &two, c, 1));                 \
        RESULT(c, cublas##X##ger(handle, 5, 7, &two, a, 2, b, -1, c, 6));                          \
        RESULT(c, cublas##X##geam(handle, T, N, 5, 7, &two, a, 8, &one, b, 5, c, 6));              \
        RESULT(c, cublas##X##geam(handle, T, T, 5, 7, &one, a, 7, &zero, nullptr, 7, c, 5));       \
        RESULT(c, cublas##X##geam(handle, N, T, 5, 7, &two, c, 5, &one, b, 7, c, 5));              \
        RESULT(c, cublas##X##axpy(handle, 100, &two, a, 1, c, 1));                                 \
        RESULT(c, cublas##X##axpy(handle, 100, &two, a, -3, c, 2));                                \
        RESULT(c, cublas##X##axpy(handle, 100, &two, a, 0, c, 1));                                 \
        RESULT(c, cublas##X##scal(handle, 100, &minus, c, 3));                                     \
        RESULT(c, cublas##X##scal(handle, 100, &two, c, -1));                                      \
        RESULT(c, cublas##X##scal(handle, 100, &two, c, 0));                                       \
        RESULT(c, cublas##X##copy(handle, 20, a, 2, c, -1));                                       \
        RESULT(c, cublas##X##copy(handle, 10, a, 0, c, 1));                                        \
        RESULT(c, cublas##X##swap(handle, 20, b, 2, c, 1));                                        \
        RESULT(b, cublas##X##swap(handle, 0, b, 2, c, 1));                                         \
        for (int n : {100, 0, -1})                                                                 \
            for (int step : {2, 0, -1}) {                                                          \
                printf("%d by %d:", n, step);                                                      \
                printf(" %d", cublas##X##dot(handle, n, a, step, c, 1, &sum));                     \
                printf(" dot %g,", sum);                                                           \
                printf(" %d", cublas##X##asum(handle, n, c, step, &sum));                          \
                printf(" asum %g,", sum);                                                          \
                printf(" %d", cublas##X##nrm2(handle, n, c, step, &sum));                          \
                printf(" nrm2 %.5g,", sum);                                                        \
                printf(" %d", cublasI##x##amax(handle, n, c, step, &index));                       \
                printf(" amax %d,", index);                                                        \
                printf(" %d", cublasI##x##amin(handle, n, c, step, &index));                       \
                printf(" amin %d\n", index);                                                       \
            }                                                                                      \
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);                                  \
        RESULT(c, cublas##X##dot(handle, 100, a, 1, b, 1, c));                                     \
        RESULT(c, cublas##X##gemm(handle, N, N, 5, 7, 9, a, a, 5, b, 9, b, c, 5));                 \
        RESULT(c, cublasI##x##amax(handle, 100, a, 1, c.template as<int>()));                      \
        cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);                                    \
    }

template <class In, class Out, class Scalar>
static void mixed(cudaDataType in, cudaDataType out, cublasComputeType_t compute)
{
    begin("types %d %d %d", in, out, compute);
    printf("%s\n", title);
    Numbers<In> a, b;
    Numbers<Out> c;
    Pointers<In> as(a, 128), bs(b, 0);
    Pointers<Out> cs(c, 96);
    const Scalar one = Scalar(1.0f), zero = Scalar(0.0f);
    const cublasGemmAlgo_t any = CUBLAS_GEMM_DEFAULT;
    RESULT(c, cublasGemmEx(handle, T, N, 8, 4, 12, &one, a, in, 12, b, in, 16, &one, c, out, 8, compute, any));
    RESULT(c, cublasGemmStridedBatchedEx(handle, T, N, 8, 4, 12, &one, a, in, 12, 96, b, in, 12, 48, &zero, c, out, 8, 32, 3, compute, any));
    RESULT(c, cublasGemmBatchedEx(handle, T, N, 8, 4, 12, &one, as.template as<void *>(), in, 12, bs.template as<void *>(), in, 12, &zero, cs.template as<void *>(), out, 8, 3, compute, any));
}

static void results()
{
    PRODUCTS(float, S)
    PRODUCTS(double, D)
    PRODUCTS(__half, H)
    VECTORS(float, S, s)
    VECTORS(double, D, d)
    mixed<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    mixed<__half, __half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    mixed<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    mixed<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
    mixed<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    mixed<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    mixed<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    mixed<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    mixed<signed char, float, float>(CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F);

    begin("copies");
    Numbers<float> a(50), c;
    Numbers<__half> h;
    const float one = 1;
    RESULT(c, cublasSgemmEx(handle, N, N, 5, 7, 9, &one, h, CUDA_R_16F, 5, h, CUDA_R_16F, 9, &one, c, CUDA_R_32F, 5));
    RESULT(c, cublasSetVector(10, 4, a.host, 2, c, 3));
    RESULT(c, cublasSetMatrix(5, 7, 4, a.host, 6, c, 8));
    RESULT(c, cublasSetMatrixAsync(5, 7, 4, a.host, 5, c, 9, 0));
    float back[40] = {};
    SHOW(cublasGetVector(5, 4, c, 2, back, 3));
    SHOW(cublasGetMatrix(2, 3, 4, c, 8, back + 20, 4));
    for (float value : back)
        printf("%g ", value);
    printf("\n");
}

static void types()
{
    const cudaDataType all[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_R_8I, CUDA_R_32I};
    Buffer a(4096), c(4096);
    const double zero = 0;
    for (int compute : {64, 65, 68, 69, 74, 75, 77, 70, 71, 72, 73, 0, 1, 2, 10, 99}) {
        printf("compute type %d:", compute);
        for (cudaDataType in : all) {
            printf(" |");
            for (cudaDataType out : all)
                printf(" %d", cublasGemmEx(handle, T, N, 4, 4, 4, &zero, a.device, in, 4, a.device, in, 4, &zero, c.device, out, 4, cublasComputeType_t(compute), CUBLAS_GEMM_DEFAULT));
        }
        printf("\n");
    }
}

static void statuses()
{
    Numbers<float> a, b, c;
    const float one = 1;
    const int ones = 1;
    float host[64] = {};
    const cudaDataType f16 = CUDA_R_16F, f32 = CUDA_R_32F, i8 = CUDA_R_8I, i32 = CUDA_R_32I;
    for (int status = 0; status < 18; status++)
        printf("%d %s: %s\n", status, cublasGetStatusName(cublasStatus_t(status)), cublasGetStatusString(cublasStatus_t(status)));
    SHOW(cublasSgemm(nullptr, N, N, 5, 7, 9, &one, a, 5, b, 9, &one, c, 5));
    SHOW(cublasSgemm(handle, cublasOperation_t(5), N, 5, 7, 9, &one, a, 9, b, 9, &one, c, 5));
    SHOW(cublasSgemm(handle, N, N, -1, 7, 9, &one, a, 5, b, 9, &one, c, 5));
    SHOW(cublasSgemm(handle, N, N, 5, 7, -1, &one, a, 5, b, 9, &one, c, 5));
    SHOW(cublasSgemm(handle, N, N, 5, 7, 9, &one, a, 4, b, 9, &one, c, 5));
    SHOW(cublasSgemm(handle, T, N, 5, 7, 9, &one, a, 5, b, 9, &one, c, 5));
    SHOW(cublasSgemm(handle, N, N, 5, 7, 9, &one, a, 5, b, 7, &one, c, 5));
    SHOW(cublasSgemm(handle, N, T, 5, 7, 9, &one, a, 5, b, 6, &one, c, 5));
    SHOW(cublasSgemm(handle, N, N, 5, 7, 9, &one, a, 5, b, 9, &one, c, 4));
    SHOW(cublasSgemm(handle, N, N, 0, 7, 9, &one, nullptr, 1, nullptr, 9, &one, nullptr, 1));
    SHOW(cublasSgemm(handle, N, N, 0, 7, 9, &one, a, 0, b, 9, &one, c, 0));
    SHOW(cublasSgemm(handle, N, N, 5, 7, 9, nullptr, a, 5, b, 9, &one, c, 5));
    SHOW(cublasSgemmStridedBatched(handle, N, N, 5, 7, 9, &one, a, 5, 0, b, 9, 0, &one, c, 5, 35, -1));
    SHOW(cublasSgemmStridedBatched(handle, N, N, 5, 7, 9, &one, a, 5, 0, b, 9, 0, &one, c, 5, 35, 0));
    SHOW(cublasSgemmStridedBatched(handle, N, N, 5, 7, 9, &one, a, 4, 0, b, 9, 0, &one, c, 5, 35, 2));
    SHOW(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, f16, 4, b, f32, 4, &one, c, f32, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, f32, 3, b, f32, 4, &one, c, f32, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(handle, N, N, 4, 4, 4, &one, a, f32, 4, b, f32, 4, &one, c, f32, 4, f32, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    SHOW(cublasGemmEx(handle, N, N, 4, 4, 4, &ones, a, i8, 4, b, i8, 4, &ones, c, i32, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasGemmEx(handle, T, N, 4, 4, 4, &ones, a, i8, 5, b, i8, 4, &ones, c, i32, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    SHOW(cublasSgemv(handle, T, 7, 5, &one, a, 5, b, 1, &one, c, 1));
    SHOW(cublasSger(handle, 5, 7, &one, a, 0, b, 1, c, 5));
    SHOW(cublasSger(handle, 5, 7, &one, a, 1, b, 1, c, 4));
    SHOW(cublasSgeam(handle, T, N, 5, 7, &one, a, 5, &one, b, 5, c, 5));
    SHOW(cublasSgeam(handle, T, N, 5, 5, &one, c, 5, &one, b, 5, c, 5));
    SHOW(cublasSgeam(handle, N, N, 5, 5, &one, a, 5, &one, c, 6, c, 5));
    const float zero = 0;
    SHOW(cublasSgeam(handle, T, N, 5, 7, &one, a, 7, &zero, b, 1, c, 5));
    SHOW(cublasSgeam(handle, T, T, 5, 7, &one, a, 7, &zero, c, 7, c, 5));
    SHOW(cublasSaxpy(handle, -1, &one, a, 1, c, 1));
    SHOW(cublasSaxpy(nullptr, 5, &one, a, 1, c, 1));
    SHOW(cublasSetVector(-1, 4, host, 1, c, 1));
    SHOW(cublasSetVector(0, 4, host, 1, c, 1));
    SHOW(cublasSetVector(5, 0, host, 1, c, 1));
    SHOW(cublasSetVector(5, 4, host, 0, c, 1));
    SHOW(cublasGetVector(5, 4, c, 1, host, -1));
    SHOW(cublasSetVector(5, 4, c, 1, host, 1));
    SHOW(cublasSetMatrix(5, 2, 4, host, 4, c, 5));
    SHOW(cublasSetMatrix(5, 1, 4, host, 1, c, 1));
    SHOW(cublasSetMatrix(5, 2, 4, host, 0, c, 5));
    SHOW(cublasSetMatrix(-1, 2, 4, host, 5, c, 5));
    SHOW(cublasSetPointerMode(handle, cublasPointerMode_t(2)));
    SHOW(cublasSetMathMode(handle, cublasMath_t(77)));
    SHOW(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    SHOW(cublasSetStream(nullptr, 0));
    SHOW(cublasDestroy(nullptr));
    cublasMath_t math;
    SHOW(cublasGetMathMode(handle, &math));
    printf("math mode %d\n", math);
    cudaGetLastError();
    SHOW(cublasSgemm(handle, N, N, 5, 7, 9, &one, a, 4, b, 9, &one, c, 5));
    printf("last error %s\n", cudaGetErrorName(cudaGetLastError()));
}

int main(int, char **argv)
{
    SHOW(cublasCreate(&handle));
    if (strcmp(argv[1], "results") == 0)
        results();
    else if (strcmp(argv[1], "types") == 0)
        types();
    else
        statuses();
    SHOW(cublasDestroy(handle));
}
