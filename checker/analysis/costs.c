/* The counters: what each source line's accesses would cost on a card. Shared memory is counted in
 * wavefronts and global memory in 32-byte sectors, as Nsight Compute does. banks.c and sectors.c
 * look at every lane. They do so only once for a pattern, which then keeps the answer. */
#include "checker/analysis/banks.h"
#include "checker/analysis/checks.h"
#include "checker/analysis/sectors.h"
#include "checker/analysis/spread.h"
#include "checker/base/alloc.h"

#include <string.h>

enum { MAX_LINE = 1 << 20, SECTOR_BYTES = 32, WORD_BYTES = 4 };

/* Repeats of a load of words from shared memory all cost the same, so they are counted later. */
struct access_costs {
    struct line_cost *line;     /* NULL until it has run */
    struct known_banks skipped; /* what each repeat costs; 0 while all are heard */
    uint64_t counted;           /* executions */
};

/* A line in another file than the one under test. */
struct foreign_line {
    const char *file;
    struct line_cost *cost;
};

/* The notes on a launch. */
struct line_costs {
    struct line_cost **by_line;
    size_t count;
    struct foreign_line *foreign;
    size_t foreign_count;
    struct access_costs *by_access; /* by `number` */
};

/* How often each lane did something: `together` for the whole warp, and `apart` on top of that. */
struct lane_tally {
    uint32_t together, most_apart, apart[32];
};

/* The notes on a warp. */
struct warp_costs {
    uint32_t worked; /* lanes that touched global memory */
    struct lane_tally loads, stores;
    struct lane_tally printed_loads; /* which are not among `loads` */
};

static struct line_cost *foreign_line_of(struct line_costs *lines, const struct site *site)
{
    for (size_t i = 0; i < lines->foreign_count; i++) {
        const struct foreign_line *known = &lines->foreign[i];
        if (known->cost->line == site->line && strcmp(known->file, site->file) == 0)
            return known->cost;
    }
    struct line_cost *cost = xcalloc(1, sizeof *cost);
    cost->line = site->line;
    *APPEND(lines->foreign, lines->foreign_count) = (struct foreign_line){site->file, cost};
    return cost;
}

/* Line 0 collects what no line of the user's leads to. */
__attribute__((noinline)) static struct line_cost *line_of(struct run *run, const struct op *op)
{
    struct line_costs *lines = run->notes[CHECK_COSTS];
    const struct site *site = run_site(run, op);
    if (site->file && site->line)
        return foreign_line_of(lines, site);
    uint32_t line = site->line > MAX_LINE ? 0 : site->line;
    while (lines->count <= line)
        (void)APPEND(lines->by_line, lines->count);
    if (!lines->by_line[line]) {
        lines->by_line[line] = xcalloc(1, sizeof(struct line_cost));
        lines->by_line[line]->line = line;
    }
    return lines->by_line[line];
}

/* The card has an instruction that counts the lanes at each address and adds once. */
static enum bank_access bank_access_of(const struct op *op)
{
    if (op->kind == OP_LOAD)
        return BANK_LOAD;
    if (op->kind == OP_STORE || op->flags & OP_COUNTS_ONE)
        return BANK_STORE;
    return op->variant == ATOMIC_CAS ? BANK_COMPARE_SWAP : BANK_ATOMIC;
}

static void offsets_in_shared(const struct warp_access *access, uint32_t offsets[32])
{
    for (uint32_t lane = 0; lane < 32; lane++)
        offsets[lane] = access->offsets[lane] + access->region->shared_offset;
}

__attribute__((noinline)) static struct known_banks work_out_banks(const struct warp_access *access)
{
    _Alignas(32) uint32_t offsets[32];
    offsets_in_shared(access, offsets);
    struct bank_cost cost =
        banks_cost(offsets, access->lanes, access->width, bank_access_of(access->op));
    return (struct known_banks){(uint8_t)cost.wavefronts, (uint8_t)cost.ideal};
}

/* Moving a pattern by whole words only renumbers the banks. */
static inline struct known_banks banks_of(const struct warp_access *access)
{
    if (!access->pattern)
        return work_out_banks(access);
    uint32_t place = (access->lowest + access->region->shared_offset) % WORD_BYTES;
    struct known_banks *known = &access->pattern->banks[bank_access_of(access->op)][place];
    if (!known->wavefronts)
        *known = work_out_banks(access);
    return *known;
}

__attribute__((noinline)) static void keep_as_worst(const struct warp_access *access,
                                                    struct line_cost *line, struct known_banks cost)
{
    line->worst = (struct bank_sample){access->lanes, access->width, cost.wavefronts, cost.ideal,
                                       .warp = access->warp->index};
    offsets_in_shared(access, line->worst.offset);
    line->worst_block = access->warp->block->number;
}

static void count_skipped(struct access_costs *own, uint64_t executions)
{
    uint64_t skipped = executions - own->counted;
    own->line->costs.shared_wavefronts += skipped * own->skipped.wavefronts;
    own->line->costs.bank_conflicts += skipped * (own->skipped.wavefronts - own->skipped.ideal);
    own->skipped = (struct known_banks){0};
}

static inline void count_shared(const struct warp_access *access, struct access_costs *own)
{
    struct line_cost *line = own->line;
    struct known_banks cost = banks_of(access);
    uint32_t conflicts = (uint32_t)cost.wavefronts - cost.ideal;
    line->costs.shared_wavefronts += cost.wavefronts;
    line->costs.bank_conflicts += conflicts;
    if (!line->worst.lanes || conflicts > line->worst.wavefronts - line->worst.ideal)
        keep_as_worst(access, line, cost);
    if (access->op->kind == OP_LOAD && access->width >= WORD_BYTES) {
        own->skipped = cost;
        own->counted = access_habit(access)->executions;
        access_skip_repeats(access, CHECK_COSTS);
    }
}

static inline void tally_lanes(struct lane_tally *tally, uint32_t lanes)
{
    if (lanes == ALL_LANES) {
        tally->together++;
        return;
    }
    for (; lanes; lanes &= lanes - 1)
        tally->most_apart += tally->apart[__builtin_ctz(lanes)]++ == tally->most_apart;
}

__attribute__((noinline)) static uint32_t work_out_sectors(const struct warp_access *access)
{
    uint32_t skew = access->region->address % SECTOR_BYTES;
    _Alignas(32) uint32_t offsets[32];
    for (uint32_t lane = 0; lane < 32; lane++)
        offsets[lane] = access->offsets[lane] + skew;
    return sectors_cost(offsets, access->lanes);
}

static inline uint32_t sectors_of(const struct warp_access *access)
{
    if (!access->pattern)
        return work_out_sectors(access);
    uint8_t *known =
        &access->pattern->sectors[(access->region->address + access->lowest) % SECTOR_BYTES];
    if (!*known)
        *known = (uint8_t)work_out_sectors(access);
    return *known;
}

/* Counting bits is a call on the oldest processors, and most accesses are of a whole warp. */
static inline uint32_t threads_in(uint32_t lanes)
{
    return lanes == ALL_LANES ? 32 : lane_count(lanes);
}

static inline void count_global(const struct warp_access *access, struct costs *costs)
{
    struct warp_costs *own = access->warp->notes[CHECK_COSTS];
    costs->global_sectors += sectors_of(access);
    if (access->op->kind == OP_LOAD) {
        costs->global_loads += threads_in(access->lanes);
        tally_lanes(&own->loads, access->lanes);
    }
    own->worked |= access->lanes;
}

__attribute__((noinline)) static void count_atomic(const struct warp_access *access,
                                                   struct costs *costs)
{
    uint32_t threads = threads_in(access->lanes);
    bool is_shared = access->region->space == SPACE_SHARED;
    *(is_shared ? &costs->shared_atomics : &costs->global_atomics) += threads;
    costs->atomic_collisions +=
        threads - (access->pattern ? access->pattern->distinct
                                   : spread_distinct(access->offsets, access->lanes, 0));
}

/* A load whose value is only printed is also counted apart, since `require` leaves it out. */
__attribute__((noinline)) static void count_printed(const struct warp_access *access)
{
    struct line_cost *line = line_of(access->warp->run, access->op);
    struct warp_costs *own = access->warp->notes[CHECK_COSTS];
    struct costs costs = {0};
    if (access->region->space == SPACE_SHARED) {
        struct known_banks cost = banks_of(access);
        costs.shared_wavefronts = cost.wavefronts;
        costs.bank_conflicts = (uint32_t)cost.wavefronts - cost.ideal;
        if (!line->worst.lanes || costs.bank_conflicts > line->worst.wavefronts - line->worst.ideal)
            keep_as_worst(access, line, cost);
    } else {
        costs.global_sectors = sectors_of(access);
        costs.global_loads = threads_in(access->lanes);
        tally_lanes(&own->printed_loads, access->lanes);
        own->worked |= access->lanes;
    }
    costs_add(&line->costs, &costs);
    costs_add(&access->warp->run->record->printing_costs, &costs);
}

__attribute__((noinline)) static void count_access(const struct warp_access *access,
                                                   struct access_costs *own)
{
    const struct op *op = access->op;
    if (own->line && own->skipped.wavefronts)
        count_skipped(own, access_habit(access)->executions - 1);
    if (!region_is_writable(access->region)) {
        access_ignore(access, CHECK_COSTS);
        return;
    }
    if (op->kind == OP_LOAD && op->flags & OP_FOR_PRINTING) {
        count_printed(access);
        return;
    }
    if (!own->line)
        own->line = line_of(access->warp->run, op);
    if (access->region->space == SPACE_SHARED)
        count_shared(access, own);
    else
        count_global(access, &own->line->costs);
    struct warp_costs *threads = access->warp->notes[CHECK_COSTS];
    if (op->kind == OP_STORE)
        tally_lanes(&threads->stores, access->lanes);
    else if (op->kind == OP_ATOMIC)
        count_atomic(access, &own->line->costs);
}

/* Most accesses that are heard are a whole warp's loads from global memory, in a known pattern. */
static void on_access(const struct warp_access *access)
{
    const struct line_costs *lines = access->warp->run->notes[CHECK_COSTS];
    struct access_costs *own = &lines->by_access[access->op->number];
    const struct region *region = access->region;
    uint32_t place = (region->address + access->lowest) % SECTOR_BYTES;
    uint32_t sectors = access->pattern ? access->pattern->sectors[place] : 0;
    if (!sectors || region->space != SPACE_GLOBAL || access->lanes != ALL_LANES ||
        access->op->kind != OP_LOAD || !own->line || own->skipped.wavefronts) {
        count_access(access, own);
        return;
    }
    struct warp_costs *threads = access->warp->notes[CHECK_COSTS];
    own->line->costs.global_sectors += sectors;
    own->line->costs.global_loads += 32;
    threads->loads.together++;
    threads->worked = ALL_LANES;
}

static void begin_launch(struct run *run)
{
    struct line_costs *lines = run->notes[CHECK_COSTS];
    lines->by_access = xcalloc(run->program->access_count, sizeof *lines->by_access);
}

static inline void close_tally(struct lane_tally *tally, uint64_t *busiest)
{
    uint64_t most = (uint64_t)tally->together + tally->most_apart;
    *busiest = most > *busiest ? most : *busiest;
    if (tally->most_apart)
        memset(tally->apart, 0, sizeof tally->apart);
    tally->together = tally->most_apart = 0;
}

static void close_loads(struct warp_costs *own, struct launch_record *record)
{
    struct lane_tally *printed = &own->printed_loads;
    if (printed->together || printed->most_apart) {
        printed->together += own->loads.together;
        for (uint32_t lane = 0; lane < 32; lane++) {
            printed->apart[lane] += own->loads.apart[lane];
            if (printed->apart[lane] > printed->most_apart)
                printed->most_apart = printed->apart[lane];
        }
        close_tally(printed, &record->thread_loads);
    }
    close_tally(&own->loads, &record->unprinted_thread_loads);
    if (record->unprinted_thread_loads > record->thread_loads)
        record->thread_loads = record->unprinted_thread_loads;
}

/* Also for a block that a fault has interrupted. */
static void end_block(struct block *block)
{
    struct launch_record *record = block->run->record;
    for (uint32_t i = 0; i < block->run->warps; i++) {
        struct warp_costs *own = block->warps[i].notes[CHECK_COSTS];
        record->working_threads += threads_in(own->worked);
        own->worked = 0;
        close_loads(own, record);
        close_tally(&own->stores, &record->thread_stores);
    }
}

static void add_up(struct run *run)
{
    struct line_costs *lines = run->notes[CHECK_COSTS];
    struct launch_record *record = run->record;
    for (size_t i = 0; i < run->program->access_count; i++)
        if (lines->by_access[i].skipped.wavefronts)
            count_skipped(&lines->by_access[i], run->habits[i].executions);
    for (size_t line = 0; line < lines->count; line++) {
        if (!lines->by_line[line])
            continue;
        costs_add(&record->costs, &lines->by_line[line]->costs);
        if (line)
            *APPEND(record->lines, record->line_count) = *lines->by_line[line];
        free(lines->by_line[line]);
    }
    for (size_t i = 0; i < lines->foreign_count; i++) {
        struct line_cost *cost = lines->foreign[i].cost;
        costs_add(&record->costs, &cost->costs);
        other_lines_add(&record->other_lines, lines->foreign[i].file, cost->line, &cost->costs);
        free(cost);
    }
    free(lines->foreign);
    free(lines->by_line);
    free(lines->by_access);
}

const struct observer costs_observer = {
    .notes = {.launch = sizeof(struct line_costs), .warp = sizeof(struct warp_costs)},
    .on = {.launch_begin = begin_launch,
           .block_end = end_block,
           .block_free = end_block,
           .access = on_access,
           .launch_end = add_up},
};
