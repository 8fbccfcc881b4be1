/* `exercise.deductions`: what a finding costs in a case whose output is right. */
#ifndef CUTOR_JUDGE_RUBRIC_H
#define CUTOR_JUDGE_RUBRIC_H

#include "checker/judge/cases.h"

void rubric_parse(struct reader *reader, const cJSON *json, struct rubric *rubric);
/* Whether the rubric has a price for every error among the findings. */
bool rubric_covers(const struct rubric *rubric, const struct finding_list *findings);
/* The kinds among the findings that cost points, as a bit for each. */
unsigned rubric_charged_kinds(const struct rubric *rubric, const struct finding_list *findings);
/* Sets the points of the case, with one deduction for each of those kinds. */
void rubric_deduct(const struct rubric *rubric, unsigned kinds, struct case_result *result);

#endif
