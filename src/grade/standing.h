/* What the rules of the term mean for each student and lesson. None of it depends on judging. */
#ifndef CUTOR_GRADE_STANDING_H
#define CUTOR_GRADE_STANDING_H

#include "src/grade/moment.h"
#include "src/grade/term.h"

struct standing {
    bool is_late;
    unsigned days_late; /* days begun; 0 also where only the platform's mark is known */
    struct moment_text handed_in, due; /* both are empty unless they were compared */
    double penalty_percent;            /* for all its days, at most 100 */

    const char *extension, *comment; /* NULL when there is none */
    bool has_points, has_change;
    double points, change;
};

/* Gives each student `standings` under the remembered rules and this run's options. With
 * `remembers`, --out keeps them for later runs. Gives NULL, or why nothing may be graded. */
char *standing_settle(struct grading *grading, struct notices *notices, bool remembers);

#endif
