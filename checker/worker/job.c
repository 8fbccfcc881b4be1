/* A job carries all that the judge needs. The worker uses nothing that it was forked with, so the
 * front end may reload or free its lessons at any time. */
#include "checker/worker/job.h"

#include "checker/judge/cases_pack.h"
#include "checker/report/report_pack.h"

static void pack_check(struct packet *packet, struct judge_request *request)
{
    packet_string(packet, &request->source_path);
    packet_strings(packet, &request->other_sources);
    packet_strings(packet, &request->include_folders);
    packet_strings(packet, &request->flags);
    handout_pack(packet, &request->handout);
    case_set_pack(packet, &request->cases);
    packet_string(packet, &request->reference_path);
    packet_string(packet, &request->solution_path);
    packet_string(packet, &request->timing_folder);
    PACKET_FIELD(packet, request->backend);
    packet_flag(packet, &request->sandboxed);
    packet_string(packet, &request->also_readable);
    packet_flag(packet, &request->limits_await_review);
    PACKET_FIELD(packet, request->threads);
}

static void pack_run(struct packet *packet, struct run_request *request)
{
    packet_string(packet, &request->source_path);
    packet_strings(packet, &request->other_sources);
    packet_strings(packet, &request->include_folders);
    packet_strings(packet, &request->defines);
    packet_string(packet, &request->linked_path);
    packet_strings(packet, &request->arguments);
    packet_flag(packet, &request->on_gpu);
    packet_flag(packet, &request->keeps_output);
    packet_flag(packet, &request->prints_to_stderr);
    PACKET_FIELD(packet, request->instructions);
    PACKET_FIELD(packet, request->memory_bytes);
    PACKET_FIELD(packet, request->cpu_seconds);
}

void job_pack(struct packet *packet, struct worker_job *job, const char **language)
{
    packet_string(packet, language);
    PACKET_FIELD(packet, job->kind);
    packet_flag(packet, &job->captures);
    packet_string(packet, &job->case_name);
    packet_string(packet, &job->profile_card);
    if (job->kind == WORKER_CHECK)
        pack_check(packet, &job->check);
    else
        pack_run(packet, &job->run);
}

void job_pack_reply(struct packet *packet, struct worker_reply *reply)
{
    PACKET_FIELD(packet, reply->kind);
    if (reply->kind == WORKER_REPORT) {
        report_pack(packet, &reply->capture.report);
        capture_pack(packet, &reply->capture);
    }
    packet_string(packet, &reply->kernel);
    PACKET_FIELD(packet, reply->blocks_done);
    PACKET_FIELD(packet, reply->blocks);
}
