/* Creating and destroying texture and surface objects. */
#include "checker/runtime/standin/arrays.h"
#include "checker/runtime/standin/marks.h"

enum { PITCH_ALIGNMENT = 32 };

static uint32_t at_most_32_bits(size_t size)
{
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

/* The width of linear memory is given in bytes. */
static cudaError_t describe_memory(const char *call, struct wire_texture *texture,
                                   const void *memory, struct cudaChannelFormatDesc format,
                                   size_t pitch, struct cudaExtent extent)
{
    cudaError_t error = arrays_check_format(call, format);
    if (error)
        return error;
    size_t texel_bytes = arrays_texel_bytes(format);
    texture->address = (uintptr_t)memory;
    texture->pitch = pitch;
    texture->size[0] = at_most_32_bits(extent.width / (texture->is_linear ? texel_bytes : 1));
    texture->size[1] = at_most_32_bits(extent.height);
    texture->size[2] = at_most_32_bits(extent.depth);
    texture->channel_bytes = (uint8_t)(format.x / 8);
    texture->channels = (uint8_t)(texel_bytes / texture->channel_bytes);
    texture->kind = (uint8_t)format.f;
    return cudaSuccess;
}

static cudaError_t describe_resource(const char *call, struct wire_texture *texture,
                                     const struct cudaResourceDesc *resource)
{
    cudaArray_t array = resource->res.array.array;
    size_t pitch = resource->res.pitch2D.pitchInBytes;
    cudaError_t error;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        error = arrays_check(call, array);
        if (error)
            return error;
        return describe_memory(
            call, texture, array->memory, array->format, array->row_bytes,
            (struct cudaExtent){array->extent.width, array->rows, array->slices});
    case cudaResourceTypeLinear:
        texture->is_linear = true;
        return describe_memory(call, texture, resource->res.linear.devPtr,
                               resource->res.linear.desc, 0,
                               (struct cudaExtent){resource->res.linear.sizeInBytes, 1, 1});
    case cudaResourceTypePitch2D:
        if (pitch % PITCH_ALIGNMENT)
            return arrays_refuse(call, WIRE_TEXTURE_PITCH, pitch, PITCH_ALIGNMENT);
        return describe_memory(
            call, texture, resource->res.pitch2D.devPtr, resource->res.pitch2D.desc, pitch,
            (struct cudaExtent){resource->res.pitch2D.width, resource->res.pitch2D.height, 1});
    default:
        return standin_check(call, false, resource->resType);
    }
}

/* Linear memory has no modes but the read mode, although the others are checked. */
static cudaError_t describe_sampling(const char *call, struct wire_texture *texture,
                                     const struct cudaTextureDesc *how)
{
    bool has_floats = texture->kind == cudaChannelFormatKindFloat;
    texture->normalizes = how->readMode == cudaReadModeNormalizedFloat;
    if (how->sRGB)
        standin_unsupported(call);
    if ((unsigned)how->filterMode > cudaFilterModeLinear)
        return standin_check(call, false, how->filterMode);
    if (how->filterMode && !has_floats && (!texture->normalizes || texture->channel_bytes == 4))
        return arrays_refuse(call, WIRE_FILTERS_INTEGERS, 0, 0);
    if (texture->normalizes && (has_floats || texture->channel_bytes == 4))
        return arrays_refuse(call, WIRE_CANNOT_NORMALIZE, 0, 0);
    for (int i = 0; i < 3; i++) {
        if ((unsigned)how->addressMode[i] > cudaAddressModeBorder)
            return standin_check(call, false, how->addressMode[i]);
        texture->modes[i] = texture->is_linear ? cudaAddressModeBorder : how->addressMode[i];
    }
    if (!texture->is_linear) {
        texture->filters = how->filterMode == cudaFilterModeLinear;
        texture->has_normalized_coordinates = how->normalizedCoords != 0;
        marks_plain_move(texture->border, how->borderColor, sizeof texture->border);
    }
    return cudaSuccess;
}

static cudaError_t create(const char *call, unsigned long long *object,
                          const struct wire_texture *texture)
{
    struct wire_request request = standin_request(WIRE_TEXTURE_CREATE, call);
    struct wire_reply reply;
    request.texture = *texture;
    cudaError_t error = standin_ask(&request, &reply);
    *object = reply.value[0];
    return error;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *how,
                                    const struct cudaResourceViewDesc *view)
{
    struct wire_texture texture = {0};
    if (!object || !resource)
        return standin_need(__func__, NULL);
    if (!how)
        return arrays_refuse(__func__, WIRE_NO_DESCRIPTION, 0, 0);
    if (view)
        standin_unsupported(__func__);
    cudaError_t error = describe_resource(__func__, &texture, resource);
    if (!error)
        error = describe_sampling(__func__, &texture, how);
    return error ? error : create(__func__, object, &texture);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
                                    const struct cudaResourceDesc *resource)
{
    struct wire_texture surface = {.is_surface = true};
    if (!object || !resource)
        return standin_need(__func__, NULL);
    if (resource->resType != cudaResourceTypeArray)
        return arrays_refuse(__func__, WIRE_SURFACE_RESOURCE, 0, 0);
    cudaError_t error = describe_resource(__func__, &surface, resource);
    return error ? error : create(__func__, object, &surface);
}

static cudaError_t destroy(const char *call, unsigned long long object)
{
    struct wire_request request = standin_request(WIRE_TEXTURE_DESTROY, call);
    request.memory.address = object;
    return standin_ask(&request, NULL);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object)
{
    return destroy(__func__, object);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object)
{
    return destroy(__func__, object);
}
