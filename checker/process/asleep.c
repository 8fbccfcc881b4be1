/* Reads the state of each thread from /proc. */
#include "checker/process/asleep.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The line begins "id (name) state", and the name may hold any character. */
static bool thread_is_asleep(const char *folder, const char *thread)
{
    char line[256] = "";
    char *path = xasprintf("%s/%s/stat", folder, thread);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return false;
    const char *name_end = fread(line, 1, sizeof line - 1, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") S", 3) == 0;
}

bool asleep_now(pid_t process)
{
    char *folder = xasprintf("/proc/%d/task", process);
    char **threads = folder_list(folder);
    bool is_asleep = threads && *threads;
    for (char **thread = threads; is_asleep && *thread; thread++)
        is_asleep = thread_is_asleep(folder, *thread);
    folder_list_free(threads);
    free(folder);
    return is_asleep;
}
