/* The connection to the server: one request at a time, each with the calls that led to it. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <unwind.h>

enum { DEEPEST_FRAME = 400 };

/* A wait for a kernel that cannot go on gives other threads about 10 s to set its flag. */
enum { MOST_REPEATS = 5000, REPEAT_MICROSECONDS = 2000 };

/* From glibc 2.32 on. */
extern char __libc_single_threaded __attribute__((weak));

struct wire_shared *standin_shared;
volatile bool standin_guarding;
_Thread_local volatile struct marked_access standin_marked;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local unsigned lock_depth;
static _Thread_local cudaError_t last_error;
static bool marks_printers;
static uintptr_t load_bias, code_end, image_end;
static _Thread_local enum cudaStreamCaptureMode capture_mode;

/* The first object listed is the program itself. */
static int find_program(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    load_bias = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD)
            image_end = segment->p_vaddr + segment->p_memsz;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
            code_end = segment->p_vaddr + segment->p_memsz;
    }
    return 1;
}

/* Runs before the program's own constructors, which may already call CUDA. A program from
 * `cutor nvcc` has a copy of this in each object, and only the first does anything. The launcher
 * of such a program comes earlier still, with priority 101. */
__attribute__((constructor(102))) static void connect_to_server(void)
{
    if (standin_shared)
        return;
    standin_shared =
        mmap(NULL, sizeof *standin_shared, PROT_READ | PROT_WRITE, MAP_SHARED, WIRE_MEMORY, 0);
    if (standin_shared == MAP_FAILED)
        _exit(EXIT_FAILURE);
    fcntl(WIRE_SOCKET, F_SETFD, FD_CLOEXEC);
    fcntl(WIRE_MEMORY, F_SETFD, FD_CLOEXEC);
    dl_iterate_phdr(find_program, NULL);
    marks_printers = getenv(WIRE_MARK_PRINTERS) != NULL;
    standin_watch_signals();
}

bool standin_marks_printers(void)
{
    return marks_printers;
}

void standin_lock(void)
{
    pthread_mutex_lock(&lock);
    lock_depth++;
}

void standin_unlock(void)
{
    lock_depth--;
    pthread_mutex_unlock(&lock);
}

void standin_leave(void)
{
    /* Another thread may hold the stream's lock for good. */
    fflush_unlocked(stdout);
    _exit(EXIT_FAILURE);
}

void *standin_grow(void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *grown = realloc(items, (count ? 2 * count : 1) * size);
    if (!grown)
        abort();
    return grown;
}

uint64_t standin_in_program(uintptr_t address)
{
    return address - load_bias < image_end ? address - load_bias : 0;
}

struct trace {
    uint32_t *frames;
    size_t count, depth;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct trace *trace = data;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted) - load_bias;
    /* A return address may already belong to the next line. */
    if (address > 1 && address < code_end)
        trace->frames[trace->count++] = (uint32_t)address - !interrupted;
    bool full = trace->count == WIRE_FRAMES || ++trace->depth == DEEPEST_FRAME;
    return full ? _URC_END_OF_STACK : _URC_NO_REASON;
}

struct wire_request standin_request(enum wire_operation operation, const char *call)
{
    static _Atomic uint16_t thread_count;
    static _Thread_local uint16_t thread;
    struct wire_request request;
    memset(&request, 0, sizeof request);
    request.operation = operation;
    request.thread = thread = thread ? thread : ++thread_count;
    request.capture_mode = capture_mode;
    memcpy(request.call, call, strnlen(call, sizeof request.call - 1));
    _Unwind_Backtrace(add_frame, &(struct trace){.frames = request.frames});
    return request;
}

void standin_tell(const struct wire_request *request)
{
    for (size_t done = 0; done < sizeof *request;) {
        ssize_t sent =
            send(WIRE_SOCKET, (const char *)request + done, sizeof *request - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            standin_leave();
        done += sent < 0 ? 0 : (size_t)sent;
    }
}

static void exchange(const struct wire_request *request, struct wire_reply *reply)
{
    standin_tell(request);
    for (size_t done = 0; done < sizeof *reply;) {
        ssize_t received = recv(WIRE_SOCKET, (char *)reply + done, sizeof *reply - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            standin_leave();
        done += received < 0 ? 0 : (size_t)received;
    }
    for (size_t i = 0; i < reply->guard_count; i++) {
        const struct wire_guard *guard = &reply->guards[i];
        mprotect((void *)guard->address, guard->size, (int)guard->access);
    }
    standin_guarding = reply->guarding;
    standin_marked.address = NULL; /* an access that met no guard must not mark a later one */
    if (standin_shared->marks_in_use && !marks_in_use)
        marks_start(standin_shared->window, standin_shared->window_marks, WIRE_WINDOW_BYTES);
    if (reply->text_bytes) {
        flockfile(stdout);
        if (marks_printers)
            fputc_unlocked(WIRE_PRINT_KERNEL, stdout);
        fwrite_unlocked(standin_shared->text, 1, reply->text_bytes, stdout);
        if (marks_printers)
            fputc_unlocked(WIRE_PRINT_END, stdout);
        funlockfile(stdout);
    }
}

static void let_others_run(void)
{
    unsigned depth = lock_depth;
    while (lock_depth)
        standin_unlock();
    usleep(REPEAT_MICROSECONDS);
    while (lock_depth < depth)
        standin_lock();
}

/* A launch has its parameters in the window, which other threads would overwrite. */
static void exchange_patiently(const struct wire_request *request, struct wire_reply *reply)
{
    bool has_threads = &__libc_single_threaded && !__libc_single_threaded;
    struct wire_request patient = *request;
    patient.flags |= WIRE_PATIENT;
    for (unsigned i = 0; has_threads && request->operation != WIRE_LAUNCH && i < MOST_REPEATS;
         i++) {
        exchange(&patient, reply);
        if (!reply->again || reply->stop)
            return;
        let_others_run();
    }
    exchange(request, reply);
}

cudaError_t standin_ask(const struct wire_request *request, struct wire_reply *reply)
{
    static const struct wire_request rest = {.operation = WIRE_NOTICES};
    int saved_errno = errno;
    struct wire_reply first;
    standin_lock();
    exchange_patiently(request, &first);
    struct wire_reply latest = first;
    while (latest.more)
        exchange(&rest, &latest);
    if (latest.stop)
        standin_leave();
    standin_unlock();
    errno = saved_errno;
    if (reply)
        *reply = first;
    if (first.error != cudaSuccess && first.error != cudaErrorNotReady)
        last_error = (cudaError_t)first.error;
    return (cudaError_t)first.error;
}

cudaError_t standin_ask_about(const struct wire_request *request, const char *name,
                              struct wire_reply *reply)
{
    standin_lock();
    snprintf((char *)standin_shared->window, WIRE_WINDOW_BYTES, "%s", name);
    cudaError_t error = standin_ask(request, reply);
    standin_unlock();
    return error;
}

cudaError_t standin_refuse(const char *call, enum wire_reason reason, uint64_t value)
{
    struct wire_request request = standin_request(WIRE_REFUSE, call);
    request.refusal.reason = reason;
    request.refusal.value = value;
    return standin_ask(&request, NULL);
}

cudaError_t standin_need(const char *call, const void *pointer)
{
    return pointer ? cudaSuccess : standin_refuse(call, WIRE_NULL_ARGUMENT, 0);
}

cudaError_t standin_check(const char *call, bool valid, int64_t value)
{
    return valid ? cudaSuccess : standin_refuse(call, WIRE_BAD_VALUE, (uint64_t)value);
}

void standin_unsupported(const char *call)
{
    struct wire_request request = standin_request(WIRE_UNSUPPORTED, call);
    standin_ask(&request, NULL);
    standin_leave();
}

cudaError_t standin_fail(cudaError_t error)
{
    return last_error = error;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    if (!mode)
        return standin_need(__func__, mode);
    enum cudaStreamCaptureMode previous = capture_mode;
    capture_mode = *mode;
    *mode = previous;
    return cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}
