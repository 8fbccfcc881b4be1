/* The answers in a lesson's kernels folder, which are told apart by their names. */
#ifndef CUTOR_AUTHOR_ANSWERS_H
#define CUTOR_AUTHOR_ANSWERS_H

#include "src/course/lesson.h"

enum answer_kind { ANSWER_NONE, ANSWER_RIGHT, ANSWER_WRONG };

/* solution.cu and also-*.cu are right, wrong-*.cu wrong. */
enum answer_kind answer_kind_of(const char *name);
/* The same for an entry of the lesson's kernels folder. For a handout, it may be a folder whose
 * name lacks the ".cu". */
enum answer_kind answer_kind_in(const struct lesson *lesson, const char *name);
/* The path that the lesson's solution has, or should have. The caller frees it. */
char *answer_solution_place(const struct lesson *lesson);
/* Reads the "// expect: KIND" of a wrong answer, which is a file or a folder of answer files.
 * `lesson` is NULL if it did not load. False adds a problem. */
bool answer_expectation(const struct lesson *lesson, const char *path, enum finding_kind *kind,
                        struct problem_list *problems);

#endif
