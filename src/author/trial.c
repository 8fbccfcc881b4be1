#include "src/author/trial.h"

#include "checker/base/files.h"
#include "checker/judge/cases.h"
#include "src/author/tree.h"
#include "src/course/handout.h"

#include <stdlib.h>
#include <string.h>

static struct lesson *load(const char *course_folder, const char *id)
{
    struct problem_list problems = {0};
    struct lesson *lesson = lesson_load_to_record(course_folder, id, &problems);
    problem_list_done(&problems);
    return lesson;
}

static bool passes(struct judge *judge, const struct lesson *lesson, const char *path,
                   const struct case_set *cases, const volatile sig_atomic_t *cancel)
{
    struct report report;
    struct judge_request request = lesson_request(lesson, path, BACKEND_SIM);
    request.cases = cases;
    request.cancel = cancel;
    judge_check(judge, &request, &report);
    bool has_passed = report.verdict == VERDICT_PASS;
    report_done(&report);
    return has_passed;
}

bool trial_needs_kernel(struct judge *judge, const char *course_folder, const char *id,
                        const char *case_name, const volatile sig_atomic_t *cancel)
{
    struct lesson *lesson = load(course_folder, id);
    bool needs = false;
    for (size_t i = 0; lesson && i < lesson->cases->count; i++) {
        struct case_set one = *lesson->cases;
        one.cases += i;
        one.count = 1;
        one.require.needs_kernel = true;
        one.require.uses = 0; /* which another case may be the one to show */
        if (strcmp(one.cases->name, case_name) == 0)
            needs = passes(judge, lesson, lesson->solution_path, &one, cancel);
    }
    lesson_free(lesson);
    return needs;
}

static bool passes_without(struct judge *judge, const struct lesson *lesson, const char *name,
                           const volatile sig_atomic_t *cancel)
{
    char *solution = path_join(lesson->kernels_path, "solution"), *copy = NULL;
    struct words names = {0};
    char *error = tree_make_temporary(&copy);
    if (!error)
        error = tree_list(solution, &names, NULL);
    for (size_t i = 0; !error && i < names.count; i++) {
        bool is_left_out = strcmp(names.items[i], name) == 0;
        error =
            tree_copy_named(is_left_out ? lesson->handout.folder : solution, copy, names.items[i]);
    }
    char *path = error ? NULL : handout_main_path(lesson, copy);
    bool has_passed = path && passes(judge, lesson, path, lesson->cases, cancel);
    free(path);
    free(error);
    words_done(&names);
    tree_remove_temporary(copy);
    free(solution);
    return has_passed;
}

struct words trial_untested_files(struct judge *judge, const char *course_folder, const char *id,
                                  const volatile sig_atomic_t *cancel)
{
    struct lesson *lesson = load(course_folder, id);
    struct words untested = {0};
    for (const char *const *name = lesson ? lesson->handout.answers : NULL; name && *name; name++) {
        if (passes_without(judge, lesson, *name, cancel))
            words_add(&untested, *name);
    }
    lesson_free(lesson);
    return untested;
}
