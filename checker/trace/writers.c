/* Each region that a kernel writes gets a stamp for every four bytes, in pages that cost nothing
 * until they are touched. The first narrower store changes that to a stamp for every byte. */
#include "checker/trace/writers.h"

#include "checker/base/alloc.h"

enum { WORD_BYTES = 4 };

static struct region_stamps *notes_of(const struct region *region)
{
    return region->notes[GUEST_SLOT];
}

static uint64_t stamp_bytes(const struct region *region)
{
    uint64_t count = notes_of(region)->by_byte ? region->size : region->size / WORD_BYTES + 1;
    return count * sizeof(struct stamp);
}

void writers_launch_begin(struct run *run)
{
    struct writers *writers = run->sim->notes[GUEST_SLOT];
    *APPEND(writers->launches, writers->launch_count) =
        (struct past_launch){++writers->now, run_work(run)->launch, run->warps, run->program};
}

struct stamp writers_stamp_at(const struct region *region, uint64_t offset)
{
    const struct region_stamps *notes = notes_of(region);
    if (!notes->stamps)
        return (struct stamp){0};
    return notes->stamps[notes->by_byte ? offset : offset / WORD_BYTES];
}

static void split_into_bytes(struct region *region)
{
    struct region_stamps *notes = notes_of(region);
    struct stamp *words = notes->stamps;
    uint64_t old_bytes = stamp_bytes(region);
    notes->by_byte = true;
    notes->stamps = memory_pages_new(stamp_bytes(region));
    for (uint64_t i = 0; words && i < region->size; i++)
        if (words[i / WORD_BYTES].time)
            notes->stamps[i] = words[i / WORD_BYTES];
    if (words)
        memory_pages_free(words, old_bytes);
}

void writers_stamp(struct region *region, uint64_t offset, uint32_t size, struct stamp stamp)
{
    struct region_stamps *notes = notes_of(region);
    if (!notes->stamps && !stamp.time)
        return;
    if (!notes->by_byte && (offset | size) % WORD_BYTES)
        split_into_bytes(region);
    if (!notes->stamps)
        notes->stamps = memory_pages_new(stamp_bytes(region));
    unsigned shift = notes->by_byte ? 0 : 2;
    for (uint64_t i = offset >> shift; i < (offset + size) >> shift; i++)
        notes->stamps[i] = stamp;
}

void writers_forget(struct region *region)
{
    struct region_stamps *notes = notes_of(region);
    if (notes->stamps)
        memory_pages_free(notes->stamps, stamp_bytes(region));
    free(notes->given);
    *notes = (struct region_stamps){0};
}

bool writers_new_bytes(const struct warp_access *access, uint32_t lane, const unsigned char *old,
                       unsigned char *bytes)
{
    const struct op *op = access->op;
    if (op->kind == OP_STORE) {
        access_stored_bytes(access, lane, bytes);
        return true;
    }
    uint64_t before = 0;
    uint64_t second = warp_get(access->warp, op->sources[1], op->shape, lane);
    uint32_t third = op->sources[op->source_count - op->index_count - 1];
    memcpy(&before, old, op->width);
    uint64_t after = op->combine[access->region->space == SPACE_SHARED](
        before, second, warp_get(access->warp, third, op->shape, lane));
    memcpy(bytes, &after, op->width);
    return op->variant != ATOMIC_CAS || memcmp(old, &second, op->width) == 0;
}

/* Lanes take their turns from the lowest, so each finds what the ones before it have left. */
uint32_t writers_lanes_that_swap(const struct warp_access *access)
{
    unsigned char cells[32][sizeof(uint64_t)];
    uint32_t swapping = 0;
    EACH_LANE (lane, access->lanes) {
        const unsigned char *old = access->region->bytes + access->offsets[lane];
        EACH_LANE (earlier, swapping)
            if (access->offsets[earlier] == access->offsets[lane])
                old = cells[earlier];
        swapping |= (uint32_t)writers_new_bytes(access, lane, old, cells[lane]) << lane;
    }
    return swapping;
}

void writers_access(const struct warp_access *access)
{
    const struct op *op = access->op;
    const struct writers *writers = access->warp->run->sim->notes[GUEST_SLOT];
    bool may_fail = op->kind == OP_ATOMIC && op->variant == ATOMIC_CAS;
    uint32_t lanes = may_fail ? writers_lanes_that_swap(access) : access->lanes;
    struct region_stamps *notes = notes_of(access->region);
    struct stamp stamp = {writers->now, .site = op->site};
    /* Nearly every store is of one word, which is aligned and so has exactly one stamp. */
    bool is_one_stamp = notes->stamps && !notes->by_byte && access->width == WORD_BYTES &&
                        access->lowest % WORD_BYTES == 0;
    EACH_LANE (lane, lanes) {
        stamp.thread = access->warp->first_thread + lane;
        if (is_one_stamp)
            notes->stamps[access->offsets[lane] / WORD_BYTES] = stamp;
        else
            writers_stamp(access->region, access->offsets[lane], access->width, stamp);
    }
}

static void add_given(struct region_stamps *notes, uint64_t from, uint64_t to)
{
    struct byte_range *last = notes->given_count ? &notes->given[notes->given_count - 1] : NULL;
    if (last && last->from <= from && from <= last->to)
        last->to = to > last->to ? to : last->to;
    else
        *APPEND(notes->given, notes->given_count) = (struct byte_range){from, to};
}

/* A copy on the card takes the writers along with the data. */
void writers_copy(const struct copy *copy)
{
    const struct region *from = copy->from;
    if (!copy->to)
        return;
    add_given(notes_of(copy->to), copy->to_offset, copy->to_offset + copy->size);
    if (!from || !notes_of(from)->stamps) {
        writers_stamp(copy->to, copy->to_offset, (uint32_t)copy->size, (struct stamp){0});
        return;
    }
    bool by_byte =
        notes_of(from)->by_byte || (copy->to_offset | copy->from_offset | copy->size) % WORD_BYTES;
    uint32_t unit = by_byte ? 1 : WORD_BYTES;
    bool backwards = copy->to_offset > copy->from_offset; /* the two may overlap */
    for (uint64_t done = 0; done < copy->size; done += unit) {
        uint64_t at = backwards ? copy->size - unit - done : done;
        writers_stamp(copy->to, copy->to_offset + at, unit,
                      writers_stamp_at(from, copy->from_offset + at));
    }
}

bool writers_is_from_host(const struct region *region, uint64_t offset)
{
    const struct region_stamps *notes = notes_of(region);
    for (size_t i = 0; i < notes->given_count; i++)
        if (notes->given[i].from <= offset && offset < notes->given[i].to)
            return true;
    return region->space != SPACE_SHARED && region->memory != SIM_MEMORY_DEVICE;
}

struct writer writers_name(const struct writers *writers, struct stamp stamp)
{
    if (!stamp.time)
        return (struct writer){0};
    const struct past_launch *launch = &writers->launches[writers->launch_count - 1];
    while (launch->start > stamp.time)
        launch--;
    const struct site *site = &launch->program->sites[stamp.site];
    uint32_t threads = launch->warps * 32;
    return (struct writer){stamp.time,     stamp.thread / threads,
                           launch->number, stamp.thread % threads,
                           site->file,     site->line};
}

void writers_done(struct writers *writers)
{
    free(writers->launches);
}
