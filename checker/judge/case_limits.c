/* The default budget knows only the size of a case's data, and not how much work the exercise does
 * with it. The solution knows. Judging it takes time, and a larger budget changes nothing for an
 * answer that ends within the default one, so the solution is measured only when that runs out. */
#include "checker/judge/case_limits.h"

#include "checker/base/alloc.h"
#include "checker/base/words.h"
#include "checker/runtime/repeats.h"

#include <stdlib.h>
#include <string.h>

/* An answer that uses one lane of each warp needs 32 times the solution's warp instructions. One
 * block may take a quarter of the budget, which is still 25 times the whole of the solution. */
enum { BUDGET_MARGIN = 100 };
/* The solution may loop forever too, while its author is writing it. */
#define SOLUTION_BUDGET (4 * SIM_DEFAULT_INSTRUCTION_LIMIT)

static bool has_code(const struct finding_list *findings, const char *const *codes)
{
    for (; *codes; codes++) {
        for (size_t i = 0; i < findings->count; i++) {
            if (strcmp(findings->items[i].code, *codes) == 0)
                return true;
        }
    }
    return false;
}

uint64_t case_limits_budget(const struct judge_request *request, const struct test_case *test)
{
    return request->budgets && !test->has_own_budget
               ? request->budgets[test - request->cases->cases]
               : test->instruction_budget;
}

/* Without the solution, nothing says that a quarter of the budget is ample. */
uint64_t case_limits_repeat_budget(const struct judge_request *request,
                                   const struct test_case *test)
{
    if (test->has_own_budget)
        return 0;
    return case_limits_budget(request, test) / (request->solution_path ? 4 : 1);
}

static uint64_t instructions_of(const struct report *report, const struct case_result *result)
{
    uint64_t total = 0;
    for (size_t i = 0; i < result->launch_count; i++) {
        const struct launch_record *launch = &report->launches.items[result->first_launch + i];
        total += REPEATS_LAUNCH_COST * (1 + launch->later_launches) + launch->instructions;
    }
    return total;
}

/* True when one of them is larger than the case's default. */
static bool choose_budgets(const struct case_set *set, const struct report *solution,
                           uint64_t *budgets)
{
    bool has_grown = false;
    for (size_t i = 0; i < solution->case_count; i++) {
        const struct test_case *test = &set->cases[i];
        uint64_t wanted = BUDGET_MARGIN * instructions_of(solution, &solution->cases[i]);
        bool grows = solution->cases[i].verdict == VERDICT_PASS && !test->has_own_budget &&
                     wanted > test->instruction_budget;
        budgets[i] = grows ? wanted : test->instruction_budget;
        has_grown |= grows;
    }
    return has_grown;
}

void case_limits_judge(judge_function *check, struct judge *judge,
                       const struct judge_request *request, struct report *report)
{
    check(judge, request, report);
    if (!request->solution_path || report->error ||
        !has_code(&report->findings, WORDS("sim.hang.budget", "runtime.hang.launches",
                                           "sim.too-big", "sim.too-much-ordering")))
        return;
    uint64_t budgets[MOST_CASES];
    for (size_t i = 0; i < COUNT(budgets); i++)
        budgets[i] = SOLUTION_BUDGET;
    struct report solution;
    check(judge,
          &(struct judge_request){.source_path = request->solution_path,
                                  .flags = request->flags,
                                  .handout = request->handout,
                                  .cases = request->cases,
                                  .reference_path = request->reference_path,
                                  .budgets = budgets,
                                  .backend = BACKEND_SIM,
                                  .threads = request->threads,
                                  .cancel = request->cancel},
          &solution);
    if (solution.error) {
        /* Without the right budget, there is no verdict. */
        report->error = xstrdup(solution.error);
        report_conclude(report);
    } else if (choose_budgets(request->cases, &solution, budgets)) {
        struct judge_request again = *request;
        again.budgets = budgets;
        report_done(report);
        check(judge, &again, report);
    }
    report_done(&solution);
}

bool case_limits_met_simulators(const struct test_case *test, const struct finding_list *findings)
{
    /* Here the budget ran out while blocks were still finishing, so no loop was endless. */
    if (!test->has_own_budget && has_code(findings, WORDS("sim.too-big")))
        return true;
    return has_code(findings, WORDS("sim.too-many-threads", "sim.too-many-allocations",
                                    "sim.too-many-shared-arrays", "sim.too-much-thread-state",
                                    "sim.too-much-ordering", "sim.too-much-to-check",
                                    "sim.variables-too-big", "runtime.limit.simulator-memory",
                                    "runtime.limit.handles", "runtime.limit.launches"));
}
