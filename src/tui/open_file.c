#include "src/tui/open_file.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "src/view/highlight.h"
#include "src/view/print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void tell_failure(struct tui *tui, const struct open_file *file, const char *key)
{
    screen_notify(tui, ROLE_ERROR,
                  message(key, "file", file->path, "reason", strerror(errno), NULL));
}

static void tell(struct tui *tui, struct open_file *file, enum document_event event)
{
    static const struct {
        const char *key;
        enum role role;
    } notices[DOCUMENT_FAILED + 1] = {
        [DOCUMENT_RESTORED] = {"tui.draft-restored", ROLE_NOTE},
        [DOCUMENT_UNSAVED_KEPT] = {"tui.unsaved-kept", ROLE_WARNING},
        [DOCUMENT_OUTSIDE_KEPT] = {"tui.outside-kept", ROLE_WARNING},
        [DOCUMENT_SAVED_AS_UTF8] = {"tui.saved-as-utf8", ROLE_WARNING},
    };
    const char *kept = file->document.kept_path;

    file->code.follows_cursor = true;
    if (notices[event].key)
        screen_notify(tui, notices[event].role,
                      message(notices[event].key, "kept", kept ? kept : "", NULL));
}

struct open_file *open_file_new(const char *name, const char *path, bool is_staff_file)
{
    struct open_file *file = xcalloc(1, sizeof *file);
    file->name = xstrdup(name);
    file->path = xstrdup(path);
    file->is_staff_file = is_staff_file;
    return file;
}

void open_file_free(struct open_file *file)
{
    if (open_file_is_loaded(file))
        document_close(&file->document);
    free(file->submitted_text);
    free(file->judged_text);
    free(file->trouble);
    free(file->path);
    free(file->name);
    free(file);
}

void open_file_load(struct tui *tui, struct open_file *file)
{
    enum document_event event = file->is_staff_file
                                    ? document_open_to_read(&file->document, file->path)
                                    : document_open(&file->document, tui->workspace, file->path);
    char *trouble = open_file_is_loaded(file) ? NULL : document_open_failure(file->path);

    free(file->trouble);
    file->trouble = trouble;
    tell(tui, file, event);
}

bool open_file_is_loaded(const struct open_file *file)
{
    return file->document.path != NULL;
}

bool open_file_is_writable(const struct open_file *file)
{
    return open_file_is_loaded(file) && !file->is_staff_file;
}

bool open_file_reload(struct tui *tui, struct open_file *file)
{
    if (!open_file_is_loaded(file)) {
        open_file_load(tui, file);
        return true;
    }
    enum document_event event = document_refresh(&file->document);
    if (event == DOCUMENT_FAILED)
        screen_notify(tui, ROLE_ERROR, document_open_failure(file->path));
    tell(tui, file, event);
    return event != DOCUMENT_QUIET;
}

bool open_file_save(struct tui *tui, struct open_file *file)
{
    if (!open_file_is_writable(file))
        return true;
    bool writes = document_is_modified(&file->document);
    enum document_event event = document_save(&file->document);
    if (event == DOCUMENT_FAILED) {
        tell_failure(tui, file, "tui.cannot-save");
        return false;
    }
    file->own_save |= writes;
    tell(tui, file, event);
    return true;
}

bool open_file_keep_draft(struct tui *tui, struct open_file *file,
                          bool (*store)(struct document *document))
{
    if (!open_file_is_writable(file) || store(&file->document))
        return true;
    tell_failure(tui, file, "tui.cannot-draft");
    return false;
}

void open_file_rescue(const struct open_file *file)
{
    const char *text = text_string(&file->document.buffer.text);
    char *folder = folder_make_for_rescue();
    char *copy = folder ? path_join(folder, path_name(file->path)) : NULL;
    bool is_copied = copy && file_write(copy, text, strlen(text));
    char *notice = message(is_copied ? "tui.rescued" : "tui.not-rescued", "file", file->path,
                           "copy", copy ? copy : "", NULL);
    struct styled lines = {0}; /* unwrapped, to be copied from */

    styled_say(&lines, 0, ROLE_WARNING, notice);
    if (!is_copied)
        highlight_source(&lines, text);
    print_end(stderr, &lines);
    if (folder && !is_copied)
        folder_remove(folder);
    free(copy);
    free(folder);
}
