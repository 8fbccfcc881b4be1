/* The command line: its options, its commands, and what they share. */
#ifndef CUTOR_CLI_CLI_H
#define CUTOR_CLI_CLI_H

#include "checker/judge/judge.h"

#define CUTOR_VERSION "0.1.0"

enum exit_status { EXIT_PASSED = 0, EXIT_AT_FAULT = 1, EXIT_TROUBLE = 2 };

enum { CLI_MOST_JOBS = 4096 };

/* Takes "--name VALUE" and "--name=VALUE"; a one-letter option takes "-I DIR" and "-IDIR". */
struct cli_option {
    const char *name;  /* with its dashes */
    const char *value; /* what --help calls the value, or NULL when it takes none */
    const char *help;  /* a message key */
};

/* What was typed. Its strings are argv's. */
struct invocation {
    const struct command *command;
    const char **operands; /* the words that are no options, after the command's name */
    size_t operand_count;
    char **passed_on; /* what follows "--", ended by NULL; never NULL itself */
    enum backend backend;
    struct given_option *given;
    size_t given_count;
};

/* One file defines it, and one row of the table in commands.c names it. */
struct command {
    const char *name;
    const char *operands; /* for --help, such as "[LESSON]" */
    const char *help;     /* a message key; NULL for a command that only scripts call */
    size_t min_operands, max_operands;
    bool passes_on;                   /* else what follows "--" counts as operands */
    bool takes_all_words;             /* all that follows its name is passed on, options too */
    const struct cli_option *options; /* its own, ended by a zeroed one; may be NULL */
    int (*run)(const struct invocation *invocation);
};

int cli_main(int argc, char **argv);

/* The last value given, "" for an option that takes none, or NULL when it is absent. */
const char *cli_value(const struct invocation *invocation, const char *name);
/* Every value given, ended by NULL. The caller frees the array alone. */
const char **cli_values(const struct invocation *invocation, const char *name);

/* Reads what was given for `what` as a whole number. False, having said why, if it is none. */
bool cli_number(const char *what, const char *given, size_t low, size_t high, size_t *number);
/* The same for an option that counts from 1. `count` stays as it is when the option is absent. */
bool cli_count(const struct invocation *invocation, const char *name, unsigned most,
               unsigned *count);

/* Each prints a result of message() on stderr and frees it. cli_fail gives EXIT_TROUBLE. */
void cli_warn(char *text);
int cli_fail(char *text);
/* Prints the object on stdout and deletes it. */
void cli_print_json(cJSON *json);

/* From now on Ctrl-C, SIGTERM and SIGHUP set this flag, so that children and temporary files are
 * cleaned up. Once the command returns, the program ends by that signal. */
const volatile sig_atomic_t *cli_catch_interrupts(void);

#endif
