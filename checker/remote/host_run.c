/* We start the program and hold it to its limits, but we are not in the path of its calls: it and
 * the simulator each get one end of a socket. So neither needs the right to start a process. */
#include "checker/remote/host_run.h"

#include "checker/remote/protocol.h"
#include "checker/runtime/exit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

/* The stand-in's own timer comes first, and can tell the line. */
enum { SPARE_CPU_SECONDS = 2 };

/* Ctrl-C reaches a child that shares our terminal too, and `| head` ends one by SIGPIPE. */
static void excuse_interruption(const struct host_run *run, struct process_result *result)
{
    bool lost_reader =
        run->process.pass_through && result->end == PROCESS_SIGNALLED && result->code == SIGPIPE;
    if (lost_reader || (run->process.cancel && *run->process.cancel))
        result->end = PROCESS_CANCELLED;
}

/* Closes `program_socket`. */
static void run_served(const struct host_run *run, int program_socket, const int for_server[],
                       struct host_result *result)
{
    struct remote_serving serving = {.limits = run->process.limits,
                                     .launch_limit = run->launch_limit,
                                     .repeat_budget = run->repeat_budget,
                                     .shortage = run->shortage};
    struct process_request request = run->process;
    int for_program[] = {program_socket, for_server[REMOTE_SHARED_MEMORY]};
    request.descriptors = for_program;
    request.descriptor_count = 2;
    request.limits.wall_ms = 0; /* remote_serve keeps that limit */
    if (request.limits.cpu_seconds)
        request.limits.cpu_seconds += SPARE_CPU_SECONDS;
    remote_connect(run->remote, serving, for_server);
    struct process *program = process_start(&request);
    close(program_socket);
    unsigned allowed_ms = serving.limits.wall_ms;
    unsigned waited_ms =
        remote_serve(run->remote, program, for_server[REMOTE_PROGRAM_SOCKET], &serving.limits);

    /* A stand-in that is still asking now sees the end of the stream, and leaves. */
    shutdown(for_server[REMOTE_PROGRAM_SOCKET], SHUT_RDWR);
    if (remote_failure(run->remote))
        process_kill(program);
    if (allowed_ms)
        process_renew(program, allowed_ms > waited_ms ? allowed_ms - waited_ms : 1, request.cancel);
    process_finish(program, &result->process);
    excuse_interruption(run, &result->process);
    struct server_outcome outcome = remote_conclude(run->remote, &result->process);
    if (outcome.cancelled)
        result->process.end = PROCESS_CANCELLED;
    result->used_timing = outcome.used_timing;
}

void host_run(const struct host_run *run, struct finding_list *findings, struct host_result *result)
{
    *result = (struct host_result){0};
    if (!run->remote) {
        process_run(&run->process, &result->process);
        excuse_interruption(run, &result->process);
        exit_explain_status(&run->process.limits, &result->process, findings, 0);
        return;
    }
    int executable = open(run->program->path, O_RDONLY | O_CLOEXEC);
    int memory = executable >= 0 ? server_make_memory() : -1;
    int ends[2];
    if (memory >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        int for_server[] = {[REMOTE_PROGRAM_SOCKET] = ends[0],
                            [REMOTE_SHARED_MEMORY] = memory,
                            [REMOTE_EXECUTABLE] = executable};
        run_served(run, ends[1], for_server, result);
        close(ends[0]);
    } else {
        result->process = (struct process_result){.end = PROCESS_SETUP_FAILED, .code = errno};
    }
    if (memory >= 0)
        close(memory);
    if (executable >= 0)
        close(executable);
}
