/* A map from ranges of addresses to numbers. A zeroed struct is an empty map. Looking something up
 * takes a binary search and writes nothing, so threads may do it side by side. */
#ifndef CUTOR_BASE_SPANS_H
#define CUTOR_BASE_SPANS_H

#include <stddef.h>
#include <stdint.h>

struct address_span {
    uint64_t start, end; /* `end` is the first address after it */
    size_t value;
};

struct spans {
    struct address_span *items;
    size_t count;
};

/* Both take the range away from the spans that had it, and leave them the rest. */
void spans_set(struct spans *spans, struct address_span span);
void spans_clear(struct spans *spans, uint64_t start, uint64_t end);
/* The nearest span that starts at or below `address`, and the nearest that starts above it. Each is
 * NULL if there is none, and lasts until the map changes. */
const struct address_span *spans_below(const struct spans *spans, uint64_t address);
const struct address_span *spans_above(const struct spans *spans, uint64_t address);
void spans_done(struct spans *spans);

#endif
