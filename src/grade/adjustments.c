/* People type this file or save it from a spreadsheet. A cell that is not understood is an error,
 * because a row that is passed over would leave a student with the wrong grade. */
#include "src/grade/adjustments.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/nearest.h"
#include "checker/base/text.h"
#include "src/grade/csv.h"
#include "src/grade/gradebook_cell.h"
#include "src/grade/moment.h"
#include "src/grade/record.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MINUS_SIGN "\xE2\x88\x92"

enum { LARGEST_FILE = 16 << 20 };
enum column { ID, LESSON, POINTS, CHANGE, DUE, COMMENT, COLUMN_COUNT };

static const char *const headers[COLUMN_COUNT] = {"id",     "lesson", "points",
                                                  "change", "due",    "comment"};

struct sheet_reader {
    const char *path;
    const struct course *course;
    struct csv sheet;
    const struct csv_row *header;
    size_t columns[COLUMN_COUNT];
    struct text mistakes;
};

static char *locate(const char *path, int64_t line, char *text)
{
    char *located = xasprintf("%s:%lld: %s", path, (long long)line, text);
    free(text);
    return located;
}

char *adjustments_locate(const cJSON *row, char *text)
{
    return locate(json_string(row, "file", ""), json_integer(row, "line", 0), text);
}

/* Frees `text`. */
static void add_mistake(struct sheet_reader *reader, unsigned line, char *text)
{
    char *located = locate(reader->path, line, text);
    text_addf(&reader->mistakes, reader->mistakes.length ? "\n%s" : "%s", located);
    free(located);
}

static const struct csv_row *find_header(struct csv *sheet)
{
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        csv_split(sheet, *separator);
        for (const struct csv_row *row = sheet->rows; row < sheet->rows + sheet->row_count; row++) {
            if (csv_column(row, headers[ID]) != NO_COLUMN &&
                csv_column(row, headers[LESSON]) != NO_COLUMN)
                return row;
        }
    }
    return NULL;
}

/* Other columns, such as a name, are the instructor's own. But "pionts" is a slip. */
static void read_header(struct sheet_reader *reader)
{
    const struct csv_row *header = reader->header;
    bool sets_anything = false;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        reader->columns[column] = csv_column(header, headers[column]);
        sets_anything |= column > LESSON && reader->columns[column] != NO_COLUMN;
    }
    for (size_t i = 0; i < header->count; i++) {
        const char *name = csv_value(header, i);
        struct nearest nearest = {.typed = name};
        for (enum column column = 0; *name && column < COLUMN_COUNT; column++) {
            if (strcasecmp(name, headers[column]) == 0 && reader->columns[column] != i)
                add_mistake(reader, header->line,
                            message("adjust.column-twice", "column", name, NULL));
            if (reader->columns[column] == NO_COLUMN)
                nearest_offer(&nearest, headers[column]);
        }
        if (nearest.best)
            add_mistake(reader, header->line,
                        message("adjust.near-column", "column", name, "near", nearest.best, NULL));
    }
    if (!sets_anything && !reader->mistakes.length)
        add_mistake(reader, header->line, message("adjust.no-header", NULL));
}

/* An apostrophe in front keeps a spreadsheet from taking "+1" for a formula. */
static const char *cell_of(const struct sheet_reader *reader, const struct csv_row *row,
                           enum column column)
{
    const char *cell = csv_value(row, reader->columns[column]);
    return cell + (cell[0] == '\'' && cell[1] && strchr("=+-@0123456789", cell[1]));
}

/* "1,000" is one point, unless the lesson has points enough for it to be a thousand. */
static bool may_be_thousands(const char *cell, double number, const struct lesson *lesson)
{
    const char *mark = strpbrk(cell, ".,");
    return mark && strlen(mark) == strlen(",000") && fabs(number) >= 1 &&
           fabs(number) * 1000 <= record_max_points(lesson);
}

static void read_number(struct sheet_reader *reader, const struct csv_row *row, enum column column,
                        const struct lesson *lesson, cJSON *json)
{
    const char *cell = cell_of(reader, row, column);
    size_t sign = strncmp(cell, MINUS_SIGN, strlen(MINUS_SIGN)) == 0 ? strlen(MINUS_SIGN) : 0;
    char *plain = xasprintf("%s%s", sign ? "-" : "", cell + sign);
    double number = 0;
    if (gradebook_cell_number(plain, &number) && isfinite(number) &&
        (column == CHANGE || number >= 0) && !may_be_thousands(plain, number, lesson))
        cJSON_AddNumberToObject(json, headers[column], number);
    else if (*cell)
        add_mistake(reader, row->line,
                    message(column == CHANGE ? "adjust.bad-change" : "adjust.bad-points", "text",
                            cell, NULL));
    free(plain);
}

static const struct lesson *read_lesson(struct sheet_reader *reader, const struct csv_row *row)
{
    const char *id = cell_of(reader, row, LESSON);
    const struct lesson *lesson = course_find(reader->course, id);
    struct nearest nearest = {.typed = id};
    if (lesson)
        return lesson;
    for (size_t i = 0; i < reader->course->lesson_count; i++)
        nearest_offer(&nearest, reader->course->lessons[i]->id);
    add_mistake(reader, row->line,
                message(nearest.best ? "term.near-lesson" : "term.unknown-lesson", "id", id, "near",
                        nearest.best, NULL));
    return NULL;
}

/* Whether a cell stands under no header, as the 5 of an unquoted 1,5 does. */
static bool is_too_long(const struct sheet_reader *reader, const struct csv_row *row)
{
    size_t width = reader->header->count;
    while (!*csv_value(reader->header, width - 1))
        width--;
    for (size_t i = width; i < row->count; i++) {
        if (*csv_value(row, i))
            return true;
    }
    return false;
}

static void read_row(struct sheet_reader *reader, const struct csv_row *row, cJSON *rows)
{
    bool sets_anything = false;
    for (enum column column = POINTS; column < COLUMN_COUNT; column++)
        sets_anything |= *cell_of(reader, row, column) != '\0';
    if (is_too_long(reader, row)) {
        add_mistake(reader, row->line, message("adjust.long-row", NULL));
        return;
    }
    /* A list of the whole class has rows in which nothing is filled in. */
    const struct lesson *lesson = sets_anything ? read_lesson(reader, row) : NULL;
    if (!lesson)
        return;
    const char *due = cell_of(reader, row, DUE), *comment = cell_of(reader, row, COMMENT);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToArray(rows, json);
    json_add_text(json, "id", cell_of(reader, row, ID));
    json_add_text(json, "lesson", lesson->id);
    json_add_text(json, "file", reader->path);
    json_add_integer(json, "line", row->line);
    read_number(reader, row, POINTS, lesson, json);
    read_number(reader, row, CHANGE, lesson, json);
    if (*due && !moment_read_due(due, NULL, &(time_t){0}))
        add_mistake(reader, row->line, message("term.bad-time", "text", due, NULL));
    if (*due)
        json_add_text(json, "due", due);
    if (*comment)
        json_add_text(json, "comment", comment);
}

static void read_sheet(struct sheet_reader *reader, cJSON *rows)
{
    struct csv *sheet = &reader->sheet;
    reader->header = find_header(sheet);
    if (!reader->header)
        add_mistake(reader, 1, message("adjust.no-header", NULL));
    else if (sheet->unclosed_line)
        add_mistake(reader, sheet->unclosed_line, message("adjust.unclosed", NULL));
    else
        read_header(reader);
    if (!reader->header || reader->mistakes.length)
        return;
    for (const struct csv_row *row = reader->header + 1; row < sheet->rows + sheet->row_count;
         row++)
        read_row(reader, row, rows);
}

char *adjustments_read(const char *path, const struct course *course, cJSON *rows,
                       struct hash_name *hash)
{
    struct sheet_reader reader = {.path = path, .course = course};
    size_t length = 0;
    char *bytes = file_read(path, LARGEST_FILE, &length);
    if (!bytes)
        return message("adjust.unreadable", "path", path, "reason", strerror(errno), NULL);
    *hash = hash_of(bytes, length);
    if (csv_init(&reader.sheet, bytes, length))
        read_sheet(&reader, rows);
    else
        add_mistake(&reader, 1, message("adjust.not-text", NULL));
    csv_done(&reader.sheet);
    free(bytes);
    return reader.mistakes.length ? text_take(&reader.mistakes) : NULL;
}
