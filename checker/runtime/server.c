/* The server plays the part of the CUDA runtime. It decodes a request, hands it to the part that
 * knows that kind of call, and adds to the reply what kernels printed and which pages to protect.
 * Each part keeps its own state, and uses only parts that come before it in `struct server`. */
#include "checker/runtime/server.h"

#include "checker/analysis/unwritten_copy.h"
#include "checker/base/alloc.h"
#include "checker/base/clock.h"
#include "checker/runtime/backlog.h"
#include "checker/runtime/blas.h"
#include "checker/runtime/capture.h"
#include "checker/runtime/copy.h"
#include "checker/runtime/exit.h"
#include "checker/runtime/guard.h"
#include "checker/runtime/launch.h"
#include "checker/runtime/texture.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct server {
    struct context context;
    struct sites *sites;
    struct call call;
    struct streams streams;
    struct captures captures;
    struct mappings mappings;
    struct guards guards;
    struct memory memory;
    struct copier copier;
    struct textures textures;
    struct blas blas;
    struct kernels kernels;
    struct launcher launcher;
    struct backlog backlog;
    struct exit_state exit;
};

static void answer_refusal(struct call *call)
{
    static const struct {
        enum cuda_error error;
        const char *code;
    } reasons[WIRE_REASON_COUNT] = {
        [WIRE_NULL_ARGUMENT] = {CUDA_INVALID_VALUE, "runtime.null-argument"},
        [WIRE_BAD_VALUE] = {CUDA_INVALID_VALUE, "runtime.bad-value"},
        [WIRE_BAD_DEVICE] = {CUDA_INVALID_DEVICE, "runtime.bad-device"},
        [WIRE_BAD_SYMBOL] = {CUDA_INVALID_SYMBOL, "runtime.bad-symbol"},
        [WIRE_BAD_KERNEL] = {CUDA_INVALID_HANDLE, "runtime.bad-kernel"},
        [WIRE_SYMBOL_DIRECTION] = {CUDA_INVALID_DIRECTION, "runtime.symbol-direction"},
        [WIRE_SYMBOL_OFFSET] = {CUDA_INVALID_VALUE, "runtime.symbol-offset"},
        [WIRE_BAD_GRAPH] = {CUDA_INVALID_VALUE, "runtime.bad-graph"},
    };
    uint64_t reason = call->request->refusal.reason;
    if (reason >= WIRE_REASON_COUNT) {
        call_reject(call);
        return;
    }
    enum cuda_error error = reasons[reason].error;
    if (reason == WIRE_BAD_KERNEL && call->context->setup->code->cuda_major < 13)
        error = CUDA_INVALID_FUNCTION;
    bool is_question = reason == WIRE_BAD_VALUE || reason == WIRE_BAD_DEVICE;
    struct facts *facts = is_question ? call_fail_query(call, error, reasons[reason].code)
                                      : call_fail(call, error, reasons[reason].code);
    facts_add_size(facts, FACT_VALUE_SIZE, call->request->refusal.value);
}

static void answer_unsupported(struct call *call)
{
    call_report(call, FINDING_UNSUPPORTED, "runtime.unsupported", 0);
    call->context->stopped = true;
}

static void answer_overrun(struct call *call)
{
    facts_add_size(call_report(call, FINDING_OUT_OF_BOUNDS, "runtime.host-overrun", 0), FACT_SIZE,
                   call->request->memory.size);
    call->context->stopped = true;
}

static void answer_reset(struct server *server)
{
    struct call *call = &server->call;
    stream_sync_device(call);
    call->reply->error = CUDA_SUCCESS;
    memory_reset(&server->memory, call);
    capture_drop_all(&server->captures);
    stream_reset(&server->streams, call);
    kernel_reset(&server->kernels);
    server->launcher.settings = (struct sim_settings){0};
    /* As on hardware, a fault disables the device for the rest of the process. */
    if (server->context.fault)
        server->context.fault = CUDA_DEVICES_UNAVAILABLE;
}

static void dispatch(void *self, struct call *call)
{
    struct server *server = self;
    switch ((enum wire_operation)call->request->operation) {
    case WIRE_REFUSE:
        answer_refusal(call);
        break;
    case WIRE_ALLOCATE:
        memory_allocate(&server->memory, call);
        break;
    case WIRE_FREE:
        memory_free(&server->memory, call);
        break;
    case WIRE_POINTER:
        memory_get_kind(&server->memory, call);
        break;
    case WIRE_EXPECT:
        memory_expect(&server->memory, call);
        break;
    case WIRE_MEMORY_INFO:
        memory_get_free_bytes(&server->memory, call);
        break;
    case WIRE_PLACEHOLDER:
        kernel_compare_placeholder(&server->kernels, call);
        break;
    case WIRE_SYMBOL:
        kernel_find_symbol(&server->kernels, call);
        break;
    case WIRE_COPY:
        copy_start(&server->copier, call);
        break;
    case WIRE_TRANSFER:
        copy_transfer(&server->copier, call);
        break;
    case WIRE_FILL:
        copy_fill(&server->copier, call);
        break;
    case WIRE_KERNEL:
        kernel_find(&server->kernels, call);
        break;
    case WIRE_KERNEL_INFO:
        kernel_get_info(&server->kernels, call);
        break;
    case WIRE_ALLOW_SHARED:
        kernel_allow_shared(&server->kernels, call);
        break;
    case WIRE_OCCUPANCY:
        kernel_get_occupancy(&server->kernels, call);
        break;
    case WIRE_LAUNCH:
        launch_start(&server->launcher, call);
        copy_judge_fills(&server->copier, call);
        break;
    case WIRE_TEXTURE_CREATE:
        texture_create(&server->textures, call);
        break;
    case WIRE_TEXTURE_DESTROY:
        texture_destroy(call);
        break;
    case WIRE_TEXTURE_REFUSE:
        texture_refuse(call);
        break;
    case WIRE_BLAS:
        blas_answer(&server->blas, call);
        break;
    case WIRE_BLAS_REFUSE:
        blas_answer_refusal(call);
        break;
    case WIRE_STREAM_CREATE:
        stream_create(&server->streams, call);
        break;
    case WIRE_STREAM_DESTROY:
        stream_destroy(&server->streams, call);
        break;
    case WIRE_GRAPH_LAUNCH:
    case WIRE_STREAM_INFO:
        stream_get_info(&server->streams, call);
        break;
    case WIRE_STREAM_WAIT:
        stream_wait_event(&server->streams, call);
        break;
    case WIRE_STREAM_SYNC:
        stream_sync(&server->streams, call);
        break;
    case WIRE_HOST_FUNCTION:
        stream_reach_host(&server->streams, call);
        break;
    case WIRE_SET_LIMIT:
        launch_set_limit(&server->launcher, call);
        break;
    case WIRE_EVENT_CREATE:
        stream_create_event(&server->streams, call);
        break;
    case WIRE_EVENT_DESTROY:
        stream_destroy_event(&server->streams, call);
        break;
    case WIRE_EVENT_RECORD:
        stream_record_event(&server->streams, call);
        break;
    case WIRE_EVENT_SYNC:
        stream_sync_event(&server->streams, call);
        break;
    case WIRE_EVENT_ELAPSED:
        stream_get_elapsed(&server->streams, call);
        break;
    case WIRE_CAPTURE_BEGIN:
        capture_begin(&server->captures, call);
        break;
    case WIRE_CAPTURE_END:
        capture_end(&server->captures, call);
        break;
    case WIRE_CAPTURE_INFO:
        capture_get_info(&server->captures, call);
        break;
    case WIRE_DEVICE_SYNC:
        stream_sync_device(call);
        break;
    case WIRE_RESET:
        answer_reset(server);
        break;
    case WIRE_TOUCH:
        guard_touch(&server->guards, call);
        break;
    case WIRE_USE_UNWRITTEN:
        unwritten_copy_use(server->context.sim, call->request->unwritten.mark, call->site.line);
        break;
    case WIRE_USE_UNCOPIED:
        copy_report_short(call);
        break;
    case WIRE_HOST_OVERRUN:
        answer_overrun(call);
        break;
    case WIRE_UNSUPPORTED:
        answer_unsupported(call);
        break;
    case WIRE_EXIT_REPORT:
        exit_read_report(&server->exit, call);
        break;
    case WIRE_NOTICES:
    case WIRE_PRINTER:
    case WIRE_OPERATION_COUNT:
        break;
    }
}

static bool works_after_fault(enum wire_operation operation)
{
    return operation == WIRE_NOTICES || operation == WIRE_RESET || operation == WIRE_TOUCH ||
           operation == WIRE_USE_UNWRITTEN || operation == WIRE_UNSUPPORTED ||
           operation == WIRE_HOST_OVERRUN || operation == WIRE_EXIT_REPORT;
}

/* A call's name reaches messages, so only what a function's name is made of gets through. */
static void read_call(struct server *server, const struct wire_request *request)
{
    size_t length = 0;
    for (size_t i = 0; i + 1 < sizeof request->call && request->call[i]; i++) {
        unsigned char byte = (unsigned char)request->call[i];
        if (isascii(byte) && (isalnum(byte) || byte == '_'))
            server->call.name[length++] = (char)byte;
    }
    server->call.name[length] = '\0';
    server->call.site = sites_find(server->sites, request->frames, WIRE_FRAMES);
}

static void send_text(struct context *context, struct wire_reply *reply)
{
    struct text *text = context->setup->kernel_text;
    size_t size = context->text_released - context->text_sent;
    if (size > WIRE_TEXT_BYTES) {
        size = WIRE_TEXT_BYTES;
        reply->more = true;
    }
    if (size == 0)
        return;
    memcpy(context->shared->text, text->data + context->text_sent, size);
    reply->text_bytes = (uint32_t)size;
    context->text_sent += size;
    if (context->text_sent == text->length) {
        text_done(text);
        context->text_sent = context->text_released = 0;
    }
}

bool server_answer(struct server *server, const struct wire_request *request,
                   struct wire_reply *reply)
{
    struct context *context = &server->context;
    memset(reply, 0, sizeof *reply);
    server->call.request = request;
    server->call.reply = reply;
    if (request->operation != WIRE_TRANSFER && request->operation != WIRE_NOTICES) {
        server->copier.transfer.total = 0;
        read_call(server, request);
    }
    if (request->operation >= WIRE_OPERATION_COUNT) {
        call_reject(&server->call);
    } else if (request->operation == WIRE_PRINTER) {
        const char *file = server->call.site.location.file;
        snprintf((char *)context->shared->window, WIRE_WINDOW_BYTES, "%s",
                 file ? file : WIRE_UNKNOWN_PRINTER);
    } else if (!context->stopped) {
        if (context->fault_is_known && !works_after_fault(request->operation)) {
            reply->error = context->fault;
        } else if (capture_admit(&server->captures, &server->call)) {
            backlog_answer(&server->backlog, &server->call);
            capture_note(&server->captures, &server->call);
        }
    }
    if (request->operation == WIRE_EXIT_REPORT)
        return false;
    server->exit.last_call_ms = clock_ms();
    /* What a kernel printed before it was stopped is often the best clue. */
    if (context->stopped)
        context->text_released = context->setup->kernel_text->length;
    send_text(context, reply);
    guard_update(&server->guards, &server->call);
    reply->stop = context->stopped;
    return true;
}

bool server_is_waiting(const struct server *server)
{
    return server->backlog.count != 0;
}

void server_use_idle_time(struct server *server)
{
    backlog_advance(&server->backlog, &server->context);
}

bool server_is_done(const struct server *server)
{
    const struct context *context = &server->context;
    return context->stopped && context->text_sent == context->text_released &&
           !context->guards_are_stale;
}

/* Sealed, so that the program cannot shrink the file under our mappings. */
int server_make_memory(void)
{
    int descriptor = memfd_create("cutor", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor < 0)
        return -1;
    if (ftruncate(descriptor, WIRE_HEAP_START) == 0 &&
        fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

static struct wire_card describe_card(const struct sim *sim, uint64_t memory_bytes)
{
    return (struct wire_card){
        .memory_bytes = memory_bytes,
        .device_start = SIM_DEVICE_START,
        .device_end = SIM_DEVICE_END,
        .multiprocessors = (int32_t)sim_multiprocessors(sim),
        .blocks_per_multiprocessor = SIM_BLOCKS_PER_MULTIPROCESSOR,
        .threads_per_multiprocessor = SIM_THREADS_PER_MULTIPROCESSOR,
        .threads_per_block = SIM_THREADS_PER_BLOCK,
        .shared_per_block = SIM_SHARED_PER_BLOCK,
        .shared_per_block_opt_in = SIM_SHARED_PER_BLOCK_OPT_IN,
        .shared_per_multiprocessor = SIM_SHARED_PER_BLOCK_OPT_IN + SIM_RESERVED_SHARED_PER_BLOCK,
        .constant_bytes = SIM_CONSTANT_BYTES,
    };
}

struct server *server_new(const struct server_setup *setup, struct finding_list *findings)
{
    struct wire_shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, setup->memory_descriptor, 0);
    if (shared == MAP_FAILED)
        return NULL;
    uint64_t memory_limit = setup->device_bytes ? setup->device_bytes : SIM_DEFAULT_MEMORY_LIMIT;
    shared->cpu_seconds = setup->limits.cpu_seconds;
    shared->asleep_seconds = setup->limits.asleep_seconds;
    shared->card = describe_card(setup->sim, memory_limit);
    struct server *server = xmalloc(sizeof *server);
    *server = (struct server){
        .context = {.setup = setup,
                    .sim = setup->sim,
                    .findings = findings,
                    .shared = shared,
                    .memory_limit = memory_limit},
        .sites = sites_new(setup->program_descriptor, setup->code),
        .call = {.context = &server->context, .parameters = shared->window},
        .captures = {.streams = &server->streams},
        .guards = {.mappings = &server->mappings},
        .memory = {.streams = &server->streams, .mappings = &server->mappings},
        .copier = {.memory = &server->memory, .streams = &server->streams},
        .launcher = {.kernels = &server->kernels, .streams = &server->streams},
        .textures = {.memory = &server->memory},
        .blas = {.memory = &server->memory},
        .backlog = {&server->streams, &server->copier, dispatch, server,
                    .mappings = &server->mappings},
        .exit = {.memory = &server->memory},
    };
    server->copier.variables = host_variables_new(setup->program_descriptor);
    host_variables_list_locals(server->copier.variables, shared);
    kernels_init(&server->kernels, &server->mappings, setup);
    return server;
}

struct wire_shared *server_shared(struct server *server)
{
    return server->context.shared;
}

struct server_outcome server_conclude(struct server *server, enum process_end end, int code)
{
    if (end == PROCESS_EXITED || end == PROCESS_TIMED_OUT)
        backlog_finish(&server->backlog, &server->context);
    struct process_result result = {.end = server->context.cancelled ? PROCESS_CANCELLED : end,
                                    .code = code};
    exit_explain(&server->exit, &server->call, &result);
    return (struct server_outcome){.cancelled = server->context.cancelled,
                                   .used_timing = server->streams.used_timing};
}

void server_free(struct server *server)
{
    struct context *context = &server->context;
    backlog_drop(&server->backlog, context);
    sim_sync_device(context->sim);
    guards_done(&server->guards);
    mapping_free_all(&server->mappings, &server->call);
    text_done(context->setup->kernel_text);
    sites_free(server->sites);
    munmap(context->shared, sizeof *context->shared);
    facts_free(server->call.discarded_facts);
    table_done(&server->launcher.repeats.seen);
    kernels_done(&server->kernels);
    memory_done(&server->memory);
    host_variables_free(server->copier.variables);
    capture_drop_all(&server->captures);
    stream_done(&server->streams);
    free(server);
}
