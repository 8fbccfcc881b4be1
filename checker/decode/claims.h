/* Finds the races in which every order gives the same result; see claims.c. */
#ifndef CUTOR_DECODE_CLAIMS_H
#define CUTOR_DECODE_CLAIMS_H

#include "checker/decode/numbering.h"

/* A plain load whose value decides a branch. */
struct tested_load {
    struct op *load;
    const struct op *test; /* the comparison */
    uint32_t branch_block;
    bool escapes; /* the value is used in some other way too */
};

/* Gives OP_CLAIMS to the loads, stores and atomics that take part. */
void claims_mark(struct numbering *numbering, const struct tested_load *loads, size_t count);

#endif
