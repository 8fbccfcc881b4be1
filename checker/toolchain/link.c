/* Objects come from the cache, so their paths stand for their contents in the key of a link. */
#include "checker/toolchain/link.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/toolchain/blame.h"
#include "checker/toolchain/diagnostics.h"
#include "checker/toolchain/flags.h"
#include "checker/toolchain/nvcc.h"
#include "checker/toolchain/options.h"
#include "checker/toolchain/run_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool add_input(struct build_job *job, const char *input)
{
    bool is_file = *input == '/';
    const char *ending = job->request->kind == BUILD_CUBIN ? "cubin" : "o";
    char *word = is_file ? xasprintf(DIAGNOSTICS_OBJECT "%zu.%s", job->inputs.count, ending)
                         : xstrdup(input);
    words_take(&job->inputs, word);
    if (is_file)
        words_add(&job->readable, input);
    return !is_file || scratch_link(&job->scratch, word, input);
}

static bool lay_out(struct build_job *job, const struct words *inputs)
{
    bool done = scratch_init(&job->scratch);
    for (size_t i = 0; done && i < inputs->count; i++)
        done = add_input(job, inputs->items[i]);
    return done && (!options_make_program(job->request->kind) ||
                    run_path_add(job->toolchain, &job->scratch, &job->inputs));
}

static char *link_and_store(struct build_job *job, const struct unit *units, size_t count)
{
    struct process_result result;
    char *entry = NULL;
    nvcc_run(job, NULL, &result);
    if (nvcc_succeeded(&result)) {
        entry = cache_store(&job->key, &job->scratch);
        if (!entry)
            blame_us(job->outcome,
                     message("compile.cannot-write", "reason", strerror(errno), NULL));
    } else {
        struct diagnostics diagnostics = {.log = text_string(&result.errors),
                                          .owners = {units->compiled_path, job->toolchain->root},
                                          .source = units->text,
                                          .linked = units,
                                          .linked_count = count};
        diagnostics_read(&diagnostics, &job->outcome->findings);
        job->outcome->log = text_take(&result.errors);
        blame_assign(job, &result);
    }
    process_result_done(&result);
    return entry;
}

char *link_units(const struct toolchain *toolchain, const struct build_request *request,
                 const struct unit *units, size_t count, struct outcome *outcome)
{
    struct build_job job = {.toolchain = toolchain, .request = request, .outcome = outcome};
    struct hash *hash = &job.key.hash;
    struct words inputs = {0};
    options_for_link(&job.options, toolchain, request, units, count);
    hash_add(hash, toolchain->identity);
    hash_add(hash, request->sandboxed ? "sandboxed link" : "free link");
    for (size_t i = 0; i < count; i++) {
        words_add(&inputs, units[i].path);
        /* An entry that was removed and made again has its old path, but names another copy. */
        hash_add(hash, units[i].compiled_path);
    }
    if (options_make_program(request->kind)) {
        words_add_all(&inputs, request->link);
        flags_add_for_link(&inputs, request->flags, options_are_for_simulator(request->kind));
    }
    for (size_t i = 0; i < job.options.count; i++)
        hash_add(hash, job.options.items[i]);
    for (size_t i = 0; i < inputs.count; i++)
        hash_add(hash, inputs.items[i]);

    char *entry = cache_find(&job.key);
    if (!entry) {
        if (lay_out(&job, &inputs))
            entry = link_and_store(&job, units, count);
        else
            blame_us(outcome, message("compile.cannot-write", "reason", strerror(errno), NULL));
        scratch_done(&job.scratch);
    }
    char *path = entry ? path_join(entry, SCRATCH_RESULT) : NULL;
    free(entry);
    words_done(&inputs);
    words_done(&job.options);
    words_done(&job.inputs);
    words_done(&job.readable);
    return path;
}
