/* The zip holds cutor's source and not its program, as the image's C library is not ours. */
#include "src/grade/gradescope.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/base/text.h"
#include "checker/toolchain/scratch.h"
#include "src/grade/libarchive.h"
#include "src/grade/store.h"
#include "src/grade/zip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* `relative`, a file or a folder, goes from under `root` to under `prefix`. */
static void add_tree(struct zip *pack, const char *root, const char *prefix, const char *relative)
{
    char *path = path_join(root, relative);
    char *name = path_join(prefix, relative);
    char **children = folder_list(path);
    size_t length = 0;
    char *bytes = children ? NULL : scratch_read("", path, &length);
    if (bytes)
        zip_add(pack, name, bytes, length);
    else if (!children && !pack->error)
        pack->error = message("grade.cannot-pack", "path", path, "reason", strerror(errno), NULL);
    for (char **child = children; child && *child; child++) {
        char *inner = path_join(relative, *child);
        if (**child != '.')
            add_tree(pack, root, prefix, inner);
        free(inner);
    }
    folder_list_free(children);
    free(bytes);
    free(name);
    free(path);
}

static void add_contents(struct zip *pack, const struct grade_options *options)
{
    static const char *const program[] = {"Makefile", "assets", "checker", "scripts", "src"};
    static const char *const course[] = {"lessons", "exercises", "kernels"};
    char *data = place_of_data("");
    char *scripts = place_of_data("assets/grade");
    add_tree(pack, scripts, "", "setup.sh");
    add_tree(pack, scripts, "", "run_autograder");
    for (size_t i = 0; i < COUNT(program); i++)
        add_tree(pack, data, "cutor", program[i]);
    for (size_t i = 0; i < COUNT(course); i++) {
        char *path = path_join(options->course->folder, course[i]);
        if (folder_exists(path))
            add_tree(pack, options->course->folder, "course", course[i]);
        free(path);
    }
    struct text lines = {0};
    for (const char *const *option = options->judging_options; *option; option++)
        text_addf(&lines, "%s\n", *option);
    zip_add(pack, "options", lines.data, lines.length);
    text_done(&lines);
    free(scripts);
    free(data);
}

char *gradescope_pack(const struct grade_options *options)
{
    char *error = libarchive_load();
    if (error)
        return error;
    struct zip pack;
    /* A zip's times have no zone, and make distrusts files from the future. */
    zip_open(&pack, GRADESCOPE_PACK, time(NULL) - 2 * 24 * 60 * 60);
    add_contents(&pack, options);
    zip_close(&pack);
    if (!pack.error)
        pack.error = store_write(options->out, GRADESCOPE_PACK, pack.bytes.data, pack.bytes.length);
    text_done(&pack.bytes);
    return pack.error;
}
