/* Lists of strings, for command lines. */
#include "checker/base/words.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>

void words_take(struct words *words, char *word)
{
    if (!word)
        return;
    words->items = xrealloc(words->items, words->count + 2, sizeof(*words->items));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_add(struct words *words, const char *word)
{
    words_take(words, xstrdup(word));
}

void words_add_all(struct words *words, const char *const *list)
{
    for (; list && *list; list++)
        words_add(words, *list);
}

const char *const *words_list(const struct words *words)
{
    static const char *const empty[] = {NULL};
    return words->items ? (const char *const *)words->items : empty;
}

bool words_has(const char *const *list, const char *word)
{
    while (list && *list && strcmp(*list, word) != 0)
        list++;
    return list && *list;
}

void words_done(struct words *words)
{
    for (char **word = words->items; word && *word; word++)
        free(*word);
    free(words->items);
    *words = (struct words){0};
}
