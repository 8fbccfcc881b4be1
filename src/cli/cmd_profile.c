/* cutor profile TARGET: how long each launch would take on a real card. It records nothing. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/worker/worker.h"
#include "src/cli/commands.h"
#include "src/cli/report_file.h"
#include "src/cli/target.h"
#include "src/view/print.h"
#include "src/view/profile_view.h"

/* False, with the context's error, when an option is wrong. */
static bool make_profile(struct target *target, struct capture *capture)
{
    const struct invocation *invocation = target->context.invocation;
    const char *card = cli_value(invocation, "--card");
    struct worker_job job = {target->lesson ? WORKER_CHECK : WORKER_RUN,
                             .profile_card = card ? card : CARD_DATA_DEFAULT};
    bool is_ready = target->lesson || run_options_read(&job.run, invocation, target->source_path,
                                                       BACKEND_SIM, &target->context.error);
    if (target->lesson) {
        job.check = lesson_request(target->lesson, target->source_path, invocation->backend);
        job.check.timing_folder = target->lesson->kernels_path;
        job.check.cancel = cli_catch_interrupts();
    } else {
        job.run.cancel = cli_catch_interrupts();
    }
    if (is_ready) {
        struct worker *worker = worker_new((struct worker_options){0});
        worker_await(worker, &job, capture);
        worker_free(worker);
    }
    if (!target->lesson)
        run_options_done(&job.run);
    return is_ready;
}

static int profile(struct target *target)
{
    const struct invocation *invocation = target->context.invocation;
    const char *report_path = cli_value(invocation, "--report");
    struct capture capture = {0};
    target->context.error = report_path && file_is_same(report_path, target->source_path)
                                ? message("run.report-is-source", "path", report_path, NULL)
                                : report_file_refusal(invocation);
    if (target->context.error || !make_profile(target, &capture))
        return EXIT_TROUBLE;
    struct styled out = print_begin(stdout);
    profile_view(
        &out, &(struct report_view){.report = &capture.report, .source_path = target->source_path});
    print_end(stdout, &out);
    if (capture.report.error)
        cli_warn(xstrdup(capture.report.error));
    int status = report_file_write(invocation, &capture.report);
    capture_done(&capture);
    return status;
}

static int run(const struct invocation *invocation)
{
    struct target target;
    return target_close(&target,
                        target_open(&target, invocation) ? profile(&target) : EXIT_TROUBLE);
}

static const struct cli_option options[] = {
    {"--card", "NAME", "profile.option.card"},
    {"--file", "FILE", "help.option.file"},
    {"--report", "FILE", "run.option.report"},
    RUN_OPTIONS,
    {0},
};

const struct command profile_command = {.name = "profile",
                                        .operands = "[LESSON | FILE... [-- ARGUMENTS]]",
                                        .help = "profile.help",
                                        .max_operands = RUN_MOST_SOURCES,
                                        .passes_on = true,
                                        .options = options,
                                        .run = run};
