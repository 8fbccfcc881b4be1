/* The ways to name a student are tried from the most exact on, and the first that fits decides. */
#include "src/grade/student_id.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "checker/base/nearest.h"
#include "src/grade/recode.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum way { WAY_EXACT, WAY_ANY_ID, WAY_NUMBER, WAY_TEAM, WAY_ACCENTS, WAY_COUNT };

/* A spreadsheet saves 00731 as 731, and a data tool as 731.0. */
static bool is_same_number(const char *key, const char *typed)
{
    if (!*key || key[strspn(key, "0123456789")])
        return false;
    key += strspn(key, "0");
    typed += strspn(typed, "0");
    size_t length = strlen(key);
    return strncmp(key, typed, length) == 0 &&
           (!typed[length] || strcmp(typed + length, ".0") == 0);
}

/* NULL if `text` is ASCII already, or has letters that ASCII cannot spell. */
static char *without_accents(const char *text)
{
    size_t length = strlen(text);
    /* The locale says how letters are spelled in ASCII. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode)
        return NULL;
    locale_t earlier = uselocale(unicode);
    char *plain = recode(text, &length, "UTF-8", "ASCII//TRANSLIT");
    uselocale(earlier);
    freelocale(unicode);
    if (plain && !strchr(plain, '?') && strcmp(plain, text) != 0)
        return plain;
    free(plain);
    return NULL;
}

/* An accent may be part of its letter, or follow it as a character of its own, as macOS writes it.
 */
static bool has_same_letters(const char *id, const char *typed)
{
    char *one = without_accents(id), *other = one ? without_accents(typed) : NULL;
    bool is_same = other && strcasecmp(one, other) == 0;
    free(other);
    free(one);
    return is_same;
}

static bool fits(const struct student *student, const char *id, enum way way)
{
    switch (way) {
    case WAY_EXACT:
        return strcmp(student->id, id) == 0;
    case WAY_ANY_ID:
        return strcasecmp(student->id, id) == 0 || strcasecmp(student->key, id) == 0 ||
               strcasecmp(student->email, id) == 0;
    case WAY_NUMBER:
        return is_same_number(student->key, id);
    case WAY_ACCENTS:
        return has_same_letters(student->id, id);
    default:
        return strcasecmp(student->submission->key, id) == 0;
    }
}

static char *explain_unknown(const struct grading *grading, const char *id)
{
    struct nearest nearest = {.typed = id};
    for (size_t i = 0; i < grading->student_count; i++) {
        const struct student *student = &grading->students[i];
        if (strcasecmp(student->name, id) == 0)
            return message("term.near-student", "id", id, "near", student->id, NULL);
        nearest_offer(&nearest, student->id);
    }
    return message(nearest.best ? "term.near-student" : "term.unknown-student", "id", id, "near",
                   nearest.best, NULL);
}

char *student_id_find(const struct grading *grading, const char *id, struct student_list *found)
{
    *found = (struct student_list){0};
    for (enum way way = 0; *id && way < WAY_COUNT; way++) {
        for (size_t i = 0; i < grading->student_count; i++) {
            if (fits(&grading->students[i], id, way))
                *APPEND(found->items, found->count) = &grading->students[i];
        }
        if (found->count > 1 && way != WAY_TEAM) {
            found->count = 0;
            return message("term.two-students", "id", id, "one", found->items[0]->id, "other",
                           found->items[1]->id, NULL);
        }
        if (found->count)
            return NULL;
    }
    return explain_unknown(grading, id);
}
