/* Canvas and Moodle find the student by the start of a name as it was in their download. The other
 * platforms take no zip, and get the names of feedback/. The files are read back from there, so
 * that an instructor's edits go along. */
#include "src/grade/feedback_zip.h"

#include "checker/base/alloc.h"
#include "checker/toolchain/scratch.h"
#include "src/grade/feedback.h"
#include "src/grade/store.h"
#include "src/grade/zip.h"

#include <stdlib.h>
#include <string.h>

#define ZIP_NAME "feedback.zip"

/* The entries are all dated 1 January 2020, so that the same feedback gives the same zip. */
enum { ENTRY_TIME = 1577880000 };

/* Canvas knows only the files of the latest submission, so a graded file is the safest. */
static const struct input *choose_input(const struct submission *submission)
{
    const struct input *chosen = NULL;
    for (size_t i = 0; i < submission->input_count; i++) {
        const struct input *input = submission->inputs[i];
        if (*input->name &&
            (!chosen || (input->fate == FATE_GRADED && chosen->fate != FATE_GRADED)))
            chosen = input;
    }
    return chosen;
}

/* What the platform put before the student's own name for the file, and then ours. */
static char *make_return_path(const struct input *input)
{
    const char *end = input->path + strlen(input->path) - strlen(input->name), *start = end - 1;
    while (start > input->path && start[-1] != '/')
        start--;
    return xasprintf("%.*sfeedback.txt", (int)(end - start), start);
}

void feedback_zip_name_entries(struct grading *grading)
{
    for (size_t i = 0; i < grading->submission_count; i++) {
        struct submission *submission = grading->submissions[i];
        const struct input *input = choose_input(submission);
        if (!input ||
            (submission->platform != PLATFORM_CANVAS && submission->platform != PLATFORM_MOODLE))
            continue;
        char *path = make_return_path(input);
        submission->return_path = arena_strdup(&grading->arena, path);
        free(path);
    }
}

static void add_student(struct zip *zip, const char *out, const struct student *student)
{
    const char *return_path = student->submission->return_path;
    char *name = xasprintf(FEEDBACK_TEXT_PATH, student->file_stem);
    size_t length = 0;
    char *text = scratch_read(out, name, &length);
    if (text)
        zip_add(zip, return_path ? return_path : path_name(name), text, length);
    else if (!zip->error)
        zip->error = store_cannot_write(name);
    free(text);
    free(name);
}

char *feedback_zip_write(const struct grading *grading, struct outputs *outputs)
{
    struct zip zip;
    zip_open(&zip, ZIP_NAME, ENTRY_TIME);
    for (size_t i = 0; i < grading->student_count; i++)
        add_student(&zip, outputs->folder, &grading->students[i]);
    zip_close(&zip);
    if (!zip.error)
        zip.error = outputs_write(outputs, ZIP_NAME, zip.bytes.data, zip.bytes.length);
    text_done(&zip.bytes);
    return zip.error;
}
