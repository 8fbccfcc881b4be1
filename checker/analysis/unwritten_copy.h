/* Unwritten bytes in copies, and on the host. There each has a mark, and a written byte's is 0. */
#ifndef CUTOR_ANALYSIS_UNWRITTEN_COPY_H
#define CUTOR_ANALYSIS_UNWRITTEN_COPY_H

#include "checker/machine/card.h"
#include "checker/machine/observer.h"

/* Events of the observer in undefined.c. */
void unwritten_copy_follow(const struct copy *copy);
void unwritten_copy_compare(struct sim *sim, const struct region *region, uint64_t offset,
                            uint64_t size, uint8_t *written);

/* The rest is for the runtime's server. Any values are safe, since they come from the program. */

/* After sim_read: fills `marks` and poisons those of the `bytes`. False, with nothing changed, when
 * every byte is written. */
bool unwritten_copy_to_host(struct sim *sim, struct sim_call call, uint64_t from, uint64_t size,
                            unsigned char *bytes, uint16_t *marks);
/* For a library's call, which reads `count` numbers of `size` bytes: fills in a mark for each.
 * False, with nothing changed, when every byte is written. */
bool unwritten_copy_to_library(struct sim *sim, const char *name, unsigned line, uint64_t from,
                               uint64_t count, uint64_t size, uint16_t *marks);
/* After sim_write: the marks that the bytes had. */
void unwritten_copy_from_host(struct sim *sim, uint64_t to, uint64_t size, const uint16_t *marks);
/* The same for bytes that the host took from malloc and never wrote. `line` is the copy's. */
void unwritten_copy_never_written(struct sim *sim, uint64_t to, uint64_t size, unsigned line);
/* After sim_map: a mark for each byte, which the host sees too. Either side sets `in_use` when it
 * first makes a mark. Both stay the caller's. */
void unwritten_copy_share(struct sim *sim, uint64_t address, uint16_t *marks, uint16_t *in_use);
/* Host code at `line` used such a byte. Line 0 stands for the comparison of an output. */
void unwritten_copy_use(struct sim *sim, uint16_t mark, unsigned line);

#endif
