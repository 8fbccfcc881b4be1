/* The facts of a finding: the values that fill the blanks of its message, and that pictures are
 * drawn from. Each fact is declared in fact_names.h with its type, so the compiler refuses a
 * mistyped name, and a number where a text belongs. */
#ifndef CUTOR_REPORT_FACTS_H
#define CUTOR_REPORT_FACTS_H

#include "checker/report/fact_names.h"

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct facts;

struct number_fact {
    const char *name;
};

/* A number that the checked program chose. JSON holds it as a string, so all 64 bits survive. */
struct size_fact {
    const char *name;
};

struct text_fact {
    const char *name;
};

struct flag_fact {
    const char *name;
};

/* A part of a sentence, with a message key and facts of its own, such as "thread 3 of block 0". */
struct phrase_fact {
    const char *name;
};

struct list_fact {
    const char *name;
};

struct facts *facts_new(void);
struct facts *facts_copy(const struct facts *facts); /* of NULL, empty ones */
void facts_free(struct facts *facts);

/* Adding to NULL does nothing, so a caller need not ask whether its finding was a repeat. A fact
 * that is added again replaces the old one. Phrases and lists belong to `facts`. */
void facts_add_number(struct facts *facts, struct number_fact fact, int64_t value);
void facts_add_size(struct facts *facts, struct size_fact fact, uint64_t value);
void facts_add_text(struct facts *facts, struct text_fact fact, const char *bytes);
void facts_add_flag(struct facts *facts, struct flag_fact fact, bool value);
struct facts *facts_add_phrase(struct facts *facts, struct phrase_fact fact, const char *key);
/* Takes `phrase` over. */
void facts_take_phrase(struct facts *facts, struct phrase_fact fact, const char *key,
                       struct facts *phrase);
/* A JSON array, for plain values or for facts_append. */
cJSON *facts_add_list(struct facts *facts, struct list_fact fact);
struct facts *facts_append(cJSON *list);
void facts_remove_text(struct facts *facts, struct text_fact fact);

/* Shows `rewrite` each line number, in phrases and lists too. It may change the number, or give a
 * text to stand in its place, which is then freed. */
void facts_rewrite_lines(struct facts *facts, char *(*rewrite)(void *self, unsigned *line),
                         void *self);

/* Each takes NULL, and gives the fallback or NULL for a fact that is absent. */
int64_t facts_number(const struct facts *facts, struct number_fact fact, int64_t fallback);
const char *facts_text(const struct facts *facts, struct text_fact fact, const char *fallback);
bool facts_flag(const struct facts *facts, struct flag_fact fact);
const struct facts *facts_phrase(const struct facts *facts, struct phrase_fact fact);
const char *facts_phrase_key(const struct facts *phrase); /* "" for NULL */
const cJSON *facts_list(const struct facts *facts, struct list_fact fact);
const struct facts *facts_item(const struct facts *facts, struct list_fact fact, size_t index);

/* The message `key` with its blanks filled, in the current language. The caller frees it. */
char *facts_render(const struct facts *facts, const char *key);
/* Whether there is a fact for each blank of that message. */
bool facts_can_fill(const struct facts *facts, const char *key);

/* Copies, for a report's JSON. Each gives NULL for NULL. */
cJSON *facts_to_json(const struct facts *facts);
struct facts *facts_from_json(const cJSON *json);

#endif
