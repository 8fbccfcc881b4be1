/* After a pass: the learner's counters and code beside those of the model answer. */
#ifndef CUTOR_TUTOR_DEBRIEF_H
#define CUTOR_TUTOR_DEBRIEF_H

#include "src/picture/scene.h"
#include "src/view/styled.h"

/* `model` is the report on the model answer, from the same cases. */
void debrief_add_counters(struct styled *out, const struct scene *own, const struct report *model);
void debrief_add_diff(struct styled *out, const struct scene *own, const struct lesson *lesson);

#endif
