/* __device__, __constant__ and __managed__ variables. Host code knows each by a placeholder. */
#include "checker/runtime/standin/standin.h"

static struct symbol {
    const void *placeholder;
    const char *name;
    uint32_t module;
} * symbols;
static size_t symbol_count;

void standin_add_symbol(uint32_t module, const void *placeholder, const char *name)
{
    standin_lock();
    symbols = standin_grow(symbols, symbol_count, sizeof *symbols);
    symbols[symbol_count++] = (struct symbol){placeholder, name, module};
    standin_unlock();
}

void *standin_add_managed_symbol(uint32_t module, const char *name, size_t size)
{
    void *memory = NULL;
    if (standin_allocate_mapped("__managed__", &memory, size, WIRE_MANAGED, true))
        standin_leave();
    struct wire_request request = standin_request(WIRE_SYMBOL, "__managed__");
    request.module = module;
    request.memory.address = (uintptr_t)memory;
    request.memory.kind = WIRE_MANAGED;
    standin_ask_about(&request, name, NULL);
    standin_add_symbol(module, memory, name);
    return memory;
}

/* Its name is NULL when there is none. */
static struct symbol find(const void *placeholder)
{
    struct symbol found = {0};
    standin_lock();
    for (size_t i = 0; i < symbol_count && !found.name; i++)
        if (symbols[i].placeholder == placeholder)
            found = symbols[i];
    standin_unlock();
    return found;
}

bool standin_is_symbol(const void *placeholder)
{
    return find(placeholder).name != NULL;
}

static cudaError_t locate(const char *call, const void *placeholder, char **address, size_t *size)
{
    struct symbol symbol = find(placeholder);
    struct wire_request request = standin_request(WIRE_SYMBOL, call);
    request.module = symbol.module;
    struct wire_reply reply = {0};
    cudaError_t error = symbol.name ? standin_ask_about(&request, symbol.name, &reply)
                                    : standin_refuse(call, WIRE_BAD_SYMBOL, 0);
    *address = (char *)reply.value[0];
    *size = reply.value[1];
    return error;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    size_t size;
    return address ? locate(__func__, symbol, (char **)address, &size)
                   : standin_need(__func__, address);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    char *address;
    return size ? locate(__func__, symbol, &address, size) : standin_need(__func__, size);
}

/* `usual` is the direction between the host and the symbol that this call goes in. */
static cudaError_t copy(const char *call, const void *symbol, const void *other, size_t count,
                        size_t offset, enum cudaMemcpyKind kind, enum cudaMemcpyKind usual,
                        cudaStream_t stream, unsigned flags)
{
    char *address;
    size_t size;
    cudaError_t error = locate(call, symbol, &address, &size);
    if (error)
        return error;
    if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return standin_refuse(call, WIRE_SYMBOL_DIRECTION, 0);
    if (offset >= size && count)
        return standin_refuse(call, WIRE_SYMBOL_OFFSET, offset);
    if (usual == cudaMemcpyHostToDevice)
        return standin_copy(call, address + offset, other, count, kind, stream, flags);
    return standin_copy(call, (void *)other, address + offset, count, kind, stream, flags);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    return copy(__func__, symbol, from, count, offset, kind, cudaMemcpyHostToDevice, NULL, 0);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    return copy(__func__, symbol, to, count, offset, kind, cudaMemcpyDeviceToHost, NULL, 0);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, symbol, from, count, offset, kind, cudaMemcpyHostToDevice, stream,
                WIRE_ASYNC);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return copy(__func__, symbol, to, count, offset, kind, cudaMemcpyDeviceToHost, stream,
                WIRE_ASYNC);
}
