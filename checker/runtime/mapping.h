/* Pinned, managed and registered memory, which both the program and the simulator can reach. */
#ifndef CUTOR_RUNTIME_MAPPING_H
#define CUTOR_RUNTIME_MAPPING_H

#include "checker/runtime/call.h"

struct mapping {
    uint64_t address, size, offset;
    void *bytes; /* NULL once freed */
    enum wire_memory kind;
    char *name;
    unsigned line, freed_line;
    uint64_t freed_turn;
    int access;     /* what the program's pages allow; ACCESS_MIXED when they differ */
    bool is_symbol; /* a __managed__ variable */
};

enum { ACCESS_MIXED = -1 };

struct mappings {
    struct mapping *items;
    size_t count;
    uint64_t heap_bytes, frees;
    size_t registered_count;
};

uint64_t mapping_round_up(uint64_t size); /* to whole pages */
struct mapping *mapping_find(struct mappings *mappings, uint64_t address);
bool mapping_overlaps(const struct mappings *mappings, uint64_t address, uint64_t size);
/* NULL when there is no room. */
struct mapping *mapping_add(struct mappings *mappings, struct call *call, uint64_t address,
                            uint64_t size, enum wire_memory kind, const char *name);
void mapping_release(struct mappings *mappings, struct call *call, struct mapping *mapping);
/* Releases it, and may tell the stand-in of addresses to give back. */
void mapping_free(struct mappings *mappings, struct call *call, struct mapping *mapping);
void mapping_free_all(struct mappings *mappings, struct call *call);

#endif
