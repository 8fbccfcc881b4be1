/* An exercise's cases as the judge holds them. docs/lesson-format.md describes their JSON.
 * A pointer that is added here must also be added to cases_pack.c. */
#ifndef CUTOR_JUDGE_CASES_H
#define CUTOR_JUDGE_CASES_H

#include "checker/judge/judge.h"
#include "checker/judge/value.h"
#include "checker/machine/card.h"

enum { MOST_CASES = 256, MOST_DATA = 32, MOST_STEPS = 1024, MOST_CASE_BYTES = 1 << 30 };
enum { MOST_CASE_FILES = 100, MOST_FILE_BYTES = 256 << 20 };

enum datum_place { PLACE_DEVICE, PLACE_SCALAR, PLACE_HOST, PLACE_SYMBOL };
enum datum_source { SOURCE_UNWRITTEN, SOURCE_VALUES, SOURCE_FILL, SOURCE_RANGE, SOURCE_RANDOM };

/* One entry of `data`. A scalar has one element, in `values`. */
struct datum {
    const char *name;
    const struct value_type *type;
    enum datum_place place;
    enum datum_source source;
    size_t count, columns; /* 0 columns: not a matrix */
    const void *values;
    long double first, second; /* the fill; the first and the step; the low and the high */
    uint64_t seed;
    bool has_own_seed; /* the lesson gives it */
    size_t written_at; /* its place among the keys of `data`, from 0 */

    const void *expected; /* or NULL */
    bool from_reference, is_validated, unordered;
};

enum step_kind { STEP_LAUNCH = 1, STEP_CALL = 2, STEP_MAIN = 4 };

struct step {
    enum step_kind kind;
    size_t number;                               /* among all steps of the exercise */
    const char *name;                            /* of the kernel or the function */
    size_t arguments[MOST_DATA], argument_count; /* indexes of data */
    uint32_t grid[3], block[3], shared_bytes;
    const char **words; /* for main, ended by NULL */
    const char *input;
};

/* A maximum that was not given is UINT64_MAX. */
struct requirements {
    unsigned uses, forbids;
    bool needs_kernel;
    struct costs most;
    uint64_t most_static_shared_bytes, most_dynamic_shared_bytes;
    uint64_t most_thread_loads, most_thread_stores, fewest_working_threads;
};

/* One entry of `files` or `expect_files`. */
struct case_file {
    const char *name; /* in the program's working folder */
    const char *path; /* of the course's copy; NULL for an output that the validator judges */
};

struct case_files {
    struct case_file *items; /* sorted by name */
    size_t count;
    uint64_t bytes; /* of them all */
};

/* `exercise.deductions`. Each set of kinds has a bit for each kind of finding. */
struct rubric {
    unsigned kinds;
    unsigned warning_kinds; /* those of `kinds` that are never errors */
    double shares[FINDING_KIND_COUNT];
};

struct test_case {
    const char *name;
    bool hidden;
    double points;
    struct datum data[MOST_DATA]; /* in the order of their first use as arguments, then by name */
    size_t datum_count;
    struct step *steps;
    size_t step_count;
    unsigned step_kinds;
    bool needs_reference, needs_validator;
    const char *printed;       /* all that it must print, or NULL */
    const char *printed_among; /* lines that it must print among others, or NULL */
    bool printed_unordered;    /* this holds for text files too */
    uint64_t print_limit;      /* in bytes */
    struct case_files files, expected_files;
    unsigned binary_float_bytes; /* of each number in a binary file; 0: it is compared as bytes */
    struct tolerance tolerance;
    struct requirements require;
    unsigned allowed_findings; /* a bit for each kind */
    uint64_t instruction_budget;
    bool has_own_budget;      /* the lesson gave it, so it does not grow */
    struct shortage shortage; /* which only the simulator can stage */
};

struct case_set {
    struct test_case *cases;
    size_t count, step_count;
    unsigned step_kinds;
    struct requirements require;
    struct rubric rubric;
    size_t withheld;                  /* the hidden cases that a students' copy lacks */
    const struct timing_plan *timing; /* or NULL */
};

/* MOST_CASE_BYTES does not apply to data that will lie on a GPU only. */
enum data_limit { DATA_WITHIN_LIMIT, DATA_OF_ANY_SIZE };

/* Reads a list of cases into `set`. `folders` is NULL where a case can have no files. */
void cases_parse(struct reader *reader, const cJSON *cases, enum data_limit limit,
                 const struct case_folders *folders, struct case_set *set);
/* Reads one more case. `set->cases` must have room for it. */
void cases_add(struct reader *reader, const cJSON *json, enum data_limit limit,
               const struct case_folders *folders, struct case_set *set);

static inline size_t datum_bytes(const struct datum *datum)
{
    return datum->count * datum->type->size;
}

static inline bool datum_is_compared(const struct datum *datum)
{
    return datum->expected || datum->from_reference || datum->is_validated;
}

/* Whether the case judges what is printed, or a file. */
static inline bool case_expects_text_or_files(const struct test_case *test)
{
    return test->printed || test->printed_among || test->expected_files.count;
}

#endif
