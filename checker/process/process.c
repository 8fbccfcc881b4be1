/* Watches a running child: one poll loop collects its output and enforces the limits. The child
 * stays unreaped until the end, so its id can never name another process when we kill it. */
#include "checker/process/process.h"

#include "checker/base/alloc.h"
#include "checker/base/clock.h"
#include "checker/process/asleep.h"
#include "checker/process/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* How often the cancel flag is looked at, and the child where the kernel cannot tell of its end. */
enum { CANCEL_POLL_MS = 20, EXIT_POLL_MS = 2 };
/* A wait this long means that we were suspended, which is not the child's doing. */
enum { SUSPENDED_US = 1000 * 1000 };

struct process {
    pid_t id;
    int exit_notice; /* readable once it has ended, or -1 */
    struct lifeline lifeline;
    int captured[2]; /* stdout and stderr, or -1 */
    bool own_group, stopped;
    int64_t waited_us, quota_due_us;
    char *quota_folder; /* NULL: it has no quota */
    struct process_limits limits;
    const volatile sig_atomic_t *cancel;
    struct process_result result;
};

/* Whoever started us may have ignored SIGCHLD. The kernel would then reap each child for us, and
 * every one would seem to have exited with 0. */
__attribute__((constructor)) static void keep_exit_statuses(void)
{
    signal(SIGCHLD, SIG_DFL);
}

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static bool open_terminal(struct process *process, int streams[3])
{
    int ours = process->captured[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    char name[64];
    struct termios modes;
    if (ours < 0 || unlockpt(ours) < 0 || ptsname_r(ours, name, sizeof name) != 0)
        return false;
    for (int i = 1; i <= 2; i++)
        streams[i] = open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (streams[1] < 0 || streams[2] < 0 || tcgetattr(streams[1], &modes) < 0)
        return false;
    cfmakeraw(&modes);
    return tcsetattr(streams[1], TCSANOW, &modes) == 0;
}

/* The input is a file in memory, so a child that never reads it cannot block us. */
static bool open_streams(struct process *process, const struct process_request *request,
                         int streams[3])
{
    streams[0] = memfd_create("input", MFD_CLOEXEC);
    if (streams[0] < 0 ||
        (request->input && pwrite(streams[0], request->input, request->input_length, 0) < 0))
        return false;
    if (request->prints_to_terminal)
        return open_terminal(process, streams);
    for (int i = 0; i < 2; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) < 0)
            return false;
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        process->captured[i] = ends[0];
        streams[i + 1] = ends[1];
    }
    return true;
}

struct process *process_start(const struct process_request *request)
{
    struct process *process = xmalloc(sizeof(*process));
    int streams[3] = {-1, -1, -1};
    *process = (struct process){.exit_notice = -1,
                                .captured = {-1, -1},
                                .own_group = !request->pass_through,
                                .limits = request->limits,
                                .cancel = request->cancel};
    if (request->limits.quota.threads)
        process->quota_folder = xstrdup(request->folder);
    const int our_streams[3] = {
        STDIN_FILENO, request->prints_to_stderr ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO};
    if (lifeline_open(&process->lifeline) &&
        (request->pass_through || open_streams(process, request, streams)))
        process->id =
            spawn_child(request, request->pass_through ? our_streams : streams, &process->lifeline);
    if (process->id)
        process->exit_notice = (int)syscall(SYS_pidfd_open, process->id, 0);
    else
        process->result = (struct process_result){.end = PROCESS_SETUP_FAILED, .code = errno};
    for (int i = 0; i < 3; i++)
        close_descriptor(&streams[i]);
    return process;
}

static bool has_ended(const struct process *process)
{
    siginfo_t info = {0};
    return !process->id ||
           waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

static void kill_all(const struct process *process)
{
    kill(process->own_group ? -process->id : process->id, SIGKILL);
}

static void stop(struct process *process, enum process_end why)
{
    if (!process->id || process->stopped)
        return;
    process->stopped = true;
    process->result.end = why;
    kill_all(process);
}

/* Gives how many bytes came. */
static size_t collect_block(struct process *process, int stream)
{
    struct process_result *result = &process->result;
    uint64_t limit = process->limits.output_bytes;
    char bytes[1 << 16];
    ssize_t got = read(process->captured[stream], bytes, sizeof(bytes));
    if (got == 0 || (got < 0 && errno == EIO)) /* a terminal ends with EIO */
        close_descriptor(&process->captured[stream]);
    if (got <= 0)
        return 0;
    size_t kept = (size_t)got;
    uint64_t held = result->output.length + result->errors.length;
    if (limit && held + kept > limit) {
        kept = held < limit ? limit - held : 0;
        stop(process, PROCESS_OUTPUT_LIMIT);
    }
    text_add_bytes(stream ? &result->errors : &result->output, bytes, kept);
    return (size_t)got;
}

/* Takes what the pipe holds now, and little more, so that a fast writer cannot keep us here. */
static void collect(struct process *process, int stream)
{
    int waiting = 0;
    if (process->captured[stream] < 0)
        return;
    ioctl(process->captured[stream], FIONREAD, &waiting);
    size_t taken = 0, got = 0;
    do {
        got = collect_block(process, stream);
        taken += got;
    } while (got && taken < (size_t)waiting);
}

static int next_timeout_ms(const struct process *process)
{
    if (process->exit_notice < 0)
        return EXIT_POLL_MS;
    bool is_watched = process->cancel || process->limits.wall_ms || process->quota_folder;
    return is_watched ? CANCEL_POLL_MS : -1;
}

static void enforce_quota(struct process *process)
{
    if (process->quota_folder &&
        quota_is_exceeded(&process->limits.quota, process->id, process->quota_folder))
        stop(process, PROCESS_OVER_QUOTA);
    process->quota_due_us = clock_us() + CANCEL_POLL_MS * 1000;
}

static void enforce_limits(struct process *process)
{
    if (process->quota_folder && clock_us() >= process->quota_due_us)
        enforce_quota(process);
    if (process->cancel && *process->cancel)
        stop(process, PROCESS_CANCELLED);
    if (process->limits.wall_ms && process->waited_us / 1000 > process->limits.wall_ms)
        stop(process, PROCESS_TIMED_OUT);
}

bool process_await(struct process *process, int descriptor, short events)
{
    for (bool ended = !process->id;;) {
        struct pollfd watched[] = {{.fd = process->captured[0], .events = POLLIN},
                                   {.fd = process->captured[1], .events = POLLIN},
                                   {.fd = descriptor, .events = events},
                                   {.fd = process->exit_notice, .events = POLLIN}};
        int timeout = ended ? 0 : next_timeout_ms(process);
        int64_t before = clock_us();
        poll(watched, COUNT(watched), timeout);
        int64_t waited = clock_us() - before;
        process->waited_us += waited < SUSPENDED_US ? waited : 0;
        for (int stream = 0; stream < 2; stream++) {
            if (watched[stream].revents)
                collect(process, stream);
        }
        if (!ended)
            enforce_limits(process);
        if (watched[2].revents || ended)
            return watched[2].revents != 0;
        ended = (watched[3].revents || process->exit_notice < 0) && has_ended(process);
    }
}

bool process_send(struct process *process, int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            send(socket, (const char *)bytes + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent > 0)
            done += (size_t)sent;
        else if (errno != EAGAIN || !process_await(process, socket, POLLOUT))
            return false;
    }
    return true;
}

bool process_receive(struct process *process, int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (!process_await(process, socket, POLLIN))
            return false;
        ssize_t received = recv(socket, (char *)bytes + done, size - done, MSG_DONTWAIT);
        if (received > 0)
            done += (size_t)received;
        else if (received == 0 || errno != EAGAIN)
            return false;
    }
    return true;
}

struct text *process_output(struct process *process)
{
    collect(process, 0);
    return &process->result.output;
}

void process_renew(struct process *process, unsigned wall_ms, const volatile sig_atomic_t *cancel)
{
    process->waited_us = 0;
    process->limits.wall_ms = wall_ms;
    process->cancel = cancel;
}

void process_stop(struct process *process, enum process_end why)
{
    if (!has_ended(process))
        stop(process, why);
}

void process_kill(struct process *process)
{
    process_stop(process, PROCESS_CANCELLED);
}

bool process_is_asleep(const struct process *process)
{
    return asleep_now(process->id);
}

void process_signal(const struct process *process, int number)
{
    if (!has_ended(process))
        kill(process->id, number);
}

static long milliseconds(struct timeval time)
{
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

static void reap(struct process *process)
{
    struct process_result *result = &process->result;
    struct rusage usage = {0};
    int status = 0;
    kill_all(process);
    while (wait4(process->id, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    long cpu_ms = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (process->stopped || WIFEXITED(status))
        return;
    long cpu_limit_ms = process->limits.cpu_seconds * 1000L;
    if (result->code == SIGXCPU || (cpu_limit_ms && cpu_ms >= cpu_limit_ms))
        result->end = PROCESS_TIMED_OUT;
    else
        result->end = PROCESS_SIGNALLED;
}

/* A terminal gives its text in small pieces, so some can be left when the child has ended. */
static void collect_rest(struct process *process)
{
    while (!process->stopped && isatty(process->captured[0]) && collect_block(process, 0))
        continue;
}

void process_finish(struct process *process, struct process_result *result)
{
    if (process->id) {
        process_await(process, -1, 0);
        enforce_quota(process);
        reap(process);
        collect_rest(process);
    }
    close_descriptor(&process->captured[0]);
    close_descriptor(&process->captured[1]);
    close_descriptor(&process->exit_notice);
    lifeline_cut(&process->lifeline);
    *result = process->result;
    free(process->quota_folder);
    free(process);
}

void process_run(const struct process_request *request, struct process_result *result)
{
    process_finish(process_start(request), result);
}

void process_result_done(struct process_result *result)
{
    text_done(&result->output);
    text_done(&result->errors);
}
