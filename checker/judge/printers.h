/* Tells the text that an answer printed from the text of the staff's driver, so that a debugging
 * printf cannot spoil a line of `stdout_has`. */
#ifndef CUTOR_JUDGE_PRINTERS_H
#define CUTOR_JUDGE_PRINTERS_H

#include "checker/judge/check.h"

/* `marked` is the output of a run with `marks_printers`. The result has the lines as they were
 * printed. Each that the answer's text ran into is followed by the staff's line without that text.
 * The caller ends with text_done. */
struct text printers_separate(const struct check *check, const struct text *marked);

#endif
