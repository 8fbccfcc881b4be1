/* The functions that nvcc's generated code calls. They are private to NVIDIA and change between
 * releases, so all of them are here: CUDA 12 launches through cudaLaunchKernel, 13 through
 * __cudaGetKernel and __cudaLaunchKernel. */
#include "checker/runtime/standin/standin.h"

enum { DEEPEST_NESTING = 8 };

/* What stands between <<< and >>>. A launch's arguments may launch other kernels. */
static _Thread_local struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    /* Made here because only this call comes straight from the launch's line: the later ones pass
     * through a stub that carries the line of the kernel's definition. */
    struct wire_request request;
} pushed[DEEPEST_NESTING], *popped;
static _Thread_local size_t pushed_count;

/* Each .cu file registers its device code before main, and gets a handle. The server already has
 * the PTX of each, in the same order, so the handle need only hold the module's number. */
struct module {
    void *binary;
    uint32_t number;
};

void **__cudaRegisterFatBinary(void *binary)
{
    static uint32_t count;
    struct module *module = standin_grow(NULL, 0, sizeof *module);
    *module = (struct module){.binary = binary, .number = count++};
    return &module->binary;
}

/* All files that are compiled with -rdc are one module. Each calls this under a name of its own,
 * and gives the function that registers its kernels and variables. */
void standin_register_linked(void (*register_contents)(void **module))
{
    static void **module;
    if (!module)
        module = __cudaRegisterFatBinary(NULL);
    register_contents(module);
}

static uint32_t number_of(void **module)
{
    return ((const struct module *)module)->number;
}

void __cudaRegisterFatBinaryEnd(void **module)
{
    (void)module;
}

void __cudaUnregisterFatBinary(void **module)
{
    (void)module;
}

char __cudaInitModule(void **module)
{
    return module != NULL;
}

void __cudaRegisterFunction(void **module, const char *function, const char *unused,
                            const char *name, ...)
{
    (void)unused;
    standin_add_kernel(number_of(module), function, name);
}

void __cudaRegisterVar(void **module, const char *placeholder, const char *unused, const char *name,
                       int external, size_t size, ...)
{
    (void)unused;
    (void)external;
    standin_add_symbol(number_of(module), placeholder, name);
    standin_watch_placeholder(number_of(module), placeholder, size, name);
}

void __cudaRegisterManagedVar(void **module, void **pointer, const char *unused, const char *name,
                              int external, size_t size, ...)
{
    (void)unused;
    (void)external;
    *pointer = standin_add_managed_symbol(number_of(module), name, size);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    if (pushed_count == DEEPEST_NESTING)
        standin_unsupported(__func__);
    pushed[pushed_count++] = (struct configuration){grid, block, shared_bytes, stream,
                                                    standin_request(WIRE_LAUNCH, "<<<>>>")};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream)
{
    if (pushed_count == 0)
        return cudaErrorMissingConfiguration;
    popped = &pushed[--pushed_count];
    *grid = popped->grid;
    *block = popped->block;
    *shared_bytes = popped->shared_bytes;
    *stream = popped->stream;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    struct wire_request request = popped ? popped->request : standin_request(WIRE_LAUNCH, __func__);
    popped = NULL;
    return standin_launch(&request, function, grid, block, arguments, shared_bytes, stream);
}

/* A kernel's handle is the address of its host function. */
cudaError_t __cudaGetKernel(const void **kernel, const void *function)
{
    *kernel = function;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
