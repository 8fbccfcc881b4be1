/* What one warp's access costs in shared memory, L1, L2 and DRAM. */
#ifndef CUTOR_PROFILE_TRAFFIC_H
#define CUTOR_PROFILE_TRAFFIC_H

#include "checker/machine/access.h"
#include "checker/profile/caches.h"
#include "checker/profile/workload.h"

struct traffic {
    const struct card_data *card;
    struct caches *caches;
    struct workload *workload;
    struct cache_user *user;
    enum stage stage;
};

/* Adds the access to the workload, and gives its latency. */
struct moment traffic_add(const struct traffic *traffic, const struct warp_access *access);

#endif
