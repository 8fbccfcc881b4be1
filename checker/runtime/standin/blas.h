/* One cuBLAS call while its arguments are checked and turned into a job for the server. The first
 * refusal stands, and every later step then does nothing. */
#ifndef CUTOR_RUNTIME_STANDIN_BLAS_H
#define CUTOR_RUNTIME_STANDIN_BLAS_H

#include "checker/runtime/standin/cublas_v2.h"
#include "checker/runtime/standin/standin.h"

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
    struct cublasContext *older;
};

struct blas_call {
    char name[WIRE_CALL_BYTES];
    cublasHandle_t handle;
    cublasStatus_t status;
    enum wire_number input_type, output_type;
    struct wire_blas job;
};

/* The live handles, newest first. Hold the stand-in's lock. */
extern struct cublasContext *blas_handles;

/* Takes the name as programs write it, without "_v2". */
void blas_name(struct blas_call *call, const char *name);
/* Checks the handle. All the call's numbers have this type. */
struct blas_call blas_begin(const char *name, cublasHandle_t handle, enum wire_number type);
cublasStatus_t blas_refuse(struct blas_call *call, enum wire_blas_reason reason,
                           const char *argument, int64_t value, int64_t least);
void blas_check_sizes(struct blas_call *call, int m, int n, int k);
void blas_shape(struct blas_call *call, enum wire_blas_routine routine, int m, int n, int k);
struct wire_scalar blas_scalar(struct blas_call *call, const char *argument, const void *pointer);
/* For a call on floats or doubles. */
struct wire_scalar blas_one(const struct blas_call *call);
/* With a negative step, a vector starts at its far end. */
struct wire_matrix blas_column(const struct blas_call *call, char name, const void *pointer,
                               int count, int step);
/* A column-major matrix, which has so many rows and columns after `operation`. */
struct wire_matrix blas_matrix(struct blas_call *call, char name, const void *pointer, int leading,
                               cublasOperation_t operation, int rows, int columns);
/* `result` is NULL unless the routine gives one number. */
cublasStatus_t blas_run(struct blas_call *call, void *result);

#endif
