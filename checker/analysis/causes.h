/* Where a bad pointer or value came from, or why an order that the program asked for is missing.
 * Each function takes the facts of a new finding. If it finds a cause, that replaces the finding's
 * usual advice, which such a program often follows already. No verdict depends on any of this. */
#ifndef CUTOR_ANALYSIS_CAUSES_H
#define CUTOR_ANALYSIS_CAUSES_H

#include "checker/machine/state.h"

/* cause_pointer.c. A kernel has used an address in the host's memory, or near 0. */
void cause_of_host_pointer(struct facts *facts, const struct run *run, uint64_t address);
void cause_of_null_pointer(struct facts *facts, const struct run *run);

/* causes.c */
/* `offset` is that of an unwritten byte. `wording` is the finding's message without its advice. */
void cause_of_unwritten(struct facts *facts, const char *wording, const struct region *region,
                        uint64_t offset);
void cause_of_unordered(struct facts *facts, const char *wording, const struct timeline *timeline,
                        const struct work *earlier, const struct work *later);
/* Two threads of the launch race in `region`, at these sites. */
void cause_of_race_in_cub(struct facts *facts, const struct run *run, const struct region *region,
                          const struct site *const sites[2], const uint32_t threads[2]);
/* The block waits in a loop for something that does not come. */
void cause_of_waiting(struct facts *facts, const struct block *block);

/* Gives the facts of the sentence that tells the cause. */
static inline struct facts *cause_add(struct facts *facts, const char *wording, const char *key)
{
    facts_add_text(facts, FACT_WORDING, wording);
    return facts_add_phrase(facts, FACT_ORIGIN, key);
}

#endif
