/* Only text from a kernel or from one of the student's files is ever taken out of a line. So a
 * driver that prints "NOT " and then "PASSED" has never printed the line "PASSED". */
#include "checker/judge/printers.h"

#include "checker/base/alloc.h"
#include "checker/runtime/standin/wire.h"

#include <stdlib.h>
#include <string.h>

struct separation {
    struct text lines;
    struct text line;       /* as it is printed */
    struct text staff_part; /* of that line */
    struct text staff_line; /* since the staff's last line end, over any lines of the answer's */
};

static bool is_students_file(const struct check *check, const char *file)
{
    if (strcmp(file, WIRE_UNKNOWN_PRINTER) == 0)
        return false;
    const struct handout *handout = &check->request->handout;
    char *name = program_files_name(&check->simulated.files, file);
    bool is_students = !name;
    if (name && handout->folder) {
        struct source_map files = {0};
        source_map_add(&files, handout->answers[0], "");
        for (const char *const *other = handout->files; *other; other++)
            source_map_add(&files, *other, "");
        const struct mapped_source *found = source_map_find(&files, name);
        is_students = !found || words_has(handout->answers, found->name);
        source_map_done(&files);
    }
    free(name);
    return is_students;
}

static void add_line(struct separation *separation, const struct text *line)
{
    text_add_bytes(&separation->lines, text_string(line), line->length);
    text_add_char(&separation->lines, '\n');
}

static void end_line(struct separation *separation, bool by_student)
{
    size_t part = separation->staff_part.length;
    add_line(separation, &separation->line);
    if (part && part < separation->line.length)
        add_line(separation, &separation->staff_part);
    if (!by_student && separation->staff_line.length > part)
        add_line(separation, &separation->staff_line);
    if (!by_student)
        text_done(&separation->staff_line);
    text_done(&separation->staff_part);
    text_done(&separation->line);
}

static void add_byte(struct separation *separation, const char *byte, bool by_student)
{
    if (*byte == '\n') {
        end_line(separation, by_student);
        return;
    }
    text_add_bytes(&separation->line, byte, 1);
    if (!by_student) {
        text_add_bytes(&separation->staff_part, byte, 1);
        text_add_bytes(&separation->staff_line, byte, 1);
    }
}

struct text printers_separate(const struct check *check, const struct text *marked)
{
    struct separation separation = {0};
    char *file = xstrdup(WIRE_UNKNOWN_PRINTER);
    bool file_is_students = false, by_student = false;
    const char *end = text_string(marked) + marked->length;
    for (const char *at = text_string(marked); at < end; at++) {
        if (*at == WIRE_PRINT_BEGIN) {
            size_t length = strcspn(++at, (const char[]){WIRE_PRINT_TEXT, '\0'});
            if (length && (length != strlen(file) || memcmp(at, file, length) != 0)) {
                free(file);
                file = xstrndup(at, length);
                file_is_students = is_students_file(check, file);
            }
            by_student = file_is_students;
            at += length - (at + length == end);
        } else if (*at == WIRE_PRINT_KERNEL || *at == WIRE_PRINT_END) {
            by_student = *at == WIRE_PRINT_KERNEL;
        } else {
            add_byte(&separation, at, by_student);
        }
    }
    end_line(&separation, false);
    free(file);
    return separation.lines;
}
