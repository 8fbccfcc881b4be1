/* New pinned and managed memory usually holds zeros, so a total that was never cleared comes out
 * right. CUDA does not promise those zeros, so it gets a warning. The memory keeps them here too,
 * and has no poison to show what is unwritten. In its place the host program keeps a flag for each
 * of the first bytes (see runtime/standin/new_memory.c).
 *
 * Only an update is reported: an atomic, or a load whose result goes back to the same place. */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/place.h"
#include "checker/base/alloc.h"

#include <string.h>

/* A part of a launch may be undone, so it clears a copy of the flags, in its notes. */
static uint8_t **copy_of_flags(const struct region *region)
{
    return region->notes[CHECK_NEVER_SET];
}

static uint8_t *flags_to_clear(const struct region *region)
{
    if (region->original && !*copy_of_flags(region))
        *copy_of_flags(region) =
            memcpy(xmalloc(region->unset_count), region->unset, region->unset_count);
    return region->original ? *copy_of_flags(region) : region->unset;
}

static void join_parts(const struct launch_parts *parts)
{
    for (size_t number = 0; number < parts->region_count; number++) {
        const struct region *region = parts->regions[number];
        for (size_t part = 0; part < parts->count; part++) {
            const uint8_t *flags = *copy_of_flags(parts_region(parts, part, number));
            for (uint32_t i = 0; flags && i < region->unset_count; i++)
                region->unset[i] &= flags[i];
        }
    }
}

static void end_region(struct region *region)
{
    free(*copy_of_flags(region));
}

static void clear_flags(const struct region *region, uint64_t offset, uint64_t size)
{
    if (offset < region->unset_count)
        memset(flags_to_clear(region) + offset, 0,
               size < region->unset_count - offset ? size : region->unset_count - offset);
}

/* We do not see the stores of a library such as scanf. One byte that is flagged and not zero shows
 * that there were some, and then a zero may be one of them too. */
static bool has_unseen_stores(const struct region *region)
{
    for (uint32_t i = 0; i < region->unset_count; i++)
        if (region->unset[i] && region->bytes[i])
            return true;
    return false;
}

static void report(const struct warp_access *access, uint32_t lane)
{
    struct run *run = access->warp->run;
    struct finding *finding = describe_finding(run, FINDING_UNINITIALIZED, SEVERITY_WARNING,
                                               "sim.unwritten.mapped", access->op, 0, 1);
    if (!finding)
        return;
    describe_lane(finding->facts, FACT_THREAD, access->warp, lane);
    place_describe(finding->facts, FACT_PLACE,
                   &(struct place){run->launch->kernel, access->op, access->region,
                                   .offset = access->offsets[lane]});
}

static void check_update(const struct warp_access *access)
{
    const struct region *region = access->region;
    EACH_LANE (lane, access->lanes) {
        uint32_t offset = access->offsets[lane];
        if (offset + access->width > region->unset_count ||
            !memchr(region->unset + offset, 1, access->width))
            continue;
        if (region->original)
            run_needs_order(access->warp->run);
        else if (!has_unseen_stores(region))
            report(access, lane);
        access_ignore(access, CHECK_NEVER_SET);
        return;
    }
}

/* An update leaves the flags as they are, so it is found again if the launch runs a second time. */
static void on_access(const struct warp_access *access)
{
    const struct op *op = access->op;
    bool updates = op->kind == OP_ATOMIC ? op->variant != ATOMIC_EXCHANGE : op->flags & OP_UPDATES;
    bool sets = !updates && op->kind != OP_LOAD && !(op->flags & OP_COMPLETES_UPDATE);
    if (!access->region->unset_count || (!updates && !sets)) {
        access_ignore(access, CHECK_NEVER_SET);
    } else if (access->lowest < access->region->unset_count) {
        if (updates)
            check_update(access);
        EACH_LANE (lane, sets ? access->lanes : 0)
            clear_flags(access->region, access->offsets[lane], access->width);
    }
}

static void on_copy(const struct copy *copy)
{
    if (copy->to)
        clear_flags(copy->to, copy->to_offset, copy->size);
}

const struct observer never_set_observer = {
    .notes.region = sizeof(uint8_t *),
    .on = {.region_end = end_region,
           .copy = on_copy,
           .access = on_access,
           .parts_join = join_parts},
    .accepts_parts = observers_accept_any,
};
