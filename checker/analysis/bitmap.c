/* What is done to whole bitmaps. Each function goes page by page, and skips the absent ones. */
#include "checker/analysis/bitmap.h"

#include "checker/base/alloc.h"

#include <stdlib.h>

void bitmap_init(struct bitmap *bitmap, uint64_t cell_count)
{
    bitmap->page_count = cell_count / BITMAP_PAGE_CELLS + 1;
    bitmap->pages = xcalloc(bitmap->page_count, sizeof *bitmap->pages);
}

void bitmap_done(struct bitmap *bitmap)
{
    for (size_t page = 0; page < bitmap->page_count; page++)
        free(bitmap->pages[page]);
    free(bitmap->pages);
    *bitmap = (struct bitmap){0};
}

uint64_t *bitmap_new_page(struct bitmap *bitmap, size_t page)
{
    return bitmap->pages[page] = xcalloc(BITMAP_PAGE_WORDS, sizeof(uint64_t));
}

bool bitmap_meets(const struct bitmap *a, const struct bitmap *b)
{
    uint64_t both = 0;
    for (size_t page = 0; page < a->page_count && page < b->page_count; page++) {
        const uint64_t *first = a->pages[page];
        const uint64_t *second = b->pages[page];
        for (size_t word = 0; first && second && word < BITMAP_PAGE_WORDS; word++)
            both |= first[word] & second[word];
    }
    return both != 0;
}

bool bitmap_covers(const struct bitmap *whole, const struct bitmap *part)
{
    uint64_t left = 0;
    for (size_t page = 0; page < part->page_count && !left; page++) {
        if (!part->pages[page])
            continue;
        if (page >= whole->page_count || !whole->pages[page])
            return false;
        for (size_t word = 0; word < BITMAP_PAGE_WORDS; word++)
            left |= part->pages[page][word] & ~whole->pages[page][word];
    }
    return !left;
}

void bitmap_move_into(struct bitmap *into, struct bitmap *from)
{
    if (!into->pages) {
        *into = *from;
        *from = (struct bitmap){0};
    }
    for (size_t page = 0; page < from->page_count; page++) {
        uint64_t *restrict to = into->pages[page];
        const uint64_t *restrict words = from->pages[page];
        if (!to) {
            into->pages[page] = from->pages[page];
            from->pages[page] = NULL;
        }
        for (size_t word = 0; to && words && word < BITMAP_PAGE_WORDS; word++)
            to[word] |= words[word];
    }
    bitmap_done(from);
}

/* The first cell from `cell` on that is in the set, or that is not. Else the bitmap's end. */
static uint64_t find(const struct bitmap *bitmap, uint64_t cell, bool is_in_set)
{
    while (cell / BITMAP_PAGE_CELLS < bitmap->page_count) {
        const uint64_t *page = bitmap->pages[cell / BITMAP_PAGE_CELLS];
        if (!page && is_in_set) {
            cell += BITMAP_PAGE_CELLS - cell % BITMAP_PAGE_CELLS;
            continue;
        }
        uint64_t word = page ? page[cell / 64 % BITMAP_PAGE_WORDS] : 0;
        uint64_t wanted = (is_in_set ? word : ~word) >> cell % 64;
        if (wanted)
            return cell + (uint64_t)__builtin_ctzll(wanted);
        cell += 64 - cell % 64;
    }
    return cell;
}

bool bitmap_next_run(const struct bitmap *bitmap, uint64_t *start, uint64_t *end)
{
    *start = find(bitmap, *end, true);
    *end = find(bitmap, *start, false);
    return *start < *end;
}
