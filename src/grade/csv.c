/* CSV libraries give a cell's value but not its place in the file, so this finds both. Encodings
 * that keep ASCII as it is are edited as bytes, without knowing which they are. */
#include "src/grade/csv.h"

#include "checker/base/alloc.h"
#include "checker/base/text.h"
#include "checker/base/utf8.h"
#include "src/grade/recode.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

static const char *find_wide_encoding(const char *bytes, size_t length)
{
    if (length >= 4 && memcmp(bytes, "\xFF\xFE\0\0", 4) == 0)
        return "UTF-32LE";
    if (length >= 4 && memcmp(bytes, "\0\0\xFE\xFF", 4) == 0)
        return "UTF-32BE";
    enum encoding encoding = utf8_detect(bytes, length);
    if (encoding == ENCODING_UTF16_LE)
        return "UTF-16LE";
    return encoding == ENCODING_UTF16_BE ? "UTF-16BE" : NULL;
}

bool csv_init(struct csv *sheet, const char *bytes, size_t length)
{
    *sheet = (struct csv){.length = length, .wide_encoding = find_wide_encoding(bytes, length)};
    if (sheet->wide_encoding)
        sheet->text = recode(bytes, &sheet->length, sheet->wide_encoding, "UTF-8");
    else
        sheet->text = xstrndup(bytes, length);
    return sheet->text && strlen(sheet->text) == sheet->length;
}

static const char *keep_trimmed(struct csv *sheet, const char *raw)
{
    char *text = recode_name(raw, "CP1252");
    for (char *space = text; (space = strstr(space, NO_BREAK_SPACE));) {
        *space = ' ';
        memmove(space + 1, space + 2, strlen(space + 2) + 1);
    }
    const char *start = text + strspn(text, " \t");
    size_t length = strlen(start);
    while (length && strchr(" \t", start[length - 1]))
        length--;
    const char *kept = arena_strndup(&sheet->arena, start, length);
    free(text);
    return kept;
}

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static struct csv_cell read_cell(struct csv *sheet, size_t start, unsigned *line)
{
    const char *at = sheet->text + start;
    struct text value = {0};
    if (at[strspn(at, " ")] == '"') {
        unsigned opened = *line;
        for (at += strspn(at, " ") + 1; *at && (*at != '"' || at[1] == '"'); at++) {
            at += *at == '"';
            *line += ends_line(at);
            text_add_char(&value, *at);
        }
        if (!*at)
            sheet->unclosed_line = opened;
        at += *at != '\0';
    }
    size_t unquoted = strcspn(at, (char[]){sheet->separator, '\r', '\n', '\0'});
    text_add_bytes(&value, at, unquoted);
    struct csv_cell cell = {start, (size_t)(at - sheet->text) + unquoted,
                            keep_trimmed(sheet, text_string(&value))};
    text_done(&value);
    return cell;
}

static void forget_rows(struct csv *sheet)
{
    for (size_t i = 0; i < sheet->row_count; i++)
        free(sheet->rows[i].cells);
    free(sheet->rows);
    arena_done(&sheet->arena);
    sheet->rows = NULL;
    sheet->row_count = sheet->unclosed_line = 0;
}

void csv_split(struct csv *sheet, char separator)
{
    const char *text = sheet->text;
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t at = strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    forget_rows(sheet);
    sheet->separator = separator;
    for (unsigned line = 1; at < sheet->length; line++) {
        struct csv_row *row = APPEND(sheet->rows, sheet->row_count);
        row->line = line;
        do {
            struct csv_cell *cell = APPEND(row->cells, row->count);
            *cell = read_cell(sheet, at, &line);
            at = cell->end + 1;
        } while (text[at - 1] == separator);
        at += text[at - 1] == '\r' && text[at] == '\n';
    }
}

const char *csv_value(const struct csv_row *row, size_t column)
{
    return column < row->count ? row->cells[column].value : "";
}

size_t csv_column(const struct csv_row *header, const char *name)
{
    for (size_t i = 0; i < header->count; i++) {
        if (strcasecmp(header->cells[i].value, name) == 0)
            return i;
    }
    return NO_COLUMN;
}

char *csv_print(const struct csv *sheet, size_t column, size_t *length)
{
    struct text text = {0};
    size_t copied = 0;
    for (const struct csv_row *row = sheet->rows; row < sheet->rows + sheet->row_count; row++) {
        if (row->is_left_out) {
            bool is_last = row + 1 == sheet->rows + sheet->row_count;
            text_add_bytes(&text, sheet->text + copied, row->cells[0].start - copied);
            copied = is_last ? sheet->length : row[1].cells[0].start;
        }
        if (!row->new_value)
            continue;
        bool exists = column < row->count;
        const struct csv_cell *cell = &row->cells[exists ? column : row->count - 1];
        text_add_bytes(&text, sheet->text + copied, (exists ? cell->start : cell->end) - copied);
        for (size_t i = row->count; i <= column; i++)
            text_add_char(&text, sheet->separator);
        bool quoted =
            (exists && sheet->text[cell->start] == '"') || strchr(row->new_value, sheet->separator);
        text_addf(&text, quoted ? "\"%s\"" : "%s", row->new_value);
        copied = cell->end;
    }
    text_add(&text, sheet->text + copied);
    *length = text.length;
    if (!sheet->wide_encoding)
        return text_take(&text);
    char *wide = recode(text.data, length, "UTF-8", sheet->wide_encoding);
    text_done(&text);
    return wide;
}

void csv_done(struct csv *sheet)
{
    forget_rows(sheet);
    free(sheet->text);
}
