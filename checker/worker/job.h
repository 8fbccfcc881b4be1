/* What a front end and its worker say to each other. The front end sends a job. The worker sends
 * any number of events, each of which is acknowledged with an empty packet, and then the report.
 *
 * A new member of a request needs one line in job.c, and one of the report a line in
 * checker/report/report_pack.c. A new kind of job also needs a case in serve.c. */
#ifndef CUTOR_WORKER_JOB_H
#define CUTOR_WORKER_JOB_H

#include "checker/base/packet.h"
#include "checker/judge/capture.h"

enum worker_job_kind { WORKER_CHECK, WORKER_RUN };

/* A request's functions and its `cancel` stay in the front end. The worker has its own, and an
 * event tells the front end when to call one. */
struct worker_job {
    enum worker_job_kind kind;
    bool captures;            /* it is for the debugger, as in checker/judge/capture.h */
    const char *case_name;    /* to capture; may be NULL. With no source, as capture_expected */
    const char *profile_card; /* makes the job a profile for this card; may be NULL */
    union {
        struct judge_request check;
        struct run_request run;
    };
};

enum worker_reply_kind { WORKER_REPORT, WORKER_BEFORE_TIMING, WORKER_PROGRESS };

struct worker_reply {
    enum worker_reply_kind kind;
    struct capture capture; /* its own; of most jobs, only the report */
    const char *kernel;
    uint64_t blocks_done, blocks;
};

/* Both write or read, as checker/base/packet.h explains. A job brings its language along. */
void job_pack(struct packet *packet, struct worker_job *job, const char **language);
void job_pack_reply(struct packet *packet, struct worker_reply *reply);

#endif
