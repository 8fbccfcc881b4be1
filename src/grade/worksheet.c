/* The headers are translated, but the order of the columns is the same in every language:
 *
 *   identifier, name, [other ids], status, [dates], [group], [marker], grade, maximum or scale,
 *   [workflow state], grade can be changed, [last modified, texts], last modified, [comments]
 *
 * Every identifier is one word and a number, and the maximum or scale is the same in every row. */
#include "src/grade/worksheet.h"

#include "checker/base/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DIGITS "0123456789"

enum { FIRST_COLUMN_OF_MAXIMUM = 3, COLUMNS_AFTER_MAXIMUM = 2, DAYS_IN_YEAR = 365 };

static const char *const status_headers[] = {"Status", "Statut", "Estado", "Estat",      "Stato",
                                             "Durum",  "Статус", "状态",   "ステータス", "狀態",
                                             "상태",   "الحالة", NULL};
static const char *const group_headers[] = {"Group", "Gruppe",   "Groupe", "Grupo", "Gruppo",
                                            "Groep", "Grup",     "Группа", "小组",  "群組",
                                            "그룹",  "グループ", NULL};
static const char *const words_for_no[] = {"No",  "Nein", "Non",    "Não",    "Nee",   "Nej",
                                           "Nei", "Nie",  "Ne",     "Hayır",  "Tidak", "Нет",
                                           "否",  "لا",   "いいえ", "아니오", NULL};

/* The statuses "Reopened" and "No submission". */
static const char *const unsubmitted_statuses[] = {"Reopened",
                                                   "No submission",
                                                   "Erneut geöffnet",
                                                   "Keine Abgabe",
                                                   "Reabierto",
                                                   "Sin entrega",
                                                   "No entregado",
                                                   "Reaberto",
                                                   "Nenhum envio",
                                                   "Heropend",
                                                   "Geen inzending",
                                                   "Geen ingestuurde opdracht",
                                                   "Återöppnad",
                                                   "Ingen inlämning",
                                                   "Dibuka kembali",
                                                   "Belum mengajukan",
                                                   "Belum mengajukan tugas",
                                                   NULL};

static size_t find_column(const struct csv_row *header, const char *const *names)
{
    size_t column = NO_COLUMN;
    for (; column == NO_COLUMN && *names; names++)
        column = csv_column(header, *names);
    return column;
}

static bool is_number(const char *text)
{
    return isdigit((unsigned char)*text) && !text[strspn(text, DIGITS ".,")];
}

/* Empty rows, and notes that someone typed below the table, are nobody's. */
static bool has_id(const struct csv_row *row)
{
    return row->count > 1 && *csv_value(row, 0);
}

/* The first row below the header, if all rows start as "Participant 70412" does; else NULL. */
static const struct csv_row *find_first_participant(const struct csv *sheet,
                                                    const struct csv_row *header)
{
    const struct csv_row *first = NULL;
    for (const struct csv_row *row = header + 1; row < sheet->rows + sheet->row_count; row++) {
        const char *id = csv_value(row, 0);
        size_t word = strcspn(id, DIGITS);
        if (!has_id(row))
            continue;
        first = first ? first : row;
        if (!word || !is_number(id + word) || strncmp(id, csv_value(first, 0), word) != 0)
            return NULL;
    }
    return first;
}

static bool is_constant(const struct csv *sheet, const struct csv_row *first, size_t column)
{
    for (const struct csv_row *row = first; row < sheet->rows + sheet->row_count; row++) {
        if (has_id(row) && strcmp(csv_value(row, column), csv_value(first, column)) != 0)
            return false;
    }
    return true;
}

/* A maximum stands between a grade and a word. A scale has one of its words on each line. */
static void find_by_order(struct worksheet *worksheet, const struct csv *sheet,
                          const struct csv_row *header)
{
    const struct csv_row *first = find_first_participant(sheet, header);
    for (size_t i = FIRST_COLUMN_OF_MAXIMUM; first && i + COLUMNS_AFTER_MAXIMUM < header->count;
         i++) {
        const char *grade = csv_value(first, i - 1), *next = csv_value(first, i + 1);
        const char *value = csv_value(first, i);
        if (!*next || is_number(next) || !is_constant(sheet, first, i))
            continue;
        if (is_number(value) && (!*grade || is_number(grade))) {
            worksheet->maximum = i;
        } else if (strpbrk(value, "\r\n") && worksheet->grade == NO_COLUMN) {
            worksheet->scale = i;
        } else {
            continue;
        }
        worksheet->grade = i - 1;
        worksheet->changeable = i + 1;
    }
}

bool worksheet_find(struct worksheet *worksheet, const struct csv *sheet,
                    const struct csv_row *header)
{
    bool has_identifier = csv_column(header, "Identifier") != NO_COLUMN;
    *worksheet = (struct worksheet){.grade = csv_column(header, "Grade"),
                                    .maximum = csv_column(header, "Maximum Grade"),
                                    .scale = csv_column(header, "Scale"),
                                    .status = find_column(header, status_headers),
                                    .group = find_column(header, group_headers),
                                    .handed_in = csv_column(header, "Last modified (submission)"),
                                    .changeable = csv_column(header, "Grade can be changed")};
    worksheet->is_english = has_identifier && worksheet->grade != NO_COLUMN;
    if (worksheet->grade != NO_COLUMN)
        return has_identifier;
    find_by_order(worksheet, sheet, header);
    return has_identifier || worksheet->grade != NO_COLUMN;
}

static bool says_no(const struct csv_row *row, size_t column)
{
    for (const char *const *word = words_for_no; *word; word++) {
        if (strcasecmp(csv_value(row, column), *word) == 0)
            return true;
    }
    return false;
}

/* Of a status's later parts, only two have digits: a length of time, by which the work was late,
 * and the date of an extension, which has a time of day. */
static bool says_late(const struct worksheet *worksheet, const char *part, size_t length)
{
    if (worksheet->is_english)
        return memmem(part, length, " late", strlen(" late")) && isdigit((unsigned char)*part);
    return strcspn(part, DIGITS) < length && !memchr(part, ':', length);
}

/* Gives the length of the status's first part, and moves `status` to the next part, or to NULL.
 * A spreadsheet's autocorrection turns the hyphen between parts into a dash. */
static size_t take_part(const char **status)
{
    const char *start = *status;
    for (const char *at = start; *at; at++) {
        for (const char *const *dash = WORDS(" - ", " – ", " — "); *dash; dash++) {
            if (strncmp(at, *dash, strlen(*dash)) == 0) {
                *status = at + strlen(*dash);
                return (size_t)(at - start);
            }
        }
    }
    *status = NULL;
    return strlen(start);
}

/* Of a status's first parts, only "Draft (not submitted)" and its translations have brackets. */
static bool says_unsubmitted(const char *part, size_t length)
{
    for (const char *const *status = unsubmitted_statuses; *status; status++) {
        if (strlen(*status) == length && strncasecmp(part, *status, length) == 0)
            return true;
    }
    return memchr(part, '(', length) || memmem(part, length, "（", strlen("（"));
}

/* Moodle names the two largest units and drops the rest, so "1 day late" is in the second day. */
static unsigned count_days_begun(const char *part)
{
    char *unit = NULL;
    unsigned count = (unsigned)strtoul(part, &unit, 10);
    if (strncmp(unit, " year", strlen(" year")) == 0)
        return count * DAYS_IN_YEAR + 1;
    return strncmp(unit, " day", strlen(" day")) == 0 ? count + 1 : 1;
}

/* As in "Tuesday, 4 March 2031, 9:07 PM". */
static void read_time(const char *cell, struct worksheet_marks *marks)
{
    for (const char *const *form = WORDS("%A, %d %B %Y, %I:%M %p", "%A, %d %B %Y, %H:%M",
                                         "%A, %B %d, %Y, %I:%M %p", "%A, %B %d, %Y, %H:%M");
         *form; form++) {
        struct tm clock = {0};
        const char *end = strptime(cell, *form, &clock);
        if (end && !*end)
            strftime(marks->handed_in, sizeof(marks->handed_in), "%FT%R", &clock);
    }
}

/* A status has parts, as in "Submitted for grading - 3 days 2 hours late - Graded". */
struct worksheet_marks worksheet_read_marks(const struct worksheet *worksheet,
                                            const struct csv_row *row)
{
    const char *status = csv_value(row, worksheet->status), *rest = status;
    size_t length = take_part(&rest);
    struct worksheet_marks marks = {.unsubmitted = says_unsubmitted(status, length),
                                    .locked = says_no(row, worksheet->changeable)};
    /* In a translated sheet, that column may have been the workflow state. */
    if (!worksheet->is_english && worksheet->changeable != NO_COLUMN)
        marks.locked |= says_no(row, worksheet->changeable + 1);
    while (rest) {
        const char *part = rest;
        if (!says_late(worksheet, part, take_part(&rest)))
            continue;
        marks.late = true;
        marks.days_late = worksheet->is_english ? count_days_begun(part) : 0;
    }
    read_time(csv_value(row, worksheet->handed_in), &marks);
    return marks;
}
