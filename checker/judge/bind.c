/* A lesson names a kernel plainly. Of several with that name, the one that takes the step's
 * arguments is meant. */
#include "checker/judge/bind.h"

#include "checker/base/alloc.h"
#include "checker/judge/signature.h"

#include <stdlib.h>
#include <string.h>

static struct facts *add_error(struct finding_list *findings, const char *code, unsigned line)
{
    struct finding *finding =
        finding_add(findings, FINDING_COMPILE_ERROR, SEVERITY_ERROR, code, NULL, line, 0, 1);
    return finding ? finding->facts : NULL;
}

static char *find_kernel(const struct sim_kernel_info *kernels, size_t count,
                         const struct test_case *test, const struct step *step,
                         struct finding_list *findings)
{
    struct nearest nearest = {.typed = step->name};
    const struct sim_kernel_info *named = NULL;
    const struct sim_kernel_info *fitting = NULL;
    size_t fitting_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sim_kernel_info *kernel = &kernels[i];
        if (strcmp(kernel->name, step->name) != 0) {
            nearest_offer(&nearest, kernel->name);
            continue;
        }
        named = kernel;
        /* Two files may each have a kernel of this name. The file under test comes first. */
        bool is_elsewhere = fitting && (strcmp(fitting->symbol, kernel->symbol) == 0 ||
                                        (fitting->line && !kernel->line));
        if (!is_elsewhere && signature_fits(kernel, test, step)) {
            fitting = kernel;
            fitting_count++;
        }
    }
    if (fitting_count == 1)
        return xstrdup(fitting->symbol);

    struct facts *facts = NULL;
    if (fitting) {
        facts = add_error(findings, "judge.overloaded", fitting->line);
    } else if (named) {
        facts = add_error(findings, "judge.other-parameters", named->line);
    } else if (nearest.best) {
        facts = add_error(findings, "judge.misnamed-kernel", 0);
        facts_add_text(facts, FACT_FOUND, nearest.best);
    } else {
        facts = add_error(findings, "judge.no-kernel", 0);
    }
    char *wanted = signature_wanted(test, step);
    facts_add_text(facts, FACT_NAME, step->name);
    facts_add_text(facts, FACT_WANTED, wanted);
    free(wanted);
    return NULL;
}

static void check_variable(struct remote *simulator, const struct datum *datum,
                           struct finding_list *findings)
{
    uint64_t address = 0;
    uint64_t size = 0;
    bool exists = remote_symbol(simulator, datum->name, &address, &size);
    if (exists && size >= datum_bytes(datum))
        return;
    struct facts *facts =
        add_error(findings, exists ? "judge.small-variable" : "judge.no-variable", 0);
    facts_add_text(facts, FACT_NAME, datum->name);
    facts_add_text(facts, FACT_TYPE, datum->type->name);
    facts_add_number(facts, FACT_ELEMENTS, (int64_t)datum->count);
}

static void bind_case(struct check *check, struct remote *simulator, const struct test_case *test,
                      struct finding_list *findings)
{
    size_t count = 0;
    const struct sim_kernel_info *kernels = remote_kernels(simulator, &count);
    for (const struct step *step = test->steps; step < test->steps + test->step_count; step++) {
        if (step->kind == STEP_LAUNCH)
            check->symbols[step->number] = find_kernel(kernels, count, test, step, findings);
    }
    for (size_t i = 0; i < test->datum_count; i++) {
        if (test->data[i].place == PLACE_SYMBOL)
            check_variable(simulator, &test->data[i], findings);
    }
}

bool bind_names(struct check *check, struct remote *simulator, struct finding_list *findings)
{
    const struct case_set *set = check->request->cases;
    struct finding_list found = {0};
    struct finding_list from_loading = {0};
    struct launch_list launches = {0};
    bool loaded = remote_open(simulator, (struct remote_limits){0}, (struct remote_hooks){0});
    for (size_t i = 0; loaded && i < set->count && !found.count; i++)
        bind_case(check, simulator, &set->cases[i], &found);
    remote_close(simulator, loaded ? &from_loading : &found, &launches);
    build_rename_files(&check->simulated, &found);
    /* A simulator that has failed seems to have no kernels, which is not the code's fault. */
    if (!remote_failure(simulator))
        finding_list_merge(findings, &found, NULL);
    finding_list_done(&found);
    finding_list_done(&from_loading);
    launch_list_done(&launches);
    return loaded && !finding_list_has_error(findings) && !remote_failure(simulator);
}
