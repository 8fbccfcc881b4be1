/* A case on the real GPU. The images stay with us, and travel whole, guards and all, to whichever
 * process runs the next steps. */
#include "checker/base/alloc.h"
#include "checker/gpu/gpu.h"
#include "checker/judge/device.h"
#include "checker/judge/host_code.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT_MS = 5000 };

_Static_assert((int)MOST_DATA <= (int)GPU_MOST_BUFFERS, "a job holds all of a case's buffers");

static bool open_gpu(struct case_run *run, void **self)
{
    *self = run;
    return true;
}

static struct gpu_buffer describe_buffer(const struct datum *datum, const struct image *image)
{
    if (datum->place == PLACE_SYMBOL)
        return (struct gpu_buffer){image->bytes, datum_bytes(datum), datum->name};
    return (struct gpu_buffer){image->whole, datum->place == PLACE_DEVICE ? image->whole_size : 0,
                               NULL};
}

static void describe_launch(const struct case_run *run, const struct step *step,
                            struct gpu_launch *launch)
{
    launch->symbol = run->check->symbols[step->number];
    launch->shared_bytes = step->shared_bytes;
    memcpy(launch->grid, step->grid, sizeof(launch->grid));
    memcpy(launch->block, step->block, sizeof(launch->block));
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct datum *datum = &run->test->data[step->arguments[i]];
        launch->arguments[i] =
            datum->place == PLACE_SCALAR
                ? (struct gpu_argument){.bits = data_scalar_bits(datum)}
                : (struct gpu_argument){.buffer = step->arguments[i] + 1, .bits = DATA_GUARD};
    }
}

static void report_outcome(struct case_run *run, struct gpu_outcome *outcome)
{
    if (outcome->end == GPU_FAULTED) {
        case_run_gpu_fault(run, outcome->reason);
    } else if (outcome->end == GPU_TIMED_OUT) {
        facts_add_number(case_run_fault(run, FINDING_HANG, "judge.gpu-time"), FACT_SECONDS,
                         TIME_LIMIT_MS / 1000);
    } else if (outcome->end == GPU_FLOODED) {
        case_run_flooded(run);
    } else if (outcome->end == GPU_FAILED) {
        run->error = xstrdup(outcome->reason);
    }
    free(outcome->reason);
}

static const char *cubin_of(const struct case_run *run, const struct step *step)
{
    return build_cubin_with(&run->check->cubin, run->check->symbols[step->number]);
}

static bool launch_from_one_cubin(struct case_run *run, const struct step *steps, size_t count)
{
    struct gpu_launch *launches = xcalloc(count, sizeof(*launches));
    struct gpu_job job = {.cubin_path = cubin_of(run, steps),
                          .buffer_count = run->test->datum_count,
                          .launches = launches,
                          .launch_count = count,
                          .time_limit_ms = TIME_LIMIT_MS,
                          .printed = &run->printed,
                          .cancel = run->check->request->cancel};
    for (size_t i = 0; i < job.buffer_count; i++)
        job.buffers[i] = describe_buffer(&run->test->data[i], &run->images[i]);
    for (size_t i = 0; i < count; i++)
        describe_launch(run, &steps[i], &launches[i]);
    struct gpu_outcome outcome = gpu_run(run->check->gpu, &job);
    report_outcome(run, &outcome);
    free(launches);
    return outcome.end == GPU_FINISHED;
}

/* Each file has a cubin of its own, and a job loads only one. */
static bool launch_on_gpu(void *self, const struct step *steps, size_t count)
{
    struct case_run *run = self;
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && cubin_of(run, &steps[end]) == cubin_of(run, &steps[first]))
            continue;
        if (!launch_from_one_cubin(run, &steps[first], end - first))
            return false;
        first = end;
    }
    return true;
}

static bool run_host_code_on_gpu(void *self, const struct step *steps, size_t count)
{
    struct case_run *run = self;
    struct host_run host = {.program = &run->check->gpu_program};
    gpu_make_way(run->check->gpu);
    return host_code_run(run, host, NULL, steps, count);
}

/* Every step has already brought the buffers back. */
static void close_gpu(void *self)
{
    (void)self;
}

const struct device device_gpu = {.open = open_gpu,
                                  .launch = launch_on_gpu,
                                  .run_host_code = run_host_code_on_gpu,
                                  .close = close_gpu};
