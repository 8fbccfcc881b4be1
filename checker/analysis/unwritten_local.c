/* Unwritten values in a thread's own arrays and structs. Local memory keeps the same word of all 32
 * lanes side by side, so one mask of lanes for each byte says who has not written it. */
#include "checker/analysis/unwritten_local.h"

#include "checker/analysis/origin.h"
#include "checker/analysis/taint.h"
#include "checker/base/alloc.h"

enum { WORD = 4 };

struct local_word {
    uint32_t unwritten[WORD]; /* by byte */
    uint32_t origin;          /* the mark of an unwritten value that was stored here, or 0 */
};

static const struct local_word new_word = {{ALL_LANES, ALL_LANES, ALL_LANES, ALL_LANES}, 0};

/* Local memory grows with the calls, and its notes follow. */
static struct local_word *words_of(struct warp *warp)
{
    struct warp_taints *own = taints_of(warp);
    if (own->local_count < warp->local.word_count)
        own->local = xrealloc(own->local, warp->local.word_count, sizeof *own->local);
    while (own->local_count < warp->local.word_count)
        own->local[own->local_count++] = new_word;
    return own->local;
}

void unwritten_local_begin_thread(struct warp *warp)
{
    struct warp_taints *own = taints_of(warp);
    for (uint32_t word = 0; word < own->local_count; word++)
        own->local[word] = new_word;
}

/* The variables of this call take the place of those of an earlier one, and must not inherit what
 * that one wrote. In a recursion, lanes at different depths have theirs at different places. */
void unwritten_local_begin_call(struct warp *warp, const struct op *probe)
{
    for (uint32_t rest = probe->variant == PROBE_LOCALS ? warp->lanes : 0; rest;) {
        uint64_t address = warp_get(warp, probe->sources[0], SHAPE_64, first_lane(rest));
        uint32_t lanes = warp->stacks ? 1U << first_lane(rest) : rest;
        struct local_word *words = words_of(warp) + local_base(address) / WORD;
        for (uint32_t word = 0; word < local_size(address) / WORD; word++) {
            for (unsigned byte = 0; byte < WORD; byte++)
                words[word].unwritten[byte] |= lanes;
            words[word].origin = 0;
        }
        rest &= ~lanes;
    }
}

static void note_store(struct local_word *words, uint32_t offset, uint32_t width, uint32_t lanes,
                       struct taint taint)
{
    if (width < WORD) {
        struct local_word *word = &words[offset / WORD];
        for (uint32_t byte = offset % WORD; byte < offset % WORD + width; byte++)
            word->unwritten[byte] = lane_pick(lanes, taint.lanes, word->unwritten[byte]);
        word->origin = taint.lanes ? taint.origin : word->origin;
    }
    for (struct local_word *word = &words[offset / WORD]; width >= WORD; width -= WORD, word++) {
        for (unsigned byte = 0; byte < WORD; byte++)
            word->unwritten[byte] = lane_pick(lanes, taint.lanes, word->unwritten[byte]);
        word->origin = taint.lanes ? taint.origin : word->origin;
    }
}

/* The lanes that have written none of the bytes, or with `needs_all` not all of them. */
static uint32_t unwritten_lanes(const struct local_word *words, uint32_t offset, uint32_t width,
                                bool needs_all)
{
    uint32_t in_every = ALL_LANES;
    uint32_t in_any = 0;
    for (uint32_t byte = offset; byte < offset + width; byte++) {
        in_every &= words[byte / WORD].unwritten[byte % WORD];
        in_any |= words[byte / WORD].unwritten[byte % WORD];
    }
    return needs_all ? in_any : in_every;
}

void unwritten_local_access(struct warp *warp, const struct op *op, uint32_t lanes, uint32_t offset)
{
    struct local_word *words = words_of(warp);
    for (unsigned i = 0; i < op->elements; i++, offset += op->width) {
        if (op->kind == OP_STORE) {
            note_store(words, offset, op->width, lanes, taint_of(warp, op->sources[1 + i], lanes));
            continue;
        }
        struct taint taint = {
            lanes & unwritten_lanes(words, offset, op->width, op->flags & OP_READS_NUMBER),
            words[offset / WORD].origin};
        if (!taint.lanes || op->flags & OP_KEEPS_BITS)
            continue;
        if (!taint.origin)
            taint.origin = origin_of(warp, op, first_lane(taint.lanes), NULL, offset / WORD);
        taint_set(warp, op->results[i], lanes, taint);
    }
}

void unwritten_local_print(struct warp *warp, const struct op *op, uint32_t lane, uint64_t address)
{
    if (!access_is_within_local(&warp->local, address, WORD))
        return;
    uint32_t offset = local_base(address) + (uint32_t)local_offset(address);
    const struct local_word *words = words_of(warp);
    origin_use(warp->run, words[offset / WORD].origin,
               unwritten_lanes(words, offset, WORD, false) & 1U << lane, op);
}
