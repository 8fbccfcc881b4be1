/* Unwritten values in a tensor core. A sum is undefined if anything in its row of A or its column
 * of B is. So a tile may have unwritten rows or columns, as long as their sums are dropped. A
 * register with two 16-bit elements counts as written if either of them is. */
#include "checker/alu/matrix.h"
#include "checker/analysis/taint.h"

/* Gives the groups of four lanes that have an undefined value in two sources, a bit for each. */
static uint32_t undefined_groups(const struct warp *warp, const uint32_t sources[2],
                                 uint32_t *origin)
{
    uint32_t groups = 0;
    for (unsigned i = 0; i < 2; i++) {
        struct taint taint = taint_of(warp, sources[i], ALL_LANES);
        *origin = taint.lanes ? taint.origin : *origin;
        EACH_LANE (lane, taint.lanes)
            groups |= 1U << lane / 4;
    }
    return groups;
}

static void follow_product(struct warp *warp, const struct op *op)
{
    union matrix_mode mode = {op->mode};
    uint32_t origin = 0;
    uint32_t columns = undefined_groups(warp, op->sources + 2, &origin);
    uint32_t rows = undefined_groups(warp, op->sources, &origin);
    struct taint sums[2];
    for (unsigned i = 0; i < 2; i++) {
        sums[i] = taint_of(warp, op->sources[mode.c == MATRIX_F16 ? 4 : 4 + i], ALL_LANES);
        sums[i].origin = sums[i].lanes ? sums[i].origin : origin;
        for (uint32_t lane = 0; (rows || columns) && lane < 32; lane++)
            sums[i].lanes |= ((rows >> lane / 4 | columns >> (lane % 4 * 2 + i)) & 1) << lane;
    }
    if (mode.d == MATRIX_F16)
        sums[0].lanes &= sums[1].lanes;
    for (unsigned i = 0; i < (mode.d == MATRIX_F16 ? 1U : 2U); i++) {
        if (sums[i].lanes && !(sums[i].origin & ORIGIN_COMPUTED))
            origin_computed(warp->run, sums[i].origin, op);
        sums[i].origin |= ORIGIN_COMPUTED;
        taint_set(warp, op->results[i], ALL_LANES, sums[i]);
    }
}

static void follow_transpose(struct warp *warp, const struct op *op)
{
    struct taint from = taint_of(warp, op->sources[0], ALL_LANES);
    struct taint to = {0, from.origin};
    for (uint32_t lane = 0; from.lanes && lane < 32; lane++) {
        uint32_t source = lane % 4 * 8 + lane / 8;
        to.lanes |= (from.lanes >> source & from.lanes >> (source + 4) & 1) << lane;
    }
    taint_set(warp, op->results[0], ALL_LANES, to);
}

void taint_matrix(struct warp *warp, const struct op *op)
{
    if (op->variant == MATRIX_MULTIPLY) {
        follow_product(warp, op);
    } else if (op->variant == MATRIX_TRANSPOSE) {
        follow_transpose(warp, op);
    } else {
        uint32_t lanes = op->variant == MATRIX_FIND_ROWS ? 0xffU << op->mode : ALL_LANES;
        for (unsigned i = 0; i < op->source_count; i++) {
            struct taint taint = taint_of(warp, op->sources[i], lanes);
            origin_use(warp->run, taint.origin, taint.lanes, op);
        }
        taint_set(warp, op->results[0], ALL_LANES, (struct taint){0});
    }
}
