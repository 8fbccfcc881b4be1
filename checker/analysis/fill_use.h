/* A question that the runtime asks about a buffer which cudaMemset has filled. */
#ifndef CUTOR_ANALYSIS_FILL_USE_H
#define CUTOR_ANALYSIS_FILL_USE_H

#include <stdint.h>

struct sim;

enum fill_use {
    FILL_NOT_PASSED, /* no parameter points to the buffer */
    FILL_HARMLESS,
    FILL_READ_AS_INTEGERS, /* of four bytes or more */
    FILL_READ_AS_FLOATS,
};

/* What the latest launch did with the allocation at `address`, by the type of its parameter. */
enum fill_use fill_use_by_latest_launch(const struct sim *sim, uint64_t address);

#endif
