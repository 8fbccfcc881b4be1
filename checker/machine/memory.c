/* Pages of our own memory, and finding the region behind an address. */
#include "checker/machine/memory.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, BESIDE_MAPPED = 4096 };

static size_t in_huge_pages(size_t size)
{
    return (size + HUGE_PAGE - 1) & ~(size_t)(HUGE_PAGE - 1);
}

void *memory_pages_new(size_t size)
{
    if (size < HUGE_PAGE)
        return xcalloc(size, 1);
    size = in_huge_pages(size);
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        alloc_fail();
    madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}

void memory_pages_free(void *pages, size_t size)
{
    if (size < HUGE_PAGE)
        free(pages);
    else if (pages)
        munmap(pages, in_huge_pages(size));
}

void memory_add_mapped(struct memory *memory, struct region *region)
{
    uint64_t end = region->address + (region->size ? region->size : 1);
    spans_set(&memory->mapped_at,
              (struct address_span){region->address, end, memory->mapped_count});
    *APPEND(memory->mapped, memory->mapped_count) = region;
}

struct region *memory_near_mapped(const struct memory *memory, uint64_t address)
{
    /* Past the end is likelier than before the start of the next one. */
    const struct address_span *span = spans_below(&memory->mapped_at, address);
    if (span && (address < span->end || address - span->end < BESIDE_MAPPED))
        return memory->mapped[span->value];
    span = spans_above(&memory->mapped_at, address);
    return span && span->start - address <= BESIDE_MAPPED ? memory->mapped[span->value] : NULL;
}

struct region *memory_holding(const struct memory *memory, uint64_t address, uint64_t size)
{
    struct region *region = memory_near(memory, address);
    if (!region || region->freed || size > region->size ||
        address - region->address > region->size - size)
        return NULL;
    return region;
}
