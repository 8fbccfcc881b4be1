/* How a warp's addresses lie, from one vector pass: enough to price the usual patterns. */
#ifndef CUTOR_ANALYSIS_SPREAD_H
#define CUTOR_ANALYSIS_SPREAD_H

#include <stdbool.h>
#include <stdint.h>

/* All in units of 2^shift bytes. */
struct spread {
    uint32_t span;     /* from the lowest unit to the highest */
    uint8_t residues;  /* how many different units there are modulo 32 */
    uint8_t runs;      /* of neighbours in one unit: never fewer than the different units */
    bool is_ascending; /* no lane is below the one before, and none between them is idle */
};

/* `lanes` is not 0. */
struct spread spread_of(const uint32_t offset[32], uint32_t lanes, unsigned shift);
/* How many different units the lanes touch, however they lie. `lanes` is not 0. */
unsigned spread_distinct(const uint32_t offset[32], uint32_t lanes, unsigned shift);

#endif
