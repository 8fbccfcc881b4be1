/* cuBLAS's calls, which the server computes itself. */
#ifndef CUTOR_RUNTIME_BLAS_H
#define CUTOR_RUNTIME_BLAS_H

#include "checker/runtime/memory.h"

struct blas {
    struct memory *memory;
    uint64_t spent; /* see blas_memory.h */
};

void blas_answer(struct blas *blas, struct call *call);
/* Gives the cublasStatus_t as the reply's value. cudaGetLastError never hears of it. */
void blas_answer_refusal(struct call *call);

#endif
