/* Files that were not graded, though they may hold a student's work on a lesson. */
#ifndef CUTOR_GRADE_OTHER_WORK_H
#define CUTOR_GRADE_OTHER_WORK_H

#include "src/grade/grading.h"

/* Whether the file defines a kernel or a function that the lesson's cases run. */
bool other_work_defines(const struct grading *grading, const struct input *input,
                        const struct lesson *lesson);
/* Whether the file has no code, or only that of the text `starter`. */
bool other_work_is_blank(const struct grading *grading, const struct input *input,
                         const char *starter);
/* Sets `other_work` in the answer, once every input of the submission has its fate. `starter` is
 * the hash of the lesson's starter. */
void other_work_find(const struct grading *grading, const struct submission *submission,
                     const struct lesson *lesson, const struct hash_name *starter,
                     struct answer *answer);
bool other_work_is_staff_file(const struct input *input);

#endif
