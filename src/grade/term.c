/* An option changes the rules of the lessons that its run grades, or that it names. So grading one
 * lesson never changes the rules of another. */
#include "src/grade/term.h"

#include "checker/base/alloc.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "src/grade/adjustments.h"
#include "src/grade/gradebook_cell.h"
#include "src/grade/moment.h"
#include "src/grade/store.h"
#include "src/grade/student_id.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TERM_NAME "term.json"

enum { TERM_FORMAT = 1, LARGEST_JSON = 1 << 28 };

static bool is_none(const char *value)
{
    return strcasecmp(value, "none") == 0;
}

/* penalty = number ["%"] ["/day"] */
static bool read_penalty(const char *text, struct penalty *penalty)
{
    size_t length = strcspn(text, "%/");
    const char *rest = text + length + (text[length] == '%');
    char *digits = xstrndup(text, length);
    *penalty = (struct penalty){.is_daily = strcasecmp(rest, "/day") == 0};
    bool is_number = gradebook_cell_number(digits, &penalty->percent);
    free(digits);
    return is_number && (!*rest || penalty->is_daily) && penalty->percent >= 0 &&
           penalty->percent <= 100;
}

/* The value of an option is VALUE or LESSON=VALUE. */
static const char *value_of(const char *option)
{
    return strchr(option, '=') ? strchr(option, '=') + 1 : option;
}

static const struct lesson *lesson_of(const struct course *course, const char *option)
{
    char *id = xstrndup(option, strcspn(option, "="));
    const struct lesson *lesson = value_of(option) == option ? NULL : course_find(course, id);
    free(id);
    return lesson;
}

static char *check_values(const struct course *course, const char *const *options, bool are_times)
{
    for (; *options; options++) {
        const char *value = value_of(*options);
        if (value != *options && !lesson_of(course, *options))
            return message("term.option-lesson", "text", *options, NULL);
        if (is_none(value))
            continue;
        if (are_times && !moment_read_due(value, NULL, &(time_t){0}))
            return message("term.bad-time", "text", value, NULL);
        if (!are_times && !read_penalty(value, &(struct penalty){0}))
            return message("term.bad-penalty", "text", value, NULL);
    }
    return NULL;
}

/* Takes `value`. NULL removes the member. */
static void set_member(cJSON *object, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (value)
        cJSON_AddItemToObject(object, key, value);
}

static void set_text(cJSON *object, const char *key, const char *text)
{
    set_member(object, key, text && !is_none(text) ? cJSON_CreateString(text) : NULL);
}

/* Adds an empty one if there is none. */
static cJSON *object_in(cJSON *object, const char *key)
{
    if (!cJSON_IsObject(json_get(object, key)))
        set_member(object, key, cJSON_CreateObject());
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

char *term_read_options(struct grading *grading)
{
    const struct grade_options *options = grading->options;
    char *error = check_values(options->course, options->due, true);
    if (!error)
        error = check_values(options->course, options->late_penalty, false);
    if (!*options->adjust)
        return error;
    grading->given_adjustments = cJSON_CreateObject();
    cJSON *rows = cJSON_AddArrayToObject(grading->given_adjustments, "rows");
    cJSON *files = cJSON_AddObjectToObject(grading->given_adjustments, "files");
    for (const char *const *path = options->adjust; !error && *path; path++) {
        struct hash_name hash = {0};
        if (is_none(*path))
            continue;
        char *absolute = path_absolute(*path);
        if (!json_get(files, absolute)) {
            error = adjustments_read(*path, options->course, rows, &hash);
            set_text(files, absolute, hash.hex);
        }
        free(absolute);
    }
    return error;
}

static bool is_graded(const struct grading *grading, const char *id)
{
    for (size_t i = 0; i < grading->options->lesson_count; i++) {
        if (strcmp(grading->options->lessons[i]->id, id) == 0)
            return true;
    }
    return false;
}

/* The last value that names the lesson, else the last that names none, else NULL. */
static const char *value_for(const struct grading *grading, const char *const *options,
                             const struct lesson *lesson)
{
    const char *own = NULL, *common = NULL;
    for (; *options; options++) {
        const struct lesson *named = lesson_of(grading->options->course, *options);
        if (!named && (!lesson || is_graded(grading, lesson->id)))
            common = *options;
        else if (named && named == lesson)
            own = value_of(*options);
    }
    return own ? own : common;
}

/* The zone is kept with the due date, so that a regrade on another machine gives the same grades.
 */
static void take_rules(cJSON *term, const struct grading *grading, const struct lesson *lesson)
{
    const char *due = value_for(grading, grading->options->due, lesson);
    const char *penalty = value_for(grading, grading->options->late_penalty, lesson);
    cJSON *lessons = object_in(term, "lessons");
    if (!due && !penalty && !is_graded(grading, lesson->id))
        return;
    if (!penalty && !json_get(lessons, lesson->id))
        penalty = json_string(term, "penalty", NULL);
    cJSON *rules = object_in(lessons, lesson->id);
    if (penalty)
        set_text(rules, "penalty", penalty);
    if (!due)
        return;
    char *zone = is_none(due) ? NULL : moment_local_zone();
    set_text(rules, "due", due);
    set_text(rules, "zone", zone);
    free(zone);
}

static bool has_same(const cJSON *row, const cJSON *other, const char *key)
{
    return strcasecmp(json_string(row, key, ""), json_string(other, key, "")) == 0;
}

/* NULL when the row names nobody in this class. */
static const struct student *student_of(const struct grading *grading, const cJSON *row)
{
    struct student_list found;
    free(student_id_find(grading, json_string(row, "id", ""), &found));
    const struct student *student = found.count ? found.items[0] : NULL;
    free(found.items);
    return student;
}

/* A new file replaces the old rows of the lessons that are graded or that it names. With --student,
 * it replaces only the rows of those students, and of those whom it names. */
static bool is_replaced(const struct grading *grading, const cJSON *old, const cJSON *rows)
{
    bool is_alone = *grading->options->students != NULL;
    const struct student *student = is_alone ? student_of(grading, old) : NULL;
    bool is_spared = is_alone && (!student || student->submission->is_kept);
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        if (has_same(row, old, "lesson") &&
            (!is_spared || (student && student_of(grading, row) == student)))
            return true;
    }
    return !is_spared && is_graded(grading, json_string(old, "lesson", ""));
}

static bool has_successor(const cJSON *old, const cJSON *rows)
{
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        if (has_same(row, old, "id") && has_same(row, old, "lesson"))
            return true;
    }
    return false;
}

static void take_adjustments(cJSON *term, const struct grading *grading, struct notices *notices)
{
    const cJSON *rows = json_get(grading->given_adjustments, "rows"), *row = NULL;
    cJSON *all = cJSON_CreateArray();
    cJSON_ArrayForEach (row, json_get(term, "adjustments")) {
        if (!is_replaced(grading, row, rows))
            cJSON_AddItemToArray(all, cJSON_Duplicate(row, true));
        else if (!has_successor(row, rows))
            notices_add(notices, "term.dropped",
                        message("summary.entry", "name", json_string(row, "id", ""), "text",
                                json_string(row, "lesson", ""), NULL));
    }
    cJSON_ArrayForEach (row, rows)
        cJSON_AddItemToArray(all, cJSON_Duplicate(row, true));
    set_member(term, "adjustments", all);
    set_member(term, "files", cJSON_Duplicate(json_get(grading->given_adjustments, "files"), true));
}

static void name_changed_files(const cJSON *term, struct notices *notices)
{
    const cJSON *files = json_get(term, "files"), *file = NULL;
    cJSON_ArrayForEach (file, files) {
        struct stat status;
        struct hash_name hash;
        if (cJSON_IsObject(files) && stat(file->string, &status) == 0 && S_ISREG(status.st_mode) &&
            hash_of_file(file->string, &hash) &&
            strcmp(hash.hex, json_string(files, file->string, "")) != 0)
            notices_add(notices, "term.file-changed", xstrdup(file->string));
    }
}

static struct hash_name hash_submission(const struct submission *submission)
{
    struct hash hash = {0};
    hash_add(&hash, submission->key);
    for (size_t i = 0; i < submission->input_count; i++)
        hash_add(&hash, submission->inputs[i]->hash.hex);
    return hash_name(&hash);
}

/* Only Moodle's worksheet says what is late, and a regrade may come without it. */
static void recall_worksheet(cJSON *term, struct grading *grading, struct submission *submission)
{
    cJSON *all = object_in(term, "worksheet");
    struct hash_name key = hash_submission(submission);
    const cJSON *known = json_get(all, key.hex);
    if (submission->is_in_worksheet) {
        cJSON *marks = object_in(all, key.hex);
        set_member(marks, "late", cJSON_CreateBool(submission->late));
        set_member(marks, "days", cJSON_CreateNumber(submission->days_late));
        set_text(marks, "handed_in", submission->handed_in);
        set_text(marks, "team", submission->team);
    } else if (known) {
        const char *handed_in = json_string(known, "handed_in", NULL);
        const char *team = json_string(known, "team", NULL);
        submission->team = team ? arena_strdup(&grading->arena, team) : NULL;
        submission->late = json_bool(known, "late", false);
        submission->days_late = (unsigned)json_integer(known, "days", 0);
        submission->handed_in = handed_in ? arena_strdup(&grading->arena, handed_in) : NULL;
    }
}

static cJSON *read_file(const struct grading *grading, char **error)
{
    char *path = path_join(grading->work, TERM_NAME);
    bool exists = file_exists(path) && !grading->options->results;
    cJSON *term = exists ? json_read_file(path, LARGEST_JSON) : cJSON_CreateObject();
    if (!exists)
        json_add_integer(term, "format", TERM_FORMAT);
    int64_t format = json_integer(term, "format", 0);
    if (format != TERM_FORMAT) {
        *error = message(format > TERM_FORMAT ? "outputs.newer-ledger" : "term.damaged", "path",
                         path, NULL);
        cJSON_Delete(term);
        term = NULL;
    }
    free(path);
    return term;
}

cJSON *term_load(struct grading *grading, struct notices *notices, char **error)
{
    const struct grade_options *options = grading->options;
    cJSON *term = read_file(grading, error);
    if (!term)
        return NULL;
    for (size_t i = 0; i < options->course->lesson_count; i++)
        take_rules(term, grading, options->course->lessons[i]);
    if (value_for(grading, options->late_penalty, NULL))
        set_text(term, "penalty", value_for(grading, options->late_penalty, NULL));
    if (grading->given_adjustments)
        take_adjustments(term, grading, notices);
    else
        name_changed_files(term, notices);
    for (size_t i = 0; i < grading->submission_count; i++) {
        if (grading->submissions[i]->platform == PLATFORM_MOODLE)
            recall_worksheet(term, grading, grading->submissions[i]);
    }
    return term;
}

char *term_save(const struct grading *grading, const cJSON *term)
{
    if (grading->options->results)
        return NULL;
    char *text = json_print(term);
    char *error = store_write(grading->work, TERM_NAME, text, strlen(text));
    free(text);
    return error;
}

struct lesson_rules term_rules(const cJSON *term, const struct lesson *lesson)
{
    const cJSON *json = json_get(json_get(term, "lessons"), lesson->id);
    struct lesson_rules rules = {.due = json_string(json, "due", NULL),
                                 .zone = json_string(json, "zone", NULL)};
    read_penalty(json_string(json, "penalty", "0"), &rules.penalty);
    return rules;
}
