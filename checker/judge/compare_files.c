/* The expected file decides whether an output is compared as text or as binary data. */
#include "checker/judge/compare_files.h"

#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/judge/case_folder.h"
#include "checker/judge/compare.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Right text can be longer than the expected text, by spaces and by digits within the tolerance. */
enum { SIZE_FACTOR = 16, SIZE_MARGIN = 1 << 20 };

bool compare_is_text(const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\r' &&
            bytes[i] != '\t')
            return false;
    }
    return utf8_valid_length(bytes, length) == length;
}

static struct facts *add_fault(struct case_run *run, const char *code, const char *name)
{
    struct finding *finding =
        finding_add(&run->findings, FINDING_WRONG_OUTPUT, SEVERITY_ERROR, code, NULL, 0, 0, 1);
    struct facts *facts = finding ? finding->facts : NULL;
    facts_add_text(facts, FACT_NAME, name);
    return facts;
}

static void add_byte(struct facts *facts, struct text_fact fact, char byte)
{
    char digits[8];
    snprintf(digits, sizeof digits, "0x%02x", (unsigned char)byte);
    facts_add_text(facts, fact, digits);
}

static bool compare_bytes(struct case_run *run, const char *name, struct contents expected,
                          struct contents actual)
{
    size_t shorter = expected.length < actual.length ? expected.length : actual.length;
    size_t first = 0, differing = 0;
    for (size_t i = 0; i < shorter; i++) {
        if (expected.bytes[i] != actual.bytes[i] && !differing++)
            first = i;
    }
    bool is_same_size = expected.length == actual.length;
    if (!differing && is_same_size)
        return true;
    struct facts *facts = add_fault(
        run, is_same_size ? "output.file.byte-differs" : "output.file.size-differs", name);
    facts_add_number(facts, FACT_OFFSET, (int64_t)(differing ? first : shorter));
    facts_add_number(facts, FACT_BYTES, (int64_t)actual.length);
    facts_add_number(facts, FACT_TOTAL, (int64_t)expected.length);
    if (is_same_size) {
        facts_add_number(facts, FACT_DIFFERING, (int64_t)differing);
        add_byte(facts, FACT_EXPECTED, expected.bytes[first]);
        add_byte(facts, FACT_ACTUAL, actual.bytes[first]);
    }
    return false;
}

/* A count in a file's header, read as a float, is subnormal. No tolerance applies to it. */
static bool numbers_agree(const struct test_case *test, long double wanted, long double got)
{
    long double least = test->binary_float_bytes == sizeof(float) ? FLT_MIN : DBL_MIN;
    bool is_count = wanted != 0 && fabsl(wanted) < least;
    return is_count ? wanted == got : value_agrees(test->tolerance, wanted, got);
}

static void add_number(struct facts *facts, struct text_fact fact, long double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.9Lg", value);
    facts_add_text(facts, fact, digits);
}

/* Both have the same length, which is a multiple of a number's. */
static bool compare_numbers(struct case_run *run, const char *name, struct contents expected,
                            struct contents actual)
{
    size_t size = run->test->binary_float_bytes, count = expected.length / size;
    const struct value_type *type = value_type_find(size == sizeof(float) ? "float" : "double");
    size_t first = 0, differing = 0;
    for (size_t i = 0; i < count; i++) {
        if (!numbers_agree(run->test, value_get(type, expected.bytes, i),
                           value_get(type, actual.bytes, i)) &&
            !differing++)
            first = i;
    }
    if (!differing)
        return true;
    struct facts *facts = add_fault(run, "output.file.number-differs", name);
    facts_add_number(facts, FACT_INDEX, (int64_t)first);
    facts_add_number(facts, FACT_DIFFERING, (int64_t)differing);
    facts_add_number(facts, FACT_TOTAL, (int64_t)count);
    add_number(facts, FACT_EXPECTED, value_get(type, expected.bytes, first));
    add_number(facts, FACT_ACTUAL, value_get(type, actual.bytes, first));
    return false;
}

static bool compare_contents(struct case_run *run, const char *name, struct contents expected,
                             struct contents actual)
{
    if (expected.length == actual.length &&
        memcmp(expected.bytes, actual.bytes, actual.length) == 0)
        return true;
    if (compare_is_text(expected.bytes, expected.length))
        return compare_text_file(run->test, name, expected, actual, &run->findings);
    size_t size = run->test->binary_float_bytes;
    if (size && expected.length == actual.length && expected.length % size == 0)
        return compare_numbers(run, name, expected, actual);
    return compare_bytes(run, name, expected, actual);
}

static bool compare_file(struct case_run *run, const struct case_file *file)
{
    size_t wanted_length = 0, length = 0;
    char *wanted = file->path ? file_read(file->path, MOST_FILE_BYTES, &wanted_length) : NULL;
    if (file->path && !wanted) {
        run->error = message("cases.no-file", "file", file->path, "reason", strerror(errno), NULL);
        return false;
    }
    size_t limit = wanted_length * SIZE_FACTOR + SIZE_MARGIN;
    if (!wanted || limit > MOST_FILE_BYTES)
        limit = MOST_FILE_BYTES;
    char *bytes = NULL;
    enum output_state state = case_folder_read(run->folder, file->name, limit, &bytes, &length);
    if (state == OUTPUT_TROUBLE)
        run->error = message("cases.no-file", "file", file->name, "reason", strerror(errno), NULL);
    else if (state == OUTPUT_MISSING)
        add_fault(run, "output.file.missing", file->name);
    else if (state == OUTPUT_NOT_PLAIN)
        add_fault(run, "output.file.not-plain", file->name);
    else if (state == OUTPUT_TOO_LARGE)
        add_fault(run, "output.file.too-large", file->name);
    bool right = bytes && (!wanted || compare_contents(run, file->name,
                                                       (struct contents){wanted, wanted_length},
                                                       (struct contents){bytes, length}));
    free(bytes);
    free(wanted);
    return right;
}

bool compare_files(struct case_run *run)
{
    const struct case_files *files = &run->test->expected_files;
    bool right = true;
    for (size_t i = 0; right && i < files->count; i++)
        right = compare_file(run, &files->items[i]);
    return right;
}
