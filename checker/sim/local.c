/* Local memory: each thread's own arrays and structs. As on the card, the same word of all 32 lanes
 * lies side by side, so lanes that use the same address are loaded or stored as one vector. */
#include "checker/base/alloc.h"
#include "checker/machine/address.h"
#include "checker/sim/execute.h"

#include <string.h>

/* It grows by half at least, or a deep recursion would copy it at every call. */
static uint32_t words_after_reserving(const struct local_memory *local, uint32_t bytes)
{
    uint32_t needed = (bytes + 3) / 4;
    uint32_t ample = local->word_count + local->word_count / 2;
    if (needed <= local->word_count)
        return local->word_count;
    return needed > ample ? needed : ample;
}

uint64_t local_growth(const struct local_memory *local, uint32_t bytes)
{
    enum { NOTE_BYTES = 20 }; /* an allowance for what observers keep on each word */
    uint64_t each = sizeof *local->words + NOTE_BYTES;
    return (words_after_reserving(local, bytes) - local->word_count) * each;
}

void local_reserve(struct local_memory *local, uint32_t bytes)
{
    uint32_t count = words_after_reserving(local, bytes);
    if (count == local->word_count)
        return;
    local->words = xrealloc(local->words, count, sizeof *local->words);
    for (; local->word_count < count; local->word_count++)
        memset(local->words[local->word_count], SIM_POISON, sizeof *local->words);
}

void local_done(struct local_memory *local)
{
    free(local->words);
}

VECTORISED static void load_lanes(void *restrict to, const uint32_t *restrict words,
                                  const struct op *op, uint32_t byte, uint32_t lanes)
{
    uint32_t *narrow = to;
    uint64_t *wide = to;
    if (op->width == 8) {
        for (uint32_t lane = 0; lane < 32; lane++) {
            uint64_t mask = (uint64_t)(int64_t)(int32_t)lane_mask(lanes, lane);
            uint64_t value = (uint64_t)words[32 + lane] << 32 | words[lane];
            wide[lane] = (value & mask) | (wide[lane] & ~mask);
        }
        return;
    }
    uint32_t unused = 32 - 8U * op->width;
    uint32_t keep = op->flags & OP_SIGNED ? ALL_LANES : ALL_LANES >> unused;
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint32_t value = (uint32_t)((int32_t)(words[lane] << (unused - 8 * byte)) >> unused) & keep;
        narrow[lane] = lane_pick(lane_mask(lanes, lane), value, narrow[lane]);
    }
}

VECTORISED static void store_lanes(uint32_t *restrict words, const void *restrict from,
                                   const struct op *op, uint32_t byte, uint32_t lanes)
{
    const uint32_t *narrow = from;
    const uint64_t *wide = from;
    if (op->width == 8) {
        for (uint32_t lane = 0; lane < 32; lane++) {
            uint32_t mask = lane_mask(lanes, lane);
            words[lane] = lane_pick(mask, (uint32_t)wide[lane], words[lane]);
            words[32 + lane] = lane_pick(mask, (uint32_t)(wide[lane] >> 32), words[32 + lane]);
        }
        return;
    }
    uint32_t field = ALL_LANES >> (32 - 8U * op->width) << 8 * byte;
    for (uint32_t lane = 0; lane < 32; lane++)
        words[lane] =
            lane_pick(lane_mask(lanes, lane) & field, narrow[lane] << 8 * byte, words[lane]);
}

void local_execute(struct warp *warp, const struct op *op, uint32_t lanes, uint64_t address)
{
    uint32_t start = local_base(address) + (uint32_t)local_offset(address);
    uint32_t offset = start;
    for (unsigned i = 0; i < op->elements; i++, offset += op->width) {
        uint32_t *words = (uint32_t *)warp->local.words + (size_t)offset / 4 * 32;
        if (op->kind == OP_LOAD)
            load_lanes(warp->registers + op->results[i], words, op, offset % 4, lanes);
        else
            store_lanes(words, warp->registers + op->sources[1 + i], op, offset % 4, lanes);
    }
    NOTIFY(&warp->run->sim->observers, local_access, warp, op, lanes, start);
}
