/* Due dates as people and spreadsheets write them, and the days when the clocks change. */
#include "checker/base/alloc.h"
#include "src/grade/moment.h"
#include "tests/unit/unit.h"

/* Spelled out, so that no time zone database is needed. */
#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"

static void test_due_dates_are_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"2031-03-04T23:59", "2031-03-04T23:59:00+01:00"},
        {"2031-07-04", "2031-07-04T23:59:59+02:00"},
        {"2031-03-04T24:00", "2031-03-05T00:00:00+01:00"},
        {"20310304T2159Z", "2031-03-04T22:59:00+01:00"},
        {"2031-03-04 21:07:55.123 -08:00", "2031-03-05T06:07:55+01:00"},
        {"2031-03-04T12:00+0530", "2031-03-04T07:30:00+01:00"},
        {"4.3.2031 9:05", "2031-03-04T09:05:00+01:00"},
        {"2031/3/4 12:30 am", "2031-03-04T00:30:00+01:00"},
        {"Mar 4, 2031 11:59 PM", "2031-03-04T23:59:00+01:00"},
        {"4 March 2031", "2031-03-04T23:59:59+01:00"},
        {"2031-10-26T02:30", "2031-10-26T02:30:00+01:00"}, /* the later of two */
        {"2031-03-30T02:30", "2031-03-30T03:30:00+02:00"}, /* the clocks skip it */
        {"3/4/2031", "refused"},
        {"4-Mar-31", "refused"},
        {"2031-02-29", "refused"},
        {"2031-03-04T24:01", "refused"},
        {"2031-03-04T23:59 EST", "refused"},
        {"47912", "refused"},
        {"", "refused"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        time_t due = 0;
        bool is_read = moment_read_due(cases[i][0], BERLIN, &due);
        struct moment_text text = moment_print(due, BERLIN);
        assert_string_equal(is_read ? text.iso : "refused", cases[i][1]);
    }
}

static unsigned days_late(const char *handed_in, const char *due)
{
    time_t moment = 0, limit = 0;
    assert_true(moment_read_handed_in(handed_in, BERLIN, &moment));
    assert_true(moment_read_due(due, BERLIN, &limit));
    return moment_days_late(moment, limit, BERLIN);
}

static void test_days_follow_the_clock(void **state)
{
    (void)state;
    assert_int_equal(days_late("2031-03-30T12:00:00", "2031-03-29T12:00"), 1);
    assert_int_equal(days_late("2031-03-30T12:00:01", "2031-03-29T12:00"), 2);
    assert_int_equal(days_late("2031-10-26T12:00:00", "2031-10-25T12:00"), 1);
    assert_int_equal(days_late("2031-10-26T02:45", "2031-10-26T02:30"), 0);
    assert_int_equal(days_late("2031-10-26T02:15+01:00", "2031-10-26T02:30+02:00"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_due_dates_are_read),
        cmocka_unit_test(test_days_follow_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
