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

/* A buffer that holds a byte which may have been meant as the value of its elements. */
struct doubtful_fill {
    uint64_t address; /* of the allocation; 0: none */
    uint8_t byte;
    struct host_site site;
};

enum { COPY_DOUBTFUL_FILLS = 8 };

struct copier {
    struct memory *memory;
    struct streams *streams;
    struct host_variables *variables;
    struct transfer transfer;
    struct doubtful_fill fills[COPY_DOUBTFUL_FILLS];
};

/* Whether a copy or a fill needs nothing of the host once it is queued. */
bool copy_is_only_queued(struct copier *copier, struct call *call);
bool copy_waits_on_card(struct copier *copier, struct call *call);
void copy_start(struct copier *copier, struct call *call);
void copy_transfer(struct copier *copier, struct call *call);
/* Host code read what a copy to the host left out. */
void copy_report_short(struct call *call);
void copy_fill(struct copier *copier, struct call *call);
/* Comes after each launch. */
void copy_judge_fills(struct copier *copier, struct call *call);

#endif
