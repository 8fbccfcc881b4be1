/* What is recorded also goes into every job's key, so a change in it has the job judged again. */
#include "src/grade/record.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/places.h"
#include "checker/judge/cases.h"
#include "checker/judge/reference.h"
#include "checker/toolchain/scratch.h"
#include "src/course/handout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

double record_max_points(const struct lesson *lesson)
{
    double points = 0;
    for (size_t i = 0; i < lesson->cases->count; i++)
        points += lesson->cases->cases[i].points;
    return points;
}

static struct hash_name hash_file(const char *folder, const char *name)
{
    size_t length = 0;
    char *bytes = scratch_read(folder, name, &length);
    struct hash_name hash = hash_of(bytes ? bytes : "", length);
    free(bytes);
    return hash;
}

static void hash_json(struct hash *hash, const cJSON *json)
{
    char *text = json ? json_print(json) : xstrdup("");
    hash_add(hash, text);
    free(text);
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp((*(const cJSON *const *)left)->string, (*(const cJSON *const *)right)->string);
}

/* Takes the members of each object by name, so that a formatter that sorts keys changes nothing. */
static void hash_sorted(struct hash *hash, const cJSON *json)
{
    bool is_object = cJSON_IsObject(json);
    if (!is_object && !(cJSON_IsArray(json) && cJSON_IsObject(json->child))) {
        hash_json(hash, json);
        return;
    }
    const cJSON **members = NULL;
    size_t count = 0;
    for (const cJSON *member = json->child; member; member = member->next)
        *APPEND(members, count) = member;
    if (is_object && members)
        qsort(members, count, sizeof(*members), compare_keys);
    hash_add(hash, "{");
    for (size_t i = 0; i < count; i++) {
        hash_add(hash, is_object ? members[i]->string : "");
        hash_sorted(hash, members[i]);
    }
    hash_add(hash, "}");
    free(members);
}

/* Where the reference gets its data in the order of their keys, that order decides the grade. */
static void hash_key_order(struct hash *hash, const struct toolchain *toolchain,
                           const struct lesson *lesson)
{
    const struct case_set *set = lesson->cases;
    struct words parameters = {0};
    /* If it does not compile, judging says so. */
    if (reference_is_called(set))
        free(reference_parameters(toolchain, lesson->reference_path, "reference", NULL,
                                  &parameters));
    for (const struct test_case *test = set->cases; test < set->cases + set->count; test++) {
        if (!reference_depends_on_order(&parameters, test))
            continue;
        for (size_t i = 0; i < test->datum_count; i++)
            hash_add_bytes(hash, &(uint8_t){(uint8_t)test->data[i].written_at}, 1);
    }
    words_done(&parameters);
}

static void hash_case_files(struct hash *hash, const struct case_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        struct hash_name name;
        if (files->items[i].path && hash_of_file(files->items[i].path, &name))
            hash_add(hash, name.hex);
    }
}

/* The staff's files are part of every program, and a starter stands in for a missing file. */
static void hash_handout(struct hash *hash, const struct handout *handout)
{
    for (const char *const *name = handout->files; name && *name; name++) {
        hash_add(hash, *name);
        hash_add(hash, hash_file(handout->folder, *name).hex);
    }
    for (const char *const *name = handout->answers; name && *name; name++)
        hash_add(hash, *name);
}

/* Prose decides nothing, so correcting it costs no second judging. */
static struct hash hash_lesson(const struct toolchain *toolchain, const struct lesson *lesson)
{
    struct hash hash = {0};
    size_t length = 0;
    char *bytes = scratch_read("", lesson->path, &length);
    cJSON *json = bytes ? json_parse(bytes, length, NULL) : NULL;
    hash_sorted(&hash, json_get(json_get(json, "exercise"), "cases"));
    hash_sorted(&hash, json_get(json_get(json, "exercise"), "require"));
    if (lesson->cases->rubric.kinds)
        hash_sorted(&hash, json_get(json_get(json, "exercise"), "deductions"));
    for (size_t i = 0; i < lesson->cases->count; i++) {
        hash_case_files(&hash, &lesson->cases->cases[i].files);
        hash_case_files(&hash, &lesson->cases->cases[i].expected_files);
    }
    if (json_get(json_get(json, "exercise"), "flags"))
        hash_sorted(&hash, json_get(json_get(json, "exercise"), "flags"));
    hash_handout(&hash, &lesson->handout);
    hash_key_order(&hash, toolchain, lesson);
    char **names = folder_list(lesson->kernels_path);
    for (char **name = names; name && *name; name++) {
        if (path_has_suffix(*name, ".c") || path_has_suffix(*name, ".h"))
            hash_add(&hash, hash_file(lesson->kernels_path, *name).hex);
    }
    folder_list_free(names);
    cJSON_Delete(json);
    free(bytes);
    return hash;
}

/* A stored result holds them as they were translated. */
static void hash_case_names(struct hash *hash, const struct case_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        hash_add(hash, set->cases[i].name);
}

/* The cases' instruction budgets grow with what it needs. */
static void hash_solution(struct hash *hash, const struct lesson *lesson)
{
    struct source_map files = handout_solution_files(lesson);
    for (size_t i = 0; i < files.count; i++)
        hash_add(hash, hash_file("", files.items[i].path).hex);
    source_map_done(&files);
    char **names = folder_list(lesson->kernels_path);
    for (char **name = names; name && *name; name++) {
        if (path_has_suffix(*name, ".cuh") || path_has_suffix(*name, ".hpp"))
            hash_add(hash, hash_file(lesson->kernels_path, *name).hex);
    }
    folder_list_free(names);
}

static void add_seeds(cJSON *seeds, const struct test_case *test)
{
    for (const struct datum *datum = test->data; datum < test->data + test->datum_count; datum++) {
        if (datum->source != SOURCE_RANDOM)
            continue;
        cJSON *entry = cJSON_CreateObject();
        char *digits = xasprintf("%" PRIu64, datum->seed);
        json_add_text(entry, "case", test->name);
        json_add_text(entry, "data", datum->name);
        json_add_text(entry, "seed", digits);
        cJSON_AddItemToArray(seeds, entry);
        free(digits);
    }
}

static cJSON *describe_lesson(const struct toolchain *toolchain, const struct lesson *lesson)
{
    struct hash hash = hash_lesson(toolchain, lesson);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "max_points", record_max_points(lesson));
    json_add_text(json, "cases_hash", hash_name(&hash).hex);
    cJSON *seeds = cJSON_AddArrayToObject(json, "seeds");
    for (size_t i = 0; i < lesson->cases->count; i++)
        add_seeds(seeds, &lesson->cases->cases[i]);
    return json;
}

void record_make(struct grading *grading, const struct toolchain *toolchain)
{
    static const char *const backends[] = {
        [BACKEND_AUTO] = "auto", [BACKEND_SIM] = "sim", [BACKEND_GPU] = "gpu"};
    const struct grade_options *options = grading->options;
    char *program = place_of_program();
    cJSON *record = grading->record = cJSON_CreateObject();
    json_add_integer(record, "format", GRADE_FORMAT);
    cJSON *versions = cJSON_AddObjectToObject(record, "versions");
    json_add_text(versions, "cutor", options->version);
    json_add_text(versions, "cutor_sha256", hash_file("", program).hex);
    json_add_text(versions, "nvcc", toolchain->version);
    json_add_text(versions, "toolchain",
                  options->toolchain_id ? options->toolchain_id : toolchain->identity);
    json_add_text(record, "backend", backends[options->backend]);
    cJSON_AddBoolToObject(record, "sandbox", options->sandboxed);
    struct hash common = {0};
    hash_json(&common, record);

    json_add_text(record, "course", options->course->id);
    cJSON *lessons = cJSON_AddObjectToObject(record, "lessons");
    grading->lesson_keys = arena_alloc(&grading->arena, options->lesson_count, sizeof(common));
    for (size_t i = 0; i < options->lesson_count; i++) {
        cJSON *lesson = describe_lesson(toolchain, options->lessons[i]);
        cJSON_AddItemToObject(lessons, options->lessons[i]->id, lesson);
        grading->lesson_keys[i] = common;
        hash_json(&grading->lesson_keys[i], lesson);
        hash_case_names(&grading->lesson_keys[i], options->lessons[i]->cases);
        hash_solution(&grading->lesson_keys[i], options->lessons[i]);
    }
    free(program);
}
