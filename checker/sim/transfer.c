/* The host's copies and fills. Each one is a piece of work in its stream, like a launch, and is
 * shown to the observers before the data moves. */
#include "checker/sim/execute.h"

#include <string.h>

/* Submits a copy between two ranges of the device. An address is NULL for the host's side. False
 * when a range does not lie within one live allocation. */
static bool begin_copy(struct copy *copy, struct sim *sim, struct sim_call call, const uint64_t *to,
                       const uint64_t *from, uint64_t size)
{
    *copy = (struct copy){.sim = sim,
                          .size = size,
                          .host_address = call.host_address,
                          .whole_size = call.copy_bytes,
                          .line = call.line};
    copy->to = to ? memory_holding(&sim->memory, *to, size) : NULL;
    copy->from = from ? memory_holding(&sim->memory, *from, size) : NULL;
    if ((to && !copy->to) || (from && !copy->from))
        return false;
    copy->to_offset = to ? *to - copy->to->address : 0;
    copy->from_offset = from ? *from - copy->from->address : 0;
    streams_submit(&sim->timeline, call);
    if (copy->to) {
        checkpoint_drop(sim);
        if (!copy->to->first_written)
            copy->to->first_written = timeline_latest(&sim->timeline)->start;
    }
    mapped_note_use(sim, copy->to);
    mapped_note_use(sim, copy->from);
    NOTIFY(&sim->observers, copy, copy);
    return true;
}

enum sim_status sim_write(struct sim *sim, struct sim_call call, uint64_t to, const void *from,
                          uint64_t size)
{
    struct copy copy;
    if (!begin_copy(&copy, sim, call, &to, NULL, size))
        return SIM_INVALID_VALUE;
    memmove(copy.to->bytes + copy.to_offset, from, size);
    return SIM_OK;
}

enum sim_status sim_fill(struct sim *sim, struct sim_call call, uint64_t to, uint8_t byte,
                         uint64_t size)
{
    struct copy copy;
    if (!begin_copy(&copy, sim, call, &to, NULL, size))
        return SIM_INVALID_VALUE;
    memset(copy.to->bytes + copy.to_offset, byte, size);
    return SIM_OK;
}

enum sim_status sim_read(struct sim *sim, struct sim_call call, void *to, uint64_t from,
                         uint64_t size)
{
    struct copy copy;
    if (!begin_copy(&copy, sim, call, NULL, &from, size))
        return SIM_INVALID_VALUE;
    memmove(to, copy.from->bytes + copy.from_offset, size);
    return SIM_OK;
}

enum sim_status sim_copy(struct sim *sim, struct sim_call call, uint64_t to, uint64_t from,
                         uint64_t size)
{
    struct copy copy;
    if (!begin_copy(&copy, sim, call, &to, &from, size))
        return SIM_INVALID_VALUE;
    memmove(copy.to->bytes + copy.to_offset, copy.from->bytes + copy.from_offset, size);
    return SIM_OK;
}

enum sim_status sim_peek(struct sim *sim, void *to, uint8_t *written, uint64_t from, uint64_t size)
{
    const struct region *region = memory_holding(&sim->memory, from, size);
    if (!region)
        return SIM_INVALID_VALUE;
    memcpy(to, region->bytes + (from - region->address), size);
    if (written) {
        memset(written, 1, size);
        NOTIFY(&sim->observers, peek, sim, region, from - region->address, size, written);
    }
    return SIM_OK;
}
