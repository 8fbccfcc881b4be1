/* Students hand in a whole repository, or only the files, which platforms then rename. So the last
 * part of a path decides first, and its folders only choose between files of one name. */
#include "src/grade/handout_names.h"

#include "checker/base/alloc.h"
#include "src/grade/names.h"

#include <stdlib.h>
#include <string.h>

/* How many parts the two paths share, counted from the folders that hold the files. */
static unsigned shared_folders(const char *left, const char *right)
{
    size_t a = (size_t)(path_name(left) - left), b = (size_t)(path_name(right) - right);
    unsigned count = 0;
    while (a && b) {
        size_t a_end = a--, b_end = b--;
        while (a && left[a - 1] != '/')
            a--;
        while (b && right[b - 1] != '/')
            b--;
        if (a_end - a != b_end - b || strncasecmp(left + a, right + b, a_end - a) != 0)
            break;
        count++;
    }
    return count;
}

/* A file whose whole path is found beats one that shares as many folders but has more. */
static unsigned closeness(const char *path, const char *file)
{
    unsigned shared = shared_folders(path, file);
    return 1 + 2 * shared + (shared == shared_folders(file, file));
}

/* The first spelling that any file has decides, so kernel-2.cu is never taken for a copy of
 * kernel.cu in a handout that has both. */
static struct words find_files(const char *const *files, const char *path,
                               const struct words *spellings)
{
    struct words found = {0};
    unsigned best = 0;
    for (size_t i = 0; i < spellings->count && !best; i++) {
        for (const char *const *file = files; file && *file; file++) {
            if (!course_same_id(path_name(*file), spellings->items[i]))
                continue;
            unsigned score = closeness(path, *file);
            if (score > best) {
                words_done(&found);
                best = score;
            }
            if (score == best)
                words_add(&found, *file);
        }
    }
    return found;
}

static bool has_file(const char *const *files, const char *path, const struct words *spellings)
{
    struct words found = find_files(files, path, spellings);
    bool has_one = found.count > 0;
    words_done(&found);
    return has_one;
}

/* The innermost folder of `path` that is named after a lesson with such a file, or NULL. */
static const struct lesson *lesson_of_folder(const struct course *course, const char *path,
                                             const struct words *spellings)
{
    const struct lesson *innermost = NULL;
    for (const char *part = path, *end; (end = strchr(part, '/')); part = end + 1) {
        char *id = xstrndup(part, (size_t)(end - part));
        while (name_is_archive(id))
            *strrchr(id, '.') = '\0';
        const struct lesson *lesson = course_find(course, id);
        if (lesson && has_file(lesson->handout.files, path, spellings))
            innermost = lesson;
        free(id);
    }
    return innermost;
}

struct words handout_names_fitting(const struct course *course, const struct lesson *lesson,
                                   const char *path)
{
    if (!lesson->handout.folder)
        return (struct words){0};
    struct words spellings = name_spellings(path);
    struct words found = find_files(lesson->handout.files, path, &spellings);
    const struct lesson *owner = found.count ? lesson_of_folder(course, path, &spellings) : NULL;
    if (owner && owner != lesson)
        words_done(&found);
    words_done(&spellings);
    return found;
}

bool handout_names_fit(const struct course *course, const struct lesson *lesson, const char *path)
{
    struct words found = handout_names_fitting(course, lesson, path);
    bool fits = found.count > 0;
    words_done(&found);
    return fits;
}

const struct lesson *handout_names_lesson(const struct course *course, const char *path)
{
    struct words spellings = name_spellings(path);
    const struct lesson *lesson = lesson_of_folder(course, path, &spellings);
    for (size_t i = 0; !lesson && name_is_answer(path) && i < spellings.count; i++) {
        const char *name = spellings.items[i];
        char *id = xstrndup(name, strlen(name) - strlen(".cu"));
        lesson = course_find(course, id);
        lesson = lesson && !lesson->handout.folder ? lesson : NULL;
        free(id);
    }
    for (size_t i = 0; !lesson && i < course->lesson_count; i++) {
        if (has_file(course->lessons[i]->handout.answers, path, &spellings))
            lesson = course->lessons[i];
    }
    words_done(&spellings);
    return lesson;
}

static bool ends_like(const char *path, const char *file)
{
    const char *dot = strrchr(path_name(file), '.');
    if (!dot)
        return strcasestr(path_name(path), path_name(file)) != NULL;
    return strlen(path) >= strlen(dot) && strcasecmp(path + strlen(path) - strlen(dot), dot) == 0;
}

bool handout_names_may_answer(const struct grade_options *options, const char *path)
{
    for (size_t i = 0; i < options->lesson_count; i++) {
        for (const char *const *name = options->lessons[i]->handout.answers; name && *name;
             name++) {
            if (ends_like(path, *name))
                return true;
        }
    }
    return false;
}

bool handout_names_may_be_main(const struct grade_options *options, const char *path)
{
    for (size_t i = 0; i < options->lesson_count; i++) {
        const char *const *answers = options->lessons[i]->handout.answers;
        if (answers && ends_like(path, answers[0]))
            return true;
    }
    return name_is_answer(path);
}

bool handout_names_has_path(const struct grade_options *options, const char *path)
{
    for (size_t i = 0; i < options->lesson_count; i++) {
        if (words_has(options->lessons[i]->handout.answers, path))
            return true;
    }
    return false;
}
