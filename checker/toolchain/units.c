/* Decides which files are units of their own, and compiles those side by side. */
#include "checker/toolchain/units.h"

#include "checker/base/alloc.h"
#include "checker/base/cores.h"
#include "checker/base/files.h"
#include "checker/toolchain/blame.h"
#include "checker/toolchain/compile.h"
#include "checker/toolchain/flags.h"
#include "checker/toolchain/options.h"
#include "checker/toolchain/relocatable.h"
#include "checker/toolchain/view.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 16 };

enum state { STATE_DUE, STATE_POSTPONED, STATE_COMPILED, STATE_LEFT_OUT };

struct source {
    struct unit unit;
    struct outcome outcome;
    char *clean_text;
    enum state state;
    bool takes_trailer;
};

struct plan {
    const struct toolchain *toolchain;
    const struct build_request *request;
    struct source *sources; /* the file under test is the first */
    size_t count;
    atomic_size_t next;
};

/* A lesson's -I starts from its handout, which is the first include folder. */
static void list_folders(const struct build_request *request, struct unit *unit)
{
    words_take(&unit->folders, path_folder(unit->source_path));
    words_add_all(&unit->folders, request->include_folders);
    size_t handout = unit->folders.count > 1 ? 1 : 0;
    for (const char *const *flag = request->flags; flag && *flag; flag++) {
        if (strncmp(*flag, "-I", 2) == 0)
            words_take(&unit->folders, path_join(unit->folders.items[handout], *flag + 2));
    }
}

static void add_source(struct plan *plan, const char *path, bool is_relocatable)
{
    const struct build_request *request = plan->request;
    for (size_t i = 0; i < plan->count; i++) {
        if (file_is_same(path, plan->sources[i].unit.source_path))
            return;
    }
    /* A file that is a whole program is CUDA, whatever its name. */
    bool is_alone = !request->only_compiles && !(request->other_sources && *request->other_sources);
    bool is_cuda = is_alone || flags_value(request->flags, "-x=cu");
    struct source *source = APPEND(plan->sources, plan->count);
    struct unit *unit = &source->unit;
    *source = (struct source){.unit = {.source_path = xstrdup(path),
                                       .language = is_cuda ? UNIT_CUDA : unit_language_of(path)}};
    unit->is_relocatable = is_relocatable && unit->language == UNIT_CUDA;
    list_folders(request, unit);
    if (!compile_read_source(unit, &source->outcome, &source->clean_text))
        source->state = STATE_COMPILED;
    else if (unit->language != UNIT_CUDA && !options_make_program(request->kind))
        source->state = STATE_LEFT_OUT;
}

/* Many drivers say `#include "kernel.cu"`, and such a file is no unit of its own. One that seems to
 * be included waits until the compiler has said whether it really is. */
static void postpone_included(struct plan *plan)
{
    struct source *first = plan->sources;
    struct source *end = first + plan->count;
    struct source *with_trailer = first;
    for (struct source *source = first; plan->count > 1 && source < end; source++) {
        if (source->state != STATE_DUE)
            continue;
        struct view view;
        view_read(&view, &source->unit.folders, source->clean_text);
        for (struct source *other = first; other < end; other++) {
            if (other == source || other->state != STATE_DUE ||
                !view_has(&view, &source->unit.folders, other->unit.source_path))
                continue;
            other->state = STATE_POSTPONED;
            with_trailer = other == with_trailer ? source : with_trailer;
        }
        view_done(&view);
    }
    with_trailer->takes_trailer = true;
}

static bool is_included(const struct plan *plan, const struct source *source)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (unit_include_of(&plan->sources[i].unit, source->unit.source_path))
            return true;
    }
    return false;
}

static void *compile_from_queue(void *argument)
{
    struct plan *plan = argument;
    for (size_t i; (i = plan->next++) < plan->count;) {
        struct source *source = &plan->sources[i];
        if (source->state != STATE_DUE)
            continue;
        struct compile_request request = {plan->toolchain, plan->request,
                                          source->takes_trailer ? plan->request->trailer : NULL,
                                          .is_shared = i > 0};
        compile_unit(&request, &source->unit, source->clean_text, &source->outcome);
        source->state = STATE_COMPILED;
    }
    return NULL;
}

/* False when one of them has failed. */
static bool compile_due(struct plan *plan)
{
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    plan->next = 0;
    while (started + 1 < plan->count && started + 1 < cores_usable() && started < MOST_THREADS &&
           pthread_create(&threads[started], NULL, compile_from_queue, plan) == 0)
        started++;
    compile_from_queue(plan);
    while (started)
        pthread_join(threads[--started], NULL);
    bool all_compiled = true;
    for (size_t i = 0; i < plan->count; i++)
        all_compiled &= plan->sources[i].outcome.status == BUILD_OK;
    return all_compiled;
}

static bool compile_all(struct plan *plan, bool is_relocatable)
{
    add_source(plan, plan->request->source_path, is_relocatable);
    for (const char *const *path = plan->request->other_sources; path && *path; path++)
        add_source(plan, *path, is_relocatable);
    postpone_included(plan);
    if (!compile_due(plan))
        return false;
    bool is_any_due = false;
    for (struct source *source = plan->sources; source < plan->sources + plan->count; source++) {
        if (source->state == STATE_POSTPONED)
            source->state = is_included(plan, source) ? STATE_LEFT_OUT : STATE_DUE;
        is_any_due |= source->state == STATE_DUE;
    }
    return !is_any_due || compile_due(plan);
}

/* Whether one of several CUDA files uses device code that only another can have. */
static bool needs_device_link(const struct plan *plan)
{
    size_t cuda_units = 0;
    bool is_needed = false;
    for (const struct source *source = plan->sources; source < plan->sources + plan->count;
         source++) {
        cuda_units += source->state == STATE_COMPILED && source->unit.language == UNIT_CUDA;
        is_needed |= relocatable_is_needed(source->unit.ptx, source->unit.log) ||
                     relocatable_is_needed(NULL, source->outcome.log);
    }
    return cuda_units > 1 && is_needed;
}

static void forget_sources(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        unit_done(&plan->sources[i].unit);
        blame_clear(&plan->sources[i].outcome);
        free(plan->sources[i].clean_text);
    }
    free(plan->sources);
    plan->sources = NULL;
    plan->count = 0;
}

void units_take_outcome(struct build *build, const struct unit *unit, struct outcome *outcome)
{
    if (outcome->status > build->status) {
        build->status = outcome->status;
        free(build->error);
        free(build->log);
        build->error = xstrdup(outcome->error);
        build->log = xstrdup(outcome->log);
    }
    program_files_rename(&build->files, unit, &outcome->findings);
    finding_list_merge(&build->findings, &outcome->findings, NULL);
    if (build->status == BUILD_FAILED)
        finding_list_done(&build->findings);
    blame_clear(outcome);
}

static void take_units(struct build *build, struct plan *plan)
{
    struct source *end = plan->sources + plan->count;
    for (struct source *source = plan->sources; source < end; source++)
        program_files_add(&build->files, source->unit.source_path, source->unit.text);
    for (struct source *source = plan->sources; source < end; source++) {
        units_take_outcome(build, &source->unit, &source->outcome);
        if (source->unit.path) {
            *APPEND(build->units, build->unit_count) = source->unit;
            source->unit = (struct unit){0};
        }
    }
}

void units_compile(const struct toolchain *toolchain, const struct build_request *request,
                   struct build *build)
{
    struct plan plan = {.toolchain = toolchain, .request = request};
    const char *asked = flags_value(request->flags, "-rdc=");
    bool is_relocatable = flags_value(request->flags, "-dc") || (asked && *asked == 't');
    compile_all(&plan, is_relocatable);
    if (!asked && !is_relocatable && needs_device_link(&plan)) {
        forget_sources(&plan);
        compile_all(&plan, true);
    }
    *build = (struct build){0};
    take_units(build, &plan);
    forget_sources(&plan);
}
