/* The accesses that one block has made to one region of global memory, as footprint.c lists them.
 */
#ifndef CUTOR_ANALYSIS_TOUCH_H
#define CUTOR_ANALYSIS_TOUCH_H

#include "checker/analysis/shadow.h"

struct touch {
    const struct pattern *pattern;
    uint32_t lowest; /* offset; without a pattern, an index into the list's offsets */
    uint32_t op, lanes;
    uint32_t epoch; /* the time of the block's latest barrier */
    uint8_t warp, width;
    uint8_t kind; /* an enum access_class */
    bool reads;   /* also true for a write whose threads had read the same bytes */
};

struct touch_list {
    struct touch *items;
    uint32_t (*offsets)[32];
    size_t count, capacity, offset_count, offset_capacity;
};

static inline uint32_t touch_offset(const struct touch_list *list, const struct touch *touch,
                                    uint32_t lane)
{
    const struct pattern *pattern = touch->pattern;
    return pattern ? touch->lowest + pattern->below + pattern->steps[lane]
                   : list->offsets[touch->lowest][lane];
}

/* Scratch space for the function below. A zeroed struct is ready for use. */
struct owner_table {
    struct owner_row *rows;
    size_t capacity, count;
    uint32_t stamp;
};

/* owners.c. Whether every cell that is written between two barriers is touched there by one thread
 * only. A cell is 1 << shift bytes, no wider than any of the accesses, of which none is atomic. */
bool owners_are_single(struct owner_table *owners, const struct touch_list *list, unsigned shift);
void owners_done(struct owner_table *owners);

#endif
