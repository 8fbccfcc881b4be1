/* Moodle's offline grading worksheet, which comes in the language of whoever exported it. */
#ifndef CUTOR_GRADE_WORKSHEET_H
#define CUTOR_GRADE_WORKSHEET_H

#include "src/grade/csv.h"

/* Each is NO_COLUMN where the sheet has none that we recognise. */
struct worksheet {
    size_t grade, maximum, scale, status, group, changeable, handed_in;
    bool is_english;
};

struct worksheet_marks {
    bool late, unsubmitted, locked;
    unsigned days_late; /* days begun, or 0 where the status does not tell them in English */
    char handed_in[32]; /* ISO 8601 without a zone, or "" where the sheet has no time in English */
};

/* False when `header` and the rows below it are no worksheet. Fills `worksheet` either way. */
bool worksheet_find(struct worksheet *worksheet, const struct csv *sheet,
                    const struct csv_row *header);
struct worksheet_marks worksheet_read_marks(const struct worksheet *worksheet,
                                            const struct csv_row *row);

#endif
