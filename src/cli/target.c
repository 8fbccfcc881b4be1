/* What a command examines: a lesson's answer, or a whole program. */
#include "src/cli/target.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/toolchain/unit.h"
#include "checker/worker/worker.h"
#include "src/course/handout.h"
#include "src/debug/element.h"
#include "src/debug/position.h"
#include "src/view/print.h"
#include "src/view/report_view.h"

bool target_open(struct target *target, const struct invocation *invocation)
{
    const char *operand = invocation->operand_count ? invocation->operands[0] : NULL;
    const char *file = cli_value(invocation, "--file");
    struct context *context = &target->context;

    *target = (struct target){.context.invocation = invocation};
    if (cli_value(invocation, "--element") &&
        (cli_value(invocation, "--block") || cli_value(invocation, "--thread"))) {
        context->error = message("debug.element-or-thread", NULL);
        return false;
    }
    if (operand && unit_is_source_name(operand)) {
        if (file || cli_value(invocation, "--case"))
            context->error = message("debug.program-has-no-cases", "file", operand, NULL);
        target->source_path = xstrdup(operand);
        return !context->error;
    }
    if (invocation->operand_count > 1) {
        context->error = message("usage.extra-operand", "word", invocation->operands[1], "other",
                                 invocation->command->name, NULL);
        return false;
    }
    if (context_open(context, invocation))
        target->lesson = context_lesson(context, operand);
    if (target->lesson)
        target->source_path =
            file ? handout_main_path(target->lesson, file)
                 : workspace_prepare(context_workspace(context), target->lesson, &context->error);
    return target->source_path != NULL;
}

int target_close(struct target *target, int status)
{
    free(target->source_path);
    return context_close(&target->context, status);
}

/* False, with the context's error, when an option is wrong. */
static bool capture_target(struct target *target, struct capture *capture)
{
    const struct invocation *invocation = target->context.invocation;
    struct worker_job job = {target->lesson ? WORKER_CHECK : WORKER_RUN, .captures = true,
                             .case_name = cli_value(invocation, "--case")};
    bool is_ready = target->lesson || run_options_read(&job.run, invocation, target->source_path,
                                                       BACKEND_SIM, &target->context.error);
    if (target->lesson) {
        job.check = lesson_request(target->lesson, target->source_path, BACKEND_SIM);
        job.check.cancel = cli_catch_interrupts();
    } else {
        job.run.prints_to_stderr = true;
        job.run.cancel = cli_catch_interrupts();
    }
    *capture = (struct capture){0};
    if (is_ready) {
        struct worker *worker = worker_new((struct worker_options){0});
        worker_await(worker, &job, capture);
        worker_free(worker);
    }
    if (!target->lesson)
        run_options_done(&job.run);
    return is_ready;
}

bool target_capture(struct target *target, struct capture *capture)
{
    if (!capture_target(target, capture))
        return false;
    if (capture->journal.launch_count)
        return true;
    struct styled out = print_begin(stderr);
    report_view_findings(&out, &(struct report_view){.report = &capture->report,
                                                     .source_path = target->source_path});
    print_end(stderr, &out);
    target->context.error = capture->report.error
                                ? xstrdup(capture->report.error)
                                : position_read_launch(&capture->journal, "0", NULL);
    return false;
}

bool target_names_thread(const struct invocation *invocation)
{
    return cli_value(invocation, "--launch") || cli_value(invocation, "--block") ||
           cli_value(invocation, "--thread") || cli_value(invocation, "--element");
}

static const char *value_or_zero(const struct invocation *invocation, const char *option)
{
    const char *value = cli_value(invocation, option);
    return value ? value : "0";
}

char *target_choose_thread(const struct invocation *invocation, struct seeker seeker,
                           struct thread_id *thread, uint64_t *address)
{
    const struct journal *journal = &seeker.capture->journal;
    const char *element = cli_value(invocation, "--element");
    char *error = position_read_launch(journal, value_or_zero(invocation, "--launch"), thread);

    *address = 0;
    if (!error && element) {
        struct last_store store;
        size_t launch = cli_value(invocation, "--launch") ? thread->launch : ELEMENT_AT_END;
        error = element_find_store(seeker, element, launch, &store);
        *thread = (struct thread_id){store.launch, store.block, store.thread};
        *address = store.address;
        free(store.file);
        return error;
    }
    if (!error)
        error = position_read_block(journal, value_or_zero(invocation, "--block"), thread);
    if (!error)
        error = position_read_thread(journal, value_or_zero(invocation, "--thread"), thread);
    return error;
}
