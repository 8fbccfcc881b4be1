/* Sorts the inputs into submissions, and names the students behind them. */
#ifndef CUTOR_GRADE_ROSTER_H
#define CUTOR_GRADE_ROSTER_H

#include "src/grade/grading.h"

/* Fills `submissions`, and `students` by rising id. Gives NULL, or what went wrong. */
char *roster_build(struct grading *grading);
/* Sorts `students` by id, and gives each an id and a `file_stem` that no other has. */
void roster_order(struct grading *grading);

#endif
