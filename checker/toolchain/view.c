/* Follows includes from file to file by their text. A header too many does no harm. If one is
 * missed, the compile fails, and the caller compiles again with the real folders. */
#include "checker/toolchain/view.h"

#include "checker/base/alloc.h"
#include "checker/base/c_includes.h"
#include "checker/base/files.h"
#include "checker/toolchain/source.h"

#include <stdlib.h>
#include <string.h>

#define COPIES "cutor-view"

enum { MOST_FILES = 1024, MOST_BYTES = 32 << 20 };

struct search {
    struct view *view;
    struct words folders; /* real paths, each with a final slash */
    size_t root_length;   /* of what they have in common */
    size_t bytes_left;
};

static bool contains(const struct words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++) {
        if (strcmp(words->items[i], word) == 0)
            return true;
    }
    return false;
}

static struct search search_new(const struct words *folders)
{
    struct search search = {.root_length = SIZE_MAX, .bytes_left = MOST_BYTES};
    for (size_t i = 0; i < folders->count; i++) {
        char *real = realpath(folders->items[i], NULL);
        /* A folder that is not there stays empty. */
        char *folder = real ? xasprintf("%s/", real[1] ? real : "")
                            : xasprintf("%scutor-absent/", i ? search.folders.items[0] : "/");
        words_take(&search.folders, folder);
        size_t common = 0;
        for (size_t k = 0; folder[k] && folder[k] == search.folders.items[0][k]; k++)
            common = folder[k] == '/' ? k + 1 : common;
        if (common < search.root_length)
            search.root_length = common;
        free(real);
    }
    return search;
}

/* We are outside the sandbox here, so nothing is read that the compiler could not have read. */
static bool is_in_folders(const struct search *search, const char *real)
{
    for (size_t i = 0; i < search->folders.count; i++) {
        if (strncmp(real, search->folders.items[i], strlen(search->folders.items[i])) == 0)
            return true;
    }
    return false;
}

static void add_file(struct search *search, const char *folder, const char *name)
{
    struct view *view = search->view;
    char *path =
        xasprintf("%.*s%s/%s", (int)search->root_length, search->folders.items[0], folder, name);
    char *real = realpath(path, NULL);
    size_t length = 0;
    bool is_new = real && is_in_folders(search, real) && view->names.count < MOST_FILES &&
                  !contains(&view->names, real + search->root_length);
    char *bytes = is_new ? file_read(real, search->bytes_left, &length) : NULL;
    if (bytes) {
        search->bytes_left -= length;
        words_add(&view->names, real + search->root_length);
        words_take(&view->texts, source_clean(bytes, length));
    }
    free(bytes);
    free(real);
    free(path);
}

static void add_includes_of(struct search *search, const char *own_folder, const char *text)
{
    struct words names = c_includes_all(text);
    for (size_t i = 0; i < names.count; i++) {
        add_file(search, own_folder, names.items[i]);
        for (size_t k = 0; k < search->view->folders.count; k++)
            add_file(search, search->view->folders.items[k], names.items[i]);
    }
    words_done(&names);
}

void view_read(struct view *view, const struct words *folders, const char *source)
{
    struct search search = search_new(folders);
    *view = (struct view){0};
    search.view = view;
    for (size_t i = 0; i < folders->count; i++)
        words_add(&view->folders, search.folders.items[i] + search.root_length);
    add_includes_of(&search, view->folders.items[0], source);
    for (size_t i = 0; i < view->names.count; i++) {
        char *folder = path_folder(view->names.items[i]);
        add_includes_of(&search, folder, view->texts.items[i]);
        free(folder);
    }
    words_done(&search.folders);
}

void view_add_to_hash(const struct view *view, struct hash *hash)
{
    for (size_t i = 0; i < view->folders.count; i++)
        hash_add(hash, view->folders.items[i]);
    for (size_t i = 0; i < view->names.count; i++) {
        hash_add(hash, view->names.items[i]);
        hash_add(hash, view->texts.items[i]);
    }
}

bool view_lay_out(const struct view *view, const struct scratch *scratch)
{
    bool done = true;
    for (size_t i = 0; done && i < view->folders.count; i++) {
        char *folder = xasprintf("%s/" COPIES "/%s", scratch->folder, view->folders.items[i]);
        char *link = xasprintf(SCRATCH_LINK "%zu", i);
        done = folder_make(folder) && scratch_link(scratch, link, folder);
        free(link);
        free(folder);
    }
    for (size_t i = 0; done && i < view->names.count; i++) {
        const char *text = view->texts.items[i];
        char *path = xasprintf("%s/" COPIES "/%s", scratch->folder, view->names.items[i]);
        char *folder = path_folder(path);
        done = folder_make(folder) && scratch_write(folder, path_name(path), text, strlen(text));
        free(folder);
        free(path);
    }
    return done;
}

bool view_has(const struct view *view, const struct words *folders, const char *path)
{
    struct search search = search_new(folders);
    char *real = realpath(path, NULL);
    bool has =
        real && is_in_folders(&search, real) && contains(&view->names, real + search.root_length);
    free(real);
    words_done(&search.folders);
    return has;
}

void view_done(struct view *view)
{
    words_done(&view->folders);
    words_done(&view->names);
    words_done(&view->texts);
}
