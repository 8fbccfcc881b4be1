/* Compiles one translation unit, or finds the result in the cache. */
#ifndef CUTOR_TOOLCHAIN_COMPILE_H
#define CUTOR_TOOLCHAIN_COMPILE_H

#include "checker/toolchain/job.h"

struct compile_request {
    const struct toolchain *toolchain;
    const struct build_request *build;
    const char *trailer; /* may be NULL */
    /* Many students' programs have this file, so in the sandbox it first sees only a view. */
    bool is_shared;
};

/* Fills in `text`. False, with `outcome` saying why, when the source cannot be read. */
bool compile_read_source(struct unit *unit, struct outcome *outcome, char **source);
/* Fills in the rest of a unit that has its first four members and its `text`. `source` is what
 * compile_read_source gave. The findings of a refusal are in `outcome`. */
void compile_unit(const struct compile_request *request, struct unit *unit, const char *source,
                  struct outcome *outcome);

#endif
