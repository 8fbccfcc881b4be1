/* Builds a host program against the stand-in. When the link fails for want of CUDA functions that
 * the stand-in lacks, it is tried again with a stub for each, which reports it only if called.
 * For a GPU it is tried again with the libraries that have them. */
#include "checker/runtime/program.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/hash.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/base/text.h"
#include "checker/base/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *host_program_standin(const struct toolchain *toolchain, const volatile sig_atomic_t *cancel,
                           char **error)
{
    char *root = place_of_data("");
    char *folder = place_of_data("checker/runtime/standin");
    char **names = folder_list(folder);
    struct words sources = {0};
    for (char **name = names; name && *name; name++)
        if (path_has_suffix(*name, ".c"))
            words_take(&sources, path_join(folder, *name));
    struct support_request support = {.toolchain = toolchain,
                                      .sources = words_list(&sources),
                                      .options = WORDS("-std=gnu11", "-D_GNU_SOURCE", "-g0",
                                                       "-fno-builtin", "-isystem",
                                                       toolchain->include, "-I", root),
                                      .cancel = cancel};
    char *object = sources.count ? build_support(&support, error) : NULL;
    if (!sources.count)
        *error = xasprintf("%s: %s", folder, strerror(ENOENT));
    words_done(&sources);
    folder_list_free(names);
    free(folder);
    free(root);
    return object;
}

static const struct family {
    const char *prefix, *library;
} families[] = {
    {"cuda", NULL},
    {"__cuda", NULL},
    {"cu", "-lcuda"},
    {"cublas", "-lcublas"},
    {"curand", "-lcurand"},
    {"cufft", "-lcufft"},
    {"cusparse", "-lcusparse"},
    {"cusolver", "-lcusolver"},
    {"cudnn", "-lcudnn"},
    {"cutensor", "-lcutensor"},
    {"cupti", "-lcupti"},
    {"nccl", "-lnccl"},
    {"nppi", NULL},
    {"npps", "-lnpps"},
    {"nvml", "-lnvidia-ml"},
    {"nvrtc", "-lnvrtc"},
    {"nvtx", NULL},
    {"nvjpeg", "-lnvjpeg"},
    {"nvJitLink", "-lnvJitLink"},
};

/* cudaGraphLaunch, cuInit and cublasSgemm_v2 have one, but not the learner's own cube or
 * cudaHelper(int). */
static const struct family *family_of(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)name[i]) && name[i] != '_')
            return NULL;
    for (size_t i = 0; i < COUNT(families); i++) {
        size_t start = strlen(families[i].prefix);
        if (start < length && strncmp(name, families[i].prefix, start) == 0 &&
            isupper((unsigned char)name[start]))
            return &families[i];
    }
    return NULL;
}

/* The next function of NVIDIA's in the linker's log that it did not find, or NULL. */
static const char *next_missed(const char *at, size_t *length)
{
    static const char missed[] = "undefined reference to ";
    while (at && (at = strstr(at, missed))) {
        at += strlen(missed);
        at += strspn(at, "`'");
        *length = strcspn(at, "'\n");
        if (family_of(at, *length))
            return at;
    }
    return NULL;
}

/* Adds a line with the name of each, to text that starts and ends with a line end. False when none
 * was new. */
static bool add_missed(struct text *names, const char *log)
{
    size_t length_before = names->length;
    size_t length = 0;
    for (const char *name = log; (name = next_missed(name, &length));) {
        char *line = xasprintf("\n%.*s\n", (int)length, name);
        if (!strstr(names->data, line))
            text_add(names, line + 1);
        free(line);
    }
    return names->length > length_before;
}

/* The names may come from a damaged cache. */
char *host_program_stubs(const char *names)
{
    struct text stubs = {0};
    for (size_t length; *names; names += length + (names[length] == '\n')) {
        length = strcspn(names, "\n");
        if (!family_of(names, length))
            continue;
        if (!stubs.length)
            text_add(&stubs, "void standin_unsupported(const char *call);\n");
        text_addf(&stubs,
                  "__attribute__((weak)) void %.*s(void) { standin_unsupported(__func__); }\n",
                  (int)length, names);
    }
    return stubs.data;
}

static void build_for_gpu(const struct toolchain *toolchain, struct build_request request,
                          struct build *program)
{
    build_source(toolchain, &request, program);
    bool needed[COUNT(families)] = {0};
    size_t length = 0;
    for (const char *name = program->log; (name = next_missed(name, &length));)
        needed[family_of(name, length) - families] = true;
    struct words link = {0};
    words_add_all(&link, request.link);
    size_t count_before = link.count;
    for (size_t i = 0; i < COUNT(families); i++)
        if (needed[i] && families[i].library)
            words_add(&link, families[i].library);
    if (link.count > count_before) {
        request.link = words_list(&link);
        build_done(program);
        build_source(toolchain, &request, program);
    }
    words_done(&link);
}

/* A failed link is not cached, so the names that a file missed are kept for its next build. */
static char *place_of_stubs(const char *source_path)
{
    char *folder = place_of_cache("stubs-2");
    char *source = path_absolute(source_path);
    char *path = path_join(folder, hash_of(source, strlen(source)).hex);
    free(source);
    free(folder);
    return path;
}

static void build_with_stubs(const struct toolchain *toolchain, struct build_request request,
                             const char *names, struct build *program)
{
    char *stubs = host_program_stubs(names);
    char *error = NULL;
    struct words link = {0};
    /* Most programs use nothing of libstdc++, which takes a millisecond to load. */
    words_add(&link, "-Xlinker=--as-needed");
    words_add_all(&link, request.link);
    words_take(&link, host_program_standin(toolchain, request.cancel, &error));
    struct support_request support = {
        .toolchain = toolchain, .text = stubs, .options = WORDS("-g0"), .cancel = request.cancel};
    if (!error && stubs)
        words_take(&link, build_support(&support, &error));
    request.link = words_list(&link);
    if (error)
        *program = (struct build){.status = BUILD_FAILED,
                                  .error = message("runtime.no-standin", "log", error, NULL)};
    else
        build_source(toolchain, &request, program);
    words_done(&link);
    free(stubs);
    free(error);
}

void host_program_build(const struct toolchain *toolchain, const struct build_request *request,
                        struct build *program)
{
    if (request->kind != BUILD_SIM_PROGRAM) {
        build_for_gpu(toolchain, *request, program);
        return;
    }
    char *path = place_of_stubs(request->source_path);
    char *kept = file_read(path, BUILD_SOURCE_LIMIT, NULL);
    struct text names = {0};
    text_addf(&names, "\n%s\n", kept ? kept : "");
    build_with_stubs(toolchain, *request, names.data, program);
    if (program->status == BUILD_REFUSED && add_missed(&names, program->log)) {
        build_done(program);
        build_with_stubs(toolchain, *request, names.data, program);
        file_write(path, names.data, names.length);
    }
    if (program->status == BUILD_FAILED)
        unlink(path);
    text_done(&names);
    free(kept);
    free(path);
}
