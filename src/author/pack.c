/* Copies only what a lesson needs to run, so that a stray file cannot give an answer away. */
#include "src/author/pack.h"

#include "checker/base/alloc.h"
#include "checker/base/c_includes.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/judge/cases.h"
#include "checker/reader/reader.h"
#include "src/author/answers.h"
#include "src/author/tree.h"
#include "src/course/prose.h"
#include "src/course/sheet.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const course_parts[] = {"lessons", "exercises", "kernels"};

struct packer {
    const struct course *course;
    const char *folder;
    size_t hidden_cases;
    char *error; /* the first; after it nothing more is written */
};

static void fail(struct packer *packer, const char *key, const char *path)
{
    if (!packer->error)
        packer->error = message(key, "file", path, "name", path, "reason", strerror(errno), NULL);
}

/* Where a file of the course goes. The caller frees it. */
static char *packed_path(const struct packer *packer, const char *original)
{
    return xasprintf("%s%s", packer->folder, original + strlen(packer->course->folder));
}

static void put(struct packer *packer, const char *original, const char *bytes, size_t length)
{
    char *path = packed_path(packer, original), *folder = path_folder(path);
    if (!packer->error && !(folder_make(folder) && file_write(path, bytes, length)))
        fail(packer, "author.not-written", path);
    free(folder);
    free(path);
}

/* Deletes `json`. */
static void put_json(struct packer *packer, const char *original, cJSON *json)
{
    cJSON_DeleteItemFromObjectCaseSensitive(json, "$schema");
    char *text = json_print(json);
    put(packer, original, text, strlen(text));
    free(text);
    cJSON_Delete(json);
}

static bool lies_in_a_part(const struct course *course, const char *real_folder)
{
    char *inner = xasprintf("%s/", real_folder);
    bool found = false;
    for (size_t i = 0; i < COUNT(course_parts); i++) {
        char *part = xasprintf("%s/%s/", course->folder, course_parts[i]);
        found |= strncmp(inner, part, strlen(part)) == 0;
        free(part);
    }
    free(inner);
    return found;
}

/* The path of what a file in `folder` includes, if that is in the course; else NULL. */
static char *find_included(const struct packer *packer, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    if (reader_is_plain_name(name))
        return path;
    char *parent = path_folder(path), *real = *name == '/' ? NULL : realpath(parent, NULL);
    char *found = real && lies_in_a_part(packer->course, real) && !folder_exists(path)
                      ? path_join(real, path_name(path))
                      : NULL;
    free(real);
    free(parent);
    free(path);
    return found;
}

/* Whether it is an answer's file, or lies in a folder of answer files. */
static bool is_answer(const struct packer *packer, const char *path)
{
    const char *in_course = path + strlen(packer->course->folder);
    return answer_kind_of(path_name(path)) != ANSWER_NONE ||
           fnmatch("/kernels/*/@(solution|also-*|wrong-*)/*", in_course, FNM_EXTMATCH) == 0;
}

static void copy_source(struct packer *packer, const char *path);

static void copy_included(struct packer *packer, const char *path, const char *text)
{
    char *folder = path_folder(path);
    struct words names = c_includes_quoted(text);
    for (size_t i = 0; !packer->error && i < names.count; i++) {
        const char *name = names.items[i];
        char *included = find_included(packer, folder, name);
        if (included && is_answer(packer, included))
            fail(packer, "author.secret-needed", name);
        else if (included)
            copy_source(packer, included);
        free(included);
    }
    words_done(&names);
    free(folder);
}

/* With the files of the course that it includes. One that is absent may be the toolkit's. */
static void copy_source(struct packer *packer, const char *path)
{
    char *copy = packed_path(packer, path);
    bool is_copied = file_exists(copy);
    free(copy);
    if (is_copied)
        return;
    size_t length = 0;
    char *bytes = file_read(path, LESSON_SOURCE_LIMIT, &length);
    if (!bytes) {
        if (errno != ENOENT)
            fail(packer, "workspace.unreadable", path);
        return;
    }
    char *text = utf8_from_file(bytes, length, NULL);
    put(packer, path, bytes, length);
    copy_included(packer, path, text);
    free(text);
    free(bytes);
}

static void copy_kernel(struct packer *packer, const struct lesson *lesson, const char *name)
{
    char *path = path_join(lesson->kernels_path, name);
    copy_source(packer, path);
    free(path);
}

static void drop_comments(cJSON *node)
{
    for (cJSON *child = node->child, *next; child; child = next) {
        next = child->next;
        /* In `data` and `expect`, a buffer may be called "comment". */
        bool names_buffers = node->string && (strcmp(node->string, "data") == 0 ||
                                              strcmp(node->string, "expect") == 0);
        bool is_remark = cJSON_IsString(child);
        if (child->string && strcmp(child->string, "comment") == 0 && (is_remark || !names_buffers))
            cJSON_Delete(cJSON_DetachItemViaPointer(node, child));
        else
            drop_comments(child);
    }
}

/* Their number stays, so that a pass can say that they remain. */
static void drop_hidden_cases(struct packer *packer, cJSON *exercise, cJSON *cases)
{
    int64_t dropped = 0, earlier = json_integer(exercise, "hidden_cases", 0);
    for (cJSON *item = cases->child, *next; item; item = next) {
        next = item->next;
        if (json_bool(item, "hidden", false)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(cases, item));
            dropped++;
        }
    }
    packer->hidden_cases += (size_t)dropped;
    cJSON_DeleteItemFromObjectCaseSensitive(exercise, "hidden_cases");
    if (earlier + dropped)
        json_add_integer(exercise, "hidden_cases", earlier + dropped);
}

static void copy_whole(struct packer *packer, const char *path)
{
    char *copy = packed_path(packer, path);
    if (!packer->error)
        packer->error = tree_copy_file(path, copy);
    free(copy);
}

static void copy_case_files(struct packer *packer, const struct case_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].path)
            copy_whole(packer, files->items[i].path);
    }
}

static void copy_what_visible_cases_need(struct packer *packer, const struct lesson *lesson)
{
    const struct case_set *set = lesson->cases;
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        if (test->hidden)
            continue;
        copy_case_files(packer, &test->files);
        copy_case_files(packer, &test->expected_files);
        if (test->needs_reference || test->needs_validator)
            copy_source(packer, lesson->reference_path);
    }
}

static void copy_starter(struct packer *packer, const struct lesson *lesson)
{
    const struct handout *handout = &lesson->handout;
    if (!handout->folder)
        copy_source(packer, lesson->starter_path);
    for (const char *const *name = handout->files; name && *name; name++) {
        char *path = path_join(handout->folder, *name);
        copy_whole(packer, path);
        free(path);
    }
}

static void pack_lesson(struct packer *packer, const struct lesson *lesson)
{
    cJSON *root = json_read_file(lesson->path, READER_FILE_LIMIT);
    cJSON *exercise = cJSON_GetObjectItemCaseSensitive(root, "exercise");
    cJSON *cases = cJSON_GetObjectItemCaseSensitive(exercise, "cases");
    if (!cases) {
        fail(packer, "workspace.unreadable", lesson->path);
        cJSON_Delete(root);
        return;
    }
    drop_comments(root);
    drop_hidden_cases(packer, exercise, cases);
    copy_what_visible_cases_need(packer, lesson);
    if (case_set_is_timed(lesson->cases))
        copy_kernel(packer, lesson, JUDGE_NAIVE_FILE);
    if (case_set_needs_baseline(lesson->cases))
        copy_kernel(packer, lesson, JUDGE_BASELINE_FILE);
    for (size_t i = 0; i < lesson->card_count; i++)
        if (lesson->cards[i].demo)
            copy_source(packer, lesson->cards[i].demo->source_path);
    copy_starter(packer, lesson);
    put_json(packer, lesson->path, root);
}

/* The id is written out, so that a student's workspace does not depend on the folder's name. */
static void pack_outline(struct packer *packer)
{
    char *path = path_join(packer->course->folder, "lessons/course.json");
    cJSON *root = json_read_file(path, READER_FILE_LIMIT);
    if (!root) {
        root = cJSON_CreateObject();
        json_add_integer(root, "format", 1);
    }
    if (!json_get(root, "id") && reader_is_plain_name(packer->course->id))
        json_add_text(root, "id", packer->course->id);
    cJSON_DeleteItemFromObjectCaseSensitive(root, "packed");
    cJSON_AddTrueToObject(root, "packed");
    put_json(packer, path, root);
    free(path);
}

/* Against the packed lessons, which leaves out the names of hidden cases. */
static void pack_language(struct packer *packer, struct course *packed, const char *language)
{
    struct sheet_list sheets = sheet_list_of(packed, language);
    for (size_t i = 0; i < sheets.count; i++) {
        char *original = prose_translation_path(packer->course, language, sheets.items[i].name);
        if (!sheet_copy(&sheets.items[i], original))
            fail(packer, "author.not-written", sheets.items[i].path);
        free(original);
    }
    sheet_list_done(&sheets);
}

static void pack_translations(struct packer *packer)
{
    struct course *packed =
        packer->error ? NULL : course_load_untranslated(packer->folder, &packer->error);
    struct words languages = course_languages(packer->course);
    for (size_t i = 0; packed && i < languages.count; i++)
        pack_language(packer, packed, languages.items[i]);
    words_done(&languages);
    course_free(packed);
}

static bool is_part_of(const struct course *course, const char *folder)
{
    char *real = realpath(folder, NULL);
    bool is_part = real && (strcmp(real, course->folder) == 0 || lies_in_a_part(course, real));
    free(real);
    return is_part;
}

/* What a kill during the first write leaves does not count. */
static bool is_empty(const char *folder)
{
    char **names = folder_list(folder);
    bool empty = names != NULL;
    for (char **name = names; empty && *name; name++) {
        char *path = path_join(folder, *name);
        empty = file_is_temporary(path) || (strcmp(*name, "lessons") == 0 && is_empty(path));
        free(path);
    }
    folder_list_free(names);
    return empty;
}

static bool is_empty_or_packed(const char *folder)
{
    char *path = path_join(folder, "lessons/course.json");
    cJSON *outline = json_read_file(path, READER_FILE_LIMIT);
    bool usable = is_empty(folder) || json_bool(outline, "packed", false);
    cJSON_Delete(outline);
    free(path);
    return usable;
}

static char *clear_the_way(const struct course *course, const char *folder)
{
    bool existed = folder_exists(folder);
    if (!folder_make(folder))
        return message("author.not-written", "file", folder, "reason", strerror(errno), NULL);
    if (is_part_of(course, folder)) {
        if (!existed)
            remove(folder);
        return message("author.pack-into-course", "folder", folder, NULL);
    }
    if (!is_empty_or_packed(folder))
        return message("author.pack-in-the-way", "folder", folder, NULL);
    char *error = NULL;
    for (size_t i = COUNT(course_parts); i-- && !error;) {
        char *part = path_join(folder, course_parts[i]);
        if (file_exists(part) && !folder_remove(part))
            error = message("author.not-written", "file", part, "reason", strerror(errno), NULL);
        free(part);
    }
    return error;
}

char *pack_course(const struct course *course, const char *folder, size_t *hidden_cases)
{
    struct packer packer = {course, folder, 0, clear_the_way(course, folder)};
    pack_outline(&packer);
    for (size_t i = 0; i < course->lesson_count; i++)
        pack_lesson(&packer, course->lessons[i]);
    pack_translations(&packer);
    *hidden_cases = packer.hidden_cases;
    return packer.error;
}
