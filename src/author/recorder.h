/* Takes what a lesson's cases expect from its solution, and writes that into the course. */
#ifndef CUTOR_AUTHOR_RECORDER_H
#define CUTOR_AUTHOR_RECORDER_H

#include "src/author/shell_line.h"
#include "src/course/lesson.h"

/* Set `overwrites` and `cancel`. A `char *` result is NULL, or a message to free. */
struct recorder {
    bool overwrites; /* what a case expects already */
    const volatile sig_atomic_t *cancel;

    struct words notes;    /* lines for the author, which say what was recorded */
    struct report failure; /* of the solution, if that is why it stopped */
    struct problem_list problems;

    const char *course_folder; /* borrowed */
    struct lesson *lesson;
    cJSON *root, *cases;
    struct judge *judge;
};

/* recorder_done follows either way. */
char *recorder_open(struct recorder *recorder, const char *course_folder, const char *id);
/* Each of these saves the lesson after every case that it changes. */
char *recorder_add_case(struct recorder *recorder, const struct shell_command *command,
                        bool hidden);
/* For each case that runs main: fills in its expectations if it has none, and writes the expected
 * files that are missing. */
char *recorder_complete(struct recorder *recorder);
void recorder_done(struct recorder *recorder);

#endif
