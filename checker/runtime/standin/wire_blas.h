/* The part of the wire that is about cuBLAS. The stand-in checks a call's arguments, and reduces it
 * to one of a few routines on matrices with any steps. A vector is a matrix of one row or column.
 */
#ifndef CUTOR_RUNTIME_STANDIN_WIRE_BLAS_H
#define CUTOR_RUNTIME_STANDIN_WIRE_BLAS_H

#include <stdint.h>

enum wire_blas_routine {
    WIRE_MULTIPLY, /* c = alpha * a * b + beta * c */
    WIRE_ADD,      /* c = alpha * a + beta * b */
    WIRE_SWAP,     /* a and c */
    /* These give one number: in c, or with WIRE_RESULT_TO_HOST as the bits of the reply's value. */
    WIRE_DOT, /* of a and b */
    WIRE_NORM,
    WIRE_SUM_OF_SIZES,
    WIRE_LARGEST,
    WIRE_SMALLEST,
    WIRE_BLAS_ROUTINE_COUNT,
};

enum wire_number { WIRE_F16, WIRE_BF16, WIRE_F32, WIRE_F64, WIRE_S8, WIRE_S32, WIRE_NUMBER_COUNT };

enum wire_blas_flag {
    WIRE_RESULT_TO_HOST = 1 << 0,
    WIRE_POINTER_TABLES = 1 << 1, /* each matrix's address is that of a table, with one per batch */
};

/* Steps count elements. The address is that of the element in row 0 and column 0. */
struct wire_matrix {
    uint64_t address;
    int64_t batch_step;
    int32_t row_step, column_step;
    uint8_t type;
    char name; /* as in cuBLAS's manual: 'A' or 'x' */
};

struct wire_scalar {
    uint64_t address; /* on the device; 0 when the value is here */
    uint64_t bits;    /* of the value */
};

/* c has m rows and n columns. So have a and b, except in a product, which runs over k. */
struct wire_blas {
    struct wire_matrix a, b, c;
    struct wire_scalar alpha, beta;
    uint64_t stream;
    uint32_t m, n, k, batches;
    uint8_t routine, flags;
    uint8_t scalar_type; /* also says in which precision to compute */
};

enum wire_blas_reason {
    WIRE_BLAS_HANDLE,
    WIRE_BLAS_NULL,
    WIRE_BLAS_VALUE,
    WIRE_BLAS_LEADING, /* comes with the least that it may be */
    WIRE_BLAS_TYPES,
    WIRE_BLAS_BYTE_ROWS,
    WIRE_BLAS_IN_PLACE,
    WIRE_BLAS_REASON_COUNT,
};

struct wire_blas_refusal {
    uint64_t reason;
    int64_t value, least;
    char argument[16];
};

#endif
