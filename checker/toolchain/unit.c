/* Turns the compiler's names for a unit's files back into real paths. */
#include "checker/toolchain/unit.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/toolchain/scratch.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum unit_language unit_language_of(const char *path)
{
    if (fnmatch("*.@(cpp|cc|cxx|C)", path, FNM_EXTMATCH) == 0)
        return UNIT_CPP;
    return path_has_suffix(path, ".c") ? UNIT_C : UNIT_CUDA;
}

bool unit_is_source_name(const char *path)
{
    return unit_language_of(path) != UNIT_CUDA || path_has_suffix(path, ".cu");
}

char *unit_real_path(const struct unit *unit, const char *name)
{
    if (unit->compiled_path && strcmp(name, unit->compiled_path) == 0)
        return xstrdup(unit->source_path);
    const char *link = strstr(name, SCRATCH_LINK);
    if (!link || !strchr(link, '/'))
        return NULL;
    /* The cleaned copies of headers have no number in their link. They come from folder 0. */
    size_t folder = strtoul(link + strlen(SCRATCH_LINK), NULL, 10);
    return folder < unit->folders.count
               ? path_join(unit->folders.items[folder], scratch_file_name(link))
               : NULL;
}

const char *unit_include_of(const struct unit *unit, const char *path)
{
    for (size_t i = 0; i < unit->includes.count; i++) {
        char *included = unit_real_path(unit, unit->includes.items[i]);
        bool is_same = included && file_is_same(included, path);
        free(included);
        if (is_same)
            return unit->includes.items[i];
    }
    return NULL;
}

void unit_done(struct unit *unit)
{
    free(unit->source_path);
    words_done(&unit->folders);
    free(unit->text);
    free(unit->path);
    free(unit->compiled_path);
    free(unit->ptx);
    free(unit->module_id);
    free(unit->log);
    free(unit->source_for_exits);
    words_done(&unit->includes);
    finding_list_done(&unit->findings);
    *unit = (struct unit){0};
}
