/* From a texture's coordinates to the addresses of its texels, which ordinary loads then read.
 * A coordinate becomes a fixed-point number with eight bits behind the point, and those bits are
 * the weights of a filter. */
#include "checker/machine/texture.h"

#include "checker/sim/execute.h"

#include <math.h>

enum { ONE = TEXEL_WHOLE_WEIGHT, NORMALIZED_BITS = 21, OUTSIDE = -1 };

/* One lane's use of a texture or surface. */
struct fetch {
    struct warp *warp;
    const struct op *op;
    union texture_mode mode;
    uint32_t lane;
    uint64_t handle;
    struct texture texture;
};

static void fail(const struct fetch *fetch, enum fault_kind kind, uint64_t number)
{
    struct warp *warp = fetch->warp;
    fault_raise(&(struct fault){kind, warp->run, warp, fetch->op, fetch->lane, .number = number});
}

static bool read_description(struct fetch *fetch)
{
    const struct region *region =
        memory_holding(&fetch->warp->run->sim->memory, fetch->handle, sizeof fetch->texture);
    uint64_t tag = fetch->op->variant == TEXTURE_SURFACE ? SURFACE_TAG : TEXTURE_TAG;
    if (region && region->address == fetch->handle) {
        memcpy(&fetch->texture, region->bytes, sizeof fetch->texture);
        if (fetch->texture.tag == tag)
            return true;
    }
    fail(fetch, FAULT_BAD_TEXTURE, fetch->handle);
    return false;
}

static uint32_t coordinate(const struct fetch *fetch, unsigned axis)
{
    return warp_narrow(fetch->warp, fetch->op->sources[1 + axis])[fetch->lane];
}

static void give(const struct fetch *fetch, unsigned result, uint64_t value)
{
    warp_set(fetch->warp, fetch->op->results[result], fetch->op->shape, fetch->lane, value);
}

static int64_t clamp(int64_t number, int64_t lowest, int64_t highest)
{
    return number > highest ? highest : number < lowest ? lowest : number;
}

/* Without normalized coordinates, a texture clamps where it was told to repeat. */
static enum address_mode mode_of(const struct texture *texture, unsigned axis)
{
    if (texture->modes[axis] >= ADDRESS_BORDER)
        return ADDRESS_BORDER;
    return texture->has_normalized_coordinates ? texture->modes[axis] : ADDRESS_CLAMP;
}

/* In texels. A normalized coordinate is rounded down to 21 bits behind the point, and to one or two
 * more in a large texture. */
static double position(const struct fetch *fetch, unsigned axis)
{
    uint32_t bits = coordinate(fetch, axis), size = fetch->texture.size[axis];
    enum address_mode mode = mode_of(&fetch->texture, axis);
    bool repeats = mode == ADDRESS_WRAP || mode == ADDRESS_MIRROR;
    float given;
    memcpy(&given, &bits, sizeof given);
    if (fetch->mode.has_integer_coordinates)
        return (int32_t)bits + 0.5;
    double place = isnormal(given) || isinf(given) ? given : 0;
    if (fabs(place) > 0x1p30)
        place = repeats ? 0 : copysign(0x1p30, place);
    if (!fetch->texture.has_normalized_coordinates)
        return place;
    double steps = 1 << (NORMALIZED_BITS + (size > 1 << 13) + (size > 1 << 16));
    place = floor(place * steps) / steps;
    return (repeats ? place - 2 * floor(place / 2) : fmin(fmax(place, -2), 2)) * size;
}

/* The texel that an index stands for, or OUTSIDE. */
static int64_t resolve(const struct texture *texture, unsigned axis, int64_t index)
{
    int64_t size = texture->size[axis];
    enum address_mode mode = mode_of(texture, axis);
    if (index >= 0 && index < size)
        return index;
    if (mode == ADDRESS_BORDER || size == 0)
        return OUTSIDE;
    if (mode == ADDRESS_CLAMP)
        return clamp(index, 0, size - 1);
    index = (index % (2 * size) + 2 * size) % (2 * size);
    return index < size ? index : mode == ADDRESS_WRAP ? index - size : 2 * size - 1 - index;
}

static uint64_t row_address(const struct texture *texture, int64_t y, int64_t z)
{
    return texture->address + ((uint64_t)z * texture->size[1] + (uint64_t)y) * texture->pitch;
}

static uint64_t texel_address(const struct fetch *fetch, int64_t x, int64_t y, int64_t z)
{
    const struct texture *texture = &fetch->texture;
    if (x == OUTSIDE || y == OUTSIDE || z == OUTSIDE)
        return fetch->handle + offsetof(struct texture, border);
    return row_address(texture, y, z) +
           (uint64_t)x * texture->format.width * texture->format.channels;
}

static int64_t layer_of(const struct fetch *fetch)
{
    return clamp(coordinate(fetch, 2), 0, (int64_t)fetch->texture.size[2] - 1);
}

static void find_nearest(const struct fetch *fetch)
{
    int64_t at[3] = {0, 0, layer_of(fetch)};
    for (unsigned axis = 0; axis < fetch->mode.dimensions; axis++)
        at[axis] = resolve(&fetch->texture, axis, (int64_t)floor(position(fetch, axis)));
    give(fetch, 0, texel_address(fetch, at[0], at[1], at[2]));
}

/* The two texels that a filter blends along one axis, and the share of the second in 256ths. */
struct span {
    int64_t at[2];
    uint32_t share;
};

static struct span span_of(const struct fetch *fetch, unsigned axis)
{
    double place = position(fetch, axis);
    if (mode_of(&fetch->texture, axis) == ADDRESS_CLAMP)
        place = fmin(fmax(place, 0.5), fetch->texture.size[axis] - 0.5);
    int64_t fixed = (int64_t)floor((place - 0.5) * ONE + 0.5);
    uint32_t share = (uint32_t)((uint64_t)fixed % ONE);
    int64_t first = (fixed - share) / ONE;
    return (struct span){
        {resolve(&fetch->texture, axis, first), resolve(&fetch->texture, axis, first + 1)}, share};
}

static uint32_t part_of(uint32_t weight, uint32_t share)
{
    return (weight * share + ONE / 2) / ONE;
}

/* The slice's weight is split between its columns and then between its rows, so the parts always
 * add up. A texture of one dimension and no layers is a row that is sampled at its upper edge. */
static void find_corners(const struct fetch *fetch)
{
    struct span x = span_of(fetch, 0), y = {0};
    if (fetch->mode.dimensions > 1 || !fetch->mode.is_layered)
        y = span_of(fetch, 1);
    struct span z =
        fetch->mode.dimensions == 3 ? span_of(fetch, 2) : (struct span){.at = {layer_of(fetch)}};
    uint32_t slice = fetch->mode.slice ? z.share : ONE - z.share;
    uint32_t right = part_of(slice, x.share), left = slice - right;
    uint32_t first = part_of(left, ONE - y.share), last = part_of(right, y.share);
    const uint32_t weights[] = {first, right - last, left - first, last};
    const bool counts[] = {true, x.share, y.share, x.share && y.share};
    uint64_t packed = 0;
    for (unsigned i = 0; i < 4; i++) {
        bool takes_part = slice && counts[i];
        packed |= (uint64_t)(weights[i] | (takes_part ? TEXEL_TAKES_PART : 0))
                  << i * TEXEL_WEIGHT_BITS;
        if (fetch->op->variant == TEXTURE_CORNERS)
            give(fetch, i,
                 texel_address(fetch, takes_part ? x.at[i % 2] : OUTSIDE, y.at[i / 2],
                               z.at[fetch->mode.slice]));
    }
    if (fetch->op->variant == TEXTURE_WEIGHTS)
        give(fetch, 0, packed);
}

static void check_use(const struct fetch *fetch)
{
    union texel_format format = fetch->texture.format;
    bool has_floats = format.kind == TEXEL_FLOAT || format.normalizes;
    bool is_by_index = fetch->mode.has_integer_coordinates && fetch->mode.dimensions == 1 &&
                       !fetch->mode.is_layered;
    if (is_by_index != (fetch->texture.is_linear != 0))
        fail(fetch, FAULT_TEXTURE_RESOURCE, is_by_index);
    else if (has_floats != fetch->mode.gives_floats)
        fail(fetch, FAULT_TEXEL_TYPE, format.bits);
}

/* The first coordinate of a surface counts bytes. */
static void find_on_surface(const struct fetch *fetch)
{
    const struct texture *surface = &fetch->texture;
    int64_t width = fetch->op->width;
    int64_t row = (int64_t)surface->size[0] * surface->format.width * surface->format.channels;
    const int64_t last[] = {(row / width - 1) * width, surface->size[1] - 1LL,
                            surface->size[2] - 1LL};
    int64_t at[3];
    bool is_inside = true;
    if (coordinate(fetch, 0) % width)
        fail(fetch, FAULT_SURFACE_MISALIGNED, coordinate(fetch, 0));
    for (unsigned axis = 0; axis < 3 && fetch->warp->run->status == SIM_OK; axis++) {
        bool is_layer = axis == 2 && fetch->mode.is_layered;
        int64_t given =
            is_layer ? (int64_t)coordinate(fetch, axis) : (int32_t)coordinate(fetch, axis);
        at[axis] = clamp(given, 0, last[axis]);
        is_inside &= at[axis] == given || fetch->mode.boundary == BOUNDARY_CLAMP;
        if (!is_inside && fetch->mode.boundary == BOUNDARY_TRAP)
            fail(fetch, FAULT_OUTSIDE_SURFACE, (uint64_t)axis << 32 | coordinate(fetch, axis));
    }
    if (fetch->warp->run->status == SIM_OK)
        give(fetch, 0, is_inside ? row_address(surface, at[1], at[2]) + (uint64_t)at[0] : 0);
}

void texture_execute(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct fetch fetch = {warp, op, .mode = {op->mode}};
    EACH_LANE (lane, lanes) {
        uint64_t handle = warp_wide(warp, op->sources[0])[lane];
        bool is_new = lane == first_lane(lanes) || handle != fetch.handle;
        fetch.lane = lane;
        fetch.handle = handle;
        if (warp->run->status != SIM_OK || (is_new && !read_description(&fetch)))
            return;
        if (op->variant == TEXTURE_FORMAT) {
            if (is_new)
                check_use(&fetch);
            give(&fetch, 0, fetch.texture.format.bits);
        } else if (op->variant == TEXTURE_NEAREST) {
            find_nearest(&fetch);
        } else if (op->variant == TEXTURE_SURFACE) {
            find_on_surface(&fetch);
        } else {
            find_corners(&fetch);
        }
    }
}
