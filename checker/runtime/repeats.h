/* Finds a host loop that launches the same work again and again. */
#ifndef CUTOR_RUNTIME_REPEATS_H
#define CUTOR_RUNTIME_REPEATS_H

#include "checker/base/table.h"
#include "checker/runtime/call.h"

/* What a launch costs besides its own warp instructions, in the same unit. */
enum { REPEATS_LAUNCH_COST = 4000 };

struct repeats {
    struct table seen;
    uint64_t count, cost;
};

/* Called after a launch that ran. Stops the program once the repeats have used up their budget. */
void repeats_count(struct repeats *repeats, struct call *call, const struct sim_launch *launch,
                   uint64_t instructions);

#endif
