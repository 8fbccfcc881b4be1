/* Tells a child that waits from one that a busy machine has not yet run. */
#ifndef CUTOR_PROCESS_ASLEEP_H
#define CUTOR_PROCESS_ASLEEP_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether each of its threads is blocked, and not on a disk. */
bool asleep_now(pid_t process);

#endif
