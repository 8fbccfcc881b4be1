/* One file of an attempt: its text, its draft and its pane. What goes wrong is told in a notice. */
#ifndef CUTOR_TUI_OPEN_FILE_H
#define CUTOR_TUI_OPEN_FILE_H

#include "src/editor/document.h"
#include "src/tui/code_pane.h"

/* Owns everything it points to. */
struct open_file {
    char *name;         /* in its handout, or else the last part of the path */
    char *path;         /* of a staff file, the course's copy */
    bool is_staff_file; /* it is only shown, and is read when it is first chosen */
    struct document document;
    char *trouble;                      /* why the document could not be opened, or NULL */
    bool own_save;                      /* the watcher has yet to tell of a save that we made */
    char *submitted_text, *judged_text; /* of the check under way, and of the report; or NULL */
    struct code_pane code;
};

struct open_file *open_file_new(const char *name, const char *path, bool is_staff_file);
void open_file_free(struct open_file *file);

/* Opens the document, or else sets `trouble`. */
void open_file_load(struct tui *tui, struct open_file *file);
bool open_file_is_loaded(const struct open_file *file);
bool open_file_is_writable(const struct open_file *file); /* loaded, and the learner's */
/* Takes in a change made outside. True when the file's text is not what we last saw. */
bool open_file_reload(struct tui *tui, struct open_file *file);
bool open_file_save(struct tui *tui, struct open_file *file);
bool open_file_keep_draft(struct tui *tui, struct open_file *file,
                          bool (*store)(struct document *document));
/* For unsaved text that has no draft, at the program's end: it goes to a temporary file, or failing
 * that to the terminal, which must have been given back. */
void open_file_rescue(const struct open_file *file);

#endif
