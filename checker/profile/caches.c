/* The simulator runs one warp after another, while a card runs thousands side by side. So the order
 * of our accesses says little about what a cache still holds. We take all resident warps to move at
 * the same pace: while one warp brings in a sector, so does each of the others. A sector is still
 * cached if its warp has since brought in less than its share of the cache. Between blocks, L2
 * keeps what was used lately. Every launch starts with empty caches. */
#include "checker/profile/caches.h"

#include "checker/base/alloc.h"

#include <stdlib.h>

/* DRAM is read two sectors at a time. */
enum { ENTRIES = 1 << 20, FETCH_SECTORS = 2, FEWEST_SHARERS = 4 };

struct l1_entry {
    uint64_t sector;
    struct cache_user user;
    uint32_t blocks; /* that have loaded it */
};

struct l2_entry {
    uint64_t pair;
    uint32_t block, progress, fetches;
    uint8_t valid, dirty; /* a bit for each sector */
};

void caches_init(struct caches *caches)
{
    *caches = (struct caches){.l1 = xcalloc(ENTRIES, sizeof *caches->l1),
                              .l2 = xcalloc(ENTRIES, sizeof *caches->l2)};
}

void caches_done(struct caches *caches)
{
    free(caches->l1);
    free(caches->l2);
}

/* Neighbours stay together, but strides of a power of two do not collide. */
static size_t slot_of(uint64_t number)
{
    return (number + ((number >> 6) * 0x9E3779B97F4A7C15ULL >> 40)) % ENTRIES;
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return a > b ? a - b : b - a;
}

enum l1_result caches_load_l1(struct caches *caches, struct cache_user *user, uint64_t sector)
{
    struct l1_entry *entry = &caches->l1[slot_of(sector)];
    if (entry->sector != sector || entry->user.block < caches->first_block)
        *entry = (struct l1_entry){.sector = sector};
    enum l1_result result = L1_MISS;
    if (entry->user.block != user->block) {
        /* A small table that most blocks read stays in the L1 of every multiprocessor. */
        bool is_common = entry->blocks >= FEWEST_SHARERS &&
                         2 * entry->blocks > user->block - caches->first_block;
        if (is_common && caches->has_many_waves && user->progress < caches->l1_reach)
            result = L1_HIT;
        entry->blocks++;
    } else if (distance(entry->user.progress, user->progress) <= caches->l1_reach) {
        result = entry->user.warp == user->warp ? L1_HIT : L1_HIT_OF_OTHER_WARP;
    }
    user->progress += result != L1_HIT;
    entry->user = *user;
    return result;
}

static struct l2_entry *use_l2(struct caches *caches, const struct cache_user *user, uint64_t pair)
{
    struct l2_entry *entry = &caches->l2[slot_of(pair)];
    bool is_recent = entry->block == user->block
                         ? distance(entry->progress, user->progress) <= caches->l2_reach
                         : caches->fetches - entry->fetches <= caches->l2_fetches;
    if (entry->pair != pair || entry->block < caches->first_block || !is_recent) {
        *entry = (struct l2_entry){.pair = pair};
        caches->fetches += FETCH_SECTORS;
    }
    entry->block = user->block;
    entry->progress = user->progress;
    entry->fetches = caches->fetches;
    return entry;
}

unsigned caches_load_l2(struct caches *caches, const struct cache_user *user, uint64_t sector)
{
    struct l2_entry *entry = use_l2(caches, user, sector / FETCH_SECTORS);
    if ((entry->valid | entry->dirty) >> sector % FETCH_SECTORS & 1)
        return 0;
    entry->valid = UINT8_MAX;
    return FETCH_SECTORS * SECTOR_BYTES;
}

unsigned caches_store_l2(struct caches *caches, struct cache_user *user, uint64_t sector)
{
    struct l2_entry *entry = use_l2(caches, user, sector / FETCH_SECTORS);
    uint8_t bit = 1U << sector % FETCH_SECTORS;
    if (entry->dirty & bit)
        return 0;
    entry->dirty |= bit;
    user->progress++;
    return SECTOR_BYTES;
}
