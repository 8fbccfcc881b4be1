/* Code is the user's unless its file lies in the toolkit or among the system's headers. A mistake
 * in that direction only names a line that the user did not write. The opposite mistake would hide
 * a fault, because races inside libraries are not reported. */
#include "checker/source/location.h"

#include "checker/base/files.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *resolved(const char *path, char buffer[PATH_MAX])
{
    return realpath(path, buffer) ? buffer : path;
}

/* The rest of `path` from the slash after `folder`, or NULL when it lies elsewhere. */
static const char *inside(const char *path, const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    return folder && strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length
                                                                               : NULL;
}

static bool matches(const char *path, const char *pattern)
{
    return fnmatch(pattern, path, FNM_EXTMATCH) == 0;
}

/* A host compiler from conda brings its own copy of the system's headers. */
static enum owner owner_of_installed(const char *file, const char *toolkit)
{
    static const char system[] = "@(/usr/include|/usr/lib|*/include/c++|*/lib/gcc|*/sysroot/usr)/*";
    static const char libraries[] = "*/@(thrust|cub|include/cuda|cccl)/*";
    char real_file[PATH_MAX];
    char real_toolkit[PATH_MAX];
    const char *real = resolved(file, real_file);
    const char *rest = inside(file, toolkit);
    if (!rest && toolkit)
        rest = inside(real, resolved(toolkit, real_toolkit));
    if (!rest && matches(real, system))
        rest = real;
    if (!rest)
        return OWNER_USER;
    return matches(rest, libraries) ? OWNER_CUDA_LIBRARY : OWNER_SYSTEM;
}

enum owner owner_of(const struct owners *owners, const char *file)
{
    const char *under_test = owners->under_test ? owners->under_test : "";
    const char *name = path_name(under_test);
    size_t folder_length = (size_t)(name - under_test);
    if (folder_length && strncmp(file, under_test, folder_length) == 0)
        file += folder_length;
    if (strcmp(file, name) == 0)
        return OWNER_UNDER_TEST;
    /* nvcc writes files of its own beside the file under test. */
    if (strstr(path_name(file), ".cudafe1."))
        return OWNER_SYSTEM;
    return file[0] == '/' ? owner_of_installed(file, owners->toolkit) : OWNER_USER;
}

bool location_is_in_source(const struct location *location)
{
    return location->owner == OWNER_UNDER_TEST ||
           (location->owner == OWNER_USER && strstr(location->file, LOCATION_OTHER_SOURCE));
}

const struct location *location_to_blame(const struct location *location)
{
    const struct location *users = NULL;
    for (; location; location = location->inlined_at) {
        if (location_is_in_source(location))
            return location;
        if (location->owner == OWNER_USER && !users)
            users = location;
    }
    return users;
}
