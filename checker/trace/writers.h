/* Remembers who last wrote each place in memory. It is the part that the observers of a replay
 * share: each passes its events on to here, and starts its notes with a `struct writers`. */
#ifndef CUTOR_TRACE_WRITERS_H
#define CUTOR_TRACE_WRITERS_H

#include "checker/machine/access.h"

/* One store by one thread. Time 0 means that no kernel wrote. */
struct stamp {
    uint64_t time;
    uint32_t thread; /* numbered through the launch, in whole warps */
    uint32_t site;
};

/* The same, as people name it. */
struct writer {
    uint64_t time;  /* 0: no kernel wrote it */
    uint64_t block; /* x counts fastest, then y, then z */
    uint32_t launch, thread;
    const char *file; /* NULL: the file under test. It lives as long as the simulator. */
    uint32_t line;
};

struct writers {
    uint64_t now; /* the observer advances it */
    struct past_launch {
        uint64_t start;
        uint32_t number, warps;
        const struct program *program;
    } * launches; /* one that was paused has an entry for each part */
    size_t launch_count;
};

/* The notes on a region. */
struct region_stamps {
    struct stamp *stamps; /* NULL until a kernel writes */
    bool by_byte;         /* else there is one for each four bytes */
    struct byte_range {
        uint64_t from, to;
    } * given; /* what the host has written */
    size_t given_count;
};

void writers_launch_begin(struct run *run);
void writers_copy(const struct copy *copy);
void writers_done(struct writers *writers);

/* What one lane of a store or an atomic is about to leave in memory that holds `old`. False when it
 * leaves it alone, as a compare-and-swap does that fails. */
bool writers_new_bytes(const struct warp_access *access, uint32_t lane, const unsigned char *old,
                       unsigned char *bytes);
/* The lanes of a compare-and-swap that are about to succeed. */
uint32_t writers_lanes_that_swap(const struct warp_access *access);
/* Stamps all that a store or an atomic writes. */
void writers_access(const struct warp_access *access);
void writers_stamp(struct region *region, uint64_t offset, uint32_t size, struct stamp stamp);
void writers_forget(struct region *region);

struct stamp writers_stamp_at(const struct region *region, uint64_t offset);
bool writers_is_from_host(const struct region *region, uint64_t offset);
struct writer writers_name(const struct writers *writers, struct stamp stamp);

#endif
