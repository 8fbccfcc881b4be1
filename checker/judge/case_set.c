/* Reads all that an exercise is judged by: its `cases`, `require`, `deductions` and `timing`. */
#include "checker/judge/cases.h"
#include "checker/judge/parse_require.h"
#include "checker/judge/rubric.h"
#include "checker/judge/timing/plan.h"

static struct case_set *new_set(struct reader *reader, const cJSON *require)
{
    struct case_set *set = arena_alloc(reader->arena, 1, sizeof(*set));
    parse_require(reader, require, &set->require);
    return set;
}

struct case_set *case_set_parse(struct reader *reader, const cJSON *exercise,
                                const struct case_folders *folders)
{
    size_t errors = reader->errors;
    struct case_set *set = new_set(reader, json_get(exercise, "require"));
    cases_parse(reader, reader_field(reader, exercise, "cases", REQUIRED), DATA_WITHIN_LIMIT,
                folders, set);
    rubric_parse(reader, json_get(exercise, "deductions"), &set->rubric);
    set->withheld = reader_whole(reader, json_get(exercise, "hidden_cases"), 0, MOST_CASES, 0);
    set->timing = timing_plan_parse(reader, json_get(exercise, "timing"));
    return reader->errors == errors ? set : NULL;
}

struct case_set *case_set_parse_one(struct reader *reader, const cJSON *only_case)
{
    size_t errors = reader->errors;
    struct case_set *set = new_set(reader, NULL);
    set->cases = arena_alloc(reader->arena, 1, sizeof(*set->cases));
    cases_add(reader, only_case, DATA_WITHIN_LIMIT, NULL, set);
    return reader->errors == errors ? set : NULL;
}

bool case_set_is_timed(const struct case_set *cases)
{
    return cases->timing != NULL;
}

bool case_set_needs_baseline(const struct case_set *cases)
{
    return cases->timing && cases->timing->labels[TIMING_BASELINE];
}

bool case_set_needs_reference(const struct case_set *cases)
{
    for (size_t i = 0; i < cases->count; i++) {
        if (cases->cases[i].needs_reference || cases->cases[i].needs_validator)
            return true;
    }
    return false;
}
