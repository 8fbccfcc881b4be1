/* A case's `files` and `expect_files`. */
#ifndef CUTOR_JUDGE_PARSE_FILES_H
#define CUTOR_JUDGE_PARSE_FILES_H

#include "checker/judge/cases.h"

/* `json` is the case, whose steps have been read. `folders` is NULL where it can have no files. */
void parse_files(struct reader *reader, const cJSON *json, const struct case_folders *folders,
                 struct test_case *test);
/* Whether `name` is a relative path that has no empty, "." or ".." part. */
bool parse_is_inner_path(const char *name);

#endif
