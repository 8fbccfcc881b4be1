/* One student's results, read back from the store. */
#ifndef CUTOR_GRADE_SCORE_H
#define CUTOR_GRADE_SCORE_H

#include "src/grade/standing.h"

/* The first three are the verdicts. */
enum outcome { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_REVIEW, OUTCOME_MISSING, OUTCOME_COUNT };

struct score {
    const struct lesson *lesson;
    const struct answer *answer;
    enum outcome outcome;
    double points, max_points; /* under review, the points of the cases that did pass */
    const struct standing *standing;
    double raw_points, penalty, adjustment; /* points = raw_points - penalty + adjustment */
    struct report report;                   /* empty unless it was judged */
    char *review;                           /* why, for the instructor alone; or NULL */
};

struct scorecard {
    const struct student *student;
    struct score *scores; /* by lesson */
    size_t count;
    double points, max_points;
    double raw_points, penalty, adjustment;
    bool is_late;
    bool under_review; /* then there is no total yet */
};

void scorecard_init(struct scorecard *card, const struct grading *grading,
                    const struct student *student);
void scorecard_done(struct scorecard *card);

/* Whether anybody handed in more than the starter for the lesson of that index. */
bool score_is_answered(const struct grading *grading, size_t lesson);

const char *score_verdict(const struct score *score); /* "pass", "fail", "error" or "missing" */
/* Why the input met its fate. The caller frees it. */
char *score_explain_input(const struct input *input);

/* At most two decimals and no trailing zeros; valid to the end of the enclosing block. */
#define POINTS(points) score_print_points((char[32]){0}, points)
const char *score_print_points(char digits[32], double points);

#endif
