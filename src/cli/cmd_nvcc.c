/* cutor nvcc ARGUMENTS: takes nvcc's place in a build, and makes programs for the simulator. */
#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/process/process.h"
#include "src/cli/commands.h"
#include "src/nvcc/driver.h"
#include "src/view/print.h"
#include "src/view/report_view.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void show_findings(const char *source_path, struct finding_list *findings)
{
    struct report report = {.file = xstrdup(path_name(source_path))};
    struct styled out = print_begin(stderr);
    finding_list_merge(&report.findings, findings, NULL);
    report_view_findings(&out,
                         &(struct report_view){.report = &report, .source_path = source_path});
    print_end(stderr, &out);
    report_done(&report);
}

/* `option` may be NULL. Gives nvcc's own exit status. */
static int run_real_nvcc(const struct toolchain *toolchain, const char *option,
                         const char *const *words)
{
    struct words command = {0};
    struct process_result result;
    words_add_all(&command, WORDS(toolchain->nvcc, option));
    words_add_all(&command, words);
    process_run(&(struct process_request){.arguments = words_list(&command), .pass_through = true},
                &result);
    process_result_done(&result);
    words_done(&command);
    return result.end == PROCESS_EXITED ? result.code : EXIT_TROUBLE;
}

/* Returns only when it has failed. */
static int start_program(const struct command_line *line)
{
    char *output = driver_output(line);
    execl(output, output, (char *)NULL);
    int status =
        cli_fail(message("as-nvcc.cannot-start", "path", output, "reason", strerror(errno), NULL));
    free(output);
    return status;
}

static int build(const struct toolchain *toolchain, const struct command_line *line,
                 const char *const *words)
{
    if (line->goal == GOAL_NO_CODE_TO_RUN)
        return run_real_nvcc(toolchain, NULL, words);
    if (line->error)
        return cli_fail(xstrdup(line->error));
    /* CMake finds the toolkit and the linker in the commands that nvcc would run. */
    if (line->is_verbose)
        run_real_nvcc(toolchain, "--dryrun", words);
    for (size_t i = 0; i < line->ignored.count; i++)
        cli_warn(message("as-nvcc.ignored-option", "option", line->ignored.items[i], NULL));
    struct driver driver = {toolchain, line, show_findings, .cancel = cli_catch_interrupts()};
    enum build_status status = driver_run(&driver);
    if (status == BUILD_FAILED)
        return cli_fail(driver.error);
    if (status == BUILD_OK && line->runs_program && line->goal == GOAL_PROGRAM)
        return start_program(line);
    return status == BUILD_OK ? EXIT_PASSED : EXIT_AT_FAULT;
}

static int run(const struct invocation *invocation)
{
    const char *const *words = (const char *const *)invocation->passed_on;
    struct command_line line;
    char *problem = NULL;
    command_line_read(&line, words);
    if (line.host_compiler)
        setenv("NVCC_CCBIN", line.host_compiler, 1);
    struct toolchain *toolchain = toolchain_find(&problem);
    if (toolchain && !toolchain->host_compiler)
        problem = message("toolchain.no-host-compiler", NULL);
    int status = toolchain && !problem ? build(toolchain, &line, words) : cli_fail(problem);
    toolchain_free(toolchain);
    command_line_done(&line);
    return status;
}

const struct command nvcc_command = {.name = "nvcc",
                                     .operands = "ARGUMENTS",
                                     .help = "as-nvcc.help",
                                     .takes_all_words = true,
                                     .run = run};
