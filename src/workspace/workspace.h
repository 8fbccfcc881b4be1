/* The learner's folder: a file or a handout per lesson, and progress.json. Nothing in it is lost.
 * Every `char *` result and every `error` is the caller's to free. */
#ifndef CUTOR_WORKSPACE_WORKSPACE_H
#define CUTOR_WORKSPACE_WORKSPACE_H

#include "checker/report/report.h"
#include "src/course/lesson.h"
#include "src/workspace/progress.h"

struct workspace;

/* Makes the folder when missing. Never NULL: where nothing can be saved, lessons can still be
 * read, and progress lasts as long as the program. */
struct workspace *workspace_open(const char *folder);
/* One that only keeps copies and notices, for work outside the lessons. It reads no progress, and
 * the folder is made when the first copy is kept. */
struct workspace *workspace_new(const char *folder);
void workspace_free(struct workspace *workspace);
const char *workspace_folder(const struct workspace *workspace); /* absolute */

/* What the learner must be told, once, or NULL: progress was damaged or could not be saved.
 * Ask after opening and after every change. */
char *workspace_take_notice(struct workspace *workspace);
/* Adds to that, unless it was just told. Frees `text`. */
void workspace_tell(struct workspace *workspace, char *text);

/* Of a handout, this is the main answer file, and what follows acts on all its files. */
char *workspace_path(const struct workspace *workspace, const struct lesson *lesson);
/* That path, after copying the starter there if it is missing or an untouched older starter.
 * NULL on failure. */
char *workspace_prepare(struct workspace *workspace, const struct lesson *lesson, char **error);
/* Whether that file exists and differs from the starter, today's and the one it began as. */
bool workspace_has_work(const struct workspace *workspace, const struct lesson *lesson);
/* Brings the starter back. `kept` names where the old text now is; NULL if there was no work. */
bool workspace_reset(struct workspace *workspace, const struct lesson *lesson, char **kept,
                     char **error);
/* Stores text in the folder "kept", such as one side of a conflict, replacing nothing, and gives
 * the path. NULL on failure. */
char *workspace_keep(struct workspace *workspace, const char *name, const char *bytes,
                     size_t length, char **error);

/* Taking in another copy of a workspace, in `folder`. */
enum merging { MERGING_DONE, MERGING_UNREADABLE, MERGING_NOT_SAVED /* the notice says why */ };
enum merging workspace_merge_progress(struct workspace *workspace, const char *folder);
/* Its work becomes the lesson's file if that has none, and else goes to "kept". `path` is set to
 * where it went, if anywhere. */
enum adoption { ADOPTION_ABSENT, ADOPTION_NEEDLESS, ADOPTION_TAKEN, ADOPTION_KEPT };
enum adoption workspace_adopt(struct workspace *workspace, const struct lesson *lesson,
                              const char *folder, char **path, char **error);

struct lesson_progress workspace_progress(const struct workspace *workspace,
                                          const struct lesson *lesson);
/* The id of the lesson that was last worked on, or NULL. It lasts as long as the workspace. */
const char *workspace_current(const struct workspace *workspace);
/* When the lesson's progress last changed, in milliseconds; or 0. */
int64_t workspace_progress_changed(const struct workspace *workspace, const struct lesson *lesson);
/* The later of that and the last change to the work in its file. */
int64_t workspace_last_touched(const struct workspace *workspace, const struct lesson *lesson);
/* Takes in what another instance has saved. */
void workspace_refresh(struct workspace *workspace);

/* Each of these makes the lesson the current one and at least started, and saves at once, merged
 * with what other instances saved. See progress_set for what can go back. */
void workspace_update(struct workspace *workspace, const struct lesson *lesson,
                      const struct lesson_progress *state);
void workspace_record(struct workspace *workspace, const struct lesson *lesson,
                      enum verdict verdict);
/* Tells each timed case the best from before, and keeps any time that beats it. */
void workspace_record_times(struct workspace *workspace, const struct lesson *lesson,
                            struct timing *timing);

#endif
