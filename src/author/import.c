/* The lesson's JSON is written last, so that an open course never sees half a lesson. */
#include "src/author/import.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/toolchain/flags.h"
#include "src/author/json_layout.h"
#include "src/author/scaffold.h"
#include "src/author/tree.h"
#include "src/author/trial.h"

#include <stdlib.h>
#include <string.h>

static void add_names(cJSON *exercise, const char *key, const struct words *names)
{
    if (names->count)
        cJSON_AddItemToObject(exercise, key,
                              cJSON_CreateStringArray(words_list(names), (int)names->count));
}

/* A lesson loads only with a case, so it has one until the recorder has opened it. */
static cJSON *describe_lesson(const struct survey *survey, const char *id)
{
    static const char cases[] = "[{\"name\": \"none\", \"run\": [{\"main\": []}]}]";
    struct text files = {0};
    for (size_t i = 0; i < survey->answers.count; i++)
        text_addf(&files, "%s`%s`", i ? ", " : "", survey->answers.items[i]);
    char *task = message("import.task", "files", text_string(&files), NULL);
    cJSON *root = cJSON_CreateObject();
    json_add_text(root, "$schema", "../" SCAFFOLD_SCHEMA);
    json_add_integer(root, "format", 1);
    json_add_text(root, "title", id);
    cJSON *exercise = cJSON_AddObjectToObject(root, "exercise");
    json_add_text(exercise, "task", task);
    add_names(exercise, "answer", &survey->answers);
    add_names(exercise, "sources", &survey->sources);
    add_names(exercise, "flags", &survey->flags);
    cJSON_AddItemToObject(exercise, "cases", json_parse(cases, strlen(cases), NULL));
    free(task);
    text_done(&files);
    return root;
}

static char *write_draft(const struct import *import, const char *handout, const char *id)
{
    const struct survey *survey = &import->survey;
    char *copy = xasprintf("%s/exercises/%s", import->draft, id), *error = NULL;
    for (size_t i = 0; !error && i < survey->files.count; i++)
        error = tree_copy_named(handout, copy, survey->files.items[i]);
    for (size_t i = 0; !error && i < survey->solution_names.count; i++) {
        char *path = xasprintf("%s/kernels/%s/solution/%s", import->draft, id,
                               survey->solution_names.items[i]);
        error = tree_copy_file(survey->solution_paths.items[i], path);
        free(path);
    }
    char *path = xasprintf("%s/lessons/%s.json", import->draft, id);
    cJSON *root = describe_lesson(survey, id);
    if (!error)
        error = json_layout_write(path, root);
    cJSON_Delete(root);
    free(path);
    free(copy);
    return error;
}

static void note_names(struct recorder *recorder, const char *key, const struct words *names)
{
    if (names->count)
        words_take(&recorder->notes, tree_say_names(key, names));
}

static char *check_flags(const char *const *flags)
{
    for (; *flags; flags++) {
        if (strncmp(*flags, "-I", strlen("-I")) != 0 && !flags_accept(*flags))
            return message("handout.bad-flag", "flag", *flags, NULL);
    }
    return NULL;
}

char *import_begin(struct import *import, const struct survey_options *options, const char *id,
                   struct recorder *recorder)
{
    const struct survey *survey = &import->survey;
    *import = (struct import){0};
    char *error = scaffold_check_id(options->course, id);
    if (!error)
        error = check_flags(options->flags);
    if (!error)
        error = survey_make(&import->survey, options);
    if (error)
        return error;
    words_take(&recorder->notes, message("import.solution", "solution", survey->solution, NULL));
    note_names(recorder, "import.answers", &survey->answers);
    note_names(recorder, "import.sources", &survey->sources);
    note_names(recorder, "import.flags", &survey->flags);
    words_add_all(&recorder->notes, words_list(&survey->notes));
    error = tree_make_temporary(&import->draft);
    if (!error)
        error = write_draft(import, options->handout, id);
    if (!error)
        error = recorder_open(recorder, import->draft, id);
    if (!error)
        cJSON_DeleteItemFromArray(recorder->cases, 0);
    return error;
}

char *import_add_default_cases(const struct import *import, struct recorder *recorder)
{
    const struct made_program *program = import->survey.program;
    if (!program || !program->run_count)
        return recorder_add_case(recorder, &(struct shell_command){0}, false);
    char *error = NULL;
    for (size_t i = 0; !error && i < program->run_count; i++)
        error = recorder_add_case(recorder, &program->runs[i], false);
    return error;
}

void import_note_untested_files(struct recorder *recorder)
{
    struct words untested = trial_untested_files(recorder->judge, recorder->course_folder,
                                                 recorder->lesson->id, recorder->cancel);
    note_names(recorder, "import.untested", &untested);
    words_done(&untested);
}

/* The same file may be there already, from a run that was killed. */
static char *find_obstacle(const char *from, const char *to, const struct words *names)
{
    char *error = NULL;
    for (size_t i = 0; !error && i < names->count; i++) {
        size_t length = 0;
        char *draft = path_join(from, names->items[i]), *path = path_join(to, names->items[i]);
        char *bytes = file_exists(path) ? file_read(draft, LESSON_SOURCE_LIMIT, &length) : NULL;
        if (file_exists(path) && !(bytes && file_holds(path, bytes, length)))
            error = message("author.exists", "file", path, NULL);
        free(bytes);
        free(path);
        free(draft);
    }
    return error;
}

/* Files of an earlier handout of this id would become part of the new one. */
static char *find_leftover(const char *course_folder, const char *id, const struct words *names)
{
    char *handout = xasprintf("exercises/%s", id), *folder = path_join(course_folder, handout);
    struct words there = {0};
    char *error = folder_exists(folder) ? tree_list(folder, &there, NULL) : NULL;
    for (size_t i = 0; !error && i < there.count; i++) {
        char *name = path_join(handout, there.items[i]), *path = path_join(folder, there.items[i]);
        if (!words_has(words_list(names), name) && !file_is_temporary(path))
            error = message("author.exists", "file", path, NULL);
        free(path);
        free(name);
    }
    words_done(&there);
    free(folder);
    free(handout);
    return error;
}

char *import_finish(const struct import *import, const char *course_folder, const char *id)
{
    struct words names = {0}; /* sorted, so "lessons" comes last */
    char *schema = path_join(course_folder, SCAFFOLD_SCHEMA);
    char *original = place_of_data("assets/schema/" SCAFFOLD_SCHEMA);
    char *error = tree_list(import->draft, &names, NULL);
    if (!error)
        error = find_obstacle(import->draft, course_folder, &names);
    if (!error)
        error = find_leftover(course_folder, id, &names);
    if (!error && !file_exists(schema))
        error = tree_copy_file(original, schema);
    for (size_t i = 0; !error && i < names.count; i++)
        error = tree_copy_named(import->draft, course_folder, names.items[i]);
    words_done(&names);
    free(original);
    free(schema);
    return error;
}

void import_done(struct import *import)
{
    tree_remove_temporary(import->draft);
    survey_done(&import->survey);
}
