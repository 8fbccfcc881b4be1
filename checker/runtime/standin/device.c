/* The one device: choosing, configuring, waiting for and resetting it. */
#include "checker/runtime/standin/standin.h"

/* The settings are kept here so that they read back. */
static struct settings {
    size_t limits[cudaLimitPersistingL2CacheSize + 1];
    unsigned flags;
    enum cudaFuncCache cache;
} settings;

static const size_t default_limits[] = {
    [cudaLimitStackSize] = 1024,
    [cudaLimitPrintfFifoSize] = 1 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,
    [cudaLimitDevRuntimeSyncDepth] = 2,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
    [cudaLimitPersistingL2CacheSize] = 0,
};

static cudaError_t give(const char *call, int *place, int value)
{
    if (place)
        *place = value;
    return standin_need(call, place);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return give(__func__, count, 1);
}

cudaError_t cudaGetDevice(int *device)
{
    return give(__func__, device, 0);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    return wanted ? give(__func__, device, 0) : standin_need(__func__, wanted);
}

cudaError_t cudaSetDevice(int device)
{
    return device ? standin_refuse(__func__, WIRE_BAD_DEVICE, (uint64_t)device) : cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    if (device || peer)
        return standin_refuse(__func__, WIRE_BAD_DEVICE, (uint64_t)(device ? device : peer));
    return give(__func__, can, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    (void)flags;
    return standin_refuse(__func__, WIRE_BAD_DEVICE, (uint64_t)peer);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return give(__func__, version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return give(__func__, version, CUDART_VERSION);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    if (flags & ~cudaDeviceMask)
        return standin_check(__func__, false, flags);
    settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    return give(__func__, (int *)flags, (int)(settings.flags | cudaDeviceMapHost));
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    if (limit > cudaLimitPersistingL2CacheSize)
        return standin_check(__func__, false, limit);
    struct wire_request request = standin_request(WIRE_SET_LIMIT, __func__);
    request.limit.which = limit;
    request.limit.value = value;
    cudaError_t error = standin_ask(&request, NULL);
    if (!error)
        settings.limits[limit] = value;
    return error;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    if (limit > cudaLimitPersistingL2CacheSize)
        return standin_check(__func__, false, limit);
    if (value)
        *value = settings.limits[limit] ? settings.limits[limit] : default_limits[limit];
    return standin_need(__func__, value);
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
    if (config > cudaFuncCachePreferEqual)
        return standin_check(__func__, false, config);
    settings.cache = config;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
    return give(__func__, (int *)config, settings.cache);
}

/* Banks have been four bytes wide, whatever is asked for, since compute capability 5.0. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    return standin_check(__func__, config <= cudaSharedMemBankSizeEightByte, config);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    return give(__func__, (int *)config, cudaSharedMemBankSizeFourByte);
}

/* The simulator has no cache to set lines aside in. */
cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    struct wire_request request = standin_request(WIRE_DEVICE_SYNC, __func__);
    return standin_ask(&request, NULL);
}

cudaError_t cudaDeviceReset(void)
{
    struct wire_request request = standin_request(WIRE_RESET, __func__);
    standin_lock();
    cudaError_t error = standin_ask(&request, NULL);
    standin_forget_registered();
    standin_forget_streams();
    settings = (struct settings){0};
    standin_unlock();
    return error;
}

#if CUDART_VERSION < 13000

cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}

#endif

/* With no profiler attached, NVIDIA's do nothing either. */
cudaError_t cudaProfilerStart(void)
{
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    return cudaSuccess;
}
