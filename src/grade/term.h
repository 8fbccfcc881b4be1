/* The rules of a term: due dates, late penalties and adjustments. --out remembers them by lesson,
 * in the work folder's term.json:
 *
 *   {"format": 1,
 *    "penalty": "10/day",  for lessons that are graded here for the first time
 *    "lessons": {LESSON: {"due": "2031-03-04T23:59", "zone": "Europe/Berlin", "penalty":
 * "10/day"}}, "adjustments": [a row, as adjustments.h describes it], "files": {ABSOLUTE PATH OF THE
 * LAST --adjust: its SHA-256}, "worksheet": {HASH OF A SUBMISSION: {"late", "days", "handed_in",
 * "team"}}}
 *
 * They are not in the ledger, because an instructor may remove a damaged ledger. */
#ifndef CUTOR_GRADE_TERM_H
#define CUTOR_GRADE_TERM_H

#include "src/grade/grading.h"
#include "src/grade/notices.h"

struct penalty {
    double percent;
    bool is_daily;
};

struct lesson_rules {
    const char *due, *zone; /* NULL when there is none */
    struct penalty penalty;
};

/* Checks --due and --late-penalty, and reads --adjust into the grading's `given_adjustments`.
 * Gives NULL, or what is wrong with them. */
char *term_read_options(struct grading *grading);

/* What --out remembers, changed by this run's options. NULL, with `error`, if it is damaged. */
cJSON *term_load(struct grading *grading, struct notices *notices, char **error);
char *term_save(const struct grading *grading, const cJSON *term); /* NULL, or what went wrong */
struct lesson_rules term_rules(const cJSON *term, const struct lesson *lesson);

#endif
