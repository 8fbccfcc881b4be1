/* Loads, stores and atomics: finds the region that each lane means, shows the access to the
 * observers, and moves the data. Lanes nearly always share one region, which is checked at once. */
#include "checker/machine/address.h"
#include "checker/sim/execute.h"
#include "checker/sim/repeat.h"
#include "checker/sim/team.h"

#include <string.h>

static uint64_t load_value(const unsigned char *from, const struct op *op)
{
    uint64_t wide;
    uint32_t word;
    uint16_t half;
    switch (op->width) {
    case 1:
        return op->flags & OP_SIGNED ? (uint64_t)(int8_t)*from : *from;
    case 2:
        memcpy(&half, from, sizeof half);
        return op->flags & OP_SIGNED ? (uint64_t)(int16_t)half : half;
    case 4:
        memcpy(&word, from, sizeof word);
        return word;
    default:
        memcpy(&wide, from, sizeof wide);
        return wide;
    }
}

VECTOR_INLINE void store_value(unsigned char *to, unsigned width, uint64_t value)
{
    if (width == 4)
        memcpy(to, &value, 4);
    else if (width == 8)
        memcpy(to, &value, 8);
    else if (width == 2)
        memcpy(to, &value, 2);
    else
        *to = (unsigned char)value;
}

static bool is_whole_row(const struct warp_access *access)
{
    return access->is_contiguous && access->lanes == ALL_LANES && access->op->elements == 1 &&
           access->width >= 4;
}

static void load_each(const struct warp_access *access, bool every_lane)
{
    const struct op *op = access->op;
    const unsigned char *bytes = access->region->bytes;
    for (size_t i = 0; i < op->elements; i++) {
        uint32_t *result = warp_narrow(access->warp, op->results[i]);
        const unsigned char *from = bytes + i * op->width;
        if (op->width == 4 && op->shape == SHAPE_32)
            EACH_LANE (lane, access->lanes)
                memcpy(&result[lane], from + access->offsets[lane], 4);
        else if (every_lane && access->width == 1 && !(op->flags & OP_SIGNED))
            for (uint32_t lane = 0; lane < 32; lane++)
                result[lane] = from[access->offsets[lane]];
        else
            EACH_LANE (lane, access->lanes)
                warp_set(access->warp, op->results[i], op->shape, lane,
                         load_value(from + access->offsets[lane], op));
    }
}

/* Idle lanes have the offset of a running one, so `every_lane` may load for them too. */
VECTOR_INLINE void load(const struct warp_access *access, bool every_lane)
{
    const struct op *op = access->op;
    unsigned char *result = access->warp->registers + op->results[0];
    if (every_lane && op->elements == 1 && op->width == 4)
        repeat_load_whole(access, result, 4);
    else if (every_lane && op->elements == 1 && op->width == 8)
        repeat_load_whole(access, result, 8);
    else
        load_each(access, every_lane);
}

/* Comparing first would touch fresh pages twice, so it is done only once a block lingers. */
static bool would_change(const struct warp_access *access)
{
    EACH_LANE (lane, access->lanes) {
        unsigned char stored[ACCESS_MAX_BYTES];
        access_stored_bytes(access, lane, stored);
        if (memcmp(stored, access->region->bytes + access->offsets[lane], access->width) != 0)
            return true;
    }
    return false;
}

static void store_each(const struct warp_access *access)
{
    const struct op *op = access->op;
    for (size_t i = 0; i < op->elements; i++) {
        const uint32_t *words = warp_narrow(access->warp, op->sources[1 + i]);
        unsigned char *to = access->region->bytes + i * op->width;
        if (op->width == 4 && op->shape == SHAPE_32)
            EACH_LANE (lane, access->lanes)
                memcpy(to + access->offsets[lane], &words[lane], 4);
        else
            EACH_LANE (lane, access->lanes)
                store_value(to + access->offsets[lane], op->width,
                            warp_get(access->warp, op->sources[1 + i], op->shape, lane));
    }
}

VECTOR_INLINE void store_groups(const struct warp_access *access, unsigned width)
{
    const unsigned char *values = access->warp->registers + access->op->sources[1];
    unsigned char *bytes = access->region->bytes;
    for (size_t lane = 0; lane < 32; lane += GROUP_LANES)
        for (size_t at = 0; at < GROUP_LANES * (size_t)width; at += sizeof(eight_words))
            *(eight_words_anywhere *)(bytes + access->offsets[lane] + at) =
                *(const eight_words *)(values + lane * width + at);
}

VECTOR_INLINE bool store(const struct warp_access *access)
{
    bool lingers = access->warp->block->turns || access->warp->has_polled;
    bool changes = !lingers || would_change(access);
    if (repeat_grouping(access) != GROUPS_CONTIGUOUS)
        store_each(access);
    else if (access->width == 4)
        store_groups(access, 4);
    else
        store_groups(access, 8);
    return changes;
}

/* By far the commonest atomic. */
static bool add_words(const struct warp_access *access)
{
    unsigned char *bytes = access->region->bytes;
    const uint32_t *amounts = warp_narrow(access->warp, access->op->sources[1]);
    uint32_t *results = warp_narrow(access->warp, access->op->results[0]);
    uint32_t added = 0;
    if (is_whole_row(access)) {
        uint32_t old[32];
        uint32_t sums[32];
        memcpy(old, bytes + access->base, sizeof old);
        for (uint32_t lane = 0; lane < 32; lane++) {
            sums[lane] = old[lane] + amounts[lane];
            added |= amounts[lane];
        }
        memcpy(bytes + access->base, sums, sizeof sums);
        memcpy(results, old, sizeof old);
        return added != 0;
    }
    EACH_LANE (lane, access->lanes) {
        uint32_t old;
        memcpy(&old, bytes + access->offsets[lane], sizeof old);
        store_value(bytes + access->offsets[lane], sizeof old, old + amounts[lane]);
        added |= amounts[lane];
        results[lane] = old;
    }
    return added != 0;
}

static bool update(const struct warp_access *access)
{
    const struct op *op = access->op;
    struct warp *warp = access->warp;
    alu_atomic *combine = op->combine[access->region->space == SPACE_SHARED];
    unsigned unused_bits = 64 - 8U * op->width;
    uint32_t third = op->sources[op->source_count - op->index_count - 1];
    uint64_t differences = 0;
    EACH_LANE_IN_TURN (lane, access->lanes, warp->run->is_opposite_order) {
        unsigned char *cell = access->region->bytes + access->offsets[lane];
        uint64_t old = load_value(cell, op);
        uint64_t new = combine(old, warp_get(warp, op->sources[1], op->shape, lane),
                               warp_get(warp, third, op->shape, lane));
        store_value(cell, op->width, new);
        warp_set(warp, op->results[0], op->shape, lane, old);
        differences |= old ^ new;
    }
    return differences << unused_bits != 0;
}

VECTOR_INLINE bool perform_atomic(const struct warp_access *access)
{
    bool adds = access->op->flags & OP_ADDS_WORD && !access->warp->run->is_opposite_order;
    return adds ? add_words(access) : update(access);
}

VECTOR_INLINE void perform(const struct warp_access *access, bool is_only_part)
{
    struct warp *warp = access->warp;
    const struct op *op = access->op;
    bool is_global = access->region->space == SPACE_GLOBAL;
    repeat_show(access_habit(access));
    if (op->kind != OP_STORE && is_global)
        warp->block->has_read_global = true;
    if (op->flags & (OP_POLLS | OP_STRONG) && op->flags & OP_MATTERS && op->kind != OP_STORE)
        warp->has_polled = true;
    if (op->flags & OP_RELEASES)
        run_tick(warp->run);
    if (op->kind == OP_LOAD) {
        load(access, is_only_part && (!(op->flags & OP_MERGES) || access->lanes == warp->live));
        return;
    }
    if (is_global)
        checkpoint_before_write(warp->run->sim, access);
    if (op->kind == OP_ATOMIC && access->region->original &&
        !team_admits_atomic(warp->run->sim->part, access))
        return;
    if (op->kind == OP_STORE ? store(access) : perform_atomic(access)) {
        warp->run->changes++;
        warp->run->global_changes += is_global;
    }
}

static bool allows(const struct region *region, const struct op *op, uint64_t address,
                   uint32_t width)
{
    return region && !region->freed && width <= region->size &&
           address - region->address <= region->size - width && !(address & (width - 1)) &&
           (op->kind == OP_LOAD || region_is_writable(region)) &&
           !access_is_in_wrong_space(op, address);
}

static uint32_t lanes_at(const struct warp *warp, const struct op *op, uint32_t lanes,
                         uint64_t address)
{
    uint32_t same = 0;
    if (op->flags & OP_FIXED_ADDRESS)
        return lanes;
    EACH_LANE (lane, lanes)
        same |= (uint32_t)(access_address(warp, op, lane) == address) << lane;
    return same;
}

VECTORISED static struct region *execute_afresh(struct warp *warp, const struct op *op,
                                                uint32_t lanes)
{
    uint32_t width = (uint32_t)op->width * op->elements;
    for (uint32_t rest = lanes; rest && warp->run->status == SIM_OK;) {
        uint32_t lane = first_lane(rest);
        uint64_t address = access_address(warp, op, lane);
        if (address_is_local(address) && op->kind != OP_ATOMIC && !(op->flags & OP_GLOBAL_ONLY) &&
            !(address & (width - 1)) && access_is_within_local(&warp->local, address, width)) {
            uint32_t same = lanes_at(warp, op, rest, address);
            local_execute(warp, op, same, address);
            rest &= ~same;
            continue;
        }
        struct region *region = access_region_near(warp, address);
        if (!allows(region, op, address, width)) {
            fault_raise(
                &(struct fault){FAULT_BAD_ADDRESS, warp->run, warp, op, lane, .number = address});
            for (unsigned i = 0; i < op->result_count; i++)
                warp_set(warp, op->results[i], op->shape, lane, 0);
            rest &= rest - 1;
            continue;
        }
        const struct warp_access *access = locate_lanes(warp, op, region, rest);
        perform(access, access->lanes == lanes);
        if (access->lanes == lanes)
            return region;
        rest &= ~access->lanes;
    }
    return NULL;
}

VECTORISED static void perform_repeat(const struct warp_access *access)
{
    perform(access, true);
}

void access_perform(struct habit *habit)
{
    perform_repeat(&habit->access);
}

struct region *access_execute(struct warp *warp, const struct op *op, uint32_t lanes)
{
    return execute_afresh(warp, op, lanes);
}

bool access_peek(struct warp *warp, uint32_t lane, uint64_t address, unsigned char *byte)
{
    if (access_is_within_local(&warp->local, address, 1)) {
        uint32_t offset = local_base(address) + (uint32_t)local_offset(address);
        *byte = (unsigned char)(warp->local.words[offset / 4][lane] >> offset % 4 * 8);
        return true;
    }
    const struct region *region = access_region_near(warp, address);
    if (!region || region->freed || address - region->address >= region->size)
        return false;
    *byte = region->bytes[address - region->address];
    return true;
}
