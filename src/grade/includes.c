/* A file comes along when its name is the last part of an included path. One too many does no
 * harm. */
#include "src/grade/includes.h"

#include "checker/base/alloc.h"
#include "checker/base/c_includes.h"
#include "checker/base/files.h"
#include "checker/base/table.h"
#include "src/grade/handout_names.h"
#include "src/grade/names.h"
#include "src/grade/store.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct search {
    struct includes *found;
    struct grading *grading;
    const struct submission *submission;
    const struct lesson *lesson;
    size_t answer_count; /* among the files found */
    struct table quoted; /* the names in the files found so far, by exact_key and by folded_key */
};

static uint64_t exact_key(const char *name, size_t length)
{
    return table_key_of(name, length, 0);
}

static uint64_t folded_key(const char *name, size_t length)
{
    uint64_t key = 1;
    for (size_t i = 0; i < length; i++)
        key = table_key(key, (uint64_t)tolower((unsigned char)name[i]));
    return key;
}

/* A handout's folder is on the include path, so there angle brackets find a header too. */
static void note_quoted_names(struct table *quoted, const struct lesson *lesson, const char *text)
{
    struct words names = lesson->handout.folder ? c_includes_all(text) : c_includes_quoted(text);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = path_name(names.items[i]);
        const char *backslash = strrchr(name, '\\');
        name = backslash ? backslash + 1 : name;
        *table_slot(quoted, exact_key(name, strlen(name))) = 1;
        *table_slot(quoted, folded_key(name, strlen(name))) = 1;
    }
    words_done(&names);
}

static bool mentions(const struct search *search, const char *path,
                     uint64_t (*key)(const char *name, size_t length))
{
    return table_get(&search->quoted, key(path_name(path), strlen(path_name(path))));
}

static bool is_staged(const struct includes *found, const struct input *input, const char *name)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->files[i].input == input || strcmp(found->files[i].name, name) == 0)
            return true;
    }
    return false;
}

static void stage(struct search *search, struct input *input, const char *name)
{
    struct includes *found = search->found;
    char *text = store_text(search->grading, input);
    found->files[found->count++] =
        (struct staged_file){arena_strdup(&search->grading->arena, name), input};
    note_quoted_names(&search->quoted, search->lesson, text);
    free(text);
}

/* The input's path from the folder that stands for the handout's, or NULL when it lies elsewhere.
 * Where the student has not kept the handout's folders, that is the answer file's own folder. */
static const char *path_from(const struct staged_file *answer, const struct input *input)
{
    const char *given = answer->input->name;
    size_t root = (size_t)(path_name(given) - given);
    size_t inner = (size_t)(path_name(answer->name) - answer->name);
    if (inner <= root && strncmp(given + root - inner, answer->name, inner) == 0 &&
        (inner == root || given[root - inner - 1] == '/'))
        root -= inner;
    bool is_near = *input->hash.hex && strcmp(input->attempt, answer->input->attempt) == 0 &&
                   strncmp(input->name, given, root) == 0;
    return is_near ? input->name + root : NULL;
}

static const char *place(const struct search *search, const struct input *input)
{
    const char *name = NULL;
    for (size_t i = 0; !name && i < search->answer_count; i++)
        name = path_from(&search->found->files[i], input);
    return name;
}

/* A student's copy of a handout's file never comes along as a header, nor does one that would take
 * the place of a header that the staff's code uses. */
static bool is_barred(const struct search *search, const struct input *input, const char *name)
{
    const struct lesson *lesson = search->lesson;
    return lesson->handout.folder &&
           (handout_names_fit(search->grading->options->course, lesson, input->name) ||
            handout_reserves(&lesson->handout, name));
}

/* Stages the first file that is mentioned under the name that `spell` makes of its own. */
static bool stage_next(struct search *search, char *(*spell)(const char *path))
{
    const struct includes *found = search->found;
    bool staged = false;
    for (size_t i = 0; !staged && i < search->submission->input_count; i++) {
        struct input *input = search->submission->inputs[i];
        const char *path = place(search, input);
        char *name = path ? spell(path) : NULL;
        staged = name && !is_staged(found, input, name) && !name_is_unsafe(name) &&
                 mentions(search, name, exact_key) && !is_barred(search, input, name);
        if (staged)
            stage(search, input, name);
        free(name);
    }
    return staged;
}

static bool has_namesake(const struct includes *found, const struct input *input)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->files[i].input == input ||
            strcmp(path_name(found->files[i].name), path_name(input->name)) == 0)
            return true;
    }
    return false;
}

static const struct input *find_unused(const struct search *search)
{
    for (size_t i = 0; i < search->submission->input_count; i++) {
        const struct input *input = search->submission->inputs[i];
        if (mentions(search, input->name, folded_key) && !has_namesake(search->found, input) &&
            !is_barred(search, input, input->name))
            return input;
    }
    return NULL;
}

void includes_find(struct includes *found, struct grading *grading,
                   const struct submission *submission, const struct lesson *lesson,
                   const struct staged_file *parts, size_t count)
{
    struct search search = {found, grading, submission, lesson, 0, {0}};
    *found = (struct includes){0};
    for (size_t i = 0; i < count; i++) {
        if (parts[i].input)
            stage(&search, parts[i].input, parts[i].name);
    }
    search.answer_count = found->count;
    /* mine-1.cuh stands in for mine.cuh only where there is no file of that very name. */
    while (found->count + 1 < search.answer_count + INCLUDES_MOST_FILES &&
           (stage_next(&search, xstrdup) || stage_next(&search, name_without_copy_mark)))
        continue;
    found->unused = find_unused(&search);
    table_done(&search.quoted);
}

void includes_hash(const struct includes *found, struct hash *hash)
{
    for (size_t i = 0; i < found->count; i++) {
        hash_add(hash, found->files[i].name);
        hash_add(hash, found->files[i].input->hash.hex);
    }
}

static struct hash_name hash_whole(struct grading *grading, const struct submission *submission,
                                   const struct lesson *lesson, struct staged_file answer)
{
    struct includes found;
    struct hash hash = {0};
    includes_find(&found, grading, submission, lesson, &answer, 1);
    includes_hash(&found, &hash);
    return hash_name(&hash);
}

bool includes_are_equal(struct grading *grading, const struct submission *submission,
                        const struct lesson *lesson, const char *name, struct input *one,
                        struct input *other)
{
    return strcmp(hash_whole(grading, submission, lesson, (struct staged_file){name, one}).hex,
                  hash_whole(grading, submission, lesson, (struct staged_file){name, other}).hex) ==
           0;
}
