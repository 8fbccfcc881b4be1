/* A run that is no check of the learner's file: a card's demo, the model answer, a profile, or the
 * reference that gives a case's expected values. It has a worker of
 * its own, so it neither waits for a check nor cancels one. */
#ifndef CUTOR_TUI_BACKGROUND_JOB_H
#define CUTOR_TUI_BACKGROUND_JOB_H

#include "checker/worker/worker.h"
#include "src/picture/scene.h"

struct test_case;

struct background_job {
    struct worker *worker;
    const struct case_set *cases; /* of the run under way or done; NULL: none */
    const struct lesson *lesson;
    char *source;
    const struct test_case *test; /* whose expected values are under way or done; NULL: none */
    const char *profiled;         /* the path whose profile is under way or done; NULL: none */
    bool is_done;
    struct capture capture;
    struct scene scene; /* its report is NULL until the run is done */
};

/* Each gives the result, or NULL until there is one. The first call starts the run. */
struct scene *background_job_result(struct background_job *job, const struct lesson *lesson,
                                    const struct judge_request *request);
const struct capture *background_job_expected(struct background_job *job,
                                              const struct lesson *lesson,
                                              const struct test_case *test);
/* `path` tells this job from others, by its address. */
struct report *background_job_profile(struct background_job *job, const char *path,
                                      struct worker_job run);
void background_job_poll(struct background_job *job);
void background_job_forget(struct background_job *job);

#endif
