/* After a mistake, reading goes on with a harmless value, so that one pass finds all of them. */
#include "checker/judge/parse_data.h"

#include "checker/base/message.h"
#include "checker/base/words.h"
#include "checker/judge/data.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_value(struct reader *reader, const cJSON *node, const struct value_type *type,
                       long double *value)
{
    if (value_from_json(type, node, value) && value_fits(type, *value))
        return true;
    bool needs_string = type->size == 8 && type->family != VALUE_FLOAT && cJSON_IsNumber(node) &&
                        value_fits(type, cJSON_GetNumberValue(node));
    reader_error(reader, node,
                 message(needs_string ? "cases.value-needs-string" : "cases.value-misfits", "type",
                         type->name, NULL));
    *value = 0;
    return false;
}

/* Stops at the first bad value, as a wrong type would make thousands. */
static const void *read_values(struct reader *reader, const cJSON *first, size_t count,
                               const struct value_type *type)
{
    void *values = arena_alloc(reader->arena, count + 1, type->size);
    long double value = 0;
    for (size_t i = 0; i < count && read_value(reader, first, type, &value); i++) {
        value_set(type, values, i, value);
        first = first->next;
    }
    return values;
}

static bool is_pair(struct reader *reader, const cJSON *node, const char *key)
{
    bool valid = cJSON_IsArray(node) && cJSON_GetArraySize(node) == 2;
    if (!valid)
        reader_error(reader, node, message(key, NULL));
    return valid;
}

static void read_range(struct reader *reader, const cJSON *node, struct datum *datum)
{
    if (!is_pair(reader, node, "cases.range-shape") ||
        !read_value(reader, node->child, datum->type, &datum->first))
        return;
    bool is_float = datum->type->family == VALUE_FLOAT;
    const struct value_type *step_type = value_type_find(is_float ? "double" : "long long");
    if (!read_value(reader, node->child->next, step_type, &datum->second) || !datum->count)
        return;
    long double last = datum->first + datum->second * (datum->count - 1);
    if (!isfinite(last) || !value_fits(datum->type, last))
        reader_error(reader, node,
                     message("cases.range-overflows", "type", datum->type->name, NULL));
}

static void read_random(struct reader *reader, const cJSON *node, struct datum *datum)
{
    if (is_pair(reader, node, "cases.random-shape") &&
        read_value(reader, node->child, datum->type, &datum->first) &&
        read_value(reader, node->child->next, datum->type, &datum->second) &&
        !(datum->first <= datum->second && isfinite(datum->second - datum->first)))
        reader_error(reader, node, message("cases.random-shape", NULL));
}

/* At most one of `keys` may be present. */
static void check_exclusive(struct reader *reader, const cJSON *object, const char *const *keys)
{
    const char *seen = NULL;
    for (; *keys; keys++) {
        const cJSON *node = json_get(object, *keys);
        if (!node || cJSON_IsFalse(node))
            continue;
        if (seen)
            reader_error(reader, node,
                         message("cases.conflict", "name", *keys, "other", seen, NULL));
        seen = *keys;
    }
}

static void read_generated(struct reader *reader, const cJSON *json, enum data_limit limit,
                           struct datum *datum)
{
    const cJSON *node = NULL;
    if (!json_get(json, "count"))
        reader_error(reader, json, message("cases.no-contents", NULL));
    datum->count = reader_whole(reader, json_get(json, "count"), 0,
                                limit == DATA_OF_ANY_SIZE ? READER_ANY_AMOUNT : MOST_CASE_BYTES, 0);
    if ((node = json_get(json, "fill"))) {
        datum->source = SOURCE_FILL;
        read_value(reader, node, datum->type, &datum->first);
    } else if ((node = json_get(json, "range"))) {
        datum->source = SOURCE_RANGE;
        read_range(reader, node, datum);
    } else if ((node = json_get(json, "random"))) {
        datum->source = SOURCE_RANDOM;
        read_random(reader, node, datum);
    }
}

/* A JSON number cannot hold all 64 bits, so grades.json writes seeds as strings. */
static void read_seed(struct reader *reader, const cJSON *node, struct datum *datum)
{
    long double seed = 0;
    datum->has_own_seed = node != NULL;
    if (!cJSON_IsString(node))
        datum->seed = reader_whole(reader, node, 0, READER_ANY_AMOUNT, datum->seed);
    else if (read_value(reader, node, value_type_find("uint64_t"), &seed))
        datum->seed = (uint64_t)seed;
}

static void read_buffer(struct reader *reader, const cJSON *json, enum data_limit limit,
                        struct datum *datum)
{
    const cJSON *values = json_get(json, "values");
    check_exclusive(reader, json, WORDS("values", "fill", "range", "random"));
    check_exclusive(reader, json, WORDS("host", "symbol"));
    if (!values) {
        read_generated(reader, json, limit, datum);
    } else if (reader_list(reader, values)) {
        datum->source = SOURCE_VALUES;
        datum->count = (size_t)cJSON_GetArraySize(values);
        datum->values = read_values(reader, values->child, datum->count, datum->type);
        const cJSON *count = json_get(json, "count");
        if (count && cJSON_GetNumberValue(count) != (double)datum->count)
            reader_error(
                reader, count,
                message("cases.count-differs", "count", MESSAGE_NUMBER(datum->count), NULL));
    }
    if (reader_flag(reader, json_get(json, "host")))
        datum->place = PLACE_HOST;
    if (reader_flag(reader, json_get(json, "symbol")))
        datum->place = PLACE_SYMBOL;
    read_seed(reader, json_get(json, "seed"), datum);
    datum->columns = reader_whole(reader, json_get(json, "columns"), 1, READER_ANY_AMOUNT, 0);
    if (datum->columns && datum->count % datum->columns)
        reader_error(reader, json_get(json, "columns"),
                     message("cases.ragged", "count", MESSAGE_NUMBER(datum->count), NULL));
}

static const struct value_type *read_type(struct reader *reader, const cJSON *node)
{
    struct nearest nearest = {.typed = reader_string_or_null(reader, node)};
    const struct value_type *type = nearest.typed ? value_type_find(nearest.typed) : NULL;
    if (nearest.typed && !type) {
        value_type_offer_names(&nearest);
        reader_unknown(reader, node, "cases.unknown-type", &nearest);
    }
    return type;
}

/* The datum stays without a type when it is too broken to check anything against. */
static void read_datum(struct reader *reader, const cJSON *json, enum data_limit limit,
                       struct datum *datum)
{
    if (!reader_is_object(reader, json))
        return;
    const cJSON *scalar = json_get(json, "scalar");
    if (scalar)
        reader_only_keys(reader, json, WORDS("type", "scalar"));
    else
        reader_only_keys(reader, json,
                         WORDS("type", "scalar", "values", "count", "fill", "range", "random",
                               "seed", "host", "symbol", "columns"));
    datum->type = read_type(reader, reader_field(reader, json, "type", REQUIRED));
    if (datum->type && scalar) {
        datum->place = PLACE_SCALAR;
        datum->source = SOURCE_VALUES;
        datum->count = 1;
        datum->values = read_values(reader, scalar, 1, datum->type);
    } else if (datum->type) {
        read_buffer(reader, json, limit, datum);
    }
}

void parse_data(struct reader *reader, const cJSON *data, enum data_limit limit,
                struct test_case *test)
{
    if (!reader_is_object(reader, data))
        return;
    uint64_t bytes = 0;
    for (const cJSON *json = data->child; json; json = json->next) {
        if (strcmp(json->string, "comment") == 0 && cJSON_IsString(json))
            continue;
        if (test->datum_count == MOST_DATA) {
            reader_error(reader, json,
                         message("cases.too-many", "limit", MESSAGE_NUMBER(MOST_DATA), NULL));
            break;
        }
        struct datum *datum = &test->data[test->datum_count];
        datum->written_at = test->datum_count++;
        datum->name = arena_strdup(reader->arena, json->string);
        datum->seed = data_seed(test->name, datum->name);
        read_datum(reader, json, limit, datum);
        bytes += datum->type ? datum_bytes(datum) : 0;
    }
    if (bytes > MOST_CASE_BYTES && limit == DATA_WITHIN_LIMIT)
        reader_error(
            reader, data,
            message("cases.too-large", "limit", MESSAGE_NUMBER(MOST_CASE_BYTES >> 20), NULL));
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct datum *)left)->name, ((const struct datum *)right)->name);
}

/* The order decides where buffers lie in memory and which of them is compared first. JSON gives
 * keys no order, and formatters sort them, so it is taken from the steps, which are a list. */
void parse_order_data(struct test_case *test)
{
    struct datum ordered[MOST_DATA];
    size_t places[MOST_DATA] = {0}; /* from 1 */
    size_t count = 0;
    for (size_t number = 0; number < test->step_count; number++) {
        struct step *step = &test->steps[number];
        for (size_t i = 0; i < step->argument_count; i++) {
            size_t index = step->arguments[i];
            if (!places[index]) {
                ordered[count++] = test->data[index];
                places[index] = count;
            }
            step->arguments[i] = places[index] - 1;
        }
    }
    size_t passed = count;
    for (size_t i = 0; i < test->datum_count; i++) {
        if (!places[i])
            ordered[count++] = test->data[i];
    }
    qsort(ordered + passed, count - passed, sizeof(*ordered), compare_names);
    memcpy(test->data, ordered, count * sizeof(*ordered));
}

struct datum *parse_datum_name(struct reader *reader, const cJSON *node, const char *name,
                               struct test_case *test)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < test->datum_count; i++) {
        if (strcmp(name, test->data[i].name) == 0)
            return &test->data[i];
    }
    for (size_t i = 0; i < test->datum_count; i++)
        nearest_offer(&nearest, test->data[i].name);
    reader_unknown(reader, node, "cases.unknown-datum", &nearest);
    return NULL;
}

bool parse_names_validator(const cJSON *node)
{
    return cJSON_IsString(node) && strcmp(node->valuestring, "validator") == 0;
}

void parse_expect(struct reader *reader, const cJSON *expect, struct test_case *test)
{
    if (!reader_is_object(reader, expect))
        return;
    for (const cJSON *json = expect->child; json; json = json->next) {
        if (strcmp(json->string, "comment") == 0 && cJSON_IsString(json))
            continue;
        struct datum *datum = parse_datum_name(reader, json, json->string, test);
        if (!datum || !datum->type)
            continue;
        size_t given = (size_t)cJSON_GetArraySize(json);
        if (datum->place == PLACE_SCALAR)
            reader_error(reader, json, message("cases.expect-scalar", "name", datum->name, NULL));
        else if (cJSON_IsString(json) && strcmp(json->valuestring, "reference") == 0)
            datum->from_reference = test->needs_reference = true;
        else if (parse_names_validator(json))
            datum->is_validated = test->needs_validator = true;
        else if (!cJSON_IsArray(json))
            reader_error(reader, json, message("cases.expect-shape", NULL));
        else if (given != datum->count)
            reader_error(reader, json,
                         message("cases.expect-count", "name", datum->name, "given",
                                 MESSAGE_NUMBER(given), "count", MESSAGE_NUMBER(datum->count),
                                 NULL));
        else
            datum->expected = read_values(reader, json->child, given, datum->type);
    }
}
