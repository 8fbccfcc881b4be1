/* Reads and writes the work folder. */
#include "src/grade/store.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/json.h"
#include "checker/base/message.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FILES "files"
#define RESULTS "results"

char *store_cannot_write(const char *path)
{
    return message("grade.cannot-write", "path", path, "reason", strerror(errno), NULL);
}

char *store_open(struct grading *grading)
{
    char *out = path_absolute(grading->options->out);
    grading->work = path_join(out, STORE_FOLDER);
    folder_sweep(out, 2);
    free(out);
    return folder_make(grading->work) ? NULL : store_cannot_write(grading->options->out);
}

char *store_write(const char *folder, const char *name, const char *bytes, size_t length)
{
    char *path = path_join(folder, name);
    char *parent = path_folder(path);
    bool done =
        file_holds(path, bytes, length) || (folder_make(parent) && file_write(path, bytes, length));
    char *error = done ? NULL : store_cannot_write(path);
    free(parent);
    free(path);
    return error;
}

static char *put(const struct grading *grading, const char *shelf, const struct hash_name *name,
                 const char *bytes, size_t length)
{
    char *relative = path_join(shelf, name->hex);
    char *error = store_write(grading->work, relative, bytes, length);
    free(relative);
    return error;
}

static char *get(const struct grading *grading, const char *shelf, const struct hash_name *name,
                 size_t *length)
{
    char *relative = path_join(shelf, name->hex);
    char *bytes = scratch_read(grading->work, relative, length);
    free(relative);
    return bytes;
}

char *store_add(const struct grading *grading, struct input *input, const char *bytes,
                size_t length)
{
    input->hash = hash_of(bytes, length);
    return put(grading, FILES, &input->hash, bytes, length);
}

char *store_text(const struct grading *grading, const struct input *input)
{
    size_t length = 0;
    char *bytes = get(grading, FILES, &input->hash, &length);
    char *text = bytes ? utf8_from_file(bytes, length, &length) : xstrdup("");
    /* A compiler skips a NUL, and ends a line at a CR that stands alone. */
    for (size_t i = 0; bytes && i < length; i++) {
        if (text[i] == '\0')
            text[i] = ' ';
        else if (text[i] == '\r' && text[i + 1] != '\n')
            text[i] = '\n';
    }
    free(bytes);
    return text;
}

char *store_stage(const struct grading *grading, const struct job *job, const char *folder)
{
    bool staged = true;
    for (const struct staged_file *file = job->files; staged && file < job->files + job->file_count;
         file++) {
        size_t length = 0;
        char *path = path_join(folder, file->name);
        char *parent = path_folder(path);
        char *bytes = get(grading, FILES, &file->input->hash, &length);
        staged = bytes && folder_make(parent) && scratch_write(folder, file->name, bytes, length);
        free(bytes);
        free(parent);
        free(path);
    }
    const char *const *answers = job->lesson->handout.answers;
    return staged ? path_join(folder, answers ? answers[0] : job->files[0].name) : NULL;
}

char *store_put_result(const struct grading *grading, const struct job *job,
                       const struct report *report)
{
    cJSON *json = report_to_json(report);
    char *text = cJSON_PrintUnformatted(json);
    if (!text)
        alloc_fail();
    char *error = put(grading, RESULTS, &job->key, text, strlen(text));
    free(text);
    cJSON_Delete(json);
    return error;
}

bool store_get_result(const struct grading *grading, const struct job *job, struct report *report)
{
    size_t length = 0;
    char *bytes = get(grading, RESULTS, &job->key, &length);
    cJSON *json = bytes ? json_parse(bytes, length, NULL) : NULL;
    bool found = report_from_json(json, report);
    cJSON_Delete(json);
    free(bytes);
    return found;
}

bool store_has_result(const struct grading *grading, const struct job *job)
{
    struct report report;
    bool found = store_get_result(grading, job, &report);
    report_done(&report);
    return found;
}

void store_forget_trouble(const struct grading *grading, const struct job *job)
{
    struct report report;
    if (store_get_result(grading, job, &report) && report.error) {
        char *path = xasprintf("%s/" RESULTS "/%s", grading->work, job->key.hex);
        unlink(path);
        free(path);
    }
    report_done(&report);
}

size_t store_count_results(const struct grading *grading)
{
    char *folder = path_join(grading->work, RESULTS);
    char **names = folder_list(folder);
    size_t count = 0;
    for (char **name = names; name && *name; name++)
        count += **name != '.';
    folder_list_free(names);
    free(folder);
    return count;
}
