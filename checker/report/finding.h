/* One thing wrong with a program, as facts. Its words come from assets/strings when shown. */
#ifndef CUTOR_REPORT_FINDING_H
#define CUTOR_REPORT_FINDING_H

#include "checker/report/facts.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the order they are shown: causes before their symptoms. */
enum finding_kind {
    FINDING_COMPILE_ERROR,
    FINDING_UNSUPPORTED,
    FINDING_API_ERROR,
    FINDING_OUT_OF_BOUNDS,
    FINDING_MISALIGNED,
    FINDING_HOST_ACCESS,
    FINDING_BARRIER_DIVERGENCE,
    FINDING_WARP_MASK,
    FINDING_RACE,
    FINDING_UNINITIALIZED,
    FINDING_UNDEFINED_BEHAVIOR,
    FINDING_NOT_A_NUMBER,
    FINDING_HANG,
    FINDING_CRASH,
    FINDING_LIMIT,
    FINDING_WRONG_OUTPUT,
    FINDING_REQUIREMENT,
    FINDING_LEAK,
    FINDING_COMPILER_WARNING,
    FINDING_KIND_COUNT
};

enum severity { SEVERITY_ERROR, SEVERITY_WARNING };

/* Owns everything it points to. */
struct finding {
    enum finding_kind kind;
    enum severity severity;
    char *file;                /* NULL: the file under test */
    unsigned line, other_line; /* 0: none */
    uint64_t count;
    char *code;             /* the message's key, such as "race.write-write" */
    struct facts *facts;    /* fills the message's blanks */
    struct facts *evidence; /* what a picture is drawn from, or NULL */
    char *case_name;        /* the first case that showed it, or NULL */
};

struct finding_list {
    struct finding *items;
    size_t count;
};

/* Keeps one finding per kind, severity, file and unordered pair of lines; one without a line is
 * told apart by its code. A repeat adds to the count and gives NULL. A new one has empty facts
 * and is returned for the caller to fill; the pointer lasts until the list next changes. */
struct finding *finding_add(struct finding_list *list, enum finding_kind kind,
                            enum severity severity, const char *code, const char *file,
                            unsigned line, unsigned other_line, uint64_t count);
/* Moves every finding over by the same rule, leaving `from` empty. `case_name` may be NULL. */
void finding_list_merge(struct finding_list *into, struct finding_list *from,
                        const char *case_name);
/* The same, but a repeat leaves the count as it is. */
void finding_list_merge_new(struct finding_list *into, struct finding_list *from);
bool finding_list_has_error(const struct finding_list *list);
bool finding_list_has_kind(const struct finding_list *list, enum finding_kind kind);
/* `kinds` has a bit for each kind. */
void finding_list_drop(struct finding_list *list, unsigned kinds);
void finding_list_done(struct finding_list *list);

const char *finding_kind_name(enum finding_kind kind); /* "out-of-bounds" */
bool finding_kind_from_name(const char *name, enum finding_kind *kind);
/* In the current language. {line} and {other_line} need no fact. The phrases FACT_PATTERN and
 * FACT_ORIGIN follow as sentences of their own. FACT_WORDING is a key to use in place of
 * `code`. The caller frees it. */
char *finding_message(const struct finding *finding);

#endif
