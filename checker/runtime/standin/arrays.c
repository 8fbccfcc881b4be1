/* Allocating CUDA arrays and copying to and from them. To the server an array is an allocation like
 * any other, so all that is checked here is what depends on its shape. */
#include "checker/runtime/standin/arrays.h"

#include <stdlib.h>

enum { WIDEST = 131072, HIGHEST = 65536, VOLUME_SIDE = 32768, MOST_LAYERS = 2048 };

static struct cudaArray *newest;

cudaError_t arrays_refuse(const char *call, enum wire_texture_reason reason, uint64_t value,
                          uint64_t most)
{
    struct wire_request request = standin_request(WIRE_TEXTURE_REFUSE, call);
    request.texture_refusal = (struct wire_texture_refusal){reason, value, most};
    return standin_ask(&request, NULL);
}

cudaError_t arrays_check(const char *call, cudaArray_const_t array)
{
    standin_lock();
    const struct cudaArray *known = newest;
    while (known && known != array)
        known = known->older;
    standin_unlock();
    return known ? cudaSuccess : arrays_refuse(call, WIRE_BAD_ARRAY, 0, 0);
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t arrays_check_format(const char *call, struct cudaChannelFormatDesc format)
{
    int bits = format.x;
    if (format.f > cudaChannelFormatKindNone)
        standin_unsupported(call);
    bool has_size =
        bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
    bool has_count = (!format.y || format.y == bits) && (!format.z || format.z == format.y) &&
                     format.w == format.z;
    if (has_size && has_count && format.f != cudaChannelFormatKindNone)
        return cudaSuccess;
    return arrays_refuse(call, WIRE_BAD_CHANNELS, 0, 0);
}

size_t arrays_texel_bytes(struct cudaChannelFormatDesc format)
{
    return (size_t)(format.x + format.y + format.z + format.w) / 8;
}

static bool is_possible(struct cudaExtent extent, bool is_layered)
{
    if (!extent.depth)
        return !is_layered && extent.width - 1 < WIDEST && extent.height <= HIGHEST;
    return extent.width - 1 < VOLUME_SIDE && extent.height <= VOLUME_SIDE &&
           (is_layered ? extent.depth <= MOST_LAYERS
                       : extent.height && extent.depth <= VOLUME_SIDE);
}

static cudaError_t allocate(const char *call, cudaArray_t *array,
                            const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                            unsigned flags)
{
    if (!array || !format)
        return standin_need(call, NULL);
    if (flags & cudaArrayCubemap)
        standin_unsupported(call);
    if (flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayTextureGather))
        return standin_check(call, false, flags);
    if (!is_possible(extent, flags & cudaArrayLayered))
        return arrays_refuse(call, WIRE_BAD_EXTENT, 0, 0);
    cudaError_t error = arrays_check_format(call, *format);
    if (error)
        return error;
    struct cudaArray made = {.format = *format,
                             .extent = extent,
                             .texel_bytes = arrays_texel_bytes(*format),
                             .row_bytes = extent.width * arrays_texel_bytes(*format),
                             .rows = extent.height ? extent.height : 1,
                             .slices = extent.depth ? extent.depth : 1,
                             .flags = flags};
    struct wire_request request = standin_request(WIRE_ALLOCATE, call);
    struct wire_reply reply;
    request.memory.size = made.row_bytes * made.rows * made.slices;
    request.memory.kind = WIRE_DEVICE;
    error = standin_ask(&request, &reply);
    if (error)
        return error;
    standin_lock();
    made.memory = (char *)reply.value[0];
    made.older = newest;
    newest = standin_grow(NULL, 0, sizeof made);
    *newest = made;
    *array = newest;
    standin_unlock();
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, unsigned flags)
{
    return allocate(__func__, array, format, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned flags)
{
    return allocate(__func__, array, format, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    cudaError_t error = array ? arrays_check(__func__, array) : cudaSuccess;
    if (!array || error)
        return error;
    struct wire_request request = standin_request(WIRE_FREE, __func__);
    request.memory.address = (uintptr_t)array->memory;
    request.memory.kind = WIRE_DEVICE;
    return standin_ask(&request, NULL);
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t array)
{
    cudaError_t error = arrays_check(__func__, array);
    if (!error && format)
        *format = array->format;
    if (!error && extent)
        *extent = array->extent;
    if (!error && flags)
        *flags = array->flags;
    return error;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    if (!format)
        return standin_need(__func__, format);
    cudaError_t error = arrays_check(__func__, array);
    if (!error)
        *format = array->format;
    return error;
}

static cudaError_t check_end(const char *call, cudaArray_const_t array, enum cudaMemcpyKind kind,
                             bool is_target)
{
    enum cudaMemcpyKind wrong = is_target ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    cudaError_t error = arrays_check(call, array);
    if (!error && (kind == wrong || kind == cudaMemcpyHostToHost))
        error = arrays_refuse(call, WIRE_ARRAY_DIRECTION, 0, 0);
    return error;
}

static cudaError_t check_room(const char *call, enum wire_texture_reason reason, size_t start,
                              size_t count, size_t room)
{
    if (start <= room && count <= room - start)
        return cudaSuccess;
    return arrays_refuse(call, reason, start + count, room);
}

/* x and the width count bytes. */
static cudaError_t check_box(const char *call, cudaArray_const_t array, struct cudaPos corner,
                             struct cudaExtent box)
{
    cudaError_t error =
        check_room(call, WIRE_ARRAY_TOO_WIDE, corner.x, box.width, array->row_bytes);
    if (!error)
        error = check_room(call, WIRE_ARRAY_TOO_HIGH, corner.y, box.height, array->rows);
    if (!error)
        error = check_room(call, WIRE_ARRAY_TOO_HIGH, corner.z, box.depth, array->slices);
    return error;
}

static cudaError_t resolve_end(const char *call, cudaArray_const_t array, struct cudaPos *corner,
                               struct cudaPitchedPtr *volume, struct cudaExtent box)
{
    if (array) {
        corner->x *= array->texel_bytes;
        *volume = (struct cudaPitchedPtr){array->memory, array->row_bytes, .ysize = array->rows};
        return check_box(call, array, *corner, box);
    }
    if (box.height == 1 && box.depth == 1 && volume->pitch < box.width)
        volume->pitch = box.width;
    if (volume->pitch < box.width)
        return arrays_refuse(call, WIRE_VOLUME_PITCH, box.width, volume->pitch);
    if (box.depth > 1 && volume->ysize < box.height)
        return arrays_refuse(call, WIRE_VOLUME_HEIGHT, box.height, volume->ysize);
    return cudaSuccess;
}

cudaError_t arrays_resolve(const char *call, struct cudaMemcpy3DParms *job)
{
    cudaArray_t either = job->dstArray ? job->dstArray : job->srcArray;
    cudaError_t error =
        job->dstArray ? check_end(call, job->dstArray, job->kind, true) : cudaSuccess;
    if (!error && job->srcArray)
        error = check_end(call, job->srcArray, job->kind, false);
    if (error || !either || !job->extent.width || !job->extent.height || !job->extent.depth)
        return error;
    job->extent.width *= either->texel_bytes;
    error = resolve_end(call, job->dstArray, &job->dstPos, &job->dstPtr, job->extent);
    return error ? error
                 : resolve_end(call, job->srcArray, &job->srcPos, &job->srcPtr, job->extent);
}

/* One end of a copy of rows: an array with a place in it, or else a pointer with a pitch. */
struct end {
    bool is_array;
    cudaArray_const_t array;
    size_t x, y;
    const char *pointer;
    size_t pitch;
};

static struct end in_array(cudaArray_const_t array, size_t x, size_t y)
{
    return (struct end){true, array, x, .y = y};
}

static struct end at_pointer(const void *pointer, size_t pitch)
{
    return (struct end){.pointer = pointer, .pitch = pitch};
}

/* With `wraps`, there is one row, and it may go on into the array's next rows. */
struct rows {
    size_t width, height;
    bool wraps;
};

static cudaError_t locate(const char *call, struct end *end, struct rows rows,
                          enum cudaMemcpyKind kind, bool is_target)
{
    cudaArray_const_t array = end->array;
    cudaError_t error = end->is_array ? check_end(call, array, kind, is_target) : cudaSuccess;
    if (!error && end->is_array) {
        struct cudaExtent box = {rows.wraps ? 0 : rows.width, rows.height, 1};
        error = check_box(call, array, (struct cudaPos){end->x, end->y, 0}, box);
        end->pointer = array->memory + end->y * array->row_bytes + end->x;
        end->pitch = array->row_bytes;
    }
    if (rows.height == 1)
        end->pitch = rows.width;
    return error;
}

static cudaError_t copy(const char *call, struct end to, struct end from, struct rows rows,
                        enum cudaMemcpyKind kind, cudaStream_t stream, unsigned flags)
{
    cudaError_t error = locate(call, &to, rows, kind, true);
    if (!error)
        error = locate(call, &from, rows, kind, false);
    return error ? error
                 : standin_copy_rows(call, (void *)to.pointer, to.pitch, from.pointer, from.pitch,
                                     rows.width, rows.height, kind, stream, flags);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(to, x, y), at_pointer(from, pitch),
                (struct rows){width, height, false}, kind, NULL, 0);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, in_array(to, x, y), at_pointer(from, pitch),
                (struct rows){width, height, false}, kind, stream, WIRE_ASYNC);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy(__func__, at_pointer(to, pitch), in_array(from, x, y),
                (struct rows){width, height, false}, kind, NULL, 0);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, at_pointer(to, pitch), in_array(from, x, y),
                (struct rows){width, height, false}, kind, stream, WIRE_ASYNC);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(to, to_x, to_y), in_array(from, from_x, from_y),
                (struct rows){width, height, false}, kind, NULL, 0);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              enum cudaMemcpyKind kind)
{
    return copy(__func__, in_array(to, x, y), at_pointer(from, size), (struct rows){size, 1, true},
                kind, NULL, 0);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, in_array(to, x, y), at_pointer(from, size), (struct rows){size, 1, true},
                kind, stream, WIRE_ASYNC);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                enum cudaMemcpyKind kind)
{
    return copy(__func__, at_pointer(to, size), in_array(from, x, y), (struct rows){size, 1, true},
                kind, NULL, 0);
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, at_pointer(to, size), in_array(from, x, y), (struct rows){size, 1, true},
                kind, stream, WIRE_ASYNC);
}
