/* Reads from the source which variable a call names, for messages. */
#ifndef CUTOR_RUNTIME_VARIABLE_H
#define CUTOR_RUNTIME_VARIABLE_H

#include <stdbool.h>

/* "rows[i]" for `cudaMalloc((void **)&rows[i], n)`, where that is the call numbered `nth`, from 0,
 * among the allocations on the line. NULL when in doubt. The caller frees it. */
char *variable_allocated(const char *text, unsigned line, unsigned nth);
/* "rows" for `cudaMemcpy(rows + 1, ...)`: the name that the host's pointer starts with, where the
 * line has one call of `function`. NULL when in doubt. The caller frees it. */
char *variable_copied(const char *text, unsigned line, const char *function, bool is_target);

#endif
