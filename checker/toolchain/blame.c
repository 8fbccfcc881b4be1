/* A limit is the code's fault only if it was ours, and so the same on every machine. An error
 * without a line is the code's only if an empty program compiles. */
#include "checker/toolchain/blame.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/toolchain/failure.h"
#include "checker/toolchain/nvcc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { LONGEST_LOG_SHOWN = 2000 };

void blame_us(struct outcome *outcome, char *error)
{
    outcome->status = BUILD_FAILED;
    outcome->error = error;
    finding_list_done(&outcome->findings);
}

struct facts *blame_code(struct outcome *outcome, enum finding_kind kind, const char *code)
{
    outcome->status = BUILD_REFUSED;
    finding_list_done(&outcome->findings);
    return finding_add(&outcome->findings, kind, SEVERITY_ERROR, code, NULL, 0, 0, 1)->facts;
}

void blame_clear(struct outcome *outcome)
{
    free(outcome->log);
    free(outcome->error);
    finding_list_done(&outcome->findings);
    *outcome = (struct outcome){0};
}

static struct rlimit inherited(int resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit;
}

/* The limits that we set for a child go up to our hard ones; it inherits the rest as they are. */
static void blame_failure(struct build_job *job, enum failure failure, const char *log)
{
    bool had_its_time = inherited(RLIMIT_CPU).rlim_max >= SCRATCH_CPU_SECONDS;
    bool had_its_memory = inherited(RLIMIT_AS).rlim_max >= SCRATCH_MEMORY_BYTES &&
                          inherited(RLIMIT_DATA).rlim_cur >= SCRATCH_MEMORY_BYTES;
    if (failure == FAILURE_TIME && had_its_time)
        blame_code(job->outcome, FINDING_LIMIT, "compile.too-slow");
    else if (failure == FAILURE_MEMORY && had_its_memory)
        facts_add_number(blame_code(job->outcome, FINDING_LIMIT, "compile.too-much-memory"),
                         FACT_LIMIT, SCRATCH_MEMORY_BYTES >> 30);
    else if (failure == FAILURE_DISK)
        blame_us(job->outcome, message("compile.cannot-write", "reason", strerror(ENOSPC), NULL));
    else
        blame_us(job->outcome,
                 message(failure == FAILURE_CRASH ? "toolchain.fails" : "compile.stopped", "path",
                         job->toolchain->nvcc, "log", log, NULL));
}

/* A header with an absolute path was not handed in: the environment may have put it there. */
static bool has_located_finding(const struct finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const char *file = findings->items[i].file;
        if (findings->items[i].line && (!file || *scratch_file_name(file) != '/'))
            return true;
    }
    return false;
}

static bool is_toolkit_broken(const struct build_job *job, const struct process_result *result)
{
    return result->end == PROCESS_SIGNALLED ||
           (result->end == PROCESS_EXITED && !job->is_second_try &&
            !has_located_finding(&job->outcome->findings) && !nvcc_compiles_empty_program(job));
}

static char *explain_broken_toolkit(const struct build_job *job, const char *log)
{
    const char *key = "toolchain.fails";
    if (strstr(log, "unsupported GNU version"))
        key = "toolchain.host-too-new";
    else if (strstr(log, "mathcalls.h") && strstr(log, "exception specification"))
        key = "toolchain.libc-too-new";
    else if (strstr(log, "Unsupported gpu architecture") || strstr(log, "'gpu-architecture'"))
        key = "toolchain.unknown-card";
    return message(key, "path", job->toolchain->nvcc, "log", log, "architecture",
                   MESSAGE_NUMBER(job->request->architecture), NULL);
}

void blame_assign(struct build_job *job, const struct process_result *result)
{
    struct outcome *outcome = job->outcome;
    char *log = xstrndup(outcome->log, LONGEST_LOG_SHOWN);
    /* With processor time still left, it is the machine that was too slow. */
    enum failure failure =
        result->end == PROCESS_TIMED_OUT ? FAILURE_KILL : failure_in_log(outcome->log);
    bool is_broken = failure == FAILURE_NONE && is_toolkit_broken(job, result);
    outcome->status = BUILD_REFUSED;
    if (job->request->cancel && *job->request->cancel)
        blame_us(job->outcome, message("compile.cancelled", NULL));
    else if (result->end == PROCESS_SETUP_FAILED)
        blame_us(job->outcome,
                 message(job->request->sandboxed ? "compile.no-sandbox" : "toolchain.broken",
                         "path", job->toolchain->nvcc, "reason", strerror(result->code), NULL));
    else if (failure != FAILURE_NONE)
        blame_failure(job, failure, log);
    else if (is_broken)
        blame_us(job->outcome, explain_broken_toolkit(job, log));
    else if (!outcome->findings.count)
        facts_add_text(blame_code(job->outcome, FINDING_COMPILE_ERROR, "compile.error"), FACT_TEXT,
                       log);
    free(log);
}
