/* Decides whether the threads of a block kept to their own cells, where a block has come back to
 * bytes that it also writes. Between two barriers, every write first puts its thread's number on
 * its cells. Then every read must find no number there, or its own. The numbers are kept in a hash
 * table of rows, whose entries all go out of date when its stamp changes. */
#include "checker/analysis/touch.h"
#include "checker/base/alloc.h"

enum { ROW_CELLS = 32, FIRST_CAPACITY = 256 };

struct owner_row {
    uint32_t stamp, number;
    uint16_t threads[ROW_CELLS]; /* within the block, plus 1; or 0 */
};

/* The row, or else the free place where it belongs. */
static struct owner_row *place_of(const struct owner_table *owners, uint32_t number)
{
    size_t at = (uint64_t)number * 0x9E3779B97F4A7C15ULL >> 32 & (owners->capacity - 1);
    while (owners->rows[at].stamp == owners->stamp && owners->rows[at].number != number)
        at = (at + 1) & (owners->capacity - 1);
    return &owners->rows[at];
}

static void grow(struct owner_table *owners)
{
    struct owner_table old = *owners;
    owners->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    owners->rows = xcalloc(owners->capacity, sizeof *owners->rows);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.rows[i].stamp == old.stamp)
            *place_of(owners, old.rows[i].number) = old.rows[i];
    free(old.rows);
}

/* NULL for a row that is absent, unless it is to be added. */
static struct owner_row *row_of(struct owner_table *owners, uint32_t number, bool adds)
{
    if (2 * owners->count >= owners->capacity)
        grow(owners);
    struct owner_row *row = place_of(owners, number);
    if (row->stamp == owners->stamp)
        return row;
    if (!adds)
        return NULL;
    owners->count++;
    *row = (struct owner_row){.stamp = owners->stamp, .number = number};
    return row;
}

/* An aligned access has all its cells in one row. */
static bool keeps_to_own(struct owner_table *owners, const struct touch_list *list,
                         const struct touch *touch, unsigned shift)
{
    bool writes = touch->kind == CLASS_WRITE;
    uint32_t cells = touch->width >> shift;
    uint32_t number = UINT32_MAX;
    struct owner_row *row = NULL;
    bool is_foreign = false;
    EACH_LANE (lane, touch->lanes) {
        uint32_t cell = touch_offset(list, touch, lane) >> shift;
        uint16_t thread = (uint16_t)(touch->warp * 32U + lane + 1);
        if (cell / ROW_CELLS != number) {
            number = cell / ROW_CELLS;
            row = row_of(owners, number, writes);
        }
        for (uint32_t part = 0; row && part < cells; part++) {
            uint16_t *owner = &row->threads[cell % ROW_CELLS + part];
            is_foreign |= *owner && *owner != thread;
            if (writes)
                *owner = thread;
        }
    }
    return !is_foreign;
}

bool owners_are_single(struct owner_table *owners, const struct touch_list *list, unsigned shift)
{
    const struct touch *past = list->items + list->count;
    for (const struct touch *first = list->items, *end; first < past; first = end) {
        owners->stamp++;
        owners->count = 0;
        for (end = first; end < past && end->epoch == first->epoch; end++)
            if (end->kind == CLASS_WRITE && !keeps_to_own(owners, list, end, shift))
                return false;
        for (const struct touch *touch = first; owners->count && touch < end; touch++)
            if (touch->kind == CLASS_READ && !keeps_to_own(owners, list, touch, shift))
                return false;
    }
    return true;
}

void owners_done(struct owner_table *owners)
{
    free(owners->rows);
}
