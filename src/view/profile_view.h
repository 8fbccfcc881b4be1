/* A profile as a person reads it. */
#ifndef CUTOR_VIEW_PROFILE_VIEW_H
#define CUTOR_VIEW_PROFILE_VIEW_H

#include "src/view/report_view.h"

/* The findings first, then each kind of launch with its estimate. */
void profile_view(struct styled *out, const struct report_view *view);
/* Where the model does not apply, and the change that is most likely to help. */
void profile_view_advice(struct styled *out, const struct estimate *estimate);
/* The estimates of all launches together; 0 unless every launch has one. */
double profile_view_total_ms(const struct report *report);
/* Such as "310 us", with the three digits that are more than an estimate knows. */
#define PROFILE_TIME_TEXT(ms) profile_view_time((char[32]){0}, ms)
const char *profile_view_time(char text[32], double ms);

#endif
