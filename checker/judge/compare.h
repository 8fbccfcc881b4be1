/* Holds what a case produced against what it should have. Each function gives true when they
 * agree, and otherwise adds a `wrong-output` finding. */
#ifndef CUTOR_JUDGE_COMPARE_H
#define CUTOR_JUDGE_COMPARE_H

#include "checker/judge/data.h"
#include "checker/report/launch.h"

/* `launches` may be NULL. Their shape helps to name the pattern of the wrong elements. */
bool compare_buffer(const struct datum *datum, struct tolerance tolerance, const void *expected,
                    const struct image *actual, const struct launch_list *launches,
                    struct finding_list *findings);

struct contents {
    const char *bytes;
    size_t length;
};

/* In a line of `stdout_has`, this stands for any number. */
#define COMPARE_ANY_NUMBER "{number}"
/* Whether a printed line is one that `stdout_has` asks for. It adds no finding. */
bool compare_line_matches(struct tolerance tolerance, char *wanted, char *actual);

/* The code of the finding when a line of `stdout_has` is not there. */
#define COMPARE_LINE_LACKING "output.line-not-printed"
/* By the case's `stdout` and `stdout_has`, where it has them. */
bool compare_printed(const struct test_case *test, struct contents printed,
                     struct finding_list *findings);
bool compare_text_file(const struct test_case *test, const char *name, struct contents expected,
                       struct contents actual, struct finding_list *findings);

#endif
