/* What footprint.c gathers in each part of a launch, and footprint_join.c puts together. */
#ifndef CUTOR_ANALYSIS_FOOTPRINT_H
#define CUTOR_ANALYSIS_FOOTPRINT_H

#include "checker/analysis/digest.h"
#include "checker/analysis/touch.h"

/* What one part has done to one region. The notes on a region are a pointer to this, or NULL. */
struct footprint {
    struct region *region; /* the card's own */
    bool may_be_unwritten;
    bool has_load;               /* which the bitmaps do not show if it was merged with a write */
    struct touch_list recent;    /* of the running block */
    unsigned block_kinds, kinds; /* a bit for each class of access: in the list, in the bitmaps */
    struct bitmap touched[CLASSES];
    struct series_list firsts[CLASSES]; /* the accesses that added a cell to `touched` */
};

/* The notes on a part of a launch. */
struct part_footprints {
    unsigned shift; /* a cell is 1 << shift bytes, no wider than any access of the kernel */
    struct footprint **listed; /* those that have accesses of the running block */
    size_t listed_count;
    struct owner_table owners;
};

static inline struct footprint **footprint_of(const struct region *region)
{
    return region->notes[CHECK_FOOTPRINT];
}

/* The classes of access that another block must not have made to the same cell. */
static inline unsigned footprint_rivals(enum access_class kind)
{
    unsigned all = (1U << CLASSES) - 1;
    return kind == CLASS_WRITE ? all : all & ~(1U << kind);
}

bool footprint_accepts(const struct launch_parts *parts);
void footprint_join(const struct launch_parts *parts);

#endif
