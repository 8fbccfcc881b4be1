/* How many blocks of a launch a multiprocessor of a real card holds at once. */
#ifndef CUTOR_PROFILE_OCCUPANCY_H
#define CUTOR_PROFILE_OCCUPANCY_H

#include "checker/profile/workload.h"

/* Of one block, with what the driver reserves. */
double occupancy_shared_bytes(const struct sim_launch *launch);
struct occupancy occupancy_of(const struct card_data *card, const struct sim_launch *launch);

#endif
