/* Profiles: a report whose launches have estimates. `card` is as for card_data_load. */
#ifndef CUTOR_JUDGE_PROFILE_H
#define CUTOR_JUDGE_PROFILE_H

#include "checker/judge/judge.h"

/* The program's input is empty, and its output is not shown. */
void profile_program(struct judge *judge, const struct run_request *request, const char *card,
                     struct report *report);
/* The findings are those of a check. The cases and launches are those of the exercise's `timing`,
 * or without one, of its largest visible case. */
void profile_lesson(struct judge *judge, const struct judge_request *request, const char *card,
                    struct report *report);

#endif
