/* The cache of compiled results. Anything in it may be damaged or vanish; that is only a miss. */
#include "checker/toolchain/cache.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/places.h"
#include "checker/base/table.h"
#include "checker/base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE_FOLDER "builds-1"
#define SUM_FILE "sum"

enum { CACHE_LIMIT = 256 << 20, IN_USE_SECONDS = 15 * 60, DISK_BLOCK = 512 };

static const char *const entry_files[] = {SCRATCH_RESULT, CACHE_PTX, CACHE_ORIGIN, CACHE_MODULE_ID,
                                          CACHE_INCLUDES, CACHE_LOG, CACHE_EXITS};

/* Where an included file really is. NULL for one that the key already covers. */
static char *resolve(const struct cache_key *key, const char *name)
{
    if (name[0] == '/') {
        size_t fixed = key->fixed_folder ? strlen(key->fixed_folder) : 0;
        bool is_fixed = fixed && strncmp(name, key->fixed_folder, fixed) == 0 && name[fixed] == '/';
        return is_fixed ? NULL : xstrdup(name);
    }
    if (strncmp(name, SCRATCH_LINK, strlen(SCRATCH_LINK)) != 0)
        return NULL;
    char *rest = NULL;
    unsigned long wanted = strtoul(name + strlen(SCRATCH_LINK), &rest, 10);
    for (unsigned long i = 0; *rest == '/' && key->folders && key->folders[i]; i++) {
        if (i == wanted)
            return xasprintf("%s%s", key->folders[i], rest);
    }
    return NULL;
}

static bool changed_since(const char *path, const struct timespec *time)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    return status.st_ctim.tv_sec != time->tv_sec ? status.st_ctim.tv_sec > time->tv_sec
                                                 : status.st_ctim.tv_nsec >= time->tv_nsec;
}

/* `includes` has a name on each line. `scratch` is given when storing: a file saved during the
 * compile may differ from what was compiled, so the entry then gets a name that nobody asks for. */
static char *entry_path(const char *cache, const struct cache_key *key, const char *includes,
                        const struct scratch *scratch)
{
    struct hash hash = key->hash;
    hash_add(&hash, includes);
    while (*includes) {
        size_t length = strcspn(includes, "\n");
        char *name = xstrndup(includes, length);
        char *path = resolve(key, name);
        includes += length + (includes[length] == '\n');
        char *bytes = path ? scratch_read("", path, &length) : NULL;
        if (bytes)
            hash_add_bytes(&hash, bytes, length);
        if (path && scratch && changed_since(path, &scratch->made))
            hash_add(&hash, scratch->root);
        free(bytes);
        free(path);
        free(name);
    }
    return path_join(cache, hash_name(&hash).hex);
}

/* The sum only has to notice damage, so it need not be a slow, secure hash. This also copies the
 * files to `copy`, unless that is NULL. Only the first has to exist. */
static bool sum_files(const char *folder, const char *copy, struct hash_name *sum)
{
    uint64_t hash = 0;
    bool copied = true;
    for (size_t i = 0; i < COUNT(entry_files); i++) {
        size_t length = 0;
        char *bytes = scratch_read(folder, entry_files[i], &length);
        hash = table_key_of(bytes ? bytes : "", length, hash);
        if (copy && copied)
            copied = bytes ? scratch_write(copy, entry_files[i], bytes, length) : i > 0;
        free(bytes);
    }
    snprintf(sum->hex, sizeof sum->hex, "%016llx", (unsigned long long)hash);
    return copied;
}

static bool is_whole(const char *entry)
{
    struct hash_name sum;
    char *result = path_join(entry, SCRATCH_RESULT);
    char *stored = scratch_read(entry, SUM_FILE, NULL);
    struct stat status;
    bool whole = stored && stat(result, &status) == 0 && (status.st_mode & S_IXUSR) &&
                 sum_files(entry, NULL, &sum) && strcmp(stored, sum.hex) == 0;
    free(stored);
    free(result);
    return whole;
}

static char *list_path(const char *cache, const struct cache_key *key)
{
    return xasprintf("%s/%s.includes", cache, hash_name(&key->hash).hex);
}

char *cache_find(const struct cache_key *key)
{
    char *cache = place_of_cache(CACHE_FOLDER);
    char *list = list_path(cache, key);
    char *includes = scratch_read("", list, NULL);
    char *entry = entry_path(cache, key, includes ? includes : "", NULL);
    if (utimensat(AT_FDCWD, entry, NULL, 0) == 0 && is_whole(entry)) {
        utimensat(AT_FDCWD, list, NULL, 0);
    } else {
        free(entry);
        entry = NULL;
    }
    free(includes);
    free(list);
    free(cache);
    return entry;
}

/* The next name in a rule for make, without its escapes. False at the end. */
static bool next_name(const char **rule, struct text *name)
{
    const char *at = *rule;
    while (*at == ' ' || *at == '\n' || (at[0] == '\\' && at[1] == '\n'))
        at++;
    for (; *at && *at != ' ' && *at != '\n'; at++) {
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$'))
            at++;
        text_add_char(name, *at);
    }
    *rule = at;
    return name->length > 0;
}

/* Without a key, the names that lead through a link are wanted. */
static void add_includes(struct text *includes, const struct cache_key *key,
                         const struct scratch *scratch, const char *rule)
{
    for (struct text name = {0}; next_name(&rule, &name); text_done(&name)) {
        char *path = key ? resolve(key, name.data) : NULL;
        bool is_wanted =
            key ? path != NULL : strncmp(name.data, SCRATCH_LINK, strlen(SCRATCH_LINK)) == 0;
        bool is_scratch = strncmp(name.data, scratch->root, strlen(scratch->root)) == 0;
        text_add_char(&name, '\n');
        char *whole_line = xasprintf("\n%s", name.data);
        if (is_wanted && !is_scratch && !strstr(text_string(includes), whole_line))
            text_add(includes, includes->length ? name.data : whole_line);
        free(whole_line);
        free(path);
    }
}

static char *list_includes(const struct cache_key *key, const struct scratch *scratch)
{
    struct text includes = {0};
    char **names = folder_list(scratch->folder);
    for (char **name = names; name && *name; name++) {
        char *rule =
            path_has_suffix(*name, ".d") ? scratch_read(scratch->folder, *name, NULL) : NULL;
        if (rule)
            add_includes(&includes, key, scratch, rule);
        free(rule);
    }
    folder_list_free(names);
    return text_take(&includes);
}

char *cache_list_linked_includes(const struct scratch *scratch)
{
    return list_includes(NULL, scratch);
}

static bool fill_entry(const char *folder, const struct scratch *scratch)
{
    struct hash_name sum;
    char *result = path_join(folder, SCRATCH_RESULT);
    bool filled = sum_files(scratch->folder, folder, &sum) && chmod(result, 0700) == 0 &&
                  scratch_write(folder, SUM_FILE, sum.hex, strlen(sum.hex));
    free(result);
    return filled;
}

/* Where another process was quicker, its entry is as good as ours. */
static bool place_entry(const char *fresh, const char *entry)
{
    if (rename(fresh, entry) == 0 || is_whole(entry))
        return true;
    folder_remove(entry);
    return rename(fresh, entry) == 0 || is_whole(entry);
}

char *cache_store(const struct cache_key *key, const struct scratch *scratch)
{
    char *cache = place_of_cache(CACHE_FOLDER);
    char *includes = list_includes(key, scratch);
    char *entry = entry_path(cache, key, includes, scratch);
    char *fresh = folder_make_temporary_in(cache);
    bool stored = fresh && fill_entry(fresh, scratch) && place_entry(fresh, entry);
    int reason = errno;
    if (fresh)
        folder_remove(fresh);
    if (stored && *includes) {
        char *list = list_path(cache, key);
        file_write(list, includes, strlen(includes));
        free(list);
    }
    /* Names are hexadecimal, so one store in sixteen looks at the size. */
    if (*path_name(entry) == '0')
        cache_trim(CACHE_LIMIT);
    if (!stored) {
        free(entry);
        entry = NULL;
    }
    free(fresh);
    free(includes);
    free(cache);
    errno = reason;
    return entry;
}

struct item {
    char *path;
    time_t used;
    uint64_t size;
};

static struct item measure(char *path)
{
    struct stat status = {0};
    lstat(path, &status);
    struct item item = {path, status.st_mtime, (uint64_t)status.st_blocks * DISK_BLOCK};
    char **names = folder_list(path);
    for (char **name = names; name && *name; name++) {
        char *file = path_join(path, *name);
        if (lstat(file, &status) == 0)
            item.size += (uint64_t)status.st_blocks * DISK_BLOCK;
        free(file);
    }
    folder_list_free(names);
    return item;
}

static int compare_newest_first(const void *left, const void *right)
{
    const struct item *a = left;
    const struct item *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

void cache_trim(uint64_t limit)
{
    char *cache = place_of_cache(CACHE_FOLDER);
    char **names = folder_list(cache);
    struct item *items = NULL;
    size_t count = 0;
    for (char **name = names; name && *name; name++)
        *APPEND(items, count) = measure(path_join(cache, *name));
    if (items)
        qsort(items, count, sizeof(*items), compare_newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += items[i].size;
        if (total > limit && items[i].used < time(NULL) - IN_USE_SECONDS)
            folder_remove(items[i].path);
        free(items[i].path);
    }
    free(items);
    folder_list_free(names);
    free(cache);
}
