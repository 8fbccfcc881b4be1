/* The secret has to be unknown to students, and the same in every copy of the course. It is the
 * text of kernels/ID/secret.txt, or without that file the text of the solution. `lesson pack`
 * hands out neither. */
#include "src/course/secret.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/hash.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/base/utf8.h"
#include "checker/judge/seeds.h"
#include "src/course/handout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without blank space at the ends of lines, so that it is the same however an editor saved it.
 * NULL leaves the reason in errno. */
static char *read_text(const char *path)
{
    size_t length = 0;
    char *bytes = file_read(path, LESSON_SOURCE_LIMIT, &length);
    if (!bytes)
        return NULL;
    char *text = utf8_from_file(bytes, length, NULL);
    struct text kept = {0};
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        size_t whole = strcspn(line, "\r\n"), size = whole;
        while (size && (line[size - 1] == ' ' || line[size - 1] == '\t'))
            size--;
        if (size)
            text_addf(&kept, "%.*s\n", (int)size, line);
        line += whole;
    }
    free(text);
    free(bytes);
    return text_take(&kept);
}

/* The text of all its files. A handout's solution need not hold every answer file. */
static char *read_solution(const struct lesson *lesson)
{
    struct source_map files = handout_answer_files(lesson, lesson->solution_path);
    struct text all = {0};
    int error = 0;
    for (size_t i = 0; i < files.count && !error; i++) {
        char *text = read_text(files.items[i].path);
        error = text || errno == ENOENT ? 0 : errno;
        text_add(&all, text ? text : "");
        free(text);
    }
    source_map_done(&files);
    if (!error)
        return text_take(&all);
    text_done(&all);
    errno = error;
    return NULL;
}

char *secret_apply(struct lesson *lesson, struct case_set *cases)
{
    if (!seeds_need_secret(cases))
        return NULL;
    char *own = path_join(lesson->kernels_path, SECRET_FILE);
    lesson->has_secret_file = file_exists(own);
    const char *path = lesson->has_secret_file ? own : lesson->solution_path;
    char *secret = lesson->has_secret_file ? read_text(own)
                   : path                  ? read_solution(lesson)
                                           : xstrdup("");
    char *error = NULL;
    if (!secret)
        error = message("course.secret-unreadable", "file", path, "reason", strerror(errno), NULL);
    else if (lesson->has_secret_file && !*secret)
        error = message("course.secret-empty", "file", path, NULL);
    else
        seeds_mix_in_secret(cases, secret);
    free(secret);
    free(own);
    return error;
}

/* The solutions of the lessons that come with cutor are public, whatever a copy is called. */
static bool is_bundled_solution(const char *text)
{
    char *folder = place_of_data("kernels");
    char **ids = folder_list(folder);
    bool found = false;
    for (char **id = ids; id && *id && !found; id++) {
        char *path = xasprintf("%s/%s/solution.cu", folder, *id);
        char *bundled = read_text(path);
        found = bundled && strcmp(bundled, text) == 0;
        free(bundled);
        free(path);
    }
    folder_list_free(ids);
    free(folder);
    return found;
}

bool secret_is_lacking(const struct lesson *lesson)
{
    if (lesson->has_secret_file || !seeds_need_secret(lesson->cases))
        return false;
    char *solution = lesson->solution_path ? read_solution(lesson) : NULL;
    bool lacking = !solution || !*solution || is_bundled_solution(solution);
    free(solution);
    return lacking;
}

char *secret_create(const struct lesson *lesson)
{
    unsigned char random[32];
    char *path = path_join(lesson->kernels_path, SECRET_FILE);
    char *line = getentropy(random, sizeof(random)) == 0
                     ? xasprintf("%s\n", hash_of(random, sizeof(random)).hex)
                     : NULL;
    /* Of several shards that start together, the first one's file counts. */
    bool exists = line && folder_make(lesson->kernels_path) &&
                  (file_create(path, line, strlen(line)) || errno == EEXIST);
    char *error = exists ? NULL
                         : message("course.secret-not-written", "id", lesson->id, "file", path,
                                   "reason", strerror(errno), NULL);
    free(line);
    free(path);
    return error;
}
