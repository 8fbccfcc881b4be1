/* From the command line to the request for a whole program. */
#include "src/cli/run_options.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/runtime/linked_program.h"
#include "checker/sim/sim.h"
#include "checker/toolchain/unit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CPU_SECONDS = 1000000 };

#define MOST_INSTRUCTIONS 1000000000000000ULL
#define MOST_MEMORY_BYTES (1ULL << 40)

/* A positive number up to `most`. Its suffix, k, M, G or T, multiplies by powers of `thousand`. */
static bool read_amount(const struct invocation *invocation, const char *option, uint64_t thousand,
                        uint64_t most, uint64_t *amount, char **error)
{
    static const char suffixes[] = "KMGT";
    const char *text = cli_value(invocation, option);
    if (!text)
        return true;
    char *end = NULL;
    double value = strtod(text, &end);
    const char *suffix = *end && thousand ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    for (const char *power = suffixes; suffix && power <= suffix; power++)
        value *= (double)thousand;
    if (end[suffix != NULL] == '\0' && value >= 1 && value <= (double)most) {
        *amount = (uint64_t)value;
        return true;
    }
    *error = message(thousand ? "run.bad-amount" : "run.bad-seconds", "option", option, "value",
                     text, NULL);
    return false;
}

/* The file under test is then a source that the program was built from. */
static bool take_linked_program(struct run_request *request, char **error)
{
    const char *path = request->linked_path = request->source_path;
    struct build program;
    linked_program_read(path, &program);
    request->source_path = xstrdup(program.files.count ? program.files.items->path : path);
    *error = xstrdup(program.error);
    build_done(&program);
    if (!*error && (request->on_gpu || *request->other_sources || *request->include_folders ||
                    *request->defines))
        *error = message("as-nvcc.already-built", "path", path, NULL);
    return !*error;
}

bool run_options_read(struct run_request *request, const struct invocation *invocation,
                      const char *path, enum backend backend, char **error)
{
    const char **others = xcalloc(invocation->operand_count + 1, sizeof *others);
    for (size_t i = 1; i < invocation->operand_count; i++)
        others[i - 1] = invocation->operands[i];
    *request = (struct run_request){.source_path = path,
                                    .other_sources = others,
                                    .include_folders = cli_values(invocation, "-I"),
                                    .defines = cli_values(invocation, "-D"),
                                    .arguments = (const char *const *)invocation->passed_on,
                                    .on_gpu = backend == BACKEND_GPU,
                                    .instructions = SIM_DEFAULT_INSTRUCTION_LIMIT,
                                    .memory_bytes = SIM_DEFAULT_MEMORY_LIMIT};
    /* NVIDIA's runtime spins while it waits, so on a GPU the processor's time says nothing. */
    uint64_t seconds = request->on_gpu ? 0 : RUN_DEFAULT_CPU_SECONDS;
    bool is_valid = read_amount(invocation, "--limit", 1000, MOST_INSTRUCTIONS,
                                &request->instructions, error) &&
                    read_amount(invocation, "--memory-limit", 1024, MOST_MEMORY_BYTES,
                                &request->memory_bytes, error) &&
                    read_amount(invocation, "--time-limit", 0, MOST_CPU_SECONDS, &seconds, error);
    request->cpu_seconds = (unsigned)seconds;
    for (; is_valid && *others; others++) {
        is_valid = unit_is_source_name(*others);
        if (!is_valid)
            *error = message("run.not-a-source", "path", *others, NULL);
    }
    return is_valid && (!linked_program_is_binary(path) || take_linked_program(request, error));
}

void run_options_done(struct run_request *request)
{
    if (request->linked_path)
        free((void *)request->source_path);
    free((void *)request->include_folders);
    free((void *)request->defines);
    free((void *)request->other_sources);
}
