/* The files that the learner works on. Every way of changing one ends in attempt_submit. */
#include "src/tui/attempt.h"

#include "checker/base/alloc.h"
#include "checker/base/clock.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/worker/worker.h"
#include "src/course/handout.h"
#include "src/workspace/watcher.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SYNC_DELAY_MS = 700 };

/* The learner's files stay in front of the staff's. */
static struct open_file *add_file(struct attempt *attempt, const char *name, const char *path,
                                  bool is_staff_file)
{
    (void)APPEND(attempt->files, attempt->file_count);
    size_t at = attempt->file_count - 1;
    for (; at > 0 && !is_staff_file && attempt->files[at - 1]->is_staff_file; at--)
        attempt->files[at] = attempt->files[at - 1];
    return attempt->files[at] = open_file_new(name, path, is_staff_file);
}

static void list_files(struct attempt *attempt, const struct lesson *lesson)
{
    const struct handout *handout = &lesson->handout;
    struct source_map answers = handout_answer_files(lesson, attempt->path);

    for (size_t i = 0; i < answers.count; i++)
        add_file(attempt, answers.items[i].name, answers.items[i].path, false);
    source_map_done(&answers);
    for (const char *const *name = handout->files; name && *name; name++) {
        char *path = path_join(handout->folder, *name);
        if (!words_has(handout->answers, *name))
            add_file(attempt, *name, path, true);
        free(path);
    }
}

/* Opens each of the learner's files that is not open yet, which brings its draft back. */
static void load_files(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;
    char *error = NULL;

    if (tui->lesson)
        free(workspace_prepare(tui->workspace, tui->lesson, &error));
    for (size_t i = 0; i < attempt->file_count; i++) {
        struct open_file *file = attempt->files[i];
        if (file->is_staff_file || open_file_is_loaded(file))
            continue;
        open_file_load(tui, file);
        /* Why the starter could not be copied says more than that the file is missing. */
        if (error && !file_exists(file->path)) {
            free(file->trouble);
            file->trouble = xstrdup(error);
        }
    }
    free(error);
}

static void watch_files(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;
    size_t length = strlen(attempt->path) - strlen(attempt->files[0]->name);
    char *folder = length ? xstrndup(attempt->path, length) : xstrdup(".");

    attempt->watcher = watcher_new(folder, NULL);
    if (!attempt->watcher && !attempt->shown->trouble)
        screen_notify(
            tui, ROLE_WARNING,
            message("tui.cannot-watch", "file", attempt->path, "reason", strerror(errno), NULL));
    for (size_t i = 0; attempt->watcher && i < attempt->file_count; i++) {
        if (!attempt->files[i]->is_staff_file)
            watcher_add_file(attempt->watcher, attempt->files[i]->name,
                             tui->program || tui->lesson->handout.folder);
    }
    free(folder);
}

void attempt_open(struct tui *tui)
{
    struct attempt *attempt = tui->attempt = xcalloc(1, sizeof *tui->attempt);

    if (tui->program) {
        attempt->path = xstrdup(tui->program->source_path);
        add_file(attempt, path_name(attempt->path), attempt->path, false);
    } else {
        attempt->path = workspace_path(tui->workspace, tui->lesson);
        list_files(attempt, tui->lesson);
    }
    attempt->shown = attempt->files[0];
    load_files(tui);
    watch_files(tui); /* only now, so that copying the starter is not taken for a save */
}

bool attempt_is_open(const struct tui *tui)
{
    return tui->lesson || tui->program;
}

struct worker_job attempt_job(const struct tui *tui, enum backend backend)
{
    if (tui->lesson)
        return (struct worker_job){.kind = WORKER_CHECK,
                                   .check =
                                       lesson_request(tui->lesson, tui->attempt->path, backend)};
    struct worker_job job = {.kind = WORKER_RUN, .run = *tui->program};
    job.run.on_gpu = backend == BACKEND_GPU;
    job.run.keeps_output = true;
    return job;
}

static bool keep_drafts(struct tui *tui, bool (*store)(struct document *document))
{
    bool all_kept = true;

    for (size_t i = 0; i < tui->attempt->file_count; i++)
        all_kept &= open_file_keep_draft(tui, tui->attempt->files[i], store);
    return all_kept;
}

static void forget_report(struct attempt *attempt)
{
    scene_done(&attempt->scene);
    report_done(&attempt->report);
    attempt->has_report = false;
    for (size_t i = 0; i < attempt->file_count; i++) {
        free(attempt->files[i]->judged_text);
        attempt->files[i]->judged_text = NULL;
    }
}

static void discard(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;

    worker_cancel(tui->worker);
    forget_report(attempt);
    report_done(&attempt->profile.report);
    free(attempt->profile.text);
    free(attempt->profile.pending_text);
    watcher_free(attempt->watcher);
    for (size_t i = 0; i < attempt->file_count; i++)
        open_file_free(attempt->files[i]);
    free(attempt->files);
    free(attempt->path);
    free(attempt);
    tui->attempt = NULL;
    tui->scrolled = &screen_top(tui)->pager;
}

bool attempt_close(struct tui *tui)
{
    if (tui->attempt && keep_drafts(tui, document_sync_draft))
        discard(tui);
    return !tui->attempt;
}

void attempt_rescue(struct tui *tui)
{
    for (size_t i = 0; i < tui->attempt->file_count; i++) {
        const struct open_file *file = tui->attempt->files[i];
        if (open_file_is_writable(file) && document_is_modified(&file->document))
            open_file_rescue(file);
    }
    discard(tui);
}

struct open_file *attempt_find_file(const struct attempt *attempt, const char *name)
{
    for (size_t i = 0; i < attempt->file_count; i++) {
        if (strcmp(attempt->files[i]->name, name) == 0)
            return attempt->files[i];
    }
    return NULL;
}

bool attempt_show_file(struct tui *tui, struct open_file *file)
{
    if (file->is_staff_file)
        open_file_reload(tui, file);
    else if (!open_file_is_loaded(file))
        load_files(tui);
    if (file->trouble)
        screen_notify(tui, ROLE_ERROR, xstrdup(file->trouble));
    else
        tui->attempt->shown = file;
    return !file->trouble;
}

const char *attempt_shown_name(const struct attempt *attempt)
{
    return attempt->shown == attempt->files[0] ? NULL : attempt->shown->name;
}

bool attempt_may_change(struct tui *tui)
{
    const struct open_file *file = tui->attempt->shown;

    if (file->is_staff_file)
        screen_notify(tui, ROLE_NOTE, message("tui.files.read-only", "file", file->name, NULL));
    return !file->is_staff_file;
}

void attempt_edited(struct tui *tui)
{
    tui->attempt->shown->code.follows_cursor = true;
    tui->attempt->has_refused_to_quit = false;
    if (!tui->attempt->sync_due)
        tui->attempt->sync_due = clock_ms() + SYNC_DELAY_MS;
}

bool attempt_save(struct tui *tui)
{
    bool all_saved = true;

    for (size_t i = 0; i < tui->attempt->file_count; i++)
        all_saved &= open_file_save(tui, tui->attempt->files[i]);
    return all_saved;
}

static void submit(struct tui *tui, bool timing)
{
    struct attempt *attempt = tui->attempt;
    struct worker_job job = attempt_job(tui, tui->backend);

    for (size_t i = 0; i < attempt->file_count; i++) {
        struct open_file *file = attempt->files[i];
        free(file->submitted_text);
        file->submitted_text = xstrdup(file->document.saved);
    }
    attempt->checking = true;
    attempt->timing = timing;
    if (timing)
        job.check.timing_folder = tui->lesson->kernels_path;
    worker_submit(tui->worker, &job);
}

void attempt_submit(struct tui *tui)
{
    submit(tui, false);
}

void attempt_check(struct tui *tui)
{
    if (attempt_save(tui))
        attempt_submit(tui);
}

void attempt_cancel(struct tui *tui)
{
    worker_cancel(tui->worker);
    tui->attempt->checking = false;
    screen_notify(tui, ROLE_NOTE, message("tui.check-stopped", NULL));
}

bool attempt_is_checking(const struct tui *tui)
{
    return attempt_is_open(tui) && tui->attempt->checking;
}

void attempt_reset(struct tui *tui)
{
    char *kept = NULL, *error = NULL;

    if (!attempt_save(tui)) /* so that the copy holds the unsaved text too */
        return;
    if (!workspace_reset(tui->workspace, tui->lesson, &kept, &error)) {
        screen_notify(tui, ROLE_ERROR, error);
        return;
    }
    attempt_cancel(tui);
    forget_report(tui->attempt);
    for (size_t i = 0; i < tui->attempt->file_count; i++) {
        struct open_file *file = tui->attempt->files[i];
        if (!file->is_staff_file)
            file->own_save |= open_file_reload(tui, file);
    }
    screen_notify(tui, ROLE_NOTE,
                  kept ? message("tui.reset-done", "kept", kept, NULL)
                       : message("tui.reset-nothing", NULL));
    free(kept);
}

static bool is_saved_as_judged(const struct open_file *file)
{
    return open_file_is_loaded(file) && file->judged_text &&
           strcmp(file->judged_text, file->document.saved) == 0;
}

const struct scene *attempt_current_scene(const struct attempt *attempt)
{
    bool current =
        attempt->shown->is_staff_file ? attempt->has_report : is_saved_as_judged(attempt->shown);
    return current ? &attempt->scene : NULL;
}

bool attempt_is_judged(const struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->file_count; i++) {
        const struct open_file *file = attempt->files[i];
        if (open_file_is_writable(file) &&
            (!is_saved_as_judged(file) || document_is_modified(&file->document)))
            return false;
    }
    return attempt->has_report;
}

bool attempt_has_passed(const struct tui *tui)
{
    return tui->lesson && attempt_is_judged(tui->attempt) &&
           tui->attempt->report.verdict == VERDICT_PASS;
}

static bool notice_saves(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;
    bool from_outside = false;

    for (const char *name; attempt->watcher && (name = watcher_next(attempt->watcher));) {
        struct open_file *file = attempt_find_file(attempt, name);
        if (!file) {
            from_outside = true; /* a header of the learner's that is not open */
        } else if (!file->is_staff_file) {
            from_outside |= open_file_reload(tui, file) || !file->own_save;
            file->own_save = false;
        }
    }
    if (from_outside)
        attempt_submit(tui);
    return from_outside;
}

static void record_verdict(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;
    const struct report *report = &attempt->report;

    workspace_record(tui->workspace, tui->lesson, report->verdict);
    workspace_record_times(tui->workspace, tui->lesson, &attempt->report.timing);
    tui->progress = workspace_progress(tui->workspace, tui->lesson);
    /* Timing takes seconds, so the verdict does not wait for it. */
    if (!attempt->timing && report->verdict == VERDICT_PASS && report->ran_gpu &&
        case_set_is_timed(tui->lesson->cases))
        submit(tui, true);
}

/* The check has found the headers that the learner added to the handout. */
static void add_own_headers(struct tui *tui)
{
    struct attempt *attempt = tui->attempt;

    for (size_t i = 0; i < attempt->report.sources.count; i++) {
        const struct mapped_source *source = &attempt->report.sources.items[i];
        if (attempt_find_file(attempt, source->name) ||
            words_has(tui->lesson->handout.files, source->name))
            continue;
        struct open_file *file = add_file(attempt, source->name, source->path, false);
        open_file_load(tui, file);
        file->judged_text = xstrdup(file->document.saved);
        if (attempt->watcher)
            watcher_add_file(attempt->watcher, file->name, false);
    }
}

static void take_report(struct tui *tui, const struct report *report)
{
    struct attempt *attempt = tui->attempt;

    forget_report(attempt);
    attempt->report = *report;
    attempt->has_report = true;
    attempt->checking = false;
    for (size_t i = 0; i < attempt->file_count; i++) {
        struct open_file *file = attempt->files[i];
        file->judged_text = file->submitted_text;
        file->submitted_text = NULL;
    }
    add_own_headers(tui);
    scene_init(&attempt->scene, &attempt->report, attempt->files[0]->judged_text, tui->lesson);
    scene_read_headers(&attempt->scene, attempt->path);
    scene_remember(&attempt->scene, attempt->path);
    attempt->task.visited_finding = false;
    task_pane_reveal(&attempt->task, PART_RESULTS);
    if (tui->lesson)
        record_verdict(tui);
}

/* An edit is noted before it is shown, so that whatever the learner has seen outlasts a kill. */
static void tend_draft(struct tui *tui)
{
    bool is_due = clock_ms() >= tui->attempt->sync_due;

    if (!keep_drafts(tui, is_due ? document_sync_draft : document_note_draft) || is_due)
        tui->attempt->sync_due = 0;
}

bool attempt_poll(struct tui *tui)
{
    struct report report;
    bool saved = attempt_is_open(tui) && notice_saves(tui);

    if (worker_poll(tui->worker, &report) && attempt_is_open(tui))
        take_report(tui, &report);
    if (tui->attempt && tui->attempt->sync_due)
        tend_draft(tui);
    return saved;
}
