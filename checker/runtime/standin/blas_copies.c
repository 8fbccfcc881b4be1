/* cuBLAS's copies between the host and the device, which are the runtime's 2-D copies. */
#include "checker/runtime/standin/blas.h"

struct way {
    enum cudaMemcpyKind kind;
    cudaStream_t stream;
    unsigned flags;
};

static void check_least(struct blas_call *call, const char *argument, int value, int least)
{
    if (value < least)
        blas_refuse(call, WIRE_BLAS_VALUE, argument, value, 0);
}

static cublasStatus_t copy(const struct blas_call *call, size_t size, int rows, int columns,
                           const void *from, int from_step, void *to, int to_step, struct way way)
{
    if (call->status)
        return call->status;
    cudaError_t error =
        standin_copy_rows(call->name, to, size * (size_t)to_step, from, size * (size_t)from_step,
                          size * (size_t)rows, (size_t)columns, way.kind, way.stream, way.flags);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t copy_vector(const char *name, int n, int size, const void *x, int incx,
                                  void *y, int incy, struct way way)
{
    struct blas_call call = {0};
    blas_name(&call, name);
    check_least(&call, "elemSize", size, 1);
    check_least(&call, "incx", incx, 1);
    check_least(&call, "incy", incy, 1);
    if (incx == 1 && incy == 1)
        return copy(&call, (size_t)size, n, 1, x, n, y, n, way);
    return copy(&call, (size_t)size, 1, n, x, incx, y, incy, way);
}

static cublasStatus_t copy_matrix(const char *name, int rows, int columns, int size, const void *a,
                                  int lda, void *b, int ldb, struct way way)
{
    struct blas_call call = {0};
    blas_name(&call, name);
    check_least(&call, "rows", rows, 0);
    check_least(&call, "cols", columns, 0);
    check_least(&call, "elemSize", size, 1);
    check_least(&call, "lda", lda, 1);
    check_least(&call, "ldb", ldb, 1);
    return copy(&call, (size_t)size, rows, columns, a, lda, b, ldb, way);
}

cublasStatus_t cublasSetVector(int n, int size, const void *x, int incx, void *y, int incy)
{
    return copy_vector(__func__, n, size, x, incx, y, incy,
                       (struct way){cudaMemcpyHostToDevice, NULL, 0});
}

cublasStatus_t cublasSetVectorAsync(int n, int size, const void *x, int incx, void *y, int incy,
                                    cudaStream_t stream)
{
    return copy_vector(__func__, n, size, x, incx, y, incy,
                       (struct way){cudaMemcpyHostToDevice, stream, WIRE_ASYNC});
}

cublasStatus_t cublasGetVector(int n, int size, const void *x, int incx, void *y, int incy)
{
    return copy_vector(__func__, n, size, x, incx, y, incy,
                       (struct way){cudaMemcpyDeviceToHost, NULL, 0});
}

cublasStatus_t cublasGetVectorAsync(int n, int size, const void *x, int incx, void *y, int incy,
                                    cudaStream_t stream)
{
    return copy_vector(__func__, n, size, x, incx, y, incy,
                       (struct way){cudaMemcpyDeviceToHost, stream, WIRE_ASYNC});
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *A, int lda, void *B,
                               int ldb)
{
    return copy_matrix(__func__, rows, columns, size, A, lda, B, ldb,
                       (struct way){cudaMemcpyHostToDevice, NULL, 0});
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void *A, int lda,
                                    void *B, int ldb, cudaStream_t stream)
{
    return copy_matrix(__func__, rows, columns, size, A, lda, B, ldb,
                       (struct way){cudaMemcpyHostToDevice, stream, WIRE_ASYNC});
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *A, int lda, void *B,
                               int ldb)
{
    return copy_matrix(__func__, rows, columns, size, A, lda, B, ldb,
                       (struct way){cudaMemcpyDeviceToHost, NULL, 0});
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void *A, int lda,
                                    void *B, int ldb, cudaStream_t stream)
{
    return copy_matrix(__func__, rows, columns, size, A, lda, B, ldb,
                       (struct way){cudaMemcpyDeviceToHost, stream, WIRE_ASYNC});
}
