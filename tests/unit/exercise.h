/* Parses an exercise that a test writes with ' for ". */
#ifndef CUTOR_TESTS_EXERCISE_H
#define CUTOR_TESTS_EXERCISE_H

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/text.h"
#include "checker/judge/cases.h"

#include <stdlib.h>
#include <string.h>

/* `problems` gets a line for each, which starts with its key, or with "item" in a list. */
static inline struct case_set *exercise_parse(const char *quoted, struct arena *arena,
                                              struct text *problems)
{
    char *text = xstrdup(quoted);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    struct problem_list list = {0};
    struct reader reader = {.path = "",
                            .arena = arena,
                            .problems = &list,
                            .bytes = text,
                            .length = strlen(text),
                            .root = json_parse(text, strlen(text), NULL)};
    struct case_set *set = reader.root ? case_set_parse(&reader, reader.root, NULL) : NULL;
    for (size_t i = 0; i < list.count; i++) {
        const char *field = list.items[i].field, *dot = strrchr(field, '.');
        const char *key = dot ? dot + 1 : field;
        text_addf(problems, "%s: %s\n", strchr(key, '[') ? "item" : key, list.items[i].message);
    }
    problem_list_done(&list);
    reader_done(&reader);
    return set;
}

#endif
