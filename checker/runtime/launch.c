/* A launch: runs it, or says why NVIDIA's runtime would refuse it. */
#include "checker/runtime/launch.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_BLOCK = 64, LAUNCH_NANOSECONDS = 4000, LARGEST_STACK = 512 << 10 };

/* Saturates, since each side may be anything. */
static uint64_t volume(const uint32_t sides[3])
{
    uint64_t product = 0;
    bool overflows = __builtin_mul_overflow((uint64_t)sides[0] * sides[1], sides[2], &product);
    return overflows || product > INT64_MAX ? INT64_MAX : product;
}

static void add_shape(struct facts *facts, struct text_fact fact, const uint32_t sides[3])
{
    char *shape = sides[2] != 1   ? xasprintf("%u x %u x %u", sides[0], sides[1], sides[2])
                  : sides[1] != 1 ? xasprintf("%u x %u", sides[0], sides[1])
                                  : xasprintf("%u", sides[0]);
    facts_add_text(facts, fact, shape);
    free(shape);
}

static const char *fault_in_shape(const struct sim_launch *launch)
{
    uint64_t threads = volume(launch->block);
    if (volume(launch->grid) == 0)
        return "runtime.launch.no-blocks";
    if (threads == 0)
        return "runtime.launch.no-threads";
    if (threads > SIM_THREADS_PER_BLOCK)
        return threads == launch->block[0] ? "runtime.launch.long-block"
                                           : "runtime.launch.large-block";
    return launch->block[2] > DEEPEST_BLOCK ? "runtime.launch.deep-block"
                                            : "runtime.launch.large-grid";
}

static const char *fault_in_shared(const struct launcher *launcher, const struct call *call,
                                   const struct sim_kernel_info *info)
{
    uint64_t dynamic = call->request->launch.shared_bytes;
    if (dynamic > SIM_SHARED_PER_BLOCK_OPT_IN - info->static_shared_bytes)
        return "runtime.shared.too-much";
    return kernel_has_opted_in(launcher->kernels, call) ? "runtime.shared.over-opt-in"
                                                        : "runtime.shared.no-opt-in";
}

static void refuse_launch(struct launcher *launcher, struct call *call,
                          const struct sim_launch *launch, enum sim_status status)
{
    const struct sim_kernel_info *info = sim_kernel_info(launch->kernel);
    uint64_t threads = volume(launch->block);
    enum cuda_error error = CUDA_INVALID_VALUE;
    uint64_t most = kernel_most_threads(call, info);
    const char *code =
        most < info->max_threads ? "runtime.launch.demanding" : "runtime.launch.bounds";
    if (status == SIM_TOO_MUCH_SHARED) {
        code = fault_in_shared(launcher, call, info);
        most = kernel_most_dynamic_shared(launcher->kernels, call, info);
    } else if (status != SIM_TOO_MANY_THREADS) {
        code = fault_in_shape(launch);
        error = call->context->setup->code->cuda_major < 13 ? CUDA_INVALID_CONFIGURATION : error;
    } else if (threads && threads <= most) {
        code = "runtime.launch.cooperative";
        error = CUDA_COOPERATIVE_TOO_LARGE;
        most = sim_multiprocessors(call->context->sim) *
               kernel_blocks_per_multiprocessor(launcher->kernels, call, info, threads);
    } else if (info->registers && most == info->max_threads) {
        code = "runtime.launch.registers";
        error = CUDA_OUT_OF_RESOURCES;
    }
    struct facts *facts = call_fail(call, error, code);
    if (error == CUDA_OUT_OF_RESOURCES)
        facts_add_number(facts, FACT_REGISTERS, info->registers);
    facts_add_text(facts, FACT_KERNEL, info->name);
    add_shape(facts, FACT_GRID, launch->grid);
    add_shape(facts, FACT_BLOCK, launch->block);
    facts_add_size(facts, FACT_THREADS_SIZE, threads);
    facts_add_size(facts, FACT_SIZE, launch->shared_bytes);
    facts_add_size(facts, FACT_MOST, most);
}

static void stop_for_limit(struct call *call, const char *code, uint64_t limit)
{
    facts_add_size(call_report(call, FINDING_LIMIT, code, 0), FACT_LIMIT_SIZE, limit);
    call->context->stopped = true;
}

/* False for a status that says why the launch was refused. */
static bool note_outcome(struct call *call, enum sim_status status)
{
    call->has_paused = status == SIM_PAUSED;
    switch (status) {
    case SIM_OK:
    case SIM_PAUSED:
        break;
    case SIM_ILLEGAL_ADDRESS:
        call->context->fault = CUDA_ILLEGAL_ADDRESS;
        break;
    case SIM_MISALIGNED:
        call->context->fault = CUDA_MISALIGNED_ADDRESS;
        break;
    case SIM_ASSERT:
        call->context->fault = CUDA_ASSERT;
        break;
    case SIM_TRAP:
        call->context->fault = CUDA_LAUNCH_FAILURE;
        break;
    case SIM_OUT_OF_MEMORY:
        stop_for_limit(call, "runtime.limit.simulator-memory", call->context->memory_limit >> 20);
        break;
    case SIM_LIMIT:
        if (!finding_list_has_kind(sim_findings(call->context->sim), FINDING_LIMIT))
            stop_for_limit(call, "runtime.limit.kernel-output",
                           call->context->setup->kernel_text->length);
        call->context->stopped = true;
        break;
    case SIM_CANCELLED:
        call->context->cancelled = true;
        call->context->stopped = true;
        break;
    case SIM_HANG:
    case SIM_UNSUPPORTED:
        call->context->stopped = true;
        break;
    default:
        return false;
    }
    return true;
}

static void run_kernel(struct launcher *launcher, struct call *call, struct sim_launch *launch)
{
    const struct server_setup *setup = call->context->setup;
    const struct launch_list *records = sim_launches(call->context->sim);
    size_t records_before = records->count;
    size_t text_before = setup->kernel_text->length;
    /* A copy, since the program can change the window while the kernel runs. */
    size_t size = sim_kernel_info(launch->kernel)->parameter_bytes;
    void *parameters = xcalloc(size + 1, 1);
    memcpy(parameters, call->parameters,
           size < LAUNCH_PARAMETER_BYTES ? size : LAUNCH_PARAMETER_BYTES);
    if (setup->before_launch)
        setup->before_launch(setup->self, parameters, size);
    launch->parameters = parameters;
    enum sim_status status = sim_launch(call->context->sim, launch);
    if (!note_outcome(call, status))
        refuse_launch(launcher, call, launch, status);
    if (records->count > records_before)
        repeats_count(&launcher->repeats, call, launch,
                      records->items[records->count - 1].instructions);
    free(parameters);
    if (setup->after_launch)
        setup->after_launch(setup->self);
    /* On our clock, each multiprocessor runs one warp instruction in a nanosecond. */
    if (records->count > records_before)
        call_add_work(call, LAUNCH_NANOSECONDS + records->items[records->count - 1].instructions /
                                                     SIM_MULTIPROCESSORS);
    if (setup->kernel_text->length > text_before && !call->context->printing_line)
        call->context->printing_line = call->site.line;
}

/* The simulator knows the kernel's own bound, and refuses what is beyond that. */
static bool exceeds_shortage(const struct call *call, const struct sim_launch *launch)
{
    const struct sim_kernel_info *info = sim_kernel_info(launch->kernel);
    uint64_t threads = volume(launch->block);
    return threads > kernel_most_threads(call, info) && threads <= info->max_threads;
}

void launch_start(struct launcher *launcher, struct call *call)
{
    const struct wire_request *request = call->request;
    uint64_t limit = call->context->setup->launch_limit ? call->context->setup->launch_limit
                                                        : HOST_DEFAULT_LAUNCH_LIMIT;
    struct sim_launch launch = {.kernel = kernel_requested(launcher->kernels, call),
                                .shared_bytes = request->launch.shared_bytes,
                                .cooperative = request->flags & WIRE_COOPERATIVE};
    launch.settings = launcher->settings;
    launch.settings.is_sized_by_card = call->context->shared->is_sized_by_card != 0;
    launch.settings.may_pause = true;
    memcpy(launch.grid, request->launch.grid, sizeof launch.grid);
    memcpy(launch.block, request->launch.block, sizeof launch.block);
    if (!launch.kernel ||
        !stream_enqueue(launcher->streams, call, request->launch.stream, &launch.call))
        return;
    enum sim_status status = sim_check_launch(&launch);
    if (call->capture && status != SIM_OK)
        refuse_launch(launcher, call, &launch, status);
    else if (call_is_captured(call))
        return;
    else if (++launcher->launches > limit)
        stop_for_limit(call, "runtime.limit.launches", limit);
    else if (!call->context->fault && exceeds_shortage(call, &launch))
        refuse_launch(launcher, call, &launch, SIM_TOO_MANY_THREADS);
    else if (!call->context->fault)
        run_kernel(launcher, call, &launch);
}

bool launch_resume(struct call *call, size_t launch, bool may_pause)
{
    const struct server_setup *setup = call->context->setup;
    bool has_moved = false;
    note_outcome(call, sim_resume(call->context->sim, launch, may_pause, &has_moved));
    if (setup->after_launch)
        setup->after_launch(setup->self);
    if (has_moved)
        call_add_work(call, 0);
    return has_moved;
}

void launch_set_limit(struct launcher *launcher, struct call *call)
{
    uint64_t which = call->request->limit.which;
    uint64_t value = call->request->limit.value;
    stream_sync_device(call);
    if (which == WIRE_STACK_LIMIT && value > LARGEST_STACK)
        facts_add_size(call_fail(call, CUDA_INVALID_VALUE, "runtime.bad-value"), FACT_VALUE_SIZE,
                       value);
    else if (which == WIRE_STACK_LIMIT)
        launcher->settings.stack_bytes = (uint32_t)value;
    else if (which == WIRE_HEAP_LIMIT && sim_has_heap(call->context->sim))
        call_fail(call, CUDA_INVALID_VALUE, "runtime.heap-in-use");
    else if (which == WIRE_HEAP_LIMIT)
        launcher->settings.heap_bytes = value;
}
