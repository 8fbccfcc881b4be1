/* The options with which a whole program is built and run, as several commands take them. */
#ifndef CUTOR_CLI_RUN_OPTIONS_H
#define CUTOR_CLI_RUN_OPTIONS_H

#include "src/cli/cli.h"

enum { RUN_MOST_SOURCES = 500 };

/* Rows for a command's table of options. */
// clang-format off
#define RUN_OPTIONS                                       \
    {"-I", "DIR", "run.option.include"},                  \
    {"-D", "NAME[=VALUE]", "run.option.define"},          \
    {"--limit", "N", "run.option.limit"},                 \
    {"--time-limit", "SECONDS", "run.option.time-limit"}, \
    {"--memory-limit", "BYTES", "run.option.memory-limit"}
// clang-format on

/* Fills `request` from those options, the operands after the first, and what follows "--". It
 * borrows `path` and the strings of `invocation`. False sets `error`, for the caller to free.
 * run_options_done follows either way. */
bool run_options_read(struct run_request *request, const struct invocation *invocation,
                      const char *path, enum backend backend, char **error);
void run_options_done(struct run_request *request);

#endif
