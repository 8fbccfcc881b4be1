/* Every mistake in a case is named, data never changes, and comparison says what differs. */
#include "checker/judge/compare.h"
#include "tests/unit/exercise.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define STEP "'run': [{'call': 'f'}]"
#define DATUM(members) STEP ", 'data': {'a': {" members "}}"
#define INTS(members) DATUM("'type': 'int', " members)
#define LAUNCH(members) "'run': [{'launch': 'k', " members "}]"

static struct arena arena;
static struct text problems;

static const struct test_case *parse_case(const char *members)
{
    char *exercise = xasprintf("{'cases': [{'name': 'c', %s}]}", members);
    text_done(&problems);
    const struct case_set *set = exercise_parse(exercise, &arena, &problems);
    free(exercise);
    return set ? set->cases : NULL;
}

static void expect_text(const char *text, const char *wanted)
{
    if (!strstr(text, wanted))
        fail_msg("\"%s\" lacks \"%s\"", text, wanted);
}

static void each_mistake_is_named_once(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"'points': 1", "\"run\" is missing"},
        {"'run': []", "run: \"run\" needs from 1"},
        {"'run': [{'lunch': 'k'}]", "A step is an object"},
        {STEP ", 'expcet': {}", "Did you mean \"expect\"?"},
        {STEP ", 'points': -1", "points: This must be a number, 0 or more"},
        {STEP ", 'hidden': 'yes'", "true or false"},
        {STEP ", 'allow': ['wrong-output']", "cannot be allowed"},
        {STEP ", 'shortage': {'block_threads': 0}", "whole number from 1"},
        {STEP ", 'tolerance': 0.1", "must be an object"},
        {STEP ", 'require': {'uses': ['atomics']}", "Did you mean \"atomic\"?"},
        {STEP ", 'require': {'max_bank_conflict': 0}", "Did you mean \"max_bank_conflicts\"?"},
        {STEP ", 'require': {'max_global_loads': 1.5}", "whole number"},
        {STEP ", 'require': {'uses': ['vote'], 'forbids': ['vote']}", "no answer can pass"},
        {"'run': [{'call': 'f(); g'}]", "plain name"},
        {"'run': [{'call': 'f', 'args': [5]}]", "Declare a number there"},
        {"'run': [{'call': 'f', 'args': ['x']}]", "has no \"x\""},
        {"'run': [{'main': [1]}]", "must be text"},
        {LAUNCH("'grid': 0, 'block': 1"), "grid: This must be a whole number from 1"},
        {LAUNCH("'grid': [1, 1, 1, 1], 'block': 1"), "one to three"},
        {LAUNCH("'grid': 1, 'block': [64, 32]"), "2048 threads"},
        {LAUNCH("'grid': 1, 'block': 1, 'args': ['a']") ", 'data': {'a': {'type': 'int', "
                                                        "'count': 1, 'host': true}}",
         "a kernel cannot read"},
        {DATUM("'type': 'flaot', 'count': 1"), "Did you mean \"float\"?"},
        {DATUM("'type': 'int'"), "Give this entry"},
        {DATUM("'type': 'unsigned char', 'values': [255, 256]"),
         "not a value of type unsigned char"},
        {DATUM("'type': 'float', 'scalar': 1e39"), "not a value of type float"},
        {DATUM("'type': 'long long', 'scalar': 9007199254740993"), "as a string"},
        {INTS("'scalar': 1.5"), "not a value of type int"},
        {INTS("'scalar': 'nan'"), "not a value of type int"},
        {INTS("'values': [1], 'count': 2"), "make them agree"},
        {INTS("'count': 2, 'fill': 0, 'random': [0, 1]"), "cannot stand together"},
        {INTS("'count': 3, 'range': [2147483646, 1]"), "ends beyond"},
        {INTS("'count': 3, 'random': [5, 1]"), "low no greater than high"},
        {INTS("'count': 7, 'columns': 2"), "whole number of rows"},
        {INTS("'count': 1000000000"), "MiB in all"},
        {INTS("'count': 1, 'symbol': true"), "every step is a \"launch\""},
        {INTS("'count': 2") ", 'expect': {'a': [1]}", "one value for each element"},
        {INTS("'count': 2") ", 'expect': {'a': 'ref'}", "the word \"reference\""},
        {INTS("'scalar': 2") ", 'expect': {'a': [2]}", "is a scalar"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        assert_null(parse_case(rows[i][0]));
        expect_text(text_string(&problems), rows[i][1]);
        assert_string_equal(strchr(text_string(&problems), '\n'), "\n");
    }
}

static void data_is_the_same_everywhere(void **state)
{
    (void)state;
    /* Seed 0 gives the published first outputs of SplitMix64. */
    static const char *const rows[][2] = {
        {DATUM("'type': 'uint64_t', 'count': 2, 'seed': 0, 'random': [0, '0xffffffffffffffff']"),
         "16294208416658607535 7960286522194355700 "},
        {INTS("'count': 3, 'seed': 0, 'random': [-50, 49]"), "38 -7 -48 "},
        {DATUM("'type': 'float', 'count': 2, 'seed': 0, 'random': [0, 1]"), "0.8833108 0.431528 "},
        {INTS("'count': 4, 'random': [0, 999]"), "593 412 899 989 "},
        {DATUM("'type': 'unsigned', 'count': 3, 'range': [4, -2]"), "4 2 0 "},
        {DATUM("'type': 'double', 'count': 3, 'range': [-0.25, 0.5]"), "-0.25 0.25 0.75 "},
        {DATUM("'type': 'char', 'count': 2, 'fill': -128"), "-128 -128 "},
        {DATUM("'type': 'long long', 'values': ['-9223372036854775808']"), "-9223372036854775808 "},
        {DATUM("'type': 'float', 'values': [0.1, 'nan', '-inf']"), "0.1 nan -inf "},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        const struct test_case *test = parse_case(rows[i][0]);
        const struct value_type *type = test->data->type;
        struct image images[MOST_DATA];
        struct text shown = {0};
        data_make(test, 0, images);
        for (size_t j = 0; j < test->data->count; j++)
            text_addf(&shown, "%s ", value_to_text(type, value_get(type, images->bytes, j)).digits);
        assert_string_equal(text_string(&shown), rows[i][1]);
        text_done(&shown);
        data_done(images);
    }
}

/* `wanted` is a part of the message, or NULL when the two should agree. */
static void expect_comparison(bool agree, struct finding_list *findings, const char *wanted)
{
    assert_int_equal(agree, wanted == NULL);
    assert_int_equal(findings->count, !agree);
    if (wanted) {
        char *text = finding_message(findings->items);
        expect_text(text, wanted);
        free(text);
    }
    finding_list_done(findings);
}

#define FLOATS(actual, expected)                                                                   \
    DATUM("'type': 'float', 'values': [" actual "]") ", 'expect': {'a': [" expected "]}"

static void buffers_compare_as_documented(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {FLOATS("1, 5, 6", "1, 2, 3"), "`a[1]` is 5, and should be 2. 2 of its 3 elements differ"},
        {FLOATS("'nan', -0.0", "'nan', 0"), NULL},
        {FLOATS("'nan'", "1") ", 'tolerance': {'absolute': 1e30}", "is nan"},
        {FLOATS("1", "'inf'") ", 'tolerance': {'relative': 1}", "should be inf"},
        {FLOATS("101, 0.5", "100, 0") ", 'tolerance': {'absolute': 0.5, 'relative': 0.01}", NULL},
        {FLOATS("102", "100") ", 'tolerance': {'absolute': 0.5, 'relative': 0.01}", "is 102"},
        {FLOATS("3, 'nan', 1, 1", "1, 1, 3, 'nan'") ", 'unordered': true", NULL},
        {FLOATS("3, 1, 3", "1, 1, 3") ", 'unordered': ['a']", "`a[2]` is 3, which does not belong "
                                                              "there, and a 1 is missing"},
        {DATUM(
             "'type': 'uint64_t', 'values': ['18446744073709551614']") ", 'expect': {'a': "
                                                                       "['18446744073709551615']}",
         "is 18446744073709551614"},
        {INTS("'values': [0, 0, 9, 0], 'columns': 2") ", 'expect': {'a': [0, 0, 0, 0]}",
         "(row 1, column 0)"},
        {INTS("'count': 2") ", 'expect': {'a': [0, 0]}", "Nothing was ever written"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        const struct test_case *test = parse_case(rows[i][0]);
        struct image images[MOST_DATA];
        struct finding_list findings = {0};
        data_make(test, DATA_POISON, images);
        expect_comparison(compare_buffer(test->data, test->tolerance, test->data->expected, images,
                                         NULL, &findings),
                          &findings, rows[i][1]);
        data_done(images);
    }
}

static void evidence_is_the_square_around_the_difference(void **state)
{
    (void)state;
    const struct test_case *test =
        parse_case(INTS("'count': 4000, 'columns': 40, 'range': [0, 1]"));
    struct image expected[MOST_DATA];
    struct image actual[MOST_DATA];
    struct finding_list findings = {0};
    data_make(test, 0, expected);
    data_make(test, 0, actual);
    value_set(test->data->type, actual->bytes, 33 * 40 + 35, -1);
    assert_false(
        compare_buffer(test->data, test->tolerance, expected->bytes, actual, NULL, &findings));
    const struct facts *evidence = findings.items->evidence;
    assert_int_equal(facts_number(evidence, FACT_FIRST_INDEX, 0), 32 * 40 + 32);
    assert_int_equal(facts_number(evidence, FACT_WIDTH, 0), 8);
    assert_int_equal(cJSON_GetArraySize(facts_list(evidence, FACT_EXPECTED_VALUES)), 8 * 32);
    assert_true(cJSON_GetNumberValue(facts_list(evidence, FACT_WRONG)->child) == 8 + 3);
    assert_true(cJSON_GetNumberValue(
                    cJSON_GetArrayItem(facts_list(evidence, FACT_ACTUAL_VALUES), 8 + 3)) == -1);
    finding_list_done(&findings);
    data_done(actual);
    data_done(expected);
}

static void printed_text_compares_as_documented(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {STEP ", 'stdout': ['a', 'b']", "a  \r\nb\n\n", NULL},
        {STEP ", 'stdout': ['a', 'b']", " a\nb", "Line 1 of the output is \" a\""},
        {STEP ", 'stdout': ['a', 'b']", "a\n", "line 2 should be \"b\""},
        {STEP ", 'stdout': ''", "debug\n", "line 1 is \"debug\""},
        {STEP ", 'stdout': 'a'", "", "Nothing was printed"},
        {STEP ", 'stdout': ['a', 'b'], 'unordered': true", "b\na\n", NULL},
        {STEP ", 'stdout': ['a', 'b'], 'unordered': true", "b\nb\n", "lacks a line \"a\""},
        {STEP ", 'stdout': 'x=1.00 m', 'tolerance': {'absolute': 0.1}", "x=0.95 m", NULL},
        {STEP ", 'stdout': 'x=1.00 m', 'tolerance': {'absolute': 0.1}", "x=-1.0 m", "x=-1.0"},
        {STEP ", 'stdout': ['0.0', '-5.0'], 'unordered': true, 'tolerance': {'absolute': 0.1}",
         "-5.0\n-0.0\n", NULL},
        {STEP ", 'stdout': ['1.5', '1.25'], 'unordered': true, 'tolerance': {'absolute': 0.1}",
         "1.25\n1.499\n", NULL},
        {STEP ", 'stdout': ['1', '01'], 'unordered': true", "01\n1\n", NULL},
        {STEP ", 'stdout': 'x=1.00'", "x=1.0", "should be \"x=1.00\""},
        {STEP ", 'stdout': ['a', 'b']", "a\ndebug\nb\n", "this case allows no others"},
        {STEP ", 'stdout_has': ['a', 'b']", "x\na \r\ny\nb\nz", NULL},
        {STEP ", 'stdout_has': ['a', 'b']", "b\na\n", "before a line that must come first"},
        {STEP ", 'stdout_has': ['a', 'b'], 'unordered': true", "x\nb\na\n", NULL},
        {STEP ", 'stdout_has': 'ok in {number} ms'", "ok in   1.5e3 ms\n", NULL},
        {STEP ", 'stdout_has': 'ok in {number} ms'", "ok in some ms\n", "lacks the line"},
        {STEP ", 'stdout_has': ['{number} s', 'b'], 'unordered': true", "b\n2 s\n", NULL},
        {STEP ", 'stdout_has': ['a', 'a']", "a\n", "lacks the line \"a\""},
        {STEP ", 'stdout_has': 'PASSED'", "NOT PASSED\n", "Other text stands before it"},
        {STEP ", 'stdout_has': 'sum is 4'", "sum is 40\n", "nearest line is \"sum is 40\""},
        {STEP ", 'stdout_has': 'x 1.0', 'tolerance': {'absolute': 0.1}", "t 9\nx 1.05\n", NULL},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct finding_list findings = {0};
        bool agree = compare_printed(parse_case(rows[i][0]),
                                     (struct contents){rows[i][1], strlen(rows[i][1])}, &findings);
        expect_comparison(agree, &findings, rows[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_named_once),
        cmocka_unit_test(data_is_the_same_everywhere),
        cmocka_unit_test(buffers_compare_as_documented),
        cmocka_unit_test(evidence_is_the_square_around_the_difference),
        cmocka_unit_test(printed_text_compares_as_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
