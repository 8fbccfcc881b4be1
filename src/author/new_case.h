/* A case made from a command line, and the files that its program could read. */
#ifndef CUTOR_AUTHOR_NEW_CASE_H
#define CUTOR_AUTHOR_NEW_CASE_H

#include "checker/report/source_map.h"
#include "src/author/shell_line.h"
#include "src/course/lesson.h"

/* What lies in the working folder when a case is first run. Owns everything. */
struct offer {
    struct source_map files;
    struct words folders;
};

/* Each `char *` result is NULL, or a message to free. */

/* Adds a case that runs the program so to `cases`. The files that the command names outside the
 * handout are added to `offer`, and the case has their new names. */
char *new_case_add(cJSON *cases, const struct lesson *lesson, const struct shell_command *command,
                   bool hidden, struct offer *offer);
/* Adds the handout's files, as they are when a student starts the program there. */
char *offer_handout(struct offer *offer, const struct lesson *lesson);
void offer_done(struct offer *offer);

#endif
