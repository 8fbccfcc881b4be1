/* A set of the cells of one region, a bit for each. It takes memory only for the pages of it in
 * which a bit is set, so a launch that touches little of a large array pays little. */
#ifndef CUTOR_ANALYSIS_BITMAP_H
#define CUTOR_ANALYSIS_BITMAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BITMAP_PAGE_WORDS = 512, BITMAP_PAGE_CELLS = 64 * BITMAP_PAGE_WORDS };

/* A zeroed struct is an empty set with room for no cell. */
struct bitmap {
    uint64_t **pages;
    size_t page_count;
};

/* From 1 to 64 cells, all within one word of a bitmap. */
struct cells {
    uint32_t word;
    uint64_t bits;
};

/* Takes the first of `count` cells that lie in one word, and leaves the rest. */
static inline struct cells cells_take(uint32_t *first, uint32_t *count)
{
    uint32_t place = *first % 64;
    uint32_t taken = *count < 64 - place ? *count : 64 - place;
    struct cells cells = {*first / 64, UINT64_MAX >> (64 - taken) << place};
    *first += taken;
    *count -= taken;
    return cells;
}

void bitmap_init(struct bitmap *bitmap, uint64_t cell_count);
void bitmap_done(struct bitmap *bitmap);
uint64_t *bitmap_new_page(struct bitmap *bitmap, size_t page);

/* Those of the cells that are in the set. The bitmap must have room for them. */
static inline uint64_t bitmap_test(const struct bitmap *bitmap, struct cells cells)
{
    const uint64_t *page = bitmap->pages[cells.word / BITMAP_PAGE_WORDS];
    return page ? page[cells.word % BITMAP_PAGE_WORDS] & cells.bits : 0;
}

/* Gives those of the cells that were in the set already. */
static inline uint64_t bitmap_add(struct bitmap *bitmap, struct cells cells)
{
    uint64_t *page = bitmap->pages[cells.word / BITMAP_PAGE_WORDS];
    if (!page)
        page = bitmap_new_page(bitmap, cells.word / BITMAP_PAGE_WORDS);
    uint64_t old = page[cells.word % BITMAP_PAGE_WORDS];
    page[cells.word % BITMAP_PAGE_WORDS] = old | cells.bits;
    return old & cells.bits;
}

/* Adds the cells that are not in the set, and removes those that are, which it gives. */
static inline uint64_t bitmap_toggle(struct bitmap *bitmap, struct cells cells)
{
    uint64_t old = bitmap_add(bitmap, cells);
    bitmap->pages[cells.word / BITMAP_PAGE_WORDS][cells.word % BITMAP_PAGE_WORDS] ^= old;
    return old;
}

/* Of two sets over the same cells. Either may be a zeroed struct. */
bool bitmap_meets(const struct bitmap *a, const struct bitmap *b);
bool bitmap_covers(const struct bitmap *whole, const struct bitmap *part);
/* Leaves `from` zeroed. */
void bitmap_move_into(struct bitmap *into, struct bitmap *from);

/* Finds the first run of cells in the set at or after `*end`. False when there is none. */
bool bitmap_next_run(const struct bitmap *bitmap, uint64_t *start, uint64_t *end);

#endif
