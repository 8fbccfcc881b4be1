/* The lesson's JSON is written last, so that an open course never sees half a lesson. */
#include "src/author/scaffold.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/reader/reader.h"
#include "src/course/course.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct scaffold {
    const char *folder, *id;
    struct words *made;
    char *error;
};

/* The asset with the id put in; NULL leaves the reason in errno. */
static char *filled_asset(const char *asset, const char *id)
{
    static const char blank[] = "@ID@";
    char *path = place_of_data(asset), *text = file_read(path, LESSON_SOURCE_LIMIT, NULL);
    const char *at = text ? strstr(text, blank) : NULL;
    char *filled =
        at ? xasprintf("%.*s%s%s", (int)(at - text), text, id, at + strlen(blank)) : xstrdup(text);
    free(text);
    free(path);
    return filled;
}

/* Frees `relative`. */
static void copy_asset(struct scaffold *scaffold, const char *asset, char *relative)
{
    char *path = path_join(scaffold->folder, relative), *folder = path_folder(path);
    char *text = scaffold->error ? NULL : filled_asset(asset, scaffold->id);
    bool is_there = text && file_holds(path, text, strlen(text)); /* from a run that was killed */
    if (text && !is_there && folder_make(folder) && file_create(path, text, strlen(text)))
        words_add(scaffold->made, path);
    else if (!scaffold->error && !is_there)
        scaffold->error = message(errno == EEXIST ? "author.exists" : "author.not-written", "file",
                                  path, "reason", strerror(errno), NULL);
    free(text);
    free(folder);
    free(path);
    free(relative);
}

static void copy_kernels(struct scaffold *scaffold)
{
    char *folder = place_of_data("assets/new-lesson/kernels");
    char **names = folder_list(folder);
    for (char **name = names; name && *name; name++) {
        char *asset = path_join("assets/new-lesson/kernels", *name);
        copy_asset(scaffold, asset, xasprintf("kernels/%s/%s", scaffold->id, *name));
        free(asset);
    }
    folder_list_free(names);
    free(folder);
}

/* Also an id that differs only in letter case, and "course", whose file is the outline. */
static char *find_twin(const char *folder, const char *id)
{
    char *lessons = path_join(folder, "lessons"), *file = xasprintf("%s.json", id), *error = NULL;
    char **names = folder_list(lessons);
    for (char **name = names; name && *name && !error; name++) {
        char *path = path_join(lessons, *name);
        if (course_same_id(*name, file))
            error = message("author.exists", "file", path, NULL);
        free(path);
    }
    if (!error && course_same_id(id, "course"))
        error = message("author.exists", "file", "lessons/course.json", NULL);
    folder_list_free(names);
    free(file);
    free(lessons);
    return error;
}

char *scaffold_check_id(const char *folder, const char *id)
{
    return reader_is_plain_name(id) ? find_twin(folder, id)
                                    : message("course.bad-name", "name", id, NULL);
}

char *scaffold_lesson(const char *folder, const char *id, struct words *made)
{
    struct scaffold scaffold = {folder, id, made, scaffold_check_id(folder, id)};
    char *schema = path_join(folder, SCAFFOLD_SCHEMA);
    if (!file_exists(schema))
        copy_asset(&scaffold, "assets/schema/" SCAFFOLD_SCHEMA, xstrdup(SCAFFOLD_SCHEMA));
    free(schema);
    copy_asset(&scaffold, "assets/new-lesson/starter.cu", xasprintf("exercises/%s.cu", id));
    copy_kernels(&scaffold);
    copy_asset(&scaffold, "assets/new-lesson/lesson.json", xasprintf("lessons/%s.json", id));
    for (size_t i = 0; scaffold.error && i < made->count; i++)
        remove(made->items[i]);
    return scaffold.error;
}
