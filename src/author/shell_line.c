/* command     = (word | redirection)* (";" | "&" | "|" | newline | end)
 * redirection = "<" word | digit? (">" | ">>" | ">&") word */
#include "src/author/shell_line.h"

#include "checker/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *at)
{
    for (at += strspn(at, " \t\r"); at[0] == '\\' && at[1] == '\n'; at += strspn(at, " \t\r"))
        at += 2;
    return at;
}

static char *read_word(const char **text)
{
    struct text word = {0};
    const char *at = skip_blanks(*text);
    for (char quote = 0; *at && (quote || !strchr(" \t\r\n;&|<>", *at)); at++) {
        if (*at == quote) {
            quote = 0;
        } else if (!quote && (*at == '\'' || *at == '"')) {
            quote = *at;
        } else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$", at[1])))) {
            if (*++at != '\n')
                text_add_char(&word, *at);
        } else {
            text_add_char(&word, *at);
        }
    }
    *text = at;
    return text_take(&word);
}

struct shell_command shell_line_next(const char **text)
{
    struct shell_command command = {0};
    const char *at = skip_blanks(*text);
    for (; *at && !strchr("\n;&|", *at); at = skip_blanks(at)) {
        if (*at == '<') {
            at++;
            free(command.input);
            command.input = read_word(&at);
        } else if (at[isdigit((unsigned char)*at) != 0] == '>') {
            at = strchr(at, '>');
            at += strspn(at, ">&");
            free(read_word(&at));
        } else {
            words_take(&command.words, read_word(&at));
        }
    }
    *text = at + (*at != '\0');
    return command;
}

void shell_command_done(struct shell_command *command)
{
    words_done(&command->words);
    free(command->input);
    command->input = NULL;
}
