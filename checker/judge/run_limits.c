/* A lesson knows how much work its exercise takes, but nobody knows that of a user's own program.
 * So a program that only meets a limit has no verdict: it may be correct and just long. */
#include "checker/judge/run_limits.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"

#include <stdlib.h>
#include <string.h>

enum { RAISED_TIMES = 10 };

enum limit { LIMIT_NONE, LIMIT_INSTRUCTIONS, LIMIT_TIME, LIMIT_MEMORY };

static enum limit limit_of(const struct finding *finding)
{
    static const struct {
        const char *code;
        enum limit limit;
    } limits[] = {
        {"sim.too-big", LIMIT_INSTRUCTIONS},
        {"sim.too-long", LIMIT_INSTRUCTIONS},
        {"sim.too-much-tracing", LIMIT_INSTRUCTIONS},
        {"runtime.limit.launches", LIMIT_INSTRUCTIONS},
        {"runtime.limit.time", LIMIT_TIME},
        {"runtime.limit.computing", LIMIT_TIME},
        {"sim.too-much-to-check", LIMIT_MEMORY},
        {"sim.too-much-ordering", LIMIT_MEMORY},
        {"sim.variables-too-big", LIMIT_MEMORY},
        {"runtime.limit.simulator-memory", LIMIT_MEMORY},
        {"runtime.limit.host-memory", LIMIT_MEMORY},
        {"runtime.allocate.no-room", LIMIT_MEMORY},
    };
    const char *code = facts_text(finding->facts, FACT_WORDING, finding->code);
    for (size_t i = 0; i < COUNT(limits); i++)
        if (strcmp(code, limits[i].code) == 0)
            return limits[i].limit;
    return LIMIT_NONE;
}

/* The option with a higher value, as it is typed. */
static char *raised_option(const struct run_request *request, enum limit limit)
{
    if (limit == LIMIT_TIME)
        return xasprintf("--time-limit %u", RAISED_TIMES * request->cpu_seconds);
    if (limit == LIMIT_MEMORY)
        return xasprintf("--memory-limit %lluG",
                         (unsigned long long)(request->memory_bytes >> 29) + 1);
    return xasprintf("--limit %lluG",
                     (unsigned long long)(request->instructions / (1000000000 / RAISED_TIMES)) +
                         (request->instructions % (1000000000 / RAISED_TIMES) != 0));
}

void run_limits_explain(const struct run_request *request, struct report *report)
{
    enum limit met = LIMIT_NONE;
    bool has_fault = false;
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        enum limit limit = limit_of(finding);
        met = met ? met : limit;
        has_fault |=
            finding->severity == SEVERITY_ERROR && (!limit || finding->kind != FINDING_LIMIT);
    }
    if (!met || !report->ran_sim || report->error)
        return;
    char *option = raised_option(request, met);
    if (has_fault) {
        free(report->note);
        report->note = message("run.limit-after-faults", "option", option, NULL);
    } else {
        report->error = message("run.limit-only", "option", option, NULL);
    }
    free(option);
}
