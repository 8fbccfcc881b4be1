/* Writes the calls that a harness is to make, and reads back its buffers. The answer comes from a
 * learner's process, so only our own idea of its layout is used. */
#include "checker/judge/harness.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert((int)MOST_DATA <= (int)CALLS_MOST_ARGUMENTS, "a call can take all of the data");

static const char trailer_start[] =
    "#line 1 \"" HARNESS_FILE "\"\n"
    "struct cutor_pointer {\n"
    "    void *cutor_address;\n"
    "    explicit cutor_pointer(void *cutor_slot) : cutor_address(*(void **)cutor_slot) {}\n"
    "    template <class cutor_type> operator cutor_type *() const\n"
    "    { return (cutor_type *)cutor_address; }\n"
    "};\n"
    "extern \"C\" ";

char *harness_expression(const struct test_case *test, const struct step *call, const char *pointer)
{
    struct text code = {0};
    text_addf(&code, "#line 1 \"" HARNESS_FILE "%s\"\n%s(", call->name, call->name);
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct datum *datum = &test->data[call->arguments[i]];
        text_add(&code, i ? ", " : "");
        if (datum->place == PLACE_SCALAR)
            text_addf(&code, "*(%s *)", value_type_in_c(datum->type));
        else
            text_add(&code, pointer);
        text_addf(&code, "(cutor_values[%zu])", i);
    }
    text_add(&code, ")");
    return text_take(&code);
}

unsigned harness_add_statement(struct harness_functions *functions, const char *statement)
{
    struct words *known = &functions->statements;
    unsigned number = 0;
    while (number < known->count && strcmp(known->items[number], statement) != 0)
        number++;
    if (number == known->count)
        words_add(known, statement);
    return number;
}

unsigned harness_add_function(struct harness_functions *functions, const struct test_case *test,
                              const struct step *call, const char *pointer)
{
    char *expression = harness_expression(test, call, pointer);
    char *statement = xasprintf("%s;", expression);
    unsigned number = harness_add_statement(functions, statement);
    free(statement);
    free(expression);
    return number;
}

char *harness_source(const struct harness_functions *functions)
{
    struct text source = {0};
    text_add(&source, "void cutor_call(unsigned cutor_function, void **cutor_values)\n{\n");
    for (size_t i = 0; i < functions->statements.count; i++)
        text_addf(&source, "if (cutor_function == %zu)\n%s\n", i, functions->statements.items[i]);
    text_add(&source, "}\n");
    return text_take(&source);
}

char *harness_trailer(const struct harness_functions *functions)
{
    char *calls = harness_source(functions);
    char *trailer = xasprintf("%s%s", trailer_start, calls);
    free(calls);
    return trailer;
}

static bool travels(const struct harness_question *question, size_t index)
{
    enum datum_place place = question->test->data[index].place;
    return place != PLACE_SCALAR && (place == PLACE_HOST || !question->addresses);
}

static size_t round_up(size_t size)
{
    return (size + CALLS_GUARD - 1) / CALLS_GUARD * CALLS_GUARD;
}

/* Gives the size of the file. */
static size_t lay_out(const struct harness_question *question, struct calls_buffer *buffers)
{
    const struct test_case *test = question->test;
    size_t size = round_up(sizeof(struct calls_header) + test->datum_count * sizeof(*buffers) +
                           question->call_count * sizeof(struct calls_call));
    for (size_t i = 0; i < test->datum_count; i++) {
        buffers[i] = (struct calls_buffer){.offset = size};
        if (!travels(question, i))
            continue;
        buffers[i].size = question->images[i].whole_size;
        buffers[i].on_device = test->data[i].place == PLACE_DEVICE && !question->all_on_host;
        buffers[i].is_compared = datum_is_compared(&test->data[i]);
        size += round_up(buffers[i].size);
    }
    return size;
}

static struct calls_argument describe_argument(const struct harness_question *question,
                                               size_t index)
{
    const struct datum *datum = &question->test->data[index];
    if (travels(question, index))
        return (struct calls_argument){.buffer = index + 1};
    return (struct calls_argument){.bits = datum->place == PLACE_SCALAR
                                               ? data_scalar_bits(datum)
                                               : question->addresses[index]};
}

/* An earlier step may have left anything under this name, such as a link. */
static void clear_name(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    if (unlink(path) != 0)
        folder_remove(path);
    free(path);
}

bool harness_ask(const struct harness_question *question, const char *folder)
{
    struct calls_buffer buffers[MOST_DATA];
    size_t count = question->test->datum_count;
    size_t size = lay_out(question, buffers);
    struct calls_header *header = xcalloc(size, 1);
    *header = (struct calls_header){
        .size = size, .buffer_count = count, .call_count = question->call_count};
    struct calls_call *calls = mempcpy(header + 1, buffers, count * sizeof(*buffers));
    for (size_t i = 0; i < question->call_count; i++) {
        const struct step *call = &question->calls[i];
        calls[i].function = question->functions[i];
        for (size_t j = 0; j < call->argument_count; j++)
            calls[i].arguments[j] = describe_argument(question, call->arguments[j]);
    }
    for (size_t i = 0; i < count; i++)
        memcpy((char *)header + buffers[i].offset, question->images[i].whole, buffers[i].size);
    clear_name(folder, CALLS_QUESTION);
    clear_name(folder, CALLS_ANSWER);
    char *path = path_join(folder, CALLS_QUESTION);
    FILE *file = fopen(path, "wbxe");
    bool written = file && fwrite(header, size, 1, file) == 1;
    written = file && fclose(file) == 0 && written;
    free(path);
    free(header);
    return written;
}

bool harness_read_answer(const struct harness_question *question, const char *folder,
                         char **device_error)
{
    struct calls_buffer buffers[MOST_DATA];
    size_t size = lay_out(question, buffers);
    size_t length = 0;
    struct stat status;
    char *path = path_join(folder, CALLS_ANSWER);
    char *answer = lstat(path, &status) == 0 && S_ISREG(status.st_mode)
                       ? file_read(path, size, &length)
                       : NULL;
    bool whole = answer && length == size;
    *device_error = NULL;
    if (whole) {
        const struct calls_header *header = (const struct calls_header *)answer;
        size_t named = strnlen(header->device_error, sizeof(header->device_error));
        *device_error = named ? xstrndup(header->device_error, named) : NULL;
        const struct calls_buffer *answered = (const struct calls_buffer *)(header + 1);
        for (size_t i = 0; i < question->test->datum_count; i++) {
            memcpy(question->images[i].whole, answer + buffers[i].offset, buffers[i].size);
            if (question->host_addresses && question->test->data[i].place == PLACE_HOST)
                question->host_addresses[i] = answered[i].address;
        }
    }
    free(answer);
    free(path);
    return whole;
}
