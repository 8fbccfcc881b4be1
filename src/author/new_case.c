/* The data of hidden cases cannot lie in the handout, so an argument may name a file anywhere. A
 * case's program sees only its working folder, so such a file gets a name in there. */
#include "src/author/new_case.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/judge/parse_files.h"
#include "src/author/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INPUT_BYTES = 4 << 20 };

static bool is_offered(const struct offer *offer, const char *name)
{
    for (size_t i = 0; i < offer->files.count; i++) {
        if (strcmp(offer->files.items[i].name, name) == 0)
            return true;
    }
    return words_has(words_list(&offer->folders), name);
}

static char *offer_tree(struct offer *offer, const char *name, const char *path)
{
    if (!folder_exists(path)) {
        source_map_add(&offer->files, name, path);
        return NULL;
    }
    struct words files = {0}, folders = {0};
    words_add(&folders, "");
    char *error = tree_list(path, &files, &folders);
    for (size_t i = 0; i < folders.count; i++)
        words_take(&offer->folders, path_join(name, folders.items[i]));
    for (size_t i = 0; i < files.count; i++) {
        char *inner = path_join(name, files.items[i]), *from = path_join(path, files.items[i]);
        if (!is_offered(offer, inner))
            source_map_add(&offer->files, inner, from);
        free(from);
        free(inner);
    }
    words_done(&folders);
    words_done(&files);
    return error;
}

char *offer_handout(struct offer *offer, const struct lesson *lesson)
{
    return lesson->handout.folder ? offer_tree(offer, "", lesson->handout.folder) : NULL;
}

/* The path of the handout's file or folder that `word` names, or NULL. The caller frees it. */
static char *find_in_handout(const struct lesson *lesson, const char *word)
{
    char *name = path_tidy(word);
    char *path = lesson->handout.folder && parse_is_inner_path(name)
                     ? path_join(lesson->handout.folder, name)
                     : NULL;
    free(name);
    if (path && file_exists(path))
        return path;
    free(path);
    return NULL;
}

/* Its last part, with a number in front if that is taken. The caller frees it. */
static char *choose_name(const struct lesson *lesson, const struct offer *offer, const char *tidy)
{
    for (unsigned number = 1;; number++) {
        char *name =
            number == 1 ? xstrdup(path_name(tidy)) : xasprintf("%u-%s", number, path_name(tidy));
        char *twin = find_in_handout(lesson, name);
        bool is_free = !twin && !is_offered(offer, name);
        free(twin);
        if (is_free)
            return name;
        free(name);
    }
}

/* Adds the part of an argument to `argument`, under its new name if it is a path elsewhere. */
static char *add_part(struct text *argument, const struct lesson *lesson, const char *part,
                      struct offer *offer)
{
    char *tidy = path_tidy(part), *in_handout = find_in_handout(lesson, part), *error = NULL;
    char *folder = path_folder(tidy);
    bool is_outside = !parse_is_inner_path(tidy);
    if (in_handout || !parse_is_inner_path(path_name(tidy))) {
        text_add(argument, part);
    } else if (is_outside && folder_exists(folder)) {
        char *name = choose_name(lesson, offer, tidy);
        text_addf(argument, "%s%s", name, path_has_suffix(part, "/") ? "/" : "");
        error = file_exists(part) ? offer_tree(offer, name, part) : NULL;
        free(name);
    } else {
        text_add(argument, part);
        if (!is_outside && file_exists(part))
            error = offer_tree(offer, tidy, part);
        else if (!is_outside && strchr(tidy, '/') && !is_offered(offer, folder))
            words_add(&offer->folders, folder);
    }
    free(folder);
    free(in_handout);
    free(tidy);
    return error;
}

/* A path may be a part of an argument, as in "--input=a.raw,b.raw". */
static char *add_argument(cJSON *arguments, const struct lesson *lesson, const char *word,
                          struct offer *offer)
{
    struct text argument = {0};
    char *error = NULL;
    while (*word && !error) {
        size_t length = file_exists(word) ? strlen(word) : strcspn(word, ",=");
        char *part = xstrndup(word, length);
        error = add_part(&argument, lesson, part, offer);
        free(part);
        word += length;
        if (*word)
            text_add_char(&argument, *word++);
    }
    char *valid = utf8_repair(text_string(&argument), argument.length);
    cJSON_AddItemToArray(arguments, cJSON_CreateString(valid));
    free(valid);
    text_done(&argument);
    return error;
}

static char *add_input(cJSON *step, const struct lesson *lesson, const char *name)
{
    size_t length = 0;
    char *in_handout = find_in_handout(lesson, name);
    char *text = file_read(in_handout ? in_handout : name, MOST_INPUT_BYTES, &length);
    char *error = NULL;
    if (!text)
        error = message("cases.no-file", "file", name, "reason", strerror(errno), NULL);
    else if (strlen(text) < length || utf8_valid_length(text, length) < length)
        error = message("record.binary-input", "file", name, NULL);
    else
        json_add_text(step, "stdin", text);
    free(text);
    free(in_handout);
    return error;
}

static bool has_case(const cJSON *cases, const char *name)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, cases) {
        if (strcmp(json_string(item, "name", ""), name) == 0)
            return true;
    }
    return false;
}

/* Students see the names of hidden cases, so a name says nothing of the arguments. */
static void add_name(cJSON *json, const cJSON *cases, bool hidden)
{
    for (unsigned number = 1; !json_get(json, "name"); number++) {
        char *name = xasprintf("%s-%u", hidden ? "hidden" : "case", number);
        if (!has_case(cases, name))
            json_add_text(json, "name", name);
        free(name);
    }
}

char *new_case_add(cJSON *cases, const struct lesson *lesson, const struct shell_command *command,
                   bool hidden, struct offer *offer)
{
    cJSON *json = cJSON_CreateObject(), *step = cJSON_CreateObject();
    add_name(json, cases, hidden);
    cJSON_AddItemToArray(cases, json);
    json_add_integer(json, "points", 1);
    if (hidden)
        cJSON_AddTrueToObject(json, "hidden");
    cJSON_AddItemToArray(cJSON_AddArrayToObject(json, "run"), step);
    cJSON *arguments = cJSON_AddArrayToObject(step, "main");
    char *error = command->input ? add_input(step, lesson, command->input) : NULL;
    for (size_t i = 0; !error && i < command->words.count; i++)
        error = add_argument(arguments, lesson, command->words.items[i], offer);
    return error;
}

void offer_done(struct offer *offer)
{
    source_map_done(&offer->files);
    words_done(&offer->folders);
}
