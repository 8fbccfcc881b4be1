/* Makes a lesson of an existing handout and its solution. It changes neither of them. */
#ifndef CUTOR_AUTHOR_IMPORT_H
#define CUTOR_AUTHOR_IMPORT_H

#include "src/author/recorder.h"
#include "src/author/survey.h"

/* The lesson is first made in a temporary course, so a failure leaves nothing in the real one.
 * Each `char *` result is NULL, or a message to free. */
struct import {
    struct survey survey;
    char *draft; /* that course */
};

/* Opens `recorder` on the draft, which has no cases yet. import_done follows either way. */
char *import_begin(struct import *import, const struct survey_options *options, const char *id,
                   struct recorder *recorder);
/* For a lesson that was given no visible case: those that the Makefile runs, or else one without
 * arguments. */
char *import_add_default_cases(const struct import *import, struct recorder *recorder);
/* Once all cases are there: names the answer files in which a student need write nothing. */
void import_note_untested_files(struct recorder *recorder);
/* Copies the draft into the course. */
char *import_finish(const struct import *import, const char *course_folder, const char *id);
void import_done(struct import *import);

#endif
