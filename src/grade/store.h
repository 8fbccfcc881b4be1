/* The work folder: handed-in files and results, each under its hash. No name from a download ever
 * becomes a path here. Files appear whole, by rename, so any number of runs may share it. */
#ifndef CUTOR_GRADE_STORE_H
#define CUTOR_GRADE_STORE_H

#include "src/grade/grading.h"

#define STORE_FOLDER ".cutor-1" /* in --out */

/* A `char *` error is NULL when all went well, and else a sentence for the caller to free. */
char *store_open(struct grading *grading);
char *store_cannot_write(const char *path); /* from errno */
/* Leaves the file alone when it already holds these bytes. */
char *store_write(const char *folder, const char *name, const char *bytes, size_t length);

char *store_add(const struct grading *grading, struct input *input, const char *bytes,
                size_t length);
/* As UTF-8 and never NULL. The caller frees it. */
char *store_text(const struct grading *grading, const struct input *input);
/* Lays out the job's files in `folder`. Gives the path to judge, or NULL with errno set. */
char *store_stage(const struct grading *grading, const struct job *job, const char *folder);

char *store_put_result(const struct grading *grading, const struct job *job,
                       const struct report *report);
bool store_get_result(const struct grading *grading, const struct job *job, struct report *report);
bool store_has_result(const struct grading *grading, const struct job *job);
/* Removes a result that tells of our own trouble, which may not recur. */
void store_forget_trouble(const struct grading *grading, const struct job *job);
size_t store_count_results(const struct grading *grading);

#endif
