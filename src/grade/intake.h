/* Lists every entry of a folder or an archive, and of the archives within, and puts the text files
 * into the store. Nothing is unpacked under its own name, and no link is followed. */
#ifndef CUTOR_GRADE_INTAKE_H
#define CUTOR_GRADE_INTAKE_H

#include "src/grade/grading.h"

/* Fills `inputs`, sorted by path. Gives NULL, or why the download as a whole cannot be used. */
char *intake_read(struct grading *grading);
void intake_sort(struct grading *grading); /* puts `inputs` in the order of their paths */

#endif
