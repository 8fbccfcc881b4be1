/* The solution runs twice. The first run has all the files that it could want, and shows which it
 * reads. The second has only those, as a student's program will, and shows what stays the same. */
#include "src/author/recorder.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/cases.h"
#include "checker/judge/compare_files.h"
#include "src/author/answers.h"
#include "src/author/binary_type.h"
#include "src/author/json_layout.h"
#include "src/author/new_case.h"
#include "src/author/observe.h"
#include "src/author/steady_lines.h"
#include "src/author/tree.h"
#include "src/author/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN_LINES = 6 };

/* Right answers add their floats in different orders. */
#define RELATIVE_TOLERANCE 1e-4
#define LEAST_TOLERANCE 1e-5

/* The recording of one case. */
struct take {
    struct recorder *recorder;
    cJSON *json;
    struct observed_case task;
    struct source_map inputs;
    struct observation first, second;
    char *data, *subfolder; /* kernels/ID/data, and the name in it for this case's new files */
    unsigned decimals;      /* the most that a number in its expected text has */
    struct words binary_names;
    const char *binary_type; /* of all those files, or NULL */
    bool is_changed;
};

static void note(struct take *take, char *text)
{
    words_take(&take->recorder->notes, xasprintf("  %s", text));
    free(text);
}

static void note_lines(struct take *take, const char *key, const struct words *lines)
{
    if (lines->count)
        note(take, message(key, NULL));
    for (size_t i = 0; i < lines->count && i < MOST_SHOWN_LINES; i++)
        note(take, xasprintf("  | %s", lines->items[i]));
    if (lines->count > MOST_SHOWN_LINES)
        note(take, message("record.more-lines", "count",
                           MESSAGE_NUMBER(lines->count - MOST_SHOWN_LINES), NULL));
}

static void set_member(struct take *take, const char *key, cJSON *value)
{
    if (!cJSON_ReplaceItemInObjectCaseSensitive(take->json, key, value))
        cJSON_AddItemToObject(take->json, key, value);
    take->is_changed = true;
}

/* The case with only what says how it runs. NULL if that is not valid. */
static const struct case_set *parse_bare_case(const cJSON *json, struct arena *arena)
{
    static const char *const keys[] = {"name",  "data",     "run",
                                       "allow", "shortage", "max_instructions"};
    struct reader reader = {.arena = arena, .root = cJSON_CreateObject()};
    for (size_t i = 0; i < COUNT(keys); i++) {
        if (json_get(json, keys[i]))
            cJSON_AddItemToObject(reader.root, keys[i],
                                  cJSON_Duplicate(json_get(json, keys[i]), true));
    }
    const struct case_set *set = case_set_parse_one(&reader, reader.root);
    cJSON_Delete(reader.root);
    return set;
}

static char *run_solution(struct take *take, const struct source_map *files,
                          const struct words *folders, struct observation *seen,
                          const char *failure)
{
    char *error = observe(&take->task, take->task.lesson->solution_path, files, folders, seen);
    if (error || seen->report.verdict == VERDICT_PASS)
        return error;
    take->recorder->failure = seen->report;
    seen->report = (struct report){0};
    bool compiles = take->recorder->failure.ran_sim;
    return message(compiles ? failure : "record.solution-refused", "case",
                   json_string(take->json, "name", ""), NULL);
}

static char *run_all(struct take *take, const struct offer *offer, struct observation *starter)
{
    char *error =
        run_solution(take, &offer->files, &offer->folders, &take->first, "record.solution-fails");
    struct words folders = {0};
    for (size_t i = 0; i < offer->files.count; i++) {
        const struct mapped_source *file = &offer->files.items[i];
        if (json_get(take->json, "files") || words_has(words_list(&take->first.read), file->name))
            source_map_add(&take->inputs, file->name, file->path);
    }
    for (size_t i = 0; i < take->first.written.count; i++)
        words_take(&folders, path_folder(take->first.written.items[i]));
    if (!error && (take->inputs.count > MOST_CASE_FILES || folders.count > MOST_CASE_FILES))
        error = message("record.too-many-files", "limit", MESSAGE_NUMBER(MOST_CASE_FILES), NULL);
    if (!error)
        error =
            run_solution(take, &take->inputs, &folders, &take->second, "record.second-run-fails");
    if (!error)
        error =
            observe(&take->task, take->task.lesson->starter_path, &take->inputs, &folders, starter);
    words_done(&folders);
    return error;
}

/* A folder of the case's own, which holds nothing yet. */
static char *choose_subfolder(const struct take *take)
{
    const char *name = json_string(take->json, "name", "");
    name = reader_is_plain_name(name) ? name : "case";
    for (unsigned number = 1;; number++) {
        char *chosen = number == 1 ? xstrdup(name) : xasprintf("%s.%u", name, number);
        char *path = path_join(take->data, chosen);
        bool is_taken = file_exists(path);
        free(path);
        if (!is_taken)
            return chosen;
        free(chosen);
    }
}

/* Copies a file into the lesson's data, and adds it to the `files` or `expect_files` given. */
static char *keep_file(const struct take *take, cJSON *files, const char *kind, const char *name,
                       const char *from)
{
    char *kept = xasprintf("%s/%s/%s", take->subfolder, kind, name);
    char *path = path_join(take->data, kept);
    char *error = tree_copy_file(from, path);
    json_add_text(files, name, kept);
    free(path);
    free(kept);
    return error;
}

static char *record_inputs(struct take *take)
{
    if (json_get(take->json, "files") || !take->inputs.count)
        return NULL;
    cJSON *files = cJSON_CreateObject();
    char *error = NULL;
    set_member(take, "files", files);
    for (size_t i = 0; !error && i < take->inputs.count; i++)
        error =
            keep_file(take, files, "in", take->inputs.items[i].name, take->inputs.items[i].path);
    note(take, tree_say_names("record.reads", &take->first.read));
    return error;
}

static void count_decimals(struct take *take, const char *text)
{
    unsigned decimals = steady_lines_decimals(text);
    take->decimals = decimals > take->decimals ? decimals : take->decimals;
}

static void see_binary_file(struct take *take, const char *name, const char *type)
{
    bool is_same = type && take->binary_type && strcmp(type, take->binary_type) == 0;
    take->binary_type = is_same || !take->binary_names.count ? type : NULL;
    words_add(&take->binary_names, name);
}

static void record_binary_type(struct take *take)
{
    if (take->binary_type)
        set_member(take, "binary_type", cJSON_CreateString(take->binary_type));
    for (size_t i = 0; i < take->binary_names.count; i++)
        note(take, message(take->binary_type ? "record.binary-numbers" : "record.binary-output",
                           "name", take->binary_names.items[i], "type", take->binary_type, NULL));
}

/* Whether every right answer will write this file too. */
static bool is_steady_file(struct take *take, const char *name)
{
    size_t length = 0;
    char *path = path_join(take->first.folder, name), *again = path_join(take->second.folder, name);
    char *bytes = file_read(path, MOST_FILE_BYTES, &length);
    bool is_text = bytes && compare_is_text(bytes, length);
    bool is_steady =
        bytes && file_holds(again, bytes, length) && !(is_text && steady_lines_has_timing(bytes));
    if (is_steady && is_text)
        count_decimals(take, bytes);
    else if (is_steady)
        see_binary_file(take, name, binary_type_of(bytes, length));
    free(bytes);
    free(again);
    free(path);
    return is_steady;
}

static char *record_outputs(struct take *take)
{
    cJSON *files = cJSON_CreateObject();
    struct words kept = {0}, varying = {0};
    char *error = NULL;
    for (size_t i = 0; !error && i < take->first.written.count; i++) {
        const char *name = take->first.written.items[i];
        char *path = path_join(take->first.folder, name);
        bool is_steady = is_steady_file(take, name);
        words_add(is_steady ? &kept : &varying, name);
        error = is_steady ? keep_file(take, files, "out", name, path) : NULL;
        free(path);
    }
    if (kept.count) {
        set_member(take, "expect_files", files);
        note(take, tree_say_names("record.writes", &kept));
    } else {
        cJSON_Delete(files);
    }
    record_binary_type(take);
    if (varying.count)
        note(take, tree_say_names("record.files-vary", &varying));
    words_done(&varying);
    words_done(&kept);
    return error;
}

static char *renew_output(struct take *take, const cJSON *entry)
{
    size_t length = 0;
    char *from = path_join(take->first.folder, entry->string);
    char *path = path_join(take->data, entry->valuestring);
    char *bytes = file_read(from, MOST_FILE_BYTES, &length), *error = NULL;
    if (!bytes) {
        error = message("record.not-written", "name", entry->string, "case",
                        json_string(take->json, "name", ""), NULL);
    } else if (!file_exists(path) ||
               (take->recorder->overwrites && !file_holds(path, bytes, length))) {
        error = tree_write_file(path, bytes, length);
        note(take, message("record.writes", "names", entry->string, NULL));
    }
    free(bytes);
    free(path);
    free(from);
    return error;
}

static bool names_data_file(const cJSON *entry)
{
    return cJSON_IsString(entry) && strcmp(entry->string, "comment") != 0 &&
           strcmp(entry->valuestring, "validator") != 0;
}

static void record_lines(struct take *take, const struct observation *starter)
{
    struct words kept = {0}, left_out = {0};
    steady_lines_choose(take->task.lesson,
                        (struct printed_runs){text_string(&take->first.printed),
                                              text_string(&take->second.printed),
                                              text_string(&starter->printed)},
                        &kept, &left_out);
    if (kept.count)
        set_member(take, "stdout_has", cJSON_CreateStringArray(words_list(&kept), (int)kept.count));
    for (size_t i = 0; i < kept.count; i++)
        count_decimals(take, kept.items[i]);
    note_lines(take, "record.prints", &kept);
    note_lines(take, "record.lines-left-out", &left_out);
    words_done(&left_out);
    words_done(&kept);
}

/* A sum that is rounded the other way is off by one in the last printed digit. */
static void record_tolerance(struct take *take)
{
    if (!(take->decimals || take->binary_type) || json_get(take->json, "tolerance"))
        return;
    double rounding = take->decimals ? 1.5 * pow(10, -(double)take->decimals) : 0;
    char *absolute = xasprintf("%g", fmax(LEAST_TOLERANCE, rounding));
    char *relative = xasprintf("%g", RELATIVE_TOLERANCE);
    cJSON *tolerance = cJSON_CreateObject();
    cJSON_AddNumberToObject(tolerance, "absolute", strtod(absolute, NULL));
    cJSON_AddNumberToObject(tolerance, "relative", RELATIVE_TOLERANCE);
    set_member(take, "tolerance", tolerance);
    note(take, message("case.tolerance", "absolute", absolute, "relative", relative, NULL));
    free(relative);
    free(absolute);
}

static bool expects_nothing(const cJSON *json)
{
    return !json_get(json, "expect") && !json_get(json, "expect_files") &&
           !json_get(json, "stdout") && !json_get(json, "stdout_has");
}

/* Without the rule, an answer that does the work in a loop on the host would pass. It is kept only
 * if the solution meets it in this case. */
static char *record_need_of_kernel(struct take *take)
{
    struct recorder *recorder = take->recorder;
    if (!take->first.report.launches.count || json_get(take->json, "require") ||
        expects_nothing(take->json))
        return NULL;
    if (!trial_needs_kernel(recorder->judge, recorder->course_folder, recorder->lesson->id,
                            json_string(take->json, "name", ""), recorder->cancel))
        return NULL;
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(take->json, "require"), "needs_kernel");
    note(take, message("record.needs-kernel", NULL));
    return json_layout_write(recorder->lesson->path, recorder->root);
}

static char *write_down(struct take *take, const struct observation *starter)
{
    bool is_new = expects_nothing(take->json);
    char *error = record_inputs(take);
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_get(take->json, "expect_files")) {
        if (!error && names_data_file(entry))
            error = renew_output(take, entry);
    }
    if (!error && is_new)
        error = record_outputs(take);
    if (is_new || (take->recorder->overwrites && json_get(take->json, "stdout_has")))
        record_lines(take, starter);
    if (is_new)
        record_tolerance(take);
    if (expects_nothing(take->json))
        note(take, message("record.only-status", NULL));
    if (!error && take->is_changed)
        error = json_layout_write(take->task.lesson->path, take->recorder->root);
    return !error && is_new ? record_need_of_kernel(take) : error;
}

/* A case that names its files gets just those. */
static char *complete_offer(const struct take *take, struct offer *offer)
{
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_get(take->json, "expect_files"))
        words_take(&offer->folders, path_folder(entry->string));
    cJSON_ArrayForEach (entry, json_get(take->json, "files")) {
        char *path = path_join(take->data, cJSON_IsString(entry) ? entry->valuestring : "");
        if (strcmp(entry->string, "comment") != 0)
            source_map_add(&offer->files, entry->string, path);
        free(path);
    }
    return json_get(take->json, "files") ? NULL : offer_handout(offer, take->task.lesson);
}

static char *record_case(struct recorder *recorder, cJSON *json, struct offer *offer)
{
    struct arena arena = {0};
    struct observation starter = {0};
    struct take take = {.recorder = recorder,
                        .json = json,
                        .task = {recorder->judge, recorder->lesson, parse_bare_case(json, &arena),
                                 recorder->cancel},
                        .data = path_join(recorder->lesson->kernels_path, "data")};
    take.subfolder = choose_subfolder(&take);
    char *error = take.task.only_case
                      ? complete_offer(&take, offer)
                      : message("record.not-loaded", "id", recorder->lesson->id, NULL);
    if (!error)
        error = run_all(&take, offer, &starter);
    if (!error) {
        words_take(&recorder->notes,
                   message("record.case", "case", json_string(json, "name", ""), NULL));
        error = write_down(&take, &starter);
    }
    observation_done(&starter);
    observation_done(&take.first);
    observation_done(&take.second);
    source_map_done(&take.inputs);
    words_done(&take.binary_names);
    free(take.subfolder);
    free(take.data);
    arena_done(&arena);
    return error;
}

char *recorder_open(struct recorder *recorder, const char *course_folder, const char *id)
{
    recorder->course_folder = course_folder;
    recorder->lesson = lesson_load_to_record(course_folder, id, &recorder->problems);
    recorder->root =
        recorder->lesson ? json_read_file(recorder->lesson->path, READER_FILE_LIMIT) : NULL;
    recorder->cases =
        cJSON_GetObjectItemCaseSensitive(json_get(recorder->root, "exercise"), "cases");
    if (!recorder->lesson || !recorder->cases)
        return message("record.not-loaded", "id", id, NULL);
    recorder->judge = judge_new();
    char *place = answer_solution_place(recorder->lesson);
    char *error =
        recorder->lesson->solution_path ? NULL : message("author.no-solution", "file", place, NULL);
    free(place);
    return error;
}

char *recorder_add_case(struct recorder *recorder, const struct shell_command *command, bool hidden)
{
    int index = cJSON_GetArraySize(recorder->cases);
    if (index == MOST_CASES)
        return message("cases.case-count", "limit", MESSAGE_NUMBER(MOST_CASES), NULL);
    struct offer offer = {0};
    char *error = new_case_add(recorder->cases, recorder->lesson, command, hidden, &offer);
    if (!error)
        error = record_case(recorder, cJSON_GetArrayItem(recorder->cases, index), &offer);
    if (!error)
        error = json_layout_write(recorder->lesson->path, recorder->root);
    offer_done(&offer);
    return error;
}

static bool lacks_expected_file(const struct test_case *test)
{
    for (size_t i = 0; i < test->expected_files.count; i++) {
        const char *path = test->expected_files.items[i].path;
        if (path && !file_exists(path))
            return true;
    }
    return false;
}

char *recorder_complete(struct recorder *recorder)
{
    const struct case_set *set = recorder->lesson->cases;
    char *error = NULL;
    for (size_t i = 0; !error && i < set->count; i++) {
        const struct test_case *test = &set->cases[i];
        cJSON *json = cJSON_GetArrayItem(recorder->cases, (int)i);
        struct offer offer = {0};
        if (lacks_expected_file(test) ||
            ((test->step_kinds & STEP_MAIN) && (recorder->overwrites || expects_nothing(json))))
            error = record_case(recorder, json, &offer);
        offer_done(&offer);
    }
    return error;
}

void recorder_done(struct recorder *recorder)
{
    words_done(&recorder->notes);
    report_done(&recorder->failure);
    problem_list_done(&recorder->problems);
    lesson_free(recorder->lesson);
    cJSON_Delete(recorder->root);
    judge_free(recorder->judge);
}
