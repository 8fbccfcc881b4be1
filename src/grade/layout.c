/* A folder that stands alone is either a wrapper or the only student; what it holds tells which. */
#include "src/grade/layout.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "src/grade/handout_names.h"
#include "src/grade/names.h"

#include <stdlib.h>
#include <string.h>

struct level {
    bool has_platform_names, has_answers;
    size_t folders; /* that hold answers */
    struct slice last_folder;
};

bool layout_counts(const struct input *input)
{
    bool is_unpacked = input->reason && strcmp(input->reason, "input.unpacked") == 0;
    return input->fate != FATE_SET_ASIDE || is_unpacked;
}

static struct level survey(const struct grading *grading, const char *prefix)
{
    struct level level = {.last_folder = {"", 0}};
    struct platform_name name;
    for (const struct input *input = grading->inputs;
         input < grading->inputs + grading->input_count; input++) {
        if (!layout_counts(input) || strncmp(input->path, prefix, strlen(prefix)) != 0)
            continue;
        const char *rest = input->path + strlen(prefix);
        size_t length = strcspn(rest, "/");
        level.has_platform_names = level.has_platform_names || name_parse(rest, 0, &name);
        if (!handout_names_may_be_main(grading->options, rest) || name_is_unsafe(rest))
            continue;
        if (!rest[length] || handout_names_has_path(grading->options, rest)) {
            level.has_answers = true;
        } else if (length != level.last_folder.length ||
                   strncmp(rest, level.last_folder.start, length) != 0) {
            level.folders++;
            level.last_folder = (struct slice){rest, length};
        }
    }
    return level;
}

/* As `tar czf lab3.tgz lab3` makes it, or as a platform calls it. */
static bool is_named_as_wrapper(const struct grading *grading, struct slice folder)
{
    const char *download = path_name(grading->options->path);
    char *name = xstrndup(folder.start, folder.length);
    bool named = strcasestr(name, "submissions") ||
                 (strncmp(download, name, folder.length) == 0 && download[folder.length] == '.');
    free(name);
    return named;
}

/* NULL when the students stand right behind `prefix`. */
static char *descend(const struct grading *grading, const char *prefix, const struct level *level)
{
    if (level->has_platform_names || level->folders != 1)
        return NULL;
    char *inner =
        xasprintf("%s%.*s/", prefix, (int)level->last_folder.length, level->last_folder.start);
    struct level below = survey(grading, inner);
    char *deeper = below.has_answers ? NULL : descend(grading, inner, &below);
    bool is_wrapper = below.has_platform_names || (below.folders > 1 && !below.has_answers) ||
                      (below.folders > 0 && is_named_as_wrapper(grading, level->last_folder));
    if (is_wrapper && !deeper)
        return inner;
    free(inner);
    return deeper;
}

char *layout_find_wrapper(const struct grading *grading)
{
    struct level top = survey(grading, "");
    char *wrapper = descend(grading, "", &top);
    return wrapper ? wrapper : xstrdup("");
}
