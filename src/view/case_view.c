/* The inputs are made again here, as the judge makes them. Only the expected values need a worker,
 * since a reference program may compute them. */
#include "src/view/case_view.h"

#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/judge/compare_files.h"
#include "checker/judge/data.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 2, LABEL_COLUMNS = 10 };

static struct value_text text_at(const struct datum *datum, const void *values, size_t index)
{
    return value_to_text(datum->type, value_get(datum->type, values, index));
}

/* Each row starts with the index of its first element. A matrix's rows are cut off, not wrapped. */
static void add_values(struct styled *out, const struct datum *datum, const void *values,
                       size_t most_rows)
{
    size_t room = styled_drawing_width(out), widest = 1, shown = 0;
    size_t most_fitting = most_rows * (datum->columns ? datum->columns : room / 2);
    for (size_t i = 0; i < datum->count && i < most_fitting; i++) {
        size_t width = strlen(text_at(datum, values, i).digits);
        widest = width > widest ? width : widest;
    }
    size_t fitting = room > LABEL_COLUMNS + widest ? (room - LABEL_COLUMNS) / (widest + 1) : 1;
    size_t stride = datum->columns ? datum->columns : fitting;
    for (size_t row = 0; row < most_rows && row * stride < datum->count; row++) {
        struct styled_line line = {0};
        size_t first = row * stride;
        styled_line_addf(&line, ROLE_FAINT, "%*zu:", LABEL_COLUMNS - 2,
                         datum->columns ? row : first);
        for (size_t i = 0; i < stride && i < fitting && first + i < datum->count; i++, shown++)
            styled_line_addf(&line, ROLE_PLAIN, " %*s", (int)widest,
                             text_at(datum, values, first + i).digits);
        styled_push(out, &line);
    }
    if (shown < datum->count)
        styled_say(out, LABEL_COLUMNS, ROLE_FAINT,
                   message("case.more", "count", MESSAGE_NUMBER(datum->count - shown), NULL));
}

/* `note` is a message key, or NULL. */
static void add_declaration(struct styled *out, const struct datum *datum, const char *note)
{
    struct styled_line line = {0};
    styled_line_addf(&line, ROLE_TYPE, "%*s%s ", INDENT, "", datum->type->name);
    styled_line_add(&line, ROLE_STRONG, datum->name);
    if (datum->place == PLACE_SCALAR)
        styled_line_addf(&line, ROLE_PLAIN, " = %s", text_at(datum, datum->values, 0).digits);
    else
        styled_line_addf(&line, ROLE_PLAIN, "[%zu]", datum->count);
    if (datum->columns)
        styled_line_addf(&line, ROLE_FAINT, "  %zu x %zu", datum->count / datum->columns,
                         datum->columns);
    if (note)
        styled_line_addf(&line, ROLE_FAINT, "  %s", message_text(note));
    styled_wrap(out, WRAP_WORDS, NULL, NULL, &line);
}

static void add_heading(struct styled *out, const char *key)
{
    styled_gap(out);
    styled_say(out, 0, ROLE_STRONG, message(key, NULL));
}

static void add_inputs(struct styled *out, const struct test_case *test, size_t most_rows)
{
    struct image images[MOST_DATA] = {0};
    data_make(test, 0, images);
    if (test->datum_count)
        add_heading(out, "case.inputs");
    for (size_t i = 0; i < test->datum_count; i++) {
        const struct datum *datum = &test->data[i];
        bool is_buffer = datum->place != PLACE_SCALAR;
        bool is_blank = is_buffer && datum->source == SOURCE_UNWRITTEN;
        const char *note = datum->place == PLACE_HOST ? "case.on-host" : NULL;
        add_declaration(out, datum, is_blank ? "case.unwritten" : note);
        if (is_buffer && !is_blank)
            add_values(out, datum, images[i].bytes, most_rows);
    }
    data_done(images);
}

static void add_extent(struct text *code, const uint32_t extent[3])
{
    if (extent[2] > 1)
        text_addf(code, "dim3(%u, %u, %u)", extent[0], extent[1], extent[2]);
    else if (extent[1] > 1)
        text_addf(code, "dim3(%u, %u)", extent[0], extent[1]);
    else
        text_addf(code, "%u", extent[0]);
}

static void add_lines(struct styled *out, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        struct styled_line line = {0};
        length = strcspn(text, "\n");
        styled_line_pad(&line, INDENT);
        styled_line_add_bytes(&line, ROLE_PLAIN, text, length);
        styled_wrap(out, WRAP_COLUMNS, NULL, NULL, &line);
    }
}

static void add_step(struct styled *out, const struct test_case *test, const struct step *step)
{
    struct text code = {0};
    text_add(&code, step->kind == STEP_MAIN ? "main" : step->name);
    if (step->kind == STEP_LAUNCH) {
        text_add(&code, "<<<");
        add_extent(&code, step->grid);
        text_add(&code, ", ");
        add_extent(&code, step->block);
        if (step->shared_bytes)
            text_addf(&code, ", %u", step->shared_bytes);
        text_add(&code, ">>>");
    }
    text_add(&code, "(");
    for (size_t i = 0; i < step->argument_count; i++)
        text_addf(&code, "%s%s", i ? ", " : "", test->data[step->arguments[i]].name);
    for (size_t i = 0; step->words && step->words[i]; i++)
        text_addf(&code, "%s\"%s\"", i ? ", " : "", step->words[i]);
    text_add(&code, ");");
    add_lines(out, code.data);
    text_done(&code);
    if (step->input && *step->input) {
        styled_say(out, INDENT, ROLE_FAINT, message("case.stdin", NULL));
        add_lines(out, step->input);
    }
}

/* Each line is cut off at the edge, as a row of a matrix is. */
static void add_file_start(struct styled *out, const char *text, size_t most_rows)
{
    size_t width = styled_drawing_width(out);
    size_t room = width > 4 * INDENT ? width - 2 * INDENT - strlen("...") : 1;
    for (size_t row = 0; *text && row <= most_rows; row++) {
        struct styled_line line = {0};
        size_t length = strcspn(text, "\n");
        char *shown = utf8_for_terminal(text, length - (length && text[length - 1] == '\r'));
        size_t fitting = row < most_rows ? utf8_fit(shown, room) : 0;
        styled_line_addf(&line, ROLE_PLAIN, "%*s%.*s%s", 2 * INDENT, "", (int)fitting, shown,
                         shown[fitting] ? "..." : "");
        styled_push(out, &line);
        free(shown);
        text += length + (text[length] == '\n');
    }
}

static void add_files(struct styled *out, const char *heading, const struct case_files *files,
                      size_t most_rows)
{
    if (files->count)
        add_heading(out, heading);
    for (size_t i = 0; i < files->count; i++) {
        const struct case_file *file = &files->items[i];
        struct styled_line line = {0};
        size_t length = 0;
        char *bytes = file->path ? file_read(file->path, MOST_FILE_BYTES, &length) : NULL;
        char *note = message(file->path ? "case.file" : "case.validated", "count",
                             MESSAGE_NUMBER(length), "path", file->path, NULL);
        styled_line_addf(&line, ROLE_STRONG, "%*s%s", INDENT, "", file->name);
        styled_line_addf(&line, ROLE_FAINT, "  %s", note);
        styled_wrap(out, WRAP_WORDS, NULL, NULL, &line);
        if (bytes && compare_is_text(bytes, length))
            add_file_start(out, bytes, most_rows);
        free(note);
        free(bytes);
    }
}

static void add_expected(struct styled *out, const struct test_case *test,
                         const struct capture *expected, size_t most_rows)
{
    const struct value_type *real = value_type_find("double");
    bool has_heading = false;
    for (const struct datum *datum = test->data; datum < test->data + test->datum_count; datum++) {
        const void *values = capture_expected_values(expected, datum->name);
        if (!values && !datum->is_validated)
            continue;
        if (!has_heading)
            add_heading(out, "case.expected");
        has_heading = true;
        const char *note = datum->unordered ? "case.any-order" : NULL;
        add_declaration(out, datum, values ? note : "case.validated");
        if (values)
            add_values(out, datum, values, most_rows);
    }
    add_files(out, "case.expected-files", &test->expected_files, most_rows);
    if (test->printed_among) {
        add_heading(out,
                    test->printed_unordered ? "case.prints-among-any-order" : "case.prints-among");
        add_lines(out, test->printed_among);
    }
    if (test->printed) {
        add_heading(out, test->printed_unordered ? "case.prints-any-order" : "case.prints");
        add_lines(out, test->printed);
    }
    if (test->tolerance.absolute > 0 || test->tolerance.relative > 0)
        styled_say(out, INDENT, ROLE_FAINT,
                   message("case.tolerance", "absolute",
                           value_to_text(real, test->tolerance.absolute).digits, "relative",
                           value_to_text(real, test->tolerance.relative).digits, NULL));
}

void case_view_add(struct styled *out, const struct test_case *test, const struct capture *expected,
                   size_t most_rows)
{
    styled_gap(out);
    styled_say(out, 0, ROLE_HEADING, message("debug.trace.case", "name", test->name, NULL));
    add_heading(out, "case.runs");
    for (size_t i = 0; i < test->step_count; i++)
        add_step(out, test, &test->steps[i]);
    add_inputs(out, test, most_rows);
    add_files(out, "case.files", &test->files, most_rows);
    add_expected(out, test, expected, most_rows);
}
