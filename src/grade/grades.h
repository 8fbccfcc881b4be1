/* grades.json and grades.csv, a student at a time, so that memory does not grow with the class. */
#ifndef CUTOR_GRADE_GRADES_H
#define CUTOR_GRADE_GRADES_H

#include "checker/base/text.h"
#include "src/grade/outputs.h"
#include "src/grade/score.h"

#include <stdio.h>

struct grades {
    const struct grading *grading;
    char *draft; /* of the JSON, until it is whole */
    FILE *json;
    struct text csv;
    size_t count;
};

/* Both give NULL, or what went wrong. grades_close follows only a grades_open that went well. */
char *grades_open(struct grades *grades, const struct grading *grading);
void grades_add(struct grades *grades, const struct scorecard *card);
char *grades_close(struct grades *grades, const cJSON *similar, struct outputs *outputs);

#endif
