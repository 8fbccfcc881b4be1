/* Prints a lesson's JSON as a person would write it. */
#ifndef CUTOR_AUTHOR_JSON_LAYOUT_H
#define CUTOR_AUTHOR_JSON_LAYOUT_H

#include <cjson/cJSON.h>

/* Writes the file. Gives NULL, or a message to free. */
char *json_layout_write(const char *path, const cJSON *json);

#endif
