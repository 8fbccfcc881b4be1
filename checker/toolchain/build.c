/* A build from start to end: compile the units, link them, and name their files.
 *
 * The simulator runs PTX, so ptxas would never see it. But some code is refused only there, and
 * only ptxas knows how many registers a kernel takes. So it runs on our unoptimised PTX, which is
 * quick. That PTX can only raise a doubt, and a slow, optimised build then settles it. */
#include "checker/toolchain/build.h"

#include "checker/base/alloc.h"
#include "checker/toolchain/diagnostics.h"
#include "checker/toolchain/link.h"
#include "checker/toolchain/options.h"
#include "checker/toolchain/ptxas.h"
#include "checker/toolchain/relocatable.h"
#include "checker/toolchain/units.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static bool is_relocatable(const struct build *build)
{
    for (size_t i = 0; i < build->unit_count; i++) {
        if (build->units[i].is_relocatable)
            return true;
    }
    return false;
}

/* The path of the result, or NULL. */
static char *link_if_asked(const struct toolchain *toolchain, const struct build_request *request,
                           const struct build *build, struct outcome *outcome)
{
    bool is_linked = options_make_program(request->kind) ||
                     (request->kind == BUILD_CUBIN && is_relocatable(build));
    if (is_linked && !request->only_compiles)
        return link_units(toolchain, request, build->units, build->unit_count, outcome);
    return build->unit_count ? xstrdup(build->units->path) : NULL;
}

struct second_opinion {
    const struct toolchain *toolchain;
    const struct build_request *request;
    const struct build *simulated;
    struct build optimised; /* stays empty where there is no doubt */
};

static bool has_doubt(const struct second_opinion *opinion, const struct unit *unit)
{
    const struct build *build = opinion->simulated;
    bool is_complete = !unit->is_relocatable || !opinion->request->only_compiles;
    struct words undefined = relocatable_undefined(unit, build->units, build->unit_count);
    bool lacks_symbol = is_complete && undefined.count;
    words_done(&undefined);
    return lacks_symbol || ptxas_has_doubt(opinion->toolchain, opinion->request, unit);
}

static void *get_second_opinion(void *argument)
{
    struct second_opinion *opinion = argument;
    const struct build *build = opinion->simulated;
    bool is_in_doubt = false;
    for (size_t i = 0; !opinion->request->is_optimised && !is_in_doubt && i < build->unit_count;
         i++)
        is_in_doubt = build->units[i].ptx && has_doubt(opinion, &build->units[i]);
    if (!is_in_doubt)
        return NULL;
    struct build_request request = *opinion->request;
    struct words flags = {0};
    words_add_all(&flags, request.flags);
    words_add(&flags, is_relocatable(build) ? "-rdc=true" : "-rdc=false");
    if (options_make_program(request.kind))
        words_add_all(&flags, WORDS("--expt-relaxed-constexpr", "--extended-lambda"));
    request.kind = BUILD_CUBIN;
    request.architecture = PTXAS_ARCHITECTURE;
    request.flags = words_list(&flags);
    request.trailer = NULL;
    build_source(opinion->toolchain, &request, &opinion->optimised);
    words_done(&flags);
    return NULL;
}

/* Neither ptxas nor nvlink gives a line for a symbol that is not defined, but our own PTX does. */
static void report_undefined(struct build *build, const char *log)
{
    for (struct unit *unit = build->units; unit < build->units + build->unit_count; unit++) {
        struct words undefined = relocatable_undefined(unit, build->units, build->unit_count);
        struct outcome outcome = {.status = BUILD_REFUSED};
        for (size_t i = 0; i < undefined.count; i++) {
            if (strstr(log, undefined.items[i]))
                diagnostics_add_undefined(unit, undefined.items[i], &outcome.findings);
        }
        units_take_outcome(build, unit, &outcome);
        words_done(&undefined);
    }
}

static void take_second_opinion(struct build *build, struct build *optimised)
{
    if (optimised->status == BUILD_FAILED) {
        units_take_outcome(build, NULL,
                           &(struct outcome){BUILD_FAILED, .error = xstrdup(optimised->error)});
    } else if (optimised->status == BUILD_REFUSED && ptxas_has_refused(optimised->log)) {
        report_undefined(build, optimised->log);
        if (!build->findings.count)
            finding_list_merge(&build->findings, &optimised->findings, NULL);
    }
    for (size_t i = 0; i < optimised->unit_count; i++) {
        for (struct unit *unit = build->units; unit < build->units + build->unit_count; unit++) {
            if (unit->ptx && strcmp(unit->source_path, optimised->units[i].source_path) == 0)
                ptxas_add_registers(&unit->ptx, optimised->units[i].log);
        }
    }
}

void build_source(const struct toolchain *toolchain, const struct build_request *request,
                  struct build *build)
{
    units_compile(toolchain, request, build);
    if (build->status != BUILD_OK)
        return;
    program_files_locate(&build->files, build->units, build->unit_count);
    bool for_simulator = options_are_for_simulator(request->kind);
    struct second_opinion opinion = {toolchain, request, .simulated = build};
    pthread_t thread;
    bool is_beside =
        for_simulator && pthread_create(&thread, NULL, get_second_opinion, &opinion) == 0;
    struct outcome linked = {0};
    build->path = link_if_asked(toolchain, request, build, &linked);
    if (is_beside)
        pthread_join(thread, NULL);
    else if (for_simulator)
        get_second_opinion(&opinion);
    units_take_outcome(build, NULL, &linked);
    if (build->status == BUILD_OK)
        take_second_opinion(build, &opinion.optimised);
    build_done(&opinion.optimised);
    for (size_t i = 0; request->is_optimised && i < build->unit_count; i++)
        if (build->units[i].ptx)
            ptxas_count_registers(toolchain, request, &build->units[i]);
    if (build->status == BUILD_OK && for_simulator)
        build_gather(toolchain, build);
}

static void add_warnings(const struct toolchain *toolchain, struct build *build,
                         const struct unit *unit)
{
    struct finding_list warnings = {0};
    diagnostics_read(&(struct diagnostics){.log = unit->log,
                                           .owners = {unit->compiled_path, toolchain->root},
                                           .source = unit->text,
                                           .wants_warnings = true},
                     &warnings);
    /* Each of the compiler's passes repeats a warning, and so does each unit for a header. */
    for (size_t i = 0; i < warnings.count; i++)
        warnings.items[i].count = 1;
    program_files_rename(&build->files, unit, &warnings);
    finding_list_merge_new(&build->findings, &warnings);
}

void build_gather(const struct toolchain *toolchain, struct build *build)
{
    size_t linked = SIZE_MAX;
    for (struct unit *unit = build->units; unit < build->units + build->unit_count; unit++) {
        add_warnings(toolchain, build, unit);
        if (!unit->ptx)
            continue;
        char *ptx = program_files_rename_in_ptx(&build->files, unit);
        if (unit->is_relocatable && linked != SIZE_MAX) {
            char *joined = xasprintf("%s\n%s", build->modules.items[linked], ptx);
            free(build->modules.items[linked]);
            free(ptx);
            build->modules.items[linked] = joined;
            continue;
        }
        linked = unit->is_relocatable ? build->modules.count : linked;
        words_take(&build->modules, ptx);
    }
    build->compiled_path = build->files.items->compiled_path;
    build->ptx = build->modules.count ? build->modules.items[0] : NULL;
}

void build_rename_files(const struct build *build, struct finding_list *findings)
{
    program_files_rename(&build->files, NULL, findings);
}

const char *build_cubin_with(const struct build *build, const char *symbol)
{
    for (size_t i = 0; i < build->unit_count && !build->units[i].is_relocatable; i++) {
        size_t length = 0;
        char *cubin = scratch_read("", build->units[i].path, &length);
        bool has_it = cubin && memmem(cubin, length, symbol, strlen(symbol) + 1);
        free(cubin);
        if (has_it)
            return build->units[i].path;
    }
    return build->path;
}

void build_done(struct build *build)
{
    for (size_t i = 0; i < build->unit_count; i++)
        unit_done(&build->units[i]);
    free(build->units);
    program_files_done(&build->files);
    words_done(&build->modules);
    free(build->path);
    free(build->log);
    free(build->error);
    finding_list_done(&build->findings);
    *build = (struct build){0};
}
