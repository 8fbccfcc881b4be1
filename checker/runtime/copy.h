/* cudaMemcpy, cudaMemset and their relatives. */
#ifndef CUTOR_RUNTIME_COPY_H
#define CUTOR_RUNTIME_COPY_H

#include "checker/runtime/host_variable.h"
#include "checker/runtime/memory.h"

/* A copy to or from ordinary host memory that is under way. */
struct transfer {
    bool upload, waits;
    struct sim_call call;
    uint64_t address, pitch, width, done, total;
    uint64_t host_address, host_pitch; /* of a download's target */
};

struct copier {
    struct memory *memory;
    struct streams *streams;
    struct host_variables *variables;
    struct transfer transfer;
};

/* Whether a copy or a fill needs nothing of the host once it is queued. */
bool copy_is_only_queued(struct copier *copier, struct call *call);
void copy_start(struct copier *copier, struct call *call);
void copy_transfer(struct copier *copier, struct call *call);
void copy_fill(struct copier *copier, struct call *call);

#endif
