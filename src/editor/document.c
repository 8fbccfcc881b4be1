/* A buffer and the file behind it. A draft records the text it started from, so an outside
 * change made while we were not running is handled just like one made while we are. */
#include "src/editor/document.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "src/editor/draft.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void set_string(char **slot, const char *text)
{
    char *copy = xstrdup(text);
    free(*slot);
    *slot = copy;
}

static const char *current_text(const struct document *document)
{
    return text_string(&document->buffer.text);
}

static char *read_text(const char *path, struct file_format *format)
{
    size_t length;
    char *bytes = file_read(path, DOCUMENT_MAX_BYTES, &length);
    if (!bytes)
        return NULL;
    char *text = file_format_decode(bytes, length, format);
    free(bytes);
    errno = EILSEQ;
    return text;
}

bool document_can_open(const char *path)
{
    struct file_format format;
    char *text = read_text(path, &format);
    bool is_text = text;
    free(text);
    return is_text;
}

char *document_open_failure(const char *path)
{
    if (errno == EFBIG)
        return message("tui.too-large", "file", path, "limit",
                       MESSAGE_NUMBER(DOCUMENT_MAX_BYTES >> 20), NULL);
    const char *reason = errno == EILSEQ ? message_text("tui.not-text") : strerror(errno);
    return message("tui.cannot-open", "file", path, "reason", reason, NULL);
}

/* The path of the copy, for the caller to free; or NULL. */
static char *keep(const struct document *document, const char *bytes, size_t length)
{
    char *error = NULL;
    char *kept =
        workspace_keep(document->workspace, path_name(document->path), bytes, length, &error);
    free(error);
    return kept;
}

static bool keep_copy(struct document *document, const char *bytes, size_t length)
{
    free(document->kept_path);
    document->kept_path = keep(document, bytes, length);
    return document->kept_path;
}

/* For a draft that is not ours to replace. */
static bool set_draft_aside(const struct document *document, const char *bytes, size_t length)
{
    char *kept = keep(document, bytes, length);
    if (!kept)
        return false;
    draft_remove(document->path);
    workspace_tell(document->workspace, message("editor.draft-kept", "kept", kept, NULL));
    free(kept);
    return true;
}

static void mark_saved(struct document *document)
{
    set_string(&document->saved, current_text(document));
    buffer_label_lines(&document->buffer);
    document_sync_draft(document);
}

static enum document_event restore_draft(struct document *document)
{
    struct draft draft = draft_read(document->path);
    enum document_event event = DOCUMENT_QUIET;

    if (draft.unknown)
        set_draft_aside(document, draft.unknown, draft.unknown_length);
    if (draft.text) {
        set_string(&document->saved, draft.base);
        set_string(&document->drafted, draft.text);
        buffer_set_text(&document->buffer, draft.text);
        event = document_refresh(document);
        if (event != DOCUMENT_UNSAVED_KEPT)
            event = document_is_modified(document) ? DOCUMENT_RESTORED : DOCUMENT_QUIET;
    }
    draft_done(&draft);
    return event;
}

enum document_event document_open_to_read(struct document *document, const char *path)
{
    *document = (struct document){0};
    document->saved = read_text(path, &document->format);
    if (!document->saved)
        return DOCUMENT_FAILED;
    document->path = xstrdup(path);
    buffer_init(&document->buffer, document->saved);
    return DOCUMENT_QUIET;
}

enum document_event document_open(struct document *document, struct workspace *workspace,
                                  const char *path)
{
    if (document_open_to_read(document, path) == DOCUMENT_FAILED)
        return DOCUMENT_FAILED;
    document->workspace = workspace;
    return restore_draft(document);
}

void document_close(struct document *document)
{
    buffer_done(&document->buffer);
    free(document->path);
    free(document->kept_path);
    free(document->saved);
    free(document->drafted);
    *document = (struct document){0};
}

bool document_is_modified(const struct document *document)
{
    return strcmp(current_text(document), document->saved) != 0;
}

/* Copies the file aside if it holds something that we have not seen. */
static enum document_event keep_outside_change(struct document *document)
{
    size_t length;
    char *bytes = file_read(document->path, DOCUMENT_MAX_BYTES, &length);
    if (!bytes)
        return errno == ENOENT ? DOCUMENT_QUIET : DOCUMENT_FAILED;
    struct file_format format;
    char *text = file_format_decode(bytes, length, &format);
    enum document_event event = DOCUMENT_QUIET;

    if (!text || (strcmp(text, document->saved) != 0 && strcmp(text, current_text(document)) != 0))
        event = keep_copy(document, bytes, length) ? DOCUMENT_OUTSIDE_KEPT : DOCUMENT_FAILED;
    free(text);
    free(bytes);
    return event;
}

enum document_event document_save(struct document *document)
{
    if (!document_is_modified(document) && file_exists(document->path))
        return document_refresh(document);
    enum document_event event = keep_outside_change(document);
    if (event == DOCUMENT_FAILED)
        return event;

    struct file_format format = document->format;
    struct text bytes = {0};
    if (!file_format_encode(&format, current_text(document), &bytes)) {
        format = (struct file_format){"UTF-8", "", format.line_end};
        if (!file_format_encode(&format, current_text(document), &bytes))
            return DOCUMENT_FAILED;
        if (event == DOCUMENT_QUIET)
            event = DOCUMENT_SAVED_AS_UTF8;
    }
    bool written = file_write(document->path, text_string(&bytes), bytes.length);
    text_done(&bytes);
    if (!written)
        return DOCUMENT_FAILED;
    document->format = format;
    mark_saved(document);
    return event;
}

static enum document_event take_outside_text(struct document *document, const char *text)
{
    const char *ours = current_text(document);
    enum document_event event = DOCUMENT_RELOADED;

    if (document_is_modified(document) && strcmp(text, ours) != 0) {
        if (!keep_copy(document, ours, strlen(ours)))
            return DOCUMENT_FAILED;
        event = DOCUMENT_UNSAVED_KEPT;
    }
    buffer_set_text(&document->buffer, text);
    mark_saved(document);
    return event;
}

enum document_event document_refresh(struct document *document)
{
    char *text = read_text(document->path, &document->format);
    if (!text)
        return errno == ENOENT ? DOCUMENT_QUIET : DOCUMENT_FAILED;
    enum document_event event =
        strcmp(text, document->saved) == 0 ? DOCUMENT_QUIET : take_outside_text(document, text);
    free(text);
    return event;
}

static bool is_same(const char *left, const char *right)
{
    return left && right && strcmp(left, right) == 0;
}

static void drop_draft(struct document *document)
{
    struct draft stored = draft_read(document->path);

    if (is_same(stored.text, document->drafted))
        draft_remove(document->path);
    set_string(&document->drafted, NULL);
    draft_done(&stored);
}

/* A second cutor that edits the same file stores its draft in the same place. Each sets the other's
 * aside before it writes, so text that we have stored is safe even when we no longer find it. */
static bool store_draft(struct document *document,
                        bool (*store)(const char *file, const char *base, const char *text))
{
    const char *text = current_text(document);
    struct draft stored = draft_read(document->path);
    bool is_others = stored.text && !is_same(stored.text, document->drafted);
    bool is_safe =
        is_same(text, document->drafted) && stored.text && (is_others || stored.is_synced);

    if (!is_safe && (!is_others || set_draft_aside(document, stored.text, strlen(stored.text))))
        is_safe = store(document->path, document->saved, text);
    if (is_safe)
        set_string(&document->drafted, text);
    draft_done(&stored);
    return is_safe;
}

bool document_note_draft(struct document *document)
{
    if (is_same(current_text(document), document->drafted))
        return true;
    return (document_is_modified(document) && store_draft(document, draft_note)) ||
           document_sync_draft(document);
}

bool document_sync_draft(struct document *document)
{
    if (document_is_modified(document))
        return store_draft(document, draft_sync);
    if (document->drafted)
        drop_draft(document);
    return true;
}
