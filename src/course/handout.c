/* Lists a handout's files, and checks the keys of the lesson that name them. */
#include "src/course/handout.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/toolchain/flags.h"
#include "checker/toolchain/unit.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct listing {
    struct reader *reader;
    const cJSON *exercise;
    const char *course_folder, *folder;
    struct words files, answers, sources, include_folders;
    bool is_too_large;
};

/* Moves the words into the lesson's arena. */
static const char *const *keep(struct arena *arena, struct words *words)
{
    const char **list = arena_alloc(arena, words->count + 1, sizeof *list);
    for (size_t i = 0; i < words->count; i++)
        list[i] = arena_strdup(arena, words->items[i]);
    words_done(words);
    return list;
}

static bool stays_in_course(const struct listing *listing, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        reader_error(listing->reader, listing->exercise,
                     message("handout.unreadable", "file", path, "reason", strerror(errno), NULL));
    else if (!path_is_inside(path, listing->course_folder))
        reader_error(listing->reader, listing->exercise,
                     message("handout.link-leaves", "file", path, NULL));
    else
        return S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
    return false;
}

bool handout_is_litter(const char *name)
{
    return fnmatch("@(.git|.svn|.hg|.DS_Store|__MACOSX|._*|.#*|.*.sw?)", name, FNM_EXTMATCH) == 0;
}

/* A link to a folder above it would never end, and the limits stop that too. */
static void list_files(struct listing *listing, const char *subfolder, unsigned depth)
{
    char *folder = path_join(listing->folder, subfolder);
    char **names = folder_list(folder);
    if (!names)
        reader_error(
            listing->reader, listing->exercise,
            message("handout.unreadable", "file", folder, "reason", strerror(errno), NULL));
    for (char **entry = names; entry && *entry && !listing->is_too_large; entry++) {
        char *name = path_join(subfolder, *entry), *path = path_join(folder, *entry);
        listing->is_too_large =
            depth > HANDOUT_DEEPEST_FOLDER || listing->files.count == HANDOUT_MOST_FILES;
        if (!handout_is_litter(*entry) && stays_in_course(listing, path)) {
            if (folder_exists(path))
                list_files(listing, name, depth + 1);
            else
                words_add(&listing->files, name);
        }
        free(path);
        free(name);
    }
    folder_list_free(names);
    free(folder);
}

static bool leaves_folder(const char *tidy)
{
    return *tidy == '/' || strcmp(tidy, "..") == 0 || strncmp(tidy, "../", strlen("../")) == 0;
}

static void read_answer(struct listing *listing, const cJSON *node)
{
    struct reader *reader = listing->reader;
    struct nearest nearest = {.typed = reader_string(reader, node)};
    if (!cJSON_IsString(node))
        return;
    char *name = path_tidy(nearest.typed);
    if (leaves_folder(name)) {
        reader_error(reader, node, message("handout.path-leaves", "name", nearest.typed, NULL));
    } else if (!words_has(words_list(&listing->files), name)) {
        for (size_t i = 0; i < listing->files.count; i++)
            nearest_offer(&nearest, listing->files.items[i]);
        reader_unknown(reader, node, "handout.unknown-answer", &nearest);
    } else if (!words_has(words_list(&listing->answers), name)) {
        words_add(&listing->answers, name);
    }
    free(name);
}

bool handout_is_source(const char *name)
{
    return *path_name(name) != '.' && unit_is_source_name(name);
}

bool handout_is_code(const char *name)
{
    return handout_is_source(name) || fnmatch("*.@(cuh|h|hh|hpp|inl)", name, FNM_EXTMATCH) == 0;
}

/* How likely the file is to hold the kernels. */
static int rank(const char *name)
{
    if (path_has_suffix(name, ".cu"))
        return 3;
    if (path_has_suffix(name, ".cuh"))
        return 2;
    return handout_is_code(name);
}

/* The main answer file is moved to the front. */
static void read_answers(struct listing *listing, const cJSON *node)
{
    const cJSON *list = reader_list(listing->reader, node), *item;
    cJSON_ArrayForEach (item, list)
        read_answer(listing, item);
    if (!node || (list && !list->child))
        reader_error(listing->reader, node ? node : listing->exercise,
                     message("handout.no-answer", NULL));
    if (listing->answers.count > HANDOUT_MOST_ANSWERS)
        reader_error(listing->reader, node,
                     message("handout.too-many-answers", "limit",
                             MESSAGE_NUMBER(HANDOUT_MOST_ANSWERS), NULL));
    char **names = listing->answers.items;
    for (size_t i = 1; i < listing->answers.count; i++) {
        char *name = names[i];
        if (rank(name) > rank(names[0])) {
            memmove(names + 1, names, i * sizeof *names);
            names[0] = name;
        }
    }
    if (listing->answers.count && !rank(names[0]))
        reader_error(listing->reader, node, message("handout.no-source", NULL));
}

/* A handout with several programs names the files of the one that is judged. */
static struct words read_sources(const struct listing *listing)
{
    struct reader *reader = listing->reader;
    struct words sources = {0};
    const cJSON *list = reader_list(reader, json_get(listing->exercise, "sources")), *item;
    if (!list)
        words_add_all(&sources, words_list(&listing->files));
    cJSON_ArrayForEach (item, list) {
        char *name = path_tidy(reader_string(reader, item));
        if (!words_has(words_list(&listing->files), name) || !handout_is_source(name))
            reader_error(reader, item, message("handout.unknown-source", "name", name, NULL));
        words_take(&sources, name);
    }
    return sources;
}

/* The build leaves out a source that another one includes, as in #include "kernel.cu". */
static void list_sources(struct listing *listing)
{
    struct words candidates = read_sources(listing);
    words_add(&listing->sources, listing->answers.items[0]);
    for (size_t i = 0; i < candidates.count; i++) {
        const char *name = candidates.items[i];
        if (handout_is_source(name) && !words_has(words_list(&listing->sources), name))
            words_add(&listing->sources, name);
    }
    words_done(&candidates);
}

static void read_include_flag(struct listing *listing, const cJSON *node)
{
    const char *written = node->valuestring + strlen("-I");
    char *name = path_tidy(written), *path = path_join(listing->folder, name);
    if (leaves_folder(name))
        reader_error(listing->reader, node, message("handout.path-leaves", "name", written, NULL));
    else if (!*written || !folder_exists(path))
        reader_error(listing->reader, node,
                     message("handout.no-include-folder", "name", written, NULL));
    else if (*name)
        words_add(&listing->include_folders, name);
    free(path);
    free(name);
}

static const char *const *read_flags(struct listing *listing, bool is_handout)
{
    struct reader *reader = listing->reader;
    struct words flags = {0};
    const cJSON *list =
        reader_list(reader, reader_field(reader, listing->exercise, "flags", OPTIONAL));
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        const char *flag = reader_string(reader, item);
        if (is_handout && strncmp(flag, "-I", strlen("-I")) == 0)
            read_include_flag(listing, item);
        else if (flags_accept(flag))
            words_add(&flags, flag);
        else if (cJSON_IsString(item))
            reader_error(reader, item, message("handout.bad-flag", "flag", flag, NULL));
    }
    return keep(reader->arena, &flags);
}

static const char *kept_path(struct lesson *lesson, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    const char *kept = arena_strdup(&lesson->arena, path);
    free(path);
    return kept;
}

/* A solution need not hold the answer files that it leaves as they are. */
static const char *find_solution(const struct listing *listing, struct lesson *lesson)
{
    const char *folder = kept_path(lesson, lesson->kernels_path, "solution");
    bool exists = false;
    for (size_t i = 0; i < listing->answers.count; i++) {
        const char *path = kept_path(lesson, folder, listing->answers.items[i]);
        exists |= file_exists(path) && stays_in_course(listing, path);
    }
    return exists ? kept_path(lesson, folder, listing->answers.items[0]) : NULL;
}

void handout_read(struct reader *reader, struct lesson *lesson, const char *course_folder,
                  const cJSON *exercise)
{
    const cJSON *answers = reader_field(reader, exercise, "answer", OPTIONAL);
    const char *exercises = kept_path(lesson, course_folder, "exercises");
    struct listing listing = {.reader = reader,
                              .exercise = exercise,
                              .course_folder = course_folder,
                              .folder = kept_path(lesson, exercises, lesson->id)};
    /* Beside ID.cu, a folder of the same name may just hold headers. */
    bool is_handout =
        answers || (folder_exists(listing.folder) && !file_exists(lesson->starter_path));
    lesson->flags = read_flags(&listing, is_handout);
    if (!is_handout)
        return;

    if (!folder_exists(listing.folder)) {
        reader_error(reader, answers, message("handout.no-folder", "folder", listing.folder, NULL));
    } else if (stays_in_course(&listing, listing.folder)) {
        list_files(&listing, "", 0);
        if (listing.is_too_large)
            reader_error(reader, exercise,
                         message("handout.too-large", "folder", listing.folder, "files",
                                 MESSAGE_NUMBER(HANDOUT_MOST_FILES), "depth",
                                 MESSAGE_NUMBER(HANDOUT_DEEPEST_FOLDER), NULL));
        else
            read_answers(&listing, answers);
    }
    if (listing.answers.count) {
        list_sources(&listing);
        lesson->starter_path = kept_path(lesson, listing.folder, listing.answers.items[0]);
        lesson->solution_path = find_solution(&listing, lesson);
    } else {
        lesson->solution_path = NULL;
    }
    lesson->handout =
        (struct handout){.folder = listing.folder,
                         .files = keep(reader->arena, &listing.files),
                         .answers = keep(reader->arena, &listing.answers),
                         .sources = keep(reader->arena, &listing.sources),
                         .include_folders = keep(reader->arena, &listing.include_folders)};
}

char *handout_main_path(const struct lesson *lesson, const char *given)
{
    const struct handout *handout = &lesson->handout;
    if (!handout->folder)
        return xstrdup(given);
    if (folder_exists(given))
        return path_join(given, handout->answers[0]);
    size_t longest = 0;
    for (const char *const *name = handout->files; *name && file_exists(given); name++) {
        if (path_ends_with(given, *name) && strlen(*name) > longest)
            longest = strlen(*name);
    }
    if (!longest)
        return xstrdup(given);
    return xasprintf("%.*s%s", (int)(strlen(given) - longest), given, handout->answers[0]);
}

struct source_map handout_answer_files(const struct lesson *lesson, const char *main_path)
{
    struct source_map files = {0};
    if (!lesson->handout.folder)
        source_map_add(&files, path_name(main_path), main_path);
    for (const char *const *name = lesson->handout.answers; name && *name; name++) {
        char *path = handout_answer_path(&lesson->handout, main_path, *name);
        source_map_add(&files, *name, path);
        free(path);
    }
    return files;
}

struct source_map handout_solution_files(const struct lesson *lesson)
{
    if (!lesson->solution_path)
        return (struct source_map){0};
    struct source_map files = handout_answer_files(lesson, lesson->solution_path);
    for (size_t i = 0; lesson->handout.folder && i < files.count; i++) {
        struct mapped_source *file = &files.items[i];
        if (!file_exists(file->path)) {
            free(file->path);
            file->path = path_join(lesson->handout.folder, file->name);
        }
    }
    return files;
}
