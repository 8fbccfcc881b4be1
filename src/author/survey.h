/* Works out what a lesson must say about an existing handout: the program, its flags, and the files
 * that the student writes. These are proposals for the author to read, and no verdict rests on them
 * unseen. A `char *` result is NULL, or a message to free. */
#ifndef CUTOR_AUTHOR_SURVEY_H
#define CUTOR_AUTHOR_SURVEY_H

#include "src/author/makefile.h"

/* What the author typed. Lists end with NULL. */
struct survey_options {
    const char *handout;
    const char *solution; /* a folder or a file; NULL: it is looked for */
    const char *main;     /* the file with the main to judge, or NULL */
    const char *const *answers, *const *flags, *const *left_out;
    const char *course; /* which is no part of the handout, even if it lies in it */
    const volatile sig_atomic_t *cancel;
};

/* Owns everything. Names are paths from the handout's folder. */
struct survey {
    char *solution;
    struct words files, answers, flags;
    struct words sources; /* empty when all of them are compiled */
    /* The solution's answer files and its own headers: the name of each, and where it is. */
    struct words solution_names, solution_paths;
    struct made_programs programs;
    const struct made_program *program; /* or NULL */
    struct words notes;                 /* sentences for the author */
};

/* survey_done follows either way. */
char *survey_make(struct survey *survey, const struct survey_options *options);
void survey_done(struct survey *survey);

#endif
