/* Which features of memory a launch really used. A value that is loaded and dropped is no use. */
#include "checker/analysis/checks.h"
#include "checker/base/alloc.h"

#include <string.h>

/* The notes on a shared array. */
struct authors {
    uint16_t *writers; /* for each byte: the thread that wrote it, plus 1 */
};

/* Who wrote what is tracked only until one exchange has been seen. */
__attribute__((noinline)) static unsigned exchange_in(const struct warp_access *access)
{
    struct region *region = access->region;
    const struct op *op = access->op;
    struct authors *authors = region->notes[CHECK_USES];
    if (!authors->writers)
        authors->writers = xcalloc(region->size, sizeof *authors->writers);
    EACH_LANE (lane, access->lanes) {
        uint16_t *writer = &authors->writers[access->offsets[lane]];
        uint16_t self = (uint16_t)(access->warp->index * 32 + lane + 1);
        bool is_anothers = *writer && *writer != self;
        if (op->flags & OP_MATTERS && is_anothers)
            return USE_SHARED_EXCHANGE;
        /* What atomics of several threads built belongs to no single one. */
        if (op->kind == OP_ATOMIC && is_anothers)
            self = UINT16_MAX;
        for (uint32_t byte = 0; op->kind != OP_LOAD && byte < access->width; byte++)
            writer[byte] = self;
    }
    return 0;
}

static void note_access(const struct warp_access *access)
{
    const struct op *op = access->op;
    unsigned *uses = &access->warp->run->record->uses;
    bool is_shared = access->region->space == SPACE_SHARED;
    if (op->kind == OP_ATOMIC) {
        *uses |= USE_ATOMIC | (is_shared ? USE_SHARED_ATOMIC : USE_GLOBAL_ATOMIC);
        *uses |= op->variant == ATOMIC_CAS ? USE_ATOMIC_CAS : 0;
    }
    if (is_shared && !(*uses & USE_SHARED_EXCHANGE))
        *uses |= exchange_in(access);
    else
        access_ignore(access, CHECK_USES);
    if (!(op->flags & OP_MATTERS))
        return;
    if (is_shared)
        *uses |= USE_SHARED | (access->region->is_dynamic ? USE_DYNAMIC_SHARED : 0);
    else if (access->region->space == SPACE_CONSTANT)
        *uses |= USE_CONSTANT;
}

static void start_block(struct block *block)
{
    if (block->run->record->uses & USE_SHARED_EXCHANGE)
        return;
    for (struct region *array = block->arrays; array < block->arrays + block->array_count;
         array++) {
        struct authors *authors = array->notes[CHECK_USES];
        if (authors->writers)
            memset(authors->writers, 0, array->size * sizeof *authors->writers);
    }
}

static void end_region(struct region *region)
{
    struct authors *authors = region->notes[CHECK_USES];
    free(authors->writers);
}

static void note_local_access(struct warp *warp, const struct op *op, uint32_t lanes,
                              uint32_t offset)
{
    (void)lanes, (void)offset;
    if (!(op->flags & OP_FIXED_ADDRESS) && !run_site(warp->run, op)->in_library)
        warp->run->record->uses |= USE_LOCAL;
}

static void note_fence(struct warp *warp, const struct op *op)
{
    (void)op;
    warp->run->record->uses |= USE_FENCE;
}

static void note_collective(const struct collective *collective)
{
    uint8_t variant = collective->ops[first_lane(collective->lanes)]->variant;
    unsigned *uses = &collective->warp->run->record->uses;
    if (collective->ops[first_lane(collective->lanes)]->mode == SYNC_OF_WHOLE_WARP)
        return;
    if (variant == COLLECTIVE_SYNC)
        *uses |= USE_SYNCWARP;
    else /* __reduce_add_sync does the work of a row of shuffles. */
        *uses |= collective->sources || variant == COLLECTIVE_REDUCE ? USE_SHUFFLE : USE_VOTE;
}

static void note_barrier(struct block *block, bool is_uniform)
{
    (void)is_uniform;
    block->run->record->uses |= USE_BARRIER;
}

static void note_arrival(struct warp *warp, uint32_t lanes, uint32_t number)
{
    (void)lanes, (void)number;
    warp->run->record->uses |= USE_BARRIER;
}

const struct observer uses_observer = {
    .notes.region = sizeof(struct authors),
    .on = {.region_end = end_region,
           .block_begin = start_block,
           .access = note_access,
           .local_access = note_local_access,
           .fence = note_fence,
           .collective = note_collective,
           .barrier = note_barrier,
           .barrier_arrive = note_arrival},
};
