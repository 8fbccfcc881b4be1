/* cutor ask QUESTION: the course's answer at once, and then a model's if there is an endpoint. It
 * records nothing, and a model that fails is no failure of the command. */
#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "src/ask/answer_view.h"
#include "src/ask/endpoint.h"
#include "src/ask/prompt.h"
#include "src/ask/reply.h"
#include "src/cli/commands.h"
#include "src/cli/context.h"
#include "src/course/handout.h"
#include "src/view/excerpt.h"
#include "src/view/print.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { ANSWER_FORMAT = 1, POLL_MS = 100 };

/* The request, with the learner's copy of the exercise and its findings if there is such a file. */
static char *make_request(struct context *context, struct prompt prompt,
                          const volatile sig_atomic_t *interrupted)
{
    char *path = prompt.lesson ? workspace_path(context_workspace(context), prompt.lesson) : NULL;
    struct source_map own =
        path ? handout_answer_files(prompt.lesson, path) : (struct source_map){0};
    struct prompt_file *files = xcalloc(own.count + 1, sizeof *files);
    struct words texts = {0};
    struct report report = {0};

    for (size_t i = 0; i < own.count; i++) {
        char *text = excerpt_read(own.items[i].path);
        if (text) {
            words_take(&texts, text);
            files[prompt.file_count++] = (struct prompt_file){own.items[i].name, text};
        }
    }
    if (prompt.file_count) {
        struct judge_request check = lesson_request(prompt.lesson, path, BACKEND_SIM);
        struct judge *judge = judge_new();
        check.cancel = interrupted;
        judge_check(judge, &check, &report);
        judge_free(judge);
        prompt.files = files;
        prompt.report = &report;
    }
    char *request = prompt_request(&prompt);
    report_done(&report);
    words_done(&texts);
    free(files);
    source_map_done(&own);
    free(path);
    return request;
}

/* Gives the length of the text, all of which is now printed. */
static size_t print_new_text(const struct reply *reply, size_t printed)
{
    char *text = reply_text(reply);
    size_t length = strlen(text);

    if (length > 0 && printed == 0) {
        struct styled out = print_begin(stdout);
        putchar('\n');
        styled_say(&out, 0, ROLE_HEADING, message("ask.model", NULL));
        print_end(stdout, &out);
    }
    fputs(text + printed, stdout);
    fflush(stdout);
    free(text);
    return length;
}

/* The model's whole answer, or NULL. */
static char *ask_model(struct context *context, const struct prompt *prompt, bool prints)
{
    const volatile sig_atomic_t *interrupted = cli_catch_interrupts();
    struct reply reply = {0};
    size_t printed = 0;

    cli_warn(prompt_disclosure(prompt->lesson, false));
    char *request = make_request(context, *prompt, interrupted);
    if (!*interrupted)
        reply_start(&reply, request);
    free(request);
    while (reply_is_under_way(&reply) && !*interrupted) {
        poll(&(struct pollfd){.fd = reply.pipe, .events = POLLIN}, 1, POLL_MS);
        reply_poll(&reply);
        if (prints)
            printed = print_new_text(&reply, printed);
    }
    if (printed > 0) {
        putchar('\n');
        fflush(stdout);
    }
    if (reply.failure && !*interrupted)
        cli_warn(message("ask.model-failed", "reason", reply.failure, NULL));
    char *text = reply.failure || *interrupted ? NULL : reply_text(&reply);
    reply_done(&reply);
    return text;
}

static char *offline_text(const struct prompt *prompt)
{
    struct styled lines = {0};
    struct text text = {0};

    answer_view_add(&lines, prompt->answer, prompt->course, 0);
    for (size_t i = 0; i < lines.count; i++) {
        text_add(&text, i > 0 ? "\n" : "");
        for (size_t span = 0; span < lines.lines[i].count; span++)
            text_add(&text, lines.lines[i].spans[span].text);
    }
    styled_done(&lines);
    return text_take(&text);
}

static void print_json(const struct prompt *prompt, const char *model_text)
{
    cJSON *json = cJSON_CreateObject();
    char *offline = offline_text(prompt);

    json_add_integer(json, "format", ANSWER_FORMAT);
    json_add_text(json, "answer", model_text ? model_text : offline);
    cJSON *sources = cJSON_AddArrayToObject(json, "sources");
    for (size_t i = 0; i < prompt->answer->source_count; i++) {
        cJSON *source = cJSON_CreateObject();
        json_add_text(source, "lesson", prompt->answer->sources[i].lesson);
        json_add_integer(source, "card", (int64_t)prompt->answer->sources[i].card + 1);
        cJSON_AddItemToArray(sources, source);
    }
    if (model_text)
        json_add_text(json, "model", *endpoint_model() ? endpoint_model() : "default");
    else
        cJSON_AddNullToObject(json, "model");
    cli_print_json(json);
    free(offline);
}

static const struct lesson *lesson_last_worked_on(struct context *context)
{
    const struct lesson *lesson =
        context->course->lesson_count ? context_lesson(context, NULL) : NULL;
    return lesson && workspace_last_touched(context_workspace(context), lesson) > 0 ? lesson : NULL;
}

static int ask(struct context *context, const char *question)
{
    const char *id = cli_value(context->invocation, "--lesson");
    const struct lesson *lesson = id ? context_lesson(context, id) : NULL;
    bool as_json = cli_value(context->invocation, "--json");
    char *model_text = NULL;

    if (id && !lesson)
        return EXIT_TROUBLE;
    struct answer answer = answer_find(context->course, lesson, question);
    struct prompt prompt = {
        .question = question, .course = context->course, .answer = &answer, .lesson = lesson};
    if (!as_json) {
        struct styled out = print_begin(stdout);
        answer_view_add(&out, &answer, context->course, 0);
        print_end(stdout, &out);
    }
    if (endpoint_is_set()) {
        prompt.lesson = lesson ? lesson : lesson_last_worked_on(context);
        model_text = ask_model(context, &prompt, !as_json);
    }
    if (as_json)
        print_json(&prompt, model_text);
    free(model_text);
    answer_done(&answer);
    return EXIT_PASSED;
}

static int run(const struct invocation *invocation)
{
    struct text question = {0};
    struct context context;
    int status = EXIT_TROUBLE;

    /* A question needs no quotes. */
    for (size_t i = 0; i < invocation->operand_count; i++)
        text_addf(&question, "%s%s", i > 0 ? " " : "", invocation->operands[i]);
    if (strspn(text_string(&question), " \t\r\n") == question.length) {
        text_done(&question);
        return cli_fail(message("ask.empty", NULL));
    }
    if (context_open(&context, invocation)) {
        context_print_problems(&context, false);
        status = ask(&context, question.data);
    }
    text_done(&question);
    return context_close(&context, status);
}

static const struct cli_option options[] = {
    {"--lesson", "ID", "help.option.ask-lesson"},
    {"--json", NULL, "help.option.json"},
    {0},
};

const struct command ask_command = {.name = "ask",
                                    .operands = "QUESTION",
                                    .help = "help.ask",
                                    .min_operands = 1,
                                    .max_operands = SIZE_MAX,
                                    .options = options,
                                    .run = run};
