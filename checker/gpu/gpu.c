/* Our side of the GPU worker: starts it, hands it jobs, and kills it when they go wrong. */
#include "checker/gpu/gpu.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/gpu/driver.h"
#include "checker/gpu/protocol.h"
#include "checker/process/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Patience is for the driver's own work, such as waking a card; kernels have their own limit. */
enum { PATIENCE_MS = 60 * 1000, PRINT_LIMIT = 64 << 20, CUBIN_LIMIT = 256 << 20 };

struct gpu {
    struct process *worker; /* or NULL */
    int socket;
    bool sandboxed, greeted;
    struct gpu_info info;
};

struct gpu *gpu_new(void)
{
    return xcalloc(1, sizeof(struct gpu));
}

static enum process_end stop_worker(struct gpu *gpu)
{
    struct process_result result = {0};
    if (gpu->worker) {
        process_kill(gpu->worker);
        process_finish(gpu->worker, &result);
        process_result_done(&result);
        close(gpu->socket);
    }
    gpu->worker = NULL;
    gpu->greeted = false;
    return result.end;
}

void gpu_free(struct gpu *gpu)
{
    stop_worker(gpu);
    free(gpu);
}

void gpu_make_way(struct gpu *gpu)
{
    if (gpu->info.exclusive)
        stop_worker(gpu);
}

void gpu_add_environment(struct words *environment)
{
    static const char *const names[] = {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES",
                                        "CUDA_DEVICE_ORDER", "CUDA_MPS_PIPE_DIRECTORY",
                                        "CUTOR_DATA"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *value = getenv(names[i]);
        if (value)
            words_take(environment, xasprintf("%s=%s", names[i], value));
    }
}

char *gpu_start(struct gpu *gpu, bool sandboxed)
{
    if (gpu->sandboxed != sandboxed)
        stop_worker(gpu);
    gpu->sandboxed = sandboxed;
    if (gpu->worker)
        return NULL;
    /* The second is the card as WSL shows it. Looking spares most machines a process. */
    if (!file_exists("/dev/nvidiactl") && !file_exists("/dev/dxg") &&
        !file_exists("/proc/driver/nvidia"))
        return message("gpu.no-driver", NULL);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return message("gpu.cannot-start", "reason", strerror(errno), NULL);
    struct words environment = {0};
    gpu_add_environment(&environment);
    gpu->socket = ends[0];
    gpu->worker = process_start(
        &(struct process_request){.arguments = WORDS(PROCESS_OWN_PROGRAM, GPU_WORKER_OPTION),
                                  .environment = words_list(&environment),
                                  .descriptors = &ends[1],
                                  .descriptor_count = 1,
                                  .limits = {.wall_ms = PATIENCE_MS, .output_bytes = PRINT_LIMIT},
                                  .sandbox = {.profile = sandboxed ? SANDBOX_GPU : SANDBOX_NONE,
                                              .readable = WORDS(PROCESS_OWN_PROGRAM)}});
    close(ends[1]);
    words_done(&environment);
    return NULL;
}

static bool send_bytes(struct gpu *gpu, const void *bytes, size_t size)
{
    return process_send(gpu->worker, gpu->socket, bytes, size);
}

static bool receive_bytes(struct gpu *gpu, void *bytes, size_t size)
{
    return process_receive(gpu->worker, gpu->socket, bytes, size);
}

/* True for success. `status` stays zeroed when the worker did not answer. */
static bool receive_status(struct gpu *gpu, struct wire_status *status)
{
    if (receive_bytes(gpu, status, sizeof(*status)))
        return status->code == 0;
    *status = (struct wire_status){0};
    return false;
}

static char *explain(const struct wire_status *status)
{
    if (status->code == 0)
        return message("gpu.no-answer", NULL);
    bool too_old =
        status->code == DRIVER_ERROR_INVALID_IMAGE || status->code == DRIVER_ERROR_NO_BINARY;
    return message(too_old ? "gpu.driver-too-old" : "gpu.driver-error", "error", status->name,
                   "description", status->description, NULL);
}

enum gpu_state gpu_wait(struct gpu *gpu, struct gpu_info *info, char **why)
{
    struct wire_status status = {0};
    *why = gpu_start(gpu, gpu->sandboxed);
    if (*why)
        return GPU_ABSENT;
    if (!gpu->greeted)
        gpu->greeted =
            receive_status(gpu, &status) && receive_bytes(gpu, &gpu->info, sizeof(gpu->info));
    if (gpu->greeted) {
        *info = gpu->info;
        return GPU_READY;
    }
    stop_worker(gpu);
    /* WSL has its device file whoever made the card. */
    if (status.code == DRIVER_ERROR_NO_DEVICE ||
        (status.code == WIRE_NO_LIBRARY && file_exists("/dev/dxg"))) {
        *why = message("gpu.no-device", NULL);
        return GPU_ABSENT;
    }
    *why = explain(&status);
    return GPU_UNUSABLE;
}

char *gpu_driver_problem(const struct gpu_info *info, const struct toolchain *toolchain)
{
    if (info->driver_version / 1000 >= toolchain->major)
        return NULL;
    return message("gpu.driver-behind", "driver", MESSAGE_NUMBER(info->driver_version / 1000),
                   "version", toolchain->version, NULL);
}

enum gpu_state gpu_probe(struct gpu_info *info, char **why)
{
    struct gpu gpu = {0};
    enum gpu_state state = gpu_wait(&gpu, info, why);
    stop_worker(&gpu);
    return state;
}

static bool send_job(struct gpu *gpu, const struct gpu_job *job, const char *cubin, size_t size)
{
    struct wire_job counts = {size, job->buffer_count, job->launch_count};
    bool sent = send_bytes(gpu, &counts, sizeof(counts)) && send_bytes(gpu, cubin, size);
    for (size_t i = 0; sent && i < job->buffer_count; i++) {
        const struct gpu_buffer *buffer = &job->buffers[i];
        struct wire_buffer wire = {.size = buffer->size};
        snprintf(wire.symbol, sizeof(wire.symbol), "%s", buffer->symbol ? buffer->symbol : "");
        sent = send_bytes(gpu, &wire, sizeof(wire)) && send_bytes(gpu, buffer->bytes, buffer->size);
    }
    for (size_t i = 0; sent && i < job->launch_count; i++) {
        struct wire_launch wire = {.launch = job->launches[i]};
        snprintf(wire.symbol, sizeof(wire.symbol), "%s", job->launches[i].symbol);
        sent = send_bytes(gpu, &wire, sizeof(wire));
    }
    return sent;
}

static bool receive_buffers(struct gpu *gpu, const struct gpu_job *job, struct wire_status *status)
{
    bool received = receive_status(gpu, status);
    for (size_t i = 0; received && i < job->buffer_count; i++)
        received = receive_bytes(gpu, job->buffers[i].bytes, job->buffers[i].size);
    return received;
}

static struct gpu_outcome failure(struct gpu *gpu, const struct wire_status *status)
{
    stop_worker(gpu);
    return (struct gpu_outcome){GPU_FAILED, explain(status)};
}

static struct gpu_outcome await_launches(struct gpu *gpu, const struct gpu_job *job)
{
    struct wire_status status;
    process_renew(gpu->worker, job->time_limit_ms, job->cancel);
    bool finished = receive_status(gpu, &status);
    struct text *output = process_output(gpu->worker);
    text_add_bytes(job->printed, text_string(output), output->length);
    text_done(output);
    if (finished) {
        process_renew(gpu->worker, PATIENCE_MS, job->cancel);
        if (receive_buffers(gpu, job, &status))
            return (struct gpu_outcome){GPU_FINISHED, NULL};
        return failure(gpu, &status);
    }
    enum process_end end = stop_worker(gpu);
    if (status.code)
        return (struct gpu_outcome){GPU_FAULTED, xstrdup(status.name)};
    if (end == PROCESS_TIMED_OUT || end == PROCESS_OUTPUT_LIMIT)
        return (struct gpu_outcome){end == PROCESS_TIMED_OUT ? GPU_TIMED_OUT : GPU_FLOODED, NULL};
    return failure(gpu, &status);
}

struct gpu_outcome gpu_run(struct gpu *gpu, const struct gpu_job *job)
{
    struct gpu_outcome outcome = {.end = GPU_FAILED};
    struct gpu_info info;
    if (gpu_wait(gpu, &info, &outcome.reason) != GPU_READY)
        return outcome;
    size_t size = 0;
    char *cubin = file_read(job->cubin_path, CUBIN_LIMIT, &size);
    if (!cubin) {
        outcome.reason = message("gpu.cannot-start", "reason", strerror(errno), NULL);
        return outcome;
    }
    struct wire_status status = {0};
    process_renew(gpu->worker, PATIENCE_MS, job->cancel);
    bool loaded = send_job(gpu, job, cubin, size) && receive_status(gpu, &status);
    free(cubin);
    outcome = loaded ? await_launches(gpu, job) : failure(gpu, &status);
    /* The flag need not outlive the job. */
    if (gpu->worker)
        process_renew(gpu->worker, PATIENCE_MS, NULL);
    return outcome;
}
