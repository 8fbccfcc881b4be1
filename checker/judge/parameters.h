/* Which of a case's data each parameter of reference() gets. */
#ifndef CUTOR_JUDGE_PARAMETERS_H
#define CUTOR_JUDGE_PARAMETERS_H

#include "checker/base/words.h"
#include "checker/judge/cases.h"

/* Adds the names of the parameters of `function` in `program`, which has debug information. */
void parameters_read(const char *program, const char *function, struct words *names);
/* Makes the call of reference() for the case. True when the data are bound by name. False when the
 * names do not agree, and the data are passed in the order in which the lesson writes them. */
bool parameters_bind(const struct words *names, const struct test_case *test, struct step *call);

#endif
