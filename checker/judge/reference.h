/* A lesson's reference.c, which computes expected values in a child process. A `char *` result is
 * NULL, or why it failed, which the caller frees. */
#ifndef CUTOR_JUDGE_REFERENCE_H
#define CUTOR_JUDGE_REFERENCE_H

#include "checker/judge/check.h"
#include "checker/judge/harness.h"

char *reference_build(struct check *check); /* does nothing where no case needs it */
char *reference_run(const struct check *check, const struct test_case *test,
                    struct image images[MOST_DATA]);
bool reference_is_called(const struct case_set *set); /* reference(), that is */
/* Adds the names of the parameters of `function` in the file at `path`. `cancel` may be NULL. */
char *reference_parameters(const struct toolchain *toolchain, const char *path,
                           const char *function, const volatile sig_atomic_t *cancel,
                           struct words *names);

/* The path of a program of that file and `text`, or NULL with the reason in `error`. */
char *reference_compile(const struct toolchain *toolchain, const char *reference_path,
                        const char *text, const volatile sig_atomic_t *cancel, char **error);
/* Has such a program make the question's calls in `folder`. `printed` may be NULL. */
char *reference_ask(const struct check *check, const char *program, const char *folder,
                    const struct harness_question *question, struct text *printed);

/* Whether the order of the keys in the case's `data` decides what the reference computes. */
bool reference_depends_on_order(const struct words *parameters, const struct test_case *test);
/* Whether that is so for a case whose keys are in the order that a formatter would leave. */
bool reference_order_may_be_lost(const struct toolchain *toolchain, const char *path,
                                 const struct case_set *set);

#endif
