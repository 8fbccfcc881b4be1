/* The learner's files: ID.cu, or the copy of a handout in ID/. One is replaced only after its text
 * is safe in another. That goes for the staff's files too, since a learner can edit those. */
#include "src/workspace/workspace.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct contents {
    char *bytes; /* NULL when the file could not be read */
    size_t length;
};

static struct contents read_contents(const char *path)
{
    struct contents contents = {0};
    contents.bytes = file_read(path, LESSON_SOURCE_LIMIT, &contents.length);
    return contents;
}

static bool are_same(struct contents left, struct contents right)
{
    return left.bytes && right.bytes && left.length == right.length &&
           memcmp(left.bytes, right.bytes, left.length) == 0;
}

/* What a workspace, this one or another, has of one file of a lesson. Its origin is a copy of the
 * starter that it began as, by which an untouched file is known after the course has changed. */
struct answer {
    char *path, *origin_path, *starter_path;
    struct contents text, origin, starter;
    int text_error, starter_error; /* why either could not be read */
};

/* A lesson's files are known by their names in the handout. The only file of an exercise without
 * one has the name "". */
static const char *const only_file[] = {"", NULL};

static const char *const *all_names(const struct lesson *lesson)
{
    return lesson->handout.folder ? lesson->handout.files : only_file;
}

static const char *const *answer_names(const struct lesson *lesson)
{
    return lesson->handout.folder ? lesson->handout.answers : only_file;
}

static char *path_of(const char *folder, const struct lesson *lesson, const char *name)
{
    char *relative = xasprintf(*name ? "%s/%s" : "%s.cu%s", lesson->id, name);
    char *path = path_join(folder, relative);
    free(relative);
    return path;
}

static struct answer read_answer(const char *folder, const struct lesson *lesson, const char *name)
{
    struct answer answer = {.path = path_of(folder, lesson, name),
                            .origin_path =
                                *name ? xasprintf("%s/.handouts/%s/%s", folder, lesson->id, name)
                                      : xasprintf("%s/.starters/%s", folder, lesson->id),
                            .starter_path = *name ? path_join(lesson->handout.folder, name)
                                                  : xstrdup(lesson->starter_path)};
    answer.text = read_contents(answer.path);
    answer.text_error = answer.text.bytes ? 0 : errno;
    answer.starter = read_contents(answer.starter_path);
    answer.starter_error = answer.starter.bytes ? 0 : errno;
    answer.origin = read_contents(answer.origin_path);
    return answer;
}

static void answer_done(struct answer *answer)
{
    free(answer->path);
    free(answer->origin_path);
    free(answer->starter_path);
    free(answer->text.bytes);
    free(answer->origin.bytes);
    free(answer->starter.bytes);
}

static bool holds_work(const struct answer *answer)
{
    return answer->text.bytes && !are_same(answer->text, answer->starter) &&
           !are_same(answer->text, answer->origin);
}

static bool is_missing(const struct answer *answer)
{
    return answer->text_error == ENOENT || answer->text_error == ENOTDIR;
}

/* If this fails, the file only counts as work sooner. */
static void note_origin(const struct answer *answer)
{
    char *folder = path_folder(answer->origin_path);
    if (answer->starter.bytes && !are_same(answer->origin, answer->starter) && folder_make(folder))
        file_write(answer->origin_path, answer->starter.bytes, answer->starter.length);
    free(folder);
}

static bool fail(char **error, const char *key, const char *path, int reason)
{
    *error = message(key, "file", path, "reason", strerror(reason), NULL);
    return false;
}

char *workspace_path(const struct workspace *workspace, const struct lesson *lesson)
{
    return path_of(workspace_folder(workspace), lesson, answer_names(lesson)[0]);
}

static bool file_has_work(const char *folder, const struct lesson *lesson, const char *name)
{
    struct answer answer = read_answer(folder, lesson, name);
    bool has_work = holds_work(&answer);
    answer_done(&answer);
    return has_work;
}

bool workspace_has_work(const struct workspace *workspace, const struct lesson *lesson)
{
    const char *const *name = answer_names(lesson);
    while (*name && !file_has_work(workspace_folder(workspace), lesson, *name))
        name++;
    return *name != NULL;
}

int64_t workspace_last_touched(const struct workspace *workspace, const struct lesson *lesson)
{
    int64_t touched = workspace_progress_changed(workspace, lesson);
    for (const char *const *name = answer_names(lesson); *name; name++) {
        char *path = path_of(workspace_folder(workspace), lesson, *name);
        struct stat status;
        if (stat(path, &status) == 0) {
            int64_t saved =
                (int64_t)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
            if (saved > touched && file_has_work(workspace_folder(workspace), lesson, *name))
                touched = saved;
        }
        free(path);
    }
    return touched;
}

static bool make_folder_for(const struct answer *answer)
{
    char *folder = path_folder(answer->path);
    bool made = folder_make(folder);
    free(folder);
    return made;
}

/* A handout's scripts can be run, and whoever may read the copy may run it. */
static void copy_right_to_run(const struct answer *answer)
{
    struct stat starter, copy;
    if (stat(answer->starter_path, &starter) == 0 && starter.st_mode & S_IXUSR &&
        !path_has_suffix(answer->path, ".cu") && stat(answer->path, &copy) == 0)
        chmod(answer->path, (copy.st_mode & 0777) | (copy.st_mode & 0444) >> 2);
}

static bool copy_starter(const struct answer *answer, char **error)
{
    struct contents starter = answer->starter;
    if (!starter.bytes)
        return fail(error, "workspace.unreadable", answer->starter_path, answer->starter_error);
    /* If an editor or another instance got there first, theirs stays. */
    if (!make_folder_for(answer) ||
        (!file_create(answer->path, starter.bytes, starter.length) && errno != EEXIST))
        return fail(error, "workspace.unwritable", answer->path, errno);
    copy_right_to_run(answer);
    return true;
}

/* False while the file is still an older starter. */
static bool follow_starter(struct workspace *workspace, const struct lesson *lesson,
                           const struct answer *answer)
{
    struct contents starter = answer->starter;
    if (!answer->origin.bytes || !starter.bytes || are_same(answer->origin, starter))
        return true;
    if (are_same(answer->text, answer->origin))
        return file_write(answer->path, starter.bytes, starter.length);
    if (holds_work(answer))
        workspace_tell(workspace, message("workspace.starter-changed", "id", lesson->id, NULL));
    return true;
}

static bool prepare_file(struct workspace *workspace, const struct lesson *lesson, const char *name,
                         char **error)
{
    struct answer answer = read_answer(workspace_folder(workspace), lesson, name);
    bool existed = file_exists(answer.path);
    bool exists = existed || copy_starter(&answer, error);
    if (!words_has(answer_names(lesson), name) && holds_work(&answer))
        workspace_tell(workspace,
                       message("workspace.staff-file-changed", "file", answer.path, NULL));
    else if (existed ? follow_starter(workspace, lesson, &answer) : exists)
        note_origin(&answer);
    answer_done(&answer);
    return exists;
}

char *workspace_prepare(struct workspace *workspace, const struct lesson *lesson, char **error)
{
    for (const char *const *name = all_names(lesson); *name; name++) {
        if (!prepare_file(workspace, lesson, *name, error))
            return NULL;
    }
    return workspace_path(workspace, lesson);
}

static void add_to_list(struct text *list, const char *path)
{
    text_addf(list, "%s%s", list->length ? ", " : "", path);
}

static bool keep_work(struct workspace *workspace, const struct answer *answer, struct text *kept,
                      char **error)
{
    if (!answer->text.bytes && !is_missing(answer))
        return fail(error, "workspace.unreadable", answer->path, answer->text_error);
    if (!holds_work(answer))
        return true;
    char *path = workspace_keep(workspace, path_name(answer->path), answer->text.bytes,
                                answer->text.length, error);
    if (!path)
        return false;
    add_to_list(kept, path);
    free(path);
    return true;
}

static bool replace_text(const struct answer *answer, struct contents text, char **error)
{
    if (!are_same(answer->text, text) &&
        !(make_folder_for(answer) && file_write(answer->path, text.bytes, text.length)))
        return fail(error, "workspace.unwritable", answer->path, errno);
    copy_right_to_run(answer);
    note_origin(answer);
    return true;
}

/* All work is kept before any file is replaced, so that a failure leaves the answer whole. */
bool workspace_reset(struct workspace *workspace, const struct lesson *lesson, char **kept,
                     char **error)
{
    struct answer *answers = NULL;
    size_t count = 0;
    struct text list = {0};
    bool done = true;
    for (const char *const *name = all_names(lesson); done && *name; name++) {
        struct answer *answer = APPEND(answers, count);
        *answer = read_answer(workspace_folder(workspace), lesson, *name);
        done = (answer->starter.bytes ||
                fail(error, "workspace.unreadable", answer->starter_path, answer->starter_error)) &&
               keep_work(workspace, answer, &list, error);
    }
    for (size_t i = 0; i < count; i++) {
        done = done && replace_text(&answers[i], answers[i].starter, error);
        answer_done(&answers[i]);
    }
    free(answers);
    if (!done)
        text_done(&list);
    *kept = list.data;
    return done;
}

/* Whether the lesson's files can be replaced without a loss. */
static bool is_vacant(const struct workspace *workspace, const struct lesson *lesson)
{
    bool vacant = true;
    for (const char *const *name = answer_names(lesson); vacant && *name; name++) {
        struct answer ours = read_answer(workspace_folder(workspace), lesson, *name);
        vacant = is_missing(&ours) || (ours.text.bytes && !holds_work(&ours));
        answer_done(&ours);
    }
    return vacant;
}

/* The answer files, and the learner's own headers that they include. */
static struct words names_of_work(const char *folder, const struct lesson *lesson)
{
    char *main_path = path_of(folder, lesson, answer_names(lesson)[0]);
    struct words names = {0}, headers = {0};
    if (lesson->handout.folder)
        headers = handout_own_headers(&lesson->handout, main_path);
    words_add_all(&names, answer_names(lesson));
    words_add_all(&names, words_list(&headers));
    words_done(&headers);
    free(main_path);
    return names;
}

/* A header of ours may have the name of one of theirs. */
static bool keep_own_header(struct workspace *workspace, const struct lesson *lesson,
                            const struct answer *ours, char **error)
{
    struct text kept = {0};
    bool is_safe = keep_work(workspace, ours, &kept, error);
    if (kept.length)
        workspace_tell(workspace,
                       message("merge.header-kept", "id", lesson->id, "file", kept.data, NULL));
    text_done(&kept);
    return is_safe;
}

/* The files of one answer belong together, so they are all taken or all kept. */
enum adoption workspace_adopt(struct workspace *workspace, const struct lesson *lesson,
                              const char *folder, char **path, char **error)
{
    enum adoption adoption = ADOPTION_ABSENT;
    bool takes = is_vacant(workspace, lesson), goes_on = true;
    struct text list = {0};
    struct words names = names_of_work(folder, lesson);
    for (const char *const *name = words_list(&names); goes_on && *name; name++) {
        struct answer ours = read_answer(workspace_folder(workspace), lesson, *name);
        struct answer theirs = read_answer(folder, lesson, *name);
        bool is_new = holds_work(&theirs) && !are_same(theirs.text, ours.text);
        if (adoption == ADOPTION_ABSENT && !is_missing(&theirs))
            adoption = ADOPTION_NEEDLESS;
        if (is_new && takes) {
            adoption = ADOPTION_TAKEN;
            goes_on = keep_own_header(workspace, lesson, &ours, error) &&
                      replace_text(&ours, theirs.text, error);
            if (goes_on)
                add_to_list(&list, ours.path);
        } else if (is_new) {
            adoption = ADOPTION_KEPT;
            goes_on = keep_work(workspace, &theirs, &list, error);
        } else if (!theirs.text.bytes && !is_missing(&theirs)) {
            goes_on = fail(error, "workspace.unreadable", theirs.path, theirs.text_error);
        }
        answer_done(&theirs);
        answer_done(&ours);
    }
    words_done(&names);
    *path = list.data;
    return adoption;
}
