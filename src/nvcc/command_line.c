/* nvcc gives most options a short and a long name, and takes a value as "-x cu" or "-x=cu", and
 * after one letter also as "-Iinclude". Many values are lists with commas. */
#include "src/nvcc/command_line.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "checker/toolchain/commands.h"
#include "checker/toolchain/flags.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { RESPONSE_FILE_BYTES = 4 << 20, MOST_RESPONSE_FILES = 256 };

enum action {
    ACT_NOTHING, /* it changes nothing in a simulated program */
    ACT_IGNORE,  /* it would, so the user is told */
    ACT_FLAG,
    ACT_HOST_FLAG,
    ACT_OBJECTS,
    ACT_RELOCATABLE_OBJECTS,
    ACT_DEVICE_LINK,
    ACT_LIBRARY_FILE,
    ACT_PASS_ON,
    ACT_RUN,
    ACT_SHARED,
    ACT_OUTPUT,
    ACT_OUTPUT_FOLDER,
    ACT_HOST_COMPILER,
    ACT_LANGUAGE,
    ACT_INCLUDE,
    ACT_LIBRARY,
    ACT_LIBRARY_FOLDER,
    ACT_LINKER,
    ACT_VERBOSE,
    ACT_LIST_HEADERS,
    ACT_EMPTY_RULES,
    ACT_RULE_FILE,
    ACT_RULE_TARGET,
    ACT_RESPONSE_FILE,
};

enum value { VALUE_NONE, VALUE_ONE, VALUE_LIST };

static const struct option {
    const char *name, *long_name;
    enum value value;
    enum action action;
} options[] = {
    {"-c", "--compile", VALUE_NONE, ACT_OBJECTS},
    {"-dw", "--device-w", VALUE_NONE, ACT_OBJECTS},
    {"-dc", "--device-c", VALUE_NONE, ACT_RELOCATABLE_OBJECTS},
    {"-dlink", "--device-link", VALUE_NONE, ACT_DEVICE_LINK},
    {"-lib", "--lib", VALUE_NONE, ACT_LIBRARY_FILE},
    {"-link", "--link", VALUE_NONE, ACT_NOTHING},
    {"-run", "--run", VALUE_NONE, ACT_RUN},
    {"-shared", "--shared", VALUE_NONE, ACT_SHARED},
    {"-ptx", "--ptx", VALUE_NONE, ACT_PASS_ON},
    {"-cubin", "--cubin", VALUE_NONE, ACT_PASS_ON},
    {"-fatbin", "--fatbin", VALUE_NONE, ACT_PASS_ON},
    {"-E", "--preprocess", VALUE_NONE, ACT_PASS_ON},
    {"-M", "--generate-dependencies", VALUE_NONE, ACT_PASS_ON},
    {"-MM", "--generate-nonsystem-dependencies", VALUE_NONE, ACT_PASS_ON},
    {"-V", "--version", VALUE_NONE, ACT_PASS_ON},
    {"-dryrun", "--dryrun", VALUE_NONE, ACT_PASS_ON},
    {"-arch-ls", "--list-gpu-arch", VALUE_NONE, ACT_PASS_ON},
    {"-code-ls", "--list-gpu-code", VALUE_NONE, ACT_PASS_ON},
    {"-o", "--output-file", VALUE_ONE, ACT_OUTPUT},
    {"-odir", "--output-directory", VALUE_ONE, ACT_OUTPUT_FOLDER},
    {"-ccbin", "--compiler-bindir", VALUE_ONE, ACT_HOST_COMPILER},
    {"-x", "--x", VALUE_ONE, ACT_LANGUAGE},
    {"-I", "--include-path", VALUE_LIST, ACT_INCLUDE},
    {"-isystem", "--system-include", VALUE_LIST, ACT_INCLUDE},
    {"-l", "--library", VALUE_LIST, ACT_LIBRARY},
    {"-L", "--library-path", VALUE_LIST, ACT_LIBRARY_FOLDER},
    {"-Xlinker", "--linker-options", VALUE_LIST, ACT_LINKER},
    {"-Xcompiler", "--compiler-options", VALUE_LIST, ACT_HOST_FLAG},
    {"-v", "--verbose", VALUE_NONE, ACT_VERBOSE},
    {"-MD", "--generate-dependencies-with-compile", VALUE_NONE, ACT_LIST_HEADERS},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", VALUE_NONE, ACT_LIST_HEADERS},
    {"-MP", "--generate-dependency-targets", VALUE_NONE, ACT_EMPTY_RULES},
    {"-MF", "--dependency-output", VALUE_ONE, ACT_RULE_FILE},
    {"-MT", "--dependency-target-name", VALUE_ONE, ACT_RULE_TARGET},
    {"-optf", "--options-file", VALUE_LIST, ACT_RESPONSE_FILE},
    {"-D", "--define-macro", VALUE_LIST, ACT_FLAG},
    {"-U", "--undefine-macro", VALUE_LIST, ACT_FLAG},
    {"-std", "--std", VALUE_ONE, ACT_FLAG},
    {"-rdc", "--relocatable-device-code", VALUE_ONE, ACT_FLAG},
    {"-ftz", "--ftz", VALUE_ONE, ACT_FLAG},
    {"-fmad", "--fmad", VALUE_ONE, ACT_FLAG},
    {"-prec-div", "--prec-div", VALUE_ONE, ACT_FLAG},
    {"-prec-sqrt", "--prec-sqrt", VALUE_ONE, ACT_FLAG},
    {"-maxrregcount", "--maxrregcount", VALUE_ONE, ACT_FLAG},
    {"-default-stream", "--default-stream", VALUE_ONE, ACT_FLAG},
    {"-m", "--machine", VALUE_ONE, ACT_FLAG},
    {"-O", "--optimize", VALUE_ONE, ACT_NOTHING},
    {"-g", "--debug", VALUE_NONE, ACT_NOTHING},
    {"-G", "--device-debug", VALUE_NONE, ACT_NOTHING},
    {"-lineinfo", "--generate-line-info", VALUE_NONE, ACT_NOTHING},
    {"-arch", "--gpu-architecture", VALUE_ONE, ACT_NOTHING},
    {"-code", "--gpu-code", VALUE_ONE, ACT_NOTHING},
    {"-gencode", "--generate-code", VALUE_ONE, ACT_NOTHING},
    {"-cudart", "--cudart", VALUE_ONE, ACT_NOTHING},
    {"-cudadevrt", "--cudadevrt", VALUE_ONE, ACT_NOTHING},
    {"-t", "--threads", VALUE_ONE, ACT_NOTHING},
    {"-w", "--disable-warnings", VALUE_NONE, ACT_NOTHING},
    {"-diag-suppress", "--diag-suppress", VALUE_ONE, ACT_NOTHING},
    {"-dlto", "--dlink-time-opt", VALUE_NONE, ACT_NOTHING},
    {"-src-in-ptx", "--source-in-ptx", VALUE_NONE, ACT_NOTHING},
    {"-Xfatbin", "--fatbin-options", VALUE_ONE, ACT_NOTHING},
    {"-keep-dir", "--keep-dir", VALUE_ONE, ACT_NOTHING},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", VALUE_NONE,
     ACT_NOTHING},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", VALUE_NONE, ACT_NOTHING},
    {"-Wno-deprecated-declarations", "--Wno-deprecated-declarations", VALUE_NONE, ACT_NOTHING},
    {"-keep", "--keep", VALUE_NONE, ACT_IGNORE},
    {"-Werror", "--Werror", VALUE_ONE, ACT_IGNORE},
    {"-Xptxas", "--ptxas-options", VALUE_ONE, ACT_IGNORE},
    {"-Xnvlink", "--nvlink-options", VALUE_ONE, ACT_IGNORE},
    {"-Xcudafe", "--cudafe-options", VALUE_ONE, ACT_IGNORE},
    {"-res-usage", "--resource-usage", VALUE_NONE, ACT_IGNORE},
    {"-pg", "--profile", VALUE_NONE, ACT_IGNORE},
};

struct parser {
    struct command_line *line;
    struct words words; /* the words of a response file are put in where it is named */
    size_t next;
    unsigned response_files;
};

static void refuse(struct parser *parser, const char *key, const char *word)
{
    if (!parser->line->error)
        parser->line->error = message(key, "option", word, NULL);
}

/* A comma between double quotes, or after a backslash, belongs to the item. */
static struct words split_list(const char *list)
{
    struct words items = {0};
    struct text item = {0};
    bool is_quoted = false;
    for (const char *at = list; *at; at++) {
        is_quoted ^= *at == '"';
        if (at[0] == '\\' && at[1] == ',')
            text_add_char(&item, *++at);
        else if (*at != ',' || is_quoted)
            text_add_char(&item, *at);
        else if (item.length)
            words_take(&items, text_take(&item));
    }
    if (item.length)
        words_take(&items, text_take(&item));
    return items;
}

static void read_response_file(struct parser *parser, const char *path)
{
    errno = ELOOP;
    char *text = parser->response_files++ < MOST_RESPONSE_FILES
                     ? file_read(path, RESPONSE_FILE_BYTES, NULL)
                     : NULL;
    if (!text) {
        if (!parser->line->error)
            parser->line->error =
                message("compile.unreadable", "path", path, "reason", strerror(errno), NULL);
        return;
    }
    for (char *at = text; *at; at++)
        *at = isspace((unsigned char)*at) ? ' ' : *at;
    struct words words = commands_words(text);
    words_add_all(&words, words_list(&parser->words) + parser->next);
    words_done(&parser->words);
    parser->words = words;
    parser->next = 0;
    free(text);
}

/* False when it is none that the build knows. */
static bool add_flag(struct command_line *line, const char *flag)
{
    bool is_accepted = flags_accept(flag);
    if (is_accepted)
        words_add(&line->flags, flag);
    return is_accepted;
}

static void add_host_flags(struct command_line *line, const char *value)
{
    struct words flags = commands_words(value);
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        char *option = xasprintf("-Xcompiler=%s", flag);
        if (strncmp(flag, "-I", 2) == 0 && flag[2])
            words_add(&line->include_folders, flag + 2);
        else if (!add_flag(line, option))
            words_add(&line->ignored, option);
        free(option);
    }
    words_done(&flags);
}

static void set_text(char **member, const char *value)
{
    free(*member);
    *member = xstrdup(value);
}

static void set_goal(struct command_line *line, enum nvcc_goal goal)
{
    line->goal = goal > line->goal ? goal : line->goal;
}

/* `spelled` is the option with this one value, in the form that flags.h takes. */
static void act(struct parser *parser, enum action action, const char *value, const char *spelled)
{
    struct command_line *line = parser->line;
    switch (action) {
    case ACT_NOTHING:
        break;
    case ACT_IGNORE:
        words_add(&line->ignored, spelled);
        break;
    case ACT_FLAG:
        if (!add_flag(line, spelled))
            refuse(parser, "as-nvcc.unknown-option", spelled);
        break;
    case ACT_HOST_FLAG:
        add_host_flags(line, value);
        break;
    case ACT_RELOCATABLE_OBJECTS:
        words_add(&line->flags, "-rdc=true");
        set_goal(line, GOAL_OBJECTS);
        break;
    case ACT_OBJECTS:
        set_goal(line, GOAL_OBJECTS);
        break;
    case ACT_DEVICE_LINK:
        set_goal(line, GOAL_DEVICE_LINK);
        break;
    case ACT_LIBRARY_FILE:
        set_goal(line, GOAL_LIBRARY);
        break;
    case ACT_PASS_ON:
        set_goal(line, GOAL_NO_CODE_TO_RUN);
        break;
    case ACT_RUN:
        line->runs_program = true;
        break;
    case ACT_SHARED:
        line->is_shared = true;
        break;
    case ACT_OUTPUT:
        set_text(&line->output, value);
        break;
    case ACT_OUTPUT_FOLDER:
        set_text(&line->output_folder, value);
        break;
    case ACT_HOST_COMPILER:
        set_text(&line->host_compiler, value);
        break;
    case ACT_LANGUAGE:
        line->is_all_cuda = add_flag(line, spelled);
        if (!line->is_all_cuda)
            refuse(parser, "as-nvcc.unknown-option", spelled);
        break;
    case ACT_INCLUDE:
        words_add(&line->include_folders, value);
        break;
    case ACT_LIBRARY:
        if (!flags_name_cuda_library(spelled))
            words_add(&line->inputs, spelled);
        break;
    case ACT_LIBRARY_FOLDER:
        words_add(&line->inputs, spelled);
        break;
    case ACT_LINKER:
        words_take(&line->inputs, xasprintf("-Wl,%s", value));
        for (char *at = line->inputs.items[line->inputs.count - 1]; (at = strchr(at, ' '));)
            *at = ',';
        break;
    case ACT_VERBOSE:
        line->is_verbose = true;
        break;
    case ACT_LIST_HEADERS:
        line->lists_headers = true;
        break;
    case ACT_EMPTY_RULES:
        line->adds_empty_rules = true;
        break;
    case ACT_RULE_FILE:
        set_text(&line->rule_file, value);
        break;
    case ACT_RULE_TARGET:
        set_text(&line->rule_target, value);
        break;
    case ACT_RESPONSE_FILE:
        read_response_file(parser, value);
        break;
    }
}

/* The rest of `word` after the name, or NULL when it does not start so. */
static const char *after(const char *word, const char *name)
{
    return strncmp(word, name, strlen(name)) == 0 ? word + strlen(name) : NULL;
}

/* `value` gets what is attached to the name, or NULL. */
static const struct option *find_option(const char *word, const char **value)
{
    for (const struct option *option = options; option < options + COUNT(options); option++) {
        const char *rest = after(word, word[1] == '-' ? option->long_name : option->name);
        if (rest && (!*rest || (*rest == '=' && option->value != VALUE_NONE))) {
            *value = *rest ? rest + 1 : NULL;
            return option;
        }
    }
    for (const struct option *option = options; option < options + COUNT(options); option++) {
        *value = after(word, option->name);
        if (*value && strchr("IlLDUO", option->name[1]) && !option->name[2])
            return option;
    }
    return NULL;
}

static void read_option(struct parser *parser, const char *word)
{
    const char *value = NULL;
    const struct option *option = find_option(word, &value);
    if (!option) {
        if (after(word, "-Wl,"))
            words_add(&parser->line->inputs, word);
        else if (!add_flag(parser->line, word))
            refuse(parser, "as-nvcc.unknown-option", word);
        return;
    }
    if (option->value == VALUE_NONE) {
        act(parser, option->action, "", option->name);
        return;
    }
    if (!value && parser->next < parser->words.count)
        value = parser->words.items[parser->next++];
    if (!value) {
        refuse(parser, "as-nvcc.needs-value", word);
        return;
    }
    struct words values = {0};
    if (option->value == VALUE_LIST)
        values = split_list(value);
    else
        words_add(&values, value);
    bool is_joined = !option->name[2] && option->action != ACT_LANGUAGE;
    for (size_t i = 0; i < values.count; i++) {
        char *spelled = xasprintf("%s%s%s", option->name, is_joined ? "" : "=", values.items[i]);
        act(parser, option->action, values.items[i], spelled);
        free(spelled);
    }
    words_done(&values);
}

void command_line_read(struct command_line *line, const char *const *words)
{
    struct parser parser = {.line = line};
    *line = (struct command_line){0};
    words_add_all(&parser.words, words);
    while (parser.next < parser.words.count) {
        char *word = xstrdup(parser.words.items[parser.next++]);
        if (word[0] == '-')
            read_option(&parser, word);
        else if (word[0] == '@')
            read_response_file(&parser, word + 1);
        else
            words_add(&line->inputs, word);
        free(word);
    }
    if (line->is_shared && line->goal == GOAL_PROGRAM)
        refuse(&parser, "as-nvcc.no-shared-library", "-shared");
    words_done(&parser.words);
}

void command_line_done(struct command_line *line)
{
    words_done(&line->inputs);
    words_done(&line->include_folders);
    words_done(&line->flags);
    words_done(&line->ignored);
    free(line->output);
    free(line->output_folder);
    free(line->host_compiler);
    free(line->rule_file);
    free(line->rule_target);
    free(line->error);
}
