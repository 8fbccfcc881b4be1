/* Tells when a file in a folder is saved, whether in place or by rename. */
#ifndef CUTOR_WORKSPACE_WATCHER_H
#define CUTOR_WORKSPACE_WATCHER_H

#include <stdbool.h>

struct watcher;

/* Watches the files whose names end in `suffix`. A save is told once it has settled, so an
 * editor's several writes make one. Saves that inotify misses (a network share, a Windows drive
 * under WSL, a link to elsewhere) are seen within a second or two. NULL and errno on failure. */
struct watcher *watcher_new(const char *folder, const char *suffix);
/* Adds one file, by its path from the folder; `suffix` may be NULL where only these are wanted.
 * `with_headers` adds the header files beside it. */
void watcher_add_file(struct watcher *watcher, const char *name, bool with_headers);
void watcher_free(struct watcher *watcher);

/* To poll for input. When it is readable, call watcher_next until that gives NULL. */
int watcher_descriptor(const struct watcher *watcher);
/* The path of a saved file from the folder, valid until the next call, or NULL. Never blocks. */
const char *watcher_next(struct watcher *watcher);

#endif
