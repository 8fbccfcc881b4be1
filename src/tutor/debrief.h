/* After a pass: the learner's counters and code beside those of the model answer. */
#ifndef CUTOR_TUTOR_DEBRIEF_H
#define CUTOR_TUTOR_DEBRIEF_H

#include "src/picture/scene.h"
#include "src/view/styled.h"

/* `model` is the report on the model answer, from the same cases. Where time has already
 * shown what to change, `names_gap` is false, as the widest gap in the counters may not matter. */
void debrief_add_counters(struct styled *out, const struct scene *own, const struct report *model,
                          bool names_gap);
void debrief_add_diff(struct styled *out, const struct scene *own, const struct lesson *lesson);

#endif
