/* When the judge asks for it, the text of each print call is put between marks that name the source
 * file of the call. wire.h has their form. Text that is printed in other ways gets no marks. */
#undef _FORTIFY_SOURCE
#include "checker/runtime/standin/standin.h"

static bool is_marked(const FILE *stream)
{
    return stream == stdout && standin_marks_printers();
}

static void put_mark(int mark, const char *name)
{
    flockfile(stdout);
    fputc_unlocked(mark, stdout);
    if (name) {
        fputs_unlocked(name, stdout);
        fputc_unlocked(WIRE_PRINT_TEXT, stdout);
    }
    funlockfile(stdout);
}

void standin_begin_print(const FILE *stream)
{
    static struct wire_request latest;
    if (!is_marked(stream))
        return;
    standin_lock();
    struct wire_request request = standin_request(WIRE_PRINTER, "");
    bool is_new = standin_plain_compare(request.frames, latest.frames, sizeof latest.frames) != 0;
    if (is_new)
        standin_ask(&request, NULL);
    latest = request;
    put_mark(WIRE_PRINT_BEGIN, is_new ? (const char *)standin_shared->window : "");
}

void standin_end_print(const FILE *stream)
{
    if (!is_marked(stream))
        return;
    put_mark(WIRE_PRINT_END, NULL);
    standin_unlock();
}

__attribute__((weak)) int fputc(int byte, FILE *stream)
{
    standin_begin_print(stream);
    flockfile(stream);
    int result = fputc_unlocked(byte, stream);
    funlockfile(stream);
    standin_end_print(stream);
    return result;
}

__attribute__((weak)) int putc(int byte, FILE *stream)
{
    return fputc(byte, stream);
}

/* <stdio.h> has an inline putchar, which a weak one of the same C name cannot follow. */
__attribute__((weak)) int standin_putchar(int byte) __asm__("putchar");

int standin_putchar(int byte)
{
    return fputc(byte, stdout);
}
