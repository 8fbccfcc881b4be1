/* Finds the answers to one lesson that are too alike for chance. */
#ifndef CUTOR_GRADE_COPIES_H
#define CUTOR_GRADE_COPIES_H

#include "src/grade/statements.h"

struct copy_group {
    size_t *answers; /* two or more indexes, rising */
    size_t count;
    double score; /* the share of their own code that the least alike linked pair has in common */
};

struct copy_groups {
    struct copy_group *items; /* by their first answer */
    size_t count;
};

/* Each of `answers` has authors of its own. */
struct copy_groups copies_find(const struct statement_list *answers, size_t count,
                               const struct statement_list *starter,
                               const struct statement_list *solution);
void copies_done(struct copy_groups *groups);

#endif
