/* The download may hold the whole class or only the named students. Either way, the rest of the
 * run sees a whole class, and writes every output as usual. */
#include "src/grade/one_student.h"

#include "checker/base/alloc.h"
#include "checker/base/table.h"
#include "src/grade/class_file.h"
#include "src/grade/intake.h"
#include "src/grade/roster.h"
#include "src/grade/student_id.h"

#include <stdlib.h>
#include <string.h>

static uint64_t key_of(const struct student *student)
{
    return table_key_of(student->id, strlen(student->id), 0);
}

/* A team is regraded together, whichever member is named. */
static char *keep_named_students(struct grading *grading)
{
    struct table chosen = {0};
    char *error = NULL;
    for (const char *const *id = grading->options->students; !error && *id; id++) {
        struct student_list found;
        error = student_id_find(grading, *id, &found);
        if (found.count)
            *table_slot(&chosen, (uintptr_t)found.items[0]->submission) = 1;
        free(found.items);
    }
    size_t count = 0;
    for (size_t i = 0; i < grading->student_count; i++) {
        if (table_get(&chosen, (uintptr_t)grading->students[i].submission))
            grading->students[count++] = grading->students[i];
    }
    grading->student_count = count;
    table_done(&chosen);
    return error;
}

/* A corrected file in a folder named after the student knows nothing of the platform. It takes the
 * place of the old files, and keeps their row in the gradebook and their lateness. */
static void take_identity(struct grading *grading, struct student *student,
                          const struct student *old)
{
    struct submission *submission = NULL;
    const char *attempt = "";
    for (size_t i = 0; i < grading->submission_count; i++) {
        if (grading->submissions[i] == student->submission)
            submission = grading->submissions[i];
    }
    if (!submission || submission->platform != PLATFORM_FOLDER)
        return;
    struct submission files = *submission;
    *submission = *old->submission;
    submission->inputs = files.inputs;
    submission->input_count = files.input_count;
    submission->answers = files.answers;
    submission->is_kept = false;
    for (size_t i = 0; i < old->submission->input_count; i++) {
        const struct input *input = old->submission->inputs[i];
        if (input->fate == FATE_GRADED && strcmp(input->attempt, attempt) > 0)
            attempt = input->attempt;
    }
    for (size_t i = 0; i < submission->input_count; i++) {
        submission->inputs[i]->attempt = attempt;
        submission->inputs[i]->is_marked_late = submission->late;
    }
    *student = *old;
    student->submission = submission;
}

static void add_classmates(struct grading *grading, const struct graded_class *class)
{
    struct table named = {0}; /* from an id to the student's number, from 1 */
    for (size_t i = 0; i < grading->student_count; i++)
        *table_slot(&named, key_of(&grading->students[i])) = i + 1;
    for (size_t i = 0; i < class->student_count; i++) {
        uint64_t number = table_get(&named, key_of(&class->students[i]));
        if (number)
            take_identity(grading, &grading->students[number - 1], &class->students[i]);
        else
            *APPEND(grading->students, grading->student_count) = class->students[i];
    }
    table_done(&named);
}

/* Drops the submissions that have no student any more, and lists the inputs of the others. */
static void keep_their_files(struct grading *grading, const struct graded_class *class)
{
    struct table used = {0};
    size_t count = 0;
    grading->download = grading->inputs;
    grading->inputs = class->strays;
    grading->input_count = class->stray_count;
    for (size_t i = 0; i < grading->student_count; i++)
        *table_slot(&used, (uintptr_t)grading->students[i].submission) = 1;
    for (size_t i = 0; i < grading->submission_count; i++) {
        struct submission *submission = grading->submissions[i];
        if (!table_get(&used, (uintptr_t)submission)) {
            free(submission->inputs);
            continue;
        }
        grading->submissions[count++] = submission;
        for (size_t j = 0; j < submission->input_count; j++)
            *APPEND(grading->inputs, grading->input_count) = *submission->inputs[j];
    }
    grading->submission_count = count;
    intake_sort(grading);
    table_done(&used);
}

char *one_student_join_class(struct grading *grading)
{
    struct graded_class class;
    char *error = keep_named_students(grading);
    if (!error)
        error = class_file_load(grading, &class);
    if (error)
        return error;
    add_classmates(grading, &class);
    keep_their_files(grading, &class);
    roster_order(grading);
    free(class.students);
    return NULL;
}
