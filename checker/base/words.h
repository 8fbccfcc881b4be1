/* A growing list of strings that it owns, ended by NULL like the arguments of a program.
 * A zeroed struct is empty, with `items` NULL. */
#ifndef CUTOR_BASE_WORDS_H
#define CUTOR_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct words {
    char **items;
    size_t count;
};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

void words_take(struct words *words, char *word); /* NULL adds nothing */
void words_add(struct words *words, const char *word);
void words_add_all(struct words *words, const char *const *list); /* `list` may be NULL */
const char *const *words_list(const struct words *words);         /* never NULL */
bool words_has(const char *const *list, const char *word);        /* `list` may be NULL */
void words_done(struct words *words);

#endif
