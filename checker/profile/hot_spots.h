/* Atomics on one place in global memory take turns, so the busiest place can set a launch's time.
 */
#ifndef CUTOR_PROFILE_HOT_SPOTS_H
#define CUTOR_PROFILE_HOT_SPOTS_H

#include "checker/profile/card_data.h"
#include "checker/profile/sample.h"

/* Places of three sizes are counted: a sector, a line and a kilobyte. */
enum { HOT_SPOT_SIZES = 3, HOT_SPOT_SLOTS = 1024 };

struct hot_spots {
    struct hot_spot {
        uint64_t place;
        double cycles, spread_cycles; /* the second are those of STAGE_SPREAD */
        uint32_t spread_blocks, last_block;
    } spots[HOT_SPOT_SIZES][HOT_SPOT_SLOTS];
};

/* One warp's atomic on one sector. It takes a turn for each lane at its busiest address. */
struct atomic_request {
    uint64_t sector;
    unsigned turns;
    bool is_float;
    uint32_t block;
    enum stage stage;
};

void hot_spots_add(struct hot_spots *spots, const struct card_data *card,
                   struct atomic_request request);
/* The cycles of the busiest place, over the whole launch. */
double hot_spots_cycles(const struct hot_spots *spots, const struct sample *sample);

#endif
