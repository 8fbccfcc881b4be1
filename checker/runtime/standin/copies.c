/* Copies and fills. Each is a rectangle of rows; the server checks it and does the device's side,
 * and ordinary host memory crosses the window a piece at a time. */
#include "checker/runtime/standin/arrays.h"
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <string.h>
#include <unwind.h>

struct rectangle {
    char *to;
    size_t to_pitch;
    const char *from;
    size_t from_pitch, width, height;
};

static struct wire_request describe(enum wire_operation operation, const char *call,
                                    const struct rectangle *area, cudaStream_t stream,
                                    unsigned flags)
{
    struct wire_request request = standin_request(operation, call);
    request.flags = flags;
    if (standin_is_symbol(area->to) || standin_is_symbol(area->from))
        request.flags |= WIRE_NAMES_SYMBOL;
    request.copy.to = (uintptr_t)area->to;
    request.copy.to_pitch = area->to_pitch;
    request.copy.from = (uintptr_t)area->from;
    request.copy.from_pitch = area->from_pitch;
    request.copy.width = area->width;
    request.copy.height = area->height;
    request.copy.stream = standin_stream(stream);
    return request;
}

/* Moves `size` bytes, starting `done` bytes into the rows laid end to end. */
static void cross_window(const struct rectangle *area, bool upload, size_t done, size_t size)
{
    for (size_t moved = 0; moved < size;) {
        size_t row = (done + moved) / area->width;
        size_t column = (done + moved) % area->width;
        size_t piece = area->width - column < size - moved ? area->width - column : size - moved;
        unsigned char *window = standin_shared->window + moved;
        if (upload)
            marks_move(window, area->from + row * area->from_pitch + column, piece);
        else
            marks_move(area->to + row * area->to_pitch + column, window, piece);
        moved += piece;
    }
}

static cudaError_t transfer(const struct rectangle *area, bool upload)
{
    size_t total = area->width * area->height;
    cudaError_t error = cudaSuccess;
    for (size_t done = 0; done < total && !error; done += WIRE_WINDOW_BYTES) {
        struct wire_request piece = {.operation = WIRE_TRANSFER};
        piece.memory.size = total - done < WIRE_WINDOW_BYTES ? total - done : WIRE_WINDOW_BYTES;
        if (upload)
            cross_window(area, true, done, piece.memory.size);
        error = standin_ask(&piece, NULL);
        if (!upload && !error)
            cross_window(area, false, done, piece.memory.size);
    }
    return error;
}

struct frame_search {
    uintptr_t address, end, code;
};

/* At each step the unwinder gives a function's code address, and the end of the frame of the
 * function that it called. So the owner of a frame is the function of the step before. */
static _Unwind_Reason_Code find_frame_end(struct _Unwind_Context *context, void *data)
{
    struct frame_search *search = data;
    search->end = _Unwind_GetCFA(context);
    if (search->end > search->address)
        return _URC_END_OF_STACK;
    search->code = _Unwind_GetIP(context) - 1;
    return _URC_NO_REASON;
}

static struct wire_room room_at(const void *pointer)
{
    struct frame_search search = {.address = (uintptr_t)pointer};
    size_t offset, size;
    if (standin_in_program(search.address))
        return (struct wire_room){WIRE_STATIC, .offset = standin_in_program(search.address)};
    if (search.address > (uintptr_t)&search)
        _Unwind_Backtrace(find_frame_end, &search);
    if (search.end > search.address)
        return (struct wire_room){WIRE_ON_STACK, (uint32_t)standin_in_program(search.code),
                                  .bytes = search.end - search.address};
    if (standin_find_block(pointer, &offset, &size))
        return (struct wire_room){WIRE_ON_HEAP, .bytes = size - offset, .offset = offset};
    return (struct wire_room){.storage = WIRE_UNKNOWN_STORAGE};
}

cudaError_t standin_send_copy(const struct wire_request *request)
{
    const struct rectangle area = {
        (char *)request->copy.to, request->copy.to_pitch, (const char *)request->copy.from,
        request->copy.from_pitch, request->copy.width,    request->copy.height};
    struct wire_reply reply;
    standin_lock();
    cudaError_t error = standin_submit(request, NULL, 0, &reply);
    uint64_t route = error ? WIRE_COPIED : reply.value[0];
    standin_copy_call = request->call;
    if (route == WIRE_UPLOAD || route == WIRE_DOWNLOAD)
        error = transfer(&area, route == WIRE_UPLOAD);
    if (route == WIRE_DOWNLOAD)
        standin_note_download(area.to,
                              (struct wire_download){reply.value[1], area.width, reply.value[2]});
    for (size_t row = 0; route == WIRE_WITHIN_HOST && row < area.height; row++)
        marks_move(area.to + row * area.to_pitch, area.from + row * area.from_pitch, area.width);
    standin_copy_call = NULL;
    standin_unlock();
    return error;
}

static cudaError_t copy(const char *call, struct rectangle area, enum cudaMemcpyKind kind,
                        cudaStream_t stream, unsigned flags)
{
    struct wire_request request = describe(WIRE_COPY, call, &area, stream, flags);
    request.copy.direction = kind;
    request.copy.to_room = room_at(area.to);
    request.copy.from_room = room_at(area.from);
    return standin_send_copy(&request);
}

cudaError_t standin_copy(const char *call, void *to, const void *from, size_t size,
                         enum cudaMemcpyKind kind, cudaStream_t stream, unsigned flags)
{
    return copy(call, (struct rectangle){to, size, from, size, size, 1}, kind, stream, flags);
}

cudaError_t standin_copy_rows(const char *call, void *to, size_t to_pitch, const void *from,
                              size_t from_pitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind, cudaStream_t stream, unsigned flags)
{
    struct rectangle area = {to, to_pitch, from, from_pitch, width, height};
    return copy(call, area, kind, stream, flags);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    return standin_copy(__func__, to, from, size, kind, NULL, 0);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return standin_copy(__func__, to, from, size, kind, stream, WIRE_ASYNC);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream)
{
    if (to_device || from_device)
        return standin_refuse(__func__, WIRE_BAD_DEVICE,
                              (uint64_t)(to_device ? to_device : from_device));
    return standin_copy(__func__, to, from, size, cudaMemcpyDeviceToDevice, stream, WIRE_ASYNC);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, size, NULL);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    struct rectangle area = {to, to_pitch, from, from_pitch, width, height};
    return copy(__func__, area, kind, NULL, 0);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    struct rectangle area = {to, to_pitch, from, from_pitch, width, height};
    return copy(__func__, area, kind, stream, WIRE_ASYNC);
}

static char *slice_of(struct cudaPitchedPtr volume, struct cudaPos corner, size_t slice)
{
    size_t row = (corner.z + slice) * volume.ysize + corner.y;
    return (char *)volume.ptr + row * volume.pitch + corner.x;
}

static cudaError_t copy_volume(const char *call, const struct cudaMemcpy3DParms *job,
                               cudaStream_t stream, unsigned flags)
{
    if (!job)
        return standin_need(call, job);
    struct cudaMemcpy3DParms resolved = *job;
    cudaError_t error = arrays_resolve(call, &resolved);
    job = &resolved;
    for (size_t slice = 0; slice < job->extent.depth && !error; slice++) {
        struct rectangle area = {slice_of(job->dstPtr, job->dstPos, slice),
                                 job->dstPtr.pitch,
                                 slice_of(job->srcPtr, job->srcPos, slice),
                                 job->srcPtr.pitch,
                                 job->extent.width,
                                 job->extent.height};
        error = copy(call, area, job->kind, stream, flags);
    }
    return error;
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *job)
{
    return copy_volume(__func__, job, NULL, 0);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *job, cudaStream_t stream)
{
    return copy_volume(__func__, job, stream, WIRE_ASYNC);
}

cudaError_t standin_send_fill(const struct wire_request *request)
{
    struct wire_reply reply;
    cudaError_t error = standin_submit(request, NULL, 0, &reply);
    size_t rows = !error && reply.value[0] == WIRE_WITHIN_HOST ? request->copy.height : 0;
    for (size_t row = 0; row < rows; row++)
        memset((char *)request->copy.to + row * request->copy.to_pitch, (int)request->copy.from,
               request->copy.width);
    return error;
}

static cudaError_t fill(const char *call, void *to, size_t pitch, int value, size_t width,
                        size_t height, cudaStream_t stream, unsigned flags)
{
    struct rectangle area = {.to = to, .to_pitch = pitch, .width = width, .height = height};
    struct wire_request request = describe(WIRE_FILL, call, &area, stream, flags);
    request.copy.from = (uint32_t)value;
    return standin_send_fill(&request);
}

cudaError_t cudaMemset(void *to, int value, size_t size)
{
    return fill(__func__, to, size, value, size, 1, NULL, 0);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
    return fill(__func__, to, size, value, size, 1, stream, WIRE_ASYNC);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return fill(__func__, to, pitch, value, width, height, NULL, 0);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return fill(__func__, to, pitch, value, width, height, stream, WIRE_ASYNC);
}

static cudaError_t fill_volume(const char *call, struct cudaPitchedPtr volume, int value,
                               struct cudaExtent extent, cudaStream_t stream, unsigned flags)
{
    cudaError_t error = cudaSuccess;
    for (size_t slice = 0; slice < extent.depth && !error; slice++)
        error = fill(call, slice_of(volume, (struct cudaPos){0}, slice), volume.pitch, value,
                     extent.width, extent.height, stream, flags);
    return error;
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr volume, int value, struct cudaExtent extent)
{
    return fill_volume(__func__, volume, value, extent, NULL, 0);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr volume, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    return fill_volume(__func__, volume, value, extent, stream, WIRE_ASYNC);
}
