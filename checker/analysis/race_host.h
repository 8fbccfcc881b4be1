/* Questions about the host's own accesses to pinned and managed memory, which the runtime asks the
 * race check, and about memory that is allocated and freed in the order of a stream. */
#ifndef CUTOR_ANALYSIS_RACE_HOST_H
#define CUTOR_ANALYSIS_RACE_HOST_H

#include "checker/machine/card.h"

struct sim;

enum host_access {
    HOST_PLAIN,
    HOST_SIGNAL, /* a volatile or atomic load or store */
    HOST_ATOMIC, /* an atomic update; or any access, where the compiler does not tell them apart */
};

/* Whether work that the host has not waited for reads or writes this mapped allocation. */
enum sim_busy race_host_busy(const struct sim *sim, uint64_t address);
/* The host has waited for all work before this time, which is never 0. */
uint32_t race_host_horizon(const struct sim *sim);
/* Whether touching this range, clipped to its allocation, would conflict with such work. */
bool race_host_conflicts(struct sim *sim, uint64_t address, uint64_t size, bool write);
/* The host touched mapped memory. True, with a `race` finding, when that conflicts. */
bool race_host_touch(struct sim *sim, uint64_t address, uint64_t size, bool write,
                     enum host_access access, unsigned line);
/* After sim_submit_marker: that work allocates or frees the memory at `address`. */
void race_host_marker(struct sim *sim, uint64_t address);
/* The host frees this allocation, and has not waited for the device. */
void race_host_free(struct sim *sim, uint64_t address, unsigned line);

#endif
