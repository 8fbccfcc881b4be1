/* The steps that all cuBLAS calls are made of. */
#include "checker/runtime/standin/blas.h"

#include "checker/runtime/standin/marks.h"

#include <string.h>

struct cublasContext *blas_handles;

static size_t size_of(enum wire_number type)
{
    return type == WIRE_S8 ? 1 : type <= WIRE_BF16 ? 2 : type == WIRE_F64 ? 8 : 4;
}

void blas_name(struct blas_call *call, const char *name)
{
    memcpy(call->name, name, strcspn(name, "_"));
}

struct blas_call blas_begin(const char *name, cublasHandle_t handle, enum wire_number type)
{
    struct blas_call call = {.input_type = type, .output_type = type, .job.scalar_type = type};
    blas_name(&call, name);
    standin_lock();
    call.handle = blas_handles;
    while (call.handle && call.handle != handle)
        call.handle = call.handle->older;
    standin_unlock();
    if (!call.handle)
        blas_refuse(&call, WIRE_BLAS_HANDLE, "", 0, 0);
    return call;
}

cublasStatus_t blas_refuse(struct blas_call *call, enum wire_blas_reason reason,
                           const char *argument, int64_t value, int64_t least)
{
    if (call->status)
        return call->status;
    struct wire_request request = standin_request(WIRE_BLAS_REFUSE, call->name);
    struct wire_reply reply;
    request.blas_refusal = (struct wire_blas_refusal){reason, value, .least = least};
    memcpy(request.blas_refusal.argument, argument, strlen(argument));
    bool has_faulted = standin_ask(&request, &reply);
    call->status = has_faulted ? CUBLAS_STATUS_EXECUTION_FAILED : (cublasStatus_t)reply.value[0];
    return call->status;
}

void blas_check_sizes(struct blas_call *call, int m, int n, int k)
{
    if (m < 0)
        blas_refuse(call, WIRE_BLAS_VALUE, "m", m, 0);
    if (n < 0)
        blas_refuse(call, WIRE_BLAS_VALUE, "n", n, 0);
    if (k < 0)
        blas_refuse(call, WIRE_BLAS_VALUE, "k", k, 0);
}

void blas_shape(struct blas_call *call, enum wire_blas_routine routine, int m, int n, int k)
{
    call->job.routine = routine;
    call->job.m = (uint32_t)m;
    call->job.n = (uint32_t)n;
    call->job.k = (uint32_t)k;
    call->job.batches = 1;
}

/* In the host's pointer mode a device pointer crashes here, as it does in NVIDIA's library. */
struct wire_scalar blas_scalar(struct blas_call *call, const char *argument, const void *pointer)
{
    struct wire_scalar scalar = {0};
    if (!pointer)
        blas_refuse(call, WIRE_BLAS_NULL, argument, 0, 0);
    if (call->status)
        return scalar;
    if (call->handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
        scalar.address = (uintptr_t)pointer;
    } else {
        standin_use_value(pointer, size_of(call->job.scalar_type));
        marks_plain_move(&scalar.bits, pointer, size_of(call->job.scalar_type));
    }
    return scalar;
}

struct wire_scalar blas_one(const struct blas_call *call)
{
    return (struct wire_scalar){.bits =
                                    call->input_type == WIRE_F64 ? 0x3ffULL << 52 : 0x7fULL << 23};
}

struct wire_matrix blas_column(const struct blas_call *call, char name, const void *pointer,
                               int count, int step)
{
    uint64_t skipped = step < 0 && count > 0 ? (uint64_t)(count - 1) * -(uint64_t)step : 0;
    return (struct wire_matrix){(uintptr_t)pointer + skipped * size_of(call->input_type),
                                .row_step = step, .type = call->input_type, .name = name};
}

struct wire_matrix blas_matrix(struct blas_call *call, char name, const void *pointer, int leading,
                               cublasOperation_t operation, int rows, int columns)
{
    bool is_transposed = operation != CUBLAS_OP_N;
    int stored_rows = is_transposed ? columns : rows;
    if ((unsigned)operation > CUBLAS_OP_C)
        blas_refuse(call, WIRE_BLAS_VALUE, name == 'A' ? "transa" : "transb", operation, 0);
    if (leading < 1 || leading < stored_rows)
        blas_refuse(call, WIRE_BLAS_LEADING,
                    name == 'A'   ? "lda"
                    : name == 'B' ? "ldb"
                                  : "ldc",
                    leading, stored_rows ? stored_rows : 1);
    return (struct wire_matrix){(uintptr_t)pointer, .row_step = is_transposed ? leading : 1,
                                .column_step = is_transposed ? 1 : leading,
                                .type = call->input_type, .name = name};
}

cudaError_t standin_send_blas(const struct wire_request *request, struct wire_reply *reply)
{
    standin_lock();
    standin_mirror_registered(false);
    cudaError_t error = standin_submit(request, NULL, 0, reply);
    standin_mirror_registered(true);
    standin_unlock();
    return error;
}

cublasStatus_t blas_run(struct blas_call *call, void *result)
{
    if (call->status)
        return call->status;
    bool waits = result && call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    struct wire_request request = standin_request(WIRE_BLAS, call->name);
    struct wire_reply reply;
    request.blas = call->job;
    request.blas.stream = standin_stream(call->handle->stream);
    request.blas.flags |= waits ? WIRE_RESULT_TO_HOST : 0;
    if (standin_send_blas(&request, &reply))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    if (waits)
        marks_move(result, &reply.value[0], size_of(call->job.c.type));
    return CUBLAS_STATUS_SUCCESS;
}
