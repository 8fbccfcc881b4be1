/* Splits commands into words as a shell does, without running or expanding anything. */
#ifndef CUTOR_AUTHOR_SHELL_LINE_H
#define CUTOR_AUTHOR_SHELL_LINE_H

#include "checker/base/words.h"

struct shell_command {
    struct words words; /* without redirections */
    char *input;        /* the file after "<", or NULL */
};

/* Reads one command, and moves `text` past the line end, ";", "&" or "|" that ends it. The command
 * may have no words. The caller ends with shell_command_done. */
struct shell_command shell_line_next(const char **text);
void shell_command_done(struct shell_command *command);

#endif
