/* Which accesses would hit in L1 and in L2. */
#ifndef CUTOR_PROFILE_CACHES_H
#define CUTOR_PROFILE_CACHES_H

#include <stdbool.h>
#include <stdint.h>

enum { SECTOR_BYTES = 32, LINE_BYTES = 128 };

/* A warp, as the caches see it. */
struct cache_user {
    uint32_t block; /* counts from 1, through all launches */
    uint32_t warp;
    uint32_t progress; /* how many sectors it has brought in */
};

struct caches {
    struct l1_entry *l1;
    struct l2_entry *l2;
    uint32_t fetches; /* into L2 */
    /* The rest is set for each launch. */
    uint32_t first_block;
    uint32_t l1_reach, l2_reach; /* the progress after which a warp's sector has been evicted */
    uint32_t l2_fetches;         /* that fill it */
    bool has_many_waves;
};

enum l1_result { L1_HIT, L1_HIT_OF_OTHER_WARP, L1_MISS };

void caches_init(struct caches *caches);
void caches_done(struct caches *caches);
/* A sector is an address divided by SECTOR_BYTES. */
enum l1_result caches_load_l1(struct caches *caches, struct cache_user *user, uint64_t sector);
/* These give the bytes that move from or to DRAM. */
unsigned caches_load_l2(struct caches *caches, const struct cache_user *user, uint64_t sector);
unsigned caches_store_l2(struct caches *caches, struct cache_user *user, uint64_t sector);

#endif
