/* One compile of a learner's file: look in the cache, else lay out a scratch folder, run nvcc
 * there, and store what it made. */
#include "checker/toolchain/compile.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/blame.h"
#include "checker/toolchain/commands.h"
#include "checker/toolchain/diagnostics.h"
#include "checker/toolchain/exits.h"
#include "checker/toolchain/failure.h"
#include "checker/toolchain/headers.h"
#include "checker/toolchain/light_headers.h"
#include "checker/toolchain/nvcc.h"
#include "checker/toolchain/options.h"
#include "checker/toolchain/source.h"
#include "checker/toolchain/steps.h"
#include "checker/toolchain/vector_copies.h"
#include "checker/toolchain/view.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct compile {
    struct build_job job;
    struct unit *unit;
    const char *name, *source; /* of the copy that nvcc sees */
    const struct headers *headers;
    const struct view *view; /* NULL when it sees the real folders */
    bool makes_only_ptx;
    bool is_preprocessed;
};

bool compile_read_source(struct unit *unit, struct outcome *outcome, char **source)
{
    size_t length = 0;
    char *bytes = file_read(unit->source_path, BUILD_SOURCE_LIMIT, &length);
    if (!bytes && errno == EFBIG)
        facts_add_number(blame_code(outcome, FINDING_LIMIT, "compile.too-large"), FACT_LIMIT,
                         BUILD_SOURCE_LIMIT >> 20);
    else if (!bytes)
        blame_us(outcome, message("compile.unreadable", "path", unit->source_path, "reason",
                                  strerror(errno), NULL));
    if (!bytes)
        return false;
    *source = source_clean(bytes, length);
    unit->text = utf8_repair(*source, strlen(*source));
    free(bytes);
    return true;
}

/* `__has_include` and `.incbin` read files that the compiler does not list, so one stranger's build
 * serves another only where their whole folders are the same. */
static void hash_folder(struct hash *hash, const char *folder)
{
    char **names = folder_list(folder);
    for (char **name = names; name && *name; name++) {
        char *path = path_join(folder, *name);
        struct stat status;
        size_t length = 0;
        char *bytes = file_read(path, BUILD_SOURCE_LIMIT, &length);
        hash_add(hash, *name);
        hash_add_bytes(hash, bytes ? bytes : "", length);
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            hash_folder(hash, path);
        free(bytes);
        free(path);
    }
    hash_add(hash, "/");
    folder_list_free(names);
}

static void hash_real_folders(const struct compile *compile, struct hash *hash)
{
    const struct build_request *request = compile->job.request;
    const struct words *folders = &compile->unit->folders;
    /* Apart, or a sandboxed compile could be served what it would not have been allowed to read. */
    hash_add(hash, request->sandboxed ? "sandboxed" : "free");
    for (size_t i = 0; request->sandboxed && i < folders->count; i++) {
        if (i && file_is_same(folders->items[i], folders->items[0]))
            hash_add(hash, "the first");
        else
            hash_folder(hash, folders->items[i]);
    }
    hash_add(hash, request->also_readable ? request->also_readable : "");
}

static void choose_key(struct compile *compile)
{
    struct build_job *job = &compile->job;
    struct hash *hash = &job->key.hash;
    hash_add(hash, job->toolchain->identity);
    hash_add(hash, compile->view ? "view" : "folders");
    if (compile->view) {
        view_add_to_hash(compile->view, hash);
    } else {
        hash_real_folders(compile, hash);
        job->key.folders = words_list(&compile->unit->folders);
    }
    hash_add(hash, compile->name);
    hash_add(hash, compile->source);
    headers_add_to_hash(compile->headers, hash);
    for (size_t i = 0; i < job->options.count; i++)
        hash_add(hash, job->options.items[i]);
    job->key.fixed_folder = job->toolchain->include;
}

static bool lay_out(struct compile *compile)
{
    struct build_job *job = &compile->job;
    struct scratch *scratch = &job->scratch;
    const struct words *folders = &compile->unit->folders;
    bool done =
        scratch_init(scratch) &&
        scratch_write(scratch->folder, compile->name, compile->source, strlen(compile->source)) &&
        headers_write_copies(compile->headers, scratch);
    words_add(&job->inputs, compile->name);
    if (compile->view)
        return done && view_lay_out(compile->view, scratch);
    for (size_t i = 0; done && i < folders->count; i++) {
        char *name = xasprintf(SCRATCH_LINK "%zu", i);
        done = scratch_link(scratch, name, folders->items[i]);
        free(name);
    }
    words_add_all(&job->readable, WORDS(job->request->also_readable));
    words_add_all(&job->readable, words_list(folders));
    return done;
}

/* A file that --keep has left, such as the one that ends in ".ptx". */
static char *read_kept(const struct compile *compile, const char *ending)
{
    char *name = xasprintf("%.*s%s", (int)strcspn(compile->name, "."), compile->name, ending);
    char *text = scratch_read(compile->job.scratch.folder, name, NULL);
    free(name);
    return text;
}

/* Takes `text`, which may be NULL. */
static bool keep(const struct scratch *scratch, const char *name, char *text)
{
    bool written = !text || scratch_write(scratch->folder, name, text, strlen(text));
    free(text);
    return written;
}

/* NULL unless the code needs the probe of exits.c. A relocatable file may call a function whose
 * barrier is in another file. */
static char *source_for_exits(const struct compile *compile, const char *ptx)
{
    const struct build_job *job = &compile->job;
    if (!ptx || job->is_second_try || !options_are_for_simulator(job->request->kind) ||
        !(compile->unit->is_relocatable || exits_matter(ptx)))
        return NULL;
    char *preprocessed = read_kept(compile, ".cpp1.ii");
    char *source = preprocessed ? exits_set_apart(preprocessed) : NULL;
    free(preprocessed);
    return source;
}

static char *store(struct compile *compile, const char *log)
{
    struct build_job *job = &compile->job;
    const struct scratch *scratch = &job->scratch;
    bool keeps_ptx = job->request->kind == BUILD_SIM_PROGRAM && !compile->makes_only_ptx;
    char *ptx = compile->makes_only_ptx ? scratch_read(scratch->folder, SCRATCH_RESULT, NULL)
                                        : read_kept(compile, ".ptx");
    bool written = keep(scratch, CACHE_EXITS, source_for_exits(compile, ptx)) &&
                   keep(scratch, CACHE_ORIGIN, path_join(scratch->folder, compile->name)) &&
                   keep(scratch, CACHE_PTX, keeps_ptx ? xstrdup(ptx) : NULL) &&
                   keep(scratch, CACHE_MODULE_ID, read_kept(compile, ".module_id")) &&
                   keep(scratch, CACHE_INCLUDES, cache_list_linked_includes(scratch)) &&
                   keep(scratch, CACHE_LOG, xstrdup(log));
    char *entry = written ? cache_store(&job->key, scratch) : NULL;
    if (!entry)
        blame_us(job->outcome, message("compile.cannot-write", "reason", strerror(errno), NULL));
    free(ptx);
    return entry;
}

static struct words choose_light_headers(const struct compile *compile)
{
    const struct build_request *request = compile->job.request;
    const struct unit *unit = compile->unit;
    struct words light = {0};
    if (unit->language != UNIT_CUDA || compile->is_preprocessed ||
        (request->defines && *request->defines))
        return light;
    if (unit->folders.count == 1 && !(request->flags && *request->flags)) {
        light_headers_add_options(&light, unit->text, !options_make_program(request->kind));
    } else if (options_make_program(request->kind)) {
        struct view view;
        view_read(&view, &unit->folders, unit->text);
        light_headers_add_program_options(&light, unit->text, &view, request->flags);
        view_done(&view);
    }
    return light;
}

/* The first try leaves out what the file does not seem to need. If the compiler refuses that, its
 * verdict on the whole text is the one that counts. */
static void run_compiler(const struct compile *compile, struct process_result *result)
{
    const struct build_job *job = &compile->job;
    bool has_steps = job->request->kind == BUILD_SIM_PROGRAM && !compile->makes_only_ptx &&
                     compile->unit->language == UNIT_CUDA && !compile->unit->is_relocatable;
    struct words light = choose_light_headers(compile);
    if (has_steps)
        steps_run(job, compile->name, words_list(&light), true, result);
    else
        nvcc_run(job, words_list(&light), result);
    if ((has_steps || light.count) && result->end == PROCESS_EXITED && result->code != 0 &&
        failure_in_log(text_string(&result->errors)) == FAILURE_NONE) {
        process_result_done(result);
        if (has_steps && !job->request->sandboxed)
            steps_run(job, compile->name, NULL, false, result);
        else
            nvcc_run(job, NULL, result);
    }
    words_done(&light);
}

static char *compile_and_store(struct compile *compile)
{
    struct build_job *job = &compile->job;
    struct process_result result;
    char *entry = NULL;
    run_compiler(compile, &result);
    char *ptx = read_kept(compile, ".ptx");
    char *compiled_path = path_join(job->scratch.folder, compile->name);
    struct diagnostics diagnostics = {.log = text_string(&result.errors),
                                      .owners = {compiled_path, job->toolchain->root},
                                      .source = compile->unit->text,
                                      .ptx = ptx};
    diagnostics_read(&diagnostics, &job->outcome->findings);
    free(compiled_path);
    if (nvcc_succeeded(&result) && !job->outcome->findings.count) {
        entry = store(compile, text_string(&result.errors));
    } else {
        job->outcome->log = text_take(&result.errors);
        blame_assign(job, &result);
    }
    free(ptx);
    process_result_done(&result);
    return entry;
}

static void read_entry(const struct compile *compile, const char *entry)
{
    struct unit *unit = compile->unit;
    bool has_ptx =
        options_are_for_simulator(compile->job.request->kind) && unit->language == UNIT_CUDA;
    unit->path = path_join(entry, SCRATCH_RESULT);
    unit->compiled_path = scratch_read(entry, CACHE_ORIGIN, NULL);
    unit->module_id = scratch_read(entry, CACHE_MODULE_ID, NULL);
    unit->log = scratch_read(entry, CACHE_LOG, NULL);
    unit->source_for_exits = scratch_read(entry, CACHE_EXITS, NULL);
    char *includes = scratch_read(entry, CACHE_INCLUDES, NULL);
    unit->includes = commands_split(includes, "\n");
    free(includes);
    if (has_ptx)
        unit->ptx = scratch_read(entry, compile->makes_only_ptx ? SCRATCH_RESULT : CACHE_PTX, NULL);
    if (!unit->compiled_path || !unit->log || (has_ptx && !unit->ptx))
        blame_us(compile->job.outcome,
                 message("compile.unreadable", "path", entry, "reason", strerror(errno), NULL));
}

/* `compile` is a copy, whose job has nothing of its own yet. */
static void find_or_compile(struct compile compile, const struct words *options,
                            const char *const *more_options)
{
    struct build_job *job = &compile.job;
    words_add_all(&job->options, words_list(options));
    words_add_all(&job->options, more_options);
    choose_key(&compile);
    char *entry = cache_find(&job->key);
    if (!entry) {
        if (lay_out(&compile))
            entry = compile_and_store(&compile);
        else
            blame_us(job->outcome,
                     message("compile.cannot-write", "reason", strerror(errno), NULL));
        scratch_done(&job->scratch);
    }
    if (entry)
        read_entry(&compile, entry);
    free(entry);
    words_done(&job->options);
    words_done(&job->inputs);
    words_done(&job->readable);
}

/* Compiles to PTX again, with one more option, and lets `mark` improve the first PTX with it.
 *
 * The probe has its own entry in the cache. If the machine fails it, the whole build fails, so that
 * no verdict depends on whether there was memory or time for it. The code itself has compiled, so a
 * refusal means that this compiler lacks the option, and the first PTX stays as it is. */
static void run_probe(const struct compile *first, const struct words *options, const char *option,
                      char *(*mark)(const char *ptx, const char *probe))
{
    struct unit *unit = first->unit;
    struct unit probe = {.text = xstrdup(unit->text)};
    struct outcome outcome = {0};
    struct compile compile = *first;
    words_add_all(&probe.folders, words_list(&unit->folders));
    compile.unit = &probe;
    compile.makes_only_ptx = true;
    compile.job.outcome = &outcome;
    compile.job.is_second_try = true;
    find_or_compile(compile, options, WORDS("-ptx", option));
    if (outcome.status == BUILD_FAILED)
        blame_us(first->job.outcome, xstrdup(outcome.error));
    if (outcome.status == BUILD_OK) {
        char *marked = mark(unit->ptx, probe.ptx);
        free(unit->ptx);
        unit->ptx = marked;
    }
    blame_clear(&outcome);
    unit_done(&probe);
}

void compile_unit(const struct compile_request *request, struct unit *unit, const char *source,
                  struct outcome *outcome)
{
    char *name = source_safe_name(unit->source_path, unit->language);
    char *whole = xasprintf("%s\n%s", source, request->trailer ? request->trailer : "");
    struct headers headers;
    struct view view = {0};
    struct words options = {0};
    struct compile compile = {
        .job = {.toolchain = request->toolchain, .request = request->build, .outcome = outcome},
        .unit = unit,
        .name = name,
        .source = whole,
        .headers = &headers,
        .makes_only_ptx = request->build->kind == BUILD_PTX};
    headers_read(&headers, unit->folders.items[0], whole);
    if (headers.need_copies)
        words_add(&options, OPTIONS_QUOTED_FROM HEADERS_COPIES);
    options_for_compile(&options, request->toolchain, request->build, unit);
    const char *const *stage = options_make_program(request->build->kind) ? WORDS("-c") : NULL;
    if (request->is_shared && request->build->sandboxed) {
        view_read(&view, &unit->folders, whole);
        compile.view = &view;
    }
    find_or_compile(compile, &options, stage);
    if (compile.view && outcome->status == BUILD_REFUSED &&
        finding_list_has_kind(&outcome->findings, FINDING_COMPILE_ERROR)) {
        blame_clear(outcome);
        compile.view = NULL;
        find_or_compile(compile, &options, stage);
    }
    bool is_checked = unit->ptx && !request->build->is_optimised;
    if (outcome->status == BUILD_OK && is_checked && vector_copies_need_probe(unit->ptx))
        run_probe(&compile, &options, VECTOR_COPIES_OPTION, vector_copies_mark);
    if (outcome->status == BUILD_OK && is_checked && unit->source_for_exits) {
        compile.source = unit->source_for_exits;
        compile.is_preprocessed = true;
        run_probe(&compile, &options, EXITS_OPTION, exits_mark);
    }
    words_done(&options);
    view_done(&view);
    headers_done(&headers);
    free(whole);
    free(name);
}
