/* `int validate(...)` in a lesson's reference.c, which judges an output with many right forms.
 * A `char *` result is NULL, or why it failed, which the caller frees. */
#ifndef CUTOR_JUDGE_VALIDATOR_H
#define CUTOR_JUDGE_VALIDATOR_H

#include "checker/judge/check.h"

#define VALIDATOR_FUNCTION "validate"

bool validator_is_called(const struct case_set *set);
char *validator_build(struct check *check); /* does nothing where no case needs it */
/* Whether the case has data for each of the validator's parameters. */
char *validator_check_parameters(const struct words *parameters, const struct test_case *test);
/* When false, it leaves a finding or an error in the run. */
bool validator_accepts(struct case_run *run);

#endif
