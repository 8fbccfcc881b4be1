/* The Makefile says which files make which program. Without one, all sources make one program,
 * apart from those with another main. */
#include "src/author/survey.h"

#include "checker/base/alloc.h"
#include "checker/base/c_includes.h"
#include "checker/base/c_lexer.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "checker/toolchain/flags.h"
#include "src/author/solution_files.h"
#include "src/author/tree.h"
#include "src/course/handout.h"

#include <elf.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A program or an object that was built earlier may well be the solution's. */
static bool is_built(const char *path)
{
    char start[SELFMAG] = {0};
    FILE *file = fopen(path, "rbe");
    bool is_elf =
        file && fread(start, SELFMAG, 1, file) == 1 && memcmp(start, ELFMAG, SELFMAG) == 0;
    if (file)
        fclose(file);
    return is_elf || path_has_suffix(path, ".a");
}

static bool is_unwanted(const struct survey_options *options, const char *name)
{
    bool is_named = false;
    for (const char *const *pattern = options->left_out; *pattern; pattern++) {
        char *tidy = path_tidy(*pattern);
        is_named |= fnmatch(tidy, name, FNM_LEADING_DIR) == 0;
        free(tidy);
    }
    return is_named;
}

static bool belongs_to(const char *path, const char *other, const char *handout)
{
    return file_is_same(path, other) ||
           (path_is_inside(path, other) && path_is_inside(other, handout));
}

static char *list_handout(struct survey *survey, const struct survey_options *options)
{
    struct words all = {0}, left_out = {0};
    char *error = tree_list(options->handout, &all, NULL);
    for (size_t i = 0; i < all.count; i++) {
        char *path = path_join(options->handout, all.items[i]);
        if (is_built(path) || is_unwanted(options, all.items[i]) ||
            belongs_to(path, survey->solution, options->handout))
            words_add(&left_out, all.items[i]);
        else if (!belongs_to(path, options->course, options->handout))
            words_add(&survey->files, all.items[i]);
        free(path);
    }
    if (left_out.count)
        words_take(&survey->notes, tree_say_names("import.left-out", &left_out));
    words_done(&left_out);
    words_done(&all);
    return error;
}

static char *ask_make(struct survey *survey, const struct survey_options *options)
{
    char *copy = NULL;
    char *error = tree_make_temporary(&copy);
    for (size_t i = 0; !error && i < survey->files.count; i++)
        error = tree_copy_named(options->handout, copy, survey->files.items[i]);
    if (!error)
        survey->programs = makefile_read(copy, &survey->files, options->cancel);
    tree_remove_temporary(copy);
    return error;
}

static bool defines_main(const char *folder, const char *name)
{
    char *text = tree_read_text(folder, name);
    struct c_lexer lexer = {.at = text};
    struct c_token second_last = {.start = ""}, last = {.start = ""}, token;
    bool found = false;
    for (; !found && c_lexer_next_code(&lexer, &token); second_last = last, last = token)
        found = second_last.kind == C_TOKEN_WORD && c_token_is(&last, "main") &&
                c_token_is(&token, "(");
    free(text);
    return found;
}

/* The first file of the handout whose path ends as an #include spells it, or NULL. */
static const char *find_by_ending(const struct words *files, const char *included)
{
    while (strncmp(included, "../", strlen("../")) == 0)
        included += strlen("../");
    for (size_t i = 0; i < files->count; i++) {
        if (path_ends_with(files->items[i], included))
            return files->items[i];
    }
    return NULL;
}

/* Adds `name`, and each file of the handout that it may include, itself or through others. */
static void add_reached(const struct survey *survey, const char *folder, const char *name,
                        struct words *reached)
{
    if (words_has(words_list(reached), name))
        return;
    words_add(reached, name);
    char *text = tree_read_text(folder, name);
    struct words included = c_includes_all(text);
    for (size_t i = 0; i < included.count; i++) {
        for (size_t j = 0; j < survey->files.count; j++) {
            if (find_by_ending(&(struct words){&survey->files.items[j], 1}, included.items[i]))
                add_reached(survey, folder, survey->files.items[j], reached);
        }
    }
    words_done(&included);
    free(text);
}

static struct words reached_from(const struct survey *survey, const char *folder,
                                 const struct words *sources)
{
    struct words reached = {0};
    for (size_t i = 0; i < sources->count; i++)
        add_reached(survey, folder, sources->items[i], &reached);
    return reached;
}

static const struct made_program *program_with(const struct survey *survey, const char *main_file)
{
    for (size_t i = 0; i < survey->programs.count; i++) {
        if (words_has(words_list(&survey->programs.items[i].sources), main_file))
            return &survey->programs.items[i];
    }
    return NULL;
}

/* Without a Makefile, a source is another program's if only that program's main includes it. */
static struct words sources_with(const struct survey *survey, const char *folder,
                                 const struct words *mains, const char *main_file)
{
    const struct made_program *program = program_with(survey, main_file);
    struct words sources = {0}, own = {0};
    if (program) {
        words_add_all(&sources, words_list(&program->sources));
        return sources;
    }
    struct words of_any_main = reached_from(survey, folder, mains);
    add_reached(survey, folder, main_file, &own);
    for (size_t i = 0; i < survey->files.count; i++) {
        const char *name = survey->files.items[i];
        if (handout_is_source(name) &&
            (words_has(words_list(&own), name) || !words_has(words_list(&of_any_main), name)))
            words_add(&sources, name);
    }
    words_done(&own);
    words_done(&of_any_main);
    return sources;
}

static bool uses_an_answer(const struct survey *survey, const char *folder,
                           const struct words *mains, const char *main_file)
{
    struct words sources = sources_with(survey, folder, mains, main_file);
    struct words reached = reached_from(survey, folder, &sources);
    bool uses = false;
    for (size_t i = 0; i < survey->answers.count; i++)
        uses |= words_has(words_list(&reached), survey->answers.items[i]);
    words_done(&reached);
    words_done(&sources);
    return uses;
}

/* The files with a main that could be meant. One that the Makefile never builds is not. */
static struct words choose_mains(const struct survey *survey, const struct survey_options *options,
                                 const struct words *mains)
{
    struct words chosen = {0};
    if (options->main) {
        words_take(&chosen, path_tidy(options->main));
        return chosen;
    }
    for (int must_be_built = 1; must_be_built >= 0 && !chosen.count; must_be_built--) {
        for (size_t i = 0; i < mains->count; i++) {
            if ((!must_be_built || program_with(survey, mains->items[i])) &&
                (mains->count == 1 ||
                 uses_an_answer(survey, options->handout, mains, mains->items[i])))
                words_add(&chosen, mains->items[i]);
        }
    }
    return chosen;
}

static char *choose_program(struct survey *survey, const struct survey_options *options)
{
    struct words mains = {0};
    for (size_t i = 0; i < survey->files.count; i++) {
        const char *name = survey->files.items[i];
        if (handout_is_source(name) && defines_main(options->handout, name))
            words_add(&mains, name);
    }
    struct words chosen = choose_mains(survey, options, &mains);
    char *error = NULL;
    if (!mains.count && !options->main) {
        error = message("import.no-main", "folder", options->handout, NULL);
    } else if (chosen.count != 1) {
        error = tree_say_names("import.several-mains", chosen.count ? &chosen : &mains);
    } else if (!words_has(words_list(&survey->files), chosen.items[0]) ||
               !handout_is_source(chosen.items[0])) {
        error = message("handout.unknown-source", "name", chosen.items[0], NULL);
    } else {
        survey->program = program_with(survey, chosen.items[0]);
        survey->sources = sources_with(survey, options->handout, &mains, chosen.items[0]);
    }
    words_done(&chosen);
    words_done(&mains);
    return error;
}

/* The solution may also solve the handout's other programs. */
static void keep_reached_answers(struct survey *survey, const struct words *reached)
{
    struct words kept = {0};
    for (size_t i = 0; i < survey->answers.count; i++) {
        if (words_has(words_list(reached), survey->answers.items[i]))
            words_add(&kept, survey->answers.items[i]);
    }
    words_done(&survey->answers);
    survey->answers = kept;
}

static void add_flag(struct survey *survey, const char *flag)
{
    if (!words_has(words_list(&survey->flags), flag))
        words_add(&survey->flags, flag);
}

static bool has_file_under(const struct survey *survey, const char *folder)
{
    size_t length = strlen(folder);
    bool found = false;
    for (size_t i = 0; i < survey->files.count; i++)
        found |= strncmp(survey->files.items[i], folder, length) == 0 &&
                 survey->files.items[i][length] == '/';
    return found;
}

static void take_flags_of_make(struct survey *survey)
{
    struct words unused = {0};
    for (size_t i = 0; survey->program && i < survey->program->flags.count; i++) {
        const char *flag = survey->program->flags.items[i];
        char *folder = flag[1] == 'I' ? path_tidy(flag + strlen("-I")) : NULL;
        char *tidy = folder ? xasprintf("-I%s", folder) : xstrdup(flag);
        bool is_implied = folder ? !*folder : words_has(WORDS("-lcudart", "-lstdc++"), flag);
        if (!is_implied && (folder ? has_file_under(survey, folder) : flags_accept(flag)))
            add_flag(survey, tidy);
        else if (!is_implied)
            words_add(&unused, flag);
        free(tidy);
        free(folder);
    }
    if (unused.count)
        words_take(&survey->notes, tree_say_names("import.unused-flags", &unused));
    words_done(&unused);
}

static bool is_beside(const struct survey *survey, const char *includer, const char *included)
{
    char *folder = path_folder(includer), *path = path_join(folder, included);
    char *name = path_tidy(path);
    bool found = words_has(words_list(&survey->files), name);
    free(name);
    free(path);
    free(folder);
    return found;
}

/* For a build that make could not tell us about, such as CMake's. */
static void guess_include_folders(struct survey *survey, const char *folder,
                                  const struct words *reached)
{
    for (size_t i = 0; i < reached->count; i++) {
        char *text = tree_read_text(folder, reached->items[i]);
        struct words all = c_includes_all(text), quoted = c_includes_quoted(text);
        for (size_t j = 0; j < all.count; j++) {
            const char *included = all.items[j], *found = find_by_ending(&survey->files, included);
            if (!found || *included == '.' || words_has(words_list(&survey->files), included) ||
                (words_has(words_list(&quoted), included) &&
                 is_beside(survey, reached->items[i], included)))
                continue;
            char *flag = xasprintf("-I%.*s", (int)(strlen(found) - strlen(included) - 1), found);
            add_flag(survey, flag);
            free(flag);
        }
        words_done(&quoted);
        words_done(&all);
        free(text);
    }
}

static void forget_sources_if_all(struct survey *survey)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->files.count; i++)
        count += handout_is_source(survey->files.items[i]);
    if (count == survey->sources.count)
        words_done(&survey->sources);
}

static char *describe_program(struct survey *survey, const struct survey_options *options)
{
    struct words reached = reached_from(survey, options->handout, &survey->sources);
    if (!*options->answers)
        keep_reached_answers(survey, &reached);
    take_flags_of_make(survey);
    if (!survey->program)
        guess_include_folders(survey, options->handout, &reached);
    for (const char *const *flag = options->flags; *flag; flag++)
        add_flag(survey, *flag);
    forget_sources_if_all(survey);
    words_done(&reached);
    return survey->answers.count ? NULL
                                 : message("import.no-answer", "solution", survey->solution, NULL);
}

/* Students get every file of the handout. */
static void warn_of_solutions(struct survey *survey)
{
    struct words suspects = {0};
    for (size_t i = 0; i < survey->files.count; i++) {
        const char *name = survey->files.items[i];
        if (fnmatch("*@(solution|soln|solved|hidden|private)*", name,
                    FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
            !words_has(words_list(&survey->answers), name))
            words_add(&suspects, name);
    }
    if (suspects.count)
        words_take(&survey->notes, tree_say_names("import.suspects", &suspects));
    words_done(&suspects);
}

char *survey_make(struct survey *survey, const struct survey_options *options)
{
    *survey =
        (struct survey){.solution = options->solution ? xstrdup(options->solution)
                                                      : solution_files_find(options->handout)};
    if (!folder_exists(options->handout))
        return message("import.no-folder", "folder", options->handout, NULL);
    if (!survey->solution || !file_exists(survey->solution))
        return message("import.no-solution", NULL);
    struct solution_files solution = {0};
    char *error = list_handout(survey, options);
    if (!error)
        error = solution_files_match(&solution, survey->solution, options->handout, &survey->files,
                                     options->answers);
    words_add_all(&survey->answers, words_list(&solution.answers));
    if (!error && !survey->answers.count)
        error = message("import.no-answer", "solution", survey->solution, NULL);
    if (!error)
        error = ask_make(survey, options);
    if (!error)
        error = choose_program(survey, options);
    if (!error)
        error = describe_program(survey, options);
    for (size_t i = 0; i < solution.names.count; i++) {
        const char *name = solution.names.items[i];
        if (words_has(words_list(&survey->answers), name) ||
            !words_has(words_list(&survey->files), name)) {
            words_add(&survey->solution_names, name);
            words_add(&survey->solution_paths, solution.paths.items[i]);
        }
    }
    warn_of_solutions(survey);
    solution_files_done(&solution);
    return error;
}

void survey_done(struct survey *survey)
{
    free(survey->solution);
    words_done(&survey->files);
    words_done(&survey->answers);
    words_done(&survey->flags);
    words_done(&survey->sources);
    words_done(&survey->solution_names);
    words_done(&survey->solution_paths);
    words_done(&survey->notes);
    makefile_done(&survey->programs);
}
