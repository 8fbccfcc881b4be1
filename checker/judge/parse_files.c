/* Every file is looked at while the lesson loads, so a slip is named before anything is graded. */
#include "checker/judge/parse_files.h"

#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/judge/parse_data.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool parse_is_inner_path(const char *name)
{
    for (;; name++) {
        size_t length = strcspn(name, "/");
        if (length <= 2 && strspn(name, ".") == length)
            return false;
        name += length;
        if (!*name)
            return true;
    }
}

static bool lies_under(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

/* NULL when the file can be used, and its size is then added to `bytes`. */
static char *find_fault(const char *course, const char *path, uint64_t *bytes)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return message("cases.no-file", "file", path, "reason", strerror(errno), NULL);
    if (!S_ISREG(status.st_mode))
        return message("cases.not-a-file", "file", path, NULL);
    if (status.st_size > MOST_FILE_BYTES)
        return message("cases.file-too-large", "file", path, "limit",
                       MESSAGE_NUMBER(MOST_FILE_BYTES >> 20), NULL);
    *bytes += (uint64_t)status.st_size;
    return path_is_inside(path, course) ? NULL : message("cases.link-leaves", "file", path, NULL);
}

static const char *read_path(struct reader *reader, const cJSON *node,
                             const struct case_folders *folders, bool is_output, uint64_t *bytes)
{
    const char *name = reader_string_or_null(reader, node);
    if (!name)
        return NULL;
    char *path = path_join(folders->data, name);
    char *fault = NULL;
    if (!parse_is_inner_path(name))
        fault = message("cases.bad-data-path", "name", name, "folder", folders->data, NULL);
    else if (!is_output || file_exists(path))
        fault = find_fault(folders->course, path, bytes);
    else if (!folders->lacks_outputs)
        fault = message("cases.no-expected-file", "file", path, NULL);
    if (fault)
        reader_error(reader, node, fault);
    const char *kept = arena_strdup(reader->arena, path);
    free(path);
    return kept;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct case_file *)left)->name, ((const struct case_file *)right)->name);
}

/* One name cannot be both a file and the folder of another. */
static void check_clash(struct reader *reader, const cJSON *node, const struct case_files *files)
{
    for (const struct case_file *file = files->items; file && file < files->items + files->count;
         file++) {
        if (lies_under(node->string, file->name) || lies_under(file->name, node->string))
            reader_error(
                reader, node,
                message("cases.conflict", "name", node->string, "other", file->name, NULL));
    }
}

static void read_files(struct reader *reader, const cJSON *json, const struct case_folders *folders,
                       struct test_case *test, struct case_files *files)
{
    bool are_outputs = files == &test->expected_files;
    size_t count = (size_t)cJSON_GetArraySize(json);
    if (!reader_is_object(reader, json) || !count)
        return;
    if (!folders || !(test->step_kinds & (STEP_CALL | STEP_MAIN))) {
        reader_error(reader, json,
                     message(folders ? "cases.files-need-host" : "cases.files-not-here", NULL));
        return;
    }
    if (count > MOST_CASE_FILES) {
        reader_error(reader, json,
                     message("cases.too-many", "limit", MESSAGE_NUMBER(MOST_CASE_FILES), NULL));
        return;
    }
    files->items = arena_alloc(reader->arena, count, sizeof(*files->items));
    for (const cJSON *node = json->child; node; node = node->next) {
        if (strcmp(node->string, "comment") == 0)
            continue;
        if (!parse_is_inner_path(node->string))
            reader_error(reader, node, message("cases.bad-file-name", "name", node->string, NULL));
        check_clash(reader, node, &test->files);
        check_clash(reader, node, &test->expected_files);
        struct case_file *file = &files->items[files->count++];
        file->name = arena_strdup(reader->arena, node->string);
        if (are_outputs && parse_names_validator(node))
            test->needs_validator = true;
        else
            file->path = read_path(reader, node, folders, are_outputs, &files->bytes);
    }
    qsort(files->items, files->count, sizeof(*files->items), compare_names);
    if (files->bytes > MOST_CASE_BYTES)
        reader_error(
            reader, json,
            message("cases.files-too-large", "limit", MESSAGE_NUMBER(MOST_CASE_BYTES >> 20), NULL));
}

static void read_binary_type(struct reader *reader, const cJSON *node, struct test_case *test)
{
    const char *name = reader_string_or_null(reader, node);
    const struct value_type *type = name ? value_type_find(name) : NULL;
    if (type && type->family == VALUE_FLOAT)
        test->binary_float_bytes = type->size;
    else if (name)
        reader_error(reader, node, message("cases.binary-type", NULL));
}

void parse_files(struct reader *reader, const cJSON *json, const struct case_folders *folders,
                 struct test_case *test)
{
    read_files(reader, json_get(json, "files"), folders, test, &test->files);
    read_files(reader, json_get(json, "expect_files"), folders, test, &test->expected_files);
    read_binary_type(reader, json_get(json, "binary_type"), test);
}
