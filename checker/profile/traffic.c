/* Shared memory and L1 are one array with 32 banks, and serve one wavefront in a cycle. Beyond L1,
 * data moves in sectors of 32 bytes, and each request can ask for the sectors of one line. */
#include "checker/profile/traffic.h"

#include "checker/analysis/banks.h"
#include "checker/base/alloc.h"

#include <math.h>

enum { JOIN_DISTANCE = 256, SECTOR_WORK = 2, ACCESS_WORK = 4 };

static struct op_work *work_of(const struct traffic *traffic, const struct warp_access *access)
{
    return &traffic->workload->ops[access->op - access->warp->run->program->ops];
}

static bool has_same_base(const struct op *a, const struct op *b)
{
    return a->kind == b->kind && a->width == b->width && a->elements == b->elements &&
           a->sources[0] == b->sources[0] && a->index_count == b->index_count &&
           memcmp(a->sources + a->source_count - a->index_count,
                  b->sources + b->source_count - b->index_count,
                  a->index_count * sizeof *a->sources) == 0;
}

/* How many operations later the same access comes `bytes` further on. 0 when it does not. */
static size_t find_neighbour(const struct op *op, uint32_t bytes)
{
    for (size_t i = 1; i < JOIN_DISTANCE && op[i].kind < OP_CALL && op[i].kind != OP_BARRIER; i++)
        if (has_same_base(op, op + i) && op[i].offset == op->offset + bytes)
            return i;
    return 0;
}

/* Marks the accesses that ptxas would join to this one, and gives their width together. */
static uint32_t join_neighbours(struct op_work *work, const struct warp_access *access,
                                const uint32_t offsets[32])
{
    const struct op *op = access->op;
    uint32_t low_bits = 0;
    uint32_t width = access->width;
    for (uint32_t lane = 0; lane < 32; lane++)
        low_bits |= offsets[lane];
    if (op->kind == OP_ATOMIC || op->flags & OP_VOLATILE || width < 4)
        return width;
    for (; width < ACCESS_MAX_BYTES && low_bits % (2 * width) == 0; width *= 2) {
        for (uint32_t at = width; at < 2 * width; at += access->width)
            if (!find_neighbour(op, at))
                return width;
        for (uint32_t at = width; at < 2 * width; at += access->width) {
            struct op_work *neighbour = work + find_neighbour(op, at);
            neighbour->is_joined = true;
            neighbour->instruction = (struct instruction){0};
        }
    }
    return width;
}

static struct moment add_shared(const struct traffic *traffic, const struct warp_access *access)
{
    const struct card_data *card = traffic->card;
    const struct op *op = access->op;
    struct op_work *work = work_of(traffic, access);
    if (work->is_joined)
        return (struct moment){card->shuffle_latency, card->shuffle_latency};
    _Alignas(32) uint32_t offsets[32];
    for (uint32_t lane = 0; lane < 32; lane++)
        offsets[lane] = access->offsets[lane] + access->region->shared_offset;
    if (!work->shared_width)
        work->shared_width = join_neighbours(work, access, offsets);
    for (uint32_t lane = 0; lane < 32; lane++)
        offsets[lane] &= ~(work->shared_width - 1);
    bool takes_turns = op->kind == OP_ATOMIC && !(op->flags & OP_COUNTS_ONE);
    enum bank_access kind = op->kind == OP_LOAD ? BANK_LOAD : BANK_STORE;
    struct bank_cost cost =
        banks_cost(offsets, access->lanes, work->shared_width, takes_turns ? BANK_ATOMIC : kind);
    double each = card->wavefront_cycles;
    if (op->kind == OP_ATOMIC)
        each = op->flags & OP_FLOAT ? card->shared_float_atomic_cycles : card->shared_atomic_cycles;
    double *measures = work->measures[traffic->stage];
    measures[MEASURE_L1_CYCLES] += cost.wavefronts * each;
    measures[MEASURE_L1_IDEAL_CYCLES] += cost.ideal * each;
    /* A shuffle goes through the same unit, and takes as long as a load. */
    double latency = card->shuffle_latency + cost.wavefronts * each;
    return (struct moment){latency, latency};
}

/* The distinct sectors of an access, in rising order. */
struct footprint {
    uint64_t sectors[32];
    unsigned turns[32]; /* the lanes at the busiest address of each */
    unsigned count, lines, addresses;
};

static void find_footprint(const struct warp_access *access, struct footprint *footprint)
{
    uint32_t sorted[32];
    unsigned count = 0;
    EACH_LANE (lane, access->lanes) {
        unsigned at = count++;
        for (; at && sorted[at - 1] > access->offsets[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = access->offsets[lane];
    }
    footprint->count = footprint->lines = footprint->addresses = 0;
    uint64_t last = UINT64_MAX;
    for (unsigned i = 0, repeats = 0; i < count; i++) {
        uint64_t sector = (access->region->address + sorted[i]) / SECTOR_BYTES;
        repeats = i && sorted[i] == sorted[i - 1] ? repeats + 1 : 1;
        footprint->addresses += repeats == 1;
        footprint->lines += sector / 4 != last / 4;
        if (!i || sector != last) {
            footprint->sectors[footprint->count] = last = sector;
            footprint->turns[footprint->count++] = 1;
        }
        if (repeats > footprint->turns[footprint->count - 1])
            footprint->turns[footprint->count - 1] = repeats;
    }
}

static struct moment add_load(const struct traffic *traffic, const struct op *op,
                              const struct footprint *footprint, double *measures)
{
    const struct card_data *card = traffic->card;
    unsigned missed = 0, lines = 0;
    bool is_shared_with_others = false;
    uint64_t last = UINT64_MAX;
    for (unsigned i = 0; i < footprint->count; i++) {
        uint64_t sector = footprint->sectors[i];
        enum l1_result result = caches_load_l1(traffic->caches, traffic->user, sector);
        is_shared_with_others |= result == L1_HIT_OF_OTHER_WARP;
        if (result != L1_MISS && !(op->flags & (OP_VOLATILE | OP_STRONG)))
            continue;
        missed++;
        lines += sector / 4 != last / 4;
        last = sector;
        measures[MEASURE_DRAM_BYTES] += caches_load_l2(traffic->caches, traffic->user, sector);
    }
    measures[MEASURE_L2_BYTES] += missed * SECTOR_BYTES;
    measures[MEASURE_L2_CYCLES] += fmax(missed * SECTOR_BYTES / card->l2_load_bytes_per_cycle,
                                        lines / card->l2_load_lines_per_cycle);
    if (missed)
        return (struct moment){card->l2_latency, card->dram_latency};
    /* The other warp asked at about the same time, so its data may still be on the way. */
    double latency = is_shared_with_others ? card->l2_latency : card->l1_latency;
    return (struct moment){latency, latency};
}

static void add_store(const struct traffic *traffic, const struct footprint *footprint,
                      double *measures)
{
    const struct card_data *card = traffic->card;
    double bytes = footprint->count * SECTOR_BYTES;
    for (unsigned i = 0; i < footprint->count; i++)
        measures[MEASURE_DRAM_BYTES] +=
            caches_store_l2(traffic->caches, traffic->user, footprint->sectors[i]);
    measures[MEASURE_L2_BYTES] += bytes;
    measures[MEASURE_L2_CYCLES] += fmax(bytes / card->l2_store_bytes_per_cycle,
                                        footprint->lines / card->l2_store_lines_per_cycle);
}

/* Where all lanes are known to use one address, the compiler combines their integers first. */
static bool is_combined(const struct program *program, const struct op *op)
{
    if (op->index_count || op->flags & OP_FLOAT || op->variant != ATOMIC_UPDATE)
        return false;
    for (size_t i = 0; i < program->preset_count; i++)
        if (program->presets[i].offset == op->sources[0])
            return true;
    return false;
}

static void add_atomic(const struct traffic *traffic, const struct warp_access *access,
                       const struct footprint *footprint, double *measures)
{
    struct workload *workload = traffic->workload;
    bool has_one_turn = is_combined(access->warp->run->program, access->op);
    if (!workload->hot_spots)
        workload->hot_spots = xcalloc(1, sizeof *workload->hot_spots);
    for (unsigned i = 0; i < footprint->count; i++) {
        struct atomic_request request = {
            footprint->sectors[i], has_one_turn ? 1 : footprint->turns[i],
            access->op->flags & OP_FLOAT, traffic->user->block, traffic->stage};
        hot_spots_add(workload->hot_spots, traffic->card, request);
        measures[MEASURE_ATOMIC_CYCLES] +=
            request.turns * traffic->card->atomic_spread_sector_cycles;
        measures[MEASURE_DRAM_BYTES] +=
            caches_load_l2(traffic->caches, traffic->user, request.sector);
        measures[MEASURE_DRAM_BYTES] +=
            caches_store_l2(traffic->caches, traffic->user, request.sector);
    }
    measures[MEASURE_L2_BYTES] += footprint->count * SECTOR_BYTES;
}

static struct moment add_global(const struct traffic *traffic, const struct warp_access *access)
{
    const struct card_data *card = traffic->card;
    struct op_work *work = work_of(traffic, access);
    double *measures = work->measures[traffic->stage];
    struct footprint footprint;
    find_footprint(access, &footprint);
    traffic->workload->sample.extra_work += (uint64_t)footprint.count * SECTOR_WORK;
    work->buffer = access->region->address;
    work->buffer_bytes = access->region->size;
    struct bank_cost banks = banks_cost(access->offsets, access->lanes, access->width, BANK_LOAD);
    double cycles =
        fmax(banks.wavefronts * card->wavefront_cycles, footprint.lines * card->l1_line_cycles);
    measures[MEASURE_L1_CYCLES] += cycles;
    measures[MEASURE_L1_IDEAL_CYCLES] += banks.ideal * card->wavefront_cycles;
    measures[MEASURE_WANTED_BYTES] += footprint.addresses * access->width;
    struct moment latency = {card->l2_latency, card->l2_latency};
    if (access->op->kind == OP_LOAD)
        latency = add_load(traffic, access->op, &footprint, measures);
    else if (access->op->kind == OP_STORE)
        add_store(traffic, &footprint, measures);
    else
        add_atomic(traffic, access, &footprint, measures);
    return (struct moment){latency.warm + cycles, latency.cold + cycles};
}

struct moment traffic_add(const struct traffic *traffic, const struct warp_access *access)
{
    traffic->workload->sample.extra_work += ACCESS_WORK;
    if (region_is_mapped(access->region))
        traffic->workload->caveats |= 1U << CAVEAT_HOST_MEMORY;
    if (access->region->space == SPACE_SHARED)
        return add_shared(traffic, access);
    if (access->region->space == SPACE_GLOBAL)
        return add_global(traffic, access);
    /* Constant memory has a cache of its own, close to the arithmetic. */
    return (struct moment){traffic->card->shuffle_latency, traffic->card->shuffle_latency};
}
