/* Works out the formulas in the cases, and hands the result to the ordinary parser. */
#include "checker/judge/timing/plan.h"

#include "checker/base/message.h"
#include "checker/base/words.h"
#include "checker/judge/parse_data.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char size_name[] = "size";

/* factor: "size" | digits. NAN when there is neither. */
static double read_factor(const char **at, double size)
{
    double value = NAN;
    *at += strspn(*at, " ");
    if (strncmp(*at, size_name, strlen(size_name)) == 0) {
        value = size;
        *at += strlen(size_name);
    } else if (isdigit((unsigned char)**at)) {
        for (value = 0; isdigit((unsigned char)**at); ++*at)
            value = value * 10 + (**at - '0');
    }
    *at += strspn(*at, " ");
    return value;
}

/* formula: factor (("*" | "/") factor)*. Division rounds up, as for a grid. */
static double work_out(const char *formula, double size)
{
    double value = read_factor(&formula, size);
    while (*formula == '*' || *formula == '/') {
        bool divides = *formula++ == '/';
        double factor = read_factor(&formula, size);
        value = divides ? ceil(value / factor) : value * factor;
    }
    return *formula ? NAN : value;
}

static bool takes_formula(const char *key)
{
    return key &&
           (strcmp(key, "count") == 0 || strcmp(key, "scalar") == 0 || strcmp(key, "grid") == 0);
}

static void fill_in(struct reader *reader, cJSON *parent, double size)
{
    for (cJSON *node = parent->child; node; node = node->next) {
        const char *formula = cJSON_GetStringValue(node);
        fill_in(reader, node, size);
        if (!formula || !strstr(formula, size_name) ||
            !takes_formula(cJSON_IsArray(parent) ? parent->string : node->string))
            continue;
        double value = work_out(formula, size);
        if (!isfinite(value))
            reader_error(reader, node, message("timing.bad-formula", NULL));
        /* In place, to keep its key. The string goes with the node. */
        node->type = cJSON_Number;
        cJSON_SetNumberHelper(node, isfinite(value) ? value : 1);
    }
}

/* What the stopwatch cannot do. It makes all data on the device, and has no reference.c. */
static void refuse_untimable(struct reader *reader, const cJSON *json)
{
    const cJSON *item = NULL;
    if (!cJSON_IsObject(json))
        return;
    reader_only_keys(reader, json,
                     WORDS("name", "data", "run", "expect", "tolerance", "unordered"));
    cJSON_ArrayForEach (item, json_get(json, "data")) {
        if (json_get(item, "values") || json_get(item, "host") || json_get(item, "symbol"))
            reader_error(reader, item, message("timing.bad-data", NULL));
    }
    cJSON_ArrayForEach (item, json_get(json, "run")) {
        if (json_get(item, "main"))
            reader_error(reader, item, message("timing.bad-step", NULL));
    }
    bool is_verified = false;
    cJSON_ArrayForEach (item, json_get(json, "expect")) {
        is_verified |= cJSON_IsString(item) && strcmp(item->valuestring, "reference") == 0;
        if (cJSON_IsArray(item) || parse_names_validator(item))
            reader_error(reader, item, message("timing.bad-expect", NULL));
    }
    if (!is_verified)
        reader_error(reader, json, message("timing.bad-expect", NULL));
}

/* The formulas in `cases` are replaced by their values. */
static const struct case_set *cases_at(struct reader *reader, cJSON *cases, uint64_t size)
{
    size_t errors = reader->errors;
    struct case_set *set = arena_alloc(reader->arena, 1, sizeof(*set));
    fill_in(reader, cases, (double)size);
    for (const cJSON *json = cases->child; json; json = json->next)
        refuse_untimable(reader, json);
    if (reader->errors == errors)
        cases_parse(reader, cases, DATA_OF_ANY_SIZE, NULL, set);
    return reader->errors == errors ? set : NULL;
}

const struct timing_plan *timing_plan_parse(struct reader *reader, const cJSON *json)
{
    if (!reader_is_object(reader, json))
        return NULL;
    reader_only_keys(reader, json, WORDS("size", "naive", "baseline", "cases"));
    struct timing_plan *plan = arena_alloc(reader->arena, 1, sizeof(*plan));
    plan->size =
        reader_whole(reader, reader_field(reader, json, "size", REQUIRED), 1, READER_ANY_AMOUNT, 1);
    plan->labels[TIMING_NAIVE] =
        reader_string_or_null(reader, reader_field(reader, json, "naive", REQUIRED));
    plan->labels[TIMING_BASELINE] = reader_string_or_null(reader, json_get(json, "baseline"));
    const cJSON *cases = reader_field(reader, json, "cases", REQUIRED);
    if (!cases)
        return NULL;
    char *text = json_print(cases);
    plan->cases = arena_strdup(reader->arena, text);
    free(text);
    cases_at(reader, cJSON_GetObjectItemCaseSensitive(json, "cases"), plan->size);
    return plan;
}

uint64_t timing_case_bytes(const struct test_case *test)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < test->datum_count; i++)
        bytes += test->data[i].place == PLACE_SCALAR ? 0 : datum_bytes(&test->data[i]);
    return bytes;
}

/* Half is left for the expected outputs, and for whatever else uses the card. */
static bool fits(const struct case_set *set, uint64_t memory_bytes)
{
    for (size_t i = 0; i < set->count; i++) {
        if (timing_case_bytes(&set->cases[i]) > memory_bytes / 2)
            return false;
    }
    return true;
}

static const struct case_set *plan_at(const struct timing_plan *plan, uint64_t size,
                                      struct arena *arena)
{
    struct reader reader = {.arena = arena,
                            .root = json_parse(plan->cases, strlen(plan->cases), NULL)};
    const struct case_set *set = cases_at(&reader, reader.root, size);
    reader_done(&reader);
    return set;
}

const struct case_set *timing_plan_fit(const struct timing_plan *plan, uint64_t memory_bytes,
                                       uint64_t *size, struct arena *arena)
{
    const struct case_set *set = NULL;
    while (*size && !((set = plan_at(plan, *size, arena)) && fits(set, memory_bytes)))
        *size /= 2;
    return *size ? set : NULL;
}
