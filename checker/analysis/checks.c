/* Registers the checks that checks.h lists. */
#include "checker/analysis/checks.h"

_Static_assert((int)CHECK_COUNT <= (int)GUEST_SLOT, "raise MAX_OBSERVERS");

void checks_register(struct observers *observers)
{
#define CHECK_REGISTRATION(slot, name) observers_add(observers, slot, &(name));
    CHECKS(CHECK_REGISTRATION)
}

/* The runtime asks the checks about memory, so they keep their notes on the card and its regions.
 * They hear of no launch and no copy. */
static void add_silent(struct observers *observers, unsigned slot, const struct observer *check)
{
    static struct observer silent[CHECK_COUNT];
    silent[slot] =
        (struct observer){.notes = {.sim = check->notes.sim, .region = check->notes.region},
                          .on = {.sim_end = check->on.sim_end,
                                 .region_begin = check->on.region_begin,
                                 .region_end = check->on.region_end}};
    observers_add(observers, slot, slot == CHECK_COSTS ? check : &silent[slot]);
}

void checks_register_costs(struct observers *observers)
{
#define SILENT_REGISTRATION(slot, name) add_silent(observers, slot, &(name));
    CHECKS(SILENT_REGISTRATION)
}
