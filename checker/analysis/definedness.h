/* Which bytes of a region are unwritten, and the marks of the unwritten values stored in it. */
#ifndef CUTOR_ANALYSIS_DEFINEDNESS_H
#define CUTOR_ANALYSIS_DEFINEDNESS_H

#include "checker/analysis/checks.h"

/* The notes on a region. */
struct definedness {
    uint16_t *marks; /* one for each byte, or NULL; only those of unwritten bytes have a meaning */
    /* The device's own memory. */
    uint8_t *written;       /* 1 or 0 for each byte; NULL when all are written */
    uint32_t written_up_to; /* every byte before it is written */
    /* Copies that explain why bytes are unwritten, or 0; see causes.c. */
    unsigned unwritten_upload_line, flat_copy_line;
    /* Mapped memory. */
    uint16_t *marks_in_use;                    /* see unwritten_copy_share */
    uint32_t unpoisoned_start, unpoisoned_end; /* what this launch has marked */
};

static inline struct definedness *definedness_of(const struct region *region)
{
    return region->notes[CHECK_UNDEFINED];
}

/* Whether the notes are those of mapped memory that may hold a mark. */
static inline bool definedness_is_shared(const struct definedness *notes)
{
    return notes->marks_in_use && *notes->marks_in_use;
}

void definedness_begin(struct region *region);
void definedness_end(struct region *region);

/* Whether a byte is unwritten. `mark` gets its mark, which is 0 if no kernel has read it yet. */
bool definedness_is_unwritten(const struct region *region, uint64_t offset, uint16_t *mark);
/* False means that every byte of the range is written. */
bool definedness_may_be_unwritten(const struct region *region, uint64_t offset, uint64_t size);
void definedness_set_written(const struct region *region, uint64_t offset, uint64_t size);
void definedness_set_unwritten(const struct region *region, uint32_t offset, uint32_t size,
                               uint32_t mark);
/* For a copy in which neither region is mapped. */
void definedness_copy(const struct copy *copy);
/* After a launch, before the host can look at mapped memory. */
void definedness_poison(const struct run *run);

#endif
