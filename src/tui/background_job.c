/* Screens ask for the result each time they are drawn, so one that was forgotten is run again. */
#include "src/tui/background_job.h"

#include "checker/judge/cases.h"
#include "src/view/excerpt.h"

#include <stdlib.h>

struct scene *background_job_result(struct background_job *job, const struct lesson *lesson,
                                    const struct judge_request *request)
{
    if (job->cases != request->cases) {
        background_job_forget(job);
        job->cases = request->cases;
        job->lesson = lesson;
        job->source = excerpt_read(request->source_path);
        worker_submit_check(job->worker, request);
    }
    return job->scene.report ? &job->scene : NULL;
}

const struct capture *background_job_expected(struct background_job *job,
                                              const struct lesson *lesson,
                                              const struct test_case *test)
{
    if (job->test != test) {
        background_job_forget(job);
        job->test = test;
        worker_submit(job->worker,
                      &(struct worker_job){WORKER_CHECK, .captures = true, .case_name = test->name,
                                           .check = lesson_request(lesson, NULL, BACKEND_SIM)});
    }
    return job->is_done ? &job->capture : NULL;
}

struct report *background_job_profile(struct background_job *job, const char *path,
                                      struct worker_job run)
{
    if (job->profiled != path) {
        background_job_forget(job);
        job->profiled = path;
        run.profile_card = CARD_DATA_DEFAULT;
        worker_submit(job->worker, &run);
    }
    return job->is_done ? &job->capture.report : NULL;
}

void background_job_poll(struct background_job *job)
{
    struct capture capture;
    if (!worker_poll_capture(job->worker, &capture))
        return;
    job->capture = capture;
    job->is_done = true;
    if (job->cases)
        scene_init(&job->scene, &job->capture.report, job->source, job->lesson);
}

void background_job_forget(struct background_job *job)
{
    worker_cancel(job->worker);
    scene_done(&job->scene);
    capture_done(&job->capture);
    free(job->source);
    *job = (struct background_job){.worker = job->worker};
}
