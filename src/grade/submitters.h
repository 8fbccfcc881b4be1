/* Gradescope's folders carry no names: a YAML file beside them says who handed in which. */
#ifndef CUTOR_GRADE_SUBMITTERS_H
#define CUTOR_GRADE_SUBMITTERS_H

#include "src/grade/grading.h"

/* Absent parts are "". */
struct submitter {
    const char *submission, *name, *sid, *email;
    const char *created_at; /* of the submission, or NULL */
};

struct submitter_list {
    struct submitter *items;
    size_t count;
};

/* Adds to `list`, with strings in the grading's arena. Gives NULL, or why it cannot be read. */
char *submitters_read(struct grading *grading, const struct input *metadata,
                      struct submitter_list *list);

#endif
