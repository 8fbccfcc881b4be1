/* Finds an existing handout's solution, and which of the handout's files it replaces. */
#ifndef CUTOR_AUTHOR_SOLUTION_FILES_H
#define CUTOR_AUTHOR_SOLUTION_FILES_H

#include "checker/base/words.h"

struct solution_files {
    /* The solution's code: the name that each file has in the handout or would have, and its path.
     */
    struct words names, paths;
    struct words answers; /* the handout's files that the student writes */
};

/* A folder or file with a usual name, in the handout or beside it; or NULL. The caller frees it. */
char *solution_files_find(const char *handout);
/* `solution` is a folder or one file, and `files` are those of the handout. Unless `answers` names
 * some, the answer files are those that differ. Gives NULL, or a message to free. */
char *solution_files_match(struct solution_files *matched, const char *solution,
                           const char *handout, const struct words *files,
                           const char *const *answers);
void solution_files_done(struct solution_files *matched);

#endif
