/* Each source becomes an object. The host's own linker or archiver does the rest, in the user's
 * folder and with the user's streams, so that it finds the same files as it would under nvcc. */
#include "src/nvcc/driver.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/toolchain/flags.h"
#include "checker/toolchain/scratch.h"
#include "src/nvcc/make_rule.h"
#include "src/nvcc/object.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool is_source(const struct command_line *line, const char *input)
{
    bool is_compiled = fnmatch("*.@(o|obj|a|so|so.*)", input, FNM_EXTMATCH) == 0;
    return input[0] != '-' && (line->is_all_cuda ? !is_compiled : unit_is_source_name(input));
}

static enum build_status status_of(struct driver *driver, char *error)
{
    driver->error = error;
    return error ? BUILD_FAILED : BUILD_OK;
}

static char *output_or(const struct command_line *line, const char *usual)
{
    const char *name = line->output ? line->output : usual;
    return line->output_folder && name[0] != '/' ? path_join(line->output_folder, name)
                                                 : xstrdup(name);
}

char *driver_output(const struct command_line *line)
{
    if (line->goal == GOAL_DEVICE_LINK)
        return output_or(line, "a_dlink.o");
    return output_or(line, line->goal == GOAL_LIBRARY ? "a.a" : "a.out");
}

static char *object_name(const char *source)
{
    const char *name = path_name(source);
    const char *dot = strrchr(name, '.');
    return xasprintf("%.*s.o", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

/* `target` is what a dependency file says is made from the source. */
static enum build_status compile(struct driver *driver, const char *source, const char *object,
                                 const char *target)
{
    const struct command_line *line = driver->line;
    struct build build;
    build_source(driver->toolchain,
                 &(struct build_request){.kind = BUILD_SIM_PROGRAM,
                                         .source_path = source,
                                         .flags = words_list(&line->flags),
                                         .only_compiles = true,
                                         .include_folders = words_list(&line->include_folders),
                                         .cancel = driver->cancel},
                 &build);
    driver->show_findings(source, &build.findings);
    enum build_status status = build.status;
    driver->error = xstrdup(build.error);
    if (status == BUILD_OK)
        status = status_of(driver, object_write(driver->toolchain, build.units, object));
    if (status == BUILD_OK && line->lists_headers)
        status = status_of(driver, make_rule_write(line, build.units, target));
    build_done(&build);
    return status;
}

static enum build_status compile_each(struct driver *driver)
{
    const struct words *inputs = &driver->line->inputs;
    enum build_status status = BUILD_OK;
    for (size_t i = 0; status == BUILD_OK && i < inputs->count; i++) {
        if (!is_source(driver->line, inputs->items[i]))
            continue;
        char *name = object_name(inputs->items[i]);
        char *object = output_or(driver->line, name);
        status = compile(driver, inputs->items[i], object, object);
        free(object);
        free(name);
    }
    return status;
}

static enum build_status run_tool(struct driver *driver, const struct words *command)
{
    struct process_result result;
    process_run(&(struct process_request){.arguments = words_list(command),
                                          .pass_through = true,
                                          .cancel = driver->cancel},
                &result);
    process_result_done(&result);
    if (result.end == PROCESS_SETUP_FAILED)
        return status_of(driver, message("as-nvcc.cannot-start", "path", command->items[0],
                                         "reason", strerror(result.code), NULL));
    return result.end == PROCESS_EXITED && result.code == 0 ? BUILD_OK : BUILD_REFUSED;
}

/* Appends the inputs to `command`, each source as its object in `folder`. */
static enum build_status add_inputs(struct driver *driver, const char *folder, const char *output,
                                    struct words *command)
{
    const struct command_line *line = driver->line;
    enum build_status status = BUILD_OK;
    for (size_t i = 0; status == BUILD_OK && i < line->inputs.count; i++) {
        const char *input = line->inputs.items[i];
        if (!is_source(line, input)) {
            if (input[0] != '-' || line->goal == GOAL_PROGRAM)
                words_add(command, input);
            continue;
        }
        char *name = object_name(input);
        words_take(command, xasprintf("%s/%zu-%s", folder, i, name));
        status = compile(driver, input, command->items[command->count - 1], output);
        free(name);
    }
    return status;
}

static void add_libraries(const struct driver *driver, struct words *command)
{
    const struct words *folders = &driver->toolchain->parts.paths[PART_RUNTIME_FOLDER];
    const char *const *flags = words_list(&driver->line->flags);
    struct words options = {0};
    flags_add_for_link(&options, flags, true);
    for (size_t i = 0; i < options.count; i++)
        words_add(command, strchr(options.items[i], '=') + 1);
    for (size_t i = 0; i < folders->count; i++)
        words_take(command, xasprintf("-Wl,--disable-new-dtags,-rpath=%s", folders->items[i]));
    words_add_all(command, WORDS("-lstdc++", "-lm"));
    words_done(&options);
}

/* The stand-in comes first, for a program whose CUDA calls are all in the host compiler's objects.
 */
static enum build_status link_program(struct driver *driver, const char *folder, const char *output)
{
    struct words command = {0};
    char *standin = path_join(folder, "standin.o");
    words_add_all(&command, WORDS(driver->toolchain->host_compiler, "-o", output, standin));
    enum build_status status = add_inputs(driver, folder, output, &command);
    add_libraries(driver, &command);
    if (status == BUILD_OK)
        status = status_of(driver, object_write(driver->toolchain, NULL, standin));
    if (status == BUILD_OK)
        status = run_tool(driver, &command);
    free(standin);
    words_done(&command);
    return status;
}

static enum build_status make_library(struct driver *driver, const char *folder, const char *output)
{
    struct words command = {0};
    words_add_all(&command, WORDS("ar", "rcs", output));
    enum build_status status = add_inputs(driver, folder, output, &command);
    if (status == BUILD_OK)
        status = run_tool(driver, &command);
    words_done(&command);
    return status;
}

/* Gives what is wrong with the files that are named, or NULL. */
static char *check_inputs(const struct command_line *line)
{
    size_t files = 0;
    size_t sources = 0;
    for (size_t i = 0; i < line->inputs.count; i++) {
        const char *input = line->inputs.items[i];
        if (input[0] == '-')
            continue;
        if (!file_exists(input))
            return message("compile.unreadable", "path", input, "reason", strerror(ENOENT), NULL);
        if (line->output && file_is_same(input, line->output))
            return message("as-nvcc.output-is-input", "path", input, NULL);
        files++;
        sources += is_source(line, input);
    }
    if (line->goal == GOAL_OBJECTS && line->output && sources > 1)
        return message("as-nvcc.one-output", NULL);
    return (line->goal == GOAL_OBJECTS ? sources : files) ? NULL
                                                          : message("as-nvcc.no-input", NULL);
}

enum build_status driver_run(struct driver *driver)
{
    const struct command_line *line = driver->line;
    if (status_of(driver, check_inputs(line)) != BUILD_OK)
        return BUILD_FAILED;
    if (line->goal == GOAL_OBJECTS)
        return compile_each(driver);
    char *output = driver_output(line);
    char *folder = folder_make_temporary();
    enum build_status status;
    /* The simulator links device code when the program starts, so -dlink has nothing to add. */
    if (line->goal == GOAL_DEVICE_LINK)
        status = status_of(driver, object_write_empty(driver->toolchain, output));
    else if (!folder)
        status =
            status_of(driver, message("compile.cannot-write", "reason", strerror(errno), NULL));
    else if (line->goal == GOAL_LIBRARY)
        status = make_library(driver, folder, output);
    else
        status = link_program(driver, folder, output);
    if (folder)
        folder_remove(folder);
    free(folder);
    free(output);
    return status;
}
