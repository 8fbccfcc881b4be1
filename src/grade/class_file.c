/* An answer names its inputs by their place in its submission's list, and its job by the key under
 * which the result is stored. That key stays valid when the cases or cutor change. */
#include "src/grade/class_file.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/table.h"
#include "checker/base/text.h"
#include "src/grade/record.h"
#include "src/grade/store.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLASS_NAME "class.json"

enum { CLASS_FORMAT = 1, LARGEST_JSON = 1 << 30 };

static void add_text(cJSON *json, const char *key, const char *text)
{
    if (text)
        json_add_text(json, key, text);
}

static cJSON *append_object(cJSON *array)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToArray(array, json);
    return json;
}

static void save_input(cJSON *json, const struct input *input)
{
    add_text(json, "path", input->path);
    add_text(json, "name", input->name);
    add_text(json, "attempt", input->attempt);
    add_text(json, "reason", input->reason);
    add_text(json, "detail", input->detail);
    add_text(json, "sha256", input->hash.hex);
    json_add_integer(json, "type", input->type);
    json_add_integer(json, "fate", input->fate);
    cJSON_AddBoolToObject(json, "late", input->is_marked_late);
}

static void add_place(cJSON *json, const char *key, const struct submission *submission,
                      const struct input *input)
{
    for (size_t i = 0; i < submission->input_count; i++) {
        if (submission->inputs[i] == input)
            json_add_integer(json, key, (int64_t)i);
    }
}

static void save_answer(cJSON *json, const struct submission *submission,
                        const struct answer *answer)
{
    add_place(json, "input", submission, answer->input);
    add_place(json, "unused_include", submission, answer->unused_include);
    add_place(json, "other_work", submission, answer->other_work);
    add_text(json, "doubt", answer->doubt);
    cJSON_AddBoolToObject(json, "is_starter", answer->is_starter);
    cJSON_AddBoolToObject(json, "has_no_work", answer->has_no_work);
    cJSON_AddBoolToObject(json, "other_work_is_later", answer->other_work_is_later);
    if (!answer->job)
        return;
    add_text(json, "job", answer->job->key.hex);
    cJSON *parts = cJSON_AddArrayToObject(json, "parts");
    for (size_t i = 0; i < answer->part_count; i++) {
        cJSON *part = append_object(parts);
        add_text(part, "name", answer->parts[i].name);
        add_place(part, "input", submission, answer->parts[i].input);
    }
    cJSON *files = cJSON_AddArrayToObject(json, "files");
    for (size_t i = 0; i < answer->job->file_count; i++) {
        cJSON *file = append_object(files);
        add_text(file, "name", answer->job->files[i].name);
        add_text(file, "sha256", answer->job->files[i].input->hash.hex);
    }
}

static void save_submission(cJSON *json, const struct submission *submission, size_t lesson_count)
{
    json_add_integer(json, "platform", submission->platform);
    add_text(json, "key", submission->key);
    add_text(json, "name", submission->name);
    add_text(json, "title_and_username", submission->title_and_username);
    add_text(json, "handed_in", submission->handed_in);
    add_text(json, "team", submission->team);
    add_text(json, "return_path", submission->return_path);
    cJSON_AddBoolToObject(json, "late", submission->late);
    json_add_integer(json, "days_late", submission->days_late);
    cJSON *inputs = cJSON_AddArrayToObject(json, "inputs");
    for (size_t i = 0; i < submission->input_count; i++)
        save_input(append_object(inputs), submission->inputs[i]);
    cJSON *answers = cJSON_AddArrayToObject(json, "answers");
    for (size_t i = 0; i < lesson_count; i++)
        save_answer(append_object(answers), submission, &submission->answers[i]);
}

static void save_students(cJSON *submissions, const struct grading *grading)
{
    struct table lists = {0}; /* from a submission to its list of students */
    for (size_t i = 0; i < grading->student_count; i++) {
        const struct student *student = &grading->students[i];
        uint64_t *list = table_slot(&lists, (uintptr_t)student->submission);
        if (!*list) {
            cJSON *submission = append_object(submissions);
            save_submission(submission, student->submission, grading->options->lesson_count);
            *list = (uintptr_t)cJSON_AddArrayToObject(submission, "students");
        }
        cJSON *json = append_object((cJSON *)(uintptr_t)*list);
        add_text(json, "id", student->id);
        add_text(json, "name", student->name);
        add_text(json, "key", student->key);
        add_text(json, "email", student->email);
    }
    table_done(&lists);
}

char *class_file_save(const struct grading *grading)
{
    const struct grade_options *options = grading->options;
    cJSON *json = cJSON_CreateObject();
    json_add_integer(json, "format", CLASS_FORMAT);
    cJSON *lessons = cJSON_AddArrayToObject(json, "lessons");
    for (size_t i = 0; i < options->lesson_count; i++) {
        cJSON *lesson = append_object(lessons);
        add_text(lesson, "id", options->lessons[i]->id);
        cJSON_AddNumberToObject(lesson, "max_points", record_max_points(options->lessons[i]));
    }
    save_students(cJSON_AddArrayToObject(json, "submissions"), grading);
    cJSON *strays = cJSON_AddArrayToObject(json, "strays");
    for (size_t i = 0; i < grading->input_count; i++) {
        if (!grading->inputs[i].name && grading->inputs[i].type != INPUT_FOLDER)
            save_input(append_object(strays), &grading->inputs[i]);
    }
    char *text = cJSON_PrintUnformatted(json);
    if (!text)
        alloc_fail();
    char *error = store_write(grading->work, CLASS_NAME, text, strlen(text));
    free(text);
    cJSON_Delete(json);
    return error;
}

static const char *load_text(struct arena *arena, const cJSON *json, const char *key,
                             const char *fallback)
{
    const char *text = json_string(json, key, NULL);
    return text ? arena_strdup(arena, text) : fallback;
}

static struct hash_name load_hash(const cJSON *json, const char *key)
{
    struct hash_name hash = {0};
    snprintf(hash.hex, sizeof(hash.hex), "%s", json_string(json, key, ""));
    return hash;
}

static struct input load_input(struct arena *arena, const cJSON *json)
{
    return (struct input){.path = load_text(arena, json, "path", ""),
                          .name = load_text(arena, json, "name", NULL),
                          .attempt = load_text(arena, json, "attempt", ""),
                          .reason = load_text(arena, json, "reason", "input.no-student"),
                          .detail = load_text(arena, json, "detail", NULL),
                          .hash = load_hash(json, "sha256"),
                          .type = (enum input_type)json_integer(json, "type", INPUT_FILE),
                          .fate = (enum fate)json_integer(json, "fate", FATE_UNMATCHED),
                          .is_marked_late = json_bool(json, "late", false)};
}

static struct input *load_place(const cJSON *json, const char *key,
                                const struct submission *submission)
{
    size_t place = (size_t)json_integer(json, key, -1);
    return place < submission->input_count ? submission->inputs[place] : NULL;
}

static const struct job *load_job(struct arena *arena, const cJSON *json,
                                  const struct lesson *lesson)
{
    const cJSON *files = json_get(json, "files"), *file = NULL;
    size_t count = (size_t)cJSON_GetArraySize(files);
    if (!count)
        return NULL;
    struct job *job = arena_alloc(arena, 1, sizeof(*job));
    *job = (struct job){.key = load_hash(json, "job"),
                        .lesson = lesson,
                        .files = arena_alloc(arena, count, sizeof(struct staged_file))};
    cJSON_ArrayForEach (file, files) {
        struct input input = load_input(arena, file);
        job->files[job->file_count++] = (struct staged_file){
            .name = input.name, .input = arena_copy(arena, &input, 1, sizeof(input))};
    }
    return job;
}

static struct answer load_answer(struct arena *arena, const cJSON *json,
                                 const struct submission *submission, const struct lesson *lesson)
{
    const cJSON *list = json_get(json, "parts"), *part = NULL;
    size_t count = 0;
    struct staged_file *parts =
        arena_alloc(arena, (size_t)cJSON_GetArraySize(list) + 1, sizeof(*parts));
    cJSON_ArrayForEach (part, list)
        parts[count++] = (struct staged_file){load_text(arena, part, "name", ""),
                                              load_place(part, "input", submission)};
    return (struct answer){.input = load_place(json, "input", submission),
                           .parts = parts,
                           .part_count = count,
                           .unused_include = load_place(json, "unused_include", submission),
                           .other_work = load_place(json, "other_work", submission),
                           .doubt = load_text(arena, json, "doubt", NULL),
                           .is_starter = json_bool(json, "is_starter", false),
                           .has_no_work = json_bool(json, "has_no_work", false),
                           .other_work_is_later = json_bool(json, "other_work_is_later", false),
                           .job = load_job(arena, json, lesson)};
}

static const struct submission *load_submission(struct grading *grading, const cJSON *json)
{
    const struct grade_options *options = grading->options;
    struct arena *arena = &grading->arena;
    struct submission *submission = arena_alloc(arena, 1, sizeof(*submission));
    const cJSON *item = NULL;
    *submission = (struct submission){
        .platform = (enum platform)json_integer(json, "platform", PLATFORM_FOLDER),
        .key = load_text(arena, json, "key", ""),
        .name = load_text(arena, json, "name", ""),
        .title_and_username = load_text(arena, json, "title_and_username", NULL),
        .handed_in = load_text(arena, json, "handed_in", NULL),
        .team = load_text(arena, json, "team", NULL),
        .return_path = load_text(arena, json, "return_path", NULL),
        .late = json_bool(json, "late", false),
        .days_late = (unsigned)json_integer(json, "days_late", 0),
        .is_kept = true,
        .answers = arena_alloc(arena, options->lesson_count, sizeof(struct answer))};
    cJSON_ArrayForEach (item, json_get(json, "inputs")) {
        struct input input = load_input(arena, item);
        *APPEND(submission->inputs, submission->input_count) =
            arena_copy(arena, &input, 1, sizeof(input));
    }
    for (size_t i = 0; i < options->lesson_count; i++)
        submission->answers[i] =
            load_answer(arena, cJSON_GetArrayItem(json_get(json, "answers"), (int)i), submission,
                        options->lessons[i]);
    *APPEND(grading->submissions, grading->submission_count) = submission;
    return submission;
}

static void load_class(struct grading *grading, const cJSON *json, struct graded_class *class)
{
    struct arena *arena = &grading->arena;
    const cJSON *item = NULL, *student = NULL;
    cJSON_ArrayForEach (item, json_get(json, "submissions")) {
        const struct submission *submission = load_submission(grading, item);
        cJSON_ArrayForEach (student, json_get(item, "students"))
            *APPEND(class->students, class->student_count) =
                (struct student){.id = load_text(arena, student, "id", ""),
                                 .name = load_text(arena, student, "name", ""),
                                 .key = load_text(arena, student, "key", ""),
                                 .email = load_text(arena, student, "email", ""),
                                 .submission = submission};
    }
    cJSON_ArrayForEach (item, json_get(json, "strays"))
        *APPEND(class->strays, class->stray_count) = load_input(arena, item);
}

/* Old points beside new ones make sense only for the same lessons, with the same maximum. */
static char *check_lessons(const struct grade_options *options, const cJSON *lessons)
{
    struct text named = {0};
    const cJSON *lesson = NULL;
    bool is_same = (size_t)cJSON_GetArraySize(lessons) == options->lesson_count;
    size_t i = 0;
    cJSON_ArrayForEach (lesson, lessons) {
        text_addf(&named, "%s--lesson %s", i ? " " : "", json_string(lesson, "id", ""));
        is_same = is_same && strcmp(json_string(lesson, "id", ""), options->lessons[i]->id) == 0 &&
                  fabs(cJSON_GetNumberValue(json_get(lesson, "max_points")) -
                       record_max_points(options->lessons[i])) < 1e-9;
        i++;
    }
    char *error = is_same ? NULL
                          : message("student.other-lessons", "out", options->out, "options",
                                    text_string(&named), NULL);
    text_done(&named);
    return error;
}

char *class_file_load(struct grading *grading, struct graded_class *class)
{
    const struct grade_options *options = grading->options;
    char *path = path_join(grading->work, CLASS_NAME);
    char *grades = path_join(options->out, "grades.json");
    cJSON *json = json_read_file(path, LARGEST_JSON);
    char *error = NULL;
    *class = (struct graded_class){0};
    if (json_integer(json, "format", 0) == CLASS_FORMAT)
        error = check_lessons(options, json_get(json, "lessons"));
    else if (file_exists(path) || file_exists(grades))
        error = message("student.no-class", "out", options->out, NULL);
    if (!error)
        load_class(grading, json, class);
    cJSON_Delete(json);
    free(grades);
    free(path);
    return error;
}
