/* Every run does the same steps, and the store lets it skip what was judged before. That one rule
 * gives resuming, regrading, and the merging of shards. */
#include "src/grade/grade.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/gpu/gpu.h"
#include "checker/judge/reference.h"
#include "checker/process/sandbox.h"
#include "src/grade/feedback_zip.h"
#include "src/grade/gradebook.h"
#include "src/grade/gradescope.h"
#include "src/grade/intake.h"
#include "src/grade/match.h"
#include "src/grade/one_student.h"
#include "src/grade/publish.h"
#include "src/grade/record.h"
#include "src/grade/roster.h"
#include "src/grade/self_test.h"
#include "src/grade/shards.h"
#include "src/grade/slurm.h"
#include "src/grade/standing.h"
#include "src/grade/store.h"

#include <stdlib.h>

static char *check_sandbox(const struct grade_options *options, const struct toolchain *toolchain)
{
    const char *secrets[] = {options->course->folder, options->path, options->out};
    if (!options->slurm && !sandbox_probe(&(struct sandbox_support){0}))
        return message("grade.no-sandbox", NULL);
    for (size_t i = 0; i < COUNT(secrets); i++) {
        if (sandbox_exposes(secrets[i], options->backend != BACKEND_SIM))
            return message("grade.exposed", "path", secrets[i], NULL);
        if (parts_expose(&toolchain->parts, secrets[i]))
            return message("grade.among-headers", "path", secrets[i], NULL);
    }
    return NULL;
}

/* With Slurm, it is the nodes that need the sandbox and the GPU. */
/* A solution would show that a reference gets its data in the wrong order. Nothing else can. */
static char *check_order_of_data(const struct grade_options *options,
                                 const struct toolchain *toolchain)
{
    for (size_t i = 0; i < options->lesson_count; i++) {
        const struct lesson *lesson = options->lessons[i];
        if (!lesson->solution_path &&
            reference_order_may_be_lost(toolchain, lesson->reference_path, lesson->cases))
            return message("self-test.sorted-keys", "lesson", lesson->id, "file",
                           lesson->reference_path, NULL);
    }
    return NULL;
}

static char *check_machine(const struct grade_options *options, const struct toolchain *toolchain)
{
    char *why = NULL;
    char *error = options->sandboxed ? check_sandbox(options, toolchain) : NULL;
    if (!error && options->backend == BACKEND_GPU && !options->slurm &&
        gpu_probe(&(struct gpu_info){0}, &why) != GPU_READY)
        error = message("judge.gpu-needed", "reason", why, NULL);
    free(why);
    return error;
}

static char *read_class(struct grading *grading)
{
    char *error = store_open(grading);
    struct toolchain *toolchain = error ? NULL : toolchain_find(&error);
    if (toolchain)
        error = check_machine(grading->options, toolchain);
    if (toolchain && !error)
        error = check_order_of_data(grading->options, toolchain);
    if (toolchain && !error)
        record_make(grading, toolchain);
    toolchain_free(toolchain);
    if (!error)
        error = intake_read(grading);
    if (!error)
        error = roster_build(grading);
    if (error)
        return error;
    match_answers(grading);
    feedback_zip_name_entries(grading);
    if (*grading->options->students)
        error = one_student_join_class(grading);
    if (!error)
        shards_assign(grading);
    return error;
}

/* So that a mistake shows before the judging. A run that writes no grades remembers its rules here,
 * for the run that does. */
static char *check_term(struct grading *grading, struct gradebook *book)
{
    struct notices unused = {0};
    if (book)
        gradebook_find_rows(book, grading);
    const struct grade_options *options = grading->options;
    bool has_rules = *options->due || *options->late_penalty || *options->adjust;
    char *error = has_rules || !options->judge_only
                      ? standing_settle(grading, &unused, options->judge_only)
                      : NULL;
    notices_done(&unused);
    return error;
}

static char *judge_class(struct grading *grading)
{
    struct job_list pending = shards_pending(grading);
    char *error = pending.count ? self_test_before_grading(grading, &pending) : NULL;
    if (!error && pending.count && !*grading->options->cancel)
        error = grading->options->slurm ? slurm_run(grading, pending.count)
                                        : workers_run(grading, &pending);
    free(pending.items);
    return error;
}

static void grading_done(struct grading *grading)
{
    for (size_t i = 0; i < grading->submission_count; i++)
        free(grading->submissions[i]->inputs);
    free(grading->submissions);
    free(grading->students);
    free(grading->inputs);
    free(grading->download);
    free(grading->jobs);
    cJSON_Delete(grading->given_adjustments);
    free(grading->work);
    cJSON_Delete(grading->record);
    arena_done(&grading->arena);
}

char *grade_class(const struct grade_options *options, struct styled *out)
{
    struct grading grading = {.options = options};
    char *error = outputs_check(options);
    struct gradebook *book = NULL;
    if (!error)
        error = term_read_options(&grading);
    if (!error && options->gradebook && !(book = gradebook_open(options, &error)))
        publish_withdraw_gradebook(&grading, out);
    if (!error && options->results)
        error = gradescope_write_ungraded(options, message_text("feedback.unfinished"));
    if (!error)
        error = read_class(&grading);
    if (!error)
        error = check_term(&grading, book);
    if (!error)
        error = judge_class(&grading);
    if (!error && *options->cancel)
        error = message("grade.interrupted", NULL);
    if (!error && !options->judge_only)
        error = publish_grades(&grading, book, out);
    gradebook_free(book);
    grading_done(&grading);
    return error;
}
