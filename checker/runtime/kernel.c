/* Finds kernels and variables in the modules, and says what a kernel can be launched with. */
#include "checker/runtime/kernel.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RELOADS = 16 };

void kernels_init(struct kernels *kernels, struct mappings *mappings,
                  const struct server_setup *setup)
{
    size_t count = setup->code->module_count;
    *kernels = (struct kernels){.mappings = mappings,
                                .modules = xcalloc(count, sizeof(struct loaded_module)),
                                .module_count = count};
    for (size_t i = 0; i < count; i++)
        kernels->modules[i] = (struct loaded_module){
            .module = setup->modules[i],
            .shared_allowed = xcalloc(sim_kernel_count(setup->modules[i]), sizeof(uint32_t))};
}

void kernels_done(struct kernels *kernels)
{
    for (size_t i = 0; i < kernels->module_count; i++)
        free(kernels->modules[i].shared_allowed);
    free(kernels->modules);
}

void kernel_reset(struct kernels *kernels)
{
    /* A __managed__ variable is tied to the module that it was first moved out of. */
    for (size_t i = 0; i < kernels->mappings->count; i++) {
        if (kernels->mappings->items[i].is_symbol)
            return;
    }
    for (size_t i = 0; i < kernels->module_count; i++)
        kernels->modules[i].is_stale = kernels->modules[i].reloads < MOST_RELOADS;
}

/* NULL for a module whose PTX we were not given, such as one from a library. */
static struct sim_module *requested_module(struct kernels *kernels, const struct call *call)
{
    const struct server_setup *setup = call->context->setup;
    uint32_t handle = call->request->module;
    if (handle >= kernels->module_count)
        return NULL;
    struct loaded_module *loaded = &kernels->modules[handle];
    struct sim_module *fresh =
        loaded->is_stale ? sim_load(setup->sim, &setup->code->modules[handle]) : NULL;
    loaded->is_stale = false;
    if (fresh) {
        loaded->module = fresh;
        loaded->reloads++;
        memset(loaded->shared_allowed, 0, sim_kernel_count(fresh) * sizeof(uint32_t));
    }
    return loaded->module;
}

static uint32_t *shared_allowed(const struct kernels *kernels, const struct call *call)
{
    return &kernels->modules[call->request->module].shared_allowed[call->request->launch.kernel];
}

void kernel_find(struct kernels *kernels, struct call *call)
{
    struct sim_module *module = requested_module(kernels, call);
    char *name = call_read_name(call);
    struct sim_kernel *kernel = module ? sim_kernel_find(module, name) : NULL;
    free(name);
    const struct sim_kernel_info *info = kernel ? sim_kernel_info(kernel) : NULL;
    if (!info || info->parameter_bytes > WIRE_WINDOW_BYTES ||
        info->parameter_count > WIRE_WINDOW_BYTES / sizeof(struct wire_parameter)) {
        call_fail(call, CUDA_INVALID_FUNCTION, "runtime.missing-kernel");
        return;
    }
    while (sim_kernel_at(module, call->reply->value[0]) != kernel)
        call->reply->value[0]++;
    call->reply->value[1] = info->parameter_count;
    for (size_t i = 0; i < info->parameter_count; i++) {
        struct wire_parameter parameter = {info->parameters[i].offset, info->parameters[i].size};
        memcpy(call->context->shared->window + i * sizeof parameter, &parameter, sizeof parameter);
    }
}

static void move_symbol(struct kernels *kernels, struct call *call, struct sim_module *module,
                        const char *name, uint64_t size)
{
    uint64_t address = call->request->memory.address;
    struct mapping *mapping = mapping_find(kernels->mappings, address);
    if (!mapping || !mapping->bytes || mapping->address != address || mapping->size < size ||
        mapping->is_symbol || mapping->kind != WIRE_MANAGED) {
        call_reject(call);
    } else if (sim_symbol_move(module, name, address) != SIM_OK) {
        call_report(call, FINDING_UNSUPPORTED, "runtime.managed-variable", 0);
        call->context->stopped = true;
    } else {
        mapping->is_symbol = true;
    }
}

void kernel_find_symbol(struct kernels *kernels, struct call *call)
{
    uint64_t *value = call->reply->value;
    char *name = call_read_name(call);
    struct sim_module *module = requested_module(kernels, call);
    if (!module || !sim_symbol(module, name, &value[0], &value[1]))
        call_fail(call, CUDA_INVALID_SYMBOL, "runtime.bad-symbol");
    else if (call->request->memory.kind == WIRE_MANAGED)
        move_symbol(kernels, call, module, name, value[1]);
    free(name);
}

void kernel_compare_placeholder(struct kernels *kernels, struct call *call)
{
    struct sim *sim = call->context->sim;
    struct sim_module *module = requested_module(kernels, call);
    char *name = call_read_name(call);
    uint64_t address = 0;
    uint64_t size = 0;
    uint64_t bits = 0;
    struct sim_allocation variable;
    if (module && call->request->placeholder.size <= sizeof bits &&
        sim_symbol(module, name, &address, &size) && sim_find(sim, address, &variable) &&
        sim_peek(sim, &bits, NULL, address + call->request->placeholder.offset,
                 call->request->placeholder.size) == SIM_OK &&
        bits != call->request->placeholder.bits) {
        const char *code = call->request->placeholder.is_store ? "runtime.placeholder.store"
                                                               : "runtime.placeholder.load";
        facts_add_text(call_report(call, FINDING_HOST_ACCESS, code, 0), FACT_NAME,
                       variable.name ? variable.name : name);
    }
    free(name);
}

struct sim_kernel *kernel_requested(struct kernels *kernels, struct call *call)
{
    struct sim_module *module = requested_module(kernels, call);
    if (module && call->request->launch.kernel < sim_kernel_count(module))
        return sim_kernel_at(module, call->request->launch.kernel);
    call_reject(call);
    return NULL;
}

bool kernel_has_opted_in(const struct kernels *kernels, const struct call *call)
{
    return *shared_allowed(kernels, call) != 0;
}

uint32_t kernel_most_threads(const struct call *call, const struct sim_kernel_info *info)
{
    uint32_t managed = call->context->setup->shortage.block_threads;
    return managed && managed < info->max_threads ? managed : info->max_threads;
}

uint32_t kernel_most_dynamic_shared(const struct kernels *kernels, const struct call *call,
                                    const struct sim_kernel_info *info)
{
    uint32_t allowed = *shared_allowed(kernels, call);
    return allowed ? allowed - 1 : SIM_SHARED_PER_BLOCK - info->static_shared_bytes;
}

void kernel_get_info(struct kernels *kernels, struct call *call)
{
    struct sim_kernel *kernel = kernel_requested(kernels, call);
    if (!kernel)
        return;
    const struct sim_kernel_info *info = sim_kernel_info(kernel);
    call->reply->value[0] = info->static_shared_bytes;
    call->reply->value[1] = info->local_bytes;
    call->reply->value[2] = kernel_most_threads(call, info);
    call->reply->value[3] = kernel_most_dynamic_shared(kernels, call, info);
}

void kernel_allow_shared(struct kernels *kernels, struct call *call)
{
    struct sim_kernel *kernel = kernel_requested(kernels, call);
    uint64_t bytes = call->request->launch.shared_bytes;
    if (!kernel)
        return;
    if (bytes <= SIM_SHARED_PER_BLOCK_OPT_IN &&
        sim_kernel_allow_shared(kernel, (uint32_t)bytes) == SIM_OK) {
        *shared_allowed(kernels, call) = (uint32_t)bytes + 1;
        return;
    }
    struct facts *facts = call_fail_query(call, CUDA_INVALID_VALUE, "runtime.shared.opt-in");
    facts_add_size(facts, FACT_SIZE, bytes);
    facts_add_size(facts, FACT_MOST,
                   SIM_SHARED_PER_BLOCK_OPT_IN - sim_kernel_info(kernel)->static_shared_bytes);
}

uint64_t kernel_blocks_per_multiprocessor(const struct kernels *kernels, const struct call *call,
                                          const struct sim_kernel_info *info, uint64_t threads)
{
    uint64_t dynamic = call->request->launch.shared_bytes;
    if (threads > kernel_most_threads(call, info) ||
        dynamic > kernel_most_dynamic_shared(kernels, call, info))
        return 0;
    return card_blocks_per_multiprocessor(threads, info->static_shared_bytes + dynamic);
}

void kernel_get_occupancy(struct kernels *kernels, struct call *call)
{
    struct sim_kernel *kernel = kernel_requested(kernels, call);
    int32_t threads = (int32_t)call->request->launch.block[0];
    call->context->shared->is_sized_by_card |= !call->site.in_library;
    if (kernel && threads > 0)
        call->reply->value[0] = kernel_blocks_per_multiprocessor(
            kernels, call, sim_kernel_info(kernel), (uint64_t)threads);
    else if (kernel)
        facts_add_number(call_fail_query(call, CUDA_INVALID_VALUE, "runtime.bad-value"), FACT_VALUE,
                         threads);
}
