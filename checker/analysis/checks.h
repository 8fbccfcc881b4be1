/* The checks that watch every launch. A new one is a file in this folder that defines a
 * `struct observer`, and one row in the list below. machine/observer.h describes the events. */
#ifndef CUTOR_ANALYSIS_CHECKS_H
#define CUTOR_ANALYSIS_CHECKS_H

#include "checker/machine/access.h"

/* Each row names a slot and its observer. RACE stands before ORDER, because an access is judged by
 * what happened before it, and not by what the access itself acquires. GUARDS stands before
 * RACE, because it may still report a race when the launch ends. */
/* clang-format off */
#define CHECKS(row)                                                                                \
    row(CHECK_FAULTS, faults_observer)                                                             \
    row(CHECK_BOUNDS, bounds_observer)                                                             \
    row(CHECK_SUBSCRIPTS, subscripts_observer)                                                     \
    row(CHECK_DYNAMIC_NAMES, dynamic_names_observer)                                               \
    row(CHECK_LOCAL_POINTERS, local_pointers_observer)                                             \
    row(CHECK_ASYNC_COPIES, async_copies_observer)                                                 \
    row(CHECK_HANG, hang_observer)                                                                 \
    row(CHECK_DIVERGENCE, divergence_observer)                                                     \
    row(CHECK_GUARDS, guards_observer)                                                             \
    row(CHECK_FOOTPRINT, footprint_observer)                                                       \
    row(CHECK_RACE, race_observer)                                                                 \
    row(CHECK_ORDER, order_observer)                                                               \
    row(CHECK_LOST_SWAPS, lost_swaps_observer)                                                     \
    row(CHECK_UNDEFINED, undefined_observer)                                                       \
    row(CHECK_NEVER_SET, never_set_observer)                                                       \
    row(CHECK_DIVISION, division_observer)                                                         \
    row(CHECK_NOT_A_NUMBER, not_a_number_observer)                                                 \
    row(CHECK_PITCH, pitch_observer)                                                               \
    row(CHECK_COSTS, costs_observer)                                                               \
    row(CHECK_USES, uses_observer)
/* clang-format on */

#define CHECK_SLOT(slot, name) slot,
enum check_slot { CHECKS(CHECK_SLOT) CHECK_COUNT };

#define CHECK_DECLARATION(slot, name) extern const struct observer name;
CHECKS(CHECK_DECLARATION)

/* Puts every check into its slot. This is all that the simulator knows of them. */
void checks_register(struct observers *observers);
/* The same for a run that only counts costs, and finds nothing. */
void checks_register_costs(struct observers *observers);

#endif
