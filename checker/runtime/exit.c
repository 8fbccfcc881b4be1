/* Turns the way a program ended into a finding. What the operating system says decides whether it
 * failed; the report that the stand-in sends as it exits only adds the line and the reason. */
#include "checker/runtime/exit.h"

#include "checker/base/clock.h"

#include <signal.h>

enum { NULL_PAGE_BYTES = 1 << 16, QUIET_MS = 500 };

static const char *signal_code(uint64_t number)
{
    switch (number) {
    case SIGSEGV:
    case SIGBUS:
        return "runtime.crash.address";
    case SIGFPE:
        return "runtime.crash.division";
    case SIGABRT:
        return "runtime.crash.abort";
    case SIGILL:
        return "runtime.crash.instruction";
    default:
        return "runtime.crash.signal";
    }
}

static bool explain_pointer(struct exit_state *state, struct call *call, uint64_t address)
{
    struct region region = memory_find(state->memory, call, address);
    enum finding_kind kind = FINDING_HOST_ACCESS;
    const char *code = NULL;
    if (call->request->flags & WIRE_IN_FREE && region.kind != WIRE_PAGEABLE) {
        code = "runtime.host.wrong-free";
    } else if (region.kind == WIRE_DEVICE) {
        code = "runtime.host.device-pointer";
    } else if (region.freed) {
        code = "runtime.host.freed";
    } else if (region.kind == WIRE_PINNED || region.kind == WIRE_MANAGED) {
        kind = FINDING_OUT_OF_BOUNDS;
        code = "runtime.host.past-end";
    } else {
        return false;
    }
    struct facts *facts =
        call_report(call, kind, code, region.kind == WIRE_DEVICE ? 0 : region.freed_line);
    memory_describe(facts, &region);
    facts_add_size(facts, FACT_ROOM, region.size);
    return true;
}

static void explain_signal(struct exit_state *state, struct call *call)
{
    const struct wire_request *report = call->request;
    bool is_memory = report->end.code == SIGSEGV || report->end.code == SIGBUS;
    bool is_null = is_memory && report->end.address < NULL_PAGE_BYTES;
    const char *code = signal_code(report->end.code);
    if (is_memory && report->flags & WIRE_IN_COPY)
        code = "runtime.crash.in-copy";
    else if ((is_memory || report->flags & WIRE_IN_FREE) &&
             explain_pointer(state, call, report->end.address))
        return;
    else if (report->flags & WIRE_NO_MEMORY && (is_null || report->end.code == SIGABRT))
        code = NULL;
    else if (is_memory && report->flags & WIRE_STACK)
        code = "runtime.crash.stack";
    else if (is_null)
        code = "runtime.crash.null";
    /* A program may call abort because a kernel faulted. That is not a second fault. */
    if (report->end.code == SIGABRT && call->context->fault_is_known)
        return;
    if (code)
        facts_add_size(call_report(call, FINDING_CRASH, code, 0), FACT_SIGNAL_SIZE,
                       report->end.code);
    else
        call_report(call, FINDING_LIMIT, "runtime.limit.host-memory", 0);
}

/* Only a lesson knows that its work takes far less time than the limit. */
static void explain_time(struct exit_state *state, struct call *call)
{
    const struct server_setup *setup = call->context->setup;
    bool is_quiet = clock_ms() - state->last_call_ms >= QUIET_MS;
    const char *code = is_quiet ? "runtime.limit.computing" : "runtime.limit.time";
    struct facts *facts = is_quiet && setup->is_case
                              ? call_report(call, FINDING_HANG, "runtime.hang.busy", 0)
                              : call_report(call, FINDING_LIMIT, code, 0);
    facts_add_number(facts, FACT_SECONDS, setup->limits.cpu_seconds);
}

static void explain_sleep(struct call *call)
{
    facts_add_number(call_report(call, FINDING_HANG, "runtime.hang.asleep", 0), FACT_SECONDS,
                     call->context->setup->limits.asleep_seconds);
}

void exit_read_report(struct exit_state *state, struct call *call)
{
    if (call->request->end.how == WIRE_EXIT) {
        state->exit_line = call->site.line;
        return;
    }
    if (call->request->end.how == WIRE_SIGNAL)
        explain_signal(state, call);
    else if (call->request->end.how == WIRE_ASLEEP)
        explain_sleep(call);
    else
        explain_time(state, call);
    call->context->stopped = true;
}

static void add_limits(struct facts *facts, const struct process_limits *limits)
{
    facts_add_size(facts, FACT_LIMIT_SIZE, limits->output_bytes);
    facts_add_size(facts, FACT_FILE_MIB, limits->file_bytes >> 20);
    facts_add_size(facts, FACT_THREADS_SIZE, limits->quota.threads);
    facts_add_size(facts, FACT_FILES, limits->quota.files);
    facts_add_size(facts, FACT_STORED_MIB, limits->quota.stored_bytes >> 20);
}

void exit_explain_status(const struct process_limits *limits, const struct process_result *result,
                         struct finding_list *findings, unsigned exit_line)
{
    enum finding_kind kind = FINDING_CRASH;
    const char *code = NULL;
    if (result->end == PROCESS_EXITED && result->code != 0) {
        code = "runtime.crash.status";
    } else if (result->end == PROCESS_SIGNALLED && result->code == SIGXFSZ && limits->file_bytes) {
        kind = FINDING_LIMIT;
        code = "runtime.limit.file";
    } else if (result->end == PROCESS_SIGNALLED) {
        code = signal_code((uint64_t)result->code);
    } else if (result->end == PROCESS_TIMED_OUT) {
        kind = FINDING_HANG;
        code = "runtime.hang.timed-out";
    } else if (result->end == PROCESS_OUTPUT_LIMIT) {
        kind = FINDING_LIMIT;
        code = "runtime.limit.output";
    } else if (result->end == PROCESS_OVER_QUOTA) {
        kind = FINDING_LIMIT;
        code = "runtime.limit.quota";
    }
    unsigned line = result->end == PROCESS_EXITED ? exit_line : 0;
    struct finding *finding =
        code ? finding_add(findings, kind, SEVERITY_ERROR, code, NULL, line, 0, 1) : NULL;
    if (finding) {
        facts_add_number(finding->facts, result->end == PROCESS_EXITED ? FACT_STATUS : FACT_SIGNAL,
                         result->code);
        add_limits(finding->facts, limits);
    }
}

static void warn_of_lost_printf(struct call *call)
{
    const struct text *text = call->context->setup->kernel_text;
    struct finding *finding =
        text->length > call->context->text_released
            ? finding_add(call->context->findings, FINDING_API_ERROR, SEVERITY_WARNING,
                          "runtime.lost-printf", NULL, call->context->printing_line, 0, 1)
            : NULL;
    if (finding)
        facts_add_size(finding->facts, FACT_SIZE, text->length - call->context->text_released);
}

void exit_explain(struct exit_state *state, struct call *call, const struct process_result *result)
{
    bool has_error = finding_list_has_error(call->context->findings) ||
                     finding_list_has_error(sim_findings(call->context->sim));
    bool exited = result->end == PROCESS_EXITED;
    if (has_error && (call->context->stopped || (call->context->fault_is_known && exited)))
        return;
    exit_explain_status(&call->context->setup->limits, result, call->context->findings,
                        state->exit_line);
    if (exited)
        warn_of_lost_printf(call);
    /* A program that has failed is not expected to tidy up. */
    if (exited && result->code == 0 && !has_error)
        memory_warn_of_leaks(state->memory, call);
}
