/* Allocation that never returns NULL: running out of memory ends the program with a message. */
#ifndef CUTOR_BASE_ALLOC_H
#define CUTOR_BASE_ALLOC_H

#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

void *xmalloc(size_t size);
void *xcalloc(size_t count, size_t size);
void *xcalloc_aligned(size_t count, size_t size); /* to a line of the cache, for vectors */
void *xrealloc(void *block, size_t count, size_t size);
char *xstrdup(const char *text); /* NULL gives NULL */
char *xstrndup(const char *text, size_t length);
char *xasprintf(const char *format, ...) __attribute__((format(printf, 1, 2)));

enum { ALLOC_FAILURE_STATUS = 2 };

/* Runs before the program gives up, so that the screen can restore the terminal. */
void alloc_on_failure(void (*cleanup)(void));
_Noreturn void alloc_fail(void); /* for an allocation that a library made */

/* Returns `items` with room for element `count`, which is zeroed. Capacity follows from count. */
void *alloc_grow(void *items, size_t count, size_t size);

/* Adds a zeroed element to a heap array that only ever grew this way, and gives its address. */
#define APPEND(items, count)                                                                       \
    ((items) = alloc_grow((items), (count), sizeof(*(items))), &(items)[(count)++])

#endif
