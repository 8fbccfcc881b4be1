/* Runs one case of a lesson, and sees what the program reads, writes and prints. */
#ifndef CUTOR_AUTHOR_OBSERVE_H
#define CUTOR_AUTHOR_OBSERVE_H

#include "src/course/lesson.h"

struct observed_case {
    struct judge *judge;
    const struct lesson *lesson;
    const struct case_set *only_case; /* without files or expectations */
    const volatile sig_atomic_t *cancel;
};

/* Owns everything. Names are paths from `folder`. */
struct observation {
    char *folder;               /* as the program left it */
    struct words read, written; /* of the files it was given; of those that are there at the end */
    struct text printed;
    struct report report;
};

/* Runs the answer at `path`, in a folder that holds `files` and `folders`. A failure of the program
 * shows in the report. Gives NULL, or a message to free. observation_done follows either way. */
char *observe(const struct observed_case *task, const char *path, const struct source_map *files,
              const struct words *folders, struct observation *seen);
void observation_done(struct observation *seen);

#endif
