/* Contenders define the same names, so each becomes a library of its own. They compile side by
 * side, as one that includes CUB takes many seconds the first time. */
#include "checker/judge/timing/contenders.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"

#include <pthread.h>
#include <stdlib.h>

struct compile {
    const struct toolchain *toolchain;
    struct build_request request;
    struct build *build;
};

static void *compile_one(void *argument)
{
    struct compile *compile = argument;
    build_source(compile->toolchain, &compile->request, compile->build);
    return NULL;
}

static void compile_all(struct compile *compiles, size_t count)
{
    pthread_t threads[STOPWATCH_MOST_CONTENDERS + 1];
    size_t started = 0;
    for (size_t i = 0; i < count; i++) {
        if (pthread_create(&threads[started], NULL, compile_one, &compiles[i]) == 0)
            started++;
        else
            compile_one(&compiles[i]);
    }
    while (started)
        pthread_join(threads[--started], NULL);
}

static char *explain_failure(const struct compile *compile)
{
    const struct build *build = compile->build;
    if (build->status == BUILD_OK)
        return NULL;
    char *reason =
        build->findings.count ? finding_message(build->findings.items) : xstrdup(build->error);
    char *problem = message("timing.not-compiled", "file", path_name(compile->request.source_path),
                            "reason", reason, NULL);
    free(reason);
    return problem;
}

static void enter(struct contenders *contenders, enum timing_role role, char *source_path)
{
    struct contender *contender = &contenders->items[contenders->count++];
    contender->role = role;
    contender->source_path = source_path;
}

char *contenders_build(const struct check *check, const struct harness_functions *functions,
                       unsigned architecture, struct contenders *contenders)
{
    const struct judge_request *request = check->request;
    *contenders = (struct contenders){0};
    if (case_set_needs_baseline(request->cases))
        enter(contenders, TIMING_BASELINE, path_join(request->timing_folder, JUDGE_BASELINE_FILE));
    enter(contenders, TIMING_NAIVE, path_join(request->timing_folder, JUDGE_NAIVE_FILE));
    enter(contenders, TIMING_ANSWER, xstrdup(request->source_path));

    char *trailer = harness_trailer(functions);
    char *data = place_of_data("");
    char *stopwatch = place_of_data("assets/harness/stopwatch.cu");
    /* Without -Bsymbolic, a function named like one of the C library's would lose to it. */
    const char *const *as_library = WORDS("-shared", "-Xlinker=-Bsymbolic");
    struct words flags = {0};
    words_add_all(&flags, request->flags);
    words_add(&flags, "-Xcompiler=-fPIC");
    struct compile compiles[STOPWATCH_MOST_CONTENDERS + 1];
    for (size_t i = 0; i <= contenders->count; i++)
        compiles[i] = (struct compile){.toolchain = check->toolchain,
                                       .request = {.kind = BUILD_GPU_PROGRAM,
                                                   .architecture = architecture,
                                                   .cancel = request->cancel}};
    compiles[0].request.source_path = stopwatch;
    compiles[0].request.include_folders = WORDS(data);
    compiles[0].build = &contenders->stopwatch;
    for (size_t i = 0; i < contenders->count; i++) {
        compiles[i + 1].request.source_path = contenders->items[i].source_path;
        compiles[i + 1].request.include_folders = request->include_folders;
        compiles[i + 1].request.flags = words_list(&flags);
        compiles[i + 1].request.link = as_library;
        compiles[i + 1].request.trailer = trailer;
        compiles[i + 1].build = &contenders->items[i].library;
    }
    compiles[contenders->count].request.other_sources = request->other_sources;
    compile_all(compiles, contenders->count + 1);
    words_done(&flags);

    char *problem = NULL;
    for (size_t i = 0; i <= contenders->count && !problem; i++)
        problem = explain_failure(&compiles[i]);
    free(stopwatch);
    free(data);
    free(trailer);
    return problem;
}

void contenders_done(struct contenders *contenders)
{
    build_done(&contenders->stopwatch);
    for (size_t i = 0; i < contenders->count; i++) {
        build_done(&contenders->items[i].library);
        free(contenders->items[i].source_path);
    }
}
