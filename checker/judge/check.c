/* Compiles the file under test for a check, and frees what the check holds. */
#include "checker/judge/check.h"

#include "checker/base/alloc.h"
#include "checker/judge/host_code.h"

#include <stdlib.h>

bool check_has_host_code(const struct check *check)
{
    return check->request->cases->step_kinds & (STEP_CALL | STEP_MAIN);
}

/* Host code may launch anything, and then this is 0. */
static unsigned largest_block(const struct check *check)
{
    const struct case_set *set = check->request->cases;
    unsigned largest = 0;
    for (size_t i = 0; i < set->count && !check_has_host_code(check); i++) {
        for (size_t k = 0; k < set->cases[i].step_count; k++) {
            const uint32_t *block = set->cases[i].steps[k].block;
            unsigned threads = block[0] * block[1] * block[2];
            largest = threads > largest ? threads : largest;
        }
    }
    return largest;
}

/* A learner cannot change the staff's files, so only the file under test is warned of. */
static void take_findings(struct finding_list *findings, struct build *build)
{
    struct finding_list others = {0};
    for (size_t i = 0; i < build->findings.count; i++) {
        struct finding *finding = &build->findings.items[i];
        bool is_kept = finding->severity == SEVERITY_ERROR || !finding->file;
        struct finding_list *list = is_kept ? findings : &others;
        *APPEND(list->items, list->count) = *finding;
    }
    build->findings.count = 0;
    finding_list_done(&others);
}

bool check_compile(struct check *check, enum build_kind kind, unsigned architecture,
                   struct build *build, struct finding_list *findings, char **error)
{
    struct build_request request = {.kind = kind,
                                    .source_path = check->request->source_path,
                                    .other_sources = check->request->other_sources,
                                    .include_folders = check->request->include_folders,
                                    .flags = check->request->flags,
                                    .architecture = architecture,
                                    .most_block_threads = largest_block(check),
                                    .sandboxed = check->request->sandboxed,
                                    .also_readable = check->request->also_readable,
                                    .cancel = check->request->cancel};
    check_build_for_profile(&check->request->profiling, &request);
    if (kind == BUILD_SIM_PROGRAM || kind == BUILD_GPU_PROGRAM)
        host_code_build(check, request, build);
    else
        build_source(check->toolchain, &request, build);
    take_findings(findings, build);
    *error = xstrdup(build->error);
    return build->status == BUILD_OK;
}

void check_done(struct check *check)
{
    for (size_t i = 0; i < check->request->cases->step_count; i++)
        free(check->symbols[i]);
    free(check->symbols);
    free(check->functions);
    free(check->reference);
    free(check->validator);
    words_done(&check->validator_parameters);
    words_done(&check->reference_parameters);
    build_done(&check->simulated);
    build_done(&check->cubin);
    build_done(&check->gpu_program);
}
