/* What tensor-core instructions share. A fragment is the registers in which a
 * warp holds one matrix. It is a number of 8 x 8 blocks; alu/matrix.h shows one. */
#ifndef CUTOR_DECODE_FRAGMENT_H
#define CUTOR_DECODE_FRAGMENT_H

#include "checker/alu/matrix.h"
#include "checker/decode/lower.h"

enum { FRAGMENT_MOST_REGISTERS = 8 };

struct matrix_shape {
    unsigned m, n, k;
};

enum fragment_role { FRAGMENT_A, FRAGMENT_B, FRAGMENT_SUM };

/* A line is the row or column that one group of four lanes holds. */
struct fragment {
    enum matrix_type type;
    enum lane_shape shape;
    bool lines_are_rows;
    unsigned run;      /* the neighbouring elements of a line that one lane holds in a block */
    unsigned lines;    /* in blocks */
    unsigned length;   /* of a line, in blocks */
    unsigned per_lane; /* the registers of one block */
    unsigned paired;   /* so many blocks of lines follow each other before the lines go on */
};

/* False, after refusing the instruction, when it names no shape that we have. */
bool lower_take_matrix_shape(struct lowering *lowering, struct matrix_shape *shape);
/* Takes the types in the order in which they are written, at most four. Gives their number. */
unsigned lower_take_matrix_types(struct lowering *lowering, enum matrix_type types[4]);
/* False, after refusing the instruction, when the type does not go with the shape. */
bool fragment_init(struct fragment *fragment, struct lowering *lowering, enum fragment_role role,
                   struct matrix_shape shape, enum matrix_type type);
unsigned fragment_register_count(const struct fragment *fragment);
/* The first register of the block that starts at line 8 * `line`, and is number `along` in it. */
unsigned fragment_register(const struct fragment *fragment, unsigned line, unsigned along);
void fragment_read(struct lowering *lowering, const struct fragment *fragment, size_t operand,
                   uint32_t values[FRAGMENT_MOST_REGISTERS]);
/* An operand with more registers than the fragment needs gets the values again. */
void fragment_write(struct lowering *lowering, const struct fragment *fragment, size_t operand,
                    const uint32_t values[FRAGMENT_MOST_REGISTERS]);
/* Waits for all 32 lanes, and orders their accesses as __syncwarp does. */
void lower_meet_whole_warp(struct lowering *lowering);

#endif
