/* The arithmetic of cuBLAS's routines, on dense matrices in the server's own memory. */
#ifndef CUTOR_RUNTIME_BLAS_MATH_H
#define CUTOR_RUNTIME_BLAS_MATH_H

#include "checker/runtime/standin/wire_blas.h"

#include <stdbool.h>
#include <stddef.h>

/* Column-major, without gaps. A zeroed struct stands for a matrix that was not read. */
struct dense {
    size_t rows, columns;
    double *values;
    uint16_t *marks; /* of the unwritten elements, else 0; NULL when there are none */
};

void dense_init(struct dense *matrix, size_t rows, size_t columns); /* with zeros */
void dense_set_mark(struct dense *matrix, size_t index, uint16_t mark);
void dense_done(struct dense *matrix);

size_t number_size(enum wire_number type);
double number_read(const void *from, enum wire_number type);
void number_write(void *to, enum wire_number type, double value);

/* `product` comes as zeros. */
void dense_multiply(struct dense *product, const struct dense *a, const struct dense *b,
                    bool in_floats);
/* sum += factor * matrix, where `factor` has one element. Does nothing if `matrix` was not read. */
void dense_add(struct dense *sum, const struct dense *factor, const struct dense *matrix);
/* For the routines that give one number. `result` has one element, which comes as zero. */
void dense_reduce(struct dense *result, enum wire_blas_routine routine, const struct dense *x,
                  const struct dense *y);

#endif
