/* Besides the answer files, an answer may bring headers of its own. These are found by following
 * the #include lines of the answer files, so nothing else that lies beside them comes along. */
#include "checker/judge/overlay.h"

#include "checker/base/alloc.h"
#include "checker/base/c_includes.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/toolchain/build.h"
#include "checker/toolchain/scratch.h"
#include "checker/toolchain/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_OWN_HEADERS = 256 };

/* The folder that stands for the handout's. A main file of another name lies directly in it. */
static char *answer_folder(const struct handout *handout, const char *main_path)
{
    if (!path_ends_with(main_path, handout->answers[0]))
        return path_folder(main_path);
    size_t length = strlen(main_path) - strlen(handout->answers[0]);
    return length ? xstrndup(main_path, length) : xstrdup(".");
}

char *handout_answer_path(const struct handout *handout, const char *main_path, const char *name)
{
    if (strcmp(name, handout->answers[0]) == 0)
        return xstrdup(main_path);
    char *folder = answer_folder(handout, main_path);
    char *path = path_join(folder, name);
    free(folder);
    return path;
}

static struct words includes_of(const char *path)
{
    size_t length = 0;
    char *bytes = file_read(path, BUILD_SOURCE_LIMIT, &length);
    char *text = source_clean(bytes ? bytes : "", length);
    struct words names = c_includes_all(text);
    free(text);
    free(bytes);
    return names;
}

bool handout_reserves(const struct handout *handout, const char *name)
{
    bool is_reserved = false;
    for (const char *const *file = handout->files; *file && !is_reserved; file++) {
        is_reserved = strcmp(path_name(*file), path_name(name)) == 0;
        if (words_has(handout->answers, *file))
            continue;
        char *path = path_join(handout->folder, *file);
        struct words included = includes_of(path);
        for (size_t i = 0; i < included.count; i++)
            is_reserved |= strcmp(path_name(included.items[i]), path_name(name)) == 0;
        words_done(&included);
        free(path);
    }
    return is_reserved;
}

void handout_pack(struct packet *packet, struct handout *handout)
{
    packet_string(packet, &handout->folder);
    packet_strings(packet, &handout->files);
    packet_strings(packet, &handout->answers);
    packet_strings(packet, &handout->sources);
    packet_strings(packet, &handout->include_folders);
}

/* Says whether the search for `included` ends in `subfolder`. We are outside the sandbox here, and
 * the answer may be a stranger's, so nothing outside its folder is read. */
static bool look_in(struct overlay *overlay, const char *folder, const char *subfolder,
                    const char *included)
{
    char *joined = path_join(subfolder, included), *name = path_tidy(joined);
    char *path = path_join(folder, name);
    bool found = words_has(overlay->handout->files, name) || source_map_named(&overlay->map, name);
    if (!found && strncmp(name, "../", strlen("../")) != 0 && path_is_inside(path, folder) &&
        !folder_exists(path) && !handout_reserves(overlay->handout, name)) {
        source_map_add(&overlay->map, name, path);
        found = true;
    }
    free(path);
    free(name);
    free(joined);
    return found;
}

/* The map holds only the answer files so far. It grows while we go through it. */
static void map_own_headers(struct overlay *overlay, const char *folder)
{
    for (size_t i = 0; i < overlay->map.count && i < MOST_OWN_HEADERS; i++) {
        struct words included = includes_of(overlay->map.items[i].path);
        char *beside = path_folder(overlay->map.items[i].name);
        for (size_t j = 0; j < included.count; j++) {
            const char *name = included.items[j];
            bool found =
                look_in(overlay, folder, beside, name) || look_in(overlay, folder, ".", name);
            for (const char *const *in = overlay->handout->include_folders; *in && !found; in++)
                found = look_in(overlay, folder, *in, name);
        }
        free(beside);
        words_done(&included);
    }
}

static void map_from_course(struct overlay *overlay, const char *name)
{
    char *path = path_join(overlay->handout->folder, name);
    source_map_add(&overlay->map, name, path);
    free(path);
}

/* False when there is no answer file at all, which means that the path was mistyped. */
static bool map_files(struct overlay *overlay, const char *main_path)
{
    const struct handout *handout = overlay->handout;
    bool has_answer = false;
    for (const char *const *name = handout->answers; *name; name++) {
        char *path = handout_answer_path(handout, main_path, *name);
        has_answer |= file_exists(path);
        if (file_exists(path) || errno != ENOENT)
            source_map_add(&overlay->map, *name, path);
        else
            map_from_course(overlay, *name);
        free(path);
    }
    if (!has_answer)
        return false;
    char *folder = answer_folder(handout, main_path);
    map_own_headers(overlay, folder);
    free(folder);
    for (const char *const *name = handout->files; *name; name++) {
        if (!words_has(handout->answers, *name))
            map_from_course(overlay, *name);
    }
    return true;
}

struct words handout_own_headers(const struct handout *handout, const char *main_path)
{
    struct overlay overlay = {.handout = handout};
    struct words names = {0};
    map_files(&overlay, main_path);
    for (size_t i = 0; i < overlay.map.count; i++) {
        if (!words_has(handout->files, overlay.map.items[i].name))
            words_add(&names, overlay.map.items[i].name);
    }
    overlay_done(&overlay);
    return names;
}

static char *unreadable(const char *path)
{
    return message("compile.unreadable", "path", path, "reason", strerror(errno), NULL);
}

static char *cannot_write(void)
{
    return message("compile.cannot-write", "reason", strerror(errno), NULL);
}

static char *copy_file(const struct overlay *overlay, const struct mapped_source *file)
{
    const struct handout *handout = overlay->handout;
    size_t length = 0;
    char *bytes = file_read(file->path, BUILD_SOURCE_LIMIT, &length);
    /* A file that is too large for a source is data, unless it is to be compiled. Then the build
     * says so, for which a stand-in of the same excess is enough. */
    if (!bytes && errno == EFBIG && words_has(handout->sources, file->name))
        bytes = xcalloc(length = BUILD_SOURCE_LIMIT + 1, 1);
    if (!bytes)
        return errno == EFBIG ? NULL : unreadable(file->path);
    char *path = path_join(overlay->folder, file->name), *folder = path_folder(path);
    bool written = folder_make(folder) && scratch_write(folder, path_name(path), bytes, length);
    char *error = written ? NULL : cannot_write();
    free(folder);
    free(path);
    free(bytes);
    return error;
}

/* The cache does not keep a build whose files changed in the clock tick in which it began. */
static void await_next_tick(void)
{
    struct timespec written, tick;
    clock_gettime(CLOCK_REALTIME, &written);
    for (int tries = 0; tries < 20; tries++) {
        clock_gettime(CLOCK_REALTIME_COARSE, &tick);
        if (tick.tv_sec != written.tv_sec ? tick.tv_sec > written.tv_sec
                                          : tick.tv_nsec > written.tv_nsec)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

char *overlay_make(struct overlay *overlay, const struct handout *handout, const char *main_path)
{
    *overlay = (struct overlay){.handout = handout};
    if (!map_files(overlay, main_path))
        return unreadable(main_path);
    overlay->folder = folder_make_temporary();
    char *error = overlay->folder ? NULL : cannot_write();
    /* The staff's files are last in the map. They are written first, so that no folder of the
     * student's can take the name of one. */
    for (size_t i = overlay->map.count; !error && i > 0; i--)
        error = copy_file(overlay, &overlay->map.items[i - 1]);
    if (error)
        return error;
    for (const char *const *name = handout->sources; *name; name++)
        words_take(&overlay->sources, path_join(overlay->folder, *name));
    words_add(&overlay->include_folders, overlay->folder);
    for (const char *const *name = handout->include_folders; *name; name++)
        words_take(&overlay->include_folders, path_join(overlay->folder, *name));
    await_next_tick();
    return NULL;
}

static void rename_other_lines(const struct overlay *overlay, struct other_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const struct mapped_source *found = source_map_find(&overlay->map, lines->items[i].file);
        if (found) {
            free(lines->items[i].file);
            lines->items[i].file = xstrdup(found->name);
        }
    }
}

void overlay_rename_files(struct overlay *overlay, struct report *report)
{
    free(report->file);
    report->file = xstrdup(overlay->handout->answers[0]);
    for (size_t i = 0; i < report->findings.count; i++) {
        struct finding *finding = &report->findings.items[i];
        const struct mapped_source *found = source_map_find(&overlay->map, finding->file);
        if (found) {
            free(finding->file);
            finding->file = found == overlay->map.items ? NULL : xstrdup(found->name);
        }
    }
    for (size_t i = 0; i < report->launches.count; i++)
        rename_other_lines(overlay, &report->launches.items[i].other_lines);
    report->sources = overlay->map;
    overlay->map = (struct source_map){0};
}

void overlay_done(struct overlay *overlay)
{
    if (overlay->folder)
        folder_remove(overlay->folder);
    free(overlay->folder);
    words_done(&overlay->sources);
    words_done(&overlay->include_folders);
    source_map_done(&overlay->map);
}
