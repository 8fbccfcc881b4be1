/* What a tensor core computes. Every shape of `mma` and `wmma` is made of 8 x 8 blocks of results.
 *
 * A warp holds a block as eight groups of four lanes. Group g has row g of A, column g of B and
 * row g of C and D. Its four lanes share out that row or column in order. A row of A or a column of
 * B fills one register of each lane, or two, and then the second continues the first. */
#ifndef CUTOR_ALU_MATRIX_H
#define CUTOR_ALU_MATRIX_H

#include <stdbool.h>
#include <stdint.h>

enum matrix_type {
    MATRIX_F16,
    MATRIX_BF16,
    MATRIX_TF32,
    MATRIX_F32,
    MATRIX_F64,
    MATRIX_S4,
    MATRIX_U4,
    MATRIX_S8,
    MATRIX_U8,
    MATRIX_S32,
};

union matrix_mode {
    uint32_t bits;
    struct {
        unsigned a : 4, b : 4, c : 4, d : 4; /* each an enum matrix_type */
        unsigned depth : 2;                  /* the registers of A, and of B: 1 or 2 */
        bool saturates : 1;
    };
};

/* Each pointer is a register. A lane's two elements of C or D are in two registers, unless they are
 * f16 and share the first. */
struct matrix_block {
    const void *a[2], *b[2], *c[2];
    void *d[2];
};

unsigned matrix_type_bits(enum matrix_type type);
/* D = A * B + C */
void matrix_multiply(const struct matrix_block *block, union matrix_mode mode);
/* Transposes a block of 16-bit elements. */
void matrix_transpose(uint32_t *restrict to, const uint32_t *from);

#endif
