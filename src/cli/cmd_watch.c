/* cutor watch [LESSON]: checks whichever lesson's file is saved, in scrolling text. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/worker/worker.h"
#include "src/cli/commands.h"
#include "src/cli/lesson_text.h"
#include "src/cli/recorded_check.h"
#include "src/view/markdown.h"
#include "src/view/print.h"
#include "src/workspace/watcher.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

struct watch {
    struct context *context;
    const struct lesson *lesson; /* the one that the keys act on */
    struct worker *worker;
    const volatile sig_atomic_t *interrupted;
    bool has_keys;
};

static bool open_lesson(struct watch *watch, const struct lesson *lesson)
{
    char *error = NULL;
    char *path = workspace_prepare(watch->context->workspace, lesson, &error);
    if (!path) {
        cli_warn(error);
        return false;
    }
    watch->lesson = lesson;
    lesson_text_task(lesson, path);
    lesson_text_say(false, message("watch.cards", "id", lesson->id, NULL));
    free(path);
    return true;
}

static void say_waiting(const struct watch *watch)
{
    context_print_notice(watch->context);
    lesson_text_say(true, message(watch->has_keys ? "watch.waiting-keys" : "watch.waiting", NULL));
}

static void move_on(struct watch *watch)
{
    struct styled out = print_begin(stdout);
    styled_push(&out, &(struct styled_line){0});
    markdown_render(&out, watch->lesson->summary);
    styled_gap(&out);
    print_end(stdout, &out);

    const struct lesson *next = context_next(watch->context, watch->lesson);
    lesson_text_say(false, message(next ? "watch.next" : "study.all-passed", NULL));
    if (next)
        open_lesson(watch, next);
}

static void check(struct watch *watch, const struct lesson *lesson)
{
    char clock[16];
    struct tm now;
    strftime(clock, sizeof clock, "%H:%M:%S", localtime_r(&(time_t){time(NULL)}, &now));
    lesson_text_say(true, message("watch.checking", "id", lesson->id, "time", clock, NULL));

    struct workspace *workspace = watch->context->workspace;
    char *path = workspace_path(workspace, lesson);
    struct judge_request request =
        lesson_request(lesson, path, watch->context->invocation->backend);
    request.cancel = watch->interrupted;
    struct report report = {0};
    if (recorded_check(watch->worker, request, lesson, workspace, &report)) {
        watch->lesson = lesson;
        putchar('\n');
        lesson_text_report(lesson, &report, path);
        if (report.verdict == VERDICT_FAIL)
            lesson_text_say(false, message("guide.point-to-tutor", "id", lesson->id, NULL));
        if (report.verdict == VERDICT_PASS)
            move_on(watch);
        say_waiting(watch);
    }
    report_done(&report);
    free(path);
}

/* The lesson that a saved file belongs to: ID.cu, or one in the folder ID/. May be NULL. */
static const struct lesson *lesson_of(const struct course *course, const char *name)
{
    bool is_in_folder = strchr(name, '/') != NULL;
    char *id = xstrndup(name, is_in_folder ? strcspn(name, "/") : strlen(name) - strlen(".cu"));
    const struct lesson *lesson = course_find(course, id);
    bool fits =
        lesson && strcmp(lesson->id, id) == 0 && is_in_folder == (lesson->handout.folder != NULL);
    free(id);
    return fits ? lesson : NULL;
}

static void on_save(struct watch *watch, const struct lesson *lesson)
{
    struct workspace *workspace = watch->context->workspace;
    /* A starter that was just copied for a lesson yet to be begun is no save of the learner's. */
    if (workspace_has_work(workspace, lesson) ||
        workspace_progress(workspace, lesson).status != STATUS_NEW)
        check(watch, lesson);
}

/* Several files of one lesson that are saved together make one check. */
static void handle_saves(struct watch *watch, struct watcher *watcher)
{
    const struct course *course = watch->context->course;
    bool *is_saved = xcalloc(course->lesson_count, sizeof *is_saved);
    for (const char *name; (name = watcher_next(watcher));) {
        const struct lesson *lesson = lesson_of(course, name);
        if (lesson)
            is_saved[course_index(course, lesson)] = true;
    }
    for (size_t i = 0; i < course->lesson_count && !*watch->interrupted; i++) {
        if (is_saved[i])
            on_save(watch, course->lessons[i]);
    }
    free(is_saved);
}

static void watch_handouts(struct watcher *watcher, const struct course *course)
{
    for (size_t i = 0; i < course->lesson_count; i++) {
        const struct lesson *lesson = course->lessons[i];
        for (const char *const *name = lesson->handout.answers; name && *name; name++) {
            char *relative = path_join(lesson->id, *name);
            watcher_add_file(watcher, relative, true);
            free(relative);
        }
    }
}

/* False to quit. */
static bool on_key(struct watch *watch)
{
    enum { CONTROL_D = 4 };
    char key;
    if (read(STDIN_FILENO, &key, 1) != 1 || key == 'q' || key == CONTROL_D)
        return false;
    if (key == 'c') {
        check(watch, watch->lesson);
    } else if (key == 'h') {
        putchar('\n');
        lesson_text_hint(watch->context, watch->lesson);
    } else if (key == 't') {
        putchar('\n');
        open_lesson(watch, watch->lesson);
    } else if (key == '?') {
        lesson_text_say(true, message("watch.keys", NULL));
    }
    context_print_notice(watch->context);
    return true;
}

/* Keys come one by one, unless the terminal is absent or belongs to another job. */
static bool take_keys(struct termios *old)
{
    if (tcgetattr(STDIN_FILENO, old) != 0 || tcgetpgrp(STDIN_FILENO) != getpgrp())
        return false;
    struct termios single = *old;
    single.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    single.c_cc[VMIN] = 1;
    single.c_cc[VTIME] = 0;
    return tcsetattr(STDIN_FILENO, TCSANOW, &single) == 0;
}

static void serve(struct watch *watch, struct watcher *watcher)
{
    struct pollfd inputs[] = {{.fd = watcher_descriptor(watcher), .events = POLLIN},
                              {.fd = watch->has_keys ? STDIN_FILENO : -1, .events = POLLIN}};
    while (!*watch->interrupted && !ferror(stdout)) {
        if (watch->has_keys)
            take_keys(&(struct termios){0}); /* anew, as the shell undoes it at Ctrl-Z */
        if (poll(inputs, COUNT(inputs), -1) < 0)
            continue;
        handle_saves(watch, watcher);
        if (inputs[1].revents && !on_key(watch))
            return;
    }
}

static int watch_workspace(struct context *context, const struct lesson *lesson)
{
    const char *folder = workspace_folder(context_workspace(context));
    struct watcher *watcher = watcher_new(folder, ".cu");
    if (!watcher)
        return cli_fail(message("watch.failed", "folder", folder, "reason", strerror(errno), NULL));

    struct watch watch = {.context = context, .interrupted = cli_catch_interrupts()};
    const struct lesson *next = context_next(context, lesson);
    bool is_passed = workspace_progress(context->workspace, lesson).status == STATUS_PASSED;
    bool opened =
        open_lesson(&watch, is_passed && next && !context_operand(context) ? next : lesson);
    if (opened) {
        struct termios old;
        watch_handouts(watcher, context->course);
        watch.has_keys = take_keys(&old);
        watch.worker = worker_new((struct worker_options){0});
        if (workspace_has_work(context->workspace, watch.lesson))
            check(&watch, watch.lesson);
        else
            say_waiting(&watch);
        serve(&watch, watcher);
        if (watch.has_keys)
            tcsetattr(STDIN_FILENO, TCSANOW, &old);
        worker_free(watch.worker);
    }
    watcher_free(watcher);
    return opened ? EXIT_PASSED : EXIT_TROUBLE;
}

static int run(const struct invocation *invocation)
{
    return context_with_lesson(invocation, watch_workspace);
}

const struct command watch_command = {
    .name = "watch", .operands = "[LESSON]", .help = "help.watch", .max_operands = 1, .run = run};
