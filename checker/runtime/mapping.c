/* Pinned, managed and registered memory: pieces of one file that the program maps too. */
#include "checker/runtime/mapping.h"

#include "checker/analysis/unwritten_copy.h"
#include "checker/base/alloc.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_MAPPINGS = 16384,
    /* Freed addresses stay closed, within these bounds, so that a late use is caught. */
    MOST_FREED_KEPT = 32,
    LARGEST_FREED_KEPT = 16 << 20,
};

uint64_t mapping_round_up(uint64_t size)
{
    uint64_t page = (uint64_t)getpagesize();
    return (size + page - 1) / page * page;
}

/* Registered memory has neighbours in its pages. The rest has a closed page after it. */
static uint64_t reach_of(const struct mapping *mapping)
{
    return mapping->kind == WIRE_REGISTERED ? mapping->size
                                            : mapping_round_up(mapping->size) + mapping_round_up(1);
}

static void enter(struct mappings *mappings, const struct mapping *mapping)
{
    spans_set(&mappings->places,
              (struct address_span){mapping->address, mapping->address + reach_of(mapping),
                                    (size_t)(mapping - mappings->items)});
}

struct mapping *mapping_find(struct mappings *mappings, uint64_t address)
{
    const struct address_span *span = spans_below(&mappings->places, address);
    return span && address < span->end ? &mappings->items[span->value] : NULL;
}

bool mapping_overlaps(const struct mappings *mappings, uint64_t address, uint64_t size)
{
    const struct address_span *span = spans_below(&mappings->places, address + size - 1);
    return span && address < span->end;
}

void mapping_ask_for_guard(struct mappings *mappings, uint64_t address)
{
    *APPEND(mappings->unguarded.items, mappings->unguarded.count) = address;
}

/* In the file, an allocation's pages are followed by a mark for each of their bytes, and then by
 * the flags of standin/new_memory.c. Those cost nothing until they are touched. */
static uint64_t piece_size(uint64_t size)
{
    return mapping_round_up(size) * (1 + sizeof(uint16_t)) + mapping_round_up(WIRE_WATCHED_BYTES);
}

/* Offsets are never reused: a freed piece becomes a hole in the file, which costs nothing. */
static void *map_new_piece(struct mappings *mappings, struct call *call, uint64_t size,
                           uint64_t *offset)
{
    *offset = WIRE_HEAP_START + mappings->heap_bytes;
    mappings->heap_bytes += piece_size(size);
    if (ftruncate(call->context->setup->memory_descriptor,
                  (off_t)(WIRE_HEAP_START + mappings->heap_bytes)) != 0)
        return NULL;
    void *bytes = mmap(NULL, piece_size(size), PROT_READ | PROT_WRITE, MAP_SHARED,
                       call->context->setup->memory_descriptor, (off_t)*offset);
    return bytes == MAP_FAILED ? NULL : bytes;
}

struct mapping *mapping_add(struct mappings *mappings, struct call *call, uint64_t address,
                            uint64_t size, enum wire_memory kind, const char *name)
{
    uint64_t offset = 0;
    uint64_t reach = reach_of(&(struct mapping){.size = size, .kind = kind});
    bool has_room = mappings->count < MOST_MAPPINGS && !mapping_overlaps(mappings, address, reach);
    void *bytes = has_room ? map_new_piece(mappings, call, size, &offset) : NULL;
    if (!bytes)
        return NULL;
    enum sim_memory memory = kind == WIRE_MANAGED ? SIM_MEMORY_MANAGED : SIM_MEMORY_PINNED;
    if (sim_map(call->context->sim, address, size, bytes, memory, name, call->site.line) !=
        SIM_OK) {
        munmap(bytes, piece_size(size));
        return NULL;
    }
    unwritten_copy_share(call->context->sim, address,
                         (uint16_t *)bytes + mapping_round_up(size) / sizeof(uint16_t),
                         &call->context->shared->marks_in_use);
    sim_share_unset_flags(call->context->sim, address,
                          (uint8_t *)bytes + piece_size(size) -
                              mapping_round_up(WIRE_WATCHED_BYTES),
                          WIRE_WATCHED_BYTES);
    mappings->registered_count += kind == WIRE_REGISTERED;
    struct mapping *mapping = APPEND(mappings->items, mappings->count);
    *mapping = (struct mapping){.address = address,
                                .size = size,
                                .offset = offset,
                                .bytes = bytes,
                                .kind = kind,
                                .name = xstrdup(name),
                                .line = call->site.line,
                                .access = PROT_READ | PROT_WRITE};
    enter(mappings, mapping);
    return mapping;
}

static void release(struct mappings *mappings, struct call *call, struct mapping *mapping)
{
    sim_release(call->context->sim, mapping->address, call->site.line);
    madvise(mapping->bytes, piece_size(mapping->size), MADV_REMOVE);
    munmap(mapping->bytes, piece_size(mapping->size));
    mapping->bytes = NULL;
    mappings->registered_count -= mapping->kind == WIRE_REGISTERED;
    mapping->freed_line = call->site.line;
    mapping_ask_for_guard(mappings, mapping->address);
    call->context->guards_are_stale = true;
}

static void forget(struct mappings *mappings, struct call *call, struct mapping *mapping)
{
    if (mapping->kind != WIRE_REGISTERED) {
        call->reply->value[0] = mapping->address;
        call->reply->value[1] = mapping->size;
    }
    free(mapping->name);
    spans_clear(&mappings->places, mapping->address, mapping->address + reach_of(mapping));
    *mapping = mappings->items[--mappings->count];
    if (mapping < mappings->items + mappings->count)
        enter(mappings, mapping);
}

void mapping_release(struct mappings *mappings, struct call *call, struct mapping *mapping)
{
    release(mappings, call, mapping);
    if (mapping->kind == WIRE_REGISTERED)
        forget(mappings, call, mapping);
    else
        *APPEND(mappings->freed.items, mappings->freed.count) = mapping->address;
}

void mapping_free(struct mappings *mappings, struct call *call, struct mapping *mapping)
{
    if (mapping->kind == WIRE_REGISTERED || mapping->size > LARGEST_FREED_KEPT) {
        release(mappings, call, mapping);
        forget(mappings, call, mapping);
        return;
    }
    mapping_release(mappings, call, mapping);
    if (mappings->freed.count - mappings->forgotten <= MOST_FREED_KEPT)
        return;
    struct mapping *oldest = mapping_find(mappings, mappings->freed.items[mappings->forgotten++]);
    if (oldest && !oldest->bytes)
        forget(mappings, call, oldest);
}

void mapping_free_all(struct mappings *mappings, struct call *call)
{
    for (size_t i = 0; i < mappings->count; i++) {
        if (mappings->items[i].bytes)
            release(mappings, call, &mappings->items[i]);
        free(mappings->items[i].name);
    }
    free(mappings->items);
    free(mappings->freed.items);
    free(mappings->unguarded.items);
    spans_done(&mappings->places);
}
