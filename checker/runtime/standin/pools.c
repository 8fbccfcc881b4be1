/* Memory pools. A pool only decides when freed memory goes back to the system, which changes speed
 * and nothing else. So every pool here is the device's memory, and keeps its threshold only so that
 * it reads back. */
#include "checker/runtime/standin/standin.h"

struct CUmemPoolHandle_st {
    uint64_t release_threshold;
};

static struct CUmemPoolHandle_st default_pool;
static cudaMemPool_t current_pool = &default_pool;

static cudaError_t give(const char *call, cudaMemPool_t *place, cudaMemPool_t pool, int device)
{
    if (device)
        return standin_refuse(call, WIRE_BAD_DEVICE, (uint64_t)device);
    if (place)
        *place = pool;
    return standin_need(call, place);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    return give(__func__, pool, &default_pool, device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return give(__func__, pool, current_pool, device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    return pool ? give(__func__, &current_pool, pool, device) : standin_need(__func__, pool);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    if (!properties)
        return standin_need(__func__, properties);
    if (properties->location.type != cudaMemLocationTypeDevice)
        standin_unsupported(__func__);
    cudaMemPool_t made = standin_grow(NULL, 0, sizeof *made);
    made->release_threshold = 0;
    return give(__func__, pool, made, properties->location.id);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    return standin_check(__func__, pool && pool != &default_pool, 0);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes)
{
    (void)kept_bytes;
    return standin_need(__func__, pool);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    if (!pool || !value)
        return standin_need(__func__, NULL);
    if (attribute == cudaMemPoolAttrReleaseThreshold)
        pool->release_threshold = *(const uint64_t *)value;
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    if (!pool || !value)
        return standin_need(__func__, NULL);
    if (attribute != cudaMemPoolAttrReleaseThreshold)
        standin_unsupported(__func__);
    *(uint64_t *)value = pool->release_threshold;
    return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    return pool ? cudaMallocAsync(pointer, size, stream) : standin_need(__func__, pool);
}
