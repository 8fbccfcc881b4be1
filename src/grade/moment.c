/* The C library knows one zone at a time, so each function sets $TZ and then restores it. */
#include "src/grade/moment.h"

#include "checker/base/alloc.h"
#include "checker/base/words.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, FIRST_YEAR = 1900 };

char *moment_local_zone(void)
{
    if (getenv("TZ"))
        return xstrdup(getenv("TZ"));
    char *path = realpath("/etc/localtime", NULL);
    const char *folder = path ? strstr(path, "zoneinfo/") : NULL;
    char *zone = folder ? xstrdup(folder + strlen("zoneinfo/")) : NULL;
    free(path);
    return zone;
}

/* Gives what leave_zone needs. */
static char *enter_zone(const char *zone)
{
    char *before = xstrdup(getenv("TZ"));
    if (zone)
        setenv("TZ", zone, 1);
    tzset();
    return before;
}

static void leave_zone(char *before)
{
    if (before)
        setenv("TZ", before, 1);
    else
        unsetenv("TZ");
    tzset();
    free(before);
}

static long offset_at(time_t moment)
{
    struct tm clock = {0};
    localtime_r(&moment, &clock);
    return clock.tm_gmtoff;
}

/* `clock` is a reading of the zone's clocks, counted as if it were UTC. When the clocks go back, a
 * reading happens twice, and when they go forward, some never do. Both cases leave a choice. */
static time_t from_clock(time_t clock, const char *zone, bool takes_later)
{
    char *before = enter_zone(zone);
    time_t one = clock - offset_at(clock - DAY), other = clock - offset_at(clock + DAY);
    bool one_fits = one + offset_at(one) == clock, other_fits = other + offset_at(other) == clock;
    leave_zone(before);
    if (one_fits != other_fits)
        return one_fits ? one : other;
    return (one > other) == takes_later ? one : other;
}

/* Spreadsheets also write 2031/3/4 and 4.3.2031, a space for the T, and AM or PM. A date such as
 * 3/4/2031 is refused, since it means two different days. */
#define DATE                                                                                       \
    "(([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})|([0-9]{4})([0-9]{2})([0-9]{2})|"                \
    "([0-9]{1,2})\\.([0-9]{1,2})\\.([0-9]{4}))"
#define TIME "([0-9]{1,2})(:?([0-9]{2})(:?([0-9]{2})([.,][0-9]+)?)?)? ?([AP]M)?"
#define OFFSET "(Z|UTC|([+-])([0-9]{2})(:?([0-5][0-9]))?)"

/* The groups of the pattern. */
enum {
    DASHED_YEAR = 2,
    BASIC_YEAR = 5,
    DOTTED_YEAR = 10,
    HAS_TIME,
    HOURS = 13,
    MINUTES = 15,
    SECONDS = 17,
    HALF_OF_DAY = 19,
    HAS_OFFSET,
    OFFSET_SIGN,
    OFFSET_HOURS,
    OFFSET_MINUTES = 24,
    GROUP_COUNT
};

struct match {
    const char *text;
    regmatch_t groups[GROUP_COUNT];
};

static bool has(const struct match *match, int group)
{
    return match->groups[group].rm_so >= 0;
}

static int number(const struct match *match, int group)
{
    int value = 0;
    for (regoff_t at = match->groups[group].rm_so; at < match->groups[group].rm_eo; at++)
        value = value * 10 + match->text[at] - '0';
    return value;
}

static bool starts_with_one_of(const struct match *match, int group, const char *letters)
{
    return has(match, group) && strchr(letters, match->text[match->groups[group].rm_so]);
}

/* False for a day that the calendar lacks. */
static bool read_date(const struct match *match, time_t *midnight)
{
    int year = has(match, BASIC_YEAR) ? BASIC_YEAR : DASHED_YEAR, step = 1;
    if (has(match, DOTTED_YEAR)) {
        year = DOTTED_YEAR;
        step = -1;
    }
    int month = number(match, year + step) - 1, day = number(match, year + 2 * step);
    struct tm date = {.tm_year = number(match, year) - FIRST_YEAR, .tm_mon = month, .tm_mday = day};
    *midnight = timegm(&date);
    return date.tm_mon == month && date.tm_mday == day;
}

static bool read_time(const struct match *match, int *seconds)
{
    int hours = number(match, HOURS);
    if (has(match, HALF_OF_DAY) && hours > 12)
        return false;
    if (has(match, HALF_OF_DAY))
        hours = hours % 12 + (starts_with_one_of(match, HALF_OF_DAY, "Pp") ? 12 : 0);
    *seconds = hours * HOUR + number(match, MINUTES) * MINUTE + number(match, SECONDS);
    return *seconds <= DAY && number(match, MINUTES) < 60 && number(match, SECONDS) < 60;
}

static bool read_moment(const char *text, const char *zone, bool is_due, time_t *moment)
{
    static regex_t pattern;
    static bool is_compiled;
    if (!is_compiled &&
        regcomp(&pattern, "^" DATE "((T|,? +)" TIME " ?" OFFSET "?)?$", REG_EXTENDED | REG_ICASE))
        alloc_fail();
    is_compiled = true;
    struct match match = {.text = text};
    time_t clock = 0;
    int seconds = 0;
    if (regexec(&pattern, text, GROUP_COUNT, match.groups, 0) != 0 || !read_date(&match, &clock) ||
        !read_time(&match, &seconds))
        return false;
    clock += is_due && !has(&match, HAS_TIME) ? DAY - 1 : seconds;
    int offset = number(&match, OFFSET_HOURS) * HOUR + number(&match, OFFSET_MINUTES) * MINUTE;
    if (!has(&match, HAS_OFFSET))
        *moment = from_clock(clock, zone, is_due);
    else
        *moment = starts_with_one_of(&match, OFFSET_SIGN, "-") ? clock + offset : clock - offset;
    return offset < DAY;
}

/* The same, after turning a date such as "5 Mar 2031" into digits. */
static bool read_any_moment(const char *text, const char *zone, bool is_due, time_t *moment)
{
    for (const char *const *form = WORDS("%d %b %Y", "%d-%b-%Y", "%b %d, %Y"); *form; form++) {
        struct tm date = {0};
        const char *rest = strptime(text, *form, &date);
        if (!rest)
            continue;
        char *digits =
            xasprintf("%d-%d-%d%s", date.tm_year + FIRST_YEAR, date.tm_mon + 1, date.tm_mday, rest);
        bool is_read = read_moment(digits, zone, is_due, moment);
        free(digits);
        return is_read;
    }
    return read_moment(text, zone, is_due, moment);
}

bool moment_read_due(const char *text, const char *zone, time_t *moment)
{
    return read_any_moment(text, zone, true, moment);
}

bool moment_read_handed_in(const char *text, const char *zone, time_t *moment)
{
    return read_any_moment(text, zone, false, moment);
}

unsigned moment_days_late(time_t moment, time_t due, const char *zone)
{
    if (moment <= due)
        return 0;
    char *before = enter_zone(zone);
    time_t on_clock = moment + offset_at(moment) - due - offset_at(due);
    leave_zone(before);
    return on_clock > 0 ? (unsigned)((on_clock + DAY - 1) / DAY) : 1;
}

struct moment_text moment_print(time_t moment, const char *zone)
{
    struct moment_text text;
    struct tm clock = {0};
    char *before = enter_zone(zone);
    localtime_r(&moment, &clock);
    leave_zone(before);
    size_t length = strftime(text.iso, sizeof(text.iso), "%FT%T", &clock);
    long offset = labs(clock.tm_gmtoff);
    snprintf(text.iso + length, sizeof(text.iso) - length, "%c%02ld:%02ld",
             clock.tm_gmtoff < 0 ? '-' : '+', offset / HOUR, offset % HOUR / MINUTE);
    return text;
}
