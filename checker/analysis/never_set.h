/* Pinned and managed memory that a kernel updates before anything has given it a value. */
#ifndef CUTOR_ANALYSIS_NEVER_SET_H
#define CUTOR_ANALYSIS_NEVER_SET_H

#include "checker/analysis/checks.h"

/* After sim_map: a flag for each of the first `count` bytes, which is 1 until the host stores
 * there. The flags stay the caller's, and any values are safe. */
void never_set_share(struct sim *sim, uint64_t address, uint8_t *flags, uint32_t count);

#endif
