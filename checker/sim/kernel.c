/* Lays a kernel out before it runs. PTX declares shared arrays for the whole module, so this walks
 * the functions that the kernel can call to find the ones it uses, and places them one after the
 * other as a card does. Decoding waits until the first launch, since a library brings many kernels
 * that never run. */
#include "checker/base/alloc.h"
#include "checker/decode/decode.h"
#include "checker/machine/address.h"
#include "checker/ptx/names.h"
#include "checker/sim/execute.h"

#include <string.h>

enum { MAX_PARAMETER_BYTES = 32764, RESERVED_SHARED_BYTES = 1024 };

/* What the kernel mentions, itself or through the functions it may call. */
struct reach {
    const struct ptx_module *module;
    bool *variables, *functions;
    uint32_t *waiting;
    size_t waiting_count;
    bool uses_reserved_shared;
    uint64_t local_bytes, largest_frame;
};

static void reach_function(struct reach *reach, uint32_t index)
{
    if (!reach->functions[index])
        reach->waiting[reach->waiting_count++] = index;
    reach->functions[index] = true;
}

static void reach_from(struct reach *reach, const struct ptx_function *function)
{
    uint64_t frame = 0;
    for (size_t i = 0; i < function->variable_count; i++)
        if (function->variables[i]->space == PTX_LOCAL)
            frame += function->variables[i]->size;
    reach->local_bytes += frame;
    if (frame > reach->largest_frame)
        reach->largest_frame = frame;
    for (size_t i = 0; i < function->instruction_count; i++) {
        const struct ptx_instruction *instruction = &function->instructions[i];
        for (size_t k = 0; k < instruction->operand_count; k++) {
            const struct ptx_operand *operand = &instruction->operands[k];
            if (operand->kind == PTX_FUNCTION)
                reach_function(reach, operand->index);
            else if (operand->kind == PTX_VARIABLE && operand->variable->space == PTX_SHARED)
                reach->variables[operand->variable->index] = true;
            else if (operand->kind == PTX_SPECIAL)
                reach->uses_reserved_shared |= strstr(operand->name, "%reserved_smem") != NULL;
        }
    }
}

static uint64_t aligned(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static uint32_t add_array(struct sim_kernel *kernel, struct shared_array array)
{
    *APPEND(kernel->arrays, kernel->array_count) = array;
    return address_in_shared((uint32_t)kernel->array_count - 1, array.offset);
}

/* Every `extern __shared__` array is the one buffer that follows the static ones. */
static uint64_t place_shared(struct sim_kernel *kernel, const struct reach *reach)
{
    struct ptx_module *ptx = kernel->module->ptx;
    uint64_t end = 0;
    uint32_t dynamic_address = 0;
    for (int dynamic = 0; dynamic < 2; dynamic++) {
        for (size_t i = 0; i < ptx->variable_count; i++) {
            const struct ptx_variable *variable = ptx->variables[i];
            if (!reach->variables[i] || variable->is_extern != dynamic)
                continue;
            uint64_t offset = aligned(end, dynamic ? 16 : variable->alignment);
            struct shared_array array = {names_plain(&ptx->arena, variable->name), (uint32_t)offset,
                                         (uint32_t)variable->size, !variable->is_array,
                                         .is_dynamic = dynamic};
            if (dynamic && !dynamic_address)
                dynamic_address = add_array(kernel, array);
            kernel->addresses[i] = dynamic ? dynamic_address : add_array(kernel, array);
            end = dynamic ? end : offset + variable->size;
        }
    }
    if (reach->uses_reserved_shared)
        kernel->reserved_shared_address =
            add_array(kernel, (struct shared_array){"reserved", SIM_SHARED_PER_BLOCK_OPT_IN + 128,
                                                    RESERVED_SHARED_BYTES, .is_reserved = true});
    return end;
}

static uint64_t survey(struct sim_kernel *kernel)
{
    const struct ptx_module *ptx = kernel->module->ptx;
    struct reach reach = {ptx, xcalloc(ptx->variable_count, sizeof(bool)),
                          xcalloc(ptx->function_count, sizeof(bool)),
                          .waiting = xcalloc(ptx->function_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < ptx->function_count; i++)
        if (ptx->functions[i]->address_taken && !ptx->functions[i]->is_kernel)
            reach_function(&reach, i);
    reach_from(&reach, kernel->function);
    while (reach.waiting_count)
        reach_from(&reach, ptx->functions[reach.waiting[--reach.waiting_count]]);
    uint64_t shared_bytes = place_shared(kernel, &reach);
    kernel->info.local_bytes = (uint32_t)reach.local_bytes;
    kernel->largest_frame = reach.largest_frame;
    free(reach.variables);
    free(reach.functions);
    free(reach.waiting);
    return shared_bytes;
}

static uint64_t place_parameters(struct sim_kernel *kernel)
{
    struct arena *arena = &kernel->module->ptx->arena;
    size_t count = kernel->function->parameter_count;
    struct sim_parameter *parameters = arena_alloc(arena, count, sizeof *parameters);
    uint64_t end = 0;
    kernel->parameter_offsets = arena_alloc(arena, count, sizeof *kernel->parameter_offsets);
    for (size_t i = 0; i < count; i++) {
        const struct ptx_variable *variable = kernel->function->variables[i];
        end = aligned(end, variable->alignment);
        parameters[i] =
            (struct sim_parameter){(uint32_t)end, (uint32_t)variable->size, variable->is_float};
        kernel->parameter_offsets[i] = (uint32_t)end;
        end += variable->size;
    }
    kernel->info.parameters = parameters;
    kernel->info.parameter_count = count;
    return end;
}

static bool within(struct sim_kernel *kernel, uint64_t bytes, uint64_t limit, const char *code)
{
    if (bytes <= limit)
        return true;
    struct location start = source_start_of(kernel->module->source, kernel->function);
    bool is_elsewhere = start.owner == OWNER_USER;
    struct finding *finding = finding_add(&kernel->module->sim->findings, FINDING_COMPILE_ERROR,
                                          SEVERITY_ERROR, code, is_elsewhere ? start.file : NULL,
                                          is_elsewhere ? start.line : kernel->info.line, 0, 1);
    if (finding) {
        facts_add_text(finding->facts, FACT_KERNEL, kernel->info.name);
        facts_add_number(finding->facts, FACT_BYTES, (int64_t)bytes);
        facts_add_number(finding->facts, FACT_LIMIT, (int64_t)limit);
    }
    return false;
}

bool kernel_init(struct sim_kernel *kernel, struct sim_module *module,
                 const struct ptx_function *function)
{
    struct arena *arena = &module->ptx->arena;
    struct sim_kernel_info *info = &kernel->info;
    kernel->module = module;
    kernel->function = function;
    kernel->addresses = xcalloc(module->ptx->variable_count, sizeof *kernel->addresses);
    info->symbol = function->name;
    info->name = names_plain(arena, function->name);
    info->signature = names_signature(arena, function->name);
    info->max_threads = function->max_threads ? function->max_threads : SIM_THREADS_PER_BLOCK;
    if (card_threads_with_registers(function->machine_registers) < info->max_threads) {
        info->registers = function->machine_registers;
        info->max_threads = card_threads_with_registers(info->registers);
    }
    struct location start = source_start_of(module->source, function);
    info->line = start.owner == OWNER_UNDER_TEST ? start.line : 0;
    uint64_t parameter_bytes = place_parameters(kernel);
    uint64_t shared_bytes = survey(kernel);
    info->parameter_bytes = (uint32_t)parameter_bytes;
    info->static_shared_bytes = (uint32_t)shared_bytes;
    kernel->dynamic_shared_limit = SIM_SHARED_PER_BLOCK - info->static_shared_bytes;
    return within(kernel, shared_bytes, SIM_SHARED_PER_BLOCK, "sim.too-much-shared") &&
           within(kernel, parameter_bytes, MAX_PARAMETER_BYTES, "sim.too-many-parameters");
}

bool kernel_prepare(struct sim_kernel *kernel)
{
    struct sim_module *module = kernel->module;
    if (kernel->program)
        return true;
    struct region wanted = {.size = kernel->info.parameter_bytes,
                            .space = SPACE_PARAMETERS,
                            .memory = SIM_MEMORY_SYMBOL};
    kernel->parameters = allocation_new(module->sim, wanted, NULL);
    if (!kernel->parameters)
        return false;
    for (size_t i = 0; i < module->ptx->variable_count; i++)
        if (module->ptx->variables[i]->space != PTX_SHARED)
            kernel->addresses[i] = module->addresses[i];
    kernel->program = decode_kernel(
        &(struct decode_input){module->ptx, kernel->function, module->source, kernel->addresses,
                               kernel->parameter_offsets, kernel->parameters->address,
                               kernel->reserved_shared_address, module->sim->options.marks_source});
    observers_choose(&module->sim->observers, kernel->program);
    return true;
}

void kernel_done(struct sim_kernel *kernel)
{
    decode_free(kernel->program);
    free(kernel->addresses);
    free(kernel->arrays);
}

const struct sim_kernel_info *sim_kernel_info(struct sim_kernel *kernel)
{
    return &kernel->info;
}

enum sim_status sim_kernel_allow_shared(struct sim_kernel *kernel, uint32_t dynamic_bytes)
{
    if (dynamic_bytes > SIM_SHARED_PER_BLOCK_OPT_IN - kernel->info.static_shared_bytes)
        return SIM_INVALID_VALUE;
    kernel->dynamic_shared_limit = dynamic_bytes;
    return SIM_OK;
}
