/* What the sampled blocks of a launch have asked of each part of the card. */
#ifndef CUTOR_PROFILE_WORKLOAD_H
#define CUTOR_PROFILE_WORKLOAD_H

#include "checker/profile/hot_spots.h"
#include "checker/profile/instruction.h"

enum measure {
    MEASURE_RUNS, /* by a warp */
    MEASURE_LANES,
    MEASURE_L1_CYCLES,
    MEASURE_L1_IDEAL_CYCLES, /* without bank conflicts, and with neighbouring addresses */
    MEASURE_WANTED_BYTES,    /* of global memory, by the lanes */
    MEASURE_L2_BYTES,
    MEASURE_L2_CYCLES,
    MEASURE_DRAM_BYTES,
    MEASURE_ATOMIC_CYCLES,
    MEASURE_DELAY, /* the cycles until its result is there */
    MEASURE_COUNT
};

struct op_work {
    struct instruction instruction;
    double measures[STAGE_COUNT][MEASURE_COUNT];
    uint64_t buffer, buffer_bytes; /* the address and size of the global memory that it last used */
    /* ptxas joins accesses to neighbouring words of shared memory into the first of them. */
    uint32_t shared_width; /* 0 until it has run */
    bool is_joined;
};

/* Whether a load waits for L2 or for DRAM is known only when the whole launch has been seen. So
 * each warp keeps two times: one as if L2 had everything, and one as if it had nothing. */
struct moment {
    double warm, cold;
};

struct occupancy {
    uint32_t registers, blocks; /* of a thread, and on a multiprocessor */
    enum speedup remedy;        /* for what limits the blocks */
    double waves;
};

/* The estimator's notes on a launch. */
struct workload {
    struct sample sample;
    struct occupancy occupancy;
    struct op_work *ops;
    struct hot_spots *hot_spots;            /* NULL until there is an atomic */
    struct moment block_times[STAGE_COUNT]; /* added up, for blocks that have the card alone */
    struct moment longest_block;
    uint32_t caveats;
};

#endif
