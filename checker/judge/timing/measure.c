/* Picks a size, builds the contenders and runs the stopwatch on each case. When the card turns out
 * to have less memory free than it seemed, it starts again at half the size. */
#include "checker/judge/timing/measure.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/gpu/gpu.h"
#include "checker/judge/timing/contenders.h"
#include "checker/judge/timing/plan.h"
#include "checker/toolchain/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PRINT_LIMIT = 4 << 20 };

enum { TIME_LIMIT_SECONDS = 60, MOST_TRIES = 4 };

struct trial {
    const struct check *check;
    struct contenders contenders;
    struct timing *timing;
    bool lacks_memory;
};

static void start_stopwatch(const struct trial *trial, const char *folder,
                            struct process_result *result)
{
    struct words arguments = {0};
    struct words environment = {0};
    words_add(&arguments, trial->contenders.stopwatch.path);
    for (size_t i = 0; i < trial->contenders.count; i++)
        words_add(&arguments, trial->contenders.items[i].library.path);
    gpu_add_environment(&environment);
    gpu_make_way(trial->check->gpu);
    process_run(&(struct process_request){.arguments = words_list(&arguments),
                                          .environment = words_list(&environment),
                                          .folder = folder,
                                          .limits = {.wall_ms = TIME_LIMIT_SECONDS * 1000,
                                                     .output_bytes = PRINT_LIMIT},
                                          .cancel = trial->check->request->cancel},
                result);
    words_done(&environment);
    words_done(&arguments);
}

static char *explain_silence(const struct process_result *result)
{
    if (result->end == PROCESS_TIMED_OUT)
        return message("timing.too-slow", "seconds", MESSAGE_NUMBER(TIME_LIMIT_SECONDS), NULL);
    if (result->end == PROCESS_SETUP_FAILED)
        return message("timing.failed", "reason", strerror(result->code), NULL);
    return message(result->end == PROCESS_OUTPUT_LIMIT ? "timing.prints" : "timing.died", NULL);
}

/* Like the functions below, gives NULL or a sentence on what went wrong. */
static char *run_stopwatch(const struct trial *trial, const struct stopwatch_question *question,
                           struct stopwatch_answer *answer)
{
    char *problem = NULL;
    char *folder = folder_make_temporary();
    if (folder && scratch_write(folder, CALLS_QUESTION, question, sizeof(*question))) {
        struct process_result result;
        size_t length = 0;
        start_stopwatch(trial, folder, &result);
        char *bytes = scratch_read(folder, CALLS_ANSWER, &length);
        if (bytes && length == sizeof(*answer))
            memcpy(answer, bytes, length);
        else
            problem = explain_silence(&result);
        answer->error[sizeof(answer->error) - 1] = '\0';
        process_result_done(&result);
        free(bytes);
    } else {
        problem = message("timing.failed", "reason", strerror(errno), NULL);
    }
    if (folder)
        folder_remove(folder);
    free(folder);
    return problem;
}

static char *explain_end(struct trial *trial, const struct stopwatch_answer *answer,
                         const struct test_case *test)
{
    trial->lacks_memory = answer->end == STOPWATCH_NO_MEMORY;
    if (trial->lacks_memory)
        return message("timing.no-room", NULL);
    if (answer->contender >= trial->contenders.count)
        return message("timing.failed", "reason", answer->error, NULL);
    return message(answer->end == STOPWATCH_DIFFERS ? "timing.differs" : "timing.faulted", "file",
                   path_name(trial->contenders.items[answer->contender].source_path), "trusted",
                   path_name(trial->contenders.items[0].source_path), "case", test->name, "reason",
                   answer->error, NULL);
}

static char *time_case(struct trial *trial, const struct test_case *test,
                       const struct stopwatch_question *question)
{
    struct stopwatch_answer answer = {0};
    char *problem = run_stopwatch(trial, question, &answer);
    if (problem)
        return problem;
    if (answer.end != STOPWATCH_FINISHED)
        return explain_end(trial, &answer, test);

    struct timing_case *timed = APPEND(trial->timing->cases, trial->timing->count);
    timed->name = xstrdup(test->name);
    timed->bytes = timing_case_bytes(test);
    bool is_sound = stopwatch_summarise(answer.copy, &timed->figures[TIMING_COPY]);
    for (size_t i = 0; i < trial->contenders.count; i++) {
        enum timing_role role = trial->contenders.items[i].role;
        timed->figures[role].label = xstrdup(trial->check->request->cases->timing->labels[role]);
        is_sound &= stopwatch_summarise(answer.contenders[i], &timed->figures[role]);
    }
    return is_sound ? NULL : message("timing.died", NULL);
}

static char *time_cases(struct trial *trial, const struct case_set *set, unsigned architecture)
{
    struct harness_functions functions = {0};
    struct stopwatch_question *questions = xcalloc(set->count, sizeof(*questions));
    for (size_t i = 0; i < set->count; i++)
        stopwatch_ask(&set->cases[i], &functions, &questions[i]);
    char *problem = contenders_build(trial->check, &functions, architecture, &trial->contenders);
    for (size_t i = 0; i < set->count && !problem; i++)
        problem = time_case(trial, &set->cases[i], &questions[i]);
    contenders_done(&trial->contenders);
    words_done(&functions.statements);
    free(questions);
    return problem;
}

void timing_measure(const struct check *check, struct timing *timing)
{
    const struct timing_plan *plan = check->request->cases->timing;
    struct gpu_info card;
    char *why = gpu_start(check->gpu, false);
    if (why || gpu_wait(check->gpu, &card, &why) != GPU_READY) {
        free(why);
        return;
    }
    *timing =
        (struct timing){.device = xstrdup(card.name), .size = plan->size, .full_size = plan->size};
    struct arena arena = {0};
    for (int tries = 1;; tries++) {
        struct trial trial = {.check = check, .timing = timing};
        const struct case_set *set =
            timing_plan_fit(plan, card.memory_bytes, &timing->size, &arena);
        timing->problem =
            set ? time_cases(&trial, set, card.architecture) : message("timing.no-room", NULL);
        if (timing->problem)
            timing_drop_cases(timing);
        if (!trial.lacks_memory || tries == MOST_TRIES)
            break;
        free(timing->problem);
        timing->size /= 2;
    }
    arena_done(&arena);
}
