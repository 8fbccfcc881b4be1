/* Works from the files rather than the loaded lessons, so that a broken one is gone through too. */
#include "src/author/lint.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/translation.h"
#include "checker/judge/reference.h"
#include "checker/judge/seeds.h"
#include "checker/judge/validator.h"
#include "checker/reader/reader.h"
#include "src/author/answers.h"
#include "src/course/sheet.h"

#include <md4c.h>
#include <stdlib.h>
#include <string.h>

/* A piece of prose being searched: its node in the file, and its text as one string. */
struct search {
    struct reader *reader;
    const cJSON *node;
    const char *text;
};

static const cJSON *line_holding(const struct search *search, const char *place)
{
    const cJSON *line = search->node->child;
    for (size_t left = (size_t)(place - search->text); line; line = line->next) {
        if (left <= strlen(line->valuestring))
            return line;
        left -= strlen(line->valuestring) + 1;
    }
    return search->node;
}

/* Markdown hands over "global" alone where it took the underscores round it for emphasis. */
static int check_words(MD_TEXTTYPE type, const MD_CHAR *words, MD_SIZE length, void *self)
{
    static const char *const qualifiers[] = {"__global__",   "__device__",      "__host__",
                                             "__shared__",   "__constant__",    "__managed__",
                                             "__restrict__", "__forceinline__", "__launch_bounds__",
                                             "__noinline__", "__align__",       "__CUDA_ARCH__"};
    const struct search *search = self;
    if (type != MD_TEXT_NORMAL || words < search->text + 2 ||
        words >= search->text + strlen(search->text))
        return 0;
    for (size_t i = 0; i < COUNT(qualifiers); i++)
        if (strlen(qualifiers[i]) == length + 4 &&
            strncmp(words - 2, qualifiers[i], length + 4) == 0)
            reader_report(search->reader, SEVERITY_WARNING, line_holding(search, words),
                          message("author.bare-word", "word", qualifiers[i], NULL));
    return 0;
}

static int pass_block(MD_BLOCKTYPE type, void *detail, void *self)
{
    (void)type, (void)detail, (void)self;
    return 0;
}

static int pass_span(MD_SPANTYPE type, void *detail, void *self)
{
    (void)type, (void)detail, (void)self;
    return 0;
}

static void check_prose(struct reader *reader, const cJSON *node)
{
    static const MD_PARSER parser = {.flags = MD_FLAG_NOHTML | MD_FLAG_TABLES,
                                     .enter_block = pass_block,
                                     .leave_block = pass_block,
                                     .enter_span = pass_span,
                                     .leave_span = pass_span,
                                     .text = check_words};
    char *text = translation_join(node);
    if (text)
        md_parse(text, (MD_SIZE)strlen(text), &parser, &(struct search){reader, node, text});
    free(text);
}

static void check_each_prose(struct reader *reader, const cJSON *list)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, list)
        check_prose(reader, item);
}

static void check_all_prose(struct reader *reader, const cJSON *exercise)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(reader->root, "cards"))
        check_prose(reader, json_get(item, "text"));
    cJSON_ArrayForEach (item, json_get(reader->root, "quiz")) {
        check_prose(reader, json_get(item, "question"));
        check_each_prose(reader, json_get(item, "choices"));
        check_prose(reader, json_get(item, "why"));
    }
    check_prose(reader, json_get(reader->root, "summary"));
    check_prose(reader, json_get(exercise, "task"));
    check_each_prose(reader, json_get(exercise, "hints"));
    check_each_prose(reader, json_get(exercise, "advice"));
}

/* What `pack` could not make a working copy of. */
static void check_packable(struct reader *reader, const cJSON *cases)
{
    const cJSON *item;
    bool all_hidden = cJSON_GetArraySize(cases) > 0;
    cJSON_ArrayForEach (item, cases)
        all_hidden &= json_bool(item, "hidden", false);
    if (all_hidden)
        reader_report(reader, SEVERITY_ERROR, cases, message("author.all-hidden", NULL));
    cJSON_ArrayForEach (item, json_get(reader->root, "cards")) {
        const cJSON *source = json_get(json_get(item, "demo"), "source");
        if (cJSON_IsString(source) && answer_kind_of(source->valuestring) != ANSWER_NONE)
            reader_report(reader, SEVERITY_ERROR, source,
                          message("author.secret-needed", "name", source->valuestring, NULL));
    }
}

static const cJSON *data_of(const cJSON *cases, size_t index)
{
    return json_get(cJSON_GetArrayItem(cases, (int)index), "data");
}

/* A reference that does not compile is left to `lesson verify`. */
static void check_binding(struct reader *reader, const struct toolchain *toolchain,
                          const struct lesson *lesson, const cJSON *cases)
{
    if (!toolchain || !reference_is_called(lesson->cases))
        return;
    struct words parameters = {0};
    char *error =
        reference_parameters(toolchain, lesson->reference_path, "reference", NULL, &parameters);
    struct text names = {0};
    for (size_t i = 0; i < parameters.count; i++)
        text_addf(&names, i ? ", %s" : "%s", parameters.items[i]);
    for (size_t i = 0; !error && i < lesson->cases->count; i++) {
        if (reference_depends_on_order(&parameters, &lesson->cases->cases[i]))
            reader_report(reader, SEVERITY_WARNING, data_of(cases, i),
                          message("author.order-matters", "parameters", text_string(&names), NULL));
    }
    text_done(&names);
    words_done(&parameters);
    free(error);
}

static void check_seeds(struct reader *reader, const struct case_set *set, const cJSON *cases)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct test_case *test = &set->cases[i];
        for (size_t j = 0; j < test->datum_count; j++) {
            if (seeds_can_be_guessed(test, &test->data[j]))
                reader_report(reader, SEVERITY_WARNING,
                              json_get(data_of(cases, i), test->data[j].name),
                              message("author.guessable-seed", NULL));
        }
    }
}

static void check_validator(struct reader *reader, const struct toolchain *toolchain,
                            const struct lesson *lesson, const cJSON *cases)
{
    const struct case_set *set = lesson->cases;
    if (!toolchain || !validator_is_called(set))
        return;
    struct words parameters = {0};
    char *error = reference_parameters(toolchain, lesson->reference_path, VALIDATOR_FUNCTION, NULL,
                                       &parameters);
    for (size_t i = 0; !error && i < set->count; i++) {
        char *fault = validator_check_parameters(&parameters, &set->cases[i]);
        if (fault)
            reader_error(reader, cJSON_GetArrayItem(cases, (int)i), fault);
    }
    words_done(&parameters);
    free(error);
}

/* The name of a file of the handout that holds the same as `path`, or NULL. */
static const char *find_in_handout(const struct handout *handout, const char *path)
{
    size_t length = 0;
    char *bytes = file_read(path, MOST_FILE_BYTES, &length);
    const char *found = NULL;
    for (const char *const *name = handout->files; length && *name && !found; name++) {
        char *other = path_join(handout->folder, *name);
        found = file_holds(other, bytes, length) ? *name : NULL;
        free(other);
    }
    free(bytes);
    return found;
}

static void check_hidden_outputs(struct reader *reader, const struct lesson *lesson,
                                 const cJSON *cases)
{
    for (size_t i = 0; lesson->handout.folder && i < lesson->cases->count; i++) {
        const struct test_case *test = &lesson->cases->cases[i];
        const cJSON *files = json_get(cJSON_GetArrayItem(cases, (int)i), "expect_files");
        for (size_t j = 0; test->hidden && j < test->expected_files.count; j++) {
            const struct case_file *file = &test->expected_files.items[j];
            const char *twin = file->path ? find_in_handout(&lesson->handout, file->path) : NULL;
            if (twin)
                reader_report(reader, SEVERITY_WARNING, json_get(files, file->name),
                              message("author.output-in-handout", "name", twin, NULL));
        }
    }
}

/* An author may expect a changed driver in such a folder to be used, and it never is. */
static void check_answer_folder(const struct handout *handout, const char *folder,
                                struct problem_list *problems)
{
    bool has_answer = false;
    for (const char *const *name = handout->files; *name; name++) {
        char *path = path_join(folder, *name), *original = path_join(handout->folder, *name);
        size_t length = 0;
        char *bytes = file_read(path, LESSON_SOURCE_LIMIT, &length);
        if (words_has(handout->answers, *name))
            has_answer |= bytes != NULL;
        else if (bytes && !file_holds(original, bytes, length))
            problem_add(problems, SEVERITY_WARNING, path, (struct json_position){0}, "",
                        message("author.staff-file-ignored", "name", *name, NULL));
        free(bytes);
        free(original);
        free(path);
    }
    if (!has_answer)
        problem_add(problems, SEVERITY_ERROR, folder, (struct json_position){0}, "",
                    message("author.no-answer-file", "name", handout->answers[0], NULL));
}

/* `lesson` is NULL if it did not load. */
static void check_solution(const struct course *course, struct reader *reader,
                           const struct lesson *lesson, const char *kernels)
{
    char *file = lesson ? answer_solution_place(lesson) : path_join(kernels, "solution.cu");
    char *folder = path_join(kernels, "solution");
    bool exists =
        lesson ? lesson->solution_path != NULL : file_exists(file) || folder_exists(folder);
    if (!course->is_packed && !exists)
        reader_report(reader, SEVERITY_WARNING, json_get(reader->root, "exercise"),
                      message("author.no-solution", "file", file, NULL));
    free(folder);
    free(file);
}

static void check_answers(struct course *course, struct reader *reader, const char *id,
                          const struct lesson *lesson)
{
    char *folder = xasprintf("%s/kernels/%s", course->folder, id);
    check_solution(course, reader, lesson, folder);
    char **names = folder_list(folder);
    for (char **name = names; name && *name; name++) {
        char *path = path_join(folder, *name);
        enum answer_kind kind = lesson ? answer_kind_in(lesson, *name) : answer_kind_of(*name);
        if (kind != ANSWER_NONE && lesson && lesson->handout.folder && folder_exists(path))
            check_answer_folder(&lesson->handout, path, &course->problems);
        if (kind == ANSWER_WRONG)
            answer_expectation(lesson, path, &(enum finding_kind){0}, &course->problems);
        free(path);
    }
    folder_list_free(names);
    free(folder);
}

/* Opens a file whose syntax has been reported on already. */
static bool open_again(struct reader *reader, struct problem_list *problems)
{
    struct problem_list told = {0};
    reader->problems = &told;
    bool opened = reader_open(reader);
    problem_list_done(&told);
    reader->problems = problems;
    return opened;
}

static void lint_lesson(struct course *course, const struct toolchain *toolchain, const char *id)
{
    char *path = xasprintf("%s/lessons/%s.json", course->folder, id);
    struct reader reader = {.path = path};
    const struct lesson *lesson = course_find(course, id);
    if (lesson && strcmp(lesson->id, id) != 0)
        lesson = NULL;
    if (open_again(&reader, &course->problems)) {
        const cJSON *exercise = json_get(reader.root, "exercise");
        check_all_prose(&reader, exercise);
        const cJSON *cases = json_get(exercise, "cases");
        check_packable(&reader, cases);
        if (lesson) {
            check_validator(&reader, toolchain, lesson, cases);
            check_hidden_outputs(&reader, lesson, cases);
            check_binding(&reader, toolchain, lesson, cases);
            check_seeds(&reader, lesson->cases, cases);
        }
    }
    check_answers(course, &reader, id, lesson);
    reader_done(&reader);
    free(path);
}

/* A string that is not translated yet is no mistake. */
static void lint_language(struct course *course, const char *language)
{
    struct sheet_list sheets = sheet_list_of(course, language);
    for (size_t i = 0; i < sheets.count; i++)
        cJSON_Delete(sheet_review(&sheets.items[i], &course->problems));
    sheet_list_done(&sheets);
}

void lint_course(struct course *course)
{
    struct words ids = course_lesson_files(course), languages = course_languages(course);
    /* Without a compiler, only the reference's parameters go unchecked. */
    char *no_compiler = NULL;
    struct toolchain *toolchain = toolchain_find(&no_compiler);
    for (size_t i = 0; i < ids.count; i++)
        lint_lesson(course, toolchain, ids.items[i]);
    for (size_t i = 0; i < languages.count; i++)
        lint_language(course, languages.items[i]);
    problem_list_sort(&course->problems);
    toolchain_free(toolchain);
    free(no_compiler);
    words_done(&languages);
    words_done(&ids);
}
