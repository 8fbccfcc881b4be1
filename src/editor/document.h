/* A buffer and the file behind it. No text is ever dropped: what is unsaved goes to a draft
 * beside the file, and when both sides changed, the side that gives way is kept as a copy. */
#ifndef CUTOR_EDITOR_DOCUMENT_H
#define CUTOR_EDITOR_DOCUMENT_H

#include "src/editor/buffer.h"
#include "src/editor/file_format.h"
#include "src/workspace/workspace.h"

enum { DOCUMENT_MAX_BYTES = 4 << 20 };

enum document_event {
    DOCUMENT_QUIET,
    DOCUMENT_RESTORED,      /* the draft of an earlier run is back in the buffer */
    DOCUMENT_RELOADED,      /* a change made outside was loaded */
    DOCUMENT_UNSAVED_KEPT,  /* the same, and the unsaved text is in `kept_path` */
    DOCUMENT_OUTSIDE_KEPT,  /* saved over a change made outside, which is in `kept_path` */
    DOCUMENT_SAVED_AS_UTF8, /* the file's encoding lacked a character */
    DOCUMENT_FAILED,        /* nothing changed; errno says why, EILSEQ for a file that is no text */
};

/* Owns everything it points to but the workspace, where copies are kept. */
struct document {
    struct workspace *workspace;
    char *path, *kept_path;
    struct buffer buffer;
    struct file_format format;
    char *saved;   /* the file's text when last read or written */
    char *drafted; /* the text of our draft, or NULL when there is none */
};

bool document_can_open(const char *path); /* false leaves the reason in errno */
/* The message for that errno, or for the one of a failure to open or refresh. The caller frees it.
 */
char *document_open_failure(const char *path);

/* After DOCUMENT_FAILED there is nothing to close. */
enum document_event document_open(struct document *document, struct workspace *workspace,
                                  const char *path);
/* For a file that is only shown. It has no draft, and its buffer must not be changed. */
enum document_event document_open_to_read(struct document *document, const char *path);
/* Call document_sync_draft first, unless the unsaved text is unwanted. */
void document_close(struct document *document);

bool document_is_modified(const struct document *document);
enum document_event document_save(struct document *document);
/* Loads the file if it changed. Undo brings the earlier text back. */
enum document_event document_refresh(struct document *document);
/* Each stores the draft, as draft.h tells, or removes it when nothing is unsaved. False leaves the
 * reason in errno. */
bool document_note_draft(struct document *document);
bool document_sync_draft(struct document *document);

#endif
