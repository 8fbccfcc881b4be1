/* cutor explain [LESSON|FILE.cu]: the tutor on a finding, or the debrief of a lesson that is
 * passed. It records nothing. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/worker/worker.h"
#include "src/cli/commands.h"
#include "src/cli/run_options.h"
#include "src/cli/target.h"
#include "src/course/handout.h"
#include "src/tutor/debrief.h"
#include "src/tutor/ranking.h"
#include "src/tutor/tutor.h"
#include "src/view/excerpt.h"
#include "src/view/print.h"
#include "src/view/profile_view.h"
#include "src/view/report_view.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_STEPS = 99, INTERRUPT_CHECK_MS = 200 };

struct session {
    struct context *context;
    const struct lesson *lesson; /* NULL for a whole program */
    struct worker *worker;
    const volatile sig_atomic_t *interrupted;
    struct scene scene;
    struct styled out;
};

static void simulate(struct session *session, const char *path, struct report *report)
{
    struct judge_request request = lesson_request(session->lesson, path, BACKEND_SIM);
    request.cancel = session->interrupted;
    worker_check(session->worker, &request, report);
}

static void profile(struct session *session, const char *path, struct capture *capture)
{
    struct worker_job job = {WORKER_CHECK, .profile_card = CARD_DATA_DEFAULT,
                             .check = lesson_request(session->lesson, path, BACKEND_SIM)};
    job.check.cancel = session->interrupted;
    worker_await(session->worker, &job, capture);
}

/* True when the answer is clearly slower than the model answer. */
static bool rank_by_time(struct session *session, const char *path)
{
    struct capture own, model;
    profile(session, path, &own);
    profile(session, session->lesson->solution_path, &model);
    bool is_slower =
        ranking_add_with_advice(&session->out, &own.report, profile_view_total_ms(&model.report));
    capture_done(&own);
    capture_done(&model);
    return is_slower;
}

static int debrief(struct session *session, const char *path)
{
    const char *solution = session->lesson->solution_path;
    struct report model = {0};

    if (!solution)
        return cli_fail(message("solution.none", "id", session->lesson->id, NULL));
    simulate(session, solution, &model);
    styled_say(&session->out, 0, ROLE_HEADING, message("debrief.title", NULL));
    styled_gap(&session->out);
    bool is_slower = case_set_is_timed(session->lesson->cases) && rank_by_time(session, path);
    debrief_add_counters(&session->out, &session->scene, &model, !is_slower);
    debrief_add_diff(&session->out, &session->scene, session->lesson);
    report_done(&model);
    return EXIT_PASSED;
}

static bool wants_next_step(struct session *session)
{
    struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
    char answer[64];

    styled_gap(&session->out);
    styled_say(&session->out, 0, ROLE_FAINT, message("guide.next-step", NULL));
    print_end(stdout, &session->out);
    while (!*session->interrupted && poll(&keyboard, 1, INTERRUPT_CHECK_MS) <= 0)
        continue;
    return !*session->interrupted && read(STDIN_FILENO, answer, sizeof answer) > 0 &&
           answer[0] != 'q';
}

static void add_pointers(struct session *session, const struct explanation *explanation,
                         size_t number)
{
    size_t total = session->scene.report->findings.count;
    struct styled *out = &session->out;

    tutor_add_link(out, explanation);
    if (explanation->card_lesson)
        styled_say(out, 0, ROLE_PLAIN,
                   message("guide.card-command", "id", explanation->card_lesson->id, "number",
                           MESSAGE_NUMBER(explanation->card + 1), NULL));
    if (total > 1)
        styled_say(out, 0, ROLE_FAINT,
                   message("guide.other-findings", "number", MESSAGE_NUMBER(number), "total",
                           MESSAGE_NUMBER(total), NULL));
}

static int explain_finding(struct session *session)
{
    const struct finding_list *findings = &session->scene.report->findings;
    const char *chosen = cli_value(session->context->invocation, "--finding");
    const char *steps = cli_value(session->context->invocation, "--steps");
    bool asks = !steps && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    size_t number = 1, most_steps = MOST_STEPS;
    struct explanation explanation;

    if ((chosen && !cli_number("--finding", chosen, 1, findings->count, &number)) ||
        (steps && !cli_number("--steps", steps, 0, MOST_STEPS, &most_steps)))
        return EXIT_TROUBLE;
    tutor_explain(&explanation, session->context->course, session->lesson, &session->scene,
                  &findings->items[number - 1]);
    tutor_add_cause(&session->out, &explanation);
    for (size_t step = 0; step < tutor_step_count(&explanation) && step < most_steps; step++) {
        if (asks && !wants_next_step(session))
            break;
        tutor_add_step(&session->out, &explanation, step);
    }
    add_pointers(session, &explanation, number);
    tutor_done(&explanation);
    return EXIT_PASSED;
}

static int answer(struct session *session, const char *path)
{
    const struct report *report = session->scene.report;
    bool has_passed = report->verdict == VERDICT_PASS;
    bool has_chosen = cli_value(session->context->invocation, "--finding");
    bool has_debrief = has_passed && session->lesson;

    if (report->findings.count > 0 && (!has_debrief || has_chosen))
        return explain_finding(session);
    if (has_debrief)
        return debrief(session, path);
    report_view_verdict(&session->out, &(struct report_view){.report = report});
    return has_passed ? EXIT_PASSED : EXIT_TROUBLE;
}

/* Ends `report`. */
static int explain_report(struct session *session, const char *path, struct report *report)
{
    char *source = excerpt_read(path);

    scene_init(&session->scene, report, source, session->lesson);
    scene_read_headers(&session->scene, path);
    int status = answer(session, path);
    print_end(stdout, &session->out);
    scene_done(&session->scene);
    report_done(report);
    free(source);
    return status;
}

static int explain_answer(struct session *session, const struct lesson *lesson, const char *path)
{
    struct report report = {0};

    if (session->context->invocation->passed_on[0])
        return cli_fail(message("guide.arguments-for-lesson", "id", lesson->id, NULL));
    session->lesson = lesson;
    simulate(session, path, &report);
    return explain_report(session, path, &report);
}

/* False sets the context's error. */
static bool run_program(struct session *session, const char *path, struct report *report)
{
    struct context *context = session->context;
    struct run_request request;
    bool is_valid =
        run_options_read(&request, context->invocation, path, BACKEND_SIM, &context->error);

    request.prints_to_stderr = true;
    request.cancel = session->interrupted;
    if (is_valid)
        worker_run(session->worker, &request, report);
    run_options_done(&request);
    return is_valid;
}

static int explain_program(struct session *session, const char *path)
{
    struct report report = {0};
    return run_program(session, path, &report) ? explain_report(session, path, &report)
                                               : EXIT_TROUBLE;
}

/* The lesson that has this very file as the learner's copy, its starter or its solution. */
static const struct lesson *owner_of(struct context *context, const char *path)
{
    const struct lesson *owner = NULL;

    for (size_t i = 0; !owner && i < context->course->lesson_count; i++) {
        const struct lesson *lesson = context->course->lessons[i];
        char *copy = workspace_path(context_workspace(context), lesson);
        char *main_path = handout_main_path(lesson, path);
        if (file_is_same(main_path, copy) || file_is_same(main_path, lesson->starter_path) ||
            (lesson->solution_path && file_is_same(main_path, lesson->solution_path)))
            owner = lesson;
        free(main_path);
        free(copy);
    }
    return owner;
}

static bool lacks_main(const struct report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        if (strcmp(report->findings.items[i].code, "compile.no-main") == 0)
            return true;
    }
    return false;
}

/* The lesson that the file is named after, else the one last worked on. */
static const struct lesson *likeliest_lesson(struct context *context, const char *path)
{
    char *id = xstrndup(path_name(path), strcspn(path_name(path), "."));
    const struct lesson *named = course_find(context->course, id);
    free(id);
    return named ? named : context_lesson(context, NULL);
}

/* For --file without a lesson. A file that no lesson owns is a program, unless the linker finds no
 * main in it: then only a lesson's cases can run it. */
static int explain_file(struct session *session, const char *path)
{
    struct context *context = session->context;
    const struct lesson *lesson = owner_of(context, path);
    struct report report = {0};

    if (!lesson && folder_exists(path) && context->course->lesson_count > 0)
        lesson = likeliest_lesson(context, path);
    if (lesson) {
        char *main_path = handout_main_path(lesson, path);
        int status = explain_answer(session, lesson, main_path);
        free(main_path);
        return status;
    }
    if (!run_program(session, path, &report))
        return EXIT_TROUBLE;
    if (report.ran_sim)
        cli_warn(message("guide.taken-as-program", "file", path, NULL));
    if (!lacks_main(&report) || context->course->lesson_count == 0)
        return explain_report(session, path, &report);
    report_done(&report);
    lesson = likeliest_lesson(context, path);
    cli_warn(message("guide.taken-as-answer", "file", path, "id", lesson->id, NULL));
    return explain_answer(session, lesson, path);
}

static struct session begin_session(struct context *context)
{
    context_print_problems(context, false);
    return (struct session){.context = context,
                            .worker = worker_new((struct worker_options){0}),
                            .interrupted = cli_catch_interrupts(),
                            .out = print_begin(stdout)};
}

static int run_on_file(const struct invocation *invocation, const char *path)
{
    struct context context;

    context_open_for_program(&context, invocation);
    struct session session = begin_session(&context);
    int status = explain_file(&session, path);
    worker_free(session.worker);
    return context_close(&context, status);
}

static int run_on_target(const struct invocation *invocation)
{
    struct target target;

    if (!target_open(&target, invocation)) {
        if (target.context.course)
            context_print_problems(&target.context, false);
        return target_close(&target, EXIT_TROUBLE);
    }
    if (!target.lesson)
        context_open_for_program(&target.context, invocation);
    struct session session = begin_session(&target.context);
    int status = target.lesson ? explain_answer(&session, target.lesson, target.source_path)
                               : explain_program(&session, target.source_path);
    worker_free(session.worker);
    return target_close(&target, status);
}

static int run(const struct invocation *invocation)
{
    const char *file = cli_value(invocation, "--file");
    return file && !invocation->operand_count ? run_on_file(invocation, file)
                                              : run_on_target(invocation);
}

static const struct cli_option options[] = {
    {"--file", "FILE", "help.option.file"},
    {"--finding", "N", "help.option.finding"},
    {"--steps", "N", "help.option.steps"},
    RUN_OPTIONS,
    {0},
};

const struct command explain_command = {.name = "explain",
                                        .operands = "[LESSON | FILE.cu [-- ARGUMENTS]]",
                                        .help = "help.explain",
                                        .max_operands = 1,
                                        .passes_on = true,
                                        .options = options,
                                        .run = run};
