/* What the simulated card says about itself. Its limits come from the server. The clocks and the
 * bus are round figures, there so that programs which divide by them run. */
#include "checker/runtime/standin/standin.h"

#include <limits.h>

static int attribute(enum cudaDeviceAttr which)
{
    const struct wire_card *card = &standin_shared->card;
    switch (which) {
    case cudaDevAttrMaxThreadsPerBlock:
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
        return card->threads_per_block;
    case cudaDevAttrMaxBlockDimZ:
        return 64;
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxPitch:
        return INT_MAX;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
        return 65535;
    case cudaDevAttrMaxSharedMemoryPerBlock:
        return card->shared_per_block;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        return card->shared_per_block_opt_in;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        return card->shared_per_multiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock:
        return card->shared_per_multiprocessor - card->shared_per_block_opt_in;
    case cudaDevAttrTotalConstantMemory:
        return card->constant_bytes;
    case cudaDevAttrMultiProcessorCount:
        return card->multiprocessors;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        return card->threads_per_multiprocessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
        return card->blocks_per_multiprocessor;
    case cudaDevAttrWarpSize:
    case cudaDevAttrTexturePitchAlignment:
        return 32;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor:
        return 65536;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate:
        return 1000000;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrSurfaceAlignment:
    case cudaDevAttrGlobalMemoryBusWidth:
        return 512;
    case cudaDevAttrMaxTexture1DWidth:
    case cudaDevAttrMaxTexture2DWidth:
        return 131072;
    case cudaDevAttrMaxTexture2DHeight:
        return 65536;
    case cudaDevAttrMaxTexture3DWidth:
    case cudaDevAttrMaxTexture3DHeight:
    case cudaDevAttrMaxTexture3DDepth:
        return 16384;
    case cudaDevAttrL2CacheSize:
        return 4 << 20;
    case cudaDevAttrMaxPersistingL2CacheSize:
        return 3 << 20;
    case cudaDevAttrMaxAccessPolicyWindowSize:
        return 128 << 20;
    case cudaDevAttrComputeCapabilityMajor:
        return 8;
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
        return 2;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported:
        return 1;
    default:
        return 0;
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr which, int device)
{
    if (!value)
        return standin_need(__func__, value);
    if (device)
        return standin_refuse(__func__, WIRE_BAD_DEVICE, (uint64_t)device);
    if (which < cudaDevAttrMaxThreadsPerBlock || which >= cudaDevAttrMax)
        return standin_check(__func__, false, which);
    *value = attribute(which);
    standin_shared->is_sized_by_card |= which == cudaDevAttrMultiProcessorCount;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    /* Not __func__: CUDA 12 renames this function. */
    static const char call[] = "cudaGetDeviceProperties";
    if (!properties)
        return standin_need(call, properties);
    if (device)
        return standin_refuse(call, WIRE_BAD_DEVICE, (uint64_t)device);
    *properties = (struct cudaDeviceProp){
        .name = "cutor simulated GPU",
        .totalGlobalMem = standin_shared->card.memory_bytes,
        .major = attribute(cudaDevAttrComputeCapabilityMajor),
        .minor = attribute(cudaDevAttrComputeCapabilityMinor),
        .warpSize = attribute(cudaDevAttrWarpSize),
        .multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount),
        .maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock),
        .maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
        .maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
        .maxThreadsDim = {attribute(cudaDevAttrMaxBlockDimX), attribute(cudaDevAttrMaxBlockDimY),
                          attribute(cudaDevAttrMaxBlockDimZ)},
        .maxGridSize = {attribute(cudaDevAttrMaxGridDimX), attribute(cudaDevAttrMaxGridDimY),
                        attribute(cudaDevAttrMaxGridDimZ)},
        .sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock),
        .sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
        .sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
        .reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock),
        .totalConstMem = attribute(cudaDevAttrTotalConstantMemory),
        .regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock),
        .regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor),
        .memPitch = attribute(cudaDevAttrMaxPitch),
        .textureAlignment = attribute(cudaDevAttrTextureAlignment),
        .texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment),
        .maxTexture1D = attribute(cudaDevAttrMaxTexture1DWidth),
        .maxTexture2D = {attribute(cudaDevAttrMaxTexture2DWidth),
                         attribute(cudaDevAttrMaxTexture2DHeight)},
        .maxTexture3D = {attribute(cudaDevAttrMaxTexture3DWidth),
                         attribute(cudaDevAttrMaxTexture3DHeight),
                         attribute(cudaDevAttrMaxTexture3DDepth)},
        .surfaceAlignment = attribute(cudaDevAttrSurfaceAlignment),
        .memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth),
        .l2CacheSize = attribute(cudaDevAttrL2CacheSize),
        .persistingL2CacheMaxSize = attribute(cudaDevAttrMaxPersistingL2CacheSize),
        .accessPolicyMaxWindowSize = attribute(cudaDevAttrMaxAccessPolicyWindowSize),
        .asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount),
        .canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory),
        .concurrentKernels = attribute(cudaDevAttrConcurrentKernels),
        .unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing),
        .streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported),
        .globalL1CacheSupported = attribute(cudaDevAttrGlobalL1CacheSupported),
        .localL1CacheSupported = attribute(cudaDevAttrLocalL1CacheSupported),
        .managedMemory = attribute(cudaDevAttrManagedMemory),
        .concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess),
        .computePreemptionSupported = attribute(cudaDevAttrComputePreemptionSupported),
        .canUseHostPointerForRegisteredMem =
            attribute(cudaDevAttrCanUseHostPointerForRegisteredMem),
        .cooperativeLaunch = attribute(cudaDevAttrCooperativeLaunch),
        .hostRegisterSupported = attribute(cudaDevAttrHostRegisterSupported),
        .memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported),
    };
#if CUDART_VERSION < 13000
    properties->clockRate = attribute(cudaDevAttrClockRate);
    properties->memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
    properties->deviceOverlap = attribute(cudaDevAttrGpuOverlap);
    properties->singleToDoublePrecisionPerfRatio =
        attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
#endif
    return cudaSuccess;
}
