/* Groups of students whose answers may be copies. They are for the instructor alone: nothing that
 * makes a grade or feedback reads them. */
#ifndef CUTOR_GRADE_SIMILAR_H
#define CUTOR_GRADE_SIMILAR_H

#include "src/grade/outputs.h"

#include "checker/base/text.h"

/* Gives the array "similar" of grades.json in `similar`, writes a page for each group, and names
 * the groups in the notices. Adds links to those pages to the HTML list `links`.
 * The result is NULL, or what went wrong. */
char *similar_write(const struct grading *grading, struct outputs *outputs, cJSON *similar,
                    struct text *links);

#endif
