/* A solution may be a whole copy of the handout, a flat folder of the changed files, or one file.
 */
#include "src/author/solution_files.h"

#include "checker/base/alloc.h"
#include "checker/base/c_lexer.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "src/author/tree.h"
#include "src/course/handout.h"

#include <stdlib.h>
#include <string.h>

char *solution_files_find(const char *handout)
{
    static const char *const endings[] = {"/solution", "/solutions", "/solution.cu",
                                          "-solution", "_solution",  "/../solution"};
    char *folder = realpath(handout, NULL), *found = NULL;
    for (size_t i = 0; folder && !found && i < COUNT(endings); i++) {
        char *path = xasprintf("%s%s", folder, endings[i]);
        found = realpath(path, NULL);
        free(path);
    }
    free(folder);
    return found;
}

/* Comments, spacing and line ends do not count. */
static bool is_same_code(const char *path, const char *handout, const char *name)
{
    char *text = tree_read_text("", path), *other_text = tree_read_text(handout, name);
    struct c_lexer lexer = {.at = text}, other_lexer = {.at = other_text};
    struct c_token token, other;
    bool same = true;
    while (same && c_lexer_next_code(&lexer, &token))
        same = c_lexer_next_code(&other_lexer, &other) && token.length == other.length &&
               memcmp(token.start, other.start, token.length) == 0;
    same = same && !c_lexer_next_code(&other_lexer, &other);
    free(other_text);
    free(text);
    return same;
}

/* The only one of `files` whose path ends so, or NULL. */
static const char *find_only(const struct words *files, const char *ending,
                             bool (*ends)(const char *path, const char *ending))
{
    const char *found = NULL;
    for (size_t i = 0; i < files->count; i++) {
        if (found && ends(files->items[i], ending))
            return NULL;
        found = ends(files->items[i], ending) ? files->items[i] : found;
    }
    return found;
}

/* The handout's file that a file of the solution replaces, or NULL. */
static const char *counterpart(const struct words *files, const char *name)
{
    return words_has(words_list(files), name) ? name : find_only(files, name, path_ends_with);
}

static void add(struct solution_files *matched, const char *name, const char *path)
{
    words_add(&matched->names, name);
    words_add(&matched->paths, path);
}

/* A file such as solution.cu replaces the file that was named, or the only one of its kind. */
static char *match_file(struct solution_files *matched, const char *path, const struct words *files)
{
    const char *name =
        matched->answers.count ? matched->answers.items[0] : counterpart(files, path_name(path));
    if (!name && strchr(path_name(path), '.'))
        name = find_only(files, strrchr(path, '.'), path_has_suffix);
    if (!name)
        return message("import.replaces-what", "file", path, NULL);
    add(matched, name, path);
    return NULL;
}

static char *match_folder(struct solution_files *matched, const char *folder,
                          const struct words *files)
{
    struct words all = {0}, strangers = {0};
    char *error = tree_list(folder, &all, NULL);
    for (size_t i = 0; i < all.count; i++) {
        const char *own = all.items[i], *name = counterpart(files, own);
        char *path = path_join(folder, own);
        if (!name && handout_is_source(own))
            words_add(&strangers, path);
        else if (handout_is_code(own) || (name && words_has(words_list(&matched->answers), name)))
            add(matched, name ? name : own, path);
        free(path);
    }
    if (!error && strangers.count == 1 && !matched->names.count)
        error = match_file(matched, strangers.items[0], files);
    words_done(&strangers);
    words_done(&all);
    return error;
}

char *solution_files_match(struct solution_files *matched, const char *solution,
                           const char *handout, const struct words *files,
                           const char *const *answers)
{
    for (const char *const *answer = answers; *answer; answer++) {
        words_take(&matched->answers, path_tidy(*answer));
        if (!words_has(words_list(files), matched->answers.items[answer - answers]))
            return message("import.unknown-answer", "name", *answer, "folder", handout, NULL);
    }
    char *error = folder_exists(solution) ? match_folder(matched, solution, files)
                                          : match_file(matched, solution, files);
    for (size_t i = 0; !*answers && i < matched->names.count; i++) {
        const char *name = matched->names.items[i];
        if (words_has(words_list(files), name) &&
            !is_same_code(matched->paths.items[i], handout, name))
            words_add(&matched->answers, name);
    }
    return error;
}

void solution_files_done(struct solution_files *matched)
{
    words_done(&matched->names);
    words_done(&matched->paths);
    words_done(&matched->answers);
}
