/* Cleans a source file's bytes and name. */
#include "checker/toolchain/source.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 64, DOS_END_OF_FILE = 0x1a, FIRST_LEAD_BYTE = 0x81 };

/* In GBK, Big5 and Shift JIS a character's second byte may be a backslash. At the end of a //
 * comment, it would take the next line into the comment. */
static bool ends_in_false_backslash(const char *line, size_t length)
{
    const char *comment = memmem(line, length, "//", 2);
    if (!comment || line[length - 1] != '\\')
        return false;
    size_t at = (size_t)(comment - line);
    while (at < length - 1)
        at += (unsigned char)line[at] >= FIRST_LEAD_BYTE ? 2 : 1;
    return at == length;
}

char *source_clean(const char *bytes, size_t length)
{
    char *text = utf8_from_file(bytes, length, &length);
    bool is_utf8 = utf8_valid_length(text, length) == length;
    struct text clean = {0};
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\0' || (text[i] == DOS_END_OF_FILE && i == length - 1))
            text[i] = ' ';
    }
    for (const char *line = text; *line;) {
        size_t size = strcspn(line, "\r\n");
        text_add_bytes(&clean, line, size);
        if (!is_utf8 && ends_in_false_backslash(line, size))
            clean.data[clean.length - 1] = '?';
        text_add_char(&clean, '\n');
        line += size;
        line += line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != '\0';
    }
    free(text);
    return text_take(&clean);
}

bool source_is_plain(const char *bytes, size_t length)
{
    return utf8_valid_length(bytes, length) == length && !memchr(bytes, '\0', length) &&
           !memchr(bytes, DOS_END_OF_FILE, length);
}

char *source_safe_name(const char *path, enum unit_language language)
{
    static const char *const endings[] = {
        [UNIT_CUDA] = ".cu", [UNIT_CPP] = ".cpp", [UNIT_C] = ".c"};
    const char *ending = endings[language];
    const char *name = path_name(path);
    size_t length = strlen(name) - (path_has_suffix(name, ending) ? strlen(ending) : 0);
    char *stem =
        length ? xstrndup(name, length < LONGEST_NAME ? length : LONGEST_NAME) : xstrdup("_");
    for (char *at = stem; *at; at++) {
        if (!scratch_is_plain(*at) || *at == '.' || (at == stem && *at == '-'))
            *at = '_';
    }
    char *safe = xasprintf("%s%s", stem, ending);
    free(stem);
    return safe;
}

char *source_line(const char *text, unsigned number)
{
    for (; number > 1 && *text; number--) {
        text += strcspn(text, "\n");
        text += *text != '\0';
    }
    return xstrndup(text, number ? strcspn(text, "\n") : 0);
}
