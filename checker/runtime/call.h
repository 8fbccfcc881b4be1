/* One call of the CUDA runtime while it is being answered: the request, the reply, and the line
 * of the program that made it. A handler reports a mistake through the functions here. */
#ifndef CUTOR_RUNTIME_CALL_H
#define CUTOR_RUNTIME_CALL_H

#include "checker/runtime/context.h"
#include "checker/runtime/sites.h"

struct call {
    struct context *context;
    const struct wire_request *request;
    struct wire_reply *reply;
    char name[WIRE_CALL_BYTES]; /* "cudaMemcpy" */
    struct host_site site;
    uint32_t capture;                /* not 0: its stream is being captured */
    const unsigned char *parameters; /* of a launch: the window, or a copy of it */
    bool has_paused;                 /* the launch waits for the host or for later work */
    struct facts *discarded_facts;
};

/* Adds an error at the call's line, with the fact "call", and gives its facts to fill. Never NULL:
 * a repeated finding gives an object that is then dropped. */
struct facts *call_report(struct call *call, enum finding_kind kind, const char *code,
                          unsigned other_line);
/* The same for a warning, which a library's calls do not get. */
struct facts *call_warn(struct call *call, enum finding_kind kind, const char *code);
/* Fails the call with an api-error, which also has the fact "error". */
struct facts *call_fail(struct call *call, enum cuda_error error, const char *code);
struct facts *call_fail_with_line(struct call *call, enum cuda_error error, const char *code,
                                  unsigned other_line);
/* The same for a query. A library may make one only to see whether it fails, and that is no
 * finding. */
struct facts *call_fail_query(struct call *call, enum cuda_error error, const char *code);
/* Ends the run, because the request is one that the stand-in would never send. */
void call_reject(struct call *call);
/* Asked once a call has proved valid. True when its work goes into a graph, and is not done now. */
bool call_is_captured(struct call *call);
/* The call queued work, which takes so long on the simulated clock. */
void call_add_work(struct call *call, uint64_t nanoseconds);
/* The call has waited for the device. False, failing the call, when a kernel has faulted. */
bool call_finish_wait(struct call *call);
/* A copy of the name in the window. The caller frees it. */
char *call_read_name(const struct call *call);

#endif
