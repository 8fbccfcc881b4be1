/* Moving the matrices of a cuBLAS call between the simulated card and the server. */
#ifndef CUTOR_RUNTIME_BLAS_MEMORY_H
#define CUTOR_RUNTIME_BLAS_MEMORY_H

#include "checker/runtime/blas_math.h"
#include "checker/runtime/memory.h"

/* One call, while it runs. */
struct blas_work {
    struct call *call;
    struct memory *memory;
    struct sim_call queued;
    uint64_t *spent; /* by all calls so far, in multiplications */
    bool has_failed; /* a finding says why, and every later step does nothing */
};

/* A matrix in device memory. */
struct operand {
    struct wire_matrix place;
    uint32_t rows, columns;
    const char *name; /* as in cuBLAS's manual */
};

/* False when the program has used up what we simulate for it. */
bool blas_spend(struct blas_work *work, uint64_t count, uint64_t cost);
/* Whether all of it lies in one allocation that the card can reach, and is not too large for us. */
bool blas_check(struct blas_work *work, const struct operand *operand);
/* Leaves `to`, which comes zeroed, as it is after a failure. */
void blas_read(struct blas_work *work, const struct operand *operand, struct dense *to);
void blas_write(struct blas_work *work, const struct operand *operand, const struct dense *from);
/* Entry `index` of a table of pointers on the device. */
uint64_t blas_read_pointer(struct blas_work *work, const struct operand *table, uint32_t index);

#endif
