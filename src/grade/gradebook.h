/* Fills one column of the instructor's exported gradebook, in a copy. */
#ifndef CUTOR_GRADE_GRADEBOOK_H
#define CUTOR_GRADE_GRADEBOOK_H

#include "src/grade/outputs.h"
#include "src/grade/score.h"

#define GRADEBOOK_STEM "gradebook"

struct gradebook;

/* NULL, with what to do in `error`, when the file cannot be filled. */
struct gradebook *gradebook_open(const struct grade_options *options, char **error);
/* Finds each student's row, and takes from Moodle's worksheet what is late, and who is a team. */
void gradebook_find_rows(struct gradebook *book, struct grading *grading);
/* There has to be a student. Gives NULL, or why this class's grades must not go into the sheet. */
char *gradebook_check_class(const struct gradebook *book, const struct grading *grading);
/* Before any cell is filled: tells the ledger what the given sheet and the one in --out show. */
void gradebook_update_ledger(const struct gradebook *book, struct outputs *outputs);
void gradebook_add(struct gradebook *book, struct outputs *outputs, const struct scorecard *card);
/* Gives NULL, or what went wrong. */
char *gradebook_write(struct gradebook *book, struct outputs *outputs);
/* A few lines on what was written. The caller frees them. */
char *gradebook_describe(const struct gradebook *book);
void gradebook_free(struct gradebook *book);

#endif
