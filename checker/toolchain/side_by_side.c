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
#include "checker/toolchain/side_by_side.h"

#include "checker/base/alloc.h"
#include "checker/toolchain/commands.h"
#include "checker/toolchain/nvcc.h"

#include <stdlib.h>
#include <string.h>

#define SHOWN "#$ "
#define MAKES_ID "--gen_module_id_file"
#define SCRIPT "cutor-steps"

struct steps {
    struct words environment;
    struct text host, device, rest; /* each command is followed by "&&" */
};

static void add_line(struct steps *steps, char *line)
{
    char *makes_id = strstr(line, MAKES_ID);
    if (makes_id)
        memset(makes_id, ' ', strlen(MAKES_ID));
    if (line[strcspn(line, "= ")] == '=')
        words_add(&steps->environment, line);
    else if (strstr(line, ".cpp4.ii\""))
        text_addf(&steps->host, "%s &&\n", line);
    else if (strstr(line, ".cpp1.ii\""))
        text_addf(&steps->device, "%s &&\n", line);
    else
        text_addf(&steps->rest, "%s &&\n", line);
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
    return is_plain && steps->host.length && steps->device.length;
}

/* As under nvcc, the device's pass is heard only if the host's has succeeded. */
static bool write_script(const struct build_job *job, const char *name, const struct steps *steps)
{
    char *script = xasprintf("{ %s :; } >cutor-device-log 2>&1 &\n"
                             "%s :\n"
                             "host=$?\n"
                             "wait $!\n"
                             "device=$?\n"
                             "[ $host = 0 ] && cat cutor-device-log >&2 && [ $device = 0 ] &&\n"
                             "%s :\n",
                             steps->device.data, steps->host.data, text_string(&steps->rest));
    char *id_file = xasprintf("%.*s.module_id", (int)strcspn(name, "."), name);
    char *id = xasprintf("_%.16s", hash_name(&job->key.hash).hex);
    bool written = scratch_write(job->scratch.folder, SCRIPT, script, strlen(script)) &&
                   scratch_write(job->scratch.folder, id_file, id, strlen(id));
    free(id);
    free(id_file);
    free(script);
    return written;
}

void side_by_side_run(const struct build_job *job, const char *name, const char *const *more,
                      struct process_result *result)
{
    struct steps steps = {0};
    if (read_steps(job, more, &steps) && write_script(job, name, &steps)) {
        scratch_run(&job->scratch,
                    (struct process_request){.arguments = WORDS("/bin/sh", SCRIPT),
                                             .environment = words_list(&steps.environment),
                                             .cancel = job->request->cancel},
                    result);
        text_add(&result->errors, text_string(&result->output));
    } else {
        nvcc_run(job, more, result);
    }
    words_done(&steps.environment);
    text_done(&steps.host);
    text_done(&steps.device);
    text_done(&steps.rest);
}
