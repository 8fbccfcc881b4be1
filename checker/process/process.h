/* Child processes: started from an argument array, held to limits, and killed with all they
 * started, also when we are killed ourselves. One thread uses a process at a time. */
#ifndef CUTOR_PROCESS_PROCESS_H
#define CUTOR_PROCESS_PROCESS_H

#include "checker/base/text.h"
#include "checker/process/quota.h"
#include "checker/process/sandbox.h"

#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

/* 0 means no limit. */
struct process_limits {
    unsigned cpu_seconds;
    unsigned wall_ms;        /* counts only the time that we spend waiting for the child */
    unsigned asleep_seconds; /* kept by remote_serve, for host code on the simulator */
    uint64_t memory_bytes;   /* of address space */
    uint64_t data_bytes;     /* of private writable memory; leaves room to reserve addresses */
    uint64_t output_bytes;   /* captured from both streams together */
    uint64_t file_bytes;     /* the size of any file it writes */
    unsigned open_files;
    struct quota quota; /* needs a `folder` */
};

/* Still this very binary when a newer one has been installed over it. */
#define PROCESS_OWN_PROGRAM "/proc/self/exe"

enum { PROCESS_FIRST_DESCRIPTOR = 3, PROCESS_MAX_DESCRIPTORS = 8 };

/* Nothing here is used after process_start returns, except `cancel`. */
struct process_request {
    const char *const *arguments;   /* ended by NULL; a first without a slash is found in PATH */
    const char *const *environment; /* "NAME=value", ended by NULL; NULL gives it ours */
    const char *folder;             /* where it starts; NULL: where we are */
    /* It shares our three streams and, so that it can read the terminal, our process group. */
    bool pass_through;
    bool prints_to_stderr; /* then its stdout is our stderr, which keeps our own stdout clean */
    const char *input; /* otherwise this is its stdin (may be NULL), and its output is captured */
    size_t input_length;
    /* Both streams are captured as `output`, through a pseudo-terminal. The C library then writes
     * each line at once, so the lines keep their order and a crash loses none. */
    bool prints_to_terminal;
    const int *descriptors; /* become 3, 4, … in the child; all others are closed */
    size_t descriptor_count;
    struct process_limits limits;
    struct sandbox sandbox;
    const volatile sig_atomic_t *cancel; /* may be NULL */
};

enum process_end {
    PROCESS_EXITED,
    PROCESS_SIGNALLED, /* by SIGXFSZ past `file_bytes` */
    PROCESS_TIMED_OUT, /* by either clock */
    PROCESS_OUTPUT_LIMIT,
    PROCESS_OVER_QUOTA,
    PROCESS_CANCELLED,    /* by the flag, or by process_kill */
    PROCESS_SETUP_FAILED, /* our fault: never becomes a grade */
};

struct process_result {
    enum process_end end;
    int code;                   /* exit status, signal or errno */
    struct text output, errors; /* stdout and stderr, when captured */
};

struct process;

/* Never NULL: a failure to start shows in process_finish. */
struct process *process_start(const struct process_request *request);

/* Waits until `descriptor` is ready for `events` (POLLIN or POLLOUT) or hung up, collecting output
 * and enforcing the limits meanwhile. False once the child has ended and it is still not ready. */
bool process_await(struct process *process, int descriptor, short events);
/* Move exactly `size` bytes over a socket to the child, waiting as process_await does. */
bool process_send(struct process *process, int socket, const void *bytes, size_t size);
bool process_receive(struct process *process, int socket, void *bytes, size_t size);

/* The stdout captured so far. The caller may add to it, as for a kernel's printf, or empty it. */
struct text *process_output(struct process *process);
/* Gives a long-lived child a new allowance of waiting time, and a new flag. */
void process_renew(struct process *process, unsigned wall_ms, const volatile sig_atomic_t *cancel);
/* Kills it unless it has ended. Its result then has that end, or PROCESS_CANCELLED. */
void process_stop(struct process *process, enum process_end why);
void process_kill(struct process *process);
bool process_is_asleep(const struct process *process);
void process_signal(const struct process *process, int number);
/* Waits for the end and frees `process`. */
void process_finish(struct process *process, struct process_result *result);

void process_run(const struct process_request *request, struct process_result *result);
void process_result_done(struct process_result *result);

/* The path of a program in PATH, or NULL. The caller frees it. */
char *process_find_program(const char *name);

#endif
