// cuBLAS: its arguments are checked, and every check sees its reads and writes. This uses the
// header that cutor gives to a compiler without cuBLAS.
#include "scenario.h"

#include "../../../checker/runtime/standin/cublas_v2.h"

static const cublasOperation_t N = CUBLAS_OP_N;
static const float zero = 0, one = 1;

static cublasHandle_t new_handle()
{
    cublasHandle_t handle;
    cublasCreate(&handle);
    return handle;
}

static cudaStream_t independent_stream()
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

__global__ void fill(float *values)
{
    values[threadIdx.x] = 2; // product_in_another_stream: race
}

static float *twos(int count)
{
    float *values = unwritten<float>(count);
    fill<<<1, count>>>(values);
    cudaDeviceSynchronize();
    return values;
}

// A is 2 x 4, B is 4 x 3 and C is 2 x 3.
SCENARIO(leading_dimension_too_small)
{
    float *a = twos(8), *b = twos(12), *c = unwritten<float>(6);
    cublasSgemm(new_handle(), N, N, 2, 3, 4, &one, a, 2, b, FIXED ? 4 : 3, &zero, c, 2); // leading_dimension_too_small: api-error
    EXPECT(fetch(c + 5) == 16);
}

SCENARIO(scalar_of_another_type)
{
    float *a = twos(4), *c = unwritten<float>(4);
    const double wide = 1;
    const void *alpha = FIXED ? (const void *)&one : &wide;
    cublasGemmEx(new_handle(), N, N, 2, 2, 2, alpha, a, CUDA_R_32F, 2, a, CUDA_R_32F, 2, &zero, c, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); // scalar_of_another_type: api-error warning
    EXPECT(fetch(c) == 8);
}

SCENARIO(leading_dimension_too_large)
{
    float *a = twos(8), *b = twos(12), *c = unwritten<float>(6);
    cublasSgemm(new_handle(), N, N, 2, 3, 4, &one, a, 2, b, 4, &zero, c, FIXED ? 2 : 3); // leading_dimension_too_large: out-of-bounds
    USE(fetch(c));
}

SCENARIO(handle_after_destroy)
{
    cublasHandle_t handle = new_handle();
    float *x = twos(4);
    if (!FIXED)
        cublasDestroy(handle);
    cublasSscal(handle, 4, &one, x, 1); // handle_after_destroy: api-error
}

SCENARIO(half_sums_into_floats)
{
    // The correct twin gives a data type, as older programs do.
#if FIXED
    cudaDataType compute = CUDA_R_32F;
#else
    cublasComputeType_t compute = CUBLAS_COMPUTE_16F;
#endif
    half *a = zeros<half>(16);
    float *c = unwritten<float>(16);
    cublasGemmEx(new_handle(), N, N, 4, 4, 4, &one, a, CUDA_R_16F, 4, a, CUDA_R_16F, 4, &zero, c, CUDA_R_32F, 4, compute, CUBLAS_GEMM_DEFAULT); // half_sums_into_floats: api-error
}

SCENARIO(vector_on_the_host)
{
    float host[4] = {}, *y = twos(4);
    cublasSaxpy(new_handle(), 4, &one, FIXED ? zeros<float>(4) : host, 1, y, 1); // vector_on_the_host: out-of-bounds
}

SCENARIO(vector_after_free)
{
    float *x = twos(4), sum;
    if (!FIXED)
        cudaFree(x);                           // vector_after_free: out-of-bounds
    cublasSasum(new_handle(), 4, x, 1, &sum); // vector_after_free: out-of-bounds
    EXPECT(sum == 8);
}

SCENARIO(vector_at_a_byte_offset)
{
    float *x = reinterpret_cast<float *>(reinterpret_cast<char *>(twos(8)) + (FIXED ? 4 : 1));
    cublasSscal(new_handle(), 4, &one, x, 1); // vector_at_a_byte_offset: misaligned
}

SCENARIO(table_of_matrices_on_the_host)
{
    float *a = twos(4), *c = unwritten<float>(4), *host[] = {a, c}, **table = unwritten<float *>(2);
    cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice);
    table = FIXED ? table : host;
    cublasSgemmBatched(new_handle(), N, N, 2, 2, 2, &one, table, 2, table, 2, &zero, table + 1, 2, 1); // table_of_matrices_on_the_host: out-of-bounds
    EXPECT(fetch(c + 3) == 8);
}

SCENARIO(product_in_place)
{
    float *a = twos(4), *c = FIXED ? unwritten<float>(4) : a;
    cublasSgemm(new_handle(), N, N, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2); // product_in_place: undefined-behavior
}

SCENARIO(beta_with_unwritten_output)
{
    float *a = twos(4), *c = unwritten<float>(4);
    cublasSgemm(new_handle(), N, N, 2, 2, 2, &one, a, 2, a, 2, FIXED ? &zero : &one, c, 2); // beta_with_unwritten_output: uninitialized
    USE(fetch(c + 1)); // beta_with_unwritten_output: uninitialized
}

// The last column of B is padding, and spoils only the last column of C.
SCENARIO(product_with_padding)
{
    float *a = twos(4), *b = unwritten<float>(6), *c = unwritten<float>(6);
    fill<<<1, 4>>>(b);
    cublasSgemm(new_handle(), N, N, 2, 3, 2, &one, a, 2, b, 2, &zero, c, 2); // product_with_padding: uninitialized
    USE(fetch(c + (FIXED ? 3 : 4))); // product_with_padding: uninitialized
}

SCENARIO(product_in_another_stream)
{
    cublasHandle_t handle = new_handle();
    cudaStream_t stream = independent_stream();
    float *x = twos(4);
    if (FIXED)
        cublasSetStream(handle, stream);
    fill<<<1, 4, 0, stream>>>(x);
    cublasSscal(handle, 4, &one, x, 1); // product_in_another_stream: race
}

// Two streams may work on rows of one matrix that alternate in memory.
SCENARIO(vectors_in_two_streams)
{
    cublasHandle_t handle = new_handle();
    float *matrix = twos(8);
    cublasSetStream(handle, independent_stream());
    cublasSscal(handle, 4, &one, matrix, 2); // vectors_in_two_streams: race
    cublasSetStream(handle, independent_stream());
    cublasSscal(handle, 4, &one, matrix + FIXED, 2); // vectors_in_two_streams: race
}

SCENARIO(pinned_result_without_waiting)
{
    float *x;
    cudaMallocHost(&x, sizeof *x);
    cublasScopy(new_handle(), 1, twos(1), 1, x, 1); // pinned_result_without_waiting: race
    if (FIXED)
        cudaDeviceSynchronize();
    USE(*x); // pinned_result_without_waiting: race
    EXPECT(*x == 2);
}

// Our sum runs in the order of k with fused multiply-adds, as a first kernel's does. The real library
// promises no order.
SCENARIO(product_agrees_with_a_plain_loop)
{
    enum { ROWS = 70, DEPTH = 200 };
    static float a[DEPTH][ROWS], x[DEPTH];
    float *matrix = unwritten<float>(ROWS * DEPTH), *vector = unwritten<float>(DEPTH), *y = unwritten<float>(ROWS);
    for (int i = 0; i < ROWS * DEPTH; i++)
        x[i / ROWS] = a[i / ROWS][i % ROWS] = i % 97 / 7.0f - 5;
    cublasSetMatrix(ROWS, DEPTH, sizeof(float), a, ROWS, matrix, ROWS);
    cublasSetVector(DEPTH, sizeof(float), x, 1, vector, 1);
    cublasSgemv(new_handle(), N, ROWS, DEPTH, &one, matrix, ROWS, vector, 1, &zero, y, 1);
    for (int row = 0; row < ROWS; row++) {
        float sum = 0;
        for (int k = 0; k < DEPTH; k++)
            sum = fmaf(a[k][row], x[k], sum);
        EXPECT(fetch(y + row) == sum);
    }
}

// A graph keeps the scalars that the call was given. A result for the host would need a wait.
SCENARIO(result_for_the_host_in_a_graph)
{
    cublasHandle_t handle = new_handle();
    cudaStream_t stream = independent_stream();
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    float *x = twos(4), *on_device = unwritten<float>(1), factor = 3, on_host;
    cublasSetStream(handle, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); // result_for_the_host_in_a_graph: api-error
    cublasSscal(handle, 4, &factor, x, 1);
    cublasSetPointerMode(handle, FIXED ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    cublasSasum(handle, 4, x, 1, FIXED ? on_device : &on_host); // result_for_the_host_in_a_graph: api-error
    factor = 0;
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess)
        return;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, 0);
    cudaGraphLaunch(executable, 0);
    EXPECT(fetch(on_device) == 72);
}
