/* Only what is known to be no grade counts as empty, so a word we do not know is never replaced. */
#include "src/grade/gradebook_cell.h"

#include "checker/base/alloc.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool matches(const char *cell, const char *pattern)
{
    return fnmatch(pattern, cell, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool gradebook_cell_number(const char *cell, double *number)
{
    char *text = xstrdup(cell), *end = NULL;
    if (strchr(text, ','))
        *strchr(text, ',') = '.';
    *number = strtod(text, &end);
    bool whole = end != text && !*end && !text[strspn(text, "0123456789.+-E")];
    free(text);
    return whole;
}

enum cell_kind gradebook_cell_kind(const char *cell)
{
    if (matches(cell, "?(-|Needs Grading|Needs Marking|In Progress)"))
        return CELL_EMPTY;
    if (matches(cell, "@(EX|Excused|Exempt)"))
        return CELL_EXCUSED;
    if (matches(cell, "@([ABCDEF]?([+-])|complete|incomplete|pass|fail)"))
        return CELL_WORD;
    return gradebook_cell_number(cell, &(double){0}) ? CELL_NUMBER : CELL_OTHER;
}

bool gradebook_cell_holds(const char *cell, double grade)
{
    double number = 0;
    return gradebook_cell_number(cell, &number) && round(number * 100) == round(grade * 100);
}
