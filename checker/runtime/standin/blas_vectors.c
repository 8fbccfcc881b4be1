/* cuBLAS's calls on vectors. None of them has a size or a step that it refuses: with nothing to
 * work on, it does nothing. */
#include "checker/runtime/standin/blas.h"

static cublasStatus_t add(struct blas_call call, int n, const void *alpha, const void *x, int incx,
                          void *y, int incy)
{
    if (n <= 0)
        return call.status;
    blas_shape(&call, WIRE_ADD, n, 1, 0);
    call.job.alpha = blas_scalar(&call, "alpha", alpha);
    call.job.beta = blas_one(&call);
    call.job.a = blas_column(&call, 'x', x, n, incx);
    call.job.b = call.job.c = blas_column(&call, 'y', y, n, incy);
    return blas_run(&call, NULL);
}

static cublasStatus_t scale(struct blas_call call, int n, const void *alpha, void *x, int incx)
{
    if (n <= 0 || incx <= 0)
        return call.status;
    blas_shape(&call, WIRE_ADD, n, 1, 0);
    call.job.alpha = blas_scalar(&call, "alpha", alpha);
    call.job.a = call.job.c = blas_column(&call, 'x', x, n, incx);
    return blas_run(&call, NULL);
}

/* WIRE_ADD copies, and WIRE_SWAP exchanges. */
static cublasStatus_t move(struct blas_call call, enum wire_blas_routine routine, int n,
                           const void *x, int incx, void *y, int incy)
{
    if (n <= 0)
        return call.status;
    blas_shape(&call, routine, n, 1, 0);
    call.job.alpha = blas_one(&call);
    call.job.a = blas_column(&call, 'x', x, n, incx);
    call.job.c = blas_column(&call, 'y', y, n, incy);
    return blas_run(&call, NULL);
}

static cublasStatus_t reduce(struct blas_call call, enum wire_blas_routine routine, int n,
                             const void *x, int incx, const void *y, int incy, void *result)
{
    if (n < 0 || (incx <= 0 && routine != WIRE_DOT))
        n = 0;
    if (!result)
        blas_refuse(&call, WIRE_BLAS_NULL, "result", 0, 0);
    blas_shape(&call, routine, n, 1, 0);
    call.job.a = blas_column(&call, 'x', x, n, incx);
    call.job.b = blas_column(&call, 'y', y, n, incy);
    call.job.c = blas_column(&call, 'r', result, 1, 1);
    if (routine == WIRE_LARGEST || routine == WIRE_SMALLEST)
        call.job.c.type = WIRE_S32;
    return blas_run(&call, result);
}

cublasStatus_t cublasSaxpy_v2(cublasHandle_t handle, int n, const float *alpha, const float *x,
                              int incx, float *y, int incy)
{
    return add(blas_begin(__func__, handle, WIRE_F32), n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasDaxpy_v2(cublasHandle_t handle, int n, const double *alpha, const double *x,
                              int incx, double *y, int incy)
{
    return add(blas_begin(__func__, handle, WIRE_F64), n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasSscal_v2(cublasHandle_t handle, int n, const float *alpha, float *x, int incx)
{
    return scale(blas_begin(__func__, handle, WIRE_F32), n, alpha, x, incx);
}

cublasStatus_t cublasDscal_v2(cublasHandle_t handle, int n, const double *alpha, double *x,
                              int incx)
{
    return scale(blas_begin(__func__, handle, WIRE_F64), n, alpha, x, incx);
}

cublasStatus_t cublasScopy_v2(cublasHandle_t handle, int n, const float *x, int incx, float *y,
                              int incy)
{
    return move(blas_begin(__func__, handle, WIRE_F32), WIRE_ADD, n, x, incx, y, incy);
}

cublasStatus_t cublasDcopy_v2(cublasHandle_t handle, int n, const double *x, int incx, double *y,
                              int incy)
{
    return move(blas_begin(__func__, handle, WIRE_F64), WIRE_ADD, n, x, incx, y, incy);
}

cublasStatus_t cublasSswap_v2(cublasHandle_t handle, int n, float *x, int incx, float *y, int incy)
{
    return move(blas_begin(__func__, handle, WIRE_F32), WIRE_SWAP, n, x, incx, y, incy);
}

cublasStatus_t cublasDswap_v2(cublasHandle_t handle, int n, double *x, int incx, double *y,
                              int incy)
{
    return move(blas_begin(__func__, handle, WIRE_F64), WIRE_SWAP, n, x, incx, y, incy);
}

cublasStatus_t cublasSdot_v2(cublasHandle_t handle, int n, const float *x, int incx, const float *y,
                             int incy, float *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F32), WIRE_DOT, n, x, incx, y, incy, result);
}

cublasStatus_t cublasDdot_v2(cublasHandle_t handle, int n, const double *x, int incx,
                             const double *y, int incy, double *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F64), WIRE_DOT, n, x, incx, y, incy, result);
}

cublasStatus_t cublasSnrm2_v2(cublasHandle_t handle, int n, const float *x, int incx, float *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F32), WIRE_NORM, n, x, incx, NULL, 0, result);
}

cublasStatus_t cublasDnrm2_v2(cublasHandle_t handle, int n, const double *x, int incx,
                              double *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F64), WIRE_NORM, n, x, incx, NULL, 0, result);
}

cublasStatus_t cublasSasum_v2(cublasHandle_t handle, int n, const float *x, int incx, float *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F32), WIRE_SUM_OF_SIZES, n, x, incx, NULL, 0,
                  result);
}

cublasStatus_t cublasDasum_v2(cublasHandle_t handle, int n, const double *x, int incx,
                              double *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F64), WIRE_SUM_OF_SIZES, n, x, incx, NULL, 0,
                  result);
}

cublasStatus_t cublasIsamax_v2(cublasHandle_t handle, int n, const float *x, int incx, int *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F32), WIRE_LARGEST, n, x, incx, NULL, 0,
                  result);
}

cublasStatus_t cublasIdamax_v2(cublasHandle_t handle, int n, const double *x, int incx, int *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F64), WIRE_LARGEST, n, x, incx, NULL, 0,
                  result);
}

cublasStatus_t cublasIsamin_v2(cublasHandle_t handle, int n, const float *x, int incx, int *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F32), WIRE_SMALLEST, n, x, incx, NULL, 0,
                  result);
}

cublasStatus_t cublasIdamin_v2(cublasHandle_t handle, int n, const double *x, int incx, int *result)
{
    return reduce(blas_begin(__func__, handle, WIRE_F64), WIRE_SMALLEST, n, x, incx, NULL, 0,
                  result);
}
