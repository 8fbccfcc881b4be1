/* Which of the first bytes of new pinned and managed memory the program has not stored to. */
#ifndef CUTOR_RUNTIME_STANDIN_NEW_MEMORY_H
#define CUTOR_RUNTIME_STANDIN_NEW_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* For an allocation at `offset` in the server's file. Gives how many bytes are watched. These two
 * are called under the stand-in's lock. */
size_t new_memory_watch(const void *address, size_t size, uint64_t offset);
void new_memory_forget(const void *address);
/* The program stores to these bytes, which may lie anywhere. */
void new_memory_store(const void *address, size_t size);

#endif
