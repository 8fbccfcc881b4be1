/* --student: grades some students again, and keeps the rest of the class as it was. */
#ifndef CUTOR_GRADE_ONE_STUDENT_H
#define CUTOR_GRADE_ONE_STUDENT_H

#include "src/grade/grading.h"

/* Once the answers are matched. The class becomes the named students of the download, and all
 * others as the last run had them. Gives NULL, or what went wrong. */
char *one_student_join_class(struct grading *grading);

#endif
