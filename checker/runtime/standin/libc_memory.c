/* The C library is not compiled to announce its loads, so these functions stand in front of the
 * ones that copy, compare or print the program's memory. Each is weak, so a program's own wins.
 * Those that read and write files are in libc.c. */
#undef _FORTIFY_SOURCE
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((weak)) void *memmove(void *to, const void *from, size_t size)
{
    standin_use_value(from, size);
    return marks_move(to, from, size);
}

__attribute__((weak)) void *memcpy(void *to, const void *from, size_t size)
{
    standin_use_value(from, size);
    return marks_move(to, from, size);
}

__attribute__((weak)) void *memset(void *to, int byte, size_t size)
{
    marks_clear(to, size);
    return marks_plain_fill(to, byte, size);
}

int standin_plain_compare(const void *left, const void *right, size_t size)
{
    static int (*_Atomic real)(const void *, const void *, size_t);
    if (!real)
        real = (int (*)(const void *, const void *, size_t))dlsym(RTLD_NEXT, "memcmp");
    return real(left, right, size);
}

/* The first bytes that differ decide the result, and those after them do not count. */
__attribute__((weak)) int memcmp(const void *left, const void *right, size_t size)
{
    const char *sides[] = {left, right};
    size_t same = 0;
    while (marks_in_use && same < size && sides[0][same] == sides[1][same])
        same++;
    for (int i = 0; marks_in_use && i < 2; i++) {
        standin_use_records(sides[i], same < size ? same + 1 : size);
        standin_use_text(sides[i] + same, same < size);
    }
    return standin_plain_compare(left, right, size);
}

/* Takes the argument of one conversion, and gives what follows the conversion.
 * conversion = "%" flags width ("." precision)? length letter. */
static const char *use_argument(const char *at, va_list *arguments)
{
    int precision = -1;
    at += strspn(at, "-+ #'0123456789");
    if (*at == '*') {
        (void)va_arg(*arguments, int);
        at++;
    }
    if (*at == '.') {
        precision = at[1] == '*' ? va_arg(*arguments, int) : atoi(at + 1);
        at += strspn(at, ".*0123456789");
    }
    char length = *at;
    at += strspn(at, "hlzjtL");
    if (*at && strchr("aAeEfFgG", *at)) {
        (void)(length == 'L' ? va_arg(*arguments, long double) : va_arg(*arguments, double));
    } else if (*at == 's' && length == 's') {
        const char *text = va_arg(*arguments, const char *);
        if (text)
            standin_use_text(text, precision < 0 ? strlen(text) : strnlen(text, (size_t)precision));
    } else if (*at && strchr("diouxXcspn", *at)) {
        (void)va_arg(*arguments, uintptr_t);
    } else if (*at != '%') {
        return ""; /* such as "%1$d", after which the types of the arguments are not known */
    }
    return at + 1;
}

/* A number was loaded by the caller, who passes its value. A string is loaded in here. */
static int print(FILE *stream, const char *format, va_list arguments)
{
    va_list rest;
    va_copy(rest, arguments);
    for (const char *at = format; marks_in_use && (at = strchr(at, '%'));)
        at = use_argument(at + 1, &rest);
    va_end(rest);
    standin_begin_print(stream);
    int count = vfprintf(stream, format, arguments);
    standin_end_print(stream);
    return count;
}

__attribute__((weak)) int printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int count = print(stdout, format, arguments);
    va_end(arguments);
    return count;
}

__attribute__((weak)) int fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int count = print(stream, format, arguments);
    va_end(arguments);
    return count;
}

__attribute__((weak)) int fputs(const char *text, FILE *stream)
{
    if (marks_in_use)
        standin_use_text(text, strlen(text));
    standin_begin_print(stream);
    flockfile(stream);
    int result = fputs_unlocked(text, stream);
    funlockfile(stream);
    standin_end_print(stream);
    return result;
}

__attribute__((weak)) int puts(const char *text)
{
    static int (*_Atomic real)(const char *);
    if (!real)
        real = (int (*)(const char *))dlsym(RTLD_NEXT, "puts");
    if (marks_in_use)
        standin_use_text(text, strlen(text));
    standin_begin_print(stdout);
    int result = real(text);
    standin_end_print(stdout);
    return result;
}
