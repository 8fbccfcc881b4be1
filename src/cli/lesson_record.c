/* Both commands print every choice that was made for the author, who has to check them. */
#include "src/cli/lesson_record.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "src/author/import.h"
#include "src/cli/context.h"
#include "src/cli/lesson_text.h"
#include "src/view/print.h"
#include "src/view/report_view.h"

#include <stdlib.h>
#include <string.h>

static char *add_case(struct recorder *recorder, const char *line, bool hidden)
{
    const char *rest = line;
    struct shell_command command = shell_line_next(&rest);
    char *error = *rest ? message("record.several-commands", "line", line, NULL)
                        : recorder_add_case(recorder, &command, hidden);
    shell_command_done(&command);
    return error;
}

static char *add_cases(const struct invocation *invocation, struct recorder *recorder, bool hidden)
{
    const char **lines = cli_values(invocation, hidden ? "--hidden" : "--run");
    char *error = NULL;
    for (const char **line = lines; *line && !error; line++)
        error = add_case(recorder, *line, hidden);
    free(lines);
    return error;
}

/* Frees `error`, and gives the exit status. */
static int tell(const struct recorder *recorder, char *error)
{
    for (size_t i = 0; i < recorder->notes.count; i++)
        lesson_text_say(false, xstrdup(recorder->notes.items[i]));
    for (size_t i = 0; i < recorder->problems.count; i++)
        cli_warn(problem_describe(&recorder->problems.items[i]));
    if (recorder->failure.verdict != VERDICT_PASS) {
        struct styled out = print_begin(stdout);
        struct report_view view = {.report = &recorder->failure,
                                   .source_path = recorder->lesson->solution_path};
        report_view_findings(&out, &view);
        report_view_output(&out, &view);
        print_end(stdout, &out);
    }
    fflush(stdout);
    if (!error)
        return EXIT_PASSED;
    cli_warn(error);
    return recorder->failure.verdict == VERDICT_FAIL ? EXIT_AT_FAULT : EXIT_TROUBLE;
}

static char *choose_id(const struct invocation *invocation, const char *handout)
{
    if (invocation->operand_count > 1)
        return xstrdup(invocation->operands[1]);
    char *real = realpath(handout, NULL);
    char *id = xstrdup(path_name(real ? real : handout));
    free(real);
    return id;
}

static int import_as(const struct invocation *invocation, const struct survey_options *options,
                     const char *id)
{
    struct recorder recorder = {.cancel = options->cancel};
    struct import import;
    char *error = import_begin(&import, options, id, &recorder);
    if (!error)
        error = cli_value(invocation, "--run") ? add_cases(invocation, &recorder, false)
                                               : import_add_default_cases(&import, &recorder);
    if (!error)
        error = add_cases(invocation, &recorder, true);
    if (!error)
        import_note_untested_files(&recorder);
    if (!error)
        error = import_finish(&import, options->course, id);
    int status = tell(&recorder, error);
    if (status == EXIT_PASSED)
        lesson_text_say(true, message("import.done", "id", id, "course", options->course, NULL));
    else if (recorder.lesson)
        cli_warn(message("import.nothing-made", NULL));
    recorder_done(&recorder);
    import_done(&import);
    return status;
}

int lesson_import(const struct invocation *invocation)
{
    char *course = context_course_folder(invocation);
    const char **answers = cli_values(invocation, "--answer");
    const char **flags = cli_values(invocation, "--flag");
    const char **left_out = cli_values(invocation, "--leave-out");
    struct survey_options options = {.handout = cli_value(invocation, "--from"),
                                     .solution = cli_value(invocation, "--solution"),
                                     .main = cli_value(invocation, "--main"),
                                     .answers = answers,
                                     .flags = flags,
                                     .left_out = left_out,
                                     .course = course,
                                     .cancel = cli_catch_interrupts()};
    char *id = choose_id(invocation, options.handout);
    int status = import_as(invocation, &options, id);
    free(id);
    free(left_out);
    free(flags);
    free(answers);
    free(course);
    return status;
}

int lesson_record(const struct invocation *invocation)
{
    const char *id = invocation->operands[1];
    char *given = context_course_folder(invocation), *course = path_absolute(given);
    struct recorder recorder = {.overwrites = cli_value(invocation, "--overwrite") != NULL,
                                .cancel = cli_catch_interrupts()};
    char *error = recorder_open(&recorder, course, id);
    if (!error)
        error = recorder_complete(&recorder);
    for (int hidden = 0; hidden <= 1 && !error; hidden++)
        error = add_cases(invocation, &recorder, hidden);
    int status = tell(&recorder, error);
    if (status == EXIT_PASSED)
        lesson_text_say(
            recorder.notes.count > 0,
            message(recorder.notes.count ? "record.done" : "record.nothing", "id", id, NULL));
    recorder_done(&recorder);
    free(course);
    free(given);
    return status;
}
