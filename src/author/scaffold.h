/* Starts a lesson as a copy of the small working one in assets/new-lesson. */
#ifndef CUTOR_AUTHOR_SCAFFOLD_H
#define CUTOR_AUTHOR_SCAFFOLD_H

#include "checker/base/words.h"

#define SCAFFOLD_SCHEMA "lesson.schema.json"

/* NULL when a new lesson of that course can have this id; else why not, for the caller to free. */
char *scaffold_check_id(const char *folder, const char *id);
/* Makes the course's folder too, if it is new, and adds the lesson's paths to `made`. It replaces
 * nothing. Gives NULL, or why it left no lesson, for the caller to free. */
char *scaffold_lesson(const char *folder, const char *id, struct words *made);

#endif
