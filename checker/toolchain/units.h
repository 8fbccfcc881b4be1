/* The first half of a build: from a request's source files to compiled units. */
#ifndef CUTOR_TOOLCHAIN_UNITS_H
#define CUTOR_TOOLCHAIN_UNITS_H

#include "checker/toolchain/job.h"

/* Overwrites `build`, which gets its files, its units, and how their compiles came out. */
void units_compile(const struct toolchain *toolchain, const struct build_request *request,
                   struct build *build);
/* Moves an outcome into the build, which keeps the worst status. `unit` is the one that it is
 * about, or NULL. */
void units_take_outcome(struct build *build, const struct unit *unit, struct outcome *outcome);

#endif
