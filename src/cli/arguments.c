/* Options may stand anywhere, so an option's name means the same in every command. */
#include "src/cli/arguments.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/nearest.h"
#include "src/cli/commands.h"

#include <stdlib.h>
#include <string.h>

static void refuse(struct arguments *arguments, const char *key, const char *word,
                   const char *other)
{
    if (arguments->mistake)
        return;
    arguments->mistake = key;
    json_add_text(arguments->facts, "word", word);
    json_add_text(arguments->facts, "other", other);
}

static bool is_short(const struct cli_option *option)
{
    return option->name[1] != '-';
}

static const struct cli_option *match_option(const struct cli_option *options, const char *word)
{
    for (; options && options->name; options++) {
        size_t length = strlen(options->name);
        if (strncmp(word, options->name, length) == 0 &&
            (!word[length] || word[length] == '=' || (is_short(options) && options->value)))
            return options;
    }
    return NULL;
}

static const struct cli_option *find_option(const char *word)
{
    const struct cli_option *option = match_option(global_options, word);
    for (const struct command *const *command = all_commands; *command && !option; command++)
        option = match_option((*command)->options, word);
    return option;
}

static void offer_options(struct nearest *nearest, const struct cli_option *options)
{
    for (; options && options->name; options++)
        if (!is_short(options))
            nearest_offer(nearest, options->name);
}

static void refuse_option(struct arguments *arguments, const char *word)
{
    char *name = xstrndup(word, strcspn(word, "="));
    struct nearest nearest = {.typed = name};
    offer_options(&nearest, global_options);
    for (const struct command *const *command = all_commands; *command; command++)
        offer_options(&nearest, (*command)->options);
    refuse(arguments, nearest.best ? "usage.mistyped-option" : "usage.unknown-option", name,
           nearest.best);
    free(name);
}

static const char *spelled_out(const char *word)
{
    if (strcmp(word, "-h") == 0)
        return "--help";
    return strcmp(word, "-V") == 0 ? "--version" : word;
}

static void give(struct invocation *invocation, const char *name, const char *value)
{
    *APPEND(invocation->given, invocation->given_count) = (struct given_option){name, value};
}

/* Gives the last word it used. */
static char **read_option(struct arguments *arguments, char **words)
{
    const char *word = spelled_out(*words);
    const struct cli_option *option = find_option(word);
    if (!option) {
        refuse_option(arguments, word);
        return words;
    }
    const char *value = word + strlen(option->name);
    if (!option->value && *value)
        refuse(arguments, "usage.takes-no-value", option->name, NULL);
    if (*value == '=')
        value++;
    else if (option->value && !*value && words[1] && strncmp(words[1], "--", 2) != 0)
        value = *++words;
    if (option->value && !*value)
        refuse(arguments, "usage.needs-value", option->name, option->value);
    else
        give(&arguments->invocation, option->name, value);
    return words;
}

static void read_command(struct arguments *arguments, const char *word)
{
    if (strcmp(word, "help") == 0) {
        give(&arguments->invocation, "--help", "");
        return;
    }
    struct nearest nearest = {.typed = word};
    arguments->command_was_named = true;
    for (const struct command *const *command = all_commands; *command; command++) {
        if (strcmp((*command)->name, word) == 0) {
            arguments->invocation.command = *command;
            return;
        }
        nearest_offer(&nearest, (*command)->name);
    }
    refuse(arguments, nearest.best ? "usage.mistyped-command" : "usage.unknown-command", word,
           nearest.best);
}

static void read_backend(struct arguments *arguments)
{
    static const char *const names[] = {
        [BACKEND_AUTO] = "auto", [BACKEND_SIM] = "sim", [BACKEND_GPU] = "gpu"};
    const char *name = cli_value(&arguments->invocation, "--backend");
    for (size_t i = 0; i < COUNT(names); i++) {
        if (!name || strcasecmp(name, names[i]) == 0) {
            arguments->invocation.backend = (enum backend)i;
            return;
        }
    }
    refuse(arguments, "usage.unknown-backend", name, NULL);
}

static void check_against_command(struct arguments *arguments)
{
    const struct invocation *invocation = &arguments->invocation;
    const struct command *command = invocation->command;
    for (size_t i = 0; i < invocation->given_count; i++) {
        const char *name = invocation->given[i].name;
        if (!match_option(global_options, name) && !match_option(command->options, name))
            refuse(arguments, "usage.foreign-option", name, command->name);
    }
    if (invocation->operand_count > command->max_operands)
        refuse(arguments, "usage.extra-operand", invocation->operands[command->max_operands],
               command->name);
    if (invocation->operand_count < command->min_operands && !cli_value(invocation, "--help"))
        refuse(arguments, "usage.missing-operand", command->operands, command->name);
}

/* Given CUDACXX="cutor nvcc", CMake leaves out the second word in two of its trial runs. */
static bool is_from_cmake(char **words)
{
    return *words && (strcmp(*words, "-forward-unknown-to-host-compiler") == 0 ||
                      (strcmp(*words, "-v") == 0 && words[1] &&
                       strcmp(words[1], "__cmake_determine_cuda") == 0));
}

void arguments_parse(struct arguments *arguments, int argc, char **argv)
{
    *arguments = (struct arguments){.facts = cJSON_CreateObject()};
    struct invocation *invocation = &arguments->invocation;
    invocation->command = &learn_command;
    invocation->passed_on = argv + argc;

    bool options_ended = false;
    if (is_from_cmake(argv + (argc > 0)))
        read_command(arguments, nvcc_command.name);
    for (char **word = argv + (argc > 0); *word; word++) {
        if (invocation->command->takes_all_words && strcmp(spelled_out(*word), "--help") != 0) {
            invocation->passed_on = word;
            break;
        }
        if (!options_ended && strcmp(*word, "--") == 0) {
            options_ended = true;
            if (invocation->command->passes_on) {
                invocation->passed_on = word + 1;
                break;
            }
        } else if (!options_ended && (*word)[0] == '-' && (*word)[1]) {
            word = read_option(arguments, word);
        } else if (!arguments->command_was_named) {
            read_command(arguments, *word);
        } else {
            *APPEND(invocation->operands, invocation->operand_count) = *word;
        }
    }
    read_backend(arguments);
    check_against_command(arguments);
}

void arguments_done(struct arguments *arguments)
{
    free(arguments->invocation.operands);
    free(arguments->invocation.given);
    cJSON_Delete(arguments->facts);
}

const char *cli_value(const struct invocation *invocation, const char *name)
{
    for (size_t i = invocation->given_count; i--;)
        if (strcmp(invocation->given[i].name, name) == 0)
            return invocation->given[i].value;
    return NULL;
}

const char **cli_values(const struct invocation *invocation, const char *name)
{
    const char **values = xcalloc(invocation->given_count + 1, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < invocation->given_count; i++)
        if (strcmp(invocation->given[i].name, name) == 0)
            values[count++] = invocation->given[i].value;
    return values;
}
