/* One check in progress: what its cases share, and one case's run on one device. */
#ifndef CUTOR_JUDGE_CHECK_H
#define CUTOR_JUDGE_CHECK_H

#include "checker/base/text.h"
#include "checker/base/words.h"
#include "checker/judge/data.h"
#include "checker/remote/remote.h"
#include "checker/toolchain/build.h"

/* Nothing here changes while cases run, so their threads share it. */
struct check {
    const struct judge_request *request;
    const struct toolchain *toolchain;
    struct build simulated; /* PTX, or a program where a case has host code */
    struct build cubin, gpu_program;
    struct gpu *gpu;
    struct words reference_parameters; /* their names */
    char *reference;                   /* the path of its program, or NULL */
    char **symbols;                    /* by step number: the mangled name of a launch's kernel */
    unsigned *functions;               /* by step number: what the harness knows a call by */
    unsigned reference_functions[MOST_CASES]; /* the same for the reference, by case */
    char *validator;                          /* the path of its program, or NULL */
    struct words validator_parameters;
    unsigned validator_functions[MOST_CASES];
};

/* A change to a simulated run, to see what comes of it. A zeroed struct changes nothing. */
struct experiment {
    bool is_rerun; /* nobody reads its findings, so it keeps no journal */
    bool idle_kernels;
    bool marks_printers; /* see printers.h */
    struct remote_hooks hooks;
};

struct case_run {
    const struct check *check;
    const struct test_case *test;
    struct remote *simulator; /* which has loaded check->simulated; NULL on a GPU */
    struct image images[MOST_DATA];
    uint64_t addresses[MOST_DATA]; /* of the buffers, on the simulator or in the host program */
    struct capture *capture;       /* gets the journal and the buffers, or NULL */
    char *folder;                  /* in which its host code runs; NULL when it has none */
    struct finding_list findings;
    struct launch_list launches;
    struct text printed, stderr_text; /* to stdout and to stderr */
    struct experiment experiment;
    bool output_right;
    /* On the simulator, the lines of `stdout_has` were there only without the answer's own text. */
    bool has_mixed_lines;
    char *error; /* why our side could not go on, or NULL */
};

bool check_has_host_code(const struct check *check);
/* False with findings, or else an error. */
bool check_compile(struct check *check, enum build_kind kind, unsigned architecture,
                   struct build *build, struct finding_list *findings, char **error);
void check_done(struct check *check);

static inline void check_build_for_profile(const struct profiling *profiling,
                                           struct build_request *request)
{
    request->is_optimised = profiling->pass == PROFILE_TIME;
    if (request->is_optimised)
        request->architecture = (unsigned)profiling->card.architecture;
}

static inline bool check_is_profile(const struct check *check)
{
    return check->request->profiling.pass != PROFILE_NONE;
}

static inline bool check_cancelled(const struct check *check)
{
    return check->request->cancel && *check->request->cancel;
}

#endif
