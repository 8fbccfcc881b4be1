/* cutor trace TARGET: one thread's run, line by line, as text or JSON. It records nothing. */
#include "src/cli/commands.h"
#include "src/cli/target.h"
#include "src/debug/trace.h"

static int trace(struct target *target)
{
    const struct invocation *invocation = target->context.invocation;
    struct capture capture;

    if (target_capture(target, &capture)) {
        struct trace_request request = {{&capture, cli_catch_interrupts()},
                                        target->source_path,
                                        .as_json = cli_value(invocation, "--json")};
        uint64_t address;
        char *error = target_choose_thread(invocation, request.seeker, &request.thread, &address);
        target->context.error = error ? error : trace_print(stdout, &request);
    }
    capture_done(&capture);
    return EXIT_PASSED;
}

static int run(const struct invocation *invocation)
{
    struct target target;
    return target_close(&target, target_open(&target, invocation) ? trace(&target) : EXIT_TROUBLE);
}

static const struct cli_option options[] = {
    TARGET_OPTIONS, {"--json", NULL, "help.option.json"}, {0}};

const struct command trace_command = {.name = "trace",
                                      .operands = "[LESSON | FILE... [-- ARGUMENTS]]",
                                      .help = "help.trace",
                                      .max_operands = RUN_MOST_SOURCES,
                                      .passes_on = true,
                                      .options = options,
                                      .run = run};
