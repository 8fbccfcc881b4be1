/* What a cell in a gradebook's column of grades holds. */
#ifndef CUTOR_GRADE_GRADEBOOK_CELL_H
#define CUTOR_GRADE_GRADEBOOK_CELL_H

#include <stdbool.h>

enum cell_kind {
    CELL_EMPTY, /* also a platform's note that there is no grade yet */
    CELL_EXCUSED,
    CELL_NUMBER,
    CELL_WORD,  /* a grade on a scale, such as "B+" or "complete" */
    CELL_OTHER, /* anything else, which counts as somebody's grade */
};

enum cell_kind gradebook_cell_kind(const char *cell);
/* False unless the whole cell is one number, with a decimal point or a decimal comma. */
bool gradebook_cell_number(const char *cell, double *number);
/* To two decimals, which is how the platforms compare grades. */
bool gradebook_cell_holds(const char *cell, double grade);

#endif
