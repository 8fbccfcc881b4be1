/* Finds the student whom an instructor names. */
#ifndef CUTOR_GRADE_STUDENT_ID_H
#define CUTOR_GRADE_STUDENT_ID_H

#include "src/grade/grading.h"

/* Several are the members of a team. */
struct student_list {
    struct student **items; /* the caller frees this array */
    size_t count;
};

/* By the `id` of grades.csv, the platform's id, the e-mail address, or a team's submission. Gives
 * NULL, or why that names nobody or is in doubt; then the list is empty. */
char *student_id_find(const struct grading *grading, const char *id, struct student_list *found);

#endif
