/* Launches, and questions about kernels. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <stdlib.h>
#include <string.h>

/* The simulator assigns no registers. This many never limit a block. */
enum { REGISTERS_PER_THREAD = 32, ARCHITECTURE = 80 };

static struct kernel {
    const void *function;
    const char *name;
    struct wire_parameter *parameters; /* NULL until the server has been asked */
    size_t parameter_count;
    uint32_t module;
    uint64_t index; /* within the module */
} * kernels;
static size_t kernel_count;

void standin_add_kernel(uint32_t module, const void *function, const char *name)
{
    standin_lock();
    kernels = standin_grow(kernels, kernel_count, sizeof *kernels);
    kernels[kernel_count++] = (struct kernel){.function = function, .name = name, .module = module};
    standin_unlock();
}

static cudaError_t describe(const char *call, struct kernel *kernel)
{
    struct wire_request request = standin_request(WIRE_KERNEL, call);
    request.module = kernel->module;
    struct wire_reply reply;
    cudaError_t error = standin_ask_about(&request, kernel->name, &reply);
    if (error)
        return error;
    kernel->index = reply.value[0];
    kernel->parameter_count = reply.value[1];
    kernel->parameters = calloc(kernel->parameter_count + 1, sizeof *kernel->parameters);
    if (!kernel->parameters)
        abort();
    memcpy(kernel->parameters, standin_shared->window,
           kernel->parameter_count * sizeof *kernel->parameters);
    return cudaSuccess;
}

static cudaError_t find(const char *call, const void *function, struct kernel *found)
{
    standin_lock();
    size_t i = 0;
    while (i < kernel_count && kernels[i].function != function)
        i++;
    cudaError_t error = cudaSuccess;
    *found = (struct kernel){0};
    if (i == kernel_count)
        error = standin_refuse(call, WIRE_BAD_KERNEL, 0);
    else if (kernels[i].parameters || !(error = describe(call, &kernels[i])))
        *found = kernels[i];
    standin_unlock();
    return error;
}

cudaError_t standin_send_launch(const struct wire_request *request, const void *parameters,
                                size_t size)
{
    standin_lock();
    marks_plain_move(standin_shared->window, parameters, size);
    standin_mirror_registered(false);
    cudaError_t error = standin_submit(request, parameters, size, NULL);
    standin_mirror_registered(true);
    standin_unlock();
    return error;
}

cudaError_t standin_launch(struct wire_request *request, const void *function, dim3 grid,
                           dim3 block, void **arguments, size_t shared_bytes, cudaStream_t stream)
{
    struct kernel kernel;
    cudaError_t error = find(request->call, function, &kernel);
    if (error)
        return error;
    if (kernel.parameter_count && !arguments)
        return standin_need(request->call, arguments);
    standin_compare_placeholders();
    request->module = kernel.module;
    request->launch.kernel = kernel.index;
    request->launch.shared_bytes = shared_bytes;
    request->launch.stream = standin_stream(stream);
    memcpy(request->launch.grid, &grid, sizeof request->launch.grid);
    memcpy(request->launch.block, &block, sizeof request->launch.block);
    standin_lock();
    size_t size = 0;
    for (size_t i = 0; i < kernel.parameter_count; i++) {
        marks_plain_move(standin_shared->window + kernel.parameters[i].offset, arguments[i],
                         kernel.parameters[i].size);
        size = kernel.parameters[i].offset + kernel.parameters[i].size;
    }
    error = standin_send_launch(request, standin_shared->window, size);
    standin_unlock();
    return error;
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                        void **arguments, size_t shared_bytes, cudaStream_t stream)
{
    struct wire_request request = standin_request(WIRE_LAUNCH, __func__);
    request.flags = WIRE_COOPERATIVE;
    return standin_launch(&request, function, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
                                void **arguments)
{
    if (!config)
        return standin_need(__func__, config);
    struct wire_request request = standin_request(WIRE_LAUNCH, __func__);
    /* The other attributes are hints, or allow an overlap that need not happen. */
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeCooperative && attribute->val.cooperative)
            request.flags = WIRE_COOPERATIVE;
        if (attribute->id == cudaLaunchAttributeClusterDimension)
            standin_unsupported("cudaLaunchAttributeClusterDimension");
        if (attribute->id == cudaLaunchAttributeProgrammaticEvent)
            standin_unsupported("cudaLaunchAttributeProgrammaticEvent");
    }
    return standin_launch(&request, function, config->gridDim, config->blockDim, arguments,
                          config->dynamicSmemBytes, config->stream);
}

static cudaError_t ask(enum wire_operation operation, const char *call, const void *function,
                       int threads, size_t shared_bytes, struct wire_reply *reply)
{
    struct kernel kernel;
    cudaError_t error = find(call, function, &kernel);
    if (error)
        return error;
    struct wire_request request = standin_request(operation, call);
    request.module = kernel.module;
    request.launch.kernel = kernel.index;
    request.launch.block[0] = (uint32_t)threads;
    request.launch.shared_bytes = shared_bytes;
    return standin_ask(&request, reply);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function)
{
    if (!attributes)
        return standin_need(__func__, attributes);
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_KERNEL_INFO, __func__, function, 0, 0, &reply);
    if (!error)
        *attributes = (struct cudaFuncAttributes){
            .sharedSizeBytes = reply.value[0],
            .localSizeBytes = reply.value[1],
            .maxThreadsPerBlock = (int)reply.value[2],
            .maxDynamicSharedSizeBytes = (int)reply.value[3],
            .numRegs = REGISTERS_PER_THREAD,
            .ptxVersion = ARCHITECTURE,
            .binaryVersion = ARCHITECTURE,
            .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
        };
    return error;
}

/* For a setting that changes only speed. */
static cudaError_t take_hint(const char *call, const void *function, int value, int least, int most)
{
    struct kernel kernel;
    cudaError_t error = find(call, function, &kernel);
    return error ? error : standin_check(call, value >= least && value <= most, value);
}

cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute, int value)
{
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
        return ask(WIRE_ALLOW_SHARED, __func__, function, 0, (size_t)value, NULL);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
        return take_hint(__func__, function, value, cudaSharedmemCarveoutDefault,
                         cudaSharedmemCarveoutMaxShared);
    return standin_check(__func__, false, attribute);
}

cudaError_t cudaFuncSetCacheConfig(const void *function, enum cudaFuncCache config)
{
    return take_hint(__func__, function, config, cudaFuncCachePreferNone, cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, enum cudaSharedMemConfig config)
{
    return take_hint(__func__, function, config, cudaSharedMemBankSizeDefault,
                     cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                          int threads, size_t shared_bytes)
{
    if (!blocks)
        return standin_need(__func__, blocks);
    struct wire_reply reply;
    cudaError_t error = ask(WIRE_OCCUPANCY, __func__, function, threads, shared_bytes, &reply);
    if (!error)
        *blocks = (int)reply.value[0];
    return error;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
                                                                   const void *function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags)
{
    if (flags & ~cudaOccupancyDisableCachingOverride)
        return standin_check(__func__, false, flags);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}
