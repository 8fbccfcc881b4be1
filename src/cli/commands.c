/* The tables that drive both the parser and --help. */
#include "src/cli/commands.h"

// clang-format off
const struct command *const all_commands[] = {
    &learn_command,
    &list_command,
    &check_command,
    &watch_command,
    &hint_command,
    &explain_command,
    &ask_command,
    &case_command,
    &debug_command,
    &trace_command,
    &profile_command,
    &card_command,
    &reset_command,
    &solution_command,
    &run_command,
    &nvcc_command,
    &edit_command,
    &grade_command,
    &doctor_command,
    &merge_command,
    &lesson_command,
    &translate_command,
    &complete_command,
    NULL,
};
// clang-format on

const struct cli_option global_options[] = {
    {"--course", "DIR", "help.option.course"},
    {"--workspace", "DIR", "help.option.workspace"},
    {"--backend", "auto|sim|gpu", "help.option.backend"},
    {"--lang", "CODE", "help.option.lang"},
    {"--help", NULL, "help.option.help"},
    {"--version", NULL, "help.option.version"},
    {0},
};
