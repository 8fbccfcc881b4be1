/* Findings for the limits that a check itself can reach. */
#ifndef CUTOR_ANALYSIS_FAULTS_H
#define CUTOR_ANALYSIS_FAULTS_H

#include "checker/machine/state.h"

/* Stops the launch, since it can no longer be checked. */
void faults_too_much_ordering(struct run *run, uint64_t limit);
void faults_too_much_tracing(struct run *run, uint64_t synchronisations);
/* Stops nothing: the next launch will stop. */
void faults_checking_spent_by_host(struct sim *sim);

#endif
