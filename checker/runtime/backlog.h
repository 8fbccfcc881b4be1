/* Launches that wait for the host or for later work, and the calls that are queued behind them. */
#ifndef CUTOR_RUNTIME_BACKLOG_H
#define CUTOR_RUNTIME_BACKLOG_H

#include "checker/runtime/copy.h"

struct backlog {
    struct streams *streams;
    struct copier *copier;
    void (*answer)(void *self, struct call *call); /* does what a call asks */
    void *self;
    const struct mappings *mappings;
    struct backlog_entry *entries; /* oldest first */
    size_t count;
    uint64_t futile_queries;
};

/* Answers the call as soon as the work before it allows, which may be after it has returned. */
void backlog_answer(struct backlog *backlog, struct call *call);
/* Lets everything go on that can. False when nothing could. */
bool backlog_advance(struct backlog *backlog, struct context *context);
/* Nothing more will come from the host. A launch that still waits is a hang. */
void backlog_finish(struct backlog *backlog, struct context *context);
void backlog_drop(struct backlog *backlog, struct context *context);

#endif
