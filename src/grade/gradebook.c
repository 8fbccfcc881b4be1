/* A cell gets a grade only if that is settled, the row is the student's alone, and nobody else's
 * grade is lost by it. Every other cell stays as it was, and is named. */
#include "src/grade/gradebook.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "src/grade/gradebook_cell.h"
#include "src/grade/gradebook_rows.h"
#include "src/grade/own_grades.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SHEET = 64 << 20 };

struct gradebook {
    const struct grade_options *options;
    struct csv sheet;
    struct gradebook_form form;
    const struct student *students;
    struct row_list *rows; /* by student */
    size_t student_count;
    size_t *claims; /* by row: how many students it was found for */
    size_t filled, unchanged;
    double max_points;
    bool is_edited; /* the file in --out has the instructor's changes, and was left in place */
};

static struct gradebook *open_sheet(const struct grade_options *options, const char *path,
                                    char **error)
{
    struct gradebook *book = xcalloc(1, sizeof(*book));
    size_t length = 0;
    char *bytes = file_read(path, LARGEST_SHEET, &length);
    book->options = options;
    if (!bytes)
        *error = message("gradebook.unreadable", "path", path, "reason", strerror(errno), NULL);
    else if (!csv_init(&book->sheet, bytes, length))
        *error = message("gradebook.not-text", "path", path, NULL);
    else
        *error = gradebook_form_find(&book->form, &book->sheet, options);
    free(bytes);
    if (*error) {
        gradebook_free(book);
        return NULL;
    }
    book->claims = xcalloc(book->sheet.row_count, sizeof(*book->claims));
    return book;
}

struct gradebook *gradebook_open(const struct grade_options *options, char **error)
{
    return open_sheet(options, options->gradebook, error);
}

/* Of the filled sheet, in --out. */
static char *file_name(const struct gradebook *book)
{
    const char *extension = strrchr(path_name(book->options->gradebook), '.');
    return xasprintf(GRADEBOOK_STEM "%s", extension ? extension : "");
}

static struct worksheet_marks read_marks(const struct gradebook *book, size_t row)
{
    const char *cell = csv_value(&book->sheet.rows[row], book->form.grade_column);
    if (book->form.platform != PLATFORM_MOODLE)
        return (struct worksheet_marks){.unsubmitted = strcasecmp(cell, "In Progress") == 0};
    return worksheet_read_marks(&book->form.worksheet, &book->sheet.rows[row]);
}

/* A team's rows all say the same, unless a member has an extension in Moodle. */
static void take_marks(const struct gradebook *book, size_t row, struct grading *grading,
                       const struct student *student)
{
    struct worksheet_marks marks = read_marks(book, row);
    const char *team = csv_value(&book->sheet.rows[row], book->form.worksheet.group);
    for (size_t i = 0; i < grading->submission_count; i++) {
        struct submission *submission = grading->submissions[i];
        if (submission != student->submission || submission->is_kept)
            continue;
        if (!submission->is_in_worksheet && submission->platform == PLATFORM_MOODLE) {
            submission->late = false;
            submission->days_late = 0;
        }
        submission->is_in_worksheet = true;
        submission->late |= marks.late;
        if (marks.days_late > submission->days_late)
            submission->days_late = marks.days_late;
        if (*marks.handed_in)
            submission->handed_in = arena_strdup(&grading->arena, marks.handed_in);
        if (*team)
            submission->team = arena_strdup(&grading->arena, team);
    }
}

static char *check_lessons(const struct grading *grading)
{
    const struct grade_options *options = grading->options;
    struct text answered = {0}, unanswered = {0};
    for (size_t i = 0; i < options->lesson_count; i++) {
        if (score_is_answered(grading, i))
            text_addf(&answered, "%s--lesson %s", answered.length ? " " : "",
                      options->lessons[i]->id);
        else
            text_addf(&unanswered, "%s%s", unanswered.length ? ", " : "", options->lessons[i]->id);
    }
    char *error = NULL;
    if (unanswered.length)
        error = message(answered.length ? "gradebook.unanswered" : "gradebook.no-answers",
                        "lessons", unanswered.data, "options", text_string(&answered), NULL);
    text_done(&answered);
    text_done(&unanswered);
    return error;
}

void gradebook_find_rows(struct gradebook *book, struct grading *grading)
{
    book->students = grading->students;
    book->student_count = grading->student_count;
    book->rows = xcalloc(book->student_count, sizeof(*book->rows));
    for (size_t i = 0; i < book->student_count; i++) {
        struct row_list rows = gradebook_rows_find(&book->form, &book->sheet, &book->students[i]);
        book->rows[i] = rows;
        for (size_t j = 0; j < rows.count; j++) {
            book->claims[rows.items[j]]++;
            if (book->form.platform == PLATFORM_MOODLE && !rows.has_other_name &&
                (rows.is_team || rows.count == 1))
                take_marks(book, rows.items[j], grading, &book->students[i]);
        }
    }
}

char *gradebook_check_class(const struct gradebook *book, const struct grading *grading)
{
    size_t matches = 0;
    for (size_t i = 0; i < book->student_count; i++)
        matches += book->rows[i].count;
    if (!matches)
        return message("gradebook.no-match", "path", book->options->gradebook, "id",
                       book->students[0].key, "column",
                       csv_value(book->form.header, book->form.id_column), NULL);
    return check_lessons(grading);
}

static double scale(const struct gradebook *book, double points, double max_points)
{
    return book->form.maximum > 0 && max_points > 0 ? points * book->form.maximum / max_points
                                                    : points;
}

static const char *cell_of(const struct gradebook *book, size_t row)
{
    return csv_value(&book->sheet.rows[row], book->form.grade_column);
}

static struct grade_cell cell_at(const struct gradebook *book, size_t row)
{
    return (struct grade_cell){&book->form, &book->sheet.rows[row]};
}

static size_t first_row(const struct gradebook *book)
{
    return (size_t)(book->form.header - book->sheet.rows) + 1;
}

/* A cell of the release's sheet counts as cutor's if it holds the total that cutor gave then. */
static void migrate(const struct gradebook *book, const struct gradebook *old,
                    struct ledger *ledger)
{
    for (size_t i = 0; i < book->student_count; i++) {
        const struct student *student = &book->students[i];
        const cJSON *total = ledger_get(ledger, LEDGER_TOTALS, student->id);
        double grade = scale(old, cJSON_GetNumberValue(json_get(total, "points")),
                             cJSON_GetNumberValue(json_get(total, "max_points")));
        struct row_list rows = gradebook_rows_find(&old->form, &old->sheet, student);
        for (size_t j = 0; j < rows.count; j++) {
            if (gradebook_cell_holds(cell_of(old, rows.items[j]), grade))
                own_grades_add(ledger, cell_at(old, rows.items[j]), grade);
        }
        free(rows.items);
    }
}

void gradebook_update_ledger(const struct gradebook *book, struct outputs *outputs)
{
    struct ledger *ledger = &outputs->ledger;
    char *name = file_name(book), *path = path_join(outputs->folder, name), *error = NULL;
    struct gradebook *old =
        outputs_is_edited(outputs, name) ? open_sheet(book->options, path, &error) : NULL;
    if (old && ledger->is_migrated) {
        migrate(book, old, ledger);
    } else if (old) {
        for (size_t i = first_row(old); i < old->sheet.row_count; i++)
            own_grades_see_edit(ledger, cell_at(old, i));
    }
    for (size_t i = first_row(book); i < book->sheet.row_count; i++)
        own_grades_see_export(ledger, cell_at(book, i));
    gradebook_free(old);
    free(error);
    free(path);
    free(name);
}

/* The name stands before the id, in one or two columns, unless the id comes first. */
static char *describe_row(const struct gradebook *book, size_t index)
{
    const struct csv_row *row = &book->sheet.rows[index];
    size_t id = book->form.id_column, name = id ? 0 : 1;
    if (name == book->form.grade_column || !*csv_value(row, name))
        return xstrdup(csv_value(row, id));
    return xasprintf("%s%s%s (%s)", csv_value(row, name), id == 2 ? ", " : "",
                     id == 2 ? csv_value(row, 1) : "", csv_value(row, id));
}

static void name_cell(const struct gradebook *book, struct outputs *outputs, const char *heading,
                      const struct student *student, size_t row, double grade)
{
    char *person = describe_row(book, row);
    notices_add(&outputs->notices, heading,
                message(*cell_of(book, row) ? "gradebook.cell" : "gradebook.empty-cell", "student",
                        student->id, "row", person, "cell", cell_of(book, row), "grade",
                        POINTS(grade), NULL));
    free(person);
}

static void write_cell(struct gradebook *book, size_t row, double grade)
{
    char *text = arena_strdup(&book->sheet.arena, POINTS(grade));
    if (book->form.decimal_comma && strchr(text, '.'))
        *strchr(text, '.') = ',';
    book->sheet.rows[row].new_value = text;
    book->filled++;
}

static void fill_row(struct gradebook *book, struct outputs *outputs, const struct scorecard *card,
                     size_t row)
{
    const struct student *student = card->student;
    const char *cell = cell_of(book, row);
    enum cell_kind kind = gradebook_cell_kind(cell);
    struct worksheet_marks marks = read_marks(book, row);
    double grade = scale(book, card->points, card->max_points);
    bool is_own = own_grades_include(&outputs->ledger, cell_at(book, row));
    bool is_others = kind != CELL_EMPTY && !is_own;
    if (card->under_review) {
        notices_add(&outputs->notices, "gradebook.under-review",
                    *cell ? message(is_own ? "gradebook.review-own-cell" : "gradebook.review-cell",
                                    "student", student->id, "cell", cell, NULL)
                          : xstrdup(student->id));
        return;
    }
    if (marks.unsubmitted)
        name_cell(book, outputs, "gradebook.draft", student, row, grade);
    if (gradebook_cell_holds(cell, grade)) {
        book->unchanged++;
    } else if (kind == CELL_EXCUSED) {
        name_cell(book, outputs, "gradebook.excused", student, row, grade);
    } else if (marks.locked) {
        name_cell(book, outputs, "gradebook.locked", student, row, grade);
    } else if (book->options->overwrite || (!is_others && !marks.unsubmitted)) {
        if (kind != CELL_EMPTY)
            name_cell(book, outputs, is_own ? "gradebook.regraded" : "gradebook.overwritten",
                      student, row, grade);
        write_cell(book, row, grade);
        own_grades_add(&outputs->ledger, cell_at(book, row), grade);
    } else if (is_others) {
        name_cell(book, outputs, "gradebook.kept", student, row, grade);
    }
}

void gradebook_add(struct gradebook *book, struct outputs *outputs, const struct scorecard *card)
{
    const struct row_list *rows = &book->rows[card->student - book->students];
    bool is_contested = false;
    book->max_points = card->max_points;
    for (size_t i = 0; i < rows->count; i++) {
        if (book->claims[rows->items[i]] > 1 || (rows->count > 1 && !rows->is_team))
            is_contested = true;
        else if (rows->has_other_name)
            name_cell(book, outputs, "gradebook.other-name", card->student, rows->items[i],
                      scale(book, card->points, card->max_points));
        else
            fill_row(book, outputs, card, rows->items[i]);
    }
    if (is_contested || !rows->count)
        notices_add(&outputs->notices,
                    is_contested ? "gradebook.contested" : "gradebook.without-row",
                    xstrdup(card->student->id));
}

/* An empty cell may be older than the upload of cutor's grade for it, and would then erase that
 * grade. A platform leaves a student alone whose row is not in the file. */
static void settle_rows_without_work(struct gradebook *book, struct outputs *outputs)
{
    const struct gradebook_form *form = &book->form;
    const char *heading =
        form->platform == PLATFORM_CANVAS ? "gradebook.no-work-canvas" : "gradebook.no-work";
    for (size_t i = first_row(book); i < book->sheet.row_count; i++) {
        struct csv_row *row = &book->sheet.rows[i];
        if (book->claims[i] || !*csv_value(row, form->id_column))
            continue;
        row->is_left_out = gradebook_cell_kind(cell_of(book, i)) == CELL_EMPTY &&
                           own_grades_exist(&outputs->ledger, cell_at(book, i));
        notices_add(&outputs->notices, row->is_left_out ? "gradebook.left-out" : heading,
                    describe_row(book, i));
    }
}

char *gradebook_write(struct gradebook *book, struct outputs *outputs)
{
    char *name = file_name(book);
    size_t length = 0;
    settle_rows_without_work(book, outputs);
    char *bytes = csv_print(&book->sheet, book->form.grade_column, &length);
    char *error = outputs_write(outputs, name, bytes, length);
    char *path = path_join(outputs->folder, name);
    book->is_edited = !file_holds(path, bytes, length);
    free(path);
    free(bytes);
    free(name);
    return error;
}

char *gradebook_describe(const struct gradebook *book)
{
    const struct gradebook_form *form = &book->form;
    char *name = file_name(book), *path = path_join(book->options->out, name);
    struct words lines = {0};
    if (form->maximum > 0 && book->max_points > 0 && form->maximum != book->max_points)
        words_take(&lines, message("gradebook.scaled", "points", POINTS(book->max_points),
                                   "maximum", POINTS(form->maximum), NULL));
    if (form->platform == PLATFORM_MOODLE && form->worksheet.status == NO_COLUMN)
        words_take(&lines, message("gradebook.no-status", NULL));
    if (book->unchanged)
        words_take(&lines,
                   message("gradebook.unchanged", "count", MESSAGE_NUMBER(book->unchanged), NULL));
    /* A sheet that holds the grades may be a copy of cutor's own, which was never uploaded. */
    const char *unfilled = book->unchanged ? "gradebook.filled-before" : "gradebook.filled-none";
    const char *key = book->filled ? "gradebook.filled" : unfilled;
    words_take(&lines, message(book->is_edited ? "gradebook.edited" : key, "count",
                               MESSAGE_NUMBER(book->filled), "column",
                               csv_value(form->header, form->grade_column), "path", path, NULL));
    struct text text = {0};
    for (size_t i = 0; i < lines.count; i++)
        text_addf(&text, i ? "\n%s" : "%s", lines.items[i]);
    words_done(&lines);
    free(path);
    free(name);
    return text_take(&text);
}

void gradebook_free(struct gradebook *book)
{
    if (!book)
        return;
    csv_done(&book->sheet);
    for (size_t i = 0; i < book->student_count; i++)
        free(book->rows[i].items);
    free(book->rows);
    free(book->claims);
    free(book);
}
