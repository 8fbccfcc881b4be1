/* cutor lesson new --from, and cutor lesson record. Each gives the exit status. */
#ifndef CUTOR_CLI_LESSON_RECORD_H
#define CUTOR_CLI_LESSON_RECORD_H

#include "src/cli/cli.h"

int lesson_import(const struct invocation *invocation);
int lesson_record(const struct invocation *invocation);

#endif
