/* make expands its own variables and rules, so we read only the commands that it prints. A command
 * that makes a file from sources, or from what other commands made, passes their sources and flags
 * on to that file. The files that are no objects or libraries are the programs. */
#include "src/author/makefile.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/process/process.h"
#include "src/course/handout.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const struct process_limits make_limits = {.wall_ms = 60 * 1000, .output_bytes = 16 << 20};

static bool matches(const char *pattern, const char *word)
{
    return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

static void add_once(struct words *words, const char *word)
{
    if (!words_has(words_list(words), word))
        words_add(words, word);
}

static void add_each_once(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++)
        add_once(words, more->items[i]);
}

static struct made_program *find(const struct made_programs *made, const char *path)
{
    char *name = path_tidy(path);
    struct made_program *found = NULL;
    for (size_t i = 0; i < made->count && !found; i++)
        found = strcmp(made->items[i].name, name) == 0 ? &made->items[i] : NULL;
    free(name);
    return found;
}

static void product_done(struct made_program *product)
{
    for (size_t i = 0; i < product->run_count; i++)
        shell_command_done(&product->runs[i]);
    free(product->runs);
    free(product->name);
    words_done(&product->sources);
    words_done(&product->flags);
}

static void add_product(struct made_programs *made, const char *path, const struct words *sources,
                        const struct words *flags)
{
    struct made_program *product = find(made, path);
    if (!product) {
        product = APPEND(made->items, made->count);
        product->name = path_tidy(path);
    }
    add_each_once(&product->sources, sources);
    add_each_once(&product->flags, flags);
}

/* One command of the build. */
struct action {
    struct words sources, flags;
    const char *output;
    bool only_compiles;
};

/* The library that the Makefile itself made for "-lNAME", or NULL. */
static const struct made_program *find_library(const struct made_programs *made, const char *flag)
{
    char *pattern = xasprintf("lib%s.@(a|so)", flag + strlen("-l"));
    const struct made_program *found = NULL;
    for (size_t i = 0; i < made->count && !found; i++)
        found = matches(pattern, path_name(made->items[i].name)) ? &made->items[i] : NULL;
    free(pattern);
    return found;
}

static void read_word(const struct made_programs *made, const struct words *files, const char *word,
                      struct action *action)
{
    char *name = path_tidy(word);
    const struct made_program *input =
        matches("-l?*", word) ? find_library(made, word) : find(made, word);
    if (input) {
        add_each_once(&action->sources, &input->sources);
        add_each_once(&action->flags, &input->flags);
    } else if (handout_is_source(name) && words_has(words_list(files), name)) {
        add_once(&action->sources, name);
    } else if (matches("@(-[DUIl]?*|?(-)-std=*)", word) && strcmp(word, "-lineinfo") != 0) {
        add_once(&action->flags, word + (word[1] == '-'));
    }
    action->only_compiles |= matches("@(-c|-dc|--compile|--device-c)", word);
    free(name);
}

static struct action read_action(const struct made_programs *made, const struct words *files,
                                 const struct words *words)
{
    struct action action = {0};
    bool is_archive = words->count > 2 && matches("?(*-)ar", path_name(words->items[0]));
    action.output = is_archive ? words->items[2] : NULL;
    for (size_t i = is_archive ? 3 : 1; i < words->count; i++) {
        const char *word = words->items[i];
        bool has_next = i + 1 < words->count;
        if (has_next && strcmp(word, "-o") == 0) {
            action.output = words->items[++i];
        } else if (has_next && matches("@(-[DUIl]|?(-)-std)", word)) {
            char *joined = xasprintf("%s%s%s", word, word[2] ? "=" : "", words->items[++i]);
            read_word(made, files, joined, &action);
            free(joined);
        } else {
            read_word(made, files, word, &action);
        }
    }
    return action;
}

/* Without -o, each object is named after its source. */
static void add_objects(struct made_programs *made, const struct action *action)
{
    for (size_t i = 0; i < action->sources.count; i++) {
        struct words one = {0};
        const char *name = path_name(action->sources.items[i]);
        char *object = xasprintf("%.*s.o", (int)(strrchr(name, '.') - name), name);
        words_add(&one, action->sources.items[i]);
        add_product(made, object, &one, &action->flags);
        words_done(&one);
        free(object);
    }
}

static bool is_same_run(const struct shell_command *one, const struct shell_command *other)
{
    bool same = one->words.count == other->words.count &&
                strcmp(one->input ? one->input : "", other->input ? other->input : "") == 0;
    for (size_t i = 0; same && i < one->words.count; i++)
        same = strcmp(one->words.items[i], other->words.items[i]) == 0;
    return same;
}

/* True if the command starts one of the programs. One with a shell's variables is of no use. */
static bool read_run(struct made_programs *made, const struct shell_command *command)
{
    const char *const *word = words_list(&command->words);
    bool is_wrapped =
        matches("@(time|srun|nvprof|compute-sanitizer|cuda-memcheck)", path_name(*word));
    while (is_wrapped && *word && !find(made, *word))
        word++;
    struct made_program *program = *word ? find(made, *word) : NULL;
    if (!program)
        return false;
    struct shell_command run = {.input = xstrdup(command->input)};
    words_add_all(&run.words, word + 1);
    bool is_wanted = !run.input || !strpbrk(run.input, "$`");
    for (size_t i = 0; i < run.words.count; i++)
        is_wanted &= !strpbrk(run.words.items[i], "$`");
    for (size_t i = 0; i < program->run_count; i++)
        is_wanted &= !is_same_run(&run, &program->runs[i]);
    if (is_wanted)
        *APPEND(program->runs, program->run_count) = run;
    else
        shell_command_done(&run);
    return true;
}

static void read_command(struct made_programs *made, const struct words *files,
                         const struct shell_command *command)
{
    if (!command->words.count || read_run(made, command))
        return;
    struct action action = read_action(made, files, &command->words);
    if (action.sources.count && action.output)
        add_product(made, action.output, &action.sources, &action.flags);
    else if (action.only_compiles)
        add_objects(made, &action);
    else if (action.sources.count && strcmp(path_name(command->words.items[0]), "nvcc") == 0)
        add_product(made, "a.out", &action.sources, &action.flags);
    words_done(&action.sources);
    words_done(&action.flags);
}

/* A goal that the Makefile lacks prints no command. A NULL `goal` is the default one. */
static void read_goal(struct made_programs *made, const char *folder, const struct words *files,
                      const char *goal, const volatile sig_atomic_t *cancel)
{
    struct process_result result;
    process_run(&(struct process_request){.arguments = WORDS("make", "--dry-run", "--always-make",
                                                             "--keep-going", goal),
                                          .folder = folder,
                                          .limits = make_limits,
                                          .cancel = cancel},
                &result);
    for (const char *text = text_string(&result.output); *text;) {
        struct shell_command command = shell_line_next(&text);
        read_command(made, files, &command);
        shell_command_done(&command);
    }
    process_result_done(&result);
}

struct made_programs makefile_read(const char *folder, const struct words *files,
                                   const volatile sig_atomic_t *cancel)
{
    static const char *const goals[] = {NULL, "all", "run", "test", "check"};
    struct made_programs made = {0}, programs = {0};
    bool has_makefile = false;
    for (size_t i = 0; i < files->count; i++)
        has_makefile |= matches("@(GNUm|[Mm])akefile", files->items[i]);
    for (size_t i = 0; has_makefile && i < COUNT(goals); i++)
        read_goal(&made, folder, files, goals[i], cancel);
    for (size_t i = 0; i < made.count; i++) {
        if (matches("*.@(o|obj|a|so|d|ptx|cubin|fatbin)", made.items[i].name))
            product_done(&made.items[i]);
        else
            *APPEND(programs.items, programs.count) = made.items[i];
    }
    free(made.items);
    return programs;
}

void makefile_done(struct made_programs *programs)
{
    for (size_t i = 0; i < programs->count; i++)
        product_done(&programs->items[i]);
    free(programs->items);
    *programs = (struct made_programs){0};
}
