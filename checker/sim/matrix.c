/* The operations of tensor-core instructions in which lanes see each other's values. All 32 lanes
 * have met just before, so every register is written whole. */
#include "checker/alu/matrix.h"
#include "checker/sim/execute.h"

static void multiply(struct warp *warp, const struct op *op)
{
    unsigned char *registers = warp->registers;
    struct matrix_block block;
    for (unsigned i = 0; i < 2; i++) {
        block.a[i] = registers + op->sources[i];
        block.b[i] = registers + op->sources[2 + i];
        block.c[i] = registers + op->sources[4 + i];
        block.d[i] = registers + op->results[i];
    }
    matrix_multiply(&block, (union matrix_mode){op->mode});
}

static void fail(enum fault_kind kind, struct warp *warp, const struct op *op, uint32_t lane,
                 uint64_t number)
{
    fault_raise(&(struct fault){kind, warp->run, warp, op, lane, .number = number});
}

static void check_tile(struct warp *warp, const struct op *op)
{
    const uint64_t *addresses = warp_wide(warp, op->sources[0]);
    const uint32_t *strides = warp_narrow(warp, op->sources[1]);
    uint32_t *pitches = warp_narrow(warp, op->results[0]);
    uint64_t bits = (uint64_t)strides[0] * op->mode;
    for (uint32_t lane = 0; lane < 32; lane++) {
        if (addresses[lane] != addresses[0] || strides[lane] != strides[0]) {
            fail(FAULT_TILES_DIFFER, warp, op, lane, 0);
            return;
        }
        pitches[lane] = (uint32_t)(bits / 8);
    }
    if (bits % (8ULL * op->width))
        fail(FAULT_TILE_STRIDE, warp, op, 0, strides[0]);
    else if (addresses[0] % op->width)
        fail(FAULT_TILE_MISALIGNED, warp, op, 0, addresses[0]);
}

static void find_rows(struct warp *warp, const struct op *op)
{
    const uint64_t *rows = warp_wide(warp, op->sources[0]) + op->mode;
    for (uint32_t lane = 0; lane < 32; lane++)
        warp_wide(warp, op->results[0])[lane] = rows[lane / 4] + lane % 4 * sizeof(uint32_t);
    for (uint32_t row = 0; row < 8 && warp->run->status == SIM_OK; row++) {
        if (!address_is_shared(rows[row]) || !access_region_near(warp, rows[row]))
            fail(FAULT_ROW_NOT_SHARED, warp, op, op->mode + row, rows[row]);
        else if (rows[row] % op->width)
            fail(FAULT_TILE_MISALIGNED, warp, op, op->mode + row, rows[row]);
    }
}

void matrix_execute(struct warp *warp, const struct op *op)
{
    if (op->variant == MATRIX_MULTIPLY)
        multiply(warp, op);
    else if (op->variant == MATRIX_TRANSPOSE)
        matrix_transpose(warp_narrow(warp, op->results[0]), warp_narrow(warp, op->sources[0]));
    else if (op->variant == MATRIX_CHECK_TILE)
        check_tile(warp, op);
    else
        find_rows(warp, op);
}
