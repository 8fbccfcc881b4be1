/* Turns a mistake in a CUDA call into both an error code for the program and a finding. */
#include "checker/runtime/call.h"

#include "checker/base/alloc.h"

#include <string.h>

static struct facts *discarded_facts(struct call *call)
{
    facts_free(call->discarded_facts);
    call->discarded_facts = facts_new();
    return call->discarded_facts;
}

/* A finding has one file, and its other line is in the file under test. So only a finding with no
 * other line can be placed in a header. */
static struct facts *add_finding(struct call *call, enum finding_kind kind, enum severity severity,
                                 const char *code, unsigned other_line)
{
    const struct location *location = &call->site.location;
    bool in_header = location->owner == OWNER_USER && !other_line;
    struct finding *finding = finding_add(
        call->context->findings, kind, severity, code, in_header ? location->file : NULL,
        in_header ? location->line : call->site.line, other_line, 1);
    if (!finding)
        return discarded_facts(call);
    facts_add_text(finding->facts, FACT_CALL, call->name);
    return finding->facts;
}

struct facts *call_report(struct call *call, enum finding_kind kind, const char *code,
                          unsigned other_line)
{
    return add_finding(call, kind, SEVERITY_ERROR, code, other_line);
}

struct facts *call_warn(struct call *call, enum finding_kind kind, const char *code)
{
    return call->site.in_library ? discarded_facts(call)
                                 : add_finding(call, kind, SEVERITY_WARNING, code, 0);
}

struct facts *call_fail_with_line(struct call *call, enum cuda_error error, const char *code,
                                  unsigned other_line)
{
    call->reply->error = error;
    struct facts *facts = call_report(call, FINDING_API_ERROR, code, other_line);
    facts_add_text(facts, FACT_ERROR, cuda_error_name(error));
    return facts;
}

struct facts *call_fail(struct call *call, enum cuda_error error, const char *code)
{
    return call_fail_with_line(call, error, code, 0);
}

struct facts *call_fail_query(struct call *call, enum cuda_error error, const char *code)
{
    call->reply->error = error;
    return call->site.in_library ? discarded_facts(call) : call_fail(call, error, code);
}

void call_reject(struct call *call)
{
    call->site = (struct host_site){0};
    call_report(call, FINDING_CRASH, "runtime.garbled", 0);
    call->context->stopped = true;
}

bool call_is_captured(struct call *call)
{
    call->reply->capture = call->capture;
    return call->capture != 0;
}

void call_add_work(struct call *call, uint64_t nanoseconds)
{
    call->context->nanoseconds += nanoseconds;
    call->context->guards_are_stale = true;
}

bool call_finish_wait(struct call *call)
{
    call->context->guards_are_stale = true;
    call->context->text_released = call->context->setup->kernel_text->length;
    call->context->printing_line = 0;
    call->context->fault_is_known = call->context->fault != CUDA_SUCCESS;
    call->reply->error = call->context->fault;
    return !call->context->fault_is_known;
}

char *call_read_name(const struct call *call)
{
    /* The program can change the window while we read it, so the length is taken only once. */
    const char *window = (const char *)call->context->shared->window;
    size_t length = strnlen(window, WIRE_WINDOW_BYTES);
    return memcpy(xcalloc(length + 1, 1), window, length);
}
