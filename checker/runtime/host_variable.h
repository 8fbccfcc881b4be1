/* The variable of the host program that one end of a copy lies in. */
#ifndef CUTOR_RUNTIME_HOST_VARIABLE_H
#define CUTOR_RUNTIME_HOST_VARIABLE_H

#include "checker/runtime/standin/wire.h"

struct host_variable {
    const char *name; /* NULL: no variable was found, and the size is only an upper bound */
    uint64_t size, offset;
};

struct host_variables;

/* The open executable must outlive it. Nothing is read until the first question. */
struct host_variables *host_variables_new(int executable);
/* Any values are safe. The name lives as long as `variables`. */
struct host_variable host_variables_find(struct host_variables *variables,
                                         const struct wire_room *room);
/* Tells the stand-in which local variables to fill when their function begins. */
void host_variables_list_locals(struct host_variables *variables, struct wire_shared *shared);
void host_variables_free(struct host_variables *variables);

#endif
