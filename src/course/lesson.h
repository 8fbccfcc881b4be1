/* One lesson, as read from lessons/ID.json. All prose is Markdown. */
#ifndef CUTOR_COURSE_LESSON_H
#define CUTOR_COURSE_LESSON_H

#include "checker/base/arena.h"
#include "checker/judge/judge.h"
#include "checker/reader/problem.h"

enum { LESSON_SOURCE_LIMIT = 256 << 20 }; /* for copying a source file, not for judging it */

/* A small kernel that a card lets the learner run. */
struct demo {
    const char *source_path;
    const struct case_set *cases;
};

struct card {
    const char *title, *text;
    const struct demo *demo; /* NULL: none */
    unsigned teaches;        /* bit N: it explains finding kind N */
};

struct question {
    const char *text, *why;
    const char **choices;
    size_t choice_count, answer; /* the answer counts from 0 */
};

/* Everything lives in `arena`. No pointer is NULL unless it says so; absent prose is "". */
struct lesson {
    const char *id, *title, *summary;
    unsigned minutes; /* 0: not given */
    struct card *cards;
    size_t card_count;
    struct question *quiz;
    size_t question_count;

    const char *task;
    const char **hints;
    size_t hint_count;
    const char *advice[FINDING_KIND_COUNT]; /* NULL: none for that kind */
    const struct case_set *cases;
    bool is_being_recorded;
    bool has_secret_file;  /* the data of its hidden cases come from that file */
    struct costs untaught; /* not 0: a later lesson of the course teaches that counter */

    struct handout handout;   /* its folder is NULL for an exercise of one file */
    const char *const *flags; /* for the compiler; ended by NULL */
    /* Of a handout, the starter and the solution are the main answer file of each. */
    const char *path, *starter_path, *kernels_path; /* absolute; the last is kernels/ID */
    const char *solution_path, *reference_path;     /* NULL when there is no such file */
    struct arena arena;
};

/* Adds every problem it finds, and gives NULL when one of them is an error. */
struct lesson *lesson_load(const char *course_folder, const char *id,
                           struct problem_list *problems);
/* The same, but the files that its cases expect need not exist yet. */
struct lesson *lesson_load_to_record(const char *course_folder, const char *id,
                                     struct problem_list *problems);
void lesson_free(struct lesson *lesson);

/* NULL when `name` is a kind of finding, which goes to `kind`; else a message to free. */
char *lesson_explain_kind(const char *name, enum finding_kind *kind);

/* What judges `source_path` as an answer to the exercise. For a handout, see handout.h. */
struct judge_request lesson_request(const struct lesson *lesson, const char *source_path,
                                    enum backend backend);

#endif
