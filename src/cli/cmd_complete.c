/* cutor complete -- WORD... PARTIAL: what may stand in place of the last word, one to a line, or
 * ":files" or ":folders". The shells' scripts only relay this, so they cannot fall behind. */
#include "checker/base/alloc.h"
#include "src/cli/arguments.h"
#include "src/cli/commands.h"
#include "src/cli/context.h"
#include "src/workspace/language.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct completion {
    const struct invocation *typed; /* the words before the partial one */
    const char *partial;
};

/* This and the next say whether they offered anything. */
static bool offer(const struct completion *completion, const char *word)
{
    bool fits = strncmp(word, completion->partial, strlen(completion->partial)) == 0;
    if (fits)
        puts(word);
    return fits;
}

static bool offer_lessons(const struct completion *completion)
{
    bool offered = false;
    struct context context;
    bool opened = context_open_untranslated(&context, completion->typed);
    for (size_t i = 0; opened && i < context.course->lesson_count; i++)
        offered |= offer(completion, context.course->lessons[i]->id);
    free(context.error);
    course_free(context.course);
    return offered;
}

static void offer_languages(const struct completion *completion)
{
    struct language first = language_after(""), language = first;
    do {
        offer(completion, language.code);
        language = language_after(language.code);
    } while (strcmp(language.code, first.code) != 0);
}

/* `form` is how --help spells the value, such as "DIR", "[LESSON]" or "auto|sim|gpu". */
static void offer_value(const struct completion *completion, const char *form)
{
    if (strchr(form, '|')) {
        char *choices = xstrdup(form), *rest = choices;
        while (rest)
            offer(completion, strsep(&rest, "|"));
        free(choices);
    } else if (strstr(form, "LESSON") || strstr(form, "SHEET") || strcmp(form, "ID") == 0) {
        offer_lessons(completion);
    } else if (strcmp(form, "CODE") == 0) {
        offer_languages(completion);
    } else if (strcmp(form, "DIR") == 0) {
        puts(":folders");
    } else if (strstr(form, "FILE") || strstr(form, "PATH")) {
        puts(":files");
    }
}

static void offer_operand(const struct completion *completion)
{
    const struct invocation *typed = completion->typed;
    if (typed->operand_count >= typed->command->max_operands)
        return;
    const char *form = typed->command->operands;
    if (strstr(form, "LESSON | FILE")) {
        if (!offer_lessons(completion))
            puts(":files");
        return;
    }
    for (size_t i = 0; i < typed->operand_count && strchr(form, ' ') && !strstr(form, "FILE...");
         i++)
        form = strchr(form, ' ') + 1;
    char *word = xstrndup(form, strcspn(form, " "));
    offer_value(completion, word);
    free(word);
}

static void offer_options(const struct completion *completion, const struct cli_option *options)
{
    for (; options && options->name; options++)
        offer(completion, options->name);
}

static const char *value_of(const struct cli_option *options, const char *name)
{
    for (; options && options->name; options++)
        if (strcmp(options->name, name) == 0)
            return options->value;
    return NULL;
}

static void complete(const struct arguments *arguments, const char *previous, const char *partial)
{
    const struct completion completion = {&arguments->invocation, partial};
    const struct cli_option *own = arguments->invocation.command->options;
    const char *value = value_of(global_options, previous);
    if (!value)
        value = value_of(own, previous);
    if (arguments->invocation.command->takes_all_words) {
        puts(":files");
    } else if (value) {
        offer_value(&completion, value);
    } else if (*partial == '-') {
        offer_options(&completion, own);
        offer_options(&completion, global_options);
    } else if (arguments->command_was_named) {
        offer_operand(&completion);
    } else {
        for (const struct command *const *command = all_commands; *command; command++)
            if ((*command)->help)
                offer(&completion, (*command)->name);
    }
}

static int run(const struct invocation *invocation)
{
    struct words words = {0};
    words_add(&words, "cutor");
    char **word = invocation->passed_on;
    for (; *word && word[1]; word++)
        words_add(&words, *word);
    struct arguments arguments;
    arguments_parse(&arguments, (int)words.count, words.items);
    complete(&arguments, words.items[words.count - 1], *word ? *word : "");
    arguments_done(&arguments);
    words_done(&words);
    return EXIT_PASSED;
}

const struct command complete_command = {
    .name = "complete", .operands = "", .passes_on = true, .run = run};
