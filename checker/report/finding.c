/* Lists of findings, in which a repeat only raises a count. */
#include "checker/report/finding.h"

#include "checker/base/alloc.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[FINDING_KIND_COUNT] = {
    [FINDING_COMPILE_ERROR] = "compile-error",
    [FINDING_UNSUPPORTED] = "unsupported",
    [FINDING_API_ERROR] = "api-error",
    [FINDING_OUT_OF_BOUNDS] = "out-of-bounds",
    [FINDING_MISALIGNED] = "misaligned",
    [FINDING_HOST_ACCESS] = "host-access",
    [FINDING_BARRIER_DIVERGENCE] = "barrier-divergence",
    [FINDING_WARP_MASK] = "warp-mask",
    [FINDING_RACE] = "race",
    [FINDING_UNINITIALIZED] = "uninitialized",
    [FINDING_UNDEFINED_BEHAVIOR] = "undefined-behavior",
    [FINDING_NOT_A_NUMBER] = "not-a-number",
    [FINDING_HANG] = "hang",
    [FINDING_CRASH] = "crash",
    [FINDING_LIMIT] = "limit",
    [FINDING_WRONG_OUTPUT] = "wrong-output",
    [FINDING_REQUIREMENT] = "requirement",
    [FINDING_LEAK] = "leak",
    [FINDING_COMPILER_WARNING] = "compiler-warning",
};

static bool same_file(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool repeats(const struct finding *known, const struct finding *found, const char *code,
                    const char *file)
{
    if (known->kind != found->kind || known->severity != found->severity)
        return false;
    bool same_lines = (known->line == found->line && known->other_line == found->other_line) ||
                      (known->line == found->other_line && known->other_line == found->line);
    if (!same_lines || !same_file(known->file, file))
        return false;
    return found->line != 0 || strcmp(known->code, code) == 0;
}

/* A racing line repeats its finding for every thread, so looking for it must not take longer in a
 * longer list. These remember, by a hash of its lines, where a finding was last seen. All lists and
 * threads share them, and lists are sorted and edited, so a hint is checked before it is used. */
enum { HINT_BITS = 14, HINT_WAYS = 4 };
static atomic_uint hints[1 << HINT_BITS][HINT_WAYS];

static bool count_repeat(struct finding_list *list, const struct finding *found, const char *code,
                         const char *file)
{
    uint32_t lines =
        (found->line ^ found->other_line) * 0x85EBCA6BU + found->line + found->other_line;
    atomic_uint *ways = hints[lines * 0x9E3779B1U >> (32 - HINT_BITS)];
    for (size_t way = 0; way < HINT_WAYS; way++) {
        size_t i = ways[way];
        if (i < list->count && repeats(&list->items[i], found, code, file)) {
            list->items[i].count += found->count;
            return true;
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        struct finding *known = &list->items[i];
        if ((known->line == found->line || known->line == found->other_line) &&
            repeats(known, found, code, file)) {
            known->count += found->count;
            for (size_t way = HINT_WAYS - 1; way > 0; way--)
                ways[way] = ways[way - 1];
            ways[0] = (unsigned)i;
            return true;
        }
    }
    return false;
}

struct finding *finding_add(struct finding_list *list, enum finding_kind kind,
                            enum severity severity, const char *code, const char *file,
                            unsigned line, unsigned other_line, uint64_t count)
{
    struct finding found = {
        .kind = kind, .severity = severity, .line = line, .other_line = other_line, .count = count};
    if (count_repeat(list, &found, code, file))
        return NULL;
    found.file = xstrdup(file);
    found.code = xstrdup(code);
    found.facts = facts_new();
    struct finding *added = APPEND(list->items, list->count);
    *added = found;
    return added;
}

static void finding_done(struct finding *finding)
{
    free(finding->file);
    free(finding->code);
    free(finding->case_name);
    facts_free(finding->facts);
    facts_free(finding->evidence);
}

void finding_list_merge(struct finding_list *into, struct finding_list *from, const char *case_name)
{
    for (size_t i = 0; i < from->count; i++) {
        struct finding *found = &from->items[i];
        if (count_repeat(into, found, found->code, found->file)) {
            finding_done(found);
            continue;
        }
        if (!found->case_name)
            found->case_name = xstrdup(case_name);
        struct finding *added = APPEND(into->items, into->count);
        *added = *found;
    }
    free(from->items);
    *from = (struct finding_list){0};
}

void finding_list_merge_new(struct finding_list *into, struct finding_list *from)
{
    for (struct finding *found = from->items; from->count && found < from->items + from->count;
         found++)
        for (size_t i = 0; i < into->count; i++)
            if (repeats(&into->items[i], found, found->code, found->file))
                found->count = 0;
    finding_list_merge(into, from, NULL);
}

bool finding_list_has_error(const struct finding_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

bool finding_list_has_kind(const struct finding_list *list, enum finding_kind kind)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].kind == kind)
            return true;
    }
    return false;
}

void finding_list_drop(struct finding_list *list, unsigned kinds)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kinds & (1U << list->items[i].kind))
            finding_done(&list->items[i]);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void finding_list_done(struct finding_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        finding_done(&list->items[i]);
    free(list->items);
    *list = (struct finding_list){0};
}

const char *finding_kind_name(enum finding_kind kind)
{
    return kind_names[kind];
}

bool finding_kind_from_name(const char *name, enum finding_kind *kind)
{
    for (size_t i = 0; i < COUNT(kind_names); i++) {
        if (strcmp(name, kind_names[i]) == 0) {
            *kind = (enum finding_kind)i;
            return true;
        }
    }
    return false;
}

/* Frees `text`. `phrase` may be NULL. */
static char *add_sentence(char *text, const struct facts *phrase)
{
    if (!phrase)
        return text;
    char *sentence = facts_render(phrase, facts_phrase_key(phrase));
    char *both = xasprintf("%s %s", text, sentence);
    free(sentence);
    free(text);
    return both;
}

char *finding_message(const struct finding *finding)
{
    struct facts *facts = facts_copy(finding->facts);
    facts_add_number(facts, FACT_LINE, facts_number(facts, FACT_LINE, finding->line));
    if (!facts_text(facts, FACT_OTHER_LINE_ELSEWHERE, NULL))
        facts_add_number(facts, FACT_OTHER_LINE,
                         facts_number(facts, FACT_OTHER_LINE, finding->other_line));
    char *text = facts_render(facts, facts_text(facts, FACT_WORDING, finding->code));
    text = add_sentence(text, facts_phrase(facts, FACT_LOCAL));
    text = add_sentence(text, facts_phrase(facts, FACT_OTHER_HEADER));
    text = add_sentence(text, facts_phrase(facts, FACT_HEADER));
    text = add_sentence(text, facts_phrase(facts, FACT_PATTERN));
    text = add_sentence(text, facts_phrase(facts, FACT_ORIGIN));
    facts_free(facts);
    return text;
}
