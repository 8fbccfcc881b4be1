/* Which file of a handout a student's file is, as far as its name can tell. */
#ifndef CUTOR_GRADE_HANDOUT_NAMES_H
#define CUTOR_GRADE_HANDOUT_NAMES_H

#include "src/grade/grading.h"

/* The files of the lesson's handout that `path` may be a copy of. Several fit only where they have
 * one name in different folders, and `path` has lost those folders. None fits if `path` lies in a
 * folder named after another lesson that has such a file too. The caller ends with words_done. */
struct words handout_names_fitting(const struct course *course, const struct lesson *lesson,
                                   const char *path);
bool handout_names_fit(const struct course *course, const struct lesson *lesson, const char *path);

/* The lesson that the file answers by its name, with or without a handout; or NULL. */
const struct lesson *handout_names_lesson(const struct course *course, const char *path);

/* These take a path that still has the platform's marks, so they go by its ending alone. Is it
 * worth reading, and does it show that a folder holds a student's work? */
bool handout_names_may_answer(const struct grade_options *options, const char *path);
bool handout_names_may_be_main(const struct grade_options *options, const char *path);
/* Whether `path` is just the path that an answer file has in its handout. */
bool handout_names_has_path(const struct grade_options *options, const char *path);

#endif
