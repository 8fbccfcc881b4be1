/* An answer's estimated time beside another's. */
#ifndef CUTOR_TUTOR_RANKING_H
#define CUTOR_TUTOR_RANKING_H

#include "checker/report/report.h"
#include "src/view/styled.h"

enum rival { RIVAL_MODEL_ANSWER, RIVAL_PREVIOUS_SAVE };

/* Adds nothing unless the profile `own` and the rival both have a time. True when it is clearly
 * slower than the rival. */
bool ranking_add(struct styled *out, const struct report *own, enum rival rival, double rival_ms);
/* For a debrief: the same, and for a slower answer what to change. */
bool ranking_add_with_advice(struct styled *out, const struct report *own, double model_ms);

#endif
