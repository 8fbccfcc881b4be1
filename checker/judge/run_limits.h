/* The limits of `cutor run` that an option raises. */
#ifndef CUTOR_JUDGE_RUN_LIMITS_H
#define CUTOR_JUDGE_RUN_LIMITS_H

#include "checker/judge/judge.h"

/* If the run met one, adds to the report how to go on. */
void run_limits_explain(const struct run_request *request, struct report *report);

#endif
