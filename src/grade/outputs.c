/* The ledger has the hash of each file as cutor wrote it, which tells an edit from our own work. */
#include "src/grade/outputs.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "src/grade/store.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void list_folder(struct words *found, const char *out, const char *folder,
                        const char *pattern)
{
    char *path = path_join(out, folder);
    char **names = folder_list(path);
    for (char **name = names; name && *name; name++) {
        if (fnmatch(pattern, *name, FNM_EXTMATCH | FNM_PERIOD) == 0)
            words_take(found, path_join(folder, *name));
    }
    folder_list_free(names);
    free(path);
}

/* The files that cutor could have written, to judge by their names. */
static struct words list_outputs(const char *out)
{
    struct words found = {0};
    list_folder(&found, out, "",
                "@(grades.csv|grades.json|summary.txt|index.html|feedback.zip|gradebook?(.*))");
    list_folder(&found, out, "feedback", "*");
    list_folder(&found, out, "pages", "*");
    list_folder(&found, out, "similar", "*");
    return found;
}

static bool is_same_file(const char *left, const char *right)
{
    struct stat a, b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

char *outputs_check(const struct grade_options *options)
{
    /* Listed first: another shard makes the work folder before it writes any of these. */
    struct words names = list_outputs(options->out);
    char *work = path_join(options->out, STORE_FOLDER);
    char *error = NULL;
    for (size_t i = 0; !error && i < names.count; i++) {
        char *path = path_join(options->out, names.items[i]);
        if (options->gradebook && is_same_file(path, options->gradebook))
            error = message("outputs.is-input", "path", options->gradebook, NULL);
        else if (!folder_exists(work))
            error = message("outputs.foreign", "path", path, NULL);
        free(path);
    }
    free(work);
    words_done(&names);
    return error;
}

char *outputs_open(struct outputs *outputs, const struct grading *grading)
{
    *outputs = (struct outputs){.folder = grading->options->out};
    return ledger_open(&outputs->ledger, grading);
}

void outputs_done(struct outputs *outputs)
{
    ledger_done(&outputs->ledger);
    notices_done(&outputs->notices);
    table_done(&outputs->current);
    free(outputs->backup);
}

static uint64_t key_of(const char *name)
{
    return table_key_of(name, strlen(name), 0);
}

static char *move_to_backup(struct outputs *outputs, const char *name, const char *heading)
{
    for (unsigned number = 1; !outputs->backup; number++) {
        char *relative = xasprintf("backup/%u", number);
        char *folder = path_join(outputs->folder, relative);
        if (file_exists(folder) || folder_exists(folder))
            free(folder);
        else
            outputs->backup = folder;
        free(relative);
    }
    char *from = path_join(outputs->folder, name);
    char *to = path_join(outputs->backup, name);
    char *parent = path_folder(to);
    char *error = folder_make(parent) && rename(from, to) == 0 ? NULL : store_cannot_write(to);
    if (!error)
        notices_add(&outputs->notices, heading, xstrdup(to));
    free(parent);
    free(to);
    free(from);
    return error;
}

/* The hash of what cutor last wrote there: "" if that is not known, and NULL if it never did. */
static const char *recorded_hash(const struct outputs *outputs, const char *name)
{
    return cJSON_GetStringValue(ledger_get(&outputs->ledger, LEDGER_FILES, name));
}

/* Whether a file is there that holds neither what cutor wrote nor what it is about to write. */
static bool is_edited(const struct outputs *outputs, const char *name, const char *new_hash)
{
    const char *recorded = recorded_hash(outputs, name);
    char *path = path_join(outputs->folder, name);
    struct stat status;
    struct hash_name found;
    bool edited = stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
    if (edited && S_ISREG(status.st_mode) && hash_of_file(path, &found))
        edited =
            strcmp(found.hex, new_hash) != 0 && (!recorded || strcmp(found.hex, recorded) != 0);
    free(path);
    return edited;
}

bool outputs_is_edited(const struct outputs *outputs, const char *name)
{
    return is_edited(outputs, name, "");
}

static char *move_edited(struct outputs *outputs, const char *name)
{
    return move_to_backup(outputs, name,
                          outputs->ledger.is_migrated ? "outputs.migrated" : "outputs.moved");
}

/* Sets `stays` if the file that is there must not be written. */
static char *make_room(struct outputs *outputs, const char *name, const char *hash, bool *stays)
{
    const char *recorded = recorded_hash(outputs, name);
    *table_slot(&outputs->current, key_of(name)) = 1;
    if (!is_edited(outputs, name, hash))
        return NULL;
    *stays = recorded && strcmp(recorded, hash) == 0;
    if (!*stays)
        return move_edited(outputs, name);
    notices_add(&outputs->notices, "outputs.edited", path_join(outputs->folder, name));
    return NULL;
}

char *outputs_write(struct outputs *outputs, const char *name, const char *bytes, size_t length)
{
    struct hash_name hash = hash_of(bytes, length);
    bool stays = false;
    char *error = make_room(outputs, name, hash.hex, &stays);
    if (!error && !stays)
        error = store_write(outputs->folder, name, bytes, length);
    if (!error)
        ledger_put(&outputs->ledger, LEDGER_FILES, name, cJSON_CreateString(hash.hex));
    return error;
}

char *outputs_take(struct outputs *outputs, const char *name, const char *draft)
{
    char *path = path_join(outputs->folder, name);
    struct hash_name hash;
    bool stays = false;
    char *error = hash_of_file(draft, &hash) ? make_room(outputs, name, hash.hex, &stays)
                                             : store_cannot_write(path);
    if (!error && !stays && rename(draft, path) != 0)
        error = store_cannot_write(path);
    if (!error)
        ledger_put(&outputs->ledger, LEDGER_FILES, name, cJSON_CreateString(hash.hex));
    if (error || stays)
        remove(draft);
    free(path);
    return error;
}

char *outputs_reserve(struct outputs *outputs, const char *name)
{
    *table_slot(&outputs->current, key_of(name)) = 1;
    bool moves = recorded_hash(outputs, name) && outputs_is_edited(outputs, name);
    return moves ? move_edited(outputs, name) : NULL;
}

char *outputs_move_stale(struct outputs *outputs, const char *prefix)
{
    struct words names = list_outputs(outputs->folder);
    char *error = NULL;
    for (size_t i = 0; !error && i < names.count; i++) {
        const char *name = names.items[i];
        if (strncmp(name, prefix, strlen(prefix)) != 0 ||
            table_get(&outputs->current, key_of(name)))
            continue;
        if (!recorded_hash(outputs, name)) {
            notices_add(&outputs->notices, "outputs.not-ours", path_join(outputs->folder, name));
            continue;
        }
        error = move_to_backup(outputs, name, "outputs.stale");
        if (!error)
            ledger_put(&outputs->ledger, LEDGER_FILES, name, NULL);
    }
    words_done(&names);
    return error;
}
