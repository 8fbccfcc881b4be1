/* Source and cases in, report out. Every front end judges through here. */
#ifndef CUTOR_JUDGE_JUDGE_H
#define CUTOR_JUDGE_JUDGE_H

#include "checker/base/arena.h"
#include "checker/base/text.h"
#include "checker/judge/overlay.h"
#include "checker/profile/profiler.h"
#include "checker/reader/reader.h"
#include "checker/report/report.h"

#include <signal.h>

enum backend { BACKEND_AUTO, BACKEND_SIM, BACKEND_GPU };

/* The `cases` and `require` of an exercise, checked and ready to run. */
struct case_set;
struct capture;
struct journal;
struct toolchain;

/* Where the files that cases name are found. Both paths are absolute. */
struct case_folders {
    const char *course; /* no link may lead out of it */
    const char *data;
    bool lacks_outputs; /* the expected files are about to be recorded, and need not exist */
};

/* It lives in the reader's arena and keeps no pointer into the JSON. NULL after an error. */
struct case_set *case_set_parse(struct reader *reader, const cJSON *exercise,
                                const struct case_folders *folders);
struct case_set *case_set_parse_one(struct reader *reader, const cJSON *only_case);
bool case_set_needs_reference(const struct case_set *cases); /* the file, for either function */
/* An exercise with a `timing` needs the first of these files, and may need the second. */
#define JUDGE_NAIVE_FILE "naive.cu"
#define JUDGE_BASELINE_FILE "baseline.cu"
bool case_set_is_timed(const struct case_set *cases);
bool case_set_needs_baseline(const struct case_set *cases);

/* For a caller that wants to see what the only case of a request does. No worker is given one. */
struct case_recording {
    const char *folder;  /* host code runs here, and nothing in it is added or removed */
    struct text printed; /* gets its stdout */
};

/* checker/worker/job.c sends the members of both requests to the worker. */
struct judge_request {
    const char *source_path; /* the file under test; of a handout, its first answer file */
    /* These lists end with NULL, and may be NULL. */
    const char *const *other_sources; /* paths of the program's other .cu, .cpp and .c files */
    const char *const *include_folders;
    const char *const *flags; /* the lesson's, each of which flags_accept has accepted */
    /* With a handout, the judge lays the answer over it and fills the first two lists itself. */
    struct handout handout;
    const struct case_set *cases;
    const char *reference_path; /* NULL when the lesson has none */
    const char *solution_path;  /* the cases' budgets grow with what it needs; may be NULL */
    const uint64_t *budgets;    /* by case, in place of the default budgets; may be NULL */
    /* Holds the files that a pass on a GPU is timed against. NULL, or `sandboxed`: it is not. */
    const char *timing_folder;
    /* Called once the verdict is a pass for good, and only the timing is left. May be NULL. */
    void (*before_timing)(void *self);
    void *self;
    enum backend backend;
    /* For a stranger's code: the compiler sees only the sources' folders and the include folders,
     * which must hold nothing else that is secret. */
    bool sandboxed;
    const char *also_readable; /* one more folder for the sandboxed compiler; may be NULL */
    /* For a grade: a case that meets a limit of the simulator's own gets `error`, not `fail`. */
    bool limits_await_review;
    struct case_recording *recording; /* or NULL */
    struct capture *capture;          /* set by capture_case; else NULL */
    struct profiling profiling;       /* set by profile_lesson */
    unsigned threads;                 /* for simulating cases side by side; 0: one for each core */
    const volatile sig_atomic_t *cancel; /* may be NULL; once set, the verdict is `error` */
};

enum { RUN_DEFAULT_CPU_SECONDS = 20 };

/* A whole program, run once as its author would run it: on our own three streams, with no cases.
 * Lists end with NULL, and may be NULL. */
struct run_request {
    const char *source_path;
    const char *const *other_sources; /* paths of the program's other .cu, .cpp and .c files */
    const char *const *include_folders, *const *defines; /* the user's -I and -D */
    /* A program that `cutor nvcc` has built, to run in place of the sources; may be NULL. */
    const char *linked_path;
    const char *const *arguments;
    bool on_gpu;
    bool keeps_output;       /* in the report, in place of our streams; its input is then empty */
    bool prints_to_stderr;   /* so that our own stdout can carry something else */
    struct journal *journal; /* set by capture_program; else NULL */
    struct profiling profiling;          /* set by profile_program */
    uint64_t instructions, memory_bytes; /* limits of the simulator */
    unsigned cpu_seconds;                /* of host code; 0: any number */
    /* Called many times a second during a long launch, and then once with `kernel` NULL, before
     * the program goes on. May be NULL. */
    void (*progress)(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks);
    void *self;
    const volatile sig_atomic_t *cancel; /* may be NULL; once set, the verdict is `error` */
};

/* Holds what is worth keeping between checks: the compiler found, and a warm GPU.
 * One thread uses it at a time. */
struct judge;

/* The simulator and the GPU's driver run in this program, started again. So the main of any program
 * that judges begins with this, which returns only when we are neither of them. */
void judge_serve_if_child(int argument_count, char **arguments);

struct judge *judge_new(void);
/* Both overwrite `report`, which comes back concluded. */
void judge_check(struct judge *judge, const struct judge_request *request, struct report *report);
void judge_run(struct judge *judge, const struct run_request *request, struct report *report);
/* NULL, with `error` set, when there is no compiler. It lasts as long as the judge. */
const struct toolchain *judge_toolchain(struct judge *judge, char **error);
void judge_free(struct judge *judge);

#endif
