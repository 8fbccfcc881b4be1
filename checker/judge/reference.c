/* The reference is compiled together with its calls, so the compiler checks their arguments. */
#include "checker/judge/reference.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/judge/harness.h"
#include "checker/judge/parameters.h"
#include "checker/process/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct process_limits reference_limits = {
    .cpu_seconds = 30, .wall_ms = 300 * 1000, .memory_bytes = 4ULL << 30, .output_bytes = 16 << 20};

char *reference_compile(const struct toolchain *toolchain, const char *reference_path,
                        const char *text, const volatile sig_atomic_t *cancel, char **error)
{
    char *data = place_of_data("");
    char *path = path_absolute(reference_path);
    char *log = NULL;
    char *program = build_support(
        &(struct support_request){.toolchain = toolchain,
                                  .text = text,
                                  .options = WORDS("-include", path, "-iquote", data,
                                                   "-DCALLS_WITHOUT_CUDA", "-fsigned-char",
                                                   "-Werror=int-conversion", "-Wl,--wrap=main"),
                                  .program = true,
                                  .cancel = cancel},
        &log);
    *error = log ? message("judge.reference-refused", "path", path, "log", log, NULL) : NULL;
    free(log);
    free(path);
    free(data);
    return program;
}

char *reference_parameters(const struct toolchain *toolchain, const char *path,
                           const char *function, const volatile sig_atomic_t *cancel,
                           struct words *names)
{
    /* Taking its address keeps the function in the program even if it is static. */
    char *text = xasprintf("#ifndef %s\n"
                           "void (*cutor_function)(void) = (void (*)(void))%s;\n"
                           "#endif\n"
                           "int __wrap_main(void) { return 0; }\n",
                           function, function);
    char *error = NULL;
    char *program = reference_compile(toolchain, path, text, cancel, &error);
    if (program)
        parameters_read(program, function, names);
    free(program);
    free(text);
    return error;
}

bool reference_is_called(const struct case_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->cases[i].needs_reference)
            return true;
    }
    return false;
}

char *reference_build(struct check *check)
{
    const struct judge_request *request = check->request;
    const struct case_set *set = request->cases;
    if (!reference_is_called(set))
        return NULL;
    if (!request->reference_path)
        return message("judge.no-reference", NULL);
    char *error = reference_parameters(check->toolchain, request->reference_path, "reference",
                                       request->cancel, &check->reference_parameters);
    if (error)
        return error;
    struct harness_functions functions = {0};
    for (size_t i = 0; i < set->count; i++) {
        struct step call;
        parameters_bind(&check->reference_parameters, &set->cases[i], &call);
        if (set->cases[i].needs_reference)
            check->reference_functions[i] =
                harness_add_function(&functions, &set->cases[i], &call, "*(void **)");
    }
    char *calls = harness_source(&functions);
    char *text = xasprintf(HARNESS_INCLUDE "%s", calls);
    check->reference =
        reference_compile(check->toolchain, request->reference_path, text, request->cancel, &error);
    free(text);
    free(calls);
    words_done(&functions.statements);
    return error;
}

bool reference_depends_on_order(const struct words *parameters, const struct test_case *test)
{
    struct step call;
    return test->needs_reference && test->datum_count > 1 &&
           !parameters_bind(parameters, test, &call);
}

static bool has_sorted_keys(const struct test_case *test)
{
    for (const struct datum *one = test->data; one < test->data + test->datum_count; one++) {
        for (const struct datum *other = test->data; other < one; other++) {
            if ((one->written_at < other->written_at) != (strcmp(one->name, other->name) < 0))
                return false;
        }
    }
    return true;
}

bool reference_order_may_be_lost(const struct toolchain *toolchain, const char *path,
                                 const struct case_set *set)
{
    struct words parameters = {0};
    bool may_be_lost = false;
    /* If it does not compile, judging says so. */
    char *error = path && reference_is_called(set)
                      ? reference_parameters(toolchain, path, "reference", NULL, &parameters)
                      : NULL;
    for (size_t i = 0; path && !error && i < set->count; i++)
        may_be_lost |= reference_depends_on_order(&parameters, &set->cases[i]) &&
                       has_sorted_keys(&set->cases[i]);
    words_done(&parameters);
    free(error);
    return may_be_lost;
}

static char *explain_end(const struct process_result *result)
{
    if (result->end == PROCESS_SIGNALLED)
        return xstrdup(strsignal(result->code));
    if (result->end == PROCESS_SETUP_FAILED)
        return xstrdup(strerror(result->code));
    return message(
        result->end == PROCESS_EXITED ? "judge.reference-exited" : "judge.reference-limit", NULL);
}

static char *find_overrun(const struct test_case *test, const struct image *images)
{
    int64_t element = 0;
    for (size_t i = 0; i < test->datum_count; i++) {
        const struct datum *datum = &test->data[i];
        if (data_find_overrun(datum, &images[i], &element))
            return message("judge.overrun", "buffer", datum->name, "index", MESSAGE_NUMBER(element),
                           "count", MESSAGE_NUMBER(datum->count), NULL);
    }
    return NULL;
}

char *reference_ask(const struct check *check, const char *program, const char *folder,
                    const struct harness_question *question, struct text *printed)
{
    if (!harness_ask(question, folder))
        return xstrdup(strerror(errno));
    struct process_request request = {.arguments = WORDS(program, CALLS_OPTION),
                                      .environment = (const char *const[]){NULL},
                                      .folder = folder,
                                      .limits = reference_limits,
                                      .cancel = check->request->cancel};
    struct process_result result;
    char *unused = NULL;
    process_run(&request, &result);
    char *reason = harness_read_answer(question, folder, &unused)
                       ? find_overrun(question->test, question->images)
                       : explain_end(&result);
    if (printed)
        text_add(printed, text_string(&result.output));
    free(unused);
    process_result_done(&result);
    return reason;
}

char *reference_run(const struct check *check, const struct test_case *test,
                    struct image images[MOST_DATA])
{
    struct step call;
    parameters_bind(&check->reference_parameters, test, &call);
    struct harness_question question = {
        .test = test,
        .images = images,
        .all_on_host = true,
        .calls = &call,
        .functions = &check->reference_functions[test - check->request->cases->cases],
        .call_count = 1};
    data_make(test, 0, images);
    char *folder = folder_make_temporary();
    char *reason = folder ? reference_ask(check, check->reference, folder, &question, NULL)
                          : xstrdup(strerror(errno));
    char *error =
        reason ? message("judge.reference-failed", "case", test->name, "reason", reason, NULL)
               : NULL;
    if (folder)
        folder_remove(folder);
    free(folder);
    free(reason);
    return error;
}
