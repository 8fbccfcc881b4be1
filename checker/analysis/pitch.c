/* cudaMallocPitch pads each row, so row `y` starts at y * pitch. A kernel that uses the width there
 * works on the padding and never reaches the last rows. What it computes from the padding is never
 * copied back, so no unwritten value is ever used, and only the addresses show the mistake.
 *
 * Reading padding is not wrong in itself: a kernel may sweep the whole allocation. It is wrong when
 * the launch also ends exactly where the rows would end if they had no padding. Likewise a
 * store to the padding gets a warning only if the launch stops short of the end of the padding. */
#include "checker/analysis/checks.h"
#include "checker/analysis/describe.h"
#include "checker/base/alloc.h"

/* The notes on a region. */
struct padding {
    bool holds_data; /* something wrote it, so the program uses the buffer as flat memory */
};

/* What one launch did to one pitched region. */
struct visit {
    struct region *region;
    uint64_t end;          /* of the highest access */
    const struct op *read; /* the first load from unwritten padding, or NULL */
    uint32_t thread;
    const struct op *store; /* the first store to the padding, or NULL */
    uint32_t storer, stored_offset;
    bool has_swept; /* a store has reached the end of some row's padding */
};

/* The notes on a launch. */
struct visits {
    struct visit *items;
    size_t count;
};

static struct padding *padding_of(const struct region *region)
{
    return region->notes[CHECK_PITCH];
}

static void on_copy(const struct copy *copy)
{
    const struct region *to = copy->to;
    if (to && to->pitch && copy->to_offset % to->pitch + copy->size > to->row_bytes)
        padding_of(to)->holds_data = true;
}

static struct visit *visit_of(struct run *run, struct region *region)
{
    struct visits *visits = run->notes[CHECK_PITCH];
    for (size_t i = 0; i < visits->count; i++)
        if (visits->items[i].region == region)
            return &visits->items[i];
    struct visit *visit = APPEND(visits->items, visits->count);
    visit->region = region;
    return visit;
}

static void on_access(const struct warp_access *access)
{
    const struct region *region = access->region;
    if (!region->pitch || padding_of(region)->holds_data) {
        access_ignore(access, CHECK_PITCH);
        return;
    }
    struct visit *visit = visit_of(access->warp->run, access->region);
    uint64_t end = (uint64_t)access->highest + access->width;
    visit->end = end > visit->end ? end : visit->end;
    EACH_LANE (lane, visit->has_swept ? 0 : access->lanes) {
        uint32_t column = access->offsets[lane] % region->pitch;
        if (column < region->row_bytes)
            continue;
        if (access->op->kind != OP_STORE && !visit->read && !visit->store) {
            visit->read = access->op;
            visit->thread = access->warp->first_thread + lane;
        }
        if (access->op->kind == OP_LOAD)
            continue;
        visit->has_swept |= column + access->width >= region->pitch;
        if (!visit->store) {
            visit->store = access->op;
            visit->storer = access->warp->first_thread + lane;
            visit->stored_offset = access->offsets[lane];
        }
    }
}

static void report(struct run *run, const struct visit *visit)
{
    struct finding *finding = describe_finding(run, FINDING_UNINITIALIZED, SEVERITY_ERROR,
                                               "sim.unwritten.pitch", visit->read, 0, 1);
    if (!finding)
        return;
    describe_thread(finding->facts, FACT_THREAD, run_work(run), visit->thread);
    describe_region(finding->facts, FACT_REGION, visit->region);
    facts_add_number(finding->facts, FACT_CLOCK, 0); /* the read may be anywhere in the launch */
    facts_add_number(finding->facts, FACT_WIDTH, visit->region->row_bytes);
    facts_add_number(finding->facts, FACT_BYTES, visit->region->pitch);
}

static void report_store(struct run *run, const struct visit *visit)
{
    const struct region *region = visit->region;
    struct finding *finding = describe_finding(run, FINDING_OUT_OF_BOUNDS, SEVERITY_WARNING,
                                               "sim.bounds.pitch", visit->store, 0, 1);
    if (!finding)
        return;
    describe_thread(finding->facts, FACT_THREAD, run_work(run), visit->storer);
    describe_region(finding->facts, FACT_REGION, region);
    facts_add_number(finding->facts, FACT_CLOCK, 0);
    facts_add_number(finding->facts, FACT_ROW, visit->stored_offset / region->pitch);
    facts_add_number(finding->facts, FACT_OFFSET, visit->stored_offset % region->pitch);
    facts_add_number(finding->facts, FACT_WIDTH, region->row_bytes);
}

static void on_launch_end(struct run *run)
{
    struct visits *visits = run->notes[CHECK_PITCH];
    for (size_t i = 0; i < visits->count; i++) {
        const struct visit *visit = &visits->items[i];
        const struct region *region = visit->region;
        if (region->freed)
            continue;
        if (visit->read && visit->end == region->size / region->pitch * region->row_bytes)
            report(run, visit);
        else if (visit->store && !visit->has_swept)
            report_store(run, visit);
        padding_of(region)->holds_data = visit->store != NULL;
    }
    free(visits->items);
}

/* A part does not know that the padding holds data, so at worst it has a needless finding. */
static bool accepts_parts(const struct launch_parts *parts)
{
    for (size_t region = 0; region < parts->region_count; region++)
        for (size_t i = 0; i < parts->count; i++)
            if (padding_of(parts_region(parts, i, region))->holds_data &&
                !padding_of(parts->regions[region])->holds_data)
                return false;
    return true;
}

const struct observer pitch_observer = {
    .accepts_parts = accepts_parts,
    .notes = {.region = sizeof(struct padding), .launch = sizeof(struct visits)},
    .on = {.copy = on_copy, .access = on_access, .launch_end = on_launch_end}};
