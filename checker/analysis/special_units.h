/* Findings for the faults of the tensor cores and of the texture units. */
#ifndef CUTOR_ANALYSIS_SPECIAL_UNITS_H
#define CUTOR_ANALYSIS_SPECIAL_UNITS_H

#include "checker/machine/observer.h"

/* Does nothing for other faults. */
void special_units_report(const struct fault *fault);

#endif
