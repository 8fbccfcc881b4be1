/* Paths, mostly as text. */
#include "checker/base/files.h"

#include "checker/base/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_join(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    bool needs_slash = length && *name && folder[length - 1] != '/';
    return xasprintf("%s%s%s", folder, needs_slash ? "/" : "", name);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return xstrdup(".");
    return xstrndup(path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_absolute(const char *path)
{
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
    if (!here)
        return xstrdup(path);
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    char *absolute = path_join(here, strcmp(path, ".") == 0 ? "" : path);
    free(here);
    return absolute;
}

bool path_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(path + length - suffix_length, suffix) == 0;
}

bool path_ends_with(const char *path, const char *parts)
{
    if (!path_has_suffix(path, parts))
        return false;
    size_t before = strlen(path) - strlen(parts);
    return before == 0 || path[before - 1] == '/';
}

char *path_tidy(const char *path)
{
    char *tidy = xcalloc(strlen(path) + 2, 1);
    size_t length = 0;
    if (*path == '/')
        tidy[length++] = '/';
    size_t fixed = length; /* no ".." removes what lies before this */
    for (size_t size; *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        bool goes_up = size == 2 && strncmp(path, "..", size) == 0;
        if (goes_up && length > fixed) {
            for (length--; length > fixed && tidy[length - 1] != '/';)
                length--;
        } else if (size > 1 || (size == 1 && *path != '.')) {
            memcpy(tidy + length, path, size);
            length += size;
            tidy[length++] = '/';
            fixed = goes_up ? length : fixed;
        }
    }
    tidy[length > 1 ? length - 1 : length] = '\0';
    return tidy;
}

bool path_is_inside(const char *path, const char *folder)
{
    char *real = realpath(path, NULL), *top = realpath(folder, NULL);
    size_t length = top && top[1] ? strlen(top) : 0;
    bool inside = real && top && strncmp(real, top, length) == 0 && real[length] == '/';
    free(top);
    free(real);
    return inside;
}
