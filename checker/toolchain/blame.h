/* Whose fault a failed build is. Only the code's own may become a grade. */
#ifndef CUTOR_TOOLCHAIN_BLAME_H
#define CUTOR_TOOLCHAIN_BLAME_H

#include "checker/toolchain/job.h"

/* Both drop the findings so far. The outcome takes `error`, and owns the new finding's facts, which
 * are returned to be filled. */
void blame_us(struct outcome *outcome, char *error);
struct facts *blame_code(struct outcome *outcome, enum finding_kind kind, const char *code);
/* Frees what it holds, and makes it a success. */
void blame_clear(struct outcome *outcome);
/* For a job that failed, once its outcome has its log and the findings from it. */
void blame_assign(struct build_job *job, const struct process_result *result);

#endif
