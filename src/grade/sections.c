/* monday/ana/histogram.cu may be the work of the student "ana", or of the student "monday" in a
 * subfolder. One path cannot tell, so the folders of a level are looked at together: a student
 * answers each lesson once, while a section answers it once for each of its students. */
#include "src/grade/sections.h"

#include "checker/base/alloc.h"
#include "checker/base/table.h"
#include "src/grade/handout_names.h"
#include "src/grade/layout.h"
#include "src/grade/names.h"

#include <stdlib.h>
#include <string.h>

/* The inputs are sorted by path, so those in one folder follow each other. */
struct folder {
    const struct input *first, *end;
    struct slice name;
    size_t path_length; /* with the "/" at its end */
};

/* What a folder holds. */
struct contents {
    size_t platform_students;
    bool has_own_answer; /* directly, or in a subfolder such as src */
    size_t subfolders;   /* the others that hold answers */
    bool repeats_a_lesson;
};

/* The folders of one level that hold answers, and the evidence that they are sections. */
struct level {
    size_t folders, with_own_answer, repeating_a_lesson;
    size_t subfolders, repeated_names;
    struct table names;
    bool has_download; /* a folder with several students under a platform's names */
};

/* Steps to the next folder in `parent`. Start with a `child` of zeros. */
static bool next_folder(const struct folder *parent, struct folder *child)
{
    const struct input *input = child->end ? child->end : parent->first;
    while (input < parent->end && !strchr(input->path + parent->path_length, '/'))
        input++;
    if (input == parent->end)
        return false;
    const char *name = input->path + parent->path_length;
    size_t length = strcspn(name, "/");
    *child = (struct folder){input, input + 1, {name, length}, parent->path_length + length + 1};
    while (child->end < parent->end &&
           strncmp(child->end->path, input->path, child->path_length) == 0)
        child->end++;
    return true;
}

/* monday.zip often holds nothing but the folder monday. */
static struct folder inside(const struct folder *folder)
{
    struct folder inner = {0};
    while (next_folder(folder, &inner)) {
        if (inner.name.length < folder->name.length &&
            folder->name.start[inner.name.length] == '.' &&
            strncmp(inner.name.start, folder->name.start, inner.name.length) == 0)
            return inner;
    }
    return *folder;
}

static bool is_answer(const struct grade_options *options, const struct input *input)
{
    return layout_counts(input) && handout_names_may_be_main(options, input->path) &&
           !name_is_unsafe(input->path);
}

static void read_files(const struct grade_options *options, const struct folder *folder,
                       struct contents *contents)
{
    struct table students = {0};
    for (const struct input *input = folder->first; input < folder->end; input++) {
        const char *rest = input->path + folder->path_length;
        struct platform_name name;
        if (layout_counts(input) && name_parse(rest, 0, &name))
            contents->platform_students +=
                !(*table_slot(&students, table_key_of(name.key.start, name.key.length, 0)))++;
        contents->has_own_answer |= is_answer(options, input) &&
                                    (!strchr(rest, '/') || handout_names_has_path(options, rest));
    }
    table_done(&students);
}

/* Counts the subfolders' names in `level`, unless that is NULL. */
static struct contents read_contents(const struct grade_options *options,
                                     const struct folder *folder, struct level *level)
{
    struct contents contents = {0};
    struct table answered = {0}; /* from a lesson to the number of its last subfolder, from 1 */
    read_files(options, folder, &contents);
    for (struct folder sub = {0}; next_folder(folder, &sub);) {
        bool has_answer = false;
        for (const struct input *input = sub.first; input < sub.end; input++) {
            if (!is_answer(options, input))
                continue;
            has_answer = true;
            const struct lesson *lesson = handout_names_lesson(options->course, input->path);
            if (!lesson && !options->any_name)
                continue;
            const char *id = (options->any_name ? options->lessons[0] : lesson)->id;
            uint64_t *last = table_slot(&answered, table_key_of(id, strlen(id), 0));
            contents.repeats_a_lesson |= *last && *last != contents.subfolders + 1;
            *last = contents.subfolders + 1;
        }
        if (!has_answer)
            continue;
        contents.subfolders++;
        contents.has_own_answer |= name_is_project_folder(sub.name);
        if (level &&
            (*table_slot(&level->names, table_key_of(sub.name.start, sub.name.length, 0)))++)
            level->repeated_names++;
    }
    table_done(&answered);
    return contents;
}

static struct level read_level(const struct grade_options *options, const struct folder *parent)
{
    struct level level = {0};
    for (struct folder child = {0}; next_folder(parent, &child);) {
        struct folder inner = inside(&child);
        struct contents contents = read_contents(options, &inner, &level);
        level.has_download |= contents.platform_students > 1;
        level.folders += contents.has_own_answer || contents.subfolders;
        level.with_own_answer += contents.has_own_answer;
        level.repeating_a_lesson += contents.repeats_a_lesson;
        level.subfolders += contents.subfolders;
    }
    table_done(&level.names);
    return level;
}

/* Students who started from one handout have subfolders of the same names. Sections do not. */
static bool is_level_of_sections(const struct level *level)
{
    return level->folders > 1 && !level->with_own_answer &&
           level->repeating_a_lesson * 2 >= level->folders &&
           level->repeated_names * 3 < level->subfolders;
}

static void find_in(const struct grade_options *options, const struct folder *parent,
                    struct words *paths)
{
    struct level level = read_level(options, parent);
    for (struct folder child = {0}; next_folder(parent, &child);) {
        struct platform_name name;
        if (name_parse(child.name.start, 0, &name))
            continue;
        struct folder inner = inside(&child);
        struct contents contents = read_contents(options, &inner, NULL);
        bool is_section = contents.platform_students
                              ? level.has_download || name_is_section(child.name)
                              : contents.subfolders && name_is_section(child.name);
        if (!is_section && !is_level_of_sections(&level))
            continue;
        words_take(paths, xstrndup(child.first->path, child.path_length));
        words_take(paths, xstrndup(inner.first->path, inner.path_length));
        find_in(options, &inner, paths);
    }
}

void sections_find(const struct grading *grading, const char *wrapper, struct words *paths)
{
    struct folder top = {.name = {"", 0}, .path_length = strlen(wrapper)};
    for (size_t i = 0; i < grading->input_count; i++) {
        if (strncmp(grading->inputs[i].path, wrapper, top.path_length) != 0)
            continue;
        top.first = top.first ? top.first : &grading->inputs[i];
        top.end = &grading->inputs[i + 1];
    }
    if (top.first)
        find_in(grading->options, &top, paths);
}
