/* cutor grade PATH --out DIR: grades a class offline. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/words.h"
#include "src/cli/commands.h"
#include "src/cli/context.h"
#include "src/course/secret.h"
#include "src/grade/grade.h"
#include "src/grade/gradescope.h"
#include "src/view/print.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHARDS = 100000 };

/* From 1 to `most`, and followed by `end`; else 0. */
static unsigned read_number(const char *text, char end, unsigned most)
{
    char *rest = NULL;
    unsigned long number = strtoul(text, &rest, 10);
    return *rest == end && number <= most ? (unsigned)number : 0;
}

/* False, having said why, when one is bad. */
static bool read_numbers(const struct invocation *invocation, struct grade_options *options)
{
    const char *shard = cli_value(invocation, "--shard");
    if (!cli_count(invocation, "--jobs", CLI_MOST_JOBS, &options->workers) ||
        !cli_count(invocation, "--tasks", MOST_SHARDS, &options->shard_count))
        return false;
    if (!shard)
        return true;
    const char *slash = strchr(shard, '/');
    options->shard_count = slash ? read_number(slash + 1, '\0', MOST_SHARDS) : 0;
    options->shard = read_number(shard, '/', options->shard_count);
    if (!options->shard)
        cli_warn(message("grade.bad-shard", "word", shard, NULL));
    return options->shard != 0;
}

static char *check_combination(const struct invocation *invocation)
{
    static const char *const needs[][2] = {
        {"--column", "--gradebook"},   {"--id-column", "--gradebook"},
        {"--no-scale", "--gradebook"}, {"--overwrite", "--gradebook"},
        {"--tasks", "--slurm"},        {"--sbatch", "--slurm"}};
    static const char *const excludes[][2] = {
        {"--shard", "--slurm"},           {"--results", "--slurm"},
        {"--pack-autograder", "--slurm"}, {"--pack-autograder", "--gradebook"},
        {"--student", "--due"},           {"--student", "--late-penalty"},
        {"--student", "--shard"},         {"--student", "--slurm"},
        {"--student", "--judge-only"}};
    /* Gradescope has due dates and adjustments of its own. */
    for (const char *const *own = WORDS("--pack-autograder", "--results"); *own; own++) {
        for (const char *const *rule = WORDS("--due", "--late-penalty", "--adjust", "--student");
             *rule; rule++) {
            if (cli_value(invocation, *own) && cli_value(invocation, *rule))
                return message("grade.excludes", "option", *own, "other", *rule, NULL);
        }
    }
    for (size_t i = 0; i < COUNT(needs); i++) {
        if (cli_value(invocation, needs[i][0]) && !cli_value(invocation, needs[i][1]))
            return message("grade.needs", "option", needs[i][0], "other", needs[i][1], NULL);
    }
    for (size_t i = 0; i < COUNT(excludes); i++) {
        if (cli_value(invocation, excludes[i][0]) && cli_value(invocation, excludes[i][1]))
            return message("grade.excludes", "option", excludes[i][0], "other", excludes[i][1],
                           NULL);
    }
    const char *out = cli_value(invocation, "--out");
    bool packs = cli_value(invocation, "--pack-autograder") != NULL;
    if (!out || !*out || invocation->operand_count != (packs ? 0 : 1))
        return message(packs ? "grade.pack-usage" : "grade.usage", NULL);
    return NULL;
}

/* In course order, however they were named. A failure sets the context's error. */
static void choose_lessons(struct context *context, struct grade_options *options)
{
    const struct course *course = context->course;
    const char **ids = cli_values(context->invocation, "--lesson");
    for (const char **id = ids; *id && !context->error; id++)
        context_lesson(context, *id);
    for (size_t i = 0; i < course->lesson_count; i++) {
        bool wanted = !*ids;
        for (const char **id = ids; *id; id++)
            wanted |= course_find(course, *id) == course->lessons[i];
        if (wanted)
            *APPEND(options->lessons, options->lesson_count) = course->lessons[i];
    }
    /* Without a lesson that failed to load, everybody's total would silently be another. */
    if (!*ids && (problem_list_errors(&course->problems) || !course->lesson_count))
        context->error = message("grade.broken-course", NULL);
    else if (!context->error && options->any_name && options->lesson_count != 1)
        context->error = message("grade.any-name-of-many", NULL);
    free(ids);
}

/* Gives a secret to each chosen lesson whose hidden data students could work out. */
static void protect_hidden_cases(struct context *context, struct grade_options *options,
                                 struct styled *out)
{
    bool changed = false;
    for (size_t i = 0; i < options->lesson_count && !context->error; i++) {
        const struct lesson *lesson = options->lessons[i];
        if (!secret_is_lacking(lesson))
            continue;
        changed = true;
        context->error = secret_create(lesson);
        if (!context->error)
            styled_say(out, 0, ROLE_PLAIN,
                       message("grade.secret-written", "folder", lesson->kernels_path, NULL));
    }
    if (!changed || context->error)
        return;
    free(options->lessons);
    options->lessons = NULL;
    options->lesson_count = 0;
    if (course_reload(context->course))
        choose_lessons(context, options);
    else
        context->error = message("grade.broken-course", NULL);
}

static void list_judging_options(const struct invocation *invocation, struct words *words)
{
    static const char *const names[] = {"--lesson",       "--backend",  "--no-sandbox",
                                        "--strip-prefix", "--any-name", "--ignore"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char **values = cli_values(invocation, names[i]);
        for (const char **value = values; *value; value++)
            words_take(words, xasprintf("%s%s%s", names[i], **value ? "=" : "", *value));
        free(values);
    }
    words_take(words, xasprintf("--lang=%s", message_language()));
}

static char *pack_autograder(const struct grade_options *options, struct styled *out)
{
    char *error = gradescope_pack(options);
    char *path = path_join(options->out, GRADESCOPE_PACK);
    if (!error)
        styled_say(out, 0, ROLE_PLAIN, message("grade.packed", "path", path, NULL));
    free(path);
    return error;
}

static int grade(struct context *context)
{
    const struct invocation *invocation = context->invocation;
    const char **ignore = cli_values(invocation, "--ignore");
    const char **sbatch_options = cli_values(invocation, "--sbatch");
    const char **due = cli_values(invocation, "--due");
    const char **late_penalty = cli_values(invocation, "--late-penalty");
    const char **adjust = cli_values(invocation, "--adjust");
    const char **students = cli_values(invocation, "--student");
    struct words judging_options = {0};
    list_judging_options(invocation, &judging_options);
    struct grade_options options = {
        .path = context_operand(context),
        .out = cli_value(invocation, "--out"),
        .version = CUTOR_VERSION,
        .course = context->course,
        .backend = cli_value(invocation, "--backend") ? invocation->backend : BACKEND_SIM,
        .sandboxed = !cli_value(invocation, "--no-sandbox"),
        .judge_only = cli_value(invocation, "--judge-only") != NULL,
        .toolchain_id = cli_value(invocation, "--toolchain-id"),
        .ignore = ignore,
        .strip_prefix = cli_value(invocation, "--strip-prefix"),
        .any_name = cli_value(invocation, "--any-name") != NULL,
        .results = cli_value(invocation, "--results"),
        .gradebook = cli_value(invocation, "--gradebook"),
        .column = cli_value(invocation, "--column"),
        .id_column = cli_value(invocation, "--id-column"),
        .unscaled = cli_value(invocation, "--no-scale") != NULL,
        .overwrite = cli_value(invocation, "--overwrite") != NULL,
        .due = due,
        .late_penalty = late_penalty,
        .adjust = adjust,
        .students = students,
        .slurm = cli_value(invocation, "--slurm") != NULL,
        .sbatch_options = sbatch_options,
        .judging_options = words_list(&judging_options),
        .cancel = cli_catch_interrupts()};
    struct styled out = print_begin(stdout);
    context_print_problems(context, false);
    bool understood = read_numbers(invocation, &options);
    if (understood && context->course->is_packed)
        context->error = message("grade.students-copy", "folder", context->course->folder, NULL);
    else if (understood)
        choose_lessons(context, &options);
    protect_hidden_cases(context, &options, &out);
    if (understood && !context->error)
        context->error =
            options.path ? grade_class(&options, &out) : pack_autograder(&options, &out);
    print_end(stdout, &out);
    free(options.lessons);
    words_done(&judging_options);
    free(students);
    free(adjust);
    free(late_penalty);
    free(due);
    free(sbatch_options);
    free(ignore);
    return understood ? EXIT_PASSED : EXIT_TROUBLE;
}

static int run(const struct invocation *invocation)
{
    struct context context;
    char *mistake = check_combination(invocation);
    if (mistake)
        return cli_fail(mistake);
    return context_close(&context,
                         context_open(&context, invocation) ? grade(&context) : EXIT_TROUBLE);
}

static const struct cli_option options[] = {
    {"--out", "DIR", "help.grade.out"},
    {"--lesson", "ID", "help.grade.lesson"},
    {"--gradebook", "FILE", "help.grade.gradebook"},
    {"--column", "NAME", "help.grade.column"},
    {"--id-column", "NAME", "help.grade.id-column"},
    {"--no-scale", NULL, "help.grade.no-scale"},
    {"--overwrite", NULL, "help.grade.overwrite"},
    {"--due", "TIME", "help.grade.due"},
    {"--late-penalty", "PERCENT", "help.grade.late-penalty"},
    {"--adjust", "FILE", "help.grade.adjust"},
    {"--student", "ID", "help.grade.student"},
    {"--ignore", "PATTERN", "help.grade.ignore"},
    {"--any-name", NULL, "help.grade.any-name"},
    {"--strip-prefix", "TEXT", "help.grade.strip-prefix"},
    {"--jobs", "N", "help.grade.jobs"},
    {"--shard", "I/N", "help.grade.shard"},
    {"--judge-only", NULL, "help.grade.judge-only"},
    {"--toolchain-id", "ID", "help.grade.toolchain-id"},
    {"--slurm", NULL, "help.grade.slurm"},
    {"--tasks", "N", "help.grade.tasks"},
    {"--sbatch", "OPTION", "help.grade.sbatch"},
    {"--pack-autograder", NULL, "help.grade.pack-autograder"},
    {"--results", "FILE", "help.grade.results"},
    {"--no-sandbox", NULL, "help.grade.no-sandbox"},
    {0},
};

const struct command grade_command = {.name = "grade",
                                      .operands = "PATH --out DIR",
                                      .help = "help.grade",
                                      .max_operands = 1,
                                      .options = options,
                                      .run = run};
