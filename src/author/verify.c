/* Threads with a judge each take the trials in turn, while the caller tells of them in order. */
#include "src/author/verify.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/author/answers.h"
#include "src/course/handout.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static void plan_answers(struct trial_list *trials, const struct lesson *lesson,
                         enum answer_kind kind, struct problem_list *problems)
{
    char **names = folder_list(lesson->kernels_path);
    for (char **name = names; name && *name; name++) {
        struct trial trial = {.lesson = lesson,
                              .role = kind == ANSWER_RIGHT ? TRIAL_RIGHT : TRIAL_WRONG};
        char *path = path_join(lesson->kernels_path, *name);
        if (answer_kind_in(lesson, *name) == kind &&
            (kind == ANSWER_RIGHT || answer_expectation(lesson, path, &trial.expected, problems))) {
            trial.path = handout_main_path(lesson, path);
            *APPEND(trials->items, trials->count) = trial;
        }
        free(path);
    }
    folder_list_free(names);
}

static struct trial *add_trial(struct trial_list *trials, const struct lesson *lesson,
                               enum trial_role role, char *path)
{
    struct trial *trial = APPEND(trials->items, trials->count);
    *trial = (struct trial){.lesson = lesson, .role = role, .path = path};
    return trial;
}

void verify_plan(struct trial_list *trials, const struct lesson *lesson,
                 struct problem_list *problems)
{
    const char *kernels = lesson->kernels_path;
    add_trial(trials, lesson, TRIAL_STARTER, xstrdup(lesson->starter_path));
    if (!lesson->solution_path) {
        char *path = answer_solution_place(lesson);
        problem_add(problems, SEVERITY_ERROR, lesson->path, (struct json_position){0}, "",
                    message("author.no-solution", "file", path, NULL));
        free(path);
    }
    plan_answers(trials, lesson, ANSWER_RIGHT, problems);
    plan_answers(trials, lesson, ANSWER_WRONG, problems);
    if (case_set_is_timed(lesson->cases))
        add_trial(trials, lesson, TRIAL_NAIVE, path_join(kernels, JUDGE_NAIVE_FILE));
    if (case_set_needs_baseline(lesson->cases))
        add_trial(trials, lesson, TRIAL_BASELINE, path_join(kernels, JUDGE_BASELINE_FILE));
    for (size_t i = 0; i < lesson->card_count; i++) {
        const struct demo *demo = lesson->cards[i].demo;
        if (demo)
            add_trial(trials, lesson, TRIAL_DEMO, xstrdup(demo->source_path))->card = i;
    }
}

static bool has_error_of_kind(const struct finding_list *findings, enum finding_kind kind)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == kind && findings->items[i].severity == SEVERITY_ERROR)
            return true;
    return false;
}

/* What an answer is timed against. It must be right, but may be too costly to pass. */
static bool is_rival(const struct trial *trial)
{
    return trial->role == TRIAL_NAIVE || trial->role == TRIAL_BASELINE;
}

/* A baseline may keep its scratch memory from call to call, so that the timing is fair to it. */
static bool breaks_only_requirements(const struct finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind != FINDING_REQUIREMENT &&
            findings->items[i].kind != FINDING_LEAK)
            return false;
    return true;
}

/* A baseline runs only on a GPU, so it may use what the simulator lacks. */
static bool is_beyond_simulator(const struct trial *trial)
{
    return trial->role == TRIAL_BASELINE && !trial->report.error &&
           finding_list_has_kind(&trial->report.findings, FINDING_UNSUPPORTED);
}

/* A handout is taken as it stands, so a warning about one of the staff's files does not count. */
static bool has_own_findings(const struct trial *trial)
{
    const struct handout *handout = &trial->lesson->handout;
    for (size_t i = 0; i < trial->report.findings.count; i++) {
        const char *file = trial->report.findings.items[i].file;
        if (!file || !words_has(handout->files, file) || words_has(handout->answers, file))
            return true;
    }
    return false;
}

/* The key of the message that says what is amiss, or NULL. */
static const char *find_fault(const struct trial *trial)
{
    const struct report *report = &trial->report;
    bool passed = report->verdict == VERDICT_PASS;
    if (report->verdict == VERDICT_ERROR)
        return is_beyond_simulator(trial) ? NULL : "author.not-judged";
    if (trial->role == TRIAL_WRONG && has_error_of_kind(&report->findings, trial->expected))
        return NULL;
    if (has_error_of_kind(&report->findings, FINDING_COMPILE_ERROR))
        return "author.does-not-compile";
    if (trial->role == TRIAL_WRONG)
        return passed ? "author.mistake-passes" : "author.other-kind";
    if (trial->role == TRIAL_RIGHT && (!passed || has_own_findings(trial)))
        return "author.answer-faulty";
    if (is_rival(trial) && !breaks_only_requirements(&report->findings))
        return "author.rival-faulty";
    return trial->role == TRIAL_STARTER && passed ? "author.starter-passes" : NULL;
}

/* A demo may be faulty on purpose, so what it finds is told and not judged. */
static const char *describe_success(const struct trial *trial)
{
    if (trial->role == TRIAL_DEMO)
        return trial->report.findings.count ? "author.demo-finds" : "author.demo-runs";
    if (trial->report.verdict == VERDICT_PASS)
        return "author.passes";
    if (is_beyond_simulator(trial))
        return "author.rival-unproved";
    return is_rival(trial) ? "author.rival-right" : "author.fails";
}

/* Such as "exercises/sum.cu", "wrong-race.cu" or, for a handout, "wrong-race/". */
static char *name_of(const struct trial *trial)
{
    const struct lesson *lesson = trial->lesson;
    if (trial->role == TRIAL_STARTER)
        return xasprintf("exercises/%s%s", lesson->id, lesson->handout.folder ? "/" : ".cu");
    const char *name = trial->path + strlen(lesson->kernels_path) + 1;
    return xstrndup(name, strchr(name, '/') ? strcspn(name, "/") + 1 : strlen(name));
}

static void conclude(struct trial *trial)
{
    struct text kinds = {0};
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (finding_list_has_kind(&trial->report.findings, (enum finding_kind)kind))
            text_addf(&kinds, "%s%s", kinds.length ? ", " : "",
                      finding_kind_name((enum finding_kind)kind));
    const char *fault = find_fault(trial);
    char *file = name_of(trial);
    trial->holds = !fault;
    trial->outcome = message(fault ? fault : describe_success(trial), "file", file, "kinds",
                             text_string(&kinds), "kind", finding_kind_name(trial->expected),
                             "card", MESSAGE_NUMBER(trial->card + 1), NULL);
    free(file);
    text_done(&kinds);
}

struct queue {
    struct trial_list *trials;
    const struct verification *verification;
    atomic_size_t next;
    pthread_mutex_t lock; /* guards each trial's is_done */
    pthread_cond_t finished;
};

static void judge_trial(struct judge *judge, struct trial *trial,
                        const struct verification *verification)
{
    const struct lesson *lesson = trial->lesson;
    struct judge_request request = lesson_request(
        lesson, trial->path, trial->role == TRIAL_RIGHT ? verification->backend : BACKEND_SIM);
    if (trial->role == TRIAL_DEMO)
        request = (struct judge_request){.source_path = trial->path,
                                         .cases = lesson->cards[trial->card].demo->cases,
                                         .backend = BACKEND_SIM};
    request.threads = 1;
    request.cancel = verification->cancel;
    if (!*request.cancel)
        judge_check(judge, &request, &trial->report);
    conclude(trial);
}

static void *work(void *self)
{
    struct queue *queue = self;
    struct judge *judge = judge_new();
    for (size_t i; (i = queue->next++) < queue->trials->count;) {
        judge_trial(judge, &queue->trials->items[i], queue->verification);
        pthread_mutex_lock(&queue->lock);
        queue->trials->items[i].is_done = true;
        pthread_cond_signal(&queue->finished);
        pthread_mutex_unlock(&queue->lock);
    }
    judge_free(judge);
    return NULL;
}

void verify_run(struct trial_list *trials, const struct verification *verification)
{
    struct queue queue = {trials, verification, 0, PTHREAD_MUTEX_INITIALIZER,
                          PTHREAD_COND_INITIALIZER};
    pthread_t *threads = xcalloc(verification->jobs, sizeof *threads);
    size_t started = 0;
    while (started < verification->jobs && started < trials->count &&
           pthread_create(&threads[started], NULL, work, &queue) == 0)
        started++;
    if (!started)
        work(&queue);
    for (size_t i = 0; i < trials->count; i++) {
        pthread_mutex_lock(&queue.lock);
        while (!trials->items[i].is_done)
            pthread_cond_wait(&queue.finished, &queue.lock);
        pthread_mutex_unlock(&queue.lock);
        if (!*verification->cancel)
            verification->tell(verification->self, &trials->items[i]);
    }
    while (started)
        pthread_join(threads[--started], NULL);
    free(threads);
}

void verify_done(struct trial_list *trials)
{
    for (size_t i = 0; i < trials->count; i++) {
        report_done(&trials->items[i].report);
        free(trials->items[i].outcome);
        free(trials->items[i].path);
    }
    free(trials->items);
}
