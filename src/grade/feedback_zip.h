/* feedback.zip: the class's feedback, under the names by which its platform takes files back. */
#ifndef CUTOR_GRADE_FEEDBACK_ZIP_H
#define CUTOR_GRADE_FEEDBACK_ZIP_H

#include "src/grade/outputs.h"

/* Once the answers are matched: fills each submission's `return_path`. */
void feedback_zip_name_entries(struct grading *grading);
/* After the feedback is written. Gives NULL, or what went wrong. */
char *feedback_zip_write(const struct grading *grading, struct outputs *outputs);

#endif
