/* The validator is called like the reference, in a child process. It is given a case of its own,
 * which has one datum for each of its parameters and a last one for its result.
 *
 * Only the outputs come from the answer. The inputs are made afresh, so an answer cannot change the
 * question to suit its result. */
#include "checker/judge/validator.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/judge/case_folder.h"
#include "checker/judge/reference.h"
#include "checker/toolchain/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A parameter with this after a buffer's name gets the buffer as it was before the run. */
#define BEFORE_SUFFIX "_before"

enum { SHOWN_COLUMNS = 300 };

struct binding {
    struct test_case test;
    struct step call;
    const struct datum *outputs[MOST_DATA]; /* the answer's buffer that a parameter gets, or NULL */
};

static const struct datum *find_datum(const struct test_case *test, const char *name, size_t length)
{
    for (const struct datum *datum = test->data; datum < test->data + test->datum_count; datum++) {
        if (strlen(datum->name) == length && strncmp(datum->name, name, length) == 0)
            return datum;
    }
    return NULL;
}

static char *bind_data(const struct words *parameters, const struct test_case *test,
                       struct binding *binding)
{
    *binding = (struct binding){.call = {.name = VALIDATOR_FUNCTION}};
    if (parameters->count >= MOST_DATA)
        return message("judge.validator-too-many", "limit", MESSAGE_NUMBER(MOST_DATA - 1), NULL);
    for (size_t i = 0; i < parameters->count; i++) {
        const char *name = parameters->items[i];
        const struct datum *datum = find_datum(test, name, strlen(name));
        if (datum && datum_is_compared(datum))
            binding->outputs[i] = datum;
        if (!datum && path_has_suffix(name, BEFORE_SUFFIX))
            datum = find_datum(test, name, strlen(name) - strlen(BEFORE_SUFFIX));
        if (!datum)
            return message("judge.validator-parameter", "name", name, "case", test->name, NULL);
        binding->test.data[i] = *datum;
        binding->call.arguments[i] = i;
    }
    size_t last = binding->call.argument_count = parameters->count;
    binding->test.data[last] =
        (struct datum){.name = VALIDATOR_FUNCTION, .type = value_type_find("int"), .count = 1};
    binding->test.datum_count = last + 1;
    binding->call.arguments[last] = last;
    return NULL;
}

char *validator_check_parameters(const struct words *parameters, const struct test_case *test)
{
    struct binding binding;
    return test->needs_validator ? bind_data(parameters, test, &binding) : NULL;
}

static char *add_call(struct check *check, size_t index, struct harness_functions *functions)
{
    struct binding binding;
    char *error =
        bind_data(&check->validator_parameters, &check->request->cases->cases[index], &binding);
    if (error)
        return error;
    char *call = harness_expression(&binding.test, &binding.call, "*(void **)");
    char *statement =
        xasprintf("**(int **)cutor_values[%zu] = 0 !=\n%s;", binding.call.argument_count, call);
    check->validator_functions[index] = harness_add_statement(functions, statement);
    free(statement);
    free(call);
    return NULL;
}

bool validator_is_called(const struct case_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->cases[i].needs_validator)
            return true;
    }
    return false;
}

char *validator_build(struct check *check)
{
    const struct judge_request *request = check->request;
    const struct case_set *set = request->cases;
    if (!validator_is_called(set))
        return NULL;
    if (!request->reference_path)
        return message("judge.no-reference", NULL);
    char *error =
        reference_parameters(check->toolchain, request->reference_path, VALIDATOR_FUNCTION,
                             request->cancel, &check->validator_parameters);
    struct harness_functions functions = {0};
    for (size_t i = 0; !error && i < set->count; i++)
        error = set->cases[i].needs_validator ? add_call(check, i, &functions) : NULL;
    char *calls = harness_source(&functions);
    char *text = xasprintf(HARNESS_INCLUDE "%s", calls);
    if (!error)
        check->validator = reference_compile(check->toolchain, request->reference_path, text,
                                             request->cancel, &error);
    free(text);
    free(calls);
    words_done(&functions.statements);
    return error;
}

/* The validator reads copies, so it never meets a link or a pipe of the program's. */
static bool copy_files(const struct case_run *run, const char *folder)
{
    const struct case_files *outputs = &run->test->expected_files;
    bool copied = case_folder_fill(run->test, folder);
    for (size_t i = 0; copied && i < outputs->count; i++) {
        const char *name = outputs->items[i].name;
        char *bytes = NULL;
        size_t length = 0;
        case_folder_read(run->folder, name, MOST_FILE_BYTES, &bytes, &length);
        copied = bytes && scratch_write(folder, name, bytes, length);
        free(bytes);
    }
    return copied;
}

static struct facts *add_fault(struct case_run *run, const char *code)
{
    struct finding *finding =
        finding_add(&run->findings, FINDING_WRONG_OUTPUT, SEVERITY_ERROR, code, NULL, 0, 0, 1);
    return finding ? finding->facts : NULL;
}

static bool all_is_written(struct case_run *run)
{
    for (size_t i = 0; i < run->test->datum_count; i++) {
        const struct datum *datum = &run->test->data[i];
        const uint8_t *written = run->images[i].written;
        const uint8_t *gap =
            datum->is_validated && written ? memchr(written, 0, datum_bytes(datum)) : NULL;
        if (!gap)
            continue;
        struct facts *facts = add_fault(run, "output.validated-unwritten");
        facts_add_text(facts, FACT_BUFFER, datum->name);
        facts_add_number(facts, FACT_INDEX, (gap - written) / (int64_t)datum->type->size);
        return false;
    }
    return true;
}

/* The first line that the validator printed is its reason. */
static void add_refusal(struct case_run *run, const struct text *printed)
{
    const struct test_case *test = run->test;
    struct text names = {0};
    for (size_t i = 0; i < test->datum_count; i++) {
        if (test->data[i].is_validated)
            text_addf(&names, "%s`%s`", names.length ? ", " : "", test->data[i].name);
    }
    for (size_t i = 0; i < test->expected_files.count; i++) {
        if (!test->expected_files.items[i].path)
            text_addf(&names, "%s`%s`", names.length ? ", " : "",
                      test->expected_files.items[i].name);
    }
    char *reason = utf8_repair(text_string(printed), strcspn(text_string(printed), "\n"));
    reason[utf8_fit(reason, SHOWN_COLUMNS)] = '\0';
    struct facts *facts = add_fault(run, *reason ? "output.refused-because" : "output.refused");
    facts_add_text(facts, FACT_NAME, text_string(&names));
    facts_add_text(facts, FACT_TEXT, reason);
    free(reason);
    text_done(&names);
}

static bool ask(struct case_run *run, struct binding *binding, struct image *images)
{
    const struct check *check = run->check;
    struct text printed = {0};
    binding->call.argument_count = binding->test.datum_count;
    struct harness_question question = {
        .test = &binding->test,
        .images = images,
        .all_on_host = true,
        .calls = &binding->call,
        .functions = &check->validator_functions[run->test - check->request->cases->cases],
        .call_count = 1};
    char *folder = folder_make_temporary();
    char *reason = folder && copy_files(run, folder)
                       ? reference_ask(check, check->validator, folder, &question, &printed)
                       : xstrdup(strerror(errno));
    int is_right = 0;
    memcpy(&is_right, images[binding->test.datum_count - 1].bytes, sizeof is_right);
    if (reason)
        run->error =
            message("judge.validator-failed", "case", run->test->name, "reason", reason, NULL);
    else if (!is_right)
        add_refusal(run, &printed);
    if (folder)
        folder_remove(folder);
    free(folder);
    free(reason);
    text_done(&printed);
    return is_right && !run->error;
}

bool validator_accepts(struct case_run *run)
{
    struct binding binding;
    struct image images[MOST_DATA];
    run->error = bind_data(&run->check->validator_parameters, run->test, &binding);
    if (run->error || !all_is_written(run))
        return false;
    data_make(&binding.test, 0, images);
    for (size_t i = 0; i < binding.test.datum_count; i++) {
        const struct datum *output = binding.outputs[i];
        if (output)
            memcpy(images[i].bytes, run->images[output - run->test->data].bytes,
                   datum_bytes(output));
    }
    bool is_right = ask(run, &binding, images);
    data_done(images);
    return is_right;
}
