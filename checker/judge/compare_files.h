/* The files that a case's program had to write. */
#ifndef CUTOR_JUDGE_COMPARE_FILES_H
#define CUTOR_JUDGE_COMPARE_FILES_H

#include "checker/judge/check.h"

/* True when all are right, apart from what the validator is to judge. Otherwise it leaves a finding
 * or an error in the run. */
bool compare_files(struct case_run *run);
/* Whether the contents of an expected file are compared as text. */
bool compare_is_text(const char *bytes, size_t length);

#endif
