/* Allocation that never returns NULL. */
#include "checker/base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void (*failure_cleanup)(void);

void alloc_on_failure(void (*cleanup)(void))
{
    failure_cleanup = cleanup;
}

/* The one message that is not translated: looking it up would need memory. */
void alloc_fail(void)
{
    if (failure_cleanup)
        failure_cleanup();
    fputs("cutor: out of memory\n", stderr);
    _exit(ALLOC_FAILURE_STATUS);
}

static void *checked(void *block)
{
    if (!block)
        alloc_fail();
    return block;
}

void *xmalloc(size_t size)
{
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xcalloc_aligned(size_t count, size_t size)
{
    enum { CACHE_LINE = 64 };
    void *block;
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&block, CACHE_LINE, bytes ? bytes : 1) != 0)
        alloc_fail();
    return memset(block, 0, bytes);
}

void *xrealloc(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size ? size : 1));
}

char *xstrdup(const char *text)
{
    return text ? checked(strdup(text)) : NULL;
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
    char *result = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&result, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : result);
}

void *alloc_grow(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so the array is full exactly at each of them. */
    if ((count & (count - 1)) == 0)
        items = xrealloc(items, count ? 2 * count : 1, size);
    memset((char *)items + count * size, 0, size);
    return items;
}
