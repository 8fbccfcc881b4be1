/* The learner's own editor. By custom the variable holds a shell command, such as "code --wait",
 * so a shell reads it; the file's name goes as an argument and is never part of that text.
 * checker/process is no use here: it would end a window that the editor leaves open. */
#include "src/tui/own_editor.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/tui/attempt.h"
#include "src/tui/terminal.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *editor_command(void)
{
    const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");
    if (visual && *visual)
        return visual;
    return editor && *editor ? editor : NULL;
}

/* Gives the exit status as a shell would. */
static int run_shell(const char *command, char *path)
{
    enum { NOT_STARTED = 127, SIGNALLED = 128 };
    char *script = xasprintf("%s \"$1\"", command);
    char *arguments[] = {"sh", "-c", script, "sh", path, NULL};
    pid_t child;
    int status;
    bool ran = posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ) == 0 &&
               waitpid(child, &status, 0) == child;

    free(script);
    if (!ran)
        return NOT_STARTED;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

void own_editor_run(struct tui *tui)
{
    const char *command = editor_command();

    if (!command) {
        screen_notify(tui, ROLE_WARNING, message("tui.no-editor", NULL));
        return;
    }
    if (!attempt_may_change(tui) || !attempt_save(tui))
        return;
    tui->attempt->shown->own_save = false;
    terminal_leave();
    int status = run_shell(command, tui->attempt->shown->path);
    terminal_return();
    if (status != 0)
        screen_notify(tui, ROLE_WARNING,
                      message("tui.editor-failed", "command", command, "status",
                              MESSAGE_NUMBER(status), NULL));
}
