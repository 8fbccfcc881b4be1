/* The header of the ids tells the platform. Where the grades' column is in doubt, we ask. */
#include "src/grade/gradebook_form.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/grade/gradebook_cell.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MOST_ROWS_ABOVE_HEADER = 20 };

static const struct {
    const char *header;
    enum platform platform;
} id_headers[] = {
    {"Identifier", PLATFORM_MOODLE}, {"ID", PLATFORM_CANVAS}, {"Username", PLATFORM_BLACKBOARD}};

static bool take_header(struct gradebook_form *form, const struct csv *sheet,
                        const struct csv_row *row, const char *id_column)
{
    *form = (struct gradebook_form){.header = row, .id_column = NO_COLUMN};
    for (size_t i = 0; form->id_column == NO_COLUMN && i < COUNT(id_headers); i++) {
        form->id_column = csv_column(row, id_headers[i].header);
        form->platform = form->id_column == NO_COLUMN ? PLATFORM_FOLDER : id_headers[i].platform;
    }
    if (worksheet_find(&form->worksheet, sheet, row) && form->platform != PLATFORM_MOODLE) {
        form->platform = PLATFORM_MOODLE;
        form->id_column = 0;
    }
    form->id_is_chosen = id_column != NULL;
    if (id_column)
        form->id_column = csv_column(row, id_column);
    return form->id_column != NO_COLUMN && row->count > 1;
}

static bool find_header(struct gradebook_form *form, struct csv *sheet, const char *id_column)
{
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        csv_split(sheet, *separator);
        for (size_t i = 0; i < sheet->row_count && i <= MOST_ROWS_ABOVE_HEADER; i++) {
            if (take_header(form, sheet, &sheet->rows[i], id_column))
                return true;
        }
    }
    return false;
}

/* Canvas writes "Lab 3 (77120)", and Blackboard "Lab 3 [Total Pts: 20 Score] |481516". */
static bool is_assignment(enum platform platform, const char *header)
{
    const char *open = strrchr(header, platform == PLATFORM_CANVAS ? '(' : '|');
    size_t digits = open ? strspn(open + 1, DIGITS) : 0;
    if (platform == PLATFORM_CANVAS)
        return digits && strcmp(open + 1 + digits, ")") == 0;
    return digits && !strcasestr(header, ": up to ");
}

static bool has_title(const char *header, const char *title)
{
    size_t length = strlen(title);
    return strncasecmp(header, title, length) == 0 && header[length] == ' ' && header[length + 1] &&
           strchr("([|", header[length + 1]);
}

static bool is_candidate(const struct gradebook_form *form, size_t column, const char *wanted)
{
    const char *header = csv_value(form->header, column);
    if (wanted)
        return has_title(header, wanted);
    return form->platform == PLATFORM_MOODLE ? column == form->worksheet.grade
                                             : is_assignment(form->platform, header);
}

static char *find_grade_column(struct gradebook_form *form, const struct grade_options *options)
{
    const struct csv_row *header = form->header;
    form->grade_column = options->column ? csv_column(header, options->column) : NO_COLUMN;
    if (form->grade_column != NO_COLUMN && form->grade_column != form->id_column)
        return NULL;
    size_t found = 0;
    struct text all = {0};
    for (size_t i = 0; i < header->count; i++) {
        text_addf(&all, "\n  %s", header->cells[i].value);
        if (is_candidate(form, i, options->column)) {
            form->grade_column = i;
            found++;
        }
    }
    const char *key = options->column ? "gradebook.unknown-column" : "gradebook.which-column";
    char *error = found == 1 ? NULL
                             : message(key, "path", options->gradebook, "column", options->column,
                                       "columns", all.data, NULL);
    text_done(&all);
    return error;
}

/* Canvas has a row "Points Possible" above the students. In any language, it is the row without an
 * id that has a number for the assignment. */
static const char *find_points_possible(const struct gradebook_form *form, const struct csv *sheet)
{
    bool above_students =
        form->platform == PLATFORM_CANVAS &&
        is_assignment(PLATFORM_CANVAS, csv_value(form->header, form->grade_column));
    for (const struct csv_row *row = form->header + 1; row < sheet->rows + sheet->row_count;
         row++) {
        const char *cell = csv_value(row, form->grade_column);
        above_students &= !*csv_value(row, csv_column(form->header, "ID"));
        if (csv_column(row, "Points Possible") != NO_COLUMN ||
            (above_students && gradebook_cell_kind(cell) == CELL_NUMBER))
            return cell;
    }
    return "";
}

static const char *find_maximum(const struct gradebook_form *form, const struct csv *sheet)
{
    const char *title = csv_value(form->header, form->grade_column);
    const char *bracket = strrchr(title, '[');
    if (bracket && strchr(bracket, '|'))
        return bracket + strcspn(bracket, DIGITS "]");
    size_t maxima = csv_column(form->header, "Maximum Grade");
    if (form->grade_column == form->worksheet.grade)
        maxima = form->worksheet.maximum;
    for (const struct csv_row *row = form->header + 1; row < sheet->rows + sheet->row_count;
         row++) {
        if (*csv_value(row, maxima))
            return csv_value(row, maxima);
    }
    return find_points_possible(form, sheet);
}

/* The mark before the decimals of the number that `text` starts with, or NULL. "1,000" could be a
 * thousand or one, and sets `doubtful`. */
static const char *find_decimal_mark(const char *text, bool *doubtful)
{
    const char *first = NULL, *last = NULL, *at = text;
    for (; isdigit((unsigned char)*at) || (at > text && (*at == '.' || *at == ',')); at++) {
        if (*at == '.' || *at == ',') {
            first = first ? first : at;
            last = at;
        }
    }
    *doubtful = last && at - last == strlen(",000") && *first == *last;
    return *doubtful ? NULL : last;
}

static char *read_maximum(struct gradebook_form *form, const char *text, const char *path)
{
    bool doubtful = false;
    const char *mark = find_decimal_mark(text, &doubtful);
    struct text number = {0};
    const char *end = text + strspn(text, DIGITS ".,");
    for (const char *at = text; at < end; at++) {
        if (at == mark || isdigit((unsigned char)*at))
            text_add_char(&number, at == mark ? '.' : *at);
    }
    form->maximum = strtod(text_string(&number), NULL);
    text_done(&number);
    bool goes_on = *end && *end != ']' && (*end != ' ' || isdigit((unsigned char)end[1]));
    if (doubtful || goes_on || *text == '.' || *text == ',')
        return message("gradebook.bad-maximum", "path", path, "text", text, NULL);
    return form->maximum > 0 ? NULL : message("gradebook.no-maximum", "path", path, NULL);
}

static bool has_decimal_comma(const char *text)
{
    bool doubtful = false;
    const char *mark = find_decimal_mark(text, &doubtful);
    return mark && *mark == ',';
}

/* Moodle has a column for the scale, and Blackboard names it in the header, as in
 * "[Total Pts: 20 Letter]". Elsewhere it shows only in the grades that are there already. */
static char *check_scale(const struct gradebook_form *form, const struct csv *sheet,
                         const char *path)
{
    const char *title = csv_value(form->header, form->grade_column);
    bool has_scale = form->platform == PLATFORM_MOODLE && form->worksheet.maximum == NO_COLUMN &&
                     form->worksheet.scale != NO_COLUMN;
    if (has_scale || strcasestr(title, " Letter] |") || strcasestr(title, " Text] |") ||
        strcasestr(title, " Complete/Incomplete] |"))
        return message("gradebook.words", "path", path, "column", title, NULL);
    const struct csv_row *word = NULL;
    for (const struct csv_row *row = form->header + 1; row < sheet->rows + sheet->row_count;
         row++) {
        enum cell_kind kind = gradebook_cell_kind(csv_value(row, form->grade_column));
        if (kind == CELL_NUMBER && *csv_value(row, form->id_column))
            return NULL;
        if (kind == CELL_WORD && !word)
            word = row;
    }
    if (!word)
        return NULL;
    return message("gradebook.word-in-cell", "path", path, "column", title, "row",
                   MESSAGE_NUMBER((size_t)(word - sheet->rows) + 1), "cell",
                   csv_value(word, form->grade_column), NULL);
}

/* A separator in a name without quotes moves the row's later cells into other columns. Some
 * programs end every row with a separator, so a row has to be longer than another one too. */
static char *check_row_lengths(const struct gradebook_form *form, const struct csv *sheet,
                               const char *path)
{
    const struct csv_row *end = sheet->rows + sheet->row_count;
    size_t shortest = SIZE_MAX;
    for (const struct csv_row *row = form->header + 1; row < end; row++) {
        if (row->count > 1 && row->count < shortest)
            shortest = row->count;
    }
    for (const struct csv_row *row = form->header + 1; row < end; row++) {
        if (row->count > form->header->count && row->count > shortest)
            return message("gradebook.long-row", "path", path, "row",
                           MESSAGE_NUMBER((size_t)(row - sheet->rows) + 1), "start",
                           csv_value(row, 0), "cells", MESSAGE_NUMBER(row->count), "columns",
                           MESSAGE_NUMBER(form->header->count), NULL);
    }
    return NULL;
}

char *gradebook_form_find(struct gradebook_form *form, struct csv *sheet,
                          const struct grade_options *options)
{
    if (!find_header(form, sheet, options->id_column))
        return message(options->id_column ? "gradebook.unknown-id-column" : "gradebook.no-header",
                       "path", options->gradebook, "column", options->id_column, NULL);
    if (sheet->unclosed_line)
        return message("gradebook.unclosed", "path", options->gradebook, "line",
                       MESSAGE_NUMBER(sheet->unclosed_line), NULL);
    char *error = check_row_lengths(form, sheet, options->gradebook);
    if (!error)
        error = find_grade_column(form, options);
    if (!error)
        error = check_scale(form, sheet, options->gradebook);
    if (error)
        return error;
    const char *maximum = find_maximum(form, sheet);
    form->decimal_comma = has_decimal_comma(maximum);
    for (const struct csv_row *row = form->header; row < sheet->rows + sheet->row_count; row++)
        form->decimal_comma |= has_decimal_comma(csv_value(row, form->grade_column));
    return options->unscaled ? NULL : read_maximum(form, maximum, options->gradebook);
}
