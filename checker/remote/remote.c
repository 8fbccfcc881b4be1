/* The judge's end of the connection. Each function is one request, or one for each chunk of a
 * buffer. Sizes in an answer are compared with what was asked for, and are never simply used. */
#include "checker/remote/remote.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/words.h"
#include "checker/remote/protocol.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    EXIT_PATIENCE_MS = 10 * 1000,
    MOST_STDERR_BYTES = 1 << 20,
    MOST_SANDBOXED_REPLY_BYTES = 1 << 30
};

struct remote {
    struct process *process; /* NULL after a failure */
    int socket;
    bool sandboxed;
    char *failure;
    struct remote_hooks hooks;
    struct packet packet; /* holds what `reply` points to */
    struct remote_reply reply;
};

/* Ends the process, and makes `reply` one that says no to everything. `number` is the errno that
 * says why, or 0 when the process has left by itself and its exit status says why. */
static void fail(struct remote *remote, int number)
{
    protocol_reply_done(&remote->reply);
    remote->reply.status = SIM_CANCELLED;
    if (remote->failure)
        return;
    struct process_result result = {0};
    if (remote->process) {
        /* A process that crashes closes its socket a moment before its status is known. */
        process_renew(remote->process, EXIT_PATIENCE_MS, NULL);
        if (number)
            process_kill(remote->process);
        process_finish(remote->process, &result);
        close(remote->socket);
    }
    remote->process = NULL;
    const char *reason = strerror(number ? number : EPIPE);
    if (result.end == PROCESS_SETUP_FAILED)
        reason = strerror(result.code);
    else if (!number && result.end == PROCESS_EXITED && result.code == ALLOC_FAILURE_STATUS)
        reason = strerror(ENOMEM);
    else if (!number && (result.end == PROCESS_SIGNALLED || result.end == PROCESS_TIMED_OUT))
        reason = strsignal(result.code);
    remote->failure = message("judge.simulator-failed", "reason", reason, NULL);
    process_result_done(&result);
}

struct remote *remote_start(bool sandboxed, const volatile sig_atomic_t *cancel)
{
    struct remote *remote = xcalloc(1, sizeof *remote);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        fail(remote, errno);
        return remote;
    }
    /* In the sandbox it gets none of our variables but the one that it may need to start. */
    const char *libraries = getenv("LD_LIBRARY_PATH");
    char *variable = libraries ? xasprintf("LD_LIBRARY_PATH=%s", libraries) : NULL;
    remote->sandboxed = sandboxed;
    remote->socket = ends[0];
    remote->process = process_start(
        &(struct process_request){.arguments = WORDS(PROCESS_OWN_PROGRAM, REMOTE_OPTION),
                                  .environment = sandboxed ? WORDS(variable) : NULL,
                                  .descriptors = &ends[1],
                                  .descriptor_count = 1,
                                  .limits = {.output_bytes = MOST_STDERR_BYTES},
                                  .sandbox = {.profile = sandboxed ? SANDBOX_HOST : SANDBOX_NONE,
                                              .readable = WORDS(PROCESS_OWN_PROGRAM)},
                                  .cancel = cancel});
    close(ends[1]);
    free(variable);
    return remote;
}

void remote_free(struct remote *remote)
{
    if (!remote)
        return;
    if (remote->process) {
        struct process_result result;
        /* It leaves at the end of the stream, unless a stranger's code has taken it over. */
        shutdown(remote->socket, SHUT_RDWR);
        if (remote->sandboxed)
            process_kill(remote->process);
        process_finish(remote->process, &result);
        process_result_done(&result);
        close(remote->socket);
    }
    protocol_reply_done(&remote->reply);
    packet_done(&remote->packet);
    free(remote->failure);
    free(remote);
}

const char *remote_failure(const struct remote *remote)
{
    return remote->failure;
}

static void send_request(struct remote *remote, struct remote_request request)
{
    struct packet packet = {0};
    protocol_pack_request(&packet, &request);
    packet_seal(&packet);
    if (remote->process &&
        !process_send(remote->process, remote->socket, packet.bytes.data, packet.bytes.length))
        fail(remote, 0);
    packet_done(&packet);
}

static void receive_reply(struct remote *remote)
{
    size_t limit = remote->sandboxed ? MOST_SANDBOXED_REPLY_BYTES : SIZE_MAX;
    enum packet_progress progress = PACKET_PARTIAL;
    protocol_reply_done(&remote->reply);
    packet_done(&remote->packet);
    while (remote->process && progress == PACKET_PARTIAL &&
           process_await(remote->process, remote->socket, POLLIN))
        progress = packet_receive(&remote->packet, remote->socket, limit);
    if (progress == PACKET_WHOLE)
        protocol_pack_reply(&remote->packet, &remote->reply);
    if (!packet_is_valid(&remote->packet))
        fail(remote, progress == PACKET_WHOLE || remote->packet.failed ? EBADMSG : 0);
}

/* For a request during which there are no events. */
static const struct remote_reply *receive_answer(struct remote *remote)
{
    receive_reply(remote);
    if (remote->reply.kind != REMOTE_ANSWER)
        fail(remote, EBADMSG);
    return &remote->reply;
}

static const struct remote_reply *ask(struct remote *remote, struct remote_request request)
{
    send_request(remote, request);
    return receive_answer(remote);
}

/* Shows the event in `reply` to the hooks, and lets the simulator go on. */
static void handle_event(struct remote *remote)
{
    const struct remote_hooks *hooks = &remote->hooks;
    const struct remote_reply *event = &remote->reply;
    struct remote_request resume = {.operation = REMOTE_RESUME};
    uint8_t *arguments = NULL;
    if (event->kind == REMOTE_PROGRESS && hooks->progress) {
        resume.value =
            !hooks->progress(hooks->self, event->name, event->blocks_done, event->blocks);
    } else if (event->kind == REMOTE_AFTER_LAUNCH && hooks->after_progress) {
        hooks->after_progress(hooks->self);
    } else if (event->kind == REMOTE_BEFORE_LAUNCH && hooks->before_launch) {
        resume.size = event->size;
        resume.bytes = arguments = memcpy(xmalloc(event->size), event->bytes, event->size);
        hooks->before_launch(hooks->self, remote, arguments, resume.size);
    }
    send_request(remote, resume);
    free(arguments);
}

void remote_load(struct remote *remote, const struct device_code *code)
{
    ask(remote, (struct remote_request){.operation = REMOTE_LOAD, .code = *code});
}

void remote_load_build(struct remote *remote, const struct toolchain *toolchain,
                       const struct build *build)
{
    const struct program_files *files = &build->files;
    struct sim_source *modules = xcalloc(build->modules.count, sizeof *modules);
    struct source_text *texts = xcalloc(files->count, sizeof *texts);
    for (size_t i = 0; i < build->modules.count; i++)
        modules[i] =
            (struct sim_source){build->modules.items[i], build->compiled_path, toolchain->root};
    for (size_t i = 0; i < files->count; i++)
        texts[i] = (struct source_text){files->items[i].compiled_path, files->items[i].text};
    remote_load(remote, &(struct device_code){.modules = modules,
                                              .module_count = build->modules.count,
                                              .files = texts,
                                              .file_count = files->count,
                                              .toolkit = toolchain->root,
                                              .cuda_major = toolchain->major});
    free(texts);
    free(modules);
}

bool remote_open(struct remote *remote, struct remote_limits limits, struct remote_hooks hooks)
{
    remote->hooks = hooks;
    struct remote_request request = {.operation = REMOTE_OPEN, .limits = limits};
    return ask(remote, request)->status == SIM_OK;
}

bool remote_close(struct remote *remote, struct finding_list *findings,
                  struct launch_list *launches)
{
    ask(remote, (struct remote_request){.operation = REMOTE_CLOSE});
    finding_list_merge(findings, &remote->reply.findings, NULL);
    launch_list_merge(launches, &remote->reply.launches);
    return remote->reply.flooded;
}

void remote_take_journal(struct remote *remote, struct journal *journal)
{
    ask(remote, (struct remote_request){.operation = REMOTE_JOURNAL});
    journal_done(journal);
    *journal = remote->reply.journal;
    remote->reply.journal = (struct journal){0};
}

struct last_store remote_last_store(struct remote *remote, struct store_question question)
{
    ask(remote, (struct remote_request){.operation = REMOTE_LAST_STORE, .question = question});
    struct last_store store = remote->reply.store;
    remote->reply.store.file = NULL;
    return store;
}

const struct refusal *remote_refusals(struct remote *remote, uint64_t address, size_t *count)
{
    const struct remote_reply *answer =
        ask(remote, (struct remote_request){.operation = REMOTE_REFUSALS, .address = address});
    *count = answer->refusal_count;
    return answer->refusals;
}

const struct sim_kernel_info *remote_kernels(struct remote *remote, size_t *count)
{
    const struct remote_reply *answer =
        ask(remote, (struct remote_request){.operation = REMOTE_KERNELS});
    *count = answer->kernel_count;
    return answer->kernels;
}

static bool ask_for_range(struct remote *remote, struct remote_request request, uint64_t *address,
                          uint64_t *size)
{
    const struct remote_reply *answer = ask(remote, request);
    *address = answer->address;
    *size = answer->size;
    return answer->status == SIM_OK;
}

bool remote_symbol(struct remote *remote, const char *name, uint64_t *address, uint64_t *size)
{
    struct remote_request request = {.operation = REMOTE_SYMBOL, .name = name};
    return ask_for_range(remote, request, address, size);
}

bool remote_allocate(struct remote *remote, uint64_t size, const char *name, uint64_t *address)
{
    struct remote_request request = {.operation = REMOTE_ALLOCATE, .name = name, .size = size};
    return ask_for_range(remote, request, address, &size);
}

bool remote_next_allocation(struct remote *remote, uint64_t after, uint64_t *start, uint64_t *size)
{
    struct remote_request request = {.operation = REMOTE_NEXT, .address = after};
    return ask_for_range(remote, request, start, size);
}

static uint64_t next_chunk(uint64_t done, uint64_t size)
{
    return size - done < REMOTE_CHUNK_BYTES ? size - done : REMOTE_CHUNK_BYTES;
}

bool remote_write(struct remote *remote, uint64_t to, const uint8_t *from, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += REMOTE_CHUNK_BYTES) {
        struct remote_request request = {.operation = REMOTE_WRITE,
                                         .address = to + done,
                                         .size = next_chunk(done, size),
                                         .bytes = from + done};
        if (ask(remote, request)->status != SIM_OK)
            return false;
    }
    return true;
}

bool remote_peek(struct remote *remote, uint8_t *to, uint8_t *written, uint64_t from, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += REMOTE_CHUNK_BYTES) {
        struct remote_request request = {.operation = REMOTE_PEEK,
                                         .address = from + done,
                                         .size = next_chunk(done, size),
                                         .value = written != NULL};
        const struct remote_reply *answer = ask(remote, request);
        if (answer->status != SIM_OK)
            return false;
        if (answer->size != request.size || !answer->bytes || (written && !answer->written)) {
            fail(remote, EBADMSG);
            return false;
        }
        memcpy(to + done, answer->bytes, request.size);
        for (size_t i = 0; written && i < request.size; i++)
            written[done + i] = ((const uint8_t *)answer->written)[i] != 0;
    }
    return true;
}

enum sim_status remote_launch(struct remote *remote, const char *symbol, struct remote_shape shape,
                              const uint64_t *arguments, size_t argument_count,
                              const struct sim_kernel_info **kernel)
{
    send_request(remote, (struct remote_request){.operation = REMOTE_LAUNCH,
                                                 .name = symbol,
                                                 .shape = shape,
                                                 .size = argument_count * sizeof *arguments,
                                                 .bytes = arguments});
    for (receive_reply(remote); remote->reply.kind != REMOTE_ANSWER; receive_reply(remote))
        handle_event(remote);
    if (remote->reply.kernel_count != 1)
        fail(remote, EBADMSG);
    *kernel = remote->reply.kernels;
    return remote->reply.status;
}

void remote_sync(struct remote *remote, struct text *printed)
{
    const struct remote_reply *answer =
        ask(remote, (struct remote_request){.operation = REMOTE_SYNC});
    if (answer->bytes)
        text_add_bytes(printed, answer->bytes, answer->size);
}

void remote_connect(struct remote *remote, struct remote_serving serving, const int descriptors[3])
{
    serving.announces_launches = remote->hooks.before_launch != NULL;
    send_request(remote, (struct remote_request){.operation = REMOTE_CONNECT, .serving = serving});
    if (remote->process && !protocol_send_descriptors(remote->socket, descriptors))
        fail(remote, errno == EPIPE || errno == ECONNRESET ? 0 : errno);
    receive_answer(remote);
}

/* The program's limit on time leaves out the time that its kernels take. Only the simulator knows
 * when it is waiting for the program, so it tells us, and we add that up. */
/* A program that has sent a call and waits for the reply is asleep too, but not by its own doing.
 */
static bool sleeps_by_itself(const struct process *program, int socket)
{
    return process_is_asleep(program) &&
           poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 0) == 0;
}

unsigned remote_serve(struct remote *remote, struct process *program, int socket,
                      const struct process_limits *limits)
{
    unsigned waited_ms = 0, asleep_ms = 0;
    send_request(remote, (struct remote_request){.operation = REMOTE_SERVE});
    while (remote->process) {
        /* A child of the program may still hold its socket, so the server must be told. */
        if (!process_await(program, remote->socket, POLLIN))
            shutdown(socket, SHUT_RDWR);
        receive_reply(remote);
        if (remote->reply.kind == REMOTE_ANSWER)
            break;
        bool is_idle = remote->reply.kind == REMOTE_IDLE;
        waited_ms += is_idle ? REMOTE_IDLE_MS : 0;
        asleep_ms += is_idle && sleeps_by_itself(program, socket) ? REMOTE_IDLE_MS : 0;
        /* The stand-in answers this signal with the line at which the program stands. */
        if (limits->asleep_seconds && asleep_ms > limits->asleep_seconds * 1000)
            process_signal(program, SIGPROF);
        if (waited_ms > limits->wall_ms)
            process_stop(program, PROCESS_TIMED_OUT);
        handle_event(remote);
    }
    return waited_ms;
}

struct server_outcome remote_conclude(struct remote *remote, const struct process_result *result)
{
    struct remote_request request = {
        .operation = REMOTE_CONCLUDE, .end = result->end, .end_code = result->code};
    return ask(remote, request)->outcome;
}
