/* Compares printed text and text files line by line, overlooking only what a reader cannot see. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/utf8.h"
#include "checker/judge/compare.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_COLUMNS = 200, CONTEXT_BYTES = 24, EXCERPT_COLUMNS = 60 };

struct lines {
    char *text, **items;
    size_t count;
};

static bool starts_number(const char *text)
{
    text += *text == '-';
    return isdigit((unsigned char)text[*text == '.']);
}

/* Numbers sort by value, so that lines within a tolerance of each other end up side by side. */
static int compare_lines(const void *left, const void *right)
{
    char *a = *(char *const *)left;
    char *b = *(char *const *)right;
    while (*a || *b) {
        int order = starts_number(b) - starts_number(a);
        if (!order && starts_number(a)) {
            long double x = strtold(a, &a);
            long double y = strtold(b, &b);
            order = (x > y) - (x < y);
        } else if (!order) {
            order = (unsigned char)*a++ - (unsigned char)*b++;
        }
        if (order)
            return order;
    }
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static struct lines split_lines(struct contents contents, bool sorted)
{
    struct lines lines = {.text = utf8_repair(contents.bytes, contents.length)};
    size_t filled = 0;
    for (char *rest = lines.text; rest;) {
        char *line = strsep(&rest, "\n");
        for (size_t end = strlen(line); end && strchr(" \t\r", line[end - 1]); end--)
            line[end - 1] = '\0';
        *APPEND(lines.items, lines.count) = line;
        filled = *line ? lines.count : filled;
    }
    lines.count = filled;
    if (sorted && lines.count)
        qsort(lines.items, lines.count, sizeof(*lines.items), compare_lines);
    return lines;
}

static struct lines split_string(const char *string, bool sorted)
{
    return split_lines((struct contents){string, strlen(string)}, sorted);
}

static void lines_done(struct lines *lines)
{
    free(lines->text);
    free(lines->items);
}

/* Moves both to where they first differ, and then gives false. */
static bool skip_agreeing(struct tolerance tolerance, char **expected, char **actual)
{
    bool loose = tolerance.absolute > 0 || tolerance.relative > 0;
    while (**expected || **actual) {
        char *next_expected = *expected + 1, *next_actual = *actual + 1;
        if (loose && starts_number(*expected) && starts_number(*actual)) {
            long double wanted = strtold(*expected, &next_expected);
            if (!value_agrees(tolerance, wanted, strtold(*actual, &next_actual)))
                return false;
        } else if (**expected != **actual) {
            return false;
        }
        *expected = next_expected;
        *actual = next_actual;
    }
    return true;
}

static bool lines_agree(struct tolerance tolerance, char *expected, char *actual)
{
    return skip_agreeing(tolerance, &expected, &actual);
}

bool compare_line_matches(struct tolerance tolerance, char *wanted, char *actual)
{
    while (!skip_agreeing(tolerance, &wanted, &actual)) {
        /* A number may be padded to a width, so the spaces before it do not count. */
        char *blank = wanted + strspn(wanted, " "), *end = actual;
        if (strncmp(blank, COMPARE_ANY_NUMBER, strlen(COMPARE_ANY_NUMBER)) == 0)
            (void)strtold(actual, &end);
        if (end == actual)
            return false;
        wanted = blank + strlen(COMPARE_ANY_NUMBER);
        actual = end;
    }
    return true;
}

/* How many lines agree at the start of both. */
static size_t count_agreeing(struct tolerance tolerance, const struct lines *wanted,
                             const struct lines *got)
{
    size_t at = 0;
    while (at < wanted->count && at < got->count &&
           lines_agree(tolerance, wanted->items[at], got->items[at]))
        at++;
    return at;
}

/* How many of the wanted lines are found in their order, when other lines may stand between.
 * `after` gets the index of the line that follows the last one found. */
static size_t count_found(struct tolerance tolerance, const struct lines *wanted,
                          const struct lines *got, size_t *after)
{
    size_t found = 0;
    *after = 0;
    for (size_t at = 0; at < got->count && found < wanted->count; at++) {
        if (compare_line_matches(tolerance, wanted->items[found], got->items[at])) {
            found++;
            *after = at + 1;
        }
    }
    return found;
}

static struct facts *add_fault(struct finding_list *findings, const char *code)
{
    struct finding *finding =
        finding_add(findings, FINDING_WRONG_OUTPUT, SEVERITY_ERROR, code, NULL, 0, 0, 1);
    return finding ? finding->facts : NULL;
}

static void add_line(struct facts *facts, struct text_fact fact, const struct lines *lines,
                     size_t index)
{
    if (index >= lines->count)
        return;
    const char *line = lines->items[index];
    size_t fitting = utf8_fit(line, SHOWN_COLUMNS);
    char *shown = xasprintf("%.*s%s", (int)fitting, line, line[fitting] ? "..." : "");
    facts_add_text(facts, fact, shown);
    free(shown);
}

enum difference { EMPTY, LINE_LACKING, LINE_UNWANTED, ENDS_EARLY, GOES_ON, LINE_DIFFERS };

static const struct {
    const char *printed, *file;
} codes[] = {
    [EMPTY] = {"output.nothing-printed", "output.file.empty"},
    [LINE_LACKING] = {"output.line-lacking", "output.file.line-lacking"},
    [LINE_UNWANTED] = {"output.line-unwanted", "output.file.line-unwanted"},
    [ENDS_EARLY] = {"output.ends-early", "output.file.ends-early"},
    [GOES_ON] = {"output.goes-on", "output.file.goes-on"},
    [LINE_DIFFERS] = {"output.line-differs", "output.file.line-differs"},
};

static enum difference classify(const struct lines *wanted, const struct lines *got, size_t at,
                                bool unordered)
{
    if (got->count == 0)
        return EMPTY;
    if (unordered) {
        bool lacks = at == got->count ||
                     (at < wanted->count && compare_lines(&wanted->items[at], &got->items[at]) < 0);
        return lacks ? LINE_LACKING : LINE_UNWANTED;
    }
    if (at == got->count)
        return ENDS_EARLY;
    return at == wanted->count ? GOES_ON : LINE_DIFFERS;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static void add_excerpt(struct facts *facts, struct text_fact fact, const char *line,
                        const char *place)
{
    const char *start = place - line > CONTEXT_BYTES ? place - CONTEXT_BYTES : line;
    while (start > line && continues_character(*start))
        start--;
    size_t fitting = utf8_fit(start, EXCERPT_COLUMNS);
    char *shown = xasprintf("%s%.*s%s", start > line ? "..." : "", (int)fitting, start,
                            start[fitting] ? "..." : "");
    facts_add_text(facts, fact, shown);
    free(shown);
}

/* A line of a file may hold a whole row of an image, so only the part that differs is quoted. */
static void point_at_column(struct facts *facts, struct tolerance tolerance, char *expected_line,
                            char *actual_line)
{
    char *expected = expected_line, *actual = actual_line;
    skip_agreeing(tolerance, &expected, &actual);
    int64_t column = !continues_character(*actual);
    for (const char *at = actual_line; at < actual; at++)
        column += !continues_character(*at);
    facts_add_number(facts, FACT_COLUMN, column);
    add_excerpt(facts, FACT_EXPECTED, expected_line, expected);
    add_excerpt(facts, FACT_ACTUAL, actual_line, actual);
}

/* `name` is that of the file, or NULL for printed text. */
static bool compare_whole(const struct test_case *test, const char *name, struct contents expected,
                          struct contents actual, struct finding_list *findings)
{
    struct lines wanted = split_lines(expected, test->printed_unordered);
    struct lines got = split_lines(actual, test->printed_unordered);
    size_t at = count_agreeing(test->tolerance, &wanted, &got), after = 0;
    bool agree = at == wanted.count && at == got.count;
    if (!agree) {
        enum difference kind = classify(&wanted, &got, at, test->printed_unordered);
        struct facts *facts = add_fault(findings, name ? codes[kind].file : codes[kind].printed);
        facts_add_number(facts, FACT_NUMBER, (int64_t)at + 1);
        add_line(facts, FACT_EXPECTED, &wanted, at);
        add_line(facts, FACT_ACTUAL, &got, at);
        if (name)
            facts_add_text(facts, FACT_NAME, name);
        if (name && kind == LINE_DIFFERS)
            point_at_column(facts, test->tolerance, wanted.items[at], got.items[at]);
        if (!name && count_found(test->tolerance, &wanted, &got, &after) == wanted.count)
            facts_add_phrase(facts, FACT_PATTERN, "output.pattern.extra-lines");
    }
    lines_done(&wanted);
    lines_done(&got);
    return agree;
}

/* The line, from index `first` on, that has the longest start in common with `wanted`. It must
 * share half of it. Else the result is past the last line. */
static size_t find_similar(const char *wanted, const struct lines *got, size_t first)
{
    size_t best = got->count, longest = strlen(wanted) / 2;
    for (size_t at = first; at < got->count; at++) {
        size_t common = 0;
        while (wanted[common] && wanted[common] == got->items[at][common])
            common++;
        if (common > longest) {
            best = at;
            longest = common;
        }
    }
    return best;
}

/* Says why a line that seems to be in the output does not count. */
static void explain_lacking(struct facts *facts, const struct test_case *test, char *wanted,
                            const struct lines *got, size_t after)
{
    for (size_t at = 0; at < got->count; at++) {
        bool is_early = !test->printed_unordered && at + 1 < after &&
                        compare_line_matches(test->tolerance, wanted, got->items[at]);
        bool is_joined =
            strlen(got->items[at]) > strlen(wanted) && path_has_suffix(got->items[at], wanted);
        if (is_early || is_joined) {
            facts_add_phrase(facts, FACT_PATTERN,
                             is_early ? "output.pattern.line-early" : "output.pattern.line-joined");
            return;
        }
    }
    size_t similar = find_similar(wanted, got, after);
    if (similar < got->count)
        add_line(facts_add_phrase(facts, FACT_PATTERN, "output.pattern.line-similar"), FACT_ACTUAL,
                 got, similar);
}

/* The index of the first wanted line that no line is left for, or their count. */
static size_t count_found_anywhere(struct tolerance tolerance, const struct lines *wanted,
                                   const struct lines *got)
{
    bool *is_taken = xcalloc(got->count + 1, sizeof *is_taken);
    size_t found = 0;
    /* Both lists are sorted, so the search goes on from the latest match. */
    for (size_t at = 0, tried = 0; found < wanted->count && tried < got->count;
         at = (at + 1) % got->count) {
        tried++;
        if (!is_taken[at] &&
            compare_line_matches(tolerance, wanted->items[found], got->items[at])) {
            is_taken[at] = true;
            found++;
            tried = 0;
        }
    }
    free(is_taken);
    return found;
}

static bool compare_among(const struct test_case *test, struct contents printed,
                          struct finding_list *findings)
{
    struct lines wanted = split_string(test->printed_among, test->printed_unordered);
    struct lines got = split_lines(printed, test->printed_unordered);
    size_t after = 0;
    size_t found = test->printed_unordered ? count_found_anywhere(test->tolerance, &wanted, &got)
                                           : count_found(test->tolerance, &wanted, &got, &after);
    bool agree = found == wanted.count;
    if (!agree) {
        struct facts *facts = add_fault(findings, COMPARE_LINE_LACKING);
        add_line(facts, FACT_EXPECTED, &wanted, found);
        explain_lacking(facts, test, wanted.items[found], &got, after);
    }
    lines_done(&wanted);
    lines_done(&got);
    return agree;
}

bool compare_printed(const struct test_case *test, struct contents printed,
                     struct finding_list *findings)
{
    if (test->printed &&
        !compare_whole(test, NULL, (struct contents){test->printed, strlen(test->printed)}, printed,
                       findings))
        return false;
    return !test->printed_among || compare_among(test, printed, findings);
}

bool compare_text_file(const struct test_case *test, const char *name, struct contents expected,
                       struct contents actual, struct finding_list *findings)
{
    return compare_whole(test, name, expected, actual, findings);
}
