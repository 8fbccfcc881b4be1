/* The files that the learner works on, their saves, and the latest verdict on them. They are the
 * answer to `tui->lesson` with the rest of its handout, or the source of `tui->program`. */
#ifndef CUTOR_TUI_ATTEMPT_H
#define CUTOR_TUI_ATTEMPT_H

#include "checker/worker/job.h"
#include "src/tui/open_file.h"
#include "src/tui/task_pane.h"

/* What screen_profile.c has worked out, which takes seconds. */
struct attempt_profile {
    struct report report;
    char *text;                   /* of all files, as it was profiled; NULL: none yet */
    char *pending_text;           /* the same, of the profile that is under way */
    double previous_ms, model_ms; /* 0: not known */
    bool has_tried_model;
};

/* Owns everything it points to. */
struct attempt {
    char *path;               /* of the file under test, which is the first of `files` */
    struct open_file **files; /* the learner's, then the staff's */
    size_t file_count;
    struct open_file *shown;
    struct watcher *watcher;
    int64_t sync_due;         /* of the draft, by clock_ms; 0: no edit is waiting */
    bool has_refused_to_quit; /* since the last edit */

    bool checking, has_report;
    bool timing; /* the check under way repeats one that passed, to time it */
    struct report report;
    struct scene scene; /* of that report */
    struct attempt_profile profile;

    struct task_pane task;
};

void attempt_open(struct tui *tui);
bool attempt_is_open(const struct tui *tui); /* false on the map */
/* The job that judges the saved file. It borrows from the attempt and the course. */
struct worker_job attempt_job(const struct tui *tui, enum backend backend);
/* False, with a notice and nothing closed, when unsaved text could not be stored. */
bool attempt_close(struct tui *tui);
void attempt_rescue(struct tui *tui); /* closes it after that; see open_file_rescue */

struct open_file *attempt_find_file(const struct attempt *attempt, const char *name); /* or NULL */
/* Tries once more to open the file if need be. False, with a notice, if it cannot be shown. */
bool attempt_show_file(struct tui *tui, struct open_file *file);
/* As a finding names it: NULL for the file under test. */
const char *attempt_shown_name(const struct attempt *attempt);
bool attempt_may_change(struct tui *tui); /* false, with a notice, while a staff file is shown */

void attempt_edited(struct tui *tui); /* after every change to the buffer */
bool attempt_save(struct tui *tui);   /* every file; false with a notice */
void attempt_check(struct tui *tui);  /* saves first */
void attempt_submit(struct tui *tui); /* checks the file as it is */
void attempt_cancel(struct tui *tui);
void attempt_reset(struct tui *tui);
bool attempt_is_checking(const struct tui *tui);
bool attempt_is_judged(const struct attempt *attempt); /* as it now stands, unsaved text and all */
bool attempt_has_passed(const struct tui *tui);        /* the same, and it passed its lesson */
/* The scene, if its line numbers are the labels of the shown file's lines; else NULL. */
const struct scene *attempt_current_scene(const struct attempt *attempt);

/* Handles what is waiting: saves, a finished check, the draft. True if the file was
 * saved from outside. */
bool attempt_poll(struct tui *tui);

#endif
