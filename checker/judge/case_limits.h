/* What it means when a case reaches a limit: its instruction budget may have been too small for
 * the exercise, or the limit may be one that only the simulator has. */
#ifndef CUTOR_JUDGE_CASE_LIMITS_H
#define CUTOR_JUDGE_CASE_LIMITS_H

#include "checker/judge/cases.h"

/* Judges with each case's budget as the request gives it. */
typedef void judge_function(struct judge *judge, const struct judge_request *request,
                            struct report *report);

/* Calls `check`, and once more with larger budgets if the exercise's solution shows that one that
 * ran out was too small. */
void case_limits_judge(judge_function *check, struct judge *judge,
                       const struct judge_request *request, struct report *report);

/* In warp instructions. `test` is one of the request's cases. */
uint64_t case_limits_budget(const struct judge_request *request, const struct test_case *test);

/* Whether one of the case's findings is a limit that a real GPU does not have, and that the
 * lesson did not set. The answer may then be right. */
bool case_limits_met_simulators(const struct test_case *test, const struct finding_list *findings);
/* For launches that repeat an earlier one. 0: any number. */
uint64_t case_limits_repeat_budget(const struct judge_request *request,
                                   const struct test_case *test);

#endif
