/* Links compiled units into a program, or into one cubin. */
#ifndef CUTOR_TOOLCHAIN_LINK_H
#define CUTOR_TOOLCHAIN_LINK_H

#include "checker/toolchain/job.h"

/* The path of the result in the cache, for the caller to free, or NULL with the reason in
 * `outcome`. Its findings name files by their units' `compiled_path`, or by a path beside that. */
char *link_units(const struct toolchain *toolchain, const struct build_request *request,
                 const struct unit *units, size_t count, struct outcome *outcome);

#endif
