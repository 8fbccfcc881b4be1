/* Reads an exercise's `cases`, leaving data, steps and rules to the files beside it. */
#include "checker/judge/cases.h"

#include "checker/base/message.h"
#include "checker/base/words.h"
#include "checker/judge/parse_data.h"
#include "checker/judge/parse_files.h"
#include "checker/judge/parse_require.h"
#include "checker/judge/parse_steps.h"
#include "checker/sim/sim.h"

#include <math.h>
#include <string.h>

/* In warp instructions: far above any sensible answer, yet an endless loop soon reaches it. */
enum {
    BUDGET_BASE = 80000000,
    BUDGET_PER_ELEMENT = 200,
    BUDGET_PER_THREAD = 50,
    BUDGET_FOR_HOST_CODE = 40000000,
};

/* In bytes: room for a debugging line from each thread, or about each element. */
enum { PRINT_BASE = 4 << 20, PRINT_PER_ITEM = 128, PRINT_MOST = 64 << 20 };

/* A byte of a file counts as an element, as it is a pixel in an image. */
static double count_elements(const struct test_case *test)
{
    double elements = (double)test->files.bytes;
    for (size_t i = 0; i < test->datum_count; i++)
        elements += (double)test->data[i].count;
    return elements;
}

static double count_threads(const struct test_case *test)
{
    double total = 0;
    for (size_t i = 0; i < test->step_count; i++) {
        double threads = 1;
        for (int axis = 0; axis < 3; axis++)
            threads *= (double)test->steps[i].grid[axis] * test->steps[i].block[axis];
        total += threads;
    }
    return total;
}

static uint64_t default_budget(const struct test_case *test)
{
    double budget = BUDGET_BASE + count_elements(test) * BUDGET_PER_ELEMENT +
                    count_threads(test) * BUDGET_PER_THREAD;
    if (test->step_kinds & (STEP_CALL | STEP_MAIN))
        budget += BUDGET_FOR_HOST_CODE;
    return (uint64_t)fmin(budget, SIM_DEFAULT_INSTRUCTION_LIMIT);
}

/* In whole MiB, as messages give it. */
static uint64_t print_limit(const struct test_case *test)
{
    double limit = PRINT_BASE + (count_elements(test) + count_threads(test)) * PRINT_PER_ITEM;
    return (uint64_t)fmin(limit, PRINT_MOST) >> 20 << 20;
}

static void read_tolerance(struct reader *reader, const cJSON *json, struct test_case *test)
{
    if (!reader_is_object(reader, json))
        return;
    reader_only_keys(reader, json, WORDS("absolute", "relative"));
    test->tolerance.absolute = reader_amount(reader, json_get(json, "absolute"), 0);
    test->tolerance.relative = reader_amount(reader, json_get(json, "relative"), 0);
}

static void read_shortage(struct reader *reader, const cJSON *json, struct shortage *shortage)
{
    if (!reader_is_object(reader, json))
        return;
    reader_only_keys(reader, json, WORDS("free_bytes", "block_threads"));
    shortage->free_bytes =
        reader_whole(reader, json_get(json, "free_bytes"), 1, READER_ANY_AMOUNT, 0);
    shortage->block_threads = (uint32_t)reader_whole(reader, json_get(json, "block_threads"), 1,
                                                     SIM_THREADS_PER_BLOCK, 0);
}

static void read_unordered(struct reader *reader, const cJSON *json, struct test_case *test)
{
    if (!cJSON_IsArray(json)) {
        test->printed_unordered = reader_flag(reader, json);
        for (size_t i = 0; i < test->datum_count; i++)
            test->data[i].unordered = test->printed_unordered;
        return;
    }
    for (const cJSON *node = json->child; node; node = node->next) {
        const char *name = reader_string_or_null(reader, node);
        struct datum *datum = name ? parse_datum_name(reader, node, name, test) : NULL;
        if (datum)
            datum->unordered = true;
    }
}

/* The other kinds mean that the case did not run to its end, or are the verdict itself. */
static bool may_be_allowed(enum finding_kind kind)
{
    return kind == FINDING_API_ERROR || kind == FINDING_RACE || kind == FINDING_UNINITIALIZED ||
           kind == FINDING_WARP_MASK || kind == FINDING_BARRIER_DIVERGENCE;
}

static void read_allowed(struct reader *reader, const cJSON *json, struct test_case *test)
{
    if (!reader_list(reader, json))
        return;
    for (const cJSON *node = json->child; node; node = node->next) {
        const char *name = reader_string_or_null(reader, node);
        enum finding_kind kind = FINDING_COMPILE_ERROR;
        if (name && finding_kind_from_name(name, &kind) && may_be_allowed(kind))
            test->allowed_findings |= 1U << kind;
        else if (name)
            reader_error(reader, node, message("cases.cannot-allow", "name", name, NULL));
    }
}

static void read_name(struct reader *reader, const cJSON *json, const struct case_set *set,
                      struct test_case *test)
{
    const cJSON *node = reader_field(reader, json, "name", REQUIRED);
    const char *name = reader_string_or_null(reader, node);
    if (!name)
        return;
    test->name = name;
    if (!*name)
        reader_error(reader, node, message("cases.empty-name", NULL));
    for (const struct test_case *other = set->cases; *name && other < test; other++) {
        if (strcmp(name, other->name) == 0) {
            reader_error(reader, node, message("cases.repeated-name", "name", name, NULL));
            return;
        }
    }
}

void cases_add(struct reader *reader, const cJSON *json, enum data_limit limit,
               const struct case_folders *folders, struct case_set *set)
{
    struct test_case *test = &set->cases[set->count++];
    test->name = "";
    if (!reader_is_object(reader, json))
        return;
    reader_only_keys(reader, json,
                     WORDS("name", "hidden", "points", "data", "run", "expect", "stdout",
                           "tolerance", "unordered", "require", "allow", "max_instructions",
                           "shortage", "files", "expect_files", "stdout_has", "binary_type"));
    read_name(reader, json, set, test);
    test->hidden = reader_flag(reader, json_get(json, "hidden"));
    test->points = reader_amount(reader, json_get(json, "points"), 1);
    parse_data(reader, json_get(json, "data"), limit, test);
    parse_steps(reader, reader_field(reader, json, "run", REQUIRED), test);
    parse_order_data(test);
    parse_expect(reader, json_get(json, "expect"), test);
    test->printed = reader_lines(reader, json_get(json, "stdout"));
    test->printed_among = reader_lines(reader, json_get(json, "stdout_has"));
    parse_files(reader, json, folders, test);
    test->print_limit = print_limit(test);
    read_tolerance(reader, json_get(json, "tolerance"), test);
    read_unordered(reader, json_get(json, "unordered"), test);
    parse_require(reader, json_get(json, "require"), &test->require);
    read_allowed(reader, json_get(json, "allow"), test);
    read_shortage(reader, json_get(json, "shortage"), &test->shortage);
    test->has_own_budget = json_get(json, "max_instructions") != NULL;
    test->instruction_budget = reader_whole(reader, json_get(json, "max_instructions"), 1,
                                            READER_ANY_AMOUNT, default_budget(test));
    set->step_kinds |= test->step_kinds;
    for (size_t i = 0; i < test->step_count; i++)
        test->steps[i].number = set->step_count++;
}

void cases_parse(struct reader *reader, const cJSON *cases, enum data_limit limit,
                 const struct case_folders *folders, struct case_set *set)
{
    if (!reader_list(reader, cases))
        return;
    size_t count = (size_t)cJSON_GetArraySize(cases);
    if (count == 0 || count > MOST_CASES) {
        reader_error(reader, cases,
                     message("cases.case-count", "limit", MESSAGE_NUMBER(MOST_CASES), NULL));
        return;
    }
    set->cases = arena_alloc(reader->arena, count, sizeof(*set->cases));
    for (const cJSON *json = cases->child; json; json = json->next)
        cases_add(reader, json, limit, folders, set);
}
