/* Runs ptxas, and reads what its -v prints for each kernel:
 *
 *     ptxas info    : Compiling entry function '_Z3mixPji' for 'sm_80'
 *         384 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
 *     ptxas info    : Used 24 registers, used 0 barriers, 384 bytes cumulative stack size
 */
#include "checker/toolchain/ptxas.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/machine/card.h"
#include "checker/ptx/module.h"
#include "checker/toolchain/cache.h"
#include "checker/toolchain/commands.h"
#include "checker/toolchain/failure.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define INPUT "cutor.ptx"
#define REFUSED "refused\n"

enum { REGISTERS_FOR_UNROLLING = 16 };

struct usage {
    char *kernel;
    unsigned registers, stack_bytes;
};

/* The number that stands before `words` in the line, or 0. */
static unsigned number_before(const char *line, const char *words)
{
    const char *at = strstr(line, words);
    while (at && at > line && at[-1] >= '0' && at[-1] <= '9')
        at--;
    return at ? (unsigned)strtoul(at, NULL, 10) : 0;
}

/* Shows `visit` each kernel. */
static void read_usages(const char *log, void (*visit)(void *self, const struct usage *usage),
                        void *self)
{
    struct words lines = commands_split(log, "\n");
    struct usage usage = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        char *kernel = commands_text_after(line, "Compiling entry function '", "'");
        if (kernel) {
            free(usage.kernel);
            usage = (struct usage){.kernel = kernel};
        }
        unsigned frame = number_before(line, " bytes stack frame");
        unsigned stack = number_before(line, " bytes cumulative stack size");
        usage.stack_bytes = stack ? stack : usage.stack_bytes + frame;
        usage.registers = number_before(line, " registers");
        if (usage.kernel && usage.registers)
            visit(self, &usage);
    }
    free(usage.kernel);
    words_done(&lines);
}

/* Debug information would take ptxas longer than the code does. */
static char *without_debug_information(const char *ptx)
{
    const char *sections = strstr(ptx, "\n\t.section\t");
    char *code = xstrndup(ptx, sections ? (size_t)(sections - ptx) : strlen(ptx));
    char *mark = strstr(code, ", debug\n");
    if (mark)
        memset(mark, ' ', strlen(", debug"));
    return code;
}

static const char *find_ptxas(const struct toolchain *toolchain)
{
    const struct words *files = &toolchain->parts.paths[PART_FILE];
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(path_name(files->items[i]), "ptxas") == 0)
            return files->items[i];
    }
    return "ptxas";
}

/* Whether `text` ends with the symbol of a function in one of the libraries' namespaces. */
static bool is_from_library(const char *text)
{
    return fnmatch("?(* )_ZN?(K)@(3cub|6thrust|4cuda|18cooperative_groups)*", text, FNM_EXTMATCH) ==
           0;
}

/* The kernels of Thrust and CUB are known to be good, and would take ptxas many seconds. Where
 * there are any, this gives the option that names the others, which may be none. Else it gives
 * NULL. */
static char *choose_kernels(const char *ptx)
{
    struct text chosen = {0};
    bool has_library = false;
    for (const char *at = ptx; (at = strstr(at, ".entry ")); at++) {
        char *kernel = commands_text_after(at, ".entry ", "( \n");
        if (is_from_library(kernel))
            has_library = true;
        else
            text_addf(&chosen, "%s%s", chosen.length ? "," : "--entry=", kernel);
        free(kernel);
    }
    if (has_library)
        return text_take(&chosen);
    text_done(&chosen);
    return NULL;
}

/* The caller frees the option. Our PTX is too new for a card below PTXAS_ARCHITECTURE. */
static char *architecture_option(const struct build_request *request)
{
    bool is_newer = request->is_optimised && request->architecture > PTXAS_ARCHITECTURE;
    return xasprintf("-arch=sm_%u", is_newer ? request->architecture : PTXAS_ARCHITECTURE);
}

/* Its log, which starts with REFUSED after a refusal. NULL when it did not come to an answer. */
static char *assemble(const struct toolchain *toolchain, const struct build_request *request,
                      const struct scratch *scratch, const struct words *command)
{
    struct words readable = {0};
    struct process_result result;
    if (request->sandboxed)
        parts_list_readable(&toolchain->parts, &readable);
    scratch_run(scratch,
                (struct process_request){
                    .arguments = words_list(command),
                    .environment = (const char *const *)toolchain->environment,
                    .sandbox = {.profile = request->sandboxed ? SANDBOX_COMPILER : SANDBOX_NONE,
                                .readable = words_list(&readable),
                                .writable = WORDS(scratch->folder)},
                    .cancel = request->cancel},
                &result);
    const char *printed = text_string(&result.errors);
    char *log = result.end == PROCESS_EXITED && failure_in_log(printed) == FAILURE_NONE
                    ? xasprintf("%s%s", result.code ? REFUSED : "", printed)
                    : NULL;
    process_result_done(&result);
    words_done(&readable);
    return log;
}

static char *find_or_assemble(const struct toolchain *toolchain,
                              const struct build_request *request, const struct unit *unit)
{
    char *kernels = request->is_optimised ? NULL : choose_kernels(unit->ptx);
    if (kernels && !*kernels)
        return kernels;
    struct words command = {0};
    words_add(&command, find_ptxas(toolchain));
    words_take(&command, architecture_option(request));
    words_add_all(&command, WORDS(request->is_optimised ? "-O3" : "-O0", "-v", INPUT));
    words_add_all(&command, unit->is_relocatable ? WORDS("--compile-only") : NULL);
    words_take(&command, kernels);
    char *code = without_debug_information(unit->ptx);
    struct cache_key key = {0};
    hash_add(&key.hash, toolchain->identity);
    for (size_t i = 0; i < command.count; i++)
        hash_add(&key.hash, command.items[i]);
    hash_add(&key.hash, code);
    char *entry = cache_find(&key);
    char *log = entry ? scratch_read(entry, SCRATCH_RESULT, NULL) : NULL;
    struct scratch scratch = {0};
    if (!log && scratch_init(&scratch) &&
        scratch_write(scratch.folder, INPUT, code, strlen(code))) {
        log = assemble(toolchain, request, &scratch, &command);
        if (log && scratch_write(scratch.folder, SCRATCH_RESULT, log, strlen(log)))
            free(cache_store(&key, &scratch));
    }
    scratch_done(&scratch);
    words_done(&command);
    free(entry);
    free(code);
    return log;
}

struct register_guess {
    const char *ptx;
    uint32_t block_threads, largest_frame;
    bool may_be_too_many;
};

/* With __launch_bounds__, the compiler keeps within what such a block can have. */
static bool has_launch_bounds(const char *ptx, const char *kernel)
{
    char *start = xasprintf(".entry %s(", kernel);
    const char *head = strstr(ptx, start);
    free(start);
    return head && memmem(head, strcspn(head, "{"), ".maxntid", strlen(".maxntid"));
}

/* The most bytes of local variables that any one function of the user's has. */
static unsigned largest_frame(const char *log)
{
    struct words lines = commands_split(log, "\n");
    unsigned largest = 0;
    for (size_t i = 1; i < lines.count; i++) {
        if (is_from_library(lines.items[i - 1]))
            continue;
        unsigned frame = number_before(lines.items[i], " bytes stack frame");
        unsigned saved = number_before(lines.items[i], " bytes spill stores");
        largest = frame > saved + largest ? frame - saved : largest;
    }
    words_done(&lines);
    return largest;
}

/* Optimisation can move local arrays into registers, and takes some more to unroll loops. A stack
 * that is deep only because of many small calls disappears when those are inlined. */
static void estimate_registers(void *self, const struct usage *usage)
{
    struct register_guess *estimate = self;
    uint32_t array_bytes =
        usage->stack_bytes < estimate->largest_frame ? usage->stack_bytes : estimate->largest_frame;
    uint32_t registers = usage->registers + array_bytes / 4 + REGISTERS_FOR_UNROLLING;
    estimate->may_be_too_many |= card_threads_with_registers(registers) < estimate->block_threads &&
                                 !has_launch_bounds(estimate->ptx, usage->kernel);
}

bool ptxas_has_doubt(const struct toolchain *toolchain, const struct build_request *request,
                     const struct unit *unit)
{
    char *log = find_or_assemble(toolchain, request, unit);
    struct register_guess estimate = {.ptx = unit->ptx,
                                      .largest_frame = largest_frame(log),
                                      .block_threads = request->most_block_threads
                                                           ? request->most_block_threads
                                                           : SIM_THREADS_PER_BLOCK};
    read_usages(log, estimate_registers, &estimate);
    bool has_doubt = !log || strncmp(log, REFUSED, strlen(REFUSED)) == 0;
    free(log);
    return has_doubt || estimate.may_be_too_many;
}

bool ptxas_has_refused(const char *log)
{
    struct words lines = commands_split(log, "\n");
    bool has_refused = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        bool is_from_tool = strncmp(line, "ptxas ", strlen("ptxas ")) == 0 ||
                            strncmp(line, "nvlink ", strlen("nvlink ")) == 0;
        bool is_about_size = strstr(line, "too much shared") || strstr(line, "constant data") ||
                             strstr(line, "parameter space");
        has_refused |= is_from_tool && (strstr(line, "error ") || strstr(line, "fatal ")) &&
                       !is_about_size && !strstr(line, "aborted due to errors");
    }
    words_done(&lines);
    return has_refused;
}

static void add_pragma(void *ptx, const struct usage *usage)
{
    text_addf(ptx, "\n.pragma \"" PTX_REGISTERS "\", \"%s\", %u;", usage->kernel, usage->registers);
}

void ptxas_add_registers(char **ptx, const char *log)
{
    struct text text = {0};
    text_add(&text, *ptx);
    read_usages(log, add_pragma, &text);
    free(*ptx);
    *ptx = text_take(&text);
}

void ptxas_count_registers(const struct toolchain *toolchain, const struct build_request *request,
                           struct unit *unit)
{
    char *log = find_or_assemble(toolchain, request, unit);
    ptxas_add_registers(&unit->ptx, log);
    free(log);
}
