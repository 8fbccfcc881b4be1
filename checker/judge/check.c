/* Compiles the file under test for a check, and frees what the check holds. */
#include "checker/judge/check.h"

#include "checker/base/alloc.h"
#include "checker/judge/host_code.h"

#include <stdlib.h>

bool check_has_host_code(const struct check *check)
{
    return check->request->cases->step_kinds & (STEP_CALL | STEP_MAIN);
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
                                    .sandboxed = check->request->sandboxed,
                                    .also_readable = check->request->also_readable,
                                    .cancel = check->request->cancel};
    if (kind == BUILD_SIM_PROGRAM || kind == BUILD_GPU_PROGRAM)
        host_code_build(check, request, build);
    else
        build_source(check->toolchain, &request, build);
    finding_list_merge(findings, &build->findings, NULL);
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
