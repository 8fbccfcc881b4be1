/* inotify on the folder, since a save by rename replaces the file. An event only sets a short
 * timer; when that or the slow one between events runs out, the folder is compared with its last
 * state. One epoll descriptor stands for both. */
#include "src/workspace/watcher.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"

#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { SETTLE_MS = 25, RESCAN_MS = 2000 };

struct watched_file {
    char *name;
    struct stat status;
    bool written; /* inotify said so, which a coarse clock may hide from `status` */
    bool to_tell;
};

/* Which files of one folder are watched. */
struct rule {
    char *subfolder; /* "" for the watcher's own folder */
    char *suffix;
    bool is_of_one_file; /* then `suffix` is its whole name */
    bool with_headers;   /* those beside that one file */
    int watch;           /* inotify's number for the folder */
};

struct watcher {
    char *folder;
    struct rule *rules;
    size_t rule_count;
    int epoll, inotify, timer;
    struct watched_file *files;
    size_t count;
};

static bool is_header(const char *name)
{
    return fnmatch("*.@(h|hh|hpp|hxx|cuh|inl|inc)", name, FNM_EXTMATCH | FNM_PERIOD) == 0;
}

static bool is_watched(const struct rule *rule, const char *name)
{
    if (rule->is_of_one_file)
        return strcmp(name, rule->suffix) == 0 || (rule->with_headers && is_header(name));
    return name[0] != '.' && path_has_suffix(name, rule->suffix);
}

static struct watched_file *file_named(struct watcher *watcher, const struct rule *rule,
                                       const char *name)
{
    if (!is_watched(rule, name))
        return NULL;
    char *relative = path_join(rule->subfolder, name);
    for (size_t i = 0; i < watcher->count; i++) {
        if (strcmp(watcher->files[i].name, relative) == 0) {
            free(relative);
            return &watcher->files[i];
        }
    }
    struct watched_file *file = APPEND(watcher->files, watcher->count);
    file->name = relative;
    return file;
}

static void set_timer(const struct watcher *watcher, long milliseconds)
{
    struct itimerspec once = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000}};
    timerfd_settime(watcher->timer, 0, &once, NULL);
}

static bool has_changed(const struct stat *old, const struct stat *now)
{
    return old->st_ino != now->st_ino || old->st_size != now->st_size ||
           old->st_mtim.tv_sec != now->st_mtim.tv_sec ||
           old->st_mtim.tv_nsec != now->st_mtim.tv_nsec;
}

static void compare_file(const struct watcher *watcher, struct watched_file *file)
{
    char *path = path_join(watcher->folder, file->name);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        file->to_tell |= file->written || has_changed(&file->status, &status);
        file->status = status;
    }
    file->written = false;
    free(path);
}

static void scan_rule(struct watcher *watcher, struct rule *rule)
{
    char *folder = path_join(watcher->folder, rule->subfolder);
    /* Asked anew each time, in case the folder was made or replaced. */
    rule->watch = inotify_add_watch(watcher->inotify, folder, IN_CLOSE_WRITE | IN_MOVED_TO);
    char **names = folder_list(folder);
    for (char **name = names; name && *name; name++) {
        struct watched_file *file = file_named(watcher, rule, *name);
        if (file)
            compare_file(watcher, file);
    }
    folder_list_free(names);
    free(folder);
}

static void scan(struct watcher *watcher)
{
    for (size_t i = 0; i < watcher->rule_count; i++)
        scan_rule(watcher, &watcher->rules[i]);
    set_timer(watcher, RESCAN_MS);
}

static void note_event(struct watcher *watcher, const struct inotify_event *event)
{
    for (size_t i = 0; event->len && i < watcher->rule_count; i++) {
        const struct rule *rule = &watcher->rules[i];
        struct watched_file *file =
            rule->watch == event->wd ? file_named(watcher, rule, event->name) : NULL;
        if (file) {
            file->written = true;
            set_timer(watcher, SETTLE_MS);
        }
    }
}

static void read_events(struct watcher *watcher)
{
    _Alignas(struct inotify_event) char events[4096];
    for (ssize_t length; (length = read(watcher->inotify, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            note_event(watcher, event);
            at += sizeof *event + event->len;
        }
    }
}

static bool listen_to(const struct watcher *watcher, int descriptor)
{
    struct epoll_event readable = {.events = EPOLLIN};
    return descriptor >= 0 && epoll_ctl(watcher->epoll, EPOLL_CTL_ADD, descriptor, &readable) == 0;
}

/* The files that are there already are not told as saved. */
static void add_rule(struct watcher *watcher, struct rule rule)
{
    size_t known = watcher->count;
    struct rule *added = APPEND(watcher->rules, watcher->rule_count);
    *added = rule;
    scan_rule(watcher, added);
    for (size_t i = known; i < watcher->count; i++)
        watcher->files[i].to_tell = false;
}

struct watcher *watcher_new(const char *folder, const char *suffix)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);
    watcher->folder = xstrdup(folder);
    watcher->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watcher->epoll = epoll_create1(EPOLL_CLOEXEC);
    watcher->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (!listen_to(watcher, watcher->timer)) {
        watcher_free(watcher);
        return NULL;
    }
    listen_to(watcher, watcher->inotify); /* a user may have run out; the timer alone will do */
    if (suffix)
        add_rule(watcher, (struct rule){.subfolder = xstrdup(""), .suffix = xstrdup(suffix)});
    set_timer(watcher, RESCAN_MS);
    return watcher;
}

void watcher_add_file(struct watcher *watcher, const char *name, bool with_headers)
{
    add_rule(watcher, (struct rule){.subfolder = xstrndup(name, (size_t)(path_name(name) - name)),
                                    .suffix = xstrdup(path_name(name)),
                                    .is_of_one_file = true,
                                    .with_headers = with_headers});
}

void watcher_free(struct watcher *watcher)
{
    if (!watcher)
        return;
    const int descriptors[] = {watcher->epoll, watcher->inotify, watcher->timer};
    for (size_t i = 0; i < COUNT(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    for (size_t i = 0; i < watcher->count; i++)
        free(watcher->files[i].name);
    free(watcher->files);
    for (size_t i = 0; i < watcher->rule_count; i++) {
        free(watcher->rules[i].subfolder);
        free(watcher->rules[i].suffix);
    }
    free(watcher->rules);
    free(watcher->folder);
    free(watcher);
}

int watcher_descriptor(const struct watcher *watcher)
{
    return watcher->epoll;
}

const char *watcher_next(struct watcher *watcher)
{
    uint64_t expirations;
    read_events(watcher);
    if (read(watcher->timer, &expirations, sizeof expirations) > 0)
        scan(watcher);
    for (size_t i = 0; i < watcher->count; i++) {
        if (watcher->files[i].to_tell) {
            watcher->files[i].to_tell = false;
            return watcher->files[i].name;
        }
    }
    return NULL;
}
