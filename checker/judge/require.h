/* A lesson's rules, held against the launches of one case. Each broken rule adds a `requirement`
 * finding. */
#ifndef CUTOR_JUDGE_REQUIRE_H
#define CUTOR_JUDGE_REQUIRE_H

#include "checker/judge/cases.h"

unsigned require_features_shown(const struct launch_list *launches);
/* `shown` is what counts towards `uses`: this case's features, or those of all cases. A load whose
 * value is only printed is free, unless what `test` prints is its result. */
void require_check(const struct requirements *rules, const struct test_case *test,
                   const struct launch_list *launches, unsigned shown,
                   struct finding_list *findings);
/* Where `found` breaks a bound by more than `known` says, that case becomes the one to tell of. */
void require_keep_worst(struct finding_list *known, const struct finding_list *found,
                        const char *case_name);

#endif
