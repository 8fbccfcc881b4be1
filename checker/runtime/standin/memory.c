/* Allocating, freeing and asking about memory. Pinned and managed memory is a part of the server's
 * file, mapped over addresses that we reserved first. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/new_memory.h"
#include "checker/runtime/standin/standin.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PITCH_ALIGNMENT = 512, NO_DEVICE = -2 };

static cudaError_t ask(enum wire_operation operation, const char *call, const void *address,
                       size_t size, enum wire_memory kind, struct wire_reply *reply)
{
    struct wire_request request = standin_request(operation, call);
    request.memory.address = (uintptr_t)address;
    request.memory.size = size;
    request.memory.kind = kind;
    return standin_ask(&request, reply);
}

/* `row_bytes` and `pitch` are 0 for flat memory. */
static cudaError_t allocate(const char *call, void **pointer, size_t size, size_t row_bytes,
                            size_t pitch, cudaStream_t stream, unsigned flags)
{
    if (!pointer)
        return standin_need(call, pointer);
    struct wire_request request = standin_request(WIRE_ALLOCATE, call);
    struct wire_reply reply;
    request.flags = flags;
    request.memory.size = size;
    request.memory.row_bytes = row_bytes;
    request.memory.pitch = pitch;
    request.memory.kind = WIRE_DEVICE;
    request.memory.stream = standin_stream(stream);
    cudaError_t error = standin_submit(&request, NULL, 0, &reply);
    *pointer = (void *)reply.value[0];
    return error;
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return allocate(__func__, pointer, size, 0, 0, NULL, 0);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    return allocate(__func__, pointer, size, 0, 0, stream, WIRE_ASYNC);
}

static size_t product(size_t a, size_t b)
{
    size_t result;
    return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

static size_t pitch_for(size_t width)
{
    return product(width / PITCH_ALIGNMENT + (width % PITCH_ALIGNMENT != 0), PITCH_ALIGNMENT);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    if (!pitch)
        return standin_need(__func__, pitch);
    *pitch = pitch_for(width);
    return allocate(__func__, pointer, product(*pitch, height), width, *pitch, NULL, 0);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *volume, struct cudaExtent extent)
{
    if (!volume)
        return standin_need(__func__, volume);
    *volume = (struct cudaPitchedPtr){NULL, pitch_for(extent.width), extent.width, extent.height};
    size_t size = product(product(volume->pitch, extent.height), extent.depth);
    return allocate(__func__, &volume->ptr, size, extent.width, volume->pitch, NULL, 0);
}

static void *reserve(size_t size)
{
    void *reserved = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return reserved == MAP_FAILED ? NULL : reserved;
}

void *standin_map(void *address, size_t size, uint64_t offset)
{
    int flags = MAP_SHARED | (address ? MAP_FIXED : 0);
    void *mapped = mmap(address, size, PROT_READ | PROT_WRITE, flags, WIRE_MEMORY, (off_t)offset);
    if (mapped == MAP_FAILED)
        __builtin_trap();
    marks_share(mapped, size, offset);
    return mapped;
}

cudaError_t standin_allocate_mapped(const char *call, void **pointer, size_t size,
                                    enum wire_memory kind, bool has_first_value)
{
    if (!pointer)
        return standin_need(call, pointer);
    /* One more page stays closed, so that an overrun does not land in a neighbour. */
    size_t reserved = size + (size_t)getpagesize();
    void *address = size && reserved > size ? reserve(reserved) : NULL;
    struct wire_reply reply;
    standin_lock();
    cudaError_t error = ask(WIRE_ALLOCATE, call, address, size, kind, &reply);
    if (address && error)
        munmap(address, reserved);
    void *mapped = address && !error ? standin_map(address, size, reply.value[0]) : NULL;
    if (mapped && !has_first_value)
        marks_expect((uintptr_t)mapped, new_memory_watch(mapped, size, reply.value[0]));
    standin_unlock();
    *pointer = mapped;
    return error;
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return standin_allocate_mapped(__func__, pointer, size, WIRE_PINNED, false);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    if (flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return standin_check(__func__, false, flags);
    return standin_allocate_mapped(__func__, pointer, size, WIRE_PINNED, false);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        return standin_check(__func__, false, flags);
    return standin_allocate_mapped(__func__, pointer, size, WIRE_MANAGED, false);
}

/* The server keeps freed addresses closed for a while, and says when to give some back. */
static cudaError_t release(const char *call, void *pointer, enum wire_memory kind,
                           cudaStream_t stream, unsigned flags)
{
    struct wire_request request = standin_request(WIRE_FREE, call);
    struct wire_reply reply;
    request.flags = flags;
    request.memory.address = (uintptr_t)pointer;
    request.memory.kind = kind;
    request.memory.stream = standin_stream(stream);
    standin_lock();
    cudaError_t error = standin_submit(&request, NULL, 0, &reply);
    if (reply.value[0]) {
        new_memory_forget((void *)reply.value[0]);
        marks_unshare((void *)reply.value[0]);
        munmap((void *)reply.value[0], reply.value[1] + (size_t)getpagesize());
    }
    standin_unlock();
    return error;
}

cudaError_t cudaFree(void *pointer)
{
    return release(__func__, pointer, WIRE_DEVICE, NULL, 0);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    return release(__func__, pointer, WIRE_DEVICE, stream, WIRE_ASYNC);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return release(__func__, pointer, WIRE_PINNED, NULL, 0);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_MEMORY_INFO, __func__, NULL, 0, WIRE_DEVICE, &reply);
    if (free_bytes)
        *free_bytes = reply.value[0];
    if (total_bytes)
        *total_bytes = standin_shared->card.memory_bytes;
    return error;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    static const enum cudaMemoryType types[] = {
        [WIRE_PAGEABLE] = cudaMemoryTypeUnregistered, [WIRE_DEVICE] = cudaMemoryTypeDevice,
        [WIRE_PINNED] = cudaMemoryTypeHost,           [WIRE_MANAGED] = cudaMemoryTypeManaged,
        [WIRE_REGISTERED] = cudaMemoryTypeHost,
    };
    if (!attributes)
        return standin_need(__func__, attributes);
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_POINTER, __func__, pointer, 0, WIRE_PAGEABLE, &reply);
    uint64_t kind = reply.value[0];
    *attributes = (struct cudaPointerAttributes){
        .type = types[kind],
        .device = kind == WIRE_PAGEABLE ? NO_DEVICE : 0,
        .devicePointer = kind == WIRE_PAGEABLE ? NULL : (void *)pointer,
        .hostPointer = kind == WIRE_DEVICE ? NULL : (void *)pointer,
    };
    return error;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    if (!device)
        return standin_need(__func__, device);
    if (flags)
        return standin_check(__func__, false, flags);
    cudaError_t error = ask(WIRE_EXPECT, __func__, host, 1, WIRE_PINNED, NULL);
    *device = error ? NULL : host;
    return error;
}

/* Where managed pages lie changes only speed, so these calls check their arguments and no more. */
static cudaError_t place(const char *call, const void *pointer, size_t size, int device)
{
    if (device != 0 && device != cudaCpuDeviceId)
        return standin_refuse(call, WIRE_BAD_DEVICE, (uint64_t)device);
    return ask(WIRE_EXPECT, call, pointer, size, WIRE_MANAGED, NULL);
}

#if CUDART_VERSION < 13000

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device, cudaStream_t stream)
{
    (void)stream;
    return place(__func__, pointer, size, device);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          int device)
{
    return place(__func__, pointer, size, advice <= cudaMemAdviseUnsetReadMostly ? 0 : device);
}

/* CUDA 13 gave the plain names to these. */
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#define cudaMemAdvise cudaMemAdvise_v2

#endif

static int device_at(struct cudaMemLocation location)
{
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream)
{
    (void)stream;
    return flags ? standin_check(__func__, false, flags)
                 : place(__func__, pointer, size, device_at(location));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    int device = advice <= cudaMemAdviseUnsetReadMostly ? 0 : device_at(location);
    return place(__func__, pointer, size, device);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags)
{
    (void)stream;
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
        return standin_check(__func__, false, flags);
    return place(__func__, pointer, size ? size : 1, 0);
}
