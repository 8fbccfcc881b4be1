/* The roofline: the most FLOP/s that a card allows at each ratio of FLOPs to DRAM bytes. */
#ifndef CUTOR_VIEW_ROOFLINE_H
#define CUTOR_VIEW_ROOFLINE_H

#include "checker/report/estimate.h"
#include "src/view/styled.h"

/* Draws it with the launch as a point. A launch without FLOPs has no place on it. */
void roofline_draw(struct styled *out, const struct estimate *estimate);

#endif
