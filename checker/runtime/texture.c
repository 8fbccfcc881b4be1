/* Creating an object writes its description into an allocation of its own; see machine/texture.h.
 * That write has a stream to itself, so it orders none of the program's work. As on a card, the
 * size of the memory is not checked here: a fetch beyond its end is the mistake. */
#include "checker/runtime/texture.h"

#include "checker/machine/texture.h"

#include <string.h>

enum { START_ALIGNMENT = 512 };

void texture_refuse(struct call *call)
{
    static const struct {
        enum cuda_error error;
        const char *code;
    } reasons[WIRE_TEXTURE_REASON_COUNT] = {
        [WIRE_BAD_CHANNELS] = {CUDA_INVALID_CHANNELS, "runtime.texture.channels"},
        [WIRE_BAD_EXTENT] = {CUDA_INVALID_VALUE, "runtime.array.extent"},
        [WIRE_BAD_ARRAY] = {CUDA_INVALID_HANDLE, "runtime.array.unknown"},
        [WIRE_ARRAY_DIRECTION] = {CUDA_INVALID_DIRECTION, "runtime.array.direction"},
        [WIRE_ARRAY_TOO_WIDE] = {CUDA_INVALID_VALUE, "runtime.array.too-wide"},
        [WIRE_ARRAY_TOO_HIGH] = {CUDA_INVALID_VALUE, "runtime.array.too-high"},
        [WIRE_VOLUME_PITCH] = {CUDA_INVALID_VALUE, "runtime.array.host-pitch"},
        [WIRE_VOLUME_HEIGHT] = {CUDA_INVALID_PITCH, "runtime.array.host-height"},
        [WIRE_NO_DESCRIPTION] = {CUDA_INVALID_HANDLE, "runtime.null-argument"},
        [WIRE_FILTERS_INTEGERS] = {CUDA_INVALID_FILTER, "runtime.texture.filter"},
        [WIRE_CANNOT_NORMALIZE] = {CUDA_INVALID_NORMALIZING, "runtime.texture.read-mode"},
        [WIRE_TEXTURE_PITCH] = {CUDA_INVALID_VALUE, "runtime.texture.pitch"},
        [WIRE_SURFACE_RESOURCE] = {CUDA_INVALID_VALUE, "runtime.texture.surface"},
    };
    const struct wire_texture_refusal *refusal = &call->request->texture_refusal;
    if (refusal->reason >= WIRE_TEXTURE_REASON_COUNT) {
        call_reject(call);
        return;
    }
    struct facts *facts =
        call_fail(call, reasons[refusal->reason].error, reasons[refusal->reason].code);
    facts_add_size(facts, FACT_VALUE_SIZE, refusal->value);
    facts_add_size(facts, FACT_MOST, refusal->most);
}

static bool check_memory(struct textures *textures, struct call *call, uint64_t address)
{
    struct region region = memory_find(textures->memory, call, address);
    const char *code = "runtime.texture.start";
    if (!memory_holds(&region, address, 1))
        code = region.freed ? "runtime.texture.freed" : "runtime.texture.not-device";
    else if (address % START_ALIGNMENT == 0)
        return true;
    struct facts *facts = call_fail_with_line(call, CUDA_INVALID_VALUE, code, region.freed_line);
    memory_describe(facts, &region);
    facts_add_size(facts, FACT_OFFSET_SIZE, address - region.address);
    facts_add_size(facts, FACT_SIZE, START_ALIGNMENT);
    return false;
}

static void describe(struct texture *texture, const struct wire_texture *given)
{
    memset(texture, 0, sizeof *texture);
    texture->tag = given->is_surface ? SURFACE_TAG : TEXTURE_TAG;
    texture->address = given->address;
    texture->pitch = given->pitch;
    texture->is_linear = given->is_linear;
    texture->has_normalized_coordinates = given->has_normalized_coordinates;
    texture->format.width = given->channel_bytes;
    texture->format.channels = given->channels;
    texture->format.kind = given->kind;
    texture->format.normalizes = given->normalizes;
    texture->format.filters = given->filters;
    for (size_t i = 0; i < 3; i++) {
        texture->size[i] = given->size[i];
        texture->modes[i] = given->modes[i];
    }
    for (size_t i = 0; i < 4; i++) {
        uint32_t channel = texel_from_border(given->border[i], texture->format);
        memcpy(texture->border + i * given->channel_bytes, &channel, given->channel_bytes);
    }
}

void texture_create(struct textures *textures, struct call *call)
{
    const struct wire_texture *given = &call->request->texture;
    struct sim *sim = call->context->sim;
    struct texture texture;
    uint64_t handle = 0;
    if (given->channel_bytes > sizeof(uint32_t)) {
        call_reject(call);
        return;
    }
    if (!check_memory(textures, call, given->address))
        return;
    if (sim_allocate(sim, sizeof texture, NULL, call->site.line, &handle) != SIM_OK) {
        struct facts *facts = call_fail(call, CUDA_MEMORY_ALLOCATION, "runtime.allocate.no-room");
        facts_add_size(facts, FACT_SIZE, sizeof texture);
        facts_add_size(facts, FACT_FREE, 0);
        return;
    }
    if (!textures->stream)
        textures->stream = sim_stream_new(sim, false);
    describe(&texture, given);
    sim_write(sim, (struct sim_call){textures->stream, .line = call->site.line}, handle, &texture,
              sizeof texture);
    sim_sync_stream(sim, textures->stream);
    call->reply->value[0] = handle;
}

/* NVIDIA's runtime takes 0, and an object that it has already destroyed, without complaint. */
void texture_destroy(struct call *call)
{
    uint64_t handle = call->request->memory.address;
    struct texture texture;
    if (sim_peek(call->context->sim, &texture, NULL, handle, sizeof texture) == SIM_OK &&
        (texture.tag == TEXTURE_TAG || texture.tag == SURFACE_TAG))
        sim_release(call->context->sim, handle, call->site.line);
}
