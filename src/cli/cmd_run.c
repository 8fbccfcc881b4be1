/* cutor run FILE...: builds a whole program, runs it once, and says what was wrong with it. */
#include "checker/base/alloc.h"
#include "checker/base/clock.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/worker/worker.h"
#include "src/cli/commands.h"
#include "src/cli/report_file.h"
#include "src/cli/run_options.h"
#include "src/cli/status_line.h"
#include "src/picture/picture.h"
#include "src/view/excerpt.h"
#include "src/view/print.h"

#include <stdlib.h>
#include <unistd.h>

enum { PROGRESS_AFTER_MS = 700, PROGRESS_REDRAW_MS = 150 };

struct session {
    const struct invocation *invocation;
    struct run_request request;
    struct status_line progress;
    int64_t progress_due_ms;
    struct report report;
};

static void show_progress(void *self, const char *kernel, uint64_t blocks_done, uint64_t blocks)
{
    struct session *session = self;
    if (!kernel) {
        status_line_wipe(&session->progress);
    } else if (!session->progress_due_ms) {
        session->progress_due_ms = clock_ms() + PROGRESS_AFTER_MS;
    } else if (clock_ms() >= session->progress_due_ms) {
        status_line_show(&session->progress, message("run.progress", "kernel", kernel, "done",
                                                     MESSAGE_NUMBER(blocks_done), "blocks",
                                                     MESSAGE_NUMBER(blocks), NULL));
        session->progress_due_ms = clock_ms() + PROGRESS_REDRAW_MS;
    }
}

static void run_program(struct session *session)
{
    session->request.progress = show_progress;
    session->request.self = session;
    session->request.cancel = cli_catch_interrupts();
    session->progress = status_line_begin();
    struct worker *worker = worker_new((struct worker_options){0});
    worker_run(worker, &session->request, &session->report);
    worker_free(worker);
    status_line_wipe(&session->progress);
}

/* Costs are no findings, so a script that reads stderr gets them only by asking. */
static void print_findings(const struct session *session)
{
    const char *path = session->request.source_path;
    char *source = excerpt_read(path);
    struct styled out = print_begin(stderr);
    struct scene scene;

    scene_init(&scene, &session->report, source, NULL);
    scene_read_headers(&scene, path);
    scene_remember(&scene, path);
    struct report_view view = picture_view(&scene, path);
    report_view_findings(&out, &view);
    if (cli_value(session->invocation, "--costs") ||
        (isatty(STDERR_FILENO) && picture_banks_have_news(&scene)))
        report_view_counters(&out, &view);
    print_end(stderr, &out);
    scene_done(&scene);
    free(source);
}

static void tell(const struct session *session)
{
    const struct report *report = &session->report;
    print_findings(session);
    if (report->note)
        cli_warn(xstrdup(report->note));
    if (report->error)
        cli_warn(xstrdup(report->error));
}

static int run(const struct invocation *invocation)
{
    const char *source = invocation->operands[0];
    char *refusal = report_file_refusal(invocation);
    if (refusal)
        return cli_fail(refusal);
    struct session session = {.invocation = invocation};
    if (run_options_read(&session.request, invocation, source, invocation->backend,
                         &session.report.error))
        run_program(&session);
    if (!session.report.file)
        session.report.file = xstrdup(path_name(source));
    report_conclude(&session.report);
    tell(&session);
    int status = report_file_write(invocation, &session.report);
    report_done(&session.report);
    run_options_done(&session.request);
    return status;
}

static const struct cli_option options[] = {
    {"--costs", NULL, "help.option.costs"},
    {"--report", "FILE", "run.option.report"},
    RUN_OPTIONS,
    {0},
};

const struct command run_command = {.name = "run",
                                    .operands = "FILE... [-- ARGUMENTS]",
                                    .help = "run.help",
                                    .min_operands = 1,
                                    .max_operands = RUN_MOST_SOURCES,
                                    .passes_on = true,
                                    .options = options,
                                    .run = run};
