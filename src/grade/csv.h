/* A file of separated values in which single cells can be replaced, and every other byte stays. */
#ifndef CUTOR_GRADE_CSV_H
#define CUTOR_GRADE_CSV_H

#include "checker/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define NO_COLUMN SIZE_MAX
#define CSV_SEPARATORS ",;\t|:"

struct csv_cell {
    size_t start, end; /* in the text, with its quotes */
    const char *value; /* UTF-8, without its quotes and the spaces around it */
};

struct csv_row {
    struct csv_cell *cells;
    size_t count;
    unsigned line;         /* where it starts, from 1 */
    const char *new_value; /* for the column that csv_print is given, or NULL */
    bool is_left_out;      /* by csv_print */
};

struct csv {
    char *text;
    size_t length;
    const char *wide_encoding; /* the file's, where `text` is a conversion; else NULL */
    char separator;
    struct csv_row *rows;
    size_t row_count;
    unsigned unclosed_line; /* where a quote opens that never closes, or 0 */
    struct arena arena;
};

/* False when the bytes are no text. csv_done follows either way. */
bool csv_init(struct csv *sheet, const char *bytes, size_t length);
/* Finds the rows, forgetting those found before. */
void csv_split(struct csv *sheet, char separator);
const char *csv_value(const struct csv_row *row, size_t column); /* "" past its end */
/* By its header, in any letter case; or NO_COLUMN. */
size_t csv_column(const struct csv_row *header, const char *name);
/* The file's new bytes, which the caller frees. */
char *csv_print(const struct csv *sheet, size_t column, size_t *length);
void csv_done(struct csv *sheet);

#endif
