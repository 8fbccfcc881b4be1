/* Proves that a launch which runs in parts (see sim/parallel.c) uses global memory rightly:
 *
 *   - no block touches a byte that another block writes, except that all may use atomics on it;
 *   - between two barriers, no thread touches a byte that another thread of its block writes;
 *   - every byte that is read has been written.
 *
 * Then there is no race and no unwritten value, and the order of the blocks makes no difference.
 * This file reports nothing. Where the proof fails, the launch runs again in order, and the race
 * check and the check for unwritten values decide. They keep a record for each element. This keeps
 * only bitmaps, in which a warp's access is a few words, and so it is much cheaper.
 *
 * A block's accesses are listed as it runs. When it ends, they are compared with the bitmaps of the
 * part's earlier blocks, and added to them. When the launch ends, footprint_join.c compares the
 * parts. */
#include "checker/analysis/footprint.h"

#include "checker/analysis/definedness.h"
#include "checker/analysis/order.h"
#include "checker/base/alloc.h"

enum {
    WIDEST_SHIFT = 3,
    LOOK_BACK = 4,
    LOOK_BACK_PAST_PAUSE = 64,
    /* After so many, the rest of a block counts as another block, which only asks for more. */
    MOST_TOUCHES = 1 << 18,
};

/* Runs `body` for each `struct cells` of an access. */
#define EACH_CELLS(cells, list, touch, shift, body)                                                \
    do {                                                                                           \
        const struct pattern *pattern_ = (touch)->pattern;                                         \
        if (pattern_) {                                                                            \
            for (uint32_t run_ = 0; run_ < pattern_->run_count; run_++) {                          \
                uint32_t first_ = ((touch)->lowest + pattern_->runs[run_].start) >> (shift);       \
                uint32_t count_ = pattern_->runs[run_].size >> (shift);                            \
                do {                                                                               \
                    const struct cells cells = cells_take(&first_, &count_);                       \
                    body;                                                                          \
                } while (count_);                                                                  \
            }                                                                                      \
        } else {                                                                                   \
            uint64_t bits_ = (1ULL << ((touch)->width >> (shift))) - 1;                            \
            EACH_LANE (lane_, (touch)->lanes) {                                                    \
                uint32_t first_ = (list)->offsets[(touch)->lowest][lane_] >> (shift);              \
                const struct cells cells = {first_ / 64, bits_ << first_ % 64};                    \
                body;                                                                              \
            }                                                                                      \
        }                                                                                          \
    } while (0)

/* Inlined for each class, so that the loop tests only the bitmaps that can matter. */
VECTOR_INLINE bool meets(const struct footprint *footprint, const struct touch *touch,
                         unsigned kinds, unsigned shift)
{
    uint64_t met = 0;
    EACH_CELLS(cells, &footprint->recent, touch, shift, {
        if (kinds & 1U << CLASS_WRITE)
            met |= bitmap_test(&footprint->touched[CLASS_WRITE], cells);
        if (kinds & 1U << CLASS_ATOMIC)
            met |= bitmap_test(&footprint->touched[CLASS_ATOMIC], cells);
        if (kinds & 1U << CLASS_READ)
            met |= bitmap_test(&footprint->touched[CLASS_READ], cells);
    });
    return met != 0;
}

VECTOR_INLINE bool meets_earlier_blocks(const struct footprint *footprint, unsigned shift)
{
    const struct touch_list *list = &footprint->recent;
    for (const struct touch *touch = list->items; touch < list->items + list->count; touch++) {
        unsigned kinds = footprint_rivals(touch->kind) & footprint->kinds;
        if (kinds == 1U << CLASS_WRITE ? meets(footprint, touch, 1U << CLASS_WRITE, shift)
                                       : kinds && meets(footprint, touch, kinds, shift))
            return true;
    }
    return false;
}

/* A cell in the bitmap of writes was written by this block, since it is not another block's. */
__attribute__((noinline)) static bool reads_unwritten(const struct footprint *footprint,
                                                      const struct touch *touch, unsigned shift)
{
    EACH_CELLS(cells, &footprint->recent, touch, shift, {
        uint64_t bits = cells.bits & ~bitmap_test(&footprint->touched[CLASS_WRITE], cells);
        while (bits) {
            uint64_t past_run = bits + (bits & -bits);
            uint64_t first = (uint64_t)cells.word * 64 + (uint64_t)__builtin_ctzll(bits);
            uint64_t count = (uint64_t)__builtin_popcountll(bits & ~past_run);
            if (definedness_may_be_unwritten(footprint->region, first << shift, count << shift))
                return true;
            bits &= past_run;
        }
    });
    return false;
}

static inline bool continues(struct access_series *series, const struct touch *touch,
                             uint32_t warp_first)
{
    if (!touch->pattern || series->pattern != touch->pattern || series->op != touch->op)
        return false;
    if (series->count == 1) {
        series->step = touch->lowest - series->lowest;
        series->thread_step = warp_first - series->warp_first;
    }
    return touch->lowest == series->lowest + series->count * series->step &&
           warp_first == series->warp_first + series->count * series->thread_step;
}

static inline void keep_for_digest(struct footprint *footprint, const struct touch *touch,
                                   const struct block *block)
{
    struct series_list *list = &footprint->firsts[touch->kind];
    uint32_t warp_first = block->first_thread + touch->warp * 32U;
    if (list->count && continues(&list->items[list->count - 1], touch, warp_first)) {
        list->items[list->count - 1].count++;
        return;
    }
    /* The arrays double as they grow. */
    size_t bytes = 2 * (sizeof *list->items + (touch->pattern ? 0 : sizeof *list->offsets));
    if (!budget_take(&block->run->sim->checking, bytes))
        return;
    if (!(list->count & (list->count - 1)))
        list->items = xrealloc(list->items, list->count ? 2 * list->count : 1, sizeof *list->items);
    list->items[list->count++] =
        (struct access_series){touch->pattern,
                               touch->pattern ? touch->lowest : (uint32_t)list->offset_count,
                               touch->op,
                               touch->lanes,
                               warp_first,
                               .count = 1,
                               .width = touch->width};
    if (!touch->pattern)
        memcpy(APPEND(list->offsets, list->offset_count), footprint->recent.offsets[touch->lowest],
               sizeof *list->offsets);
}

static bool has_distinct_lanes(const struct touch *touch)
{
    return !touch->pattern || touch->pattern->distinct == 32 ||
           touch->pattern->distinct == lane_count(touch->lanes);
}

/* Adds the block's accesses to the bitmaps. `revisits` is set if it touches a cell that it writes
 * more than once. False if it reads an unwritten cell, or mixes atomics with other accesses. */
VECTOR_INLINE bool add_block(struct footprint *footprint, const struct block *block, unsigned shift,
                             bool *revisits)
{
    const struct touch_list *list = &footprint->recent;
    for (const struct touch *touch = list->items; touch < list->items + list->count; touch++) {
        unsigned others = footprint->block_kinds & ~(1U << touch->kind);
        if (others && meets(footprint, touch, others, shift)) {
            if (touch->kind == CLASS_ATOMIC ||
                (others & 1U << CLASS_ATOMIC && meets(footprint, touch, 1U << CLASS_ATOMIC, shift)))
                return false;
            *revisits = true;
        }
        bool checks_reads = touch->reads && footprint->may_be_unwritten;
        if (checks_reads && touch->kind == CLASS_WRITE && reads_unwritten(footprint, touch, shift))
            return false;
        struct bitmap *touched = &footprint->touched[touch->kind];
        uint64_t old = 0;
        uint64_t new = 0;
        EACH_CELLS(cells, list, touch, shift, {
            uint64_t known = bitmap_add(touched, cells);
            old |= known;
            new |= known ^ cells.bits;
        });
        if (touch->kind == CLASS_WRITE)
            *revisits |= old || !has_distinct_lanes(touch);
        else if (new &&checks_reads && reads_unwritten(footprint, touch, shift))
            return false;
        if (new)
            keep_for_digest(footprint, touch, block);
    }
    return true;
}

/* Gives true if some cell was in the bitmap already, or comes twice. Doing it again undoes it. */
VECTOR_INLINE bool toggle_writes(struct footprint *footprint, unsigned shift)
{
    const struct touch_list *list = &footprint->recent;
    struct bitmap written = footprint->touched[CLASS_WRITE];
    uint64_t old = 0;
    for (const struct touch *touch = list->items; touch < list->items + list->count; touch++) {
        old |= !has_distinct_lanes(touch) || (touch->reads && footprint->may_be_unwritten);
        EACH_CELLS(cells, list, touch, shift, old |= bitmap_toggle(&written, cells));
    }
    return old != 0;
}

/* Where there are only writes, and each to new cells, one pass shows that and adds them. */
VECTOR_INLINE bool add_new_writes(struct footprint *footprint, const struct block *block,
                                  unsigned shift)
{
    if (toggle_writes(footprint, shift)) {
        toggle_writes(footprint, shift);
        return false;
    }
    for (size_t i = 0; i < footprint->recent.count; i++)
        keep_for_digest(footprint, &footprint->recent.items[i], block);
    return true;
}

/* Where there are only reads, and all of written memory, nothing can be wrong. */
VECTOR_INLINE void add_reads(struct footprint *footprint, const struct block *block, unsigned shift)
{
    const struct touch_list list = footprint->recent;
    struct bitmap read = footprint->touched[CLASS_READ];
    for (const struct touch *touch = list.items; touch < list.items + list.count; touch++) {
        uint64_t new = 0;
        EACH_CELLS(cells, &list, touch, shift, new |= bitmap_add(&read, cells) ^ cells.bits);
        if (new)
            keep_for_digest(footprint, touch, block);
    }
}

VECTOR_INLINE bool is_independent(struct footprint *footprint, const struct block *block)
{
    struct part_footprints *part = block->run->notes[CHECK_FOOTPRINT];
    unsigned kinds = footprint->kinds | footprint->block_kinds;
    if (kinds == 1U << CLASS_READ && !footprint->may_be_unwritten) {
        add_reads(footprint, block, part->shift);
        return true;
    }
    if (kinds == 1U << CLASS_WRITE && add_new_writes(footprint, block, part->shift))
        return true;
    bool may_meet = kinds != 1U << CLASS_READ && kinds != 1U << CLASS_ATOMIC;
    bool revisits = false;
    return !(may_meet && meets_earlier_blocks(footprint, part->shift)) &&
           add_block(footprint, block, part->shift, &revisits) &&
           (!revisits || owners_are_single(&part->owners, &footprint->recent, part->shift));
}

VECTORISED static void settle_block(struct footprint *footprint, const struct block *block)
{
    struct touch_list *list = &footprint->recent;
    unsigned listed_kinds = footprint->block_kinds;
    /* Every read may have been merged with a write since. */
    if (listed_kinds & (listed_kinds - 1)) {
        footprint->block_kinds = 0;
        for (size_t i = 0; i < list->count; i++)
            footprint->block_kinds |= 1U << list->items[i].kind;
    }
    if (!is_independent(footprint, block))
        run_needs_order(block->run);
    footprint->kinds |= footprint->block_kinds;
    footprint->block_kinds = listed_kinds;
    list->count = list->offset_count = 0;
}

static void end_block(struct block *block)
{
    struct part_footprints *part = block->run->notes[CHECK_FOOTPRINT];
    for (size_t i = 0; i < part->listed_count; i++) {
        settle_block(part->listed[i], block);
        part->listed[i]->block_kinds = 0;
    }
    part->listed_count = 0;
}

static struct footprint *footprint_new(const struct warp_access *access)
{
    const struct part_footprints *part = access->warp->run->notes[CHECK_FOOTPRINT];
    struct footprint *footprint = xcalloc(1, sizeof *footprint);
    struct region *region = footprint->region = access->region->original;
    footprint->may_be_unwritten = definedness_may_be_unwritten(region, 0, region->size);
    for (enum access_class kind = 0; kind < CLASSES; kind++)
        bitmap_init(&footprint->touched[kind], region->size >> part->shift);
    /* The cells of one access must not straddle a word of a bitmap. */
    if (region->address % ACCESS_MAX_BYTES)
        run_needs_order(access->warp->run);
    return footprint;
}

static bool has_same_lanes(const struct touch_list *list, const struct touch *touch,
                           const struct warp_access *access)
{
    if (touch->pattern && access->pattern)
        return touch->pattern == access->pattern && touch->lowest == access->lowest;
    if (touch->lanes != access->lanes || touch->width != access->width)
        return false;
    EACH_LANE (lane, access->lanes)
        if (touch_offset(list, touch, lane) != access->offsets[lane])
            return false;
    return true;
}

/* In `a[i] += x` the same threads read and write the same bytes. That is listed as one write, so
 * that the block does not seem to come back to them. */
static bool merges_with_recent(struct footprint *footprint, const struct warp_access *access,
                               const struct touch *new)
{
    struct touch_list *list = &footprint->recent;
    /* A warp may have paused between the two, while the others ran. */
    size_t most = access->op->flags & OP_COMPLETES_UPDATE ? LOOK_BACK_PAST_PAUSE : LOOK_BACK;
    for (size_t back = 1; back <= most && back <= list->count; back++) {
        struct touch *old = &list->items[list->count - back];
        if (old->epoch != new->epoch || (old->warp != new->warp &&most == LOOK_BACK))
            return false;
        if (old->warp != new->warp || old->kind == CLASS_ATOMIC ||
            !has_same_lanes(list, old, access))
            continue;
        if (old->kind == CLASS_READ && new->kind == CLASS_WRITE) {
            old->kind = CLASS_WRITE;
            old->op = new->op;
        }
        return true;
    }
    return false;
}

static void make_room(struct footprint *footprint, const struct block *block)
{
    struct touch_list *list = &footprint->recent;
    if (list->count == MOST_TOUCHES)
        settle_block(footprint, block);
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 64;
        list->items = xrealloc(list->items, list->capacity, sizeof *list->items);
    }
}

static uint32_t keep_offsets(struct touch_list *list, const struct warp_access *access)
{
    if (list->offset_count == list->offset_capacity) {
        list->offset_capacity = list->offset_capacity ? 2 * list->offset_capacity : 16;
        list->offsets = xrealloc(list->offsets, list->offset_capacity, sizeof *list->offsets);
    }
    memcpy(list->offsets[list->offset_count], access->offsets, sizeof *list->offsets);
    return (uint32_t)list->offset_count++;
}

static inline struct touch touch_of(const struct warp_access *access, enum access_class kind)
{
    const struct warp *warp = access->warp;
    return (struct touch){access->pattern,
                          access->lowest,
                          (uint32_t)(access->op - warp->run->program->ops),
                          access->lanes,
                          order_barrier_time(warp->block),
                          (uint8_t)warp->index,
                          (uint8_t)access->width,
                          (uint8_t)kind,
                          kind != CLASS_WRITE};
}

/* Loads and stores with a memory order, and atomics of a narrow scope, are for the race check. */
static bool is_plain(const struct op *op)
{
    return !(op->flags & (op->kind == OP_ATOMIC ? OP_BLOCK_SCOPE : OP_STRONG));
}

__attribute__((noinline)) static void list_access(const struct warp_access *access)
{
    struct run *run = access->warp->run;
    if (!access->region->original || access->region->space != SPACE_GLOBAL) {
        access_ignore(access, CHECK_FOOTPRINT);
        return;
    }
    if (!*footprint_of(access->region))
        *footprint_of(access->region) = footprint_new(access);
    if (!is_plain(access->op))
        run_needs_order(run);
    if (run->status != SIM_OK)
        return;
    struct footprint *footprint = *footprint_of(access->region);
    struct part_footprints *part = run->notes[CHECK_FOOTPRINT];
    struct touch touch = touch_of(access, shadow_class_of(access->op));
    if (!footprint->block_kinds)
        part->listed[part->listed_count++] = footprint;
    bool may_merge = footprint->block_kinds && touch.kind != CLASS_ATOMIC &&
                     (touch.kind == CLASS_WRITE || footprint->block_kinds & 1U << CLASS_WRITE);
    footprint->block_kinds |= 1U << touch.kind;
    footprint->has_load |= touch.kind == CLASS_READ;
    if (may_merge && merges_with_recent(footprint, access, &touch))
        return;
    if (footprint->recent.count == footprint->recent.capacity)
        make_room(footprint, access->warp->block);
    if (!touch.pattern)
        touch.lowest = keep_offsets(&footprint->recent, access);
    footprint->recent.items[footprint->recent.count++] = touch;
}

/* Most accesses are further reads of what the block only reads. */
static void on_access(const struct warp_access *access)
{
    struct footprint *footprint = *footprint_of(access->region);
    if (footprint && footprint->block_kinds == 1U << CLASS_READ && access->op->kind == OP_LOAD &&
        !(access->op->flags & OP_STRONG) && access->pattern &&
        footprint->recent.count < footprint->recent.capacity)
        footprint->recent.items[footprint->recent.count++] = touch_of(access, CLASS_READ);
    else
        list_access(access);
}

static unsigned shift_for(const struct program *program)
{
    uint32_t widths = 1U << WIDEST_SHIFT;
    for (const struct op *op = program->ops; op < program->ops + program->op_count; op++)
        widths |= op_is_access(op) ? (uint32_t)op->width * op->elements : 0;
    return (unsigned)__builtin_ctz(widths);
}

static void begin_launch(struct run *run)
{
    struct part_footprints *part = run->notes[CHECK_FOOTPRINT];
    const struct memory *memory = &run->sim->memory;
    if (!run->sim->part)
        return;
    part->shift = shift_for(run->program);
    part->listed = xcalloc(memory->slot_count + memory->mapped_count, sizeof(struct footprint *));
}

static void end_launch(struct run *run)
{
    struct part_footprints *part = run->notes[CHECK_FOOTPRINT];
    free(part->listed);
    owners_done(&part->owners);
}

static void end_region(struct region *region)
{
    struct footprint *footprint = *footprint_of(region);
    if (!footprint)
        return;
    for (enum access_class kind = 0; kind < CLASSES; kind++) {
        bitmap_done(&footprint->touched[kind]);
        series_list_done(&footprint->firsts[kind]);
    }
    free(footprint->recent.items);
    free(footprint->recent.offsets);
    free(footprint);
}

const struct observer footprint_observer = {
    .notes = {.region = sizeof(struct footprint *), .launch = sizeof(struct part_footprints)},
    .on = {.region_end = end_region,
           .launch_begin = begin_launch,
           .launch_end = end_launch,
           .block_end = end_block,
           .access = on_access,
           .parts_join = footprint_join},
    .accepts_parts = footprint_accepts,
};
