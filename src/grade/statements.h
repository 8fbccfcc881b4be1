/* Source code as a set of statements, from which names, layout and order are taken out. */
#ifndef CUTOR_GRADE_STATEMENTS_H
#define CUTOR_GRADE_STATEMENTS_H

#include "checker/base/table.h"

#include <stdbool.h>

struct statement {
    uint64_t key; /* of its form, and of how many of that form came before it */
    unsigned tokens;
    unsigned first_line, last_line; /* from 1 */
    bool is_repeat;                 /* an earlier one has the same form */
};

/* A zeroed struct is empty. */
struct statement_list {
    struct statement *items;
    size_t count;
    struct table forms; /* how often each form has occurred */
};

/* Adds the statements of one file. Any text is accepted. */
void statements_add(struct statement_list *list, const char *source);
void statements_done(struct statement_list *list);

#endif
