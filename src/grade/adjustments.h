/* The file of --adjust: appeals, marks given by hand, extensions and comments. */
#ifndef CUTOR_GRADE_ADJUSTMENTS_H
#define CUTOR_GRADE_ADJUSTMENTS_H

#include "checker/base/hash.h"
#include "src/course/course.h"

#include <cjson/cJSON.h>

/* Adds an object to the array `rows` for each row that sets something. It has "id", "lesson",
 * "file" and "line", and any of "points", "change", "due" and "comment". Also gives the file's
 * hash. The result is NULL, or every mistake with its line. */
char *adjustments_read(const char *path, const struct course *course, cJSON *rows,
                       struct hash_name *hash);
/* `text` after the row's file and line. Frees `text`. */
char *adjustments_locate(const cJSON *row, char *text);

#endif
