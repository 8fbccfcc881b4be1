/* Ends the proof that footprint.c begins. Each part has shown that its own blocks are independent,
 * so it remains to compare the parts' bitmaps with each other. If they agree, they become the
 * record of the launch on the real card. */
#include "checker/analysis/definedness.h"
#include "checker/analysis/footprint.h"
#include "checker/analysis/race.h"
#include "checker/base/alloc.h"

/* Gathers the bitmaps of all parts in the first that has any. False when two of them conflict. */
static bool unite(const struct launch_parts *parts, size_t region)
{
    struct footprint *united = NULL;
    for (size_t i = 0; i < parts->count; i++) {
        struct footprint *own = *footprint_of(parts_region(parts, i, region));
        united = united ? united : own;
        if (!own || own == united)
            continue;
        for (enum access_class kind = 0; kind < CLASSES; kind++)
            for (enum access_class other = 0; other < CLASSES; other++)
                if (footprint_rivals(kind) >> other & 1 &&
                    bitmap_meets(&own->touched[kind], &united->touched[other]))
                    return false;
        for (enum access_class kind = 0; kind < CLASSES; kind++)
            bitmap_move_into(&united->touched[kind], &own->touched[kind]);
    }
    return true;
}

bool footprint_accepts(const struct launch_parts *parts)
{
    for (size_t region = 0; region < parts->region_count; region++)
        if (!unite(parts, region))
            return false;
    return true;
}

/* NULL when no part made such an access. */
static struct digest *take_digest(const struct launch_parts *parts, size_t region,
                                  enum access_class kind)
{
    struct digest digest = {.time = parts->launch->start,
                            .block_threads = parts->launch->warps * 32};
    for (size_t i = 0; i < parts->count; i++) {
        struct footprint *own = *footprint_of(parts_region(parts, i, region));
        if (own)
            bitmap_move_into(&digest.touched, &own->touched[kind]);
        if (own && own->firsts[kind].count) {
            *APPEND(digest.lists, digest.list_count) = own->firsts[kind];
            own->firsts[kind] = (struct series_list){0};
        }
    }
    if (digest.list_count)
        return memcpy(xmalloc(sizeof digest), &digest, sizeof digest);
    bitmap_done(&digest.touched);
    return NULL;
}

static bool has_load(const struct launch_parts *parts, size_t region)
{
    for (size_t i = 0; i < parts->count; i++) {
        const struct footprint *own = *footprint_of(parts_region(parts, i, region));
        if (own && own->has_load)
            return true;
    }
    return false;
}

/* Tells the two checks that this one stood in for what the launch has done. */
void footprint_join(const struct launch_parts *parts)
{
    struct sim *sim = parts->launch->sim;
    unsigned shift =
        ((const struct part_footprints *)parts->runs[0]->notes[CHECK_FOOTPRINT])->shift;
    uint32_t over = timeline_horizon(&sim->timeline, &sim->timeline.host);
    for (size_t i = 0; i < parts->region_count; i++) {
        struct region *region = parts->regions[i];
        for (enum access_class kind = 0; kind < CLASSES; kind++) {
            struct digest *digest = take_digest(parts, i, kind);
            if (!digest)
                continue;
            digest->shift = shift;
            for (uint64_t start, end = 0;
                 kind == CLASS_WRITE && bitmap_next_run(&digest->touched, &start, &end);)
                definedness_set_written(region, start << shift, (end - start) << shift);
            digest_add(shadow_of(region, &sim->checking), kind, digest, over,
                       race_launch_of(parts->launch)->settled);
        }
        if (has_load(parts, i))
            shadow_of(region, &sim->checking)->latest[CLASS_READ] = parts->launch->start;
    }
}
