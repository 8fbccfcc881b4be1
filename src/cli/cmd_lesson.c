/* cutor lesson new ID | record LESSON | lint | verify [LESSON...] | pack --out DIR: the author's
 * tools. */
#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/author/lint.h"
#include "src/author/pack.h"
#include "src/author/scaffold.h"
#include "src/cli/commands.h"
#include "src/cli/lesson_record.h"
#include "src/cli/lesson_text.h"
#include "src/cli/lesson_verify.h"

#include <stdlib.h>
#include <string.h>

static int start_lesson(const struct invocation *invocation)
{
    const char *id = invocation->operands[1];
    char *folder = context_course_folder(invocation);
    struct words made = {0};
    char *error = scaffold_lesson(folder, id, &made);
    if (!error) {
        lesson_text_say(false, message("author.created", "id", id, NULL));
        for (size_t i = 0; i < made.count; i++)
            lesson_text_say(false, xasprintf("  %s", made.items[i]));
        lesson_text_say(false, message("author.next", "id", id, NULL));
    }
    words_done(&made);
    free(folder);
    return error ? cli_fail(error) : EXIT_PASSED;
}

static int lint(struct context *context)
{
    struct course *course = context->course;
    lint_course(course);
    const struct problem_list *problems = &course->problems;
    for (size_t i = 0; i < problems->count; i++)
        lesson_text_say(false, problem_describe(&problems->items[i]));
    lesson_text_say(
        false,
        message(problems->count ? "author.lint-problems" : "author.lint-clean", "count",
                MESSAGE_NUMBER(problems->count ? problems->count : course->lesson_count), NULL));
    return problems->count ? EXIT_AT_FAULT : EXIT_PASSED;
}

static int pack(struct context *context)
{
    const char *folder = cli_value(context->invocation, "--out");
    lint_course(context->course);
    context_print_problems(context, true);
    if (problem_list_errors(&context->course->problems)) {
        cli_warn(message("author.pack-refused", NULL));
        return EXIT_AT_FAULT;
    }
    size_t hidden = 0;
    context->error = pack_course(context->course, folder, &hidden);
    if (!context->error)
        lesson_text_say(false, message("author.packed", "folder", folder, "count",
                                       MESSAGE_NUMBER(context->course->lesson_count), "hidden",
                                       MESSAGE_NUMBER(hidden), NULL));
    return EXIT_PASSED;
}

static int with_course(const struct invocation *invocation, int (*act)(struct context *context))
{
    struct context context;
    return context_close(&context, context_open_untranslated(&context, invocation) ? act(&context)
                                                                                   : EXIT_TROUBLE);
}

static const struct cli_option options[] = {
    {"--from", "DIR", "help.option.lesson-from"},
    {"--solution", "PATH", "help.option.lesson-solution"},
    {"--answer", "FILE", "help.option.lesson-answer"},
    {"--main", "FILE", "help.option.lesson-main"},
    {"--flag", "FLAG", "help.option.lesson-flag"},
    {"--leave-out", "PATTERN", "help.option.lesson-leave-out"},
    {"--run", "ARGS", "help.option.lesson-run"},
    {"--hidden", "ARGS", "help.option.lesson-hidden"},
    {"--overwrite", NULL, "help.option.lesson-overwrite"},
    {"--jobs", "N", "help.option.verify-jobs"},
    {"--json", NULL, "help.option.verify-json"},
    {"--out", "DIR", "help.option.pack-out"},
    {0},
};

/* Whether this is the action, and it was given none of the other actions' options. */
static bool is_action(const struct invocation *invocation, const char *action,
                      const char *const *own_options)
{
    for (const struct cli_option *option = options; option->name; option++) {
        if (cli_value(invocation, option->name) && !words_has(own_options, option->name))
            return false;
    }
    return invocation->operand_count && strcmp(invocation->operands[0], action) == 0;
}

static int run(const struct invocation *invocation)
{
    size_t count = invocation->operand_count;
    if (is_action(invocation, "verify", WORDS("--jobs", "--json")))
        return with_course(invocation, lesson_verify);
    if (count == 2 && is_action(invocation, "new", NULL))
        return start_lesson(invocation);
    if (count <= 2 && cli_value(invocation, "--from") &&
        is_action(invocation, "new",
                  WORDS("--from", "--solution", "--answer", "--main", "--flag", "--leave-out",
                        "--run", "--hidden")))
        return lesson_import(invocation);
    if (count == 2 && is_action(invocation, "record", WORDS("--run", "--hidden", "--overwrite")))
        return lesson_record(invocation);
    if (count == 1 && is_action(invocation, "lint", NULL))
        return with_course(invocation, lint);
    if (count == 1 && cli_value(invocation, "--out") &&
        is_action(invocation, "pack", WORDS("--out")))
        return with_course(invocation, pack);
    return cli_fail(message("author.usage", NULL));
}

const struct command lesson_command = {.name = "lesson",
                                       .operands = "new|record|lint|verify|pack [LESSON...]",
                                       .help = "help.lesson",
                                       .max_operands = SIZE_MAX,
                                       .options = options,
                                       .run = run};
