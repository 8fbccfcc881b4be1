/* cutor check [LESSON] [--file F] [--case NAME] [--json]: judges one answer. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/one_case.h"
#include "checker/worker/worker.h"
#include "src/cli/commands.h"
#include "src/cli/lesson_text.h"
#include "src/cli/recorded_check.h"
#include "src/course/handout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* When no lesson is named, a file called after one means that one. */
static const struct lesson *choose_lesson(struct context *context, const char *file)
{
    const char *id = context_operand(context);
    if (id || !file)
        return context_lesson(context, id);
    const struct course *course = context->course;
    const char *name = path_name(file);
    char *stem = xstrndup(name, strlen(name) - (path_has_suffix(name, ".cu") ? strlen(".cu") : 0));
    const struct lesson *lesson = NULL;
    if (course_find(course, stem) || course_is_broken(course, stem))
        lesson = context_lesson(context, stem);
    else
        lesson = course->lesson_count == 1 ? course->lessons[0] : context_lesson(context, NULL);
    free(stem);
    return lesson;
}

static void point_onwards(struct context *context, const struct lesson *lesson, const char *path,
                          enum verdict verdict)
{
    if (verdict == VERDICT_FAIL) {
        lesson_text_say(false, message("check.try-again", "file", path, "id", lesson->id, NULL));
        lesson_text_say(false, message("guide.point-to-tutor", "id", lesson->id, NULL));
    } else if (verdict == VERDICT_PASS) {
        if (lesson->solution_path)
            lesson_text_say(false, message("guide.point-to-debrief", "id", lesson->id, NULL));
        const struct lesson *next = context_next(context, lesson);
        lesson_text_say(false, next ? message("check.next", "id", next->id, NULL)
                                    : message("study.all-passed", NULL));
    }
}

static void print_text(struct context *context, const struct lesson *lesson, const char *path,
                       const struct report *report)
{
    lesson_text_say(false,
                    message("study.heading", "title", lesson->title, "id", lesson->id, NULL));
    putchar('\n');
    lesson_text_report(lesson, report, path);
    if (cli_value(context->invocation, "--case"))
        lesson_text_say(false, message("case.only-this", NULL));
    else if (!cli_value(context->invocation, "--file"))
        point_onwards(context, lesson, path, report->verdict);
}

static int check(struct context *context)
{
    const struct invocation *invocation = context->invocation;
    const char *file = cli_value(invocation, "--file");
    context_print_problems(context, false);
    const struct lesson *lesson = choose_lesson(context, file);
    const char *case_name = cli_value(invocation, "--case");
    const struct test_case *only =
        lesson && case_name ? one_case_find(lesson->cases, case_name, &context->error) : NULL;
    if (!lesson || context->error)
        return EXIT_TROUBLE;
    char *path = file ? handout_main_path(lesson, file)
                      : workspace_prepare(context_workspace(context), lesson, &context->error);
    if (!path)
        return EXIT_TROUBLE;

    struct judge_request request = lesson_request(lesson, path, invocation->backend);
    struct case_set alone = only ? one_case_set(lesson->cases, only) : *lesson->cases;
    request.cases = &alone;
    request.cancel = cli_catch_interrupts();
    struct report report = {0};
    struct worker *worker = worker_new((struct worker_options){0});
    if (recorded_check(worker, request, lesson, file || only ? NULL : context_workspace(context),
                       &report)) {
        if (cli_value(invocation, "--json"))
            cli_print_json(report_to_json(&report));
        else
            print_text(context, lesson, path, &report);
    }
    int status = report_exit_status(&report);
    worker_free(worker);
    report_done(&report);
    free(path);
    return status;
}

static int run(const struct invocation *invocation)
{
    struct context context;
    int status = context_open(&context, invocation) ? check(&context) : EXIT_TROUBLE;
    /* A program that asked for a report gets one, whatever went wrong. */
    if (context.error && cli_value(invocation, "--json"))
        cli_print_json(
            report_to_json(&(struct report){.verdict = VERDICT_ERROR, .error = context.error}));
    return context_close(&context, status);
}

static const struct cli_option options[] = {
    {"--file", "FILE", "help.option.file"},
    {"--case", "NAME", "help.option.case"},
    {"--json", NULL, "help.option.json"},
    {0},
};

const struct command check_command = {.name = "check",
                                      .operands = "[LESSON]",
                                      .help = "help.check",
                                      .max_operands = 1,
                                      .options = options,
                                      .run = run};
