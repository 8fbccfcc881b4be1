/* Which of a student's other files an answer needs beside it to compile. */
#ifndef CUTOR_GRADE_INCLUDES_H
#define CUTOR_GRADE_INCLUDES_H

#include "src/grade/grading.h"

enum { INCLUDES_MOST_FILES = 64 };

/* It owns nothing: the names lie in the grading's arena. */
struct includes {
    struct staged_file
        files[HANDOUT_MOST_ANSWERS + INCLUDES_MOST_FILES]; /* the answer files first */
    size_t count;
    const struct input *unused; /* one that is included, yet cannot come along; or NULL */
};

/* `parts` are the answer files, with the names under which they are to be staged. Those without an
 * input are skipped. */
void includes_find(struct includes *found, struct grading *grading,
                   const struct submission *submission, const struct lesson *lesson,
                   const struct staged_file *parts, size_t count);
void includes_hash(const struct includes *found, struct hash *hash);
/* Whether two candidates for the answer file `name`, with all that they include, are the same. */
bool includes_are_equal(struct grading *grading, const struct submission *submission,
                        const struct lesson *lesson, const char *name, struct input *one,
                        struct input *other);

#endif
