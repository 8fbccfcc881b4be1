/* Judges the solution of a lesson, as it is saved now, to learn what its cases can tell apart. */
#ifndef CUTOR_AUTHOR_TRIAL_H
#define CUTOR_AUTHOR_TRIAL_H

#include "src/course/lesson.h"

/* Whether the solution passes that case with the rule `needs_kernel`. */
bool trial_needs_kernel(struct judge *judge, const char *course_folder, const char *id,
                        const char *case_name, const volatile sig_atomic_t *cancel);
/* The answer files of a handout that may stay as the starter has them, at no cost. The caller ends
 * with words_done. */
struct words trial_untested_files(struct judge *judge, const char *course_folder, const char *id,
                                  const volatile sig_atomic_t *cancel);

#endif
