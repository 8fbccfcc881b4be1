/* When the front end dies, the kernel sends us SIGTERM. We then cancel the job as for Ctrl-C, which
 * ends our children and removes their temporary files, and leave. If we are killed too, their
 * lifelines end them (checker/process/lifeline.h). */
#include "checker/worker/serve.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/profile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SECONDS_TO_STOP = 20 };

/* Global, since the signal handler needs them. */
static int front_socket;
static volatile sig_atomic_t *cancelled;

static void stop_serving(int number)
{
    int saved = errno;
    *cancelled = number;
    shutdown(front_socket, SHUT_RD);
    alarm(SECONDS_TO_STOP);
    errno = saved;
}

static void catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        /* One that is ignored, as under nohup, stays so. */
        struct sigaction old;
        sigaction(numbers[i], NULL, &old);
        if (numbers[i] == SIGTERM || old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = stop_serving}, NULL);
    }
    signal(SIGALRM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void send_reply(struct worker_reply *reply)
{
    struct packet packet = {0};
    job_pack_reply(&packet, reply);
    packet_send(&packet, front_socket);
    packet_done(&packet);
}

/* Waits until the front end has acted, so that it has wiped its status line, say, before the
 * program prints again. */
static void send_event(struct worker_reply event)
{
    struct packet acknowledgement = {0};
    send_reply(&event);
    packet_await(&acknowledgement, front_socket);
    packet_done(&acknowledgement);
}

static void tell_of_timing(void *unused)
{
    (void)unused;
    send_event((struct worker_reply){.kind = WORKER_BEFORE_TIMING});
}

static void tell_of_progress(void *unused, const char *kernel, uint64_t blocks_done,
                             uint64_t blocks)
{
    (void)unused;
    send_event((struct worker_reply){
        .kind = WORKER_PROGRESS, .kernel = kernel, .blocks_done = blocks_done, .blocks = blocks});
}

static void answer(struct judge *judge, struct packet *packet)
{
    struct worker_job job;
    struct worker_reply reply = {.kind = WORKER_REPORT};
    const char *language = NULL;
    memset(&job, 0, sizeof job);
    job_pack(packet, &job, &language);
    if (strcmp(language, message_language()) != 0)
        message_set_language(language);
    switch (job.kind) {
    case WORKER_CHECK:
        job.check.cancel = cancelled;
        job.check.before_timing = tell_of_timing;
        if (!job.check.source_path)
            capture_expected(judge, &job.check, job.case_name, &reply.capture);
        else if (job.profile_card)
            profile_lesson(judge, &job.check, job.profile_card, &reply.capture.report);
        else if (job.captures)
            capture_case(judge, &job.check, job.case_name, &reply.capture);
        else
            judge_check(judge, &job.check, &reply.capture.report);
        break;
    case WORKER_RUN:
        job.run.cancel = cancelled;
        job.run.progress = tell_of_progress;
        if (job.profile_card)
            profile_program(judge, &job.run, job.profile_card, &reply.capture.report);
        else if (job.captures)
            capture_program(judge, &job.run, &reply.capture);
        else
            judge_run(judge, &job.run, &reply.capture.report);
        break;
    }
    send_reply(&reply);
    capture_done(&reply.capture);
}

void serve_jobs(const struct worker_options *options, pid_t front_end, int socket,
                volatile sig_atomic_t *cancel, const sigset_t *mask)
{
    front_socket = socket;
    cancelled = cancel;
    if (options->prepare)
        options->prepare();
    if (options->folder)
        setenv("TMPDIR", options->folder, 1);
    catch_stop_signals();
    pthread_sigmask(SIG_SETMASK, mask, NULL);

    struct judge *judge = judge_new();
    struct packet packet = {0};
    while (getppid() == front_end && packet_await(&packet, socket)) {
        answer(judge, &packet);
        packet_done(&packet);
    }
    packet_done(&packet);
    judge_free(judge);
    if (options->folder)
        folder_remove(options->folder);
    exit(EXIT_SUCCESS);
}
