/* A sorted array of spans that do not overlap. The highest comes first, because mmap gives out
 * falling addresses, and so most new spans go at the end. */
#include "checker/base/spans.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

static size_t count_above(const struct spans *spans, uint64_t address)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].start > address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct spans *spans, struct address_span span)
{
    size_t at = count_above(spans, span.start);
    (void)APPEND(spans->items, spans->count);
    memmove(&spans->items[at + 1], &spans->items[at], (spans->count - 1 - at) * sizeof span);
    spans->items[at] = span;
}

void spans_clear(struct spans *spans, uint64_t start, uint64_t end)
{
    size_t first = count_above(spans, end - 1), after = first;
    while (start < end && after < spans->count && spans->items[after].end > start)
        after++;
    if (after == first)
        return;
    struct address_span highest = spans->items[first], lowest = spans->items[after - 1];
    memmove(&spans->items[first], &spans->items[after], (spans->count - after) * sizeof highest);
    spans->count -= after - first;
    if (highest.end > end)
        insert(spans, (struct address_span){end, highest.end, highest.value});
    if (lowest.start < start)
        insert(spans, (struct address_span){lowest.start, start, lowest.value});
}

void spans_set(struct spans *spans, struct address_span span)
{
    spans_clear(spans, span.start, span.end);
    if (span.start < span.end)
        insert(spans, span);
}

const struct address_span *spans_below(const struct spans *spans, uint64_t address)
{
    size_t above = count_above(spans, address);
    return above < spans->count ? &spans->items[above] : NULL;
}

const struct address_span *spans_above(const struct spans *spans, uint64_t address)
{
    size_t above = count_above(spans, address);
    return above ? &spans->items[above - 1] : NULL;
}

void spans_done(struct spans *spans)
{
    free(spans->items);
    *spans = (struct spans){0};
}
