/* Picks one visible case out of an exercise. */
#include "checker/judge/one_case.h"

#include "checker/base/message.h"
#include "checker/base/text.h"

#include <string.h>

const struct test_case *one_case_find(const struct case_set *set, const char *name, char **error)
{
    const struct test_case *end = set->cases + set->count;
    struct text names = {0};
    for (const struct test_case *test = set->cases; test < end; test++)
        if (!test->hidden && (!name || strcmp(test->name, name) == 0))
            return test;
    for (const struct test_case *test = set->cases; test < end; test++)
        if (!test->hidden)
            text_addf(&names, "%s\"%s\"", names.length ? ", " : "", test->name);
    *error = names.length ? message("judge.no-such-case", "name", name, "names", names.data, NULL)
                          : message("judge.no-visible-case", NULL);
    text_done(&names);
    return NULL;
}

/* The exercise's `uses` holds when any of its cases shows the feature, so one case cannot break it.
 */
struct case_set one_case_set(const struct case_set *set, const struct test_case *test)
{
    struct case_set alone = *set;
    alone.cases += test - set->cases;
    alone.count = 1;
    alone.withheld = 0;
    alone.require.uses = 0;
    alone.timing = NULL;
    return alone;
}
