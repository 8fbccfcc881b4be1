/* cuBLAS's handles with their settings, and the names of its statuses. */
#include "checker/runtime/standin/blas.h"

#include <stdlib.h>

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    struct blas_call call = {0};
    blas_name(&call, __func__);
    if (!handle)
        return blas_refuse(&call, WIRE_BLAS_NULL, "handle", 0, 0);
    standin_lock();
    cublasHandle_t made = standin_grow(NULL, 0, sizeof *made);
    *made = (struct cublasContext){.older = blas_handles};
    *handle = blas_handles = made;
    standin_unlock();
    return CUBLAS_STATUS_SUCCESS;
}

/* It waits for the device, as NVIDIA's does. */
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    struct blas_call call = blas_begin(__func__, handle, WIRE_F32);
    if (call.status)
        return call.status;
    struct wire_request request = standin_request(WIRE_DEVICE_SYNC, call.name);
    standin_ask(&request, NULL);
    standin_lock();
    cublasHandle_t *link = &blas_handles;
    while (*link != handle)
        link = &(*link)->older;
    *link = handle->older;
    standin_unlock();
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_setting(const char *name, cublasHandle_t handle, bool is_valid,
                                    int mode)
{
    struct blas_call call = blas_begin(name, handle, WIRE_F32);
    return is_valid ? call.status : blas_refuse(&call, WIRE_BLAS_VALUE, "mode", mode, 0);
}

static cublasStatus_t check_query(const char *name, cublasHandle_t handle, const void *result)
{
    struct blas_call call = blas_begin(name, handle, WIRE_F32);
    return result ? call.status : blas_refuse(&call, WIRE_BLAS_NULL, "result", 0, 0);
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    cublasStatus_t status = check_query(__func__, handle, version);
    if (!status)
        *version = CUDART_VERSION / 1000 * 10000;
    return status;
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size)
{
    (void)workspace, (void)size;
    return check_setting(__func__, handle, true, 0);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode)
{
    return check_setting(__func__, handle, (unsigned)mode <= CUBLAS_ATOMICS_ALLOWED, mode);
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream)
{
    cublasStatus_t status = check_setting(__func__, handle, true, 0);
    if (!status)
        handle->stream = stream;
    return status;
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream)
{
    cublasStatus_t status = check_query(__func__, handle, stream);
    if (!status)
        *stream = handle->stream;
    return status;
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode)
{
    cublasStatus_t status =
        check_setting(__func__, handle, (unsigned)mode <= CUBLAS_POINTER_MODE_DEVICE, mode);
    if (!status)
        handle->pointer_mode = mode;
    return status;
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode)
{
    cublasStatus_t status = check_query(__func__, handle, mode);
    if (!status)
        *mode = handle->pointer_mode;
    return status;
}

/* A math mode only allows less precision, and we never use the permission. */
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode)
{
    unsigned basic = mode & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    cublasStatus_t status =
        check_setting(__func__, handle, basic <= CUBLAS_FP32_EMULATED_BF16X9_MATH, mode);
    if (!status)
        handle->math_mode = mode;
    return status;
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode)
{
    cublasStatus_t status = check_query(__func__, handle, mode);
    if (!status)
        *mode = handle->math_mode;
    return status;
}

#define STATUS(name, text) [name] = {#name, text}

static const char *describe(cublasStatus_t status, int part)
{
    static const char *const statuses[][2] = {
        STATUS(CUBLAS_STATUS_SUCCESS, "success"),
        STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the library was not initialized"),
        STATUS(CUBLAS_STATUS_ALLOC_FAILED, "the resource allocation failed"),
        STATUS(CUBLAS_STATUS_INVALID_VALUE,
               "an unsupported value or parameter was passed to the function"),
        STATUS(CUBLAS_STATUS_ARCH_MISMATCH,
               "the function requires an architectural feature absent from the device"),
        STATUS(CUBLAS_STATUS_MAPPING_ERROR, "an access to GPU memory space failed"),
        STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the function failed to launch on the GPU"),
        STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "an internal operation failed"),
        STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "the requested functionality is not supported"),
        STATUS(CUBLAS_STATUS_LICENSE_ERROR, "the license check failed"),
    };
    bool is_known = (unsigned)status <= CUBLAS_STATUS_LICENSE_ERROR && statuses[status][part];
    return is_known ? statuses[status][part] : "unrecognized status";
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return describe(status, 0);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return describe(status, 1);
}
