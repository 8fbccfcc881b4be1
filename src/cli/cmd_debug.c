/* cutor debug TARGET: the debugger by itself. The run is captured before the screen opens, so a
 * program can use the terminal, and a mistake in the options is an ordinary error. */
#include "checker/base/message.h"
#include "src/cli/commands.h"
#include "src/cli/target.h"
#include "src/debug/moves.h"
#include "src/tui/tui.h"

#include <fcntl.h>
#include <unistd.h>

/* Gives a sentence to free when there is no such place. */
static char *go_to_start(struct debug_session *session, const struct invocation *invocation)
{
    const struct finding_list *findings = &session->capture.report.findings;
    struct seeker seeker = {&session->capture, cli_catch_interrupts()};
    struct move move = moves_for_finding(session, findings->count ? findings->items : NULL);
    struct found found;

    if (target_names_thread(invocation)) {
        struct thread_id thread;
        uint64_t address;
        char *error = target_choose_thread(invocation, seeker, &thread, &address);
        if (error)
            return error;
        move = (struct move){{TO_STEP, .thread = thread}, .choice.address = address};
        found = address ? seek_store(seeker, thread, address) : seek_step(seeker, thread, 0);
    } else {
        found = destination_seek(seeker, &move.destination);
    }
    if (!found.error)
        session_arrive(session, &move, found);
    return found.error;
}

/* The program may have been given a file or a pipe as its input. The keys come from the terminal.
 */
static bool take_keyboard(void)
{
    if (isatty(STDIN_FILENO))
        return true;
    int terminal = open("/dev/tty", O_RDONLY);
    bool is_taken = terminal >= 0 && dup2(terminal, STDIN_FILENO) >= 0;
    if (terminal > STDIN_FILENO)
        close(terminal);
    return is_taken;
}

static int show(struct target *target, struct debug_session *session)
{
    struct context *context = &target->context;

    context->error = go_to_start(session, context->invocation);
    if (!context->error && !(isatty(STDOUT_FILENO) && take_keyboard()))
        context->error = message("debug.no-terminal", NULL);
    if (context->error) {
        session_free(session);
        return EXIT_TROUBLE;
    }
    if (!target->lesson)
        context_open_for_program(context, context->invocation);
    if (!context->workspace) {
        char *folder = context_workspace_folder(context);
        context->workspace = workspace_new(folder);
        free(folder);
    }
    return tui_debug(context->course, context->workspace, session, target->source_path);
}

static int run(const struct invocation *invocation)
{
    struct target target;
    struct capture capture = {0};
    int status = EXIT_TROUBLE;

    if (target_open(&target, invocation) && target_capture(&target, &capture))
        status = show(&target, session_new(&capture, target.source_path));
    capture_done(&capture);
    return target_close(&target, status);
}

static const struct cli_option options[] = {TARGET_OPTIONS, {0}};

const struct command debug_command = {.name = "debug",
                                      .operands = "[LESSON | FILE... [-- ARGUMENTS]]",
                                      .help = "help.debug",
                                      .max_operands = RUN_MOST_SOURCES,
                                      .passes_on = true,
                                      .options = options,
                                      .run = run};
