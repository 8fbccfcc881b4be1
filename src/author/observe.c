/* A driver may build its file names in any way, so we do not search its source for them. The kernel
 * reports each use of a file in the working folder (inotify). A file is an input if it was read
 * before it was changed. */
#include "src/author/observe.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/data.h"
#include "checker/sim/sim.h"
#include "src/author/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

/* A file that is mapped into memory gives no IN_ACCESS. */
enum { READING = IN_ACCESS | IN_CLOSE_NOWRITE, WRITING = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO };

struct watch {
    int descriptor;
    struct words folders;
    int *numbers; /* the kernel's, for each of the folders */
};

static char *cannot_watch(const char *folder)
{
    return message("record.cannot-watch", "folder", folder, "reason", strerror(errno), NULL);
}

static char *watch_start(struct watch *watch, const char *root)
{
    words_add(&watch->folders, "");
    char *error = tree_list(root, NULL, &watch->folders);
    watch->numbers = xcalloc(watch->folders.count, sizeof *watch->numbers);
    watch->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (!error && watch->descriptor < 0)
        error = cannot_watch(root);
    for (size_t i = 0; !error && i < watch->folders.count; i++) {
        char *path = path_join(root, watch->folders.items[i]);
        watch->numbers[i] = inotify_add_watch(watch->descriptor, path, READING | WRITING);
        error = watch->numbers[i] < 0 ? cannot_watch(path) : NULL;
        free(path);
    }
    return error;
}

static void note_event(const struct watch *watch, const struct inotify_event *event,
                       struct words *was_read, struct words *changed)
{
    for (size_t i = 0; event->len && i < watch->folders.count; i++) {
        if (watch->numbers[i] != event->wd)
            continue;
        char *name = path_join(watch->folders.items[i], event->name);
        struct words *list = event->mask & WRITING ? changed : was_read;
        if (!words_has(words_list(changed), name) && !words_has(words_list(list), name))
            words_add(list, name);
        free(name);
    }
}

/* False when the kernel has dropped events. */
static bool watch_read(const struct watch *watch, struct words *was_read, struct words *changed)
{
    _Alignas(struct inotify_event) char buffer[16 << 10];
    bool is_whole = true;
    for (ssize_t length; (length = read(watch->descriptor, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            is_whole &= !(event->mask & IN_Q_OVERFLOW);
            note_event(watch, event, was_read, changed);
            at += sizeof *event + event->len;
        }
    }
    return is_whole;
}

static bool was_given(const struct source_map *files, const char *name)
{
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].name, name) == 0)
            return true;
    }
    return false;
}

static char *sort_files(const struct watch *watch, const struct source_map *files,
                        struct observation *seen)
{
    struct words was_read = {0}, changed = {0}, left = {0};
    char *error = NULL;
    if (!watch_read(watch, &was_read, &changed)) {
        errno = EOVERFLOW;
        error = cannot_watch(seen->folder);
    }
    if (!error)
        error = tree_list(seen->folder, &left, NULL);
    for (size_t i = 0; i < files->count; i++) {
        if (words_has(words_list(&was_read), files->items[i].name))
            words_add(&seen->read, files->items[i].name);
    }
    for (size_t i = 0; i < left.count; i++) {
        const char *name = left.items[i];
        if (!words_has(WORDS(CALLS_QUESTION, CALLS_ANSWER), name) &&
            (!was_given(files, name) || words_has(words_list(&changed), name)))
            words_add(&seen->written, name);
    }
    words_done(&left);
    words_done(&changed);
    words_done(&was_read);
    return error;
}

static char *fill(const char *folder, const struct source_map *files, const struct words *folders)
{
    char *error = NULL;
    for (size_t i = 0; !error && i < files->count; i++) {
        char *path = path_join(folder, files->items[i].name);
        error = tree_copy_file(files->items[i].path, path);
        free(path);
    }
    for (size_t i = 0; !error && i < folders->count; i++) {
        char *path = path_join(folder, folders->items[i]);
        if (!folder_make(path))
            error = message("author.not-written", "file", path, "reason", strerror(errno), NULL);
        free(path);
    }
    return error;
}

static void run(const struct observed_case *task, const char *path, struct observation *seen)
{
    /* The case's own budget does not know the size of its files yet. */
    static const uint64_t budget = SIM_DEFAULT_INSTRUCTION_LIMIT;
    struct case_recording recording = {.folder = seen->folder};
    struct judge_request request = lesson_request(task->lesson, path, BACKEND_SIM);
    request.cases = task->only_case;
    request.solution_path = NULL;
    request.budgets = &budget;
    request.recording = &recording;
    request.cancel = task->cancel;
    judge_check(task->judge, &request, &seen->report);
    seen->printed = recording.printed;
}

char *observe(const struct observed_case *task, const char *path, const struct source_map *files,
              const struct words *folders, struct observation *seen)
{
    struct watch watch = {.descriptor = -1};
    *seen = (struct observation){0};
    char *error = tree_make_temporary(&seen->folder);
    if (!error)
        error = fill(seen->folder, files, folders);
    if (!error)
        error = watch_start(&watch, seen->folder);
    if (!error) {
        run(task, path, seen);
        error = seen->report.error ? xstrdup(seen->report.error) : sort_files(&watch, files, seen);
    }
    if (watch.descriptor >= 0)
        close(watch.descriptor);
    free(watch.numbers);
    words_done(&watch.folders);
    return error;
}

void observation_done(struct observation *seen)
{
    tree_remove_temporary(seen->folder);
    words_done(&seen->read);
    words_done(&seen->written);
    text_done(&seen->printed);
    report_done(&seen->report);
    *seen = (struct observation){0};
}
