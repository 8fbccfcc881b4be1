/* The names of CUDA's errors, for messages. */
#include "checker/runtime/cuda_error.h"

#include "checker/base/alloc.h"

const char *cuda_error_name(enum cuda_error error)
{
    static const struct {
        enum cuda_error error;
        const char *name;
    } names[] = {
        {CUDA_INVALID_VALUE, "cudaErrorInvalidValue"},
        {CUDA_MEMORY_ALLOCATION, "cudaErrorMemoryAllocation"},
        {CUDA_INVALID_CONFIGURATION, "cudaErrorInvalidConfiguration"},
        {CUDA_INVALID_PITCH, "cudaErrorInvalidPitchValue"},
        {CUDA_INVALID_SYMBOL, "cudaErrorInvalidSymbol"},
        {CUDA_INVALID_DIRECTION, "cudaErrorInvalidMemcpyDirection"},
        {CUDA_INVALID_CHANNELS, "cudaErrorInvalidChannelDescriptor"},
        {CUDA_INVALID_FILTER, "cudaErrorInvalidFilterSetting"},
        {CUDA_INVALID_NORMALIZING, "cudaErrorInvalidNormSetting"},
        {CUDA_INVALID_FUNCTION, "cudaErrorInvalidDeviceFunction"},
        {CUDA_INVALID_DEVICE, "cudaErrorInvalidDevice"},
        {CUDA_INVALID_HANDLE, "cudaErrorInvalidResourceHandle"},
        {CUDA_NOT_READY, "cudaErrorNotReady"},
        {CUDA_OUT_OF_RESOURCES, "cudaErrorLaunchOutOfResources"},
        {CUDA_ALREADY_REGISTERED, "cudaErrorHostMemoryAlreadyRegistered"},
        {CUDA_NOT_REGISTERED, "cudaErrorHostMemoryNotRegistered"},
        {CUDA_COOPERATIVE_TOO_LARGE, "cudaErrorCooperativeLaunchTooLarge"},
        {CUDA_ILLEGAL_STATE, "cudaErrorIllegalState"},
        {CUDA_CAPTURE_UNSUPPORTED, "cudaErrorStreamCaptureUnsupported"},
        {CUDA_CAPTURE_INVALIDATED, "cudaErrorStreamCaptureInvalidated"},
        {CUDA_CAPTURE_MERGE, "cudaErrorStreamCaptureMerge"},
        {CUDA_CAPTURE_UNMATCHED, "cudaErrorStreamCaptureUnmatched"},
        {CUDA_CAPTURE_UNJOINED, "cudaErrorStreamCaptureUnjoined"},
        {CUDA_CAPTURE_ISOLATION, "cudaErrorStreamCaptureIsolation"},
        {CUDA_CAPTURE_IMPLICIT, "cudaErrorStreamCaptureImplicit"},
        {CUDA_CAPTURED_EVENT, "cudaErrorCapturedEvent"},
        {CUDA_CAPTURE_WRONG_THREAD, "cudaErrorStreamCaptureWrongThread"},
    };
    for (size_t i = 0; i < COUNT(names); i++)
        if (names[i].error == error)
            return names[i].name;
    return "";
}
