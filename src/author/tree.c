/* The limits end the walk when a link leads in a circle, or when a home folder was named. */
#include "src/author/tree.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/build.h"
#include "src/course/handout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_SHOWN_NAMES = 16 };

struct walk {
    const char *root;
    struct words *files, *folders;
    size_t entries;
    char *error;
};

static char *cannot_read(const char *path)
{
    return message("cases.no-file", "file", path, "reason", strerror(errno), NULL);
}

static char *cannot_write(const char *path)
{
    return message("author.not-written", "file", path, "reason", strerror(errno), NULL);
}

static void visit(struct walk *walk, const char *subfolder, unsigned depth)
{
    char *folder = path_join(walk->root, subfolder);
    char **names = folder_list(folder);
    if (!names)
        walk->error = cannot_read(folder);
    for (char **entry = names; entry && *entry && !walk->error; entry++) {
        char *name = path_join(subfolder, *entry), *path = path_join(folder, *entry);
        struct stat status;
        bool counts = !handout_is_litter(*entry) && stat(path, &status) == 0;
        if (++walk->entries > HANDOUT_MOST_FILES || depth > HANDOUT_DEEPEST_FOLDER) {
            walk->error = message("handout.too-large", "folder", walk->root, "files",
                                  MESSAGE_NUMBER(HANDOUT_MOST_FILES), "depth",
                                  MESSAGE_NUMBER(HANDOUT_DEEPEST_FOLDER), NULL);
        } else if (counts && S_ISDIR(status.st_mode)) {
            if (walk->folders)
                words_add(walk->folders, name);
            visit(walk, name, depth + 1);
        } else if (counts && S_ISREG(status.st_mode) && walk->files) {
            words_add(walk->files, name);
        }
        free(path);
        free(name);
    }
    folder_list_free(names);
    free(folder);
}

char *tree_list(const char *root, struct words *files, struct words *folders)
{
    struct walk walk = {.root = root, .files = files, .folders = folders};
    visit(&walk, "", 0);
    return walk.error;
}

char *tree_write_file(const char *path, const char *bytes, size_t length)
{
    char *folder = path_folder(path);
    char *error =
        folder_make(folder) && file_write(path, bytes, length) ? NULL : cannot_write(path);
    free(folder);
    return error;
}

/* Whoever may read the copy may run it. */
static char *copy_right_to_run(const char *from, const char *to)
{
    struct stat original, copy;
    if (stat(from, &original) != 0 || !(original.st_mode & S_IXUSR))
        return NULL;
    if (stat(to, &copy) == 0 && chmod(to, (copy.st_mode & 0777) | (copy.st_mode & 0444) >> 2) == 0)
        return NULL;
    return cannot_write(to);
}

char *tree_copy_file(const char *from, const char *to)
{
    size_t length = 0;
    char *bytes = file_read(from, LESSON_SOURCE_LIMIT, &length);
    char *error = bytes ? tree_write_file(to, bytes, length) : cannot_read(from);
    free(bytes);
    return error ? error : copy_right_to_run(from, to);
}

char *tree_copy_named(const char *from_folder, const char *to_folder, const char *name)
{
    char *from = path_join(from_folder, name), *to = path_join(to_folder, name);
    char *error = tree_copy_file(from, to);
    free(to);
    free(from);
    return error;
}

char *tree_read_text(const char *folder, const char *name)
{
    size_t length = 0;
    char *path = path_join(folder, name);
    char *bytes = file_read(path, BUILD_SOURCE_LIMIT, &length);
    char *text = utf8_from_file(bytes ? bytes : "", length, NULL);
    free(bytes);
    free(path);
    return text;
}

char *tree_make_temporary(char **folder)
{
    *folder = folder_make_temporary();
    return *folder ? NULL : message("compile.cannot-write", "reason", strerror(errno), NULL);
}

void tree_remove_temporary(char *folder)
{
    if (folder)
        folder_remove(folder);
    free(folder);
}

char *tree_say_names(const char *key, const struct words *names)
{
    struct text list = {0};
    for (size_t i = 0; i < names->count && i <= MOST_SHOWN_NAMES; i++)
        text_addf(&list, "%s%s", i ? ", " : "", i < MOST_SHOWN_NAMES ? names->items[i] : "...");
    char *sentence = message(key, "names", text_string(&list), NULL);
    text_done(&list);
    return sentence;
}
