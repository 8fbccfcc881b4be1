/* Pinned, managed and registered memory, which both the program and the simulator can reach. */
#ifndef CUTOR_RUNTIME_MAPPING_H
#define CUTOR_RUNTIME_MAPPING_H

#include "checker/base/spans.h"
#include "checker/runtime/call.h"

struct mapping {
    uint64_t address, size, offset;
    void *bytes; /* NULL once freed */
    enum wire_memory kind;
    char *name;
    unsigned line, freed_line;
    uint64_t closed_in; /* the round of guard.c in which it was listed as closed */
    int access;         /* what the program's pages allow; ACCESS_MIXED when they differ */
    bool is_symbol;     /* a __managed__ variable */
};

enum { ACCESS_MIXED = -1 };

struct addresses {
    uint64_t *items;
    size_t count;
};

struct mappings {
    struct mapping *items;
    size_t count;
    struct spans places;        /* from an address to a place in `items` */
    struct addresses freed;     /* of those whose addresses stay closed, oldest first */
    size_t forgotten;           /* so many of `freed` have been given back since */
    struct addresses unguarded; /* of those whose protection may have to change */
    uint64_t heap_bytes;
    size_t registered_count;
};

uint64_t mapping_round_up(uint64_t size); /* to whole pages */
struct mapping *mapping_find(struct mappings *mappings, uint64_t address);
bool mapping_overlaps(const struct mappings *mappings, uint64_t address, uint64_t size);
/* NULL when there is no room. */
struct mapping *mapping_add(struct mappings *mappings, struct call *call, uint64_t address,
                            uint64_t size, enum wire_memory kind, const char *name);
/* Makes the next guard_update look at the mapping at `address`. */
void mapping_ask_for_guard(struct mappings *mappings, uint64_t address);
/* Another mapping may move into its place in `items`. */
void mapping_release(struct mappings *mappings, struct call *call, struct mapping *mapping);
/* Releases it, and may tell the stand-in of addresses to give back. */
void mapping_free(struct mappings *mappings, struct call *call, struct mapping *mapping);
void mapping_free_all(struct mappings *mappings, struct call *call);

#endif
