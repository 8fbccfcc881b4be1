/* Moving a tile between memory and a fragment: `wmma.load`, `wmma.store` and `ldmatrix`. Each
 * becomes ordinary loads or stores by the lanes, which every check already understands. The warp
 * makes them as one, so its lanes meet before and after. */
#include "checker/decode/fragment.h"

enum { TILE_ALIGNMENT = 16 };

/* A fragment's matrix in memory. */
struct tile {
    struct fragment fragment;
    struct op access; /* with the address of the first element */
    uint32_t pitch;   /* a value: the bytes from one row or column to the next */
    bool is_crossed;  /* the fragment's lines run across those of memory */
    unsigned bits;    /* of an element */
    uint32_t values[FRAGMENT_MOST_REGISTERS];
};

static uint32_t number(struct lowering *lowering, uint32_t bits)
{
    return lower_constant(lowering, SHAPE_32, bits);
}

static uint32_t compute_3(struct lowering *lowering, const char *spelling, uint32_t a, uint32_t b,
                          uint32_t c)
{
    const uint32_t sources[ALU_MAX_SOURCES] = {a, b, c};
    return lower_apply(lowering, lower_select(lowering, spelling, 0), ROLE_GENERAL, sources);
}

static uint32_t emit_matrix(struct lowering *lowering, struct op op)
{
    op.kind = OP_MATRIX;
    op.results[op.result_count++] = graph_value(lowering->graph, op.shape);
    lower_emit(lowering, op);
    return op.results[0];
}

static uint32_t transpose(struct lowering *lowering, uint32_t block)
{
    return emit_matrix(lowering, (struct op){.variant = MATRIX_TRANSPOSE,
                                             .shape = SHAPE_32,
                                             .source_count = 1,
                                             .sources = {block}});
}

/* Loads or stores `count` neighbouring values, in the row of memory that is `rows` further on. */
static void move(struct lowering *lowering, const struct tile *tile, struct op op, unsigned rows,
                 unsigned bytes, uint32_t *values)
{
    if (rows)
        op.sources[0] =
            compute_3(lowering, "mad.wide.u32", tile->pitch, number(lowering, rows), op.sources[0]);
    op.offset = bytes;
    for (unsigned i = 0; i < op.elements; i++) {
        if (op.kind == OP_STORE)
            op.sources[op.source_count++] = values[i];
        else
            values[i] = op.results[op.result_count++] = graph_value(lowering->graph, op.shape);
    }
    lower_emit(lowering, op);
}

/* A block of 16-bit elements is moved as it lies in memory, and transposed in the registers. */
static bool moves_runs(const struct tile *tile)
{
    return !tile->is_crossed || tile->bits == 16;
}

static void move_runs(struct lowering *lowering, const struct tile *tile, unsigned line,
                      unsigned along, uint32_t *values)
{
    const struct fragment *fragment = &tile->fragment;
    struct op op = tile->access;
    op.width = tile->bits == 64 ? 8 : 4;
    op.elements = (uint8_t)fragment->per_lane;
    if (tile->is_crossed && op.kind == OP_STORE)
        values[0] = transpose(lowering, values[0]);
    move(lowering, tile, op, 8 * (tile->is_crossed ? along : line),
         (tile->is_crossed ? line : along) * fragment->run * tile->bits / 2, values);
    if (tile->is_crossed && op.kind == OP_LOAD)
        values[0] = transpose(lowering, values[0]);
}

static void move_elements(struct lowering *lowering, const struct tile *tile, unsigned line,
                          unsigned along, uint32_t *values)
{
    unsigned run = tile->fragment.run;
    struct op op = tile->access;
    uint32_t bytes[4] = {0};
    op.width = (uint8_t)(tile->bits / 8);
    op.elements = 1;
    for (unsigned i = 0; i < run; i++)
        move(lowering, tile, op, 4 * run * along + i, line * tile->bits,
             tile->bits == 8 ? &bytes[i] : &values[i]);
    if (tile->bits == 8) {
        uint32_t low = compute_3(lowering, "prmt.b32", bytes[0], bytes[1], number(lowering, 0x40));
        uint32_t high = compute_3(lowering, "prmt.b32", bytes[2], bytes[3], number(lowering, 0x40));
        values[0] = compute_3(lowering, "prmt.b32", low, high, number(lowering, 0x5410));
    }
}

/* Moves each lane's address to its own part of the first block. */
static void spread_lanes(struct lowering *lowering, struct tile *tile)
{
    uint32_t lane = lower_special(lowering, "%laneid", SHAPE_32);
    uint32_t group = lower_compute(lowering, "shr.u32", lane, number(lowering, 2));
    uint32_t member = lower_compute(lowering, "and.b32", lane, number(lowering, 3));
    uint32_t run =
        lower_compute(lowering, "mul.lo.u32", member, number(lowering, tile->fragment.run));
    uint32_t row = moves_runs(tile) ? group : run, element = moves_runs(tile) ? run : group;
    if (tile->bits == 4) /* two elements share a byte */
        element = lower_compute(lowering, "shr.u32", element, number(lowering, 1));
    uint32_t *address = &tile->access.sources[0];
    *address = compute_3(lowering, "mad.wide.u32", row, tile->pitch, *address);
    *address = compute_3(lowering, "mad.wide.u32", element, number(lowering, (tile->bits + 7) / 8),
                         *address);
}

/* Makes the operand's whole address the access's first source. */
static void take_address(struct lowering *lowering, struct op *access, size_t operand)
{
    lower_address(lowering, access, lower_operand(lowering, operand), lower_take_space(lowering));
    access->sources[0] = lower_add_64(lowering, access->sources[0],
                                      lower_constant(lowering, SHAPE_64, (uint64_t)access->offset));
    access->offset = 0;
}

/* CUDA asks for 16 bytes in the stride and 32 in the pointer. Its own narrow tiles cannot keep to
 * that when they stand side by side, and no card needs more than 16 bytes or one row. */
static void check_tile(struct lowering *lowering, struct tile *tile)
{
    const struct fragment *fragment = &tile->fragment;
    unsigned row = tile->is_crossed ? 8 * fragment->lines : 4 * fragment->run * fragment->length;
    unsigned bytes = row * tile->bits / 8;
    uint32_t stride = lowering->instruction->operand_count > 2
                          ? lower_read_at(lowering, 2, SHAPE_32)
                          : number(lowering, row);
    tile->pitch = emit_matrix(
        lowering, (struct op){.variant = MATRIX_CHECK_TILE,
                              .shape = SHAPE_32,
                              .source_count = 2,
                              .width = (uint8_t)(bytes < TILE_ALIGNMENT ? bytes : TILE_ALIGNMENT),
                              .mode = tile->bits,
                              .sources = {tile->access.sources[0], stride}});
}

/* wmma.load.a.row.SHAPE.TYPE fragment, [address], stride
 * wmma.store.d.col.SHAPE.TYPE [address], fragment, stride */
void lower_wmma(struct lowering *lowering)
{
    lower_blame_caller(lowering);
    if (lower_take(lowering, "mma")) {
        lower_matrix_product(lowering);
        return;
    }
    bool stores = lower_take(lowering, "store");
    enum fragment_role role = !stores && lower_take(lowering, "a")   ? FRAGMENT_A
                              : !stores && lower_take(lowering, "b") ? FRAGMENT_B
                                                                     : FRAGMENT_SUM;
    bool is_row_major = lower_take(lowering, "row");
    struct tile tile = {.access.kind = stores ? OP_STORE : OP_LOAD};
    struct matrix_shape shape;
    enum matrix_type types[4];
    if (!lower_take_matrix_shape(lowering, &shape) ||
        lower_take_matrix_types(lowering, types) != 1 ||
        !fragment_init(&tile.fragment, lowering, role, shape, types[0])) {
        lower_refuse(lowering);
        return;
    }
    lower_take(lowering, "load");
    lower_take(lowering, stores ? "d" : "c");
    lower_take(lowering, "col");
    lower_take(lowering, "sync");
    lower_take(lowering, "aligned");
    tile.is_crossed = tile.fragment.lines_are_rows != is_row_major;
    tile.bits = matrix_type_bits(types[0]);
    tile.access.shape = tile.fragment.shape;
    if (tile.is_crossed && tile.bits == 4) {
        lower_refuse(lowering);
        return;
    }
    if (types[0] == MATRIX_TF32 || types[0] == MATRIX_F32 || types[0] == MATRIX_F64)
        tile.access.flags = OP_FLOAT;
    if (stores)
        fragment_read(lowering, &tile.fragment, 1, tile.values);
    take_address(lowering, &tile.access, !stores);
    lower_meet_whole_warp(lowering);
    check_tile(lowering, &tile);
    spread_lanes(lowering, &tile);
    for (unsigned line = 0; line < tile.fragment.lines; line++) {
        for (unsigned along = 0; along < tile.fragment.length; along++) {
            uint32_t *values = &tile.values[fragment_register(&tile.fragment, line, along)];
            (moves_runs(&tile) ? move_runs : move_elements)(lowering, &tile, line, along, values);
        }
    }
    lower_meet_whole_warp(lowering);
    if (!stores)
        fragment_write(lowering, &tile.fragment, 0, tile.values);
}

static void take_block_modifiers(struct lowering *lowering)
{
    lower_take(lowering, "sync");
    lower_take(lowering, "aligned");
    if (!lower_take(lowering, "m8n8") || !lower_take(lowering, "b16"))
        lower_refuse(lowering);
}

/* ldmatrix loads one, two or four blocks. Lanes 8i to 8i + 7 give the rows of block i. */
void lower_load_blocks(struct lowering *lowering)
{
    unsigned count = lower_take(lowering, "x4") ? 4 : 1 + lower_take(lowering, "x2");
    bool transposes = lower_take(lowering, "trans");
    struct tile tile = {.fragment = {.lines = count, .length = 1, .per_lane = 1},
                        .access = {OP_LOAD, .shape = SHAPE_32, .width = 4, .elements = 1}};
    lower_take(lowering, "x1");
    take_block_modifiers(lowering);
    take_address(lowering, &tile.access, 1);
    lower_meet_whole_warp(lowering);
    for (unsigned i = 0; i < count; i++) {
        struct op op = tile.access;
        op.sources[0] = emit_matrix(lowering, (struct op){.variant = MATRIX_FIND_ROWS,
                                                          .shape = SHAPE_64,
                                                          .source_count = 1,
                                                          .width = TILE_ALIGNMENT,
                                                          .mode = 8 * i,
                                                          .sources = {op.sources[0]}});
        move(lowering, &tile, op, 0, 0, &tile.values[i]);
        if (transposes)
            tile.values[i] = transpose(lowering, tile.values[i]);
    }
    lower_meet_whole_warp(lowering);
    fragment_write(lowering, &tile.fragment, 0, tile.values);
}

void lower_transpose_block(struct lowering *lowering)
{
    uint32_t block = lower_read_at(lowering, 1, SHAPE_32);
    lower_take(lowering, "trans");
    take_block_modifiers(lowering);
    lower_meet_whole_warp(lowering);
    lower_write(lowering, lower_operand(lowering, 0), transpose(lowering, block), false);
}
