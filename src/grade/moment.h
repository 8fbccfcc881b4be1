/* Due dates and the times of handing in. A `zone` is a value for $TZ, or NULL for the local one. */
#ifndef CUTOR_GRADE_MOMENT_H
#define CUTOR_GRADE_MOMENT_H

#include <stdbool.h>
#include <time.h>

/* The name of this machine's zone, or NULL if it has none. The caller frees it. */
char *moment_local_zone(void);

/* Both read ISO 8601, and use `zone` unless the text has an offset. Where the text leaves a
 * choice, they choose in the student's favour: a due date without a time is the end of that day. */
bool moment_read_due(const char *text, const char *zone, time_t *moment);
bool moment_read_handed_in(const char *text, const char *zone, time_t *moment);

/* The days begun since `due`, or 0 if `moment` is not after it. A day ends at the same time on the
 * clock, so it has 23 or 25 hours when daylight saving begins or ends. */
unsigned moment_days_late(time_t moment, time_t due, const char *zone);

struct moment_text {
    char iso[40]; /* as in 2031-03-04T23:59:00+01:00 */
};

struct moment_text moment_print(time_t moment, const char *zone);

#endif
