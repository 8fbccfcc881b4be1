/* cuBLAS's calls on one matrix and two vectors, and the sum of two matrices. */
#include "checker/runtime/standin/blas.h"

static void check_step(struct blas_call *call, const char *name, int step)
{
    if (!step)
        blas_refuse(call, WIRE_BLAS_VALUE, name, step, 0);
}

static cublasStatus_t times_vector(struct blas_call call, cublasOperation_t trans, int m, int n,
                                   const void *alpha, const void *a, int lda, const void *x,
                                   int incx, const void *beta, void *y, int incy)
{
    int rows = trans == CUBLAS_OP_N ? m : n, columns = trans == CUBLAS_OP_N ? n : m;
    blas_check_sizes(&call, m, n, 0);
    blas_shape(&call, WIRE_MULTIPLY, columns ? rows : 0, 1, columns);
    call.job.a = blas_matrix(&call, 'A', a, lda, trans, rows, columns);
    check_step(&call, "incx", incx);
    check_step(&call, "incy", incy);
    call.job.b = blas_column(&call, 'x', x, columns, incx);
    call.job.c = blas_column(&call, 'y', y, rows, incy);
    call.job.alpha = blas_scalar(&call, "alpha", alpha);
    call.job.beta = blas_scalar(&call, "beta", beta);
    return blas_run(&call, NULL);
}

static cublasStatus_t add_outer_product(struct blas_call call, int m, int n, const void *alpha,
                                        const void *x, int incx, const void *y, int incy, void *a,
                                        int lda)
{
    blas_check_sizes(&call, m, n, 0);
    blas_shape(&call, WIRE_MULTIPLY, m, n, 1);
    check_step(&call, "incx", incx);
    check_step(&call, "incy", incy);
    call.job.a = blas_column(&call, 'x', x, m, incx);
    call.job.b = blas_column(&call, 'y', y, n, incy);
    call.job.b.column_step = incy; /* it is a row */
    call.job.c = blas_matrix(&call, 'A', a, lda, CUBLAS_OP_N, m, n);
    call.job.alpha = blas_scalar(&call, "alpha", alpha);
    call.job.beta = blas_one(&call);
    return blas_run(&call, NULL);
}

static cublasStatus_t add_matrices(struct blas_call call, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, const void *alpha,
                                   const void *a, int lda, const void *beta, const void *b, int ldb,
                                   void *c, int ldc)
{
    blas_check_sizes(&call, m, n, 0);
    blas_shape(&call, WIRE_ADD, m, n, 0);
    call.job.a = blas_matrix(&call, 'A', a, lda, transa, m, n);
    call.job.b = blas_matrix(&call, 'B', b, ldb, transb, m, n);
    call.job.c = blas_matrix(&call, 'C', c, ldc, CUBLAS_OP_N, m, n);
    if (m && n && a == c && (transa != CUBLAS_OP_N || lda != ldc))
        blas_refuse(&call, WIRE_BLAS_IN_PLACE, "A", 0, 0);
    if (m && n && b == c && (transb != CUBLAS_OP_N || ldb != ldc))
        blas_refuse(&call, WIRE_BLAS_IN_PLACE, "B", 0, 0);
    call.job.alpha = blas_scalar(&call, "alpha", alpha);
    call.job.beta = blas_scalar(&call, "beta", beta);
    return blas_run(&call, NULL);
}

cublasStatus_t cublasSgemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                              const float *alpha, const float *A, int lda, const float *x, int incx,
                              const float *beta, float *y, int incy)
{
    return times_vector(blas_begin(__func__, handle, WIRE_F32), trans, m, n, alpha, A, lda, x, incx,
                        beta, y, incy);
}

cublasStatus_t cublasDgemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                              const double *alpha, const double *A, int lda, const double *x,
                              int incx, const double *beta, double *y, int incy)
{
    return times_vector(blas_begin(__func__, handle, WIRE_F64), trans, m, n, alpha, A, lda, x, incx,
                        beta, y, incy);
}

cublasStatus_t cublasSger_v2(cublasHandle_t handle, int m, int n, const float *alpha,
                             const float *x, int incx, const float *y, int incy, float *A, int lda)
{
    return add_outer_product(blas_begin(__func__, handle, WIRE_F32), m, n, alpha, x, incx, y, incy,
                             A, lda);
}

cublasStatus_t cublasDger_v2(cublasHandle_t handle, int m, int n, const double *alpha,
                             const double *x, int incx, const double *y, int incy, double *A,
                             int lda)
{
    return add_outer_product(blas_begin(__func__, handle, WIRE_F64), m, n, alpha, x, incx, y, incy,
                             A, lda);
}

cublasStatus_t cublasSgeam(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, const float *alpha,
                           const float *A, int lda, const float *beta, const float *B, int ldb,
                           float *C, int ldc)
{
    return add_matrices(blas_begin(__func__, handle, WIRE_F32), transa, transb, m, n, alpha, A, lda,
                        beta, B, ldb, C, ldc);
}

cublasStatus_t cublasDgeam(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, const double *alpha,
                           const double *A, int lda, const double *beta, const double *B, int ldb,
                           double *C, int ldc)
{
    return add_matrices(blas_begin(__func__, handle, WIRE_F64), transa, transb, m, n, alpha, A, lda,
                        beta, B, ldb, C, ldc);
}
