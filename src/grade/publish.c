/* The summary is written last, since it reports on everything else. Shards take turns, so the last
 * to finish writes what all of them found. */
#include "src/grade/publish.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "src/grade/class_file.h"
#include "src/grade/feedback.h"
#include "src/grade/feedback_zip.h"
#include "src/grade/grades.h"
#include "src/grade/gradescope.h"
#include "src/grade/regrade.h"
#include "src/grade/shards.h"
#include "src/grade/similar.h"
#include "src/grade/standing.h"
#include "src/grade/store.h"
#include "src/grade/summary.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

struct publication {
    struct grading *grading;
    int lock;
    struct outputs outputs;
    struct summary *summary;
    struct gradebook *book; /* NULL unless one is to be written */
    cJSON *totals;
    char *missing_shards; /* "" when every student is judged */
    char *refusal;        /* why the run fails although its files could be written, or NULL */
};

/* finish follows either way. */
static char *begin(struct publication *run, struct grading *grading)
{
    char *path = path_join(grading->work, "lock");
    *run = (struct publication){.grading = grading,
                                .lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
    char *error = run->lock < 0 ? store_cannot_write(path) : NULL;
    free(path);
    if (error)
        return error;
    flock(run->lock, LOCK_EX);
    return outputs_open(&run->outputs, grading);
}

static void finish(struct publication *run)
{
    outputs_done(&run->outputs);
    if (run->lock >= 0)
        close(run->lock);
}

/* The first of two errors. */
static char *first_of(char *error, char *later)
{
    if (!error)
        return later;
    free(later);
    return error;
}

static char *write_students(struct publication *run)
{
    const struct grading *grading = run->grading;
    struct grades grades;
    char *error = grades_open(&grades, grading);
    if (error)
        return error;
    cJSON *similar = cJSON_CreateArray();
    if (!*run->missing_shards)
        error = similar_write(grading, &run->outputs, similar, summary_links(run->summary));
    for (size_t i = 0; i < grading->student_count; i++) {
        const struct student *student = &grading->students[i];
        /* Another shard's students are left to it, until it is done. */
        if (grading->options->shard && grading->shard_missing[student->submission->shard])
            continue;
        struct scorecard card;
        scorecard_init(&card, grading, student);
        grades_add(&grades, &card);
        summary_add(run->summary, &card);
        regrade_compare(&run->outputs, run->totals, &card);
        if (run->book)
            gradebook_add(run->book, &run->outputs, &card);
        if (!error)
            error = feedback_write(grading, &run->outputs, &card);
        if (!error && grading->options->results)
            error = gradescope_write_results(grading, &card);
        scorecard_done(&card);
    }
    error = first_of(error, grades_close(&grades, similar, &run->outputs));
    cJSON_Delete(similar);
    return error;
}

/* What only a whole class has. */
static char *write_class(struct publication *run)
{
    char *error = feedback_zip_write(run->grading, &run->outputs);
    return error ? error : class_file_save(run->grading);
}

/* All but the summary. While shards are missing, their students' feedback is not stale. */
static char *write_files(struct publication *run)
{
    bool is_whole = !*run->missing_shards;
    char *error = write_students(run);
    if (is_whole)
        regrade_find_gone(&run->outputs, run->totals);
    if (!error && is_whole && run->grading->student_count && !run->grading->options->results)
        error = write_class(run);
    if (!error && run->book)
        error = gradebook_write(run->book, &run->outputs);
    if (!error)
        error = outputs_reserve(&run->outputs, SUMMARY_TEXT_PATH);
    if (!error)
        error = outputs_reserve(&run->outputs, SUMMARY_PAGE_PATH);
    if (!error)
        error = outputs_move_stale(&run->outputs, is_whole ? "" : GRADEBOOK_STEM);
    return error;
}

/* A paragraph that ends both the summary and the console's output. */
static char *describe_ending(struct publication *run)
{
    const struct grade_options *options = run->grading->options;
    char *filled = run->book ? gradebook_describe(run->book) : xstrdup("");
    if (!*run->missing_shards)
        return filled;
    char *shards = message(options->slurm ? "grade.shards-lost" : "grade.shards-to-come", "shards",
                           run->missing_shards, "total", MESSAGE_NUMBER(run->grading->shard_count),
                           "path", options->out, NULL);
    if (options->slurm) {
        run->refusal = first_of(run->refusal, shards);
        return filled;
    }
    char *both = xasprintf("%s%s%s", filled, *filled ? "\n" : "", shards);
    free(shards);
    free(filled);
    return both;
}

static void tell(const struct publication *run, const char *ending, struct styled *out)
{
    const struct grading *grading = run->grading;
    summary_in_brief(run->summary, out);
    styled_gap(out);
    styled_say(out, 0, ROLE_PLAIN,
               message("grade.judged", "judged", MESSAGE_NUMBER(grading->judged_now), "total",
                       MESSAGE_NUMBER(grading->job_count), NULL));
    styled_say(out, 0, ROLE_PLAIN, message("grade.written", "path", grading->options->out, NULL));
    if (*ending) {
        styled_gap(out);
        styled_paragraph(out, 0, ROLE_PLAIN, ending);
    }
}

static char *write_summary(struct publication *run, struct styled *out)
{
    char *ending = describe_ending(run);
    char *closing = xasprintf("%s%s%s", ending, *ending && run->refusal ? "\n" : "",
                              run->refusal ? run->refusal : "");
    char *error = summary_write(run->summary, closing);
    if (!error)
        tell(run, ending, out);
    free(closing);
    free(ending);
    return error;
}

/* For a run that shows no summary, and may have moved files all the same. */
static void tell_notices(const struct publication *run, struct styled *out)
{
    summary_add_notices(&run->outputs.notices, out, true);
}

static char *write_all(struct publication *run, struct gradebook *book, struct styled *out)
{
    struct grading *grading = run->grading;
    if (!grading->student_count)
        run->refusal = message("grade.no-students", "path", grading->options->path, NULL);
    else if (book)
        run->refusal = gradebook_check_class(book, grading);
    if (book)
        gradebook_update_ledger(book, &run->outputs);
    run->book = run->refusal ? NULL : book;
    char *error = write_files(run);
    if (!error)
        error = write_summary(run, out);
    if (error)
        tell_notices(run, out);
    /* The instructor will run a failed or partial run again, and should see its changes then. */
    if (!error && !run->refusal && !*run->missing_shards)
        regrade_remember(&run->outputs, run->totals);
    return first_of(first_of(error, ledger_save(&run->outputs.ledger)), run->refusal);
}

char *publish_grades(struct grading *grading, struct gradebook *book, struct styled *out)
{
    struct publication run;
    char *error = begin(&run, grading);
    if (!error)
        error = regrade_check_class(&run.outputs, grading);
    /* Once more under the lock, as another shard may have brought new rules since we began. */
    if (!error)
        error = standing_settle(grading, &run.outputs.notices, true);
    if (!error) {
        run.missing_shards = shards_find_missing(grading);
        run.summary = summary_new(grading, &run.outputs);
        run.totals = cJSON_CreateObject();
        error = write_all(&run, book, out);
        cJSON_Delete(run.totals);
        summary_free(run.summary);
        free(run.missing_shards);
    }
    finish(&run);
    return error;
}

void publish_withdraw_gradebook(struct grading *grading, struct styled *out)
{
    struct publication run;
    grading->work = path_join(grading->options->out, STORE_FOLDER);
    if (!folder_exists(grading->work))
        return;
    char *error = begin(&run, grading);
    if (!error)
        error = outputs_move_stale(&run.outputs, GRADEBOOK_STEM);
    if (!error)
        error = ledger_save(&run.outputs.ledger);
    tell_notices(&run, out);
    if (error)
        styled_say(out, 0, ROLE_ERROR, error);
    finish(&run);
}
