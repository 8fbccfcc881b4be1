/* A visible case as JSON. It has the form of a lesson's case, with every value written out. */
#include "src/view/case_json.h"

#include "checker/base/json.h"
#include "checker/judge/data.h"

static cJSON *values_to_json(const struct datum *datum, const void *values)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < datum->count; i++)
        cJSON_AddItemToArray(list, value_to_json(datum->type, value_get(datum->type, values, i)));
    return list;
}

static void add_datum(cJSON *data, const struct datum *datum, const struct image *image)
{
    cJSON *json = cJSON_AddObjectToObject(data, datum->name);
    json_add_text(json, "type", datum->type->name);
    if (datum->place == PLACE_SCALAR)
        cJSON_AddItemToObject(json, "scalar",
                              value_to_json(datum->type, value_get(datum->type, datum->values, 0)));
    else if (datum->source == SOURCE_UNWRITTEN)
        json_add_integer(json, "count", (int64_t)datum->count);
    else
        cJSON_AddItemToObject(json, "values", values_to_json(datum, image->bytes));
    if (datum->columns)
        json_add_integer(json, "columns", (int64_t)datum->columns);
    if (datum->place == PLACE_HOST || datum->place == PLACE_SYMBOL)
        cJSON_AddTrueToObject(json, datum->place == PLACE_HOST ? "host" : "symbol");
}

static void add_extent(cJSON *json, const char *key, const uint32_t extent[3])
{
    cJSON *list = cJSON_AddArrayToObject(json, key);
    for (int axis = 0; axis < 3; axis++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(extent[axis]));
}

static cJSON *step_to_json(const struct test_case *test, const struct step *step)
{
    cJSON *json = cJSON_CreateObject();
    if (step->kind == STEP_MAIN) {
        cJSON *words = cJSON_AddArrayToObject(json, "main");
        for (size_t i = 0; step->words && step->words[i]; i++)
            cJSON_AddItemToArray(words, cJSON_CreateString(step->words[i]));
        if (step->input)
            json_add_text(json, "stdin", step->input);
        return json;
    }
    json_add_text(json, step->kind == STEP_LAUNCH ? "launch" : "call", step->name);
    if (step->kind == STEP_LAUNCH) {
        add_extent(json, "grid", step->grid);
        add_extent(json, "block", step->block);
        json_add_integer(json, "shared_bytes", step->shared_bytes);
    }
    cJSON *arguments = cJSON_AddArrayToObject(json, "args");
    for (size_t i = 0; i < step->argument_count; i++)
        cJSON_AddItemToArray(arguments, cJSON_CreateString(test->data[step->arguments[i]].name));
    return json;
}

/* A file is given by the path of the course's copy. */
static void add_files(cJSON *json, const char *key, const struct case_files *files)
{
    cJSON *paths = files->count ? cJSON_AddObjectToObject(json, key) : NULL;
    for (size_t i = 0; i < files->count; i++) {
        const struct case_file *file = &files->items[i];
        json_add_text(paths, file->name, file->path ? file->path : "validator");
    }
}

cJSON *case_to_json(const struct test_case *test, const struct capture *expected)
{
    struct image images[MOST_DATA] = {0};
    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "name", test->name);
    cJSON *data = cJSON_AddObjectToObject(json, "data");
    cJSON *steps = cJSON_AddArrayToObject(json, "run");
    cJSON *expect = cJSON_AddObjectToObject(json, "expect");
    cJSON *unordered = test->printed_unordered ? cJSON_CreateTrue() : cJSON_CreateArray();

    data_make(test, 0, images);
    for (size_t i = 0; i < test->datum_count; i++) {
        const struct datum *datum = &test->data[i];
        const void *values = capture_expected_values(expected, datum->name);
        add_datum(data, datum, &images[i]);
        if (values)
            cJSON_AddItemToObject(expect, datum->name, values_to_json(datum, values));
        if (datum->is_validated)
            json_add_text(expect, datum->name, "validator");
        if (values && datum->unordered && cJSON_IsArray(unordered))
            cJSON_AddItemToArray(unordered, cJSON_CreateString(datum->name));
    }
    data_done(images);
    for (size_t i = 0; i < test->step_count; i++)
        cJSON_AddItemToArray(steps, step_to_json(test, &test->steps[i]));
    if (test->printed)
        json_add_text(json, "stdout", test->printed);
    if (test->printed_among)
        json_add_text(json, "stdout_has", test->printed_among);
    add_files(json, "files", &test->files);
    add_files(json, "expect_files", &test->expected_files);
    cJSON_AddItemToObject(json, "unordered", unordered);
    cJSON *tolerance = cJSON_AddObjectToObject(json, "tolerance");
    cJSON_AddNumberToObject(tolerance, "absolute", test->tolerance.absolute);
    cJSON_AddNumberToObject(tolerance, "relative", test->tolerance.relative);
    return json;
}
