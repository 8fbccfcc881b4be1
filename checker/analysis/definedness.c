/* The record of which bytes are unwritten takes two forms.
 *
 * The device's own memory has a flag for each byte, since we see every write to it. Where a kernel
 * has stored an unwritten value, the byte also has that value's mark (see origin.c).
 *
 * Pinned and managed memory belongs to the host program too, which can write there in ways that
 * nobody sees, such as with sscanf. Both sides share one array of marks. A marked byte is filled
 * with a poison value, and counts as unwritten only while it still holds that value. A kernel's
 * store puts its own bytes in memory after the checks have seen it. So its mark says "not poisoned
 * yet", and the poison follows when the launch ends. */
#include "checker/analysis/definedness.h"

#include "checker/analysis/origin.h"

#include <string.h>

/* Variables and mapped memory count as written from the start. */
void definedness_begin(struct region *region)
{
    if (region->memory == SIM_MEMORY_DEVICE && !region->is_reserved && !region->original)
        definedness_of(region)->written = memory_pages_new(region->size);
}

void definedness_end(struct region *region)
{
    struct definedness *notes = definedness_of(region);
    memory_pages_free(notes->written, region->size);
    if (!region_is_mapped(region))
        memory_pages_free(notes->marks, region->size * sizeof *notes->marks);
}

bool definedness_is_unwritten(const struct region *region, uint64_t offset, uint16_t *mark)
{
    const struct definedness *notes = definedness_of(region);
    *mark = 0;
    if (definedness_is_shared(notes)) {
        uint16_t found = notes->marks[offset];
        if (found & ORIGIN_NOT_POISONED || region->bytes[offset] == SIM_POISON)
            *mark = found & ~ORIGIN_NOT_POISONED;
        return *mark != 0;
    }
    if (!notes->written || notes->written[offset])
        return false;
    *mark = notes->marks ? notes->marks[offset] : 0;
    return true;
}

bool definedness_may_be_unwritten(const struct region *region, uint64_t offset, uint64_t size)
{
    if (region->sim->options.skips_checks)
        return false;
    const struct definedness *notes = definedness_of(region);
    if (notes->written && offset + size <= notes->written_up_to)
        return false;
    return notes->written ? memchr(notes->written + offset, 0, size) != NULL
                          : definedness_is_shared(notes);
}

void definedness_set_written(const struct region *region, uint64_t offset, uint64_t size)
{
    struct definedness *notes = definedness_of(region);
    if (definedness_is_shared(notes)) {
        memset(notes->marks + offset, 0, size * sizeof *notes->marks);
    } else if (notes->written && offset <= notes->written_up_to && offset + size == region->size) {
        /* A large copy comes in pieces, and this is its last. */
        memory_pages_free(notes->written, region->size);
        notes->written = NULL;
    } else if (notes->written) {
        memset(notes->written + offset, 1, size);
        if (offset <= notes->written_up_to && offset + size > notes->written_up_to)
            notes->written_up_to = (uint32_t)(offset + size);
    }
}

/* Makes the arrays that device memory needs before bytes from `offset` on become unwritten. */
static struct definedness *prepare(const struct region *region, uint32_t offset, bool with_marks)
{
    struct definedness *notes = definedness_of(region);
    if (!notes->written)
        notes->written = memset(memory_pages_new(region->size), 1, region->size);
    if (!notes->marks && with_marks)
        notes->marks = memory_pages_new(region->size * sizeof *notes->marks);
    if (offset < notes->written_up_to)
        notes->written_up_to = offset;
    return notes;
}

static void note_shared_mark(struct definedness *notes, uint32_t start, uint32_t end, uint32_t mark)
{
    *notes->marks_in_use = 1;
    if (!(mark & ORIGIN_NOT_POISONED))
        return;
    if (!notes->unpoisoned_end || start < notes->unpoisoned_start)
        notes->unpoisoned_start = start;
    if (end > notes->unpoisoned_end)
        notes->unpoisoned_end = end;
}

void definedness_set_unwritten(const struct region *region, uint32_t offset, uint32_t size,
                               uint32_t mark)
{
    struct definedness *notes = definedness_of(region);
    if (!region_is_mapped(region))
        memset(prepare(region, offset, mark != 0)->written + offset, 0, size);
    else if (notes->marks_in_use)
        note_shared_mark(notes, offset, offset + size, mark);
    for (uint32_t i = 0; notes->marks && i < size; i++)
        notes->marks[offset + i] = (uint16_t)mark;
}

void definedness_copy(const struct copy *copy)
{
    const struct definedness *from = definedness_of(copy->from);
    struct definedness *to = prepare(copy->to, (uint32_t)copy->to_offset, from->marks != NULL);
    size_t mark_bytes = copy->size * sizeof *to->marks;
    memmove(to->written + copy->to_offset, from->written + copy->from_offset, copy->size);
    if (from->marks)
        memmove(to->marks + copy->to_offset, from->marks + copy->from_offset, mark_bytes);
    else if (to->marks)
        memset(to->marks + copy->to_offset, 0, mark_bytes);
}

static void poison(const struct sim *sim, const struct region *region)
{
    struct definedness *notes = definedness_of(region);
    for (uint32_t i = notes->unpoisoned_start; i < notes->unpoisoned_end; i++) {
        uint16_t mark = notes->marks[i];
        if (!(mark & ORIGIN_NOT_POISONED))
            continue;
        bool matters = origin_matters(sim, mark);
        notes->marks[i] = matters ? mark & ~ORIGIN_NOT_POISONED : 0;
        if (matters)
            region->bytes[i] = SIM_POISON;
    }
    notes->unpoisoned_start = notes->unpoisoned_end = 0;
}

void definedness_poison(const struct run *run)
{
    const struct origins *origins = run->sim->notes[CHECK_UNDEFINED];
    for (size_t i = 0; origins->count && i < run->mapped_count; i++)
        if (!run->mapped[i]->freed)
            poison(run->sim, run->mapped[i]);
}
