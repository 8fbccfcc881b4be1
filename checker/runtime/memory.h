/* cudaMalloc, cudaFree and their relatives, and finding the allocation that an address is in. */
#ifndef CUTOR_RUNTIME_MEMORY_H
#define CUTOR_RUNTIME_MEMORY_H

#include "checker/runtime/mapping.h"
#include "checker/runtime/stream.h"

/* Whatever an address lies in or just beside. `name` lasts until the next request. */
struct region {
    enum wire_memory kind; /* WIRE_PAGEABLE: none that we know */
    uint64_t address, size;
    const char *name;
    unsigned line, freed_line;
    bool freed, is_symbol, is_from_kernel;
};

/* A place in the program that allocates, and the name of the variable that it sets, or NULL. */
struct allocation_site {
    struct host_site site;
    char *name;
};

/* Device memory that the program was given, live or not. */
struct allocation {
    uint64_t address;
    bool is_ordered; /* by a stream: it comes from cudaMallocAsync */
    bool is_of_library, is_of_graph;
};

struct memory {
    struct streams *streams;
    struct mappings *mappings;
    struct allocation *allocations; /* by rising address */
    size_t allocation_count;
    uint64_t bytes_in_use;
    struct allocation_site *allocation_sites;
    size_t allocation_site_count;
    unsigned reset_line; /* of the latest cudaDeviceReset */
};

struct region memory_find(struct memory *memory, struct call *call, uint64_t address);
bool memory_holds(const struct region *region, uint64_t address, uint64_t size);
/* Adds the phrase that names a region, as the fact "memory". */
void memory_describe(struct facts *facts, const struct region *region);
void memory_allocate(struct memory *memory, struct call *call);
void memory_free(struct memory *memory, struct call *call);
void memory_get_kind(struct memory *memory, struct call *call);
void memory_expect(struct memory *memory, struct call *call);
void memory_get_free_bytes(struct memory *memory, struct call *call);
/* The program has ended well. */
void memory_warn_of_leaks(struct memory *memory, struct call *call);
void memory_reset(struct memory *memory, struct call *call);
void memory_done(struct memory *memory);

#endif
