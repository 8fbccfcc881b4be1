/* Keeps the digests of a region, newest first, and unpacks them. A program that repeats its
 * launches needs only the newest: whatever runs beside an older one also runs beside that. */
#include "checker/analysis/digest.h"

#include <stdlib.h>

enum { MOST_DIGESTS = 8 };

void series_list_done(struct series_list *list)
{
    free(list->items);
    free(list->offsets);
}

/* Takes it out of its list. */
static void drop(struct digest **link)
{
    struct digest *digest = *link;
    *link = digest->older;
    for (size_t i = 0; i < digest->list_count; i++)
        series_list_done(&digest->lists[i]);
    free(digest->lists);
    bitmap_done(&digest->touched);
    free(digest);
}

/* Within one launch, a cell keeps the first access of the first block that touched it. That choice
 * is the same however the blocks were shared out. */
static void remember(struct shadow *shadow, enum access_class kind, const struct digest *digest,
                     size_t cell, struct past_access access)
{
    for (unsigned depth = 0; depth < 2; depth++) {
        struct plane *plane = shadow_plane(shadow, kind, depth);
        if (!plane)
            return;
        struct past_access known = plane_at(plane, cell);
        if (known.time < access.time ||
            (known.time == access.time &&
             known.thread / digest->block_threads > access.thread / digest->block_threads))
            plane_put(plane, cell, access);
        /* A later write has replaced this one. A later read or atomic has not. */
        if (known.time <= access.time || kind == CLASS_WRITE)
            return;
    }
}

static void unpack_series(struct shadow *shadow, enum access_class kind,
                          const struct digest *digest, const struct series_list *list,
                          const struct access_series *series)
{
    const struct pattern *pattern = series->pattern;
    shadow_fit(shadow, series->width);
    uint32_t cells = series->width >> shadow->shift;
    for (uint32_t i = 0; i < series->count; i++) {
        EACH_LANE (lane, series->lanes) {
            uint32_t offset =
                pattern ? series->lowest + i * series->step + pattern->below + pattern->steps[lane]
                        : list->offsets[series->lowest][lane];
            struct past_access access = {
                digest->time, series->warp_first + i * series->thread_step + lane, series->op};
            for (uint32_t part = 0; part < cells; part++)
                remember(shadow, kind, digest, shadow_cell(shadow, offset) + part, access);
        }
    }
}

static void unpack(struct shadow *shadow, enum access_class kind, struct digest **link)
{
    const struct digest *digest = *link;
    for (size_t i = 0; i < digest->list_count; i++)
        for (size_t k = 0; k < digest->lists[i].count; k++)
            unpack_series(shadow, kind, digest, &digest->lists[i], &digest->lists[i].items[k]);
    drop(link);
}

void digest_unpack(struct shadow *shadow, enum access_class kind, uint32_t horizon)
{
    while (shadow->digests[kind] && shadow->digests[kind]->time >= horizon)
        unpack(shadow, kind, &shadow->digests[kind]);
}

static bool replaces(const struct digest *newer, const struct digest *older)
{
    return newer->shift == older->shift && bitmap_covers(&newer->touched, &older->touched);
}

void digest_add(struct shadow *shadow, enum access_class kind, struct digest *digest, uint32_t over,
                uint32_t settled)
{
    shadow_sort_log(shadow, kind, settled);
    shadow->latest[kind] = digest->time;
    digest->older = shadow->digests[kind];
    shadow->digests[kind] = digest;
    unsigned count = 1;
    for (struct digest **link = &digest->older; *link;) {
        if ((*link)->time < (kind == CLASS_WRITE ? over : settled) || replaces(digest, *link))
            drop(link);
        else if (++count > MOST_DIGESTS)
            unpack(shadow, kind, link);
        else
            link = &(*link)->older;
    }
}

void digest_free_all(struct shadow *shadow)
{
    for (enum access_class kind = 0; kind < CLASSES; kind++)
        while (shadow->digests[kind])
            drop(&shadow->digests[kind]);
}
