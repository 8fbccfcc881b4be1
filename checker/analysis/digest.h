/* What one launch of independent blocks did to one region, kept by range and not by cell. It is
 * needed only if later work turns out to run beside that launch, from another stream or from the
 * host. Only then is it unpacked into the cells of the region's shadow. */
#ifndef CUTOR_ANALYSIS_DIGEST_H
#define CUTOR_ANALYSIS_DIGEST_H

#include "checker/analysis/bitmap.h"
#include "checker/analysis/shadow.h"

/* `count` accesses by one instruction, each `step` bytes and `thread_step` threads further on. */
struct access_series {
    const struct pattern *pattern;
    uint32_t lowest; /* offset of the first; without a pattern, an index into the list's offsets */
    uint32_t op, lanes, warp_first;
    uint32_t count, step, thread_step;
    uint8_t width;
};

/* In the order in which one thread of ours saw them. */
struct series_list {
    struct access_series *items;
    uint32_t (*offsets)[32];
    size_t count, offset_count;
};

/* Of one class of access. It has at least the first access to each cell. */
struct digest {
    struct digest *older;
    uint32_t time, block_threads;
    unsigned shift; /* a cell of `touched` is 1 << shift bytes */
    struct bitmap touched;
    struct series_list *lists;
    size_t list_count;
};

/* Takes the digest over. Every earlier access to the region happens before its launch. Digests
 * before `over` can conflict with nothing to come, and neither can reads before `settled`. */
void digest_add(struct shadow *shadow, enum access_class kind, struct digest *digest, uint32_t over,
                uint32_t settled);
/* Moves the digests from `horizon` on into the cells. */
void digest_unpack(struct shadow *shadow, enum access_class kind, uint32_t horizon);
void digest_free_all(struct shadow *shadow);
void series_list_done(struct series_list *list);

#endif
