/* `tex`, `suld` and `sust`. One operation finds the addresses of the texels, ordinary loads and
 * stores move them, and computations filter them, so every check sees a fetch as it sees any load.
 * The format of a texture is not known until the kernel runs, so a fetch branches to the loads that
 * fit it. */
#include "checker/base/alloc.h"
#include "checker/decode/lower.h"
#include "checker/machine/texture.h"

enum { CHANNELS = 4, CORNERS = 4 };

struct fetch {
    struct op locator; /* an OP_TEXTURE with its sources */
    union texture_mode mode;
    uint32_t format, results[CHANNELS]; /* values */
};

static uint32_t new_value(struct lowering *lowering, enum lane_shape shape)
{
    return graph_value(lowering->graph, shape);
}

/* [handle, {x, y, z, unused}], or with layers [handle, {layer, x, y, unused}] */
static void take_place(struct lowering *lowering, struct fetch *fetch, size_t operand)
{
    static const char *const geometries[] = {"1d", "2d", "3d", "a1d", "a2d"};
    const struct ptx_operand *place = lower_operand(lowering, operand);
    for (unsigned i = 0; i < COUNT(geometries); i++) {
        if (lower_take(lowering, geometries[i])) {
            fetch->mode.dimensions = i % 3 + 1;
            fetch->mode.is_layered = i >= 3;
        }
    }
    lower_blame_caller(lowering);
    fetch->locator = (struct op){OP_TEXTURE, .source_count = 4};
    unsigned count = fetch->mode.dimensions + fetch->mode.is_layered;
    if (!count || place->kind != PTX_LIST || place->count != 2 ||
        place->items[1].kind != PTX_VECTOR || place->items[1].count < count) {
        lower_refuse(lowering);
        return;
    }
    const struct ptx_operand *coordinates = place->items[1].items;
    fetch->locator.sources[0] = lower_read(lowering, place->items, SHAPE_64, LITERAL_INTEGER);
    if (fetch->mode.is_layered)
        fetch->locator.sources[3] = lower_read(lowering, coordinates++, SHAPE_32, LITERAL_INTEGER);
    for (unsigned i = 0; i < fetch->mode.dimensions; i++)
        fetch->locator.sources[1 + i] =
            lower_read(lowering, &coordinates[i], SHAPE_32,
                       fetch->mode.has_integer_coordinates ? LITERAL_INTEGER : LITERAL_F32);
}

static struct op locate(struct lowering *lowering, const struct fetch *fetch,
                        enum texture_variant variant)
{
    struct op op = fetch->locator;
    op.variant = variant;
    op.mode = fetch->mode.bits;
    op.shape = variant == TEXTURE_FORMAT ? SHAPE_32 : SHAPE_64;
    while (op.result_count < (variant == TEXTURE_CORNERS ? CORNERS : 1))
        op.results[op.result_count++] = new_value(lowering, op.shape);
    lower_emit(lowering, op);
    return op;
}

/* Goes on where the format has the wanted bits under the mask. Gives the block for the others. */
static uint32_t only_for_format(struct lowering *lowering, const struct fetch *fetch,
                                union texel_format mask, union texel_format wanted)
{
    uint32_t others = lower_new_block(lowering);
    uint32_t bits = lower_compute(lowering, "and.b32", fetch->format,
                                  lower_constant(lowering, SHAPE_32, mask.bits));
    lower_only_if(lowering,
                  lower_compute(lowering, "setp.eq.u32", bits,
                                lower_constant(lowering, SHAPE_32, wanted.bits)),
                  others);
    return others;
}

static void load_texel(struct lowering *lowering, uint32_t address, union texel_format format,
                       const uint32_t channels[CHANNELS])
{
    struct op op = {OP_LOAD,
                    .source_count = 1,
                    .shape = SHAPE_32,
                    .width = format.width,
                    .elements = format.channels,
                    .flags = format.kind == TEXEL_FLOAT ? OP_FLOAT : 0,
                    .sources = {address}};
    while (op.result_count < op.elements)
        op.results[op.result_count++] = new_value(lowering, SHAPE_32);
    lower_emit(lowering, op);
    for (unsigned i = 0; i < CHANNELS; i++)
        lower_copy(lowering, channels[i],
                   i < op.elements ? op.results[i] : lower_constant(lowering, SHAPE_32, 0));
}

/* Loads the texel at each address that `found` gives. The commonest formats are tried first. */
static void load_texels(struct lowering *lowering, const struct fetch *fetch,
                        const struct op *found, uint32_t texels[][CHANNELS])
{
    static const struct {
        unsigned char width, channels;
        bool only_floats; /* these loads say so, which lets the debugger show the numbers */
    } formats[] = {{4, 1, true},  {1, 4, false}, {1, 1, false}, {4, 4, true},
                   {4, 2, true},  {4, 1, false}, {4, 2, false}, {4, 4, false},
                   {2, 1, false}, {2, 4, false}, {2, 2, false}, {1, 2, false}};
    uint32_t end = lower_new_block(lowering);
    for (unsigned i = 0; i < found->result_count * CHANNELS; i++)
        texels[i / CHANNELS][i % CHANNELS] = new_value(lowering, SHAPE_32);
    for (size_t i = 0; i < COUNT(formats); i++) {
        union texel_format format = {0}, mask = {0};
        format.width = formats[i].width;
        format.channels = formats[i].channels;
        format.kind = formats[i].only_floats ? TEXEL_FLOAT : 0;
        mask.kind = formats[i].only_floats ? 3 : 0;
        mask.width = mask.channels = 7;
        uint32_t next =
            i + 1 < COUNT(formats) ? only_for_format(lowering, fetch, mask, format) : end;
        for (unsigned k = 0; k < found->result_count; k++)
            load_texel(lowering, found->results[k], format, texels[k]);
        lower_jump(lowering, end);
        lower_enter(lowering, next);
    }
}

static uint32_t apply(struct lowering *lowering, alu_handler *handler, const char *name,
                      enum lane_shape shape, unsigned count, const uint32_t *sources)
{
    struct alu_operation operation = {handler, .result = shape, .source_count = count,
                                      .spelling = name};
    return lower_apply(lowering, &operation, ROLE_GENERAL, sources);
}

static uint32_t pair(struct lowering *lowering, uint32_t first, uint32_t second)
{
    return apply(lowering, texel_pair, "tex.pair", SHAPE_64, 2, (uint32_t[]){first, second});
}

static void fetch_nearest(struct lowering *lowering, const struct fetch *fetch)
{
    uint32_t texel[1][CHANNELS] = {0};
    struct op found = locate(lowering, fetch, TEXTURE_NEAREST);
    load_texels(lowering, fetch, &found, texel);
    for (unsigned i = 0; i < CHANNELS; i++)
        lower_copy(lowering, fetch->results[i],
                   apply(lowering, texel_convert, "tex.convert", SHAPE_32, 2,
                         (uint32_t[]){texel[0][i], fetch->format}));
}

static void fetch_filtered(struct lowering *lowering, struct fetch *fetch)
{
    uint32_t sums[CHANNELS] = {0};
    for (unsigned slice = 0; slice < (fetch->mode.dimensions == 3 ? 2U : 1U); slice++) {
        uint32_t texels[CORNERS][CHANNELS] = {0};
        fetch->mode.slice = slice;
        struct op found = locate(lowering, fetch, TEXTURE_CORNERS);
        load_texels(lowering, fetch, &found, texels);
        uint32_t weights = locate(lowering, fetch, TEXTURE_WEIGHTS).results[0];
        for (unsigned i = 0; i < CHANNELS; i++) {
            uint32_t upper = pair(lowering, texels[0][i], texels[1][i]);
            uint32_t lower = pair(lowering, texels[2][i], texels[3][i]);
            uint32_t sum = apply(lowering, texel_blend, "tex.blend", SHAPE_64, 4,
                                 (uint32_t[]){upper, lower, weights, fetch->format});
            sums[i] = slice ? lower_compute(lowering, "add.rn.f64", sums[i], sum) : sum;
        }
    }
    for (unsigned i = 0; i < CHANNELS; i++)
        lower_copy(lowering, fetch->results[i],
                   apply(lowering, texel_finish, "tex.finish", SHAPE_32, 2,
                         (uint32_t[]){sums[i], fetch->format}));
}

/* NULL, after refusing the instruction, unless the operand has so many values. */
static const struct ptx_operand *values_at(struct lowering *lowering, size_t index, unsigned count)
{
    const struct ptx_operand *operand = lower_operand(lowering, index);
    if ((operand->kind == PTX_VECTOR ? operand->count : 1) == count)
        return operand->kind == PTX_VECTOR ? operand->items : operand;
    lower_refuse(lowering);
    return NULL;
}

/* tex.GEOMETRY.v4.RESULT.COORDINATE {r, g, b, a}, PLACE. There are no mipmaps, so a level of detail
 * or a pair of gradients after that makes no difference. */
void lower_texture(struct lowering *lowering)
{
    struct fetch fetch = {0};
    size_t operands = lower_take(lowering, "level") ? 3 : lower_take(lowering, "grad") ? 4 : 2;
    const struct spelling *spelling = &lowering->spelling;
    const char *last = spelling->words[spelling->count - 1];
    fetch.mode.has_integer_coordinates = last && last[0] == 's';
    if (!lower_take(lowering, fetch.mode.has_integer_coordinates ? "s32" : "f32"))
        lower_refuse(lowering);
    fetch.mode.gives_floats = lower_take_type(lowering).literal == LITERAL_F32;
    take_place(lowering, &fetch, 1);
    const struct ptx_operand *results = values_at(lowering, 0, CHANNELS);
    if (!lower_take(lowering, "v4") || lowering->instruction->operand_count != operands)
        lower_refuse(lowering);
    if (lowering->refusal)
        return;
    uint32_t end = lower_new_block(lowering);
    fetch.format = locate(lowering, &fetch, TEXTURE_FORMAT).results[0];
    for (unsigned i = 0; i < CHANNELS; i++)
        fetch.results[i] = new_value(lowering, SHAPE_32);
    if (!fetch.mode.has_integer_coordinates) {
        union texel_format filters = {0};
        filters.filters = true;
        uint32_t unfiltered = only_for_format(lowering, &fetch, filters, filters);
        fetch_filtered(lowering, &fetch);
        lower_jump(lowering, end);
        lower_enter(lowering, unfiltered);
    }
    fetch_nearest(lowering, &fetch);
    lower_enter(lowering, end);
    for (unsigned i = 0; i < CHANNELS; i++)
        lower_write(lowering, &results[i], fetch.results[i], false);
}

/* suld.b.GEOMETRY.TYPE.BOUNDARY {values}, PLACE     sust.b.GEOMETRY.TYPE.BOUNDARY PLACE, {values}
 */
void lower_surface(struct lowering *lowering)
{
    bool stores = lowering->instruction->spelling[2] == 's';
    struct memory_type type = lower_take_type(lowering);
    struct op op = {stores ? OP_STORE : OP_LOAD, .source_count = 1, .shape = type.shape,
                    .width = type.width,
                    .elements = lower_take(lowering, "v4") ? 4 : 1 + lower_take(lowering, "v2")};
    struct fetch fetch = {.mode.has_integer_coordinates = true};
    fetch.mode.boundary = lower_take(lowering, "zero")    ? BOUNDARY_ZERO
                          : lower_take(lowering, "clamp") ? BOUNDARY_CLAMP
                                                          : BOUNDARY_TRAP;
    lower_take(lowering, "trap");
    take_place(lowering, &fetch, !stores);
    const struct ptx_operand *values = values_at(lowering, stores, op.elements);
    if (!lower_take(lowering, "b") || op.width * op.elements > 16)
        lower_refuse(lowering);
    if (lowering->refusal)
        return;
    fetch.locator.width = (uint8_t)(op.width * op.elements);
    op.sources[0] = locate(lowering, &fetch, TEXTURE_SURFACE).results[0];
    for (unsigned i = 0; i < op.elements; i++) {
        if (stores) {
            op.sources[op.source_count++] =
                lower_read(lowering, &values[i], op.shape, type.literal);
        } else {
            op.results[op.result_count++] = new_value(lowering, op.shape);
            lower_write(lowering, &values[i], lower_constant(lowering, op.shape, 0), false);
        }
    }
    uint32_t end = lower_new_block(lowering);
    lower_only_if(lowering,
                  lower_compute(lowering, "setp.ne.u64", op.sources[0],
                                lower_constant(lowering, SHAPE_64, 0)),
                  end);
    lower_emit(lowering, op);
    for (unsigned i = 0; i < op.result_count; i++)
        lower_write(lowering, &values[i], op.results[i], false);
    lower_enter(lowering, end);
}
