/* Every command, and the options that all of them take. */
#ifndef CUTOR_CLI_COMMANDS_H
#define CUTOR_CLI_COMMANDS_H

#include "src/cli/cli.h"

extern const struct command learn_command;
extern const struct command list_command;
extern const struct command check_command;
extern const struct command watch_command;
extern const struct command hint_command;
extern const struct command explain_command;
extern const struct command ask_command;
extern const struct command case_command;
extern const struct command debug_command;
extern const struct command trace_command;
extern const struct command profile_command;
extern const struct command card_command;
extern const struct command reset_command;
extern const struct command run_command;
extern const struct command nvcc_command;
extern const struct command edit_command;
extern const struct command solution_command;
extern const struct command grade_command;
extern const struct command doctor_command;
extern const struct command merge_command;
extern const struct command complete_command;
extern const struct command lesson_command;
extern const struct command translate_command;

extern const struct command *const all_commands[]; /* as --help lists them, ended by NULL */
extern const struct cli_option global_options[];

#endif
