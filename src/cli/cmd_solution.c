/* cutor solution [LESSON]: the model answer, and nothing else, so that it can be redirected. Where
 * it has several files, each follows a comment with its name. */
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/build.h"
#include "src/cli/commands.h"
#include "src/cli/context.h"
#include "src/course/handout.h"
#include "src/view/highlight.h"
#include "src/view/print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_source(const char *bytes, size_t length)
{
    if (!isatty(STDOUT_FILENO)) {
        fwrite(bytes, 1, length, stdout);
        return;
    }
    char *text = utf8_from_file(bytes, length, NULL);
    struct styled out = print_begin(stdout);
    highlight_source(&out, text);
    print_end(stdout, &out);
    free(text);
}

static bool print_file(struct context *context, const struct mapped_source *file, bool with_name)
{
    size_t length;
    char *bytes = file_read(file->path, BUILD_SOURCE_LIMIT, &length);
    if (!bytes) {
        context->error =
            message("workspace.unreadable", "file", file->path, "reason", strerror(errno), NULL);
        return false;
    }
    if (with_name)
        printf("// ==> %s <==\n", file->name);
    print_source(bytes, length);
    if (with_name)
        putchar('\n');
    free(bytes);
    return true;
}

static int show(struct context *context, const struct lesson *lesson)
{
    if (!lesson->solution_path)
        return cli_fail(message("solution.none", "id", lesson->id, NULL));
    struct source_map files = handout_solution_files(lesson);
    bool printed = true;
    for (size_t i = 0; printed && i < files.count; i++)
        printed = print_file(context, &files.items[i], files.count > 1);
    source_map_done(&files);
    if (!printed)
        return EXIT_TROUBLE;

    struct lesson_progress state = workspace_progress(context_workspace(context), lesson);
    state.saw_solution = true;
    workspace_update(context->workspace, lesson, &state);
    return EXIT_PASSED;
}

static int run(const struct invocation *invocation)
{
    return context_with_lesson(invocation, show);
}

const struct command solution_command = {.name = "solution",
                                         .operands = "[LESSON]",
                                         .help = "help.solution",
                                         .max_operands = 1,
                                         .run = run};
