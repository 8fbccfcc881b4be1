/* Chooses the lines of a solution's output that every right answer will print too. */
#ifndef CUTOR_AUTHOR_STEADY_LINES_H
#define CUTOR_AUTHOR_STEADY_LINES_H

#include "src/course/lesson.h"

struct printed_runs {
    const char *first, *second; /* two runs of the solution */
    const char *starter;
};

/* Adds each line that is not empty to `kept`, in the form for `stdout_has`, or to `left_out`. */
void steady_lines_choose(const struct lesson *lesson, struct printed_runs printed,
                         struct words *kept, struct words *left_out);
/* Whether the text speaks of a time or a speed. */
bool steady_lines_has_timing(const char *text);
/* The most digits that a number of the text has after its point; 0 if all are whole. */
unsigned steady_lines_decimals(const char *text);

#endif
