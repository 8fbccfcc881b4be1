/* cuBLAS's products of two matrices, in each precision, alone and in batches. */
#include "checker/runtime/standin/blas.h"

struct product {
    cublasOperation_t transa, transb;
    int m, n, k, lda, ldb, ldc;
    const void *alpha, *beta, *a, *b, *c;
};

/* Every form has these arguments, under the same names. */
#define PRODUCT ((struct product){transa, transb, m, n, k, lda, ldb, ldc, alpha, beta, A, B, C})

struct batch {
    int count;
    bool has_tables;
    long long steps[3];
};

static const struct batch single = {.count = 1};

static struct batch tables(int count)
{
    return (struct batch){count, .has_tables = true};
}

static struct batch strided(long long a, long long b, long long c, int count)
{
    return (struct batch){count, .steps = {a, b, c}};
}

static cublasStatus_t multiply(struct blas_call call, struct product given, struct batch batch)
{
    struct wire_blas *job = &call.job;
    blas_check_sizes(&call, given.m, given.n, given.k);
    blas_shape(&call, WIRE_MULTIPLY, given.m, given.n, given.k);
    job->a = blas_matrix(&call, 'A', given.a, given.lda, given.transa, given.m, given.k);
    job->b = blas_matrix(&call, 'B', given.b, given.ldb, given.transb, given.k, given.n);
    job->c = blas_matrix(&call, 'C', given.c, given.ldc, CUBLAS_OP_N, given.m, given.n);
    if (batch.count < 0)
        blas_refuse(&call, WIRE_BLAS_VALUE, "batchCount", batch.count, 0);
    if (call.output_type == WIRE_S32 && given.lda % 4)
        blas_refuse(&call, WIRE_BLAS_BYTE_ROWS, "lda", given.lda, 0);
    if (call.output_type == WIRE_S32 && given.ldb % 4)
        blas_refuse(&call, WIRE_BLAS_BYTE_ROWS, "ldb", given.ldb, 0);
    job->alpha = blas_scalar(&call, "alpha", given.alpha);
    job->beta = blas_scalar(&call, "beta", given.beta);
    job->c.type = call.output_type;
    job->a.batch_step = batch.steps[0];
    job->b.batch_step = batch.steps[1];
    job->c.batch_step = batch.steps[2];
    job->batches = (uint32_t)batch.count;
    job->flags |= batch.has_tables ? WIRE_POINTER_TABLES : 0;
    return blas_run(&call, NULL);
}

/* WIRE_NUMBER_COUNT for any other type. */
static enum wire_number number_of(cudaDataType type)
{
    static const cudaDataType types[WIRE_NUMBER_COUNT] = {
        [WIRE_F16] = CUDA_R_16F, [WIRE_BF16] = CUDA_R_16BF, [WIRE_F32] = CUDA_R_32F,
        [WIRE_F64] = CUDA_R_64F, [WIRE_S8] = CUDA_R_8I,     [WIRE_S32] = CUDA_R_32I};
    enum wire_number number = 0;
    while (number < WIRE_NUMBER_COUNT && types[number] != type)
        number++;
    return number;
}

/* Programs in C may still give a data type here. */
static enum wire_number scalars_of(cublasComputeType_t compute)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return WIRE_F16;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
        return WIRE_F32;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return WIRE_F64;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return WIRE_S32;
    default:
        return number_of((cudaDataType)compute);
    }
}

static bool go_together(enum wire_number scalars, enum wire_number in, enum wire_number out)
{
    if (scalars == WIRE_F32 && in <= WIRE_F32)
        return out == in || out == WIRE_F32;
    if (in == WIRE_S8)
        return out == scalars && (out == WIRE_F32 || out == WIRE_S32);
    return in == scalars && out == scalars && (in == WIRE_F16 || in == WIRE_F64);
}

static struct blas_call begin_mixed(const char *name, cublasHandle_t handle, cudaDataType a,
                                    cudaDataType b, cudaDataType c, cublasComputeType_t compute)
{
    struct blas_call call = blas_begin(name, handle, number_of(a));
    call.output_type = number_of(c);
    call.job.scalar_type = scalars_of(compute);
    if (call.input_type == WIRE_NUMBER_COUNT)
        standin_unsupported(call.name);
    if (a != b || !go_together(call.job.scalar_type, call.input_type, call.output_type))
        blas_refuse(&call, WIRE_BLAS_TYPES, "", 0, 0);
    return call;
}

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, int m, int n, int k, const float *alpha,
                              const float *A, int lda, const float *B, int ldb, const float *beta,
                              float *C, int ldc)
{
    return multiply(blas_begin(__func__, handle, WIRE_F32), PRODUCT, single);
}

cublasStatus_t cublasSgemmBatched(cublasHandle_t handle, cublasOperation_t transa,
                                  cublasOperation_t transb, int m, int n, int k, const float *alpha,
                                  const float *const A[], int lda, const float *const B[], int ldb,
                                  const float *beta, float *const C[], int ldc, int batchCount)
{
    return multiply(blas_begin(__func__, handle, WIRE_F32), PRODUCT, tables(batchCount));
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const float *alpha, const float *A, int lda,
                                         long long strideA, const float *B, int ldb,
                                         long long strideB, const float *beta, float *C, int ldc,
                                         long long strideC, int batchCount)
{
    return multiply(blas_begin(__func__, handle, WIRE_F32), PRODUCT,
                    strided(strideA, strideB, strideC, batchCount));
}

cublasStatus_t cublasDgemm_v2(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, int m, int n, int k, const double *alpha,
                              const double *A, int lda, const double *B, int ldb,
                              const double *beta, double *C, int ldc)
{
    return multiply(blas_begin(__func__, handle, WIRE_F64), PRODUCT, single);
}

cublasStatus_t cublasDgemmBatched(cublasHandle_t handle, cublasOperation_t transa,
                                  cublasOperation_t transb, int m, int n, int k,
                                  const double *alpha, const double *const A[], int lda,
                                  const double *const B[], int ldb, const double *beta,
                                  double *const C[], int ldc, int batchCount)
{
    return multiply(blas_begin(__func__, handle, WIRE_F64), PRODUCT, tables(batchCount));
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const double *alpha, const double *A, int lda,
                                         long long strideA, const double *B, int ldb,
                                         long long strideB, const double *beta, double *C, int ldc,
                                         long long strideC, int batchCount)
{
    return multiply(blas_begin(__func__, handle, WIRE_F64), PRODUCT,
                    strided(strideA, strideB, strideC, batchCount));
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const __half *alpha,
                           const __half *A, int lda, const __half *B, int ldb, const __half *beta,
                           __half *C, int ldc)
{
    return multiply(blas_begin(__func__, handle, WIRE_F16), PRODUCT, single);
}

cublasStatus_t cublasHgemmBatched(cublasHandle_t handle, cublasOperation_t transa,
                                  cublasOperation_t transb, int m, int n, int k,
                                  const __half *alpha, const __half *const A[], int lda,
                                  const __half *const B[], int ldb, const __half *beta,
                                  __half *const C[], int ldc, int batchCount)
{
    return multiply(blas_begin(__func__, handle, WIRE_F16), PRODUCT, tables(batchCount));
}

cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const __half *alpha, const __half *A, int lda,
                                         long long strideA, const __half *B, int ldb,
                                         long long strideB, const __half *beta, __half *C, int ldc,
                                         long long strideC, int batchCount)
{
    return multiply(blas_begin(__func__, handle, WIRE_F16), PRODUCT,
                    strided(strideA, strideB, strideC, batchCount));
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float *alpha,
                             const void *A, cudaDataType Atype, int lda, const void *B,
                             cudaDataType Btype, int ldb, const float *beta, void *C,
                             cudaDataType Ctype, int ldc)
{
    return multiply(begin_mixed(__func__, handle, Atype, Btype, Ctype, CUBLAS_COMPUTE_32F), PRODUCT,
                    single);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *A, cudaDataType Atype, int lda, const void *B,
                            cudaDataType Btype, int ldb, const void *beta, void *C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t algo)
{
    (void)algo;
    return multiply(begin_mixed(__func__, handle, Atype, Btype, Ctype, computeType), PRODUCT,
                    single);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void *alpha,
                                   const void *const A[], cudaDataType Atype, int lda,
                                   const void *const B[], cudaDataType Btype, int ldb,
                                   const void *beta, void *const C[], cudaDataType Ctype, int ldc,
                                   int batchCount, cublasComputeType_t computeType,
                                   cublasGemmAlgo_t algo)
{
    (void)algo;
    return multiply(begin_mixed(__func__, handle, Atype, Btype, Ctype, computeType), PRODUCT,
                    tables(batchCount));
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B,
                                          cudaDataType Btype, int ldb, long long strideB,
                                          const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int batchCount,
                                          cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    (void)algo;
    return multiply(begin_mixed(__func__, handle, Atype, Btype, Ctype, computeType), PRODUCT,
                    strided(strideA, strideB, strideC, batchCount));
}
