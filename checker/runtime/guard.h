/* Page protection, which shows when host code touches memory that a kernel is still using. */
#ifndef CUTOR_RUNTIME_GUARD_H
#define CUTOR_RUNTIME_GUARD_H

#include "checker/runtime/mapping.h"

struct guards {
    struct mappings *mappings;
    struct addresses closed; /* of the live mappings in which some page may be protected */
    uint32_t horizon;        /* the host's, when this round began */
    uint64_t round;
    unsigned steps; /* instructions let through a guard, one at a time */
};

void guards_done(struct guards *guards);
void guard_touch(struct guards *guards, struct call *call);
/* Adds to the reply every change of protection that is due. */
void guard_update(struct guards *guards, struct call *call);

#endif
