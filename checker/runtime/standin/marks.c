/* When a copy brings unwritten bytes to the host, the server gives each a mark, a number that says
 * where it came from. This file keeps the marks in shadow memory: a table from each page of the
 * program to an array with one mark for each of its bytes. Most pages have no such array.
 *
 * A store by the program clears a mark, but we do not see the stores of a library such as sscanf.
 * So the server also fills unwritten bytes with a poison value, and a mark counts only while its
 * byte still holds the poison. */
#include "checker/runtime/standin/marks.h"

#include "checker/runtime/standin/new_memory.h"
#include "checker/runtime/standin/wire.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE_BITS = 12, TABLE_BITS = 18, PAGE = 1 << PAGE_BITS, TABLE = 1 << TABLE_BITS, GROUP = 8 };

bool marks_in_use;
bool marks_filter[MARKS_FILTER_SIZE];

/* Two levels cover addresses of 48 bits. */
static void *_Atomic tables[TABLE];

struct shared_range {
    uintptr_t address;
    size_t size; /* in whole pages */
    uint64_t offset;
    uint16_t *marks; /* NULL until marks are in use */
};

static void *ranges; /* a tree for tsearch */

/* Our memmove and memset replace those of the C library, which remain under these names. They are
 * called through volatile pointers, or clang would turn each call back into one of ours. */
void *__memmove_chk(void *to, const void *from, size_t size, size_t room);
void *__memset_chk(void *to, int byte, size_t size, size_t room);
static void *(*volatile library_move)(void *, const void *, size_t, size_t) = __memmove_chk;
static void *(*volatile library_fill)(void *, int, size_t, size_t) = __memset_chk;

void *marks_plain_move(void *to, const void *from, size_t size)
{
    return library_move(to, from, size, size);
}

void *marks_plain_fill(void *to, int byte, size_t size)
{
    return library_fill(to, byte, size, size);
}

/* What `slot` points to. If that is nothing, `size` new bytes of zeros, unless `size` is 0. Any
 * thread may get here, also from inside free, so this takes no lock and does not call malloc. */
static void *follow(void *_Atomic *slot, size_t size)
{
    void *found = *slot;
    if (found || !size)
        return found;
    void *made = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (made == MAP_FAILED)
        return NULL;
    if (atomic_compare_exchange_strong(slot, &found, made))
        return made;
    munmap(made, size);
    return found;
}

static void *_Atomic *slot_of(uintptr_t address, bool make)
{
    void *_Atomic *table = follow(&tables[(address >> (PAGE_BITS + TABLE_BITS)) % TABLE],
                                  make ? TABLE * sizeof *table : 0);
    return table ? &table[(address >> PAGE_BITS) % TABLE] : NULL;
}

/* The marks from `address` to the end of its page, or NULL when the page has none. */
static uint16_t *marks_at(uintptr_t address, bool make)
{
    void *_Atomic *slot = slot_of(address, make);
    uint16_t *marks = slot ? follow(slot, make ? PAGE * sizeof *marks : 0) : NULL;
    return marks ? marks + address % PAGE : NULL;
}

static size_t within_page(uintptr_t address, size_t size)
{
    return size < PAGE - address % PAGE ? size : PAGE - address % PAGE;
}

/* The same for the bytes that come before `end`. */
static size_t back_within_page(uintptr_t end, size_t size)
{
    size_t room = (end - 1) % PAGE + 1;
    return size < room ? size : room;
}

void marks_expect(uintptr_t address, size_t size)
{
    for (uintptr_t at = address - address % MARKS_LINE_BYTES; at < address + size;
         at += MARKS_LINE_BYTES)
        *marks_may_be_near(at) = true;
}

static void point_pages_at(uintptr_t address, size_t size, uint16_t *marks)
{
    for (size_t at = 0; at < size; at += PAGE) {
        void *_Atomic *slot = slot_of(address + at, true);
        if (slot)
            *slot = marks ? marks + at : NULL;
    }
}

static void attach(struct shared_range *range)
{
    void *marks = mmap(NULL, range->size * sizeof *range->marks, PROT_READ | PROT_WRITE, MAP_SHARED,
                       WIRE_MEMORY, (off_t)(range->offset + range->size));
    range->marks = marks == MAP_FAILED ? NULL : marks;
    point_pages_at(range->address, range->size, range->marks);
    marks_expect(range->address, range->size);
}

static void attach_node(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit == postorder || visit == leaf)
        attach(*(struct shared_range *const *)node);
}

static int compare_ranges(const void *first, const void *second)
{
    uintptr_t a = ((const struct shared_range *)first)->address;
    uintptr_t b = ((const struct shared_range *)second)->address;
    return (a > b) - (a < b);
}

void marks_start(const void *window, uint16_t *window_marks, size_t size)
{
    point_pages_at((uintptr_t)window, size, window_marks);
    twalk(ranges, attach_node);
    marks_in_use = true;
}

void marks_share(const void *address, size_t size, uint64_t offset)
{
    size_t page = (size_t)getpagesize();
    struct shared_range *range = malloc(sizeof *range);
    if (!range)
        abort();
    *range =
        (struct shared_range){(uintptr_t)address, (size + page - 1) / page * page, offset, NULL};
    if (!tsearch(range, &ranges, compare_ranges))
        abort();
    if (marks_in_use)
        attach(range);
}

void marks_unshare(const void *address)
{
    struct shared_range *const *node =
        tfind(&(struct shared_range){.address = (uintptr_t)address}, &ranges, compare_ranges);
    if (!node)
        return;
    struct shared_range *range = *node;
    if (range->marks) {
        point_pages_at(range->address, range->size, NULL);
        munmap(range->marks, range->size * sizeof *range->marks);
    }
    tdelete(range, &ranges, compare_ranges);
    free(range);
}

/* One byte in 256 that a library writes looks like the poison by chance. So the marked bytes beside
 * it must hold the poison too, or they all count as written. */
uint16_t marks_get(const void *address)
{
    uint16_t *mark = marks_at((uintptr_t)address, false);
    if (!mark || !*mark)
        return 0;
    size_t before = (uintptr_t)address % GROUP;
    const unsigned char *bytes = (const unsigned char *)address - before;
    uint16_t *group = mark - before;
    for (size_t i = 0; i < GROUP; i++)
        if (group[i] && bytes[i] != WIRE_POISON)
            marks_plain_fill(group, 0, GROUP * sizeof *group);
    return *mark;
}

size_t marks_skip_written(const void *address, size_t size)
{
    const char *bytes = address;
    for (size_t done = 0, piece; marks_in_use && done < size; done += piece) {
        piece = within_page((uintptr_t)(bytes + done), size - done);
        const uint16_t *marks = marks_at((uintptr_t)(bytes + done), false);
        for (size_t i = 0; marks && i < piece; i++)
            if (marks[i] && marks_get(bytes + done + i))
                return done + i;
    }
    return size;
}

void marks_clear(const void *address, size_t size)
{
    new_memory_store(address, size);
    for (uintptr_t at = (uintptr_t)address, piece; marks_in_use && size;
         at += piece, size -= piece) {
        piece = within_page(at, size);
        uint16_t *marks = marks_at(at, false);
        if (marks)
            marks_plain_fill(marks, 0, piece * sizeof *marks);
    }
}

void marks_copy(const void *to, const void *from, size_t size)
{
    size_t first = marks_skip_written(from, size);
    if (first == size) {
        marks_clear(to, size);
        return;
    }
    /* This visits each marked group. So marks whose poison is gone are dropped now, while their
     * neighbours can still show it. */
    for (size_t at = first; at < size;) {
        marks_expect((uintptr_t)to + at, GROUP);
        at += GROUP - ((uintptr_t)from + at) % GROUP;
        at += at < size ? marks_skip_written((const char *)from + at, size - at) : 0;
    }
    bool backwards = (uintptr_t)to > (uintptr_t)from;
    for (size_t left = size, piece; left; left -= piece) {
        size_t at = size - left;
        if (backwards) {
            piece = back_within_page((uintptr_t)to + left,
                                     back_within_page((uintptr_t)from + left, left));
            at = left - piece;
        } else {
            piece = within_page((uintptr_t)to + at, within_page((uintptr_t)from + at, left));
        }
        const uint16_t *source = marks_at((uintptr_t)from + at, false);
        uint16_t *target = marks_at((uintptr_t)to + at, source != NULL);
        if (source && target)
            marks_plain_move(target, source, piece * sizeof *target);
        else if (target)
            marks_plain_fill(target, 0, piece * sizeof *target);
    }
}

void *marks_move(void *to, const void *from, size_t size)
{
    new_memory_store(to, size);
    if (marks_in_use)
        marks_copy(to, from, size);
    return marks_plain_move(to, from, size);
}
