/* A case on the simulator. It gets the inputs, and we get the buffers back to compare. */
#include "checker/base/alloc.h"
#include "checker/base/cores.h"
#include "checker/base/message.h"
#include "checker/judge/capture.h"
#include "checker/judge/case_limits.h"
#include "checker/judge/device.h"
#include "checker/judge/host_code.h"

#include <stdlib.h>
#include <string.h>

struct simulated {
    struct case_run *run;
};

static bool is_on_device(const struct datum *datum)
{
    return datum->place == PLACE_DEVICE || datum->place == PLACE_SYMBOL;
}

static bool place_buffer(struct simulated *device, size_t index)
{
    const struct datum *datum = &device->run->test->data[index];
    uint64_t *address = &device->run->addresses[index];
    uint64_t size = datum_bytes(datum);
    struct remote *simulator = device->run->simulator;
    bool placed = datum->place == PLACE_SYMBOL
                      ? remote_symbol(simulator, datum->name, address, &(uint64_t){0})
                      : remote_allocate(simulator, size, datum->name, address);
    if (placed && datum->source != SOURCE_UNWRITTEN)
        placed = remote_write(simulator, *address, device->run->images[index].bytes, size);
    if (!placed && size)
        device->run->error = message("judge.no-room", "buffer", datum->name, NULL);
    return !device->run->error;
}

static bool open_sim(struct case_run *run, void **self)
{
    struct simulated *device = xcalloc(1, sizeof(*device));
    *self = device;
    device->run = run;
    uint64_t budget = case_limits_budget(run->check->request, run->test);
    /* Cases run side by side, so each has its share of the cores. */
    const struct judge_request *request = run->check->request;
    size_t cores = request->threads ? request->threads : cores_usable();
    size_t cases = request->cases->count ? request->cases->count : 1;
    struct remote_limits limits = {.instructions = budget,
                                   .threads = (unsigned)(cores / cases),
                                   .printed_bytes = run->test->print_limit,
                                   .is_budget = true,
                                   .keeps_journal =
                                       !run->experiment.is_rerun && !check_is_profile(run->check),
                                   .profiling = run->check->request->profiling,
                                   .idle_kernels = run->experiment.idle_kernels};
    bool ready = remote_open(run->simulator, limits, run->experiment.hooks);
    for (size_t i = 0; ready && i < run->test->datum_count; i++)
        ready = !is_on_device(&run->test->data[i]) || place_buffer(device, i);
    remote_sync(run->simulator, &run->printed);
    return ready;
}

static void explain_refusal(struct simulated *device, const struct step *step,
                            const struct sim_kernel_info *info, enum sim_status status)
{
    const char *code = "judge.launch-refused";
    if (status == SIM_TOO_MANY_THREADS)
        code = info->registers ? "judge.launch-registers" : "judge.launch-bounds";
    else if (status == SIM_TOO_MUCH_SHARED)
        code = "judge.too-much-shared";
    struct finding *finding = finding_add(&device->run->findings, FINDING_API_ERROR, SEVERITY_ERROR,
                                          code, NULL, info->line, 0, 1);
    struct facts *facts = finding ? finding->facts : NULL;
    facts_add_text(facts, FACT_KERNEL, step->name);
    facts_add_number(facts, FACT_THREADS,
                     (int64_t)step->block[0] * step->block[1] * step->block[2]);
    if (info->registers)
        facts_add_number(facts, FACT_REGISTERS, info->registers);
    facts_add_number(facts, FACT_MOST_THREADS, info->max_threads);
    facts_add_number(facts, FACT_STATIC_BYTES, info->static_shared_bytes);
    facts_add_number(facts, FACT_DYNAMIC_BYTES, step->shared_bytes);
}

static bool launch_one(struct simulated *device, const struct step *step)
{
    const struct case_run *run = device->run;
    uint64_t arguments[MOST_DATA];
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct datum *datum = &run->test->data[step->arguments[i]];
        arguments[i] = datum->place == PLACE_SCALAR ? data_scalar_bits(datum)
                                                    : device->run->addresses[step->arguments[i]];
    }
    struct remote_shape shape = {.shared_bytes = step->shared_bytes};
    memcpy(shape.grid, step->grid, sizeof(shape.grid));
    memcpy(shape.block, step->block, sizeof(shape.block));
    const struct sim_kernel_info *info = NULL;
    enum sim_status status = remote_launch(run->simulator, run->check->symbols[step->number], shape,
                                           arguments, step->argument_count, &info);
    if (status != SIM_OK && status < SIM_ILLEGAL_ADDRESS)
        explain_refusal(device, step, info, status);
    return status == SIM_OK;
}

static bool launch_on_sim(void *self, const struct step *steps, size_t count)
{
    struct simulated *device = self;
    bool going = true;
    for (size_t i = 0; going && i < count; i++)
        going = launch_one(device, &steps[i]);
    remote_sync(device->run->simulator, &device->run->printed);
    return going;
}

static bool run_host_code_on_sim(void *self, const struct step *steps, size_t count)
{
    struct simulated *device = self;
    struct host_run host = {
        .program = &device->run->check->simulated,
        .remote = device->run->simulator,
        .repeat_budget = case_limits_repeat_budget(device->run->check->request, device->run->test),
        .shortage = device->run->test->shortage};
    return host_code_run(device->run, host, device->run->addresses, steps, count);
}

/* A buffer that host code freed reads as never written. */
static void fetch_buffer(struct simulated *device, size_t index)
{
    struct image *image = &device->run->images[index];
    size_t size = datum_bytes(&device->run->test->data[index]);
    image->written = xcalloc(size + 1, 1);
    remote_peek(device->run->simulator, image->bytes, image->written, device->run->addresses[index],
                size);
}

static void close_sim(void *self)
{
    struct simulated *device = self;
    struct case_run *run = device->run;
    for (size_t i = 0; i < run->test->datum_count; i++) {
        const struct datum *datum = &run->test->data[i];
        if (is_on_device(datum) && datum_is_compared(datum) && !check_is_profile(run->check))
            fetch_buffer(device, i);
    }
    if (remote_close(run->simulator, &run->findings, &run->launches))
        case_run_flooded(run);
    build_rename_files(&run->check->simulated, &run->findings);
    program_files_rename_costs(&run->check->simulated.files, &run->launches);
    /* Whatever else seemed to go wrong was only a result of this. */
    if (remote_failure(run->simulator)) {
        finding_list_done(&run->findings);
        free(run->error);
        run->error = xstrdup(remote_failure(run->simulator));
    }
    free(device);
}

const struct device device_sim = {.open = open_sim,
                                  .launch = launch_on_sim,
                                  .run_host_code = run_host_code_on_sim,
                                  .close = close_sim};
