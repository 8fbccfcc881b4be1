/* `nvcc --dryrun` prints the variables and the shell commands of a compile:
 *
 *     #$ PATH=...
 *     #$ gcc -E ... -o "a.cpp4.ii"                               the host's pass
 *     #$ cudafe++ ... --gen_module_id_file ... "a.cpp4.ii"
 *     #$ gcc -E ... -o "a.cpp1.ii"                               the device's pass
 *     #$ cicc ... "a.cpp1.ii" -o "a.ptx"
 *     #$ fatbinary ...                                           these need both
 *     #$ gcc -c ...
 *
 * All that one pass takes from the other is a file with a unique name for the unit. We write that
 * file first, so that both can read it. */
#include "checker/toolchain/steps.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/toolchain/commands.h"
#include "checker/toolchain/nvcc.h"
#include "checker/toolchain/prune.h"

#include <stdlib.h>
#include <string.h>

#define SHOWN "#$ "
#define MAKES_ID "--gen_module_id_file"
#define PREPROCESS "cutor-preprocess"
#define COMPILE "cutor-compile"

enum { LARGEST_PRUNED = 16 << 20 };
enum { HOST, DEVICE, PASS_COUNT };

static const char *const preprocessed_endings[PASS_COUNT] = {".cpp4.ii", ".cpp1.ii"};

/* Each command is followed by "&&". */
struct stage {
    struct text passes[PASS_COUNT];
    struct text rest;
};

struct steps {
    struct words environment;
    struct stage preprocess, compile;
};

static struct text *place_of_command(struct steps *steps, const char *line)
{
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        const char *ending = strstr(line, preprocessed_endings[pass]);
        if (ending && ending[strlen(preprocessed_endings[pass])] == '"')
            return steps->preprocess.passes[pass].length ? &steps->compile.passes[pass]
                                                         : &steps->preprocess.passes[pass];
    }
    return &steps->compile.rest;
}

static void add_line(struct steps *steps, char *line)
{
    char *makes_id = strstr(line, MAKES_ID);
    if (makes_id)
        memset(makes_id, ' ', strlen(MAKES_ID));
    if (line[strcspn(line, "= ")] == '=')
        words_add(&steps->environment, line);
    else
        text_addf(place_of_command(steps, line), "%s &&\n", line);
}

/* False when nvcc has said anything else, such as a warning or an error. */
static bool read_steps(const struct build_job *job, const char *const *more, struct steps *steps)
{
    struct words options = {0};
    struct process_result result;
    words_add_all(&options, more);
    words_add(&options, "--dryrun");
    nvcc_run(job, words_list(&options), &result);
    struct words lines = commands_split(text_string(&result.errors), "\n");
    bool is_plain = nvcc_succeeded(&result);
    words_add_all(&steps->environment, (const char *const *)job->toolchain->environment);
    for (size_t i = 0; is_plain && i < lines.count; i++) {
        is_plain = strncmp(lines.items[i], SHOWN, strlen(SHOWN)) == 0;
        if (is_plain)
            add_line(steps, lines.items[i] + strlen(SHOWN));
    }
    words_done(&lines);
    words_done(&options);
    process_result_done(&result);
    return is_plain && steps->compile.passes[HOST].length && steps->compile.passes[DEVICE].length;
}

/* As under nvcc, the device's pass is heard only if the host's has succeeded. In the sandbox a
 * class is being graded and all cores are busy already, so the passes take turns. */
static bool write_script(const struct build_job *job, const char *name, const struct stage *stage)
{
    const char *host = stage->passes[HOST].data, *device = stage->passes[DEVICE].data;
    const char *rest = text_string(&stage->rest);
    char *script =
        job->request->sandboxed
            ? xasprintf("%s %s %s :\n", host, device, rest)
            : xasprintf("{ %s :; } >cutor-device-log 2>&1 &\n"
                        "%s :\n"
                        "host=$?\n"
                        "wait $!\n"
                        "device=$?\n"
                        "[ $host = 0 ] && cat cutor-device-log >&2 && [ $device = 0 ] &&\n"
                        "%s :\n",
                        device, host, rest);
    bool written = scratch_write(job->scratch.folder, name, script, strlen(script));
    free(script);
    return written;
}

static bool write_module_id(const struct build_job *job, const char *stem)
{
    char *file = xasprintf("%s.module_id", stem);
    char *id = xasprintf("_%.16s", hash_name(&job->key.hash).hex);
    bool written = scratch_write(job->scratch.folder, file, id, strlen(id));
    free(id);
    free(file);
    return written;
}

/* A file that is too large stays whole. False when one could not be written back. */
static bool prune_passes(const struct build_job *job, const char *stem)
{
    bool written = true;
    for (int pass = 0; written && pass < PASS_COUNT; pass++) {
        char *name = xasprintf("%s%s", stem, preprocessed_endings[pass]);
        char *path = path_join(job->scratch.folder, name);
        size_t length = 0;
        char *text = file_read(path, LARGEST_PRUNED, &length);
        if (text && strlen(text) == length) {
            prune_unused(text, &job->toolchain->parts);
            written = scratch_write(job->scratch.folder, name, text, length);
        }
        free(text);
        free(path);
        free(name);
    }
    return written;
}

/* False when there is no result, because a file could not be written. */
static bool run_stages(const struct build_job *job, const struct steps *steps, const char *stem,
                       bool prunes, struct process_result *result)
{
    const char *const *environment = words_list(&steps->environment);
    if (!write_module_id(job, stem) || !write_script(job, PREPROCESS, &steps->preprocess) ||
        !write_script(job, COMPILE, &steps->compile))
        return false;
    nvcc_run_tool(job, WORDS("/bin/sh", PREPROCESS), environment, result);
    if (!nvcc_succeeded(result))
        return true;
    struct text log = result->errors;
    result->errors = (struct text){0};
    process_result_done(result);
    if (prunes && !prune_passes(job, stem)) {
        text_done(&log);
        return false;
    }
    nvcc_run_tool(job, WORDS("/bin/sh", COMPILE), environment, result);
    text_add(&log, text_string(&result->errors));
    text_done(&result->errors);
    result->errors = log;
    return true;
}

static void stage_done(struct stage *stage)
{
    for (int pass = 0; pass < PASS_COUNT; pass++)
        text_done(&stage->passes[pass]);
    text_done(&stage->rest);
}

void steps_run(const struct build_job *job, const char *name, const char *const *more, bool prunes,
               struct process_result *result)
{
    struct steps steps = {0};
    char *stem = xstrndup(name, strcspn(name, "."));
    if (!read_steps(job, more, &steps) || !run_stages(job, &steps, stem, prunes, result))
        nvcc_run(job, more, result);
    free(stem);
    words_done(&steps.environment);
    stage_done(&steps.preprocess);
    stage_done(&steps.compile);
}
