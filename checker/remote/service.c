/* The simulator's process. It does what the judge asks, one request at a time, and trusts those
 * requests. It opens no file and starts no process, so it needs almost nothing of the sandbox. */
#include "checker/remote/protocol.h"

#include "checker/base/alloc.h"
#include "checker/base/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { JUDGE = PROCESS_FIRST_DESCRIPTOR, PROGRESS_EVERY_MS = 50, MOST_UNREAD_TEXT = 64 << 20 };

struct service {
    struct packet code_packet; /* holds what `code` points to */
    struct device_code code;

    struct remote_limits limits;
    struct sim *sim;
    struct sim_module **modules; /* NULL when they could not be loaded */
    struct journal journal;
    struct profiler *profiler;
    struct text kernel_text;
    uint64_t printed_bytes;
    int64_t progress_due_ms;
    bool told_of_progress;

    struct server_setup setup;
    struct server *server;
    int program_socket;
    int64_t idle_us;
};

/* One request, and the memory that its reply needs until it is sent. */
struct exchange {
    struct packet packet;
    struct remote_request request;
    struct remote_reply reply;
    struct arena arena;
};

static bool receive_request(struct exchange *exchange)
{
    *exchange = (struct exchange){0};
    if (packet_await(&exchange->packet, JUDGE))
        protocol_pack_request(&exchange->packet, &exchange->request);
    return packet_is_valid(&exchange->packet);
}

static void send_reply(struct remote_reply *reply)
{
    struct packet packet = {0};
    protocol_pack_reply(&packet, reply);
    if (!packet_send(&packet, JUDGE))
        _exit(EXIT_FAILURE);
    packet_done(&packet);
}

static void finish(struct exchange *exchange)
{
    send_reply(&exchange->reply);
    protocol_reply_done(&exchange->reply);
    arena_done(&exchange->arena);
    packet_done(&exchange->packet);
}

/* The requests that may also come in the middle of an event. */
static void access_memory(struct service *service, struct exchange *exchange)
{
    const struct remote_request *request = &exchange->request;
    struct remote_reply *reply = &exchange->reply;
    struct sim_allocation found;
    reply->status = SIM_INVALID_VALUE;
    if (request->operation == REMOTE_WRITE) {
        reply->status = sim_write(service->sim, (struct sim_call){0}, request->address,
                                  request->bytes, request->size);
    } else if (request->operation == REMOTE_PEEK) {
        uint8_t *bytes = arena_alloc(&exchange->arena, request->size, 1);
        uint8_t *written = request->value ? arena_alloc(&exchange->arena, request->size, 1) : NULL;
        *reply = (struct remote_reply){
            .status = sim_peek(service->sim, bytes, written, request->address, request->size),
            .size = request->size,
            .bytes = bytes,
            .written = written};
    } else if (request->operation == REMOTE_NEXT &&
               sim_next_allocation(service->sim, request->address, &found)) {
        *reply = (struct remote_reply){.address = found.address, .size = found.size};
    }
}

/* Sends an event, and waits for the judge. `arguments` may be NULL. False: cancel the launch. */
static bool send_event(struct service *service, struct remote_reply event, uint8_t *arguments)
{
    struct exchange exchange;
    send_reply(&event);
    for (;;) {
        if (!receive_request(&exchange))
            _exit(EXIT_FAILURE);
        if (exchange.request.operation == REMOTE_RESUME)
            break;
        access_memory(service, &exchange);
        finish(&exchange);
    }
    if (arguments && exchange.request.bytes)
        memcpy(arguments, exchange.request.bytes, exchange.request.size);
    packet_done(&exchange.packet);
    return !exchange.request.value;
}

static bool is_flooded(const struct service *service)
{
    return service->limits.printed_bytes && service->printed_bytes > service->limits.printed_bytes;
}

static bool keep_kernel_text(void *self, const char *bytes, size_t length)
{
    struct service *service = self;
    service->printed_bytes += length;
    if (is_flooded(service) || service->kernel_text.length > MOST_UNREAD_TEXT)
        return false;
    text_add_bytes(&service->kernel_text, bytes, length);
    return true;
}

static bool tell_of_progress(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks)
{
    struct service *service = self;
    if (clock_ms() < service->progress_due_ms)
        return true;
    service->progress_due_ms = clock_ms() + PROGRESS_EVERY_MS;
    service->told_of_progress = true;
    struct remote_reply event = {
        .kind = REMOTE_PROGRESS, .name = kernel, .blocks_done = blocks_done, .blocks = blocks};
    return send_event(service, event, NULL);
}

static void before_launch(void *self, uint8_t *arguments, size_t size)
{
    struct remote_reply event = {.kind = REMOTE_BEFORE_LAUNCH, .size = size, .bytes = arguments};
    send_event(self, event, arguments);
}

static void after_launch(void *self)
{
    struct service *service = self;
    if (service->told_of_progress)
        send_event(service, (struct remote_reply){.kind = REMOTE_AFTER_LAUNCH}, NULL);
    service->told_of_progress = false;
}

static enum sim_status open_simulation(struct service *service, struct remote_limits limits)
{
    service->limits = limits;
    service->printed_bytes = 0;
    service->progress_due_ms = clock_ms() + PROGRESS_EVERY_MS;
    struct sim_options options = {.instruction_limit = limits.instructions,
                                  .is_budget = limits.is_budget,
                                  .memory_limit = limits.memory_bytes,
                                  .idle_kernels = limits.idle_kernels,
                                  .threads = limits.threads,
                                  .print = keep_kernel_text,
                                  .progress = tell_of_progress,
                                  .self = service};
    journal_done(&service->journal);
    if (limits.keeps_journal)
        journal_attach(&service->journal, &options);
    service->profiler = profiler_attach(&limits.profiling, &options);
    service->sim = sim_new(&options);
    service->modules = device_code_load(&service->code, service->sim);
    return service->modules ? SIM_OK : SIM_UNSUPPORTED;
}

static void close_simulation(struct service *service, struct remote_reply *reply)
{
    reply->flooded = is_flooded(service);
    profiler_conclude(service->profiler, service->sim);
    finding_list_merge(&reply->findings, sim_findings(service->sim), NULL);
    launch_list_merge(&reply->launches, sim_launches(service->sim));
    sim_free(service->sim);
    profiler_free(service->profiler);
    free(service->modules);
    text_done(&service->kernel_text);
}

static void list_kernels(const struct service *service, struct exchange *exchange)
{
    struct remote_reply *reply = &exchange->reply;
    size_t count = 0;
    for (size_t i = 0; i < service->code.module_count; i++)
        count += sim_kernel_count(service->modules[i]);
    reply->kernels = arena_alloc(&exchange->arena, count, sizeof *reply->kernels);
    for (size_t i = 0; i < service->code.module_count; i++) {
        for (size_t j = 0; j < sim_kernel_count(service->modules[i]); j++)
            reply->kernels[reply->kernel_count++] =
                *sim_kernel_info(sim_kernel_at(service->modules[i], j));
    }
}

static enum sim_status find_symbol(const struct service *service, const char *name,
                                   struct remote_reply *reply)
{
    for (size_t i = 0; i < service->code.module_count; i++) {
        if (sim_symbol(service->modules[i], name, &reply->address, &reply->size))
            return SIM_OK;
    }
    return SIM_INVALID_VALUE;
}

/* The judge has already matched the arguments with the kernel's parameters. */
static void launch_kernel(const struct service *service, struct exchange *exchange)
{
    const struct remote_request *request = &exchange->request;
    struct sim_kernel *kernel = NULL;
    for (size_t i = 0; !kernel && i < service->code.module_count; i++)
        kernel = sim_kernel_find(service->modules[i], request->name);
    const struct sim_kernel_info *info = sim_kernel_info(kernel);
    const uint64_t *arguments = request->bytes;
    uint8_t *parameters = arena_alloc(&exchange->arena, info->parameter_bytes + 1, 1);
    for (size_t i = 0; i < info->parameter_count; i++)
        memcpy(parameters + info->parameters[i].offset, &arguments[i], info->parameters[i].size);
    /* Only a launch that asks for more than the usual opts in, as its host code would. */
    if (request->shape.shared_bytes > SIM_SHARED_PER_BLOCK)
        sim_kernel_allow_shared(kernel, request->shape.shared_bytes);
    struct sim_launch launch = {
        .kernel = kernel, .shared_bytes = request->shape.shared_bytes, .parameters = parameters};
    memcpy(launch.grid, request->shape.grid, sizeof launch.grid);
    memcpy(launch.block, request->shape.block, sizeof launch.block);
    exchange->reply.status = sim_launch(service->sim, &launch);
    exchange->reply.kernels = arena_copy(&exchange->arena, info, 1, sizeof *info);
    exchange->reply.kernel_count = 1;
}

static void sync_device(struct service *service, struct exchange *exchange)
{
    struct text *text = &service->kernel_text;
    sim_sync_device(service->sim);
    exchange->reply.size = text->length;
    exchange->reply.bytes = arena_copy(&exchange->arena, text_string(text), text->length + 1, 1);
    text_done(text);
}

enum { LOOK_AGAIN_MS = 5 }; /* how often a kernel that waits for the host looks at its flag */

static void wait_for_program(struct service *service, short events)
{
    bool is_timed = service->setup.limits.wall_ms != 0;
    int64_t before = clock_us();
    bool has_work = events == POLLIN && server_is_waiting(service->server);
    int patience = is_timed ? REMOTE_IDLE_MS : -1;
    if (poll(&(struct pollfd){.fd = service->program_socket, .events = events}, 1,
             has_work ? LOOK_AGAIN_MS : patience) == 0 &&
        has_work)
        server_use_idle_time(service->server);
    service->idle_us += clock_us() - before;
    if (is_timed && service->idle_us >= REMOTE_IDLE_MS * 1000) {
        service->idle_us = 0;
        send_event(service, (struct remote_reply){.kind = REMOTE_IDLE}, NULL);
    }
}

/* Receives with POLLIN, and sends with POLLOUT. False when the program is gone. */
static bool transfer(struct service *service, short direction, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)bytes + done;
        ssize_t moved =
            direction == POLLIN
                ? recv(service->program_socket, rest, size - done, MSG_DONTWAIT)
                : send(service->program_socket, rest, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved < 0 && errno == EAGAIN)
            wait_for_program(service, direction);
        else
            return false;
    }
    return true;
}

static void connect_program(struct service *service, const struct remote_serving *serving)
{
    int descriptors[REMOTE_DESCRIPTOR_COUNT];
    if (!protocol_receive_descriptors(JUDGE, descriptors))
        _exit(EXIT_FAILURE);
    service->program_socket = descriptors[REMOTE_PROGRAM_SOCKET];
    service->idle_us = 0;
    service->setup =
        (struct server_setup){.code = &service->code,
                              .program_descriptor = descriptors[REMOTE_EXECUTABLE],
                              .memory_descriptor = descriptors[REMOTE_SHARED_MEMORY],
                              .limits = serving->limits,
                              .sim = service->sim,
                              .modules = service->modules,
                              .kernel_text = &service->kernel_text,
                              .launch_limit = serving->launch_limit,
                              .repeat_budget = serving->repeat_budget,
                              .device_bytes = service->limits.memory_bytes,
                              .is_case = service->limits.is_budget,
                              .shortage = serving->shortage,
                              .before_launch = serving->announces_launches ? before_launch : NULL,
                              .after_launch = after_launch,
                              .self = service};
    service->server = server_new(&service->setup, sim_findings(service->sim));
    if (!service->server)
        alloc_fail();
}

static void serve_program(struct service *service)
{
    struct wire_request request;
    struct wire_reply reply;
    while (!server_is_done(service->server) &&
           transfer(service, POLLIN, &request, sizeof request)) {
        if (server_answer(service->server, &request, &reply) &&
            !transfer(service, POLLOUT, &reply, sizeof reply))
            break;
    }
}

static void conclude_program(struct service *service, struct exchange *exchange)
{
    exchange->reply.outcome =
        server_conclude(service->server, exchange->request.end, exchange->request.end_code);
    server_free(service->server);
    close(service->program_socket);
    close(service->setup.program_descriptor);
    close(service->setup.memory_descriptor);
}

static void list_refusals(const struct service *service, struct exchange *exchange)
{
    struct remote_reply *reply = &exchange->reply;
    size_t count = 0;
    struct refusal *all = refusals_find(&service->journal, exchange->request.address, &count);
    reply->refusal_count = count < REMOTE_MOST_REFUSALS ? count : REMOTE_MOST_REFUSALS;
    if (count)
        reply->refusals = arena_copy(&exchange->arena, all, reply->refusal_count, sizeof *all);
    free(all);
}

static void answer(struct service *service, struct exchange *exchange)
{
    const struct remote_request *request = &exchange->request;
    struct remote_reply *reply = &exchange->reply;
    switch (request->operation) {
    case REMOTE_LOAD:
        service->code = request->code;
        service->code_packet = exchange->packet;
        exchange->packet = (struct packet){0};
        break;
    case REMOTE_OPEN:
        reply->status = open_simulation(service, request->limits);
        break;
    case REMOTE_KERNELS:
        list_kernels(service, exchange);
        break;
    case REMOTE_SYMBOL:
        reply->status = find_symbol(service, request->name, reply);
        break;
    case REMOTE_ALLOCATE:
        reply->status =
            sim_allocate(service->sim, request->size, request->name, 0, &reply->address);
        break;
    case REMOTE_WRITE:
    case REMOTE_PEEK:
    case REMOTE_NEXT:
        access_memory(service, exchange);
        break;
    case REMOTE_LAUNCH:
        launch_kernel(service, exchange);
        break;
    case REMOTE_SYNC:
        sync_device(service, exchange);
        break;
    case REMOTE_CONNECT:
        connect_program(service, &request->serving);
        break;
    case REMOTE_SERVE:
        serve_program(service);
        break;
    case REMOTE_CONCLUDE:
        conclude_program(service, exchange);
        break;
    case REMOTE_CLOSE:
        close_simulation(service, reply);
        break;
    case REMOTE_JOURNAL:
        reply->journal = service->journal;
        service->journal = (struct journal){0};
        break;
    case REMOTE_LAST_STORE:
        reply->store = last_store_find(&service->journal, request->question, NULL);
        break;
    case REMOTE_REFUSALS:
        list_refusals(service, exchange);
        break;
    case REMOTE_RESUME:
        break;
    }
}

void remote_serve_if_child(int argument_count, char **arguments)
{
    static struct service service;
    if (argument_count != 2 || strcmp(arguments[1], REMOTE_OPTION) != 0)
        return;
    /* It was started through /proc/self/exe, so `top` would call it "exe". */
    prctl(PR_SET_NAME, "cutor-simulator");
    struct exchange exchange;
    while (receive_request(&exchange)) {
        answer(&service, &exchange);
        finish(&exchange);
    }
    packet_done(&exchange.packet);
    exit(EXIT_SUCCESS);
}
