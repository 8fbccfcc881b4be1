/* A compiler's name becomes a real path through its unit, and the real path becomes a name. */
#include "checker/toolchain/program_files.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/text.h"
#include "checker/ptx/lexer.h"
#include "checker/source/location.h"
#include "checker/toolchain/scratch.h"

#include <stdlib.h>
#include <string.h>

/* Like LOCATION_OTHER_SOURCE it is named like a link, so that scratch_file_name takes it off. */
#define HEADER SCRATCH_LINK "header/"

void program_files_add(struct program_files *files, const char *path, const char *text)
{
    *APPEND(files->items, files->count) =
        (struct program_file){.path = xstrdup(path), .text = xstrdup(text)};
}

static char *find_compiled_path(const struct program_files *files, const char *path)
{
    const struct unit *end = files->units + files->unit_count;
    for (const struct unit *unit = files->units; unit < end; unit++) {
        if (strcmp(unit->source_path, path) == 0)
            return xstrdup(unit->compiled_path);
    }
    for (const struct unit *unit = files->units; unit < end; unit++) {
        const char *include = unit_include_of(unit, path);
        if (include)
            return xasprintf("%.*s%s", (int)(path_name(unit->compiled_path) - unit->compiled_path),
                             unit->compiled_path, include);
    }
    return NULL;
}

void program_files_locate(struct program_files *files, const struct unit *units, size_t count)
{
    files->units = units;
    files->unit_count = count;
    for (size_t i = 0; count && i < files->count; i++)
        files->items[i].compiled_path = find_compiled_path(files, files->items[i].path);
}

/* Links to folders are followed, but a file keeps its own name. */
static char *with_real_folder(const char *path)
{
    char *folder = path_folder(path);
    char *real = realpath(folder, NULL);
    char *result = path_join(real ? real : folder, path_name(path));
    free(real);
    free(folder);
    return result;
}

/* NULL for the file under test. */
static char *name_of_path(const struct program_files *files, const char *path)
{
    char *from = with_real_folder(files->items->path);
    char *to = with_real_folder(path);
    size_t common = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    struct text name = {0};
    for (const char *at = from + common; (at = strchr(at, '/')); at++)
        text_add(&name, "../");
    text_add(&name, to + common);
    if (strcmp(from, to) == 0)
        text_done(&name);
    free(from);
    free(to);
    return name.data;
}

/* The host's debug information gives absolute paths, which start with a unit's scratch folder. */
static const struct unit *unit_that_names(const struct program_files *files, const char *file)
{
    for (size_t i = 0; i < files->unit_count; i++) {
        const char *copy = files->units[i].compiled_path;
        if (strncmp(file, copy, (size_t)(path_name(copy) - copy)) == 0)
            return &files->units[i];
    }
    return NULL;
}

/* `unit` and `file` may be NULL. The result is NULL for the file under test. */
static char *name_of(const struct program_files *files, const struct unit *unit, const char *file)
{
    const char *under_test = files->count ? files->items->compiled_path : NULL;
    if (!file)
        return unit ? name_of_path(files, unit->source_path) : NULL;
    if (under_test && strcmp(file, under_test) == 0)
        return NULL;
    unit = unit ? unit : unit_that_names(files, file);
    char *path = unit && files->count > 1 ? unit_real_path(unit, file) : NULL;
    char *name = path ? name_of_path(files, path) : xstrdup(scratch_file_name(file));
    free(path);
    return name;
}

char *program_files_name(const struct program_files *files, const char *file)
{
    return name_of(files, NULL, file);
}

/* The file of a host line, or else the file under test. */
static char *name_of_line(const struct program_files *files, unsigned line)
{
    size_t index = host_line_file(line);
    return index < files->count ? name_of_path(files, files->items[index].path) : NULL;
}

struct renaming {
    const struct program_files *files;
    const char *file; /* of the finding */
};

/* Such as "12 (main.cu)" for a line in another file than the finding's, and else NULL. */
static char *spell_line(const struct renaming *renaming, unsigned line)
{
    char *file = name_of_line(renaming->files, line);
    bool is_same =
        file && renaming->file ? strcmp(file, renaming->file) == 0 : file == renaming->file;
    char *text = is_same ? NULL
                         : xasprintf("%u (%s)", host_line_number(line),
                                     file ? file : path_name(renaming->files->items->path));
    free(file);
    return text;
}

static char *rewrite_line(void *renaming, unsigned *line)
{
    char *text = host_line_has_file(*line) ? spell_line(renaming, *line) : NULL;
    *line = host_line_number(*line);
    return text;
}

/* A finding's other line must be in its own file, so one elsewhere stays only in its words. */
static void take_files_from_lines(const struct program_files *files, struct finding *finding)
{
    bool is_on_host = host_line_has_file(finding->line);
    if (is_on_host) {
        free(finding->file);
        finding->file = name_of_line(files, finding->line);
    }
    struct renaming renaming = {files, finding->file};
    facts_rewrite_lines(finding->facts, rewrite_line, &renaming);
    facts_rewrite_lines(finding->evidence, rewrite_line, &renaming);
    bool knows_other =
        finding->other_line && (is_on_host || host_line_has_file(finding->other_line));
    char *other = knows_other ? spell_line(&renaming, finding->other_line) : NULL;
    if (other)
        facts_add_text(finding->facts, FACT_OTHER_LINE_ELSEWHERE, other);
    finding->line = host_line_number(finding->line);
    finding->other_line = other ? 0 : host_line_number(finding->other_line);
    free(other);
}

void program_files_rename(const struct program_files *files, const struct unit *unit,
                          struct finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        char *name = name_of(files, unit, finding->file);
        free(finding->file);
        finding->file = name;
        if (files->count > 1)
            take_files_from_lines(files, finding);
    }
}

void program_files_rename_costs(const struct program_files *files, struct launch_list *launches)
{
    for (size_t i = 0; i < launches->count; i++) {
        struct other_lines *lines = &launches->items[i].other_lines, renamed = {0};
        for (size_t j = 0; j < lines->count; j++) {
            const struct other_line *line = &lines->items[j];
            char *name = name_of(files, NULL, line->file);
            if (name)
                other_lines_add(&renamed, name, line->line, &line->costs);
            free(name);
        }
        other_lines_done(lines);
        *lines = renamed;
    }
}

static void add_quoted_name(struct text *ptx, const struct program_files *files, const char *path)
{
    char *name = name_of_path(files, path);
    const char *start = HEADER;
    for (size_t i = 1; i < files->count; i++)
        start = file_is_same(path, files->items[i].path) ? LOCATION_OTHER_SOURCE : start;
    text_add(ptx, name ? start : files->items->compiled_path);
    for (const char *at = name; at && *at; at++)
        text_addf(ptx, scratch_is_plain(*at) || *at == '/' ? "%c" : "\\%03o", (unsigned char)*at);
    free(name);
}

/* file = ".file" NUMBER STRING, where the string has the escapes of C */
char *program_files_rename_in_ptx(const struct program_files *files, const struct unit *unit)
{
    struct text ptx = {0};
    const char *rest = unit->ptx;
    for (const char *at = rest; files->count > 1 && (at = strstr(at, "\t.file\t"));) {
        at += strcspn(at, "\"\n");
        if (*at != '"')
            continue;
        size_t length = 0;
        char *file = lexer_read_string(++at, &length);
        char *path = unit_real_path(unit, file);
        if (path) {
            text_add_bytes(&ptx, rest, (size_t)(at - rest));
            add_quoted_name(&ptx, files, path);
            rest = at + length;
        }
        at += length;
        free(path);
        free(file);
    }
    text_add(&ptx, rest);
    return text_take(&ptx);
}

void program_files_map(const struct program_files *files, struct source_map *map)
{
    for (size_t i = 0; files->count > 1 && i < files->count; i++) {
        const char *path = files->items[i].path;
        char *name = name_of_path(files, path);
        source_map_add(map, name ? name : path_name(path), path);
        free(name);
    }
}

void program_files_done(struct program_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].text);
        free(files->items[i].compiled_path);
    }
    free(files->items);
    *files = (struct program_files){0};
}
