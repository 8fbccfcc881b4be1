/* The judge runs outside the sandbox. So a link that the program leaves in place of an output could
 * make it read the expected file, or quote a secret in the feedback. The program has ended before
 * anything is read, so a file cannot change between our look at it and our reading it. */
#include "checker/judge/case_folder.h"

#include "checker/base/files.h"
#include "checker/toolchain/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool make_parent(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    char *parent = path_folder(path);
    bool made = folder_make(parent);
    free(parent);
    free(path);
    return made;
}

bool case_folder_fill(const struct test_case *test, const char *folder)
{
    bool filled = true;
    for (size_t i = 0; filled && i < test->files.count; i++) {
        const struct case_file *file = &test->files.items[i];
        size_t length = 0;
        char *bytes = file_read(file->path, MOST_FILE_BYTES, &length);
        filled = bytes && make_parent(folder, file->name) &&
                 scratch_write(folder, file->name, bytes, length);
        free(bytes);
    }
    for (size_t i = 0; filled && i < test->expected_files.count; i++)
        filled = make_parent(folder, test->expected_files.items[i].name);
    return filled;
}

static enum output_state state_of_errno(void)
{
    if (errno == ENOENT)
        return OUTPUT_MISSING;
    return errno == EACCES ? OUTPUT_NOT_PLAIN : OUTPUT_TROUBLE;
}

/* Looks at each folder on the way from `name`, which is the end of `path`, and then at the file. */
static enum output_state inspect(const char *path, char *name, size_t limit)
{
    struct stat status;
    for (char *slash = name; (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        int failed = lstat(path, &status);
        *slash = '/';
        if (failed)
            return state_of_errno();
        if (!S_ISDIR(status.st_mode))
            return OUTPUT_NOT_PLAIN;
    }
    if (lstat(path, &status) != 0)
        return state_of_errno();
    if (!S_ISREG(status.st_mode) || status.st_nlink > 1)
        return OUTPUT_NOT_PLAIN;
    return (uint64_t)status.st_size > limit ? OUTPUT_TOO_LARGE : OUTPUT_READ;
}

enum output_state case_folder_read(const char *folder, const char *name, size_t limit, char **bytes,
                                   size_t *length)
{
    char *path = path_join(folder, name);
    enum output_state state = inspect(path, path + strlen(path) - strlen(name), limit);
    *bytes = state == OUTPUT_READ ? file_read(path, limit, length) : NULL;
    if (state == OUTPUT_READ && !*bytes)
        state = state_of_errno();
    free(path);
    return state;
}
