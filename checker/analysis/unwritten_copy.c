/* A copy is no use of a value. A buffer with room to spare, or a struct with its padding, may go
 * from the device to the host and back. The copy only carries along which bytes are unwritten.
 *
 * On the host, each such byte holds a poison value and has a mark. The stand-in watches the loads
 * of host code, and sends the mark back here when one uses the byte (see runtime/standin/marks.c).
 * Bytes that no kernel has read have no mark yet, so the copy itself becomes their origin. */
#include "checker/analysis/unwritten_copy.h"

#include "checker/analysis/definedness.h"
#include "checker/analysis/origin.h"
#include "checker/base/alloc.h"

#include <stdlib.h>

/* A value that would not be reported reaches the host as if it were written. */
static void give_marks(const struct copy *copy, unsigned char *bytes, uint16_t *marks)
{
    uint16_t of_copy = 0;
    uint16_t latest = 0;
    bool latest_matters = false;
    for (uint64_t i = 0; i < copy->size; i++) {
        uint16_t mark;
        if (definedness_is_unwritten(copy->from, copy->from_offset + i, &mark) && !mark) {
            if (!of_copy)
                of_copy = (uint16_t)origin_of_copy(copy, definedness_of(copy->from)->written);
            mark = of_copy;
        }
        if (mark && mark != latest) {
            latest = mark;
            latest_matters = origin_matters(copy->sim, mark);
        }
        marks[i] = latest_matters ? mark : 0;
        if (marks[i])
            bytes[i] = SIM_POISON;
    }
}

/* Back on the device, bytes that no kernel has read get a new origin when one does. */
static void take_marks(const struct sim *sim, const struct region *region, uint64_t offset,
                       uint64_t size, const uint16_t *marks)
{
    for (uint64_t start = 0, end; start < size; start = end) {
        uint16_t mark = marks[start];
        for (end = start + 1; end < size && marks[end] == mark;)
            end++;
        bool stays = region_is_mapped(region) || origin_is_read(sim, mark);
        if (mark)
            definedness_set_unwritten(region, (uint32_t)(offset + start), (uint32_t)(end - start),
                                      stays ? mark : 0);
    }
}

/* The data has not moved yet, so the poison goes into the source and is copied with it. */
static void follow_mapped(const struct copy *copy)
{
    uint16_t *marks = xcalloc(copy->size, sizeof *marks);
    give_marks(copy, copy->from->bytes + copy->from_offset, marks);
    definedness_set_written(copy->to, copy->to_offset, copy->size);
    take_marks(copy->sim, copy->to, copy->to_offset, copy->size, marks);
    free(marks);
}

void unwritten_copy_follow(const struct copy *copy)
{
    if (!copy->to)
        return;
    if (copy->to->pitch && copy->to_offset % copy->to->pitch + copy->size > copy->to->row_bytes &&
        copy->whole_size < copy->to->size)
        definedness_of(copy->to)->flat_copy_line = copy->line;
    if (!copy->from || !definedness_may_be_unwritten(copy->from, copy->from_offset, copy->size))
        definedness_set_written(copy->to, copy->to_offset, copy->size);
    else if (region_is_mapped(copy->to) || region_is_mapped(copy->from))
        follow_mapped(copy);
    else
        definedness_copy(copy);
}

/* The comparison itself tells of bytes that nothing was stored to. */
void unwritten_copy_compare(struct sim *sim, const struct region *region, uint64_t offset,
                            uint64_t size, uint8_t *written)
{
    if (!definedness_may_be_unwritten(region, offset, size))
        return;
    for (uint64_t i = 0; i < size; i++) {
        uint16_t mark;
        written[i] = !definedness_is_unwritten(region, offset + i, &mark) || mark;
        origin_use_on_host(sim, mark, 0);
    }
    origin_report_all(sim);
}

bool unwritten_copy_to_host(struct sim *sim, struct sim_call call, uint64_t from, uint64_t size,
                            unsigned char *bytes, uint16_t *marks)
{
    struct region *region = memory_holding(&sim->memory, from, size);
    if (!region || !definedness_may_be_unwritten(region, from - region->address, size))
        return false;
    give_marks(&(struct copy){.sim = sim,
                              .from = region,
                              .from_offset = from - region->address,
                              .size = size,
                              .whole_size = call.copy_bytes,
                              .line = call.line},
               bytes, marks);
    return true;
}

bool unwritten_copy_to_library(struct sim *sim, const char *name, unsigned line, uint64_t from,
                               uint64_t count, uint64_t size, uint16_t *marks)
{
    const struct region *region = memory_holding(&sim->memory, from, count * size);
    uint64_t start = region ? from - region->address : 0;
    uint16_t own = 0;
    if (!region || !definedness_may_be_unwritten(region, start, count * size))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        uint16_t mark = 0;
        bool is_unwritten = false;
        for (uint64_t byte = 0; byte < size && !is_unwritten; byte++)
            is_unwritten = definedness_is_unwritten(region, start + i * size + byte, &mark);
        if (is_unwritten && !origin_is_read(sim, mark)) {
            if (!own)
                own = (uint16_t)origin_of_library_call(sim, name, line, region, start / size + i);
            mark = own;
        }
        marks[i] = is_unwritten && origin_matters(sim, mark) ? mark & ~ORIGIN_NOT_POISONED : 0;
    }
    return true;
}

void unwritten_copy_from_host(struct sim *sim, uint64_t to, uint64_t size, const uint16_t *marks)
{
    const struct region *region = memory_holding(&sim->memory, to, size);
    if (region)
        take_marks(sim, region, to - region->address, size, marks);
}

void unwritten_copy_never_written(struct sim *sim, uint64_t to, uint64_t size, unsigned line)
{
    const struct region *region = memory_holding(&sim->memory, to, size);
    if (!region || region_is_mapped(region))
        return;
    definedness_set_unwritten(region, (uint32_t)(to - region->address), (uint32_t)size, 0);
    definedness_of(region)->unwritten_upload_line = line;
}

void unwritten_copy_share(struct sim *sim, uint64_t address, uint16_t *marks, uint16_t *in_use)
{
    const struct region *region = memory_holding(&sim->memory, address, 0);
    if (region && region_is_mapped(region)) {
        definedness_of(region)->marks = marks;
        definedness_of(region)->marks_in_use = in_use;
    }
}

void unwritten_copy_use(struct sim *sim, uint16_t mark, unsigned line)
{
    origin_use_on_host(sim, mark, line);
    origin_report_all(sim);
}
