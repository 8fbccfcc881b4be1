/* Which bytes of the program's memory hold unwritten values from the device. */
#ifndef CUTOR_RUNTIME_STANDIN_MARKS_H
#define CUTOR_RUNTIME_STANDIN_MARKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False until the first unwritten byte reaches the host. Until then no byte has a mark. */
extern bool marks_in_use;

enum { MARKS_LINE_BYTES = 256, MARKS_FILTER_SIZE = 1 << 22 };
extern bool marks_filter[MARKS_FILTER_SIZE];

/* A quick test for every load and store. The flag is false unless a byte in the same line of
 * memory has ever had a mark, or in another line that shares the flag. */
static inline bool *marks_may_be_near(uintptr_t address)
{
    return &marks_filter[address / MARKS_LINE_BYTES % MARKS_FILTER_SIZE];
}

/* Makes that test true for these bytes. */
void marks_expect(uintptr_t address, size_t size);

/* `window` has its marks in `window_marks`. */
void marks_start(const void *window, uint16_t *window_marks, size_t size);
/* Pinned or managed memory at `offset` in the server's file has its marks there too. */
void marks_share(const void *address, size_t size, uint64_t offset);
void marks_unshare(const void *address);

/* The mark of a byte, or 0 when it is written. */
uint16_t marks_get(const void *address);
/* How many of these bytes come before the first one that has a mark. */
size_t marks_skip_written(const void *address, size_t size);
void marks_clear(const void *address, size_t size);
/* Call it before the bytes move. The ranges may overlap. */
void marks_copy(const void *to, const void *from, size_t size);

/* The C library's own memmove and memset, which know nothing of marks. */
void *marks_plain_move(void *to, const void *from, size_t size);
void *marks_plain_fill(void *to, int byte, size_t size);
/* memmove that takes the marks along, and is never a use of the bytes. */
void *marks_move(void *to, const void *from, size_t size);

#endif
