/* Sizes that an archive declares are only ever a reason to refuse: what is read is counted. */
#include "src/grade/intake.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/text.h"
#include "checker/base/utf8.h"
#include "checker/toolchain/build.h"
#include "src/grade/handout_names.h"
#include "src/grade/libarchive.h"
#include "src/grade/names.h"
#include "src/grade/recode.h"
#include "src/grade/store.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MIB = 1 << 20, BLOCK = 1 << 16, DEEPEST = 3, LONGEST_PATH = 1024, LARGEST_INNER = 64 * MIB };

/* What may still be unpacked from an archive, and from all those within it. */
struct allowance {
    int64_t bytes, entries;
};

static const struct allowance for_download = {16LL << 30, 1000000};
static const struct allowance for_inner_archive = {256 * MIB, 20000};

struct intake {
    struct grading *grading;
    struct stat out;
    struct allowance whole, inner;
    unsigned depth; /* in archives within the download */
    char *error;
};

static void read_entries(struct intake *intake, struct archive *archive, const char *prefix,
                         size_t own_index);

static void decide(struct intake *intake, size_t index, enum fate fate, const char *reason,
                   const char *detail)
{
    input_decide(&intake->grading->inputs[index], fate, reason,
                 detail ? arena_strdup(&intake->grading->arena, detail) : NULL);
}

static const char *ignoring_pattern(const struct intake *intake, const char *path)
{
    for (const char *const *pattern = intake->grading->options->ignore; *pattern; pattern++) {
        if (name_matches(path, *pattern))
            return *pattern;
    }
    return NULL;
}

static size_t size_limit(const struct input *input)
{
    bool is_metadata = strcmp(path_name(input->path), GRADESCOPE_METADATA) == 0;
    return input->type == INPUT_ARCHIVE || is_metadata ? LARGEST_INNER : BUILD_SOURCE_LIMIT;
}

static void refuse_size(struct intake *intake, size_t index)
{
    size_t limit = size_limit(&intake->grading->inputs[index]);
    decide(intake, index, FATE_REFUSED, "input.too-large", MESSAGE_NUMBER(limit / MIB));
}

/* Lists the entry, and decides what its name and type can. `name` follows `prefix`. */
static size_t add_input(struct intake *intake, const char *prefix, const char *name, mode_t type)
{
    struct grading *grading = intake->grading;
    size_t index = grading->input_count;
    char *recoded = recode_name(name, "CP437");
    char *path = path_join(prefix, recoded);
    size_t kept = utf8_valid_length(path, strnlen(path, LONGEST_PATH));
    struct input *input = APPEND(grading->inputs, grading->input_count);
    input->path = arena_strndup(&grading->arena, path, kept);
    input->attempt = "";
    if (S_ISDIR(type))
        input->type = INPUT_FOLDER;
    else if (name_is_archive(path))
        input->type = INPUT_ARCHIVE;

    const char *pattern = ignoring_pattern(intake, path);
    if (pattern)
        decide(intake, index, FATE_SET_ASIDE, "input.ignored", pattern);
    else if (name_is_unsafe(name) || strlen(path) > LONGEST_PATH)
        decide(intake, index, FATE_REFUSED, "input.unsafe-path", NULL);
    else if (name_is_clutter(path))
        decide(intake, index, FATE_SET_ASIDE, "input.clutter", NULL);
    else if (!S_ISREG(type) && !S_ISDIR(type))
        decide(intake, index, FATE_REFUSED, "input.link", NULL);
    else if (input->type == INPUT_ARCHIVE && intake->depth == DEEPEST)
        decide(intake, index, FATE_REFUSED, "input.too-deep", MESSAGE_NUMBER(DEEPEST));
    free(path);
    free(recoded);
    return index;
}

static bool is_wanted(const struct intake *intake, const struct input *input)
{
    return input->fate == FATE_OPEN && input->type != INPUT_FOLDER &&
           (name_is_text(input->path) ||
            handout_names_may_answer(intake->grading->options, input->path) ||
            size_limit(input) == LARGEST_INNER);
}

static bool must_stop(const struct intake *intake)
{
    return intake->error || *intake->grading->options->cancel;
}

static const char *trouble_of(struct archive *archive)
{
    const char *text = libarchive.error_string(archive);
    return text ? text : strerror(EIO);
}

/* Not every format that libarchive knows: an mtree file would name files of ours to read. */
static struct archive *new_reader(void)
{
    struct archive *archive = libarchive.read_new();
    if (!archive)
        alloc_fail();
    libarchive.read_support_filter_gzip(archive);
    libarchive.read_support_filter_bzip2(archive);
    libarchive.read_support_filter_xz(archive);
    libarchive.read_support_filter_zstd(archive);
    /* By its directory alone, or a zip that was cut short would read as a smaller one. */
    libarchive.read_support_format_zip_seekable(archive);
    libarchive.read_support_format_tar(archive);
    libarchive.read_support_format_7zip(archive);
    libarchive.read_support_format_rar(archive);
    libarchive.read_support_format_rar5(archive);
    return archive;
}

/* Frees `archive`, for which opening gave `status`. */
static void read_inner(struct intake *intake, size_t index, struct archive *archive, int status)
{
    if (intake->depth++ == 0)
        intake->inner = for_inner_archive;
    decide(intake, index, FATE_SET_ASIDE, "input.unpacked", NULL);
    if (status == ARCHIVE_OK)
        read_entries(intake, archive, intake->grading->inputs[index].path, index);
    else
        decide(intake, index, FATE_REFUSED, "input.unreadable", trouble_of(archive));
    intake->depth--;
    libarchive.read_free(archive);
}

static void spend(struct intake *intake, int64_t bytes, int64_t entries)
{
    struct allowance *allowance = intake->depth ? &intake->inner : &intake->whole;
    allowance->bytes -= bytes < for_download.bytes ? bytes : for_download.bytes;
    allowance->entries -= entries;
}

static bool is_overdrawn(const struct intake *intake)
{
    const struct allowance *allowance = intake->depth ? &intake->inner : &intake->whole;
    return allowance->bytes < 0 || allowance->entries < 0;
}

static void read_data(struct intake *intake, struct archive *archive, size_t index)
{
    struct input *input = &intake->grading->inputs[index];
    struct text data = {0};
    char block[BLOCK];
    la_ssize_t got = 0;
    while (data.length <= size_limit(input) &&
           (got = libarchive.read_data(archive, block, BLOCK)) > 0)
        text_add_bytes(&data, block, (size_t)got);
    spend(intake, (int64_t)data.length, 0);
    if (got < 0) {
        decide(intake, index, FATE_REFUSED, "input.unreadable", trouble_of(archive));
    } else if (got > 0) {
        refuse_size(intake, index);
    } else if (input->type == INPUT_ARCHIVE) {
        struct archive *inner = new_reader();
        read_inner(intake, index, inner,
                   libarchive.read_open_memory(inner, text_string(&data), data.length));
    } else {
        intake->error = store_add(intake->grading, input, text_string(&data), data.length);
    }
    text_done(&data);
}

/* With "/" between its parts, and none of them empty or ".". */
static char *entry_name(struct archive_entry *entry)
{
    const char *given = libarchive.entry_pathname(entry);
    struct text name = {0};
    if (!given)
        given = "?";
    if (*given == '/' || *given == '\\')
        text_add_char(&name, '/');
    for (const char *at = given; *at; at += *at != '\0') {
        size_t length = strcspn(at, "/\\");
        if (length > 1 || (length == 1 && *at != '.')) {
            text_add(&name, name.length && name.data[name.length - 1] != '/' ? "/" : "");
            text_add_bytes(&name, at, length);
        }
        at += length;
    }
    return text_take(&name);
}

static void read_entry(struct intake *intake, struct archive *archive, struct archive_entry *entry,
                       const char *prefix)
{
    char *name = entry_name(entry);
    mode_t type = libarchive.entry_hardlink(entry) ? S_IFLNK : libarchive.entry_filetype(entry);
    int64_t size = libarchive.entry_size(entry) > 0 ? libarchive.entry_size(entry) : 0;
    spend(intake, 0, 1);
    if (*name) {
        size_t index = add_input(intake, prefix, name, type);
        const struct input *input = &intake->grading->inputs[index];
        if (is_wanted(intake, input) && size > (int64_t)size_limit(input))
            refuse_size(intake, index);
        /* A zip's entries are skipped for nothing, while a stream has to be unpacked past them. */
        if (is_wanted(intake, input))
            read_data(intake, archive, index);
        else if ((libarchive.format(archive) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP)
            spend(intake, size, 0);
    }
    free(name);
}

static void read_entries(struct intake *intake, struct archive *archive, const char *prefix,
                         size_t own_index)
{
    const char *path = intake->grading->options->path;
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    while (!must_stop(intake) && !is_overdrawn(intake)) {
        status = libarchive.read_next_header(archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        read_entry(intake, archive, entry, prefix);
    }
    if (status == ARCHIVE_EOF || must_stop(intake))
        return;
    /* Grading a part of the download would show the rest of the class as not having handed in. */
    if (!intake->depth)
        intake->error = message(is_overdrawn(intake) ? "grade.huge" : "grade.unreadable", "path",
                                path, "reason", trouble_of(archive), NULL);
    else if (is_overdrawn(intake))
        decide(intake, own_index, FATE_REFUSED, "input.unpacks-too-large", NULL);
    else
        decide(intake, own_index, FATE_REFUSED, "input.unreadable", trouble_of(archive));
}

static void read_file(struct intake *intake, const char *path, size_t index)
{
    struct input *input = &intake->grading->inputs[index];
    if (input->type == INPUT_ARCHIVE) {
        struct archive *archive = new_reader();
        read_inner(intake, index, archive, libarchive.read_open_filename(archive, path, BLOCK));
        return;
    }
    size_t length = 0;
    char *bytes = file_read(path, size_limit(input), &length);
    if (bytes)
        intake->error = store_add(intake->grading, input, bytes, length);
    else if (errno == EFBIG)
        refuse_size(intake, index);
    else
        decide(intake, index, FATE_REFUSED, "input.unreadable", strerror(errno));
    free(bytes);
}

static bool is_out_folder(const struct intake *intake, const struct stat *status)
{
    return status->st_dev == intake->out.st_dev && status->st_ino == intake->out.st_ino;
}

static bool read_folder(struct intake *intake, const char *folder, const char *prefix)
{
    char **names = folder_list(folder);
    for (char **name = names; name && *name && !must_stop(intake); name++) {
        char *path = path_join(folder, *name);
        struct stat status = {.st_mode = S_IFREG};
        if (lstat(path, &status) != 0 || !is_out_folder(intake, &status)) {
            size_t index = add_input(intake, prefix, *name, status.st_mode);
            const struct input *input = &intake->grading->inputs[index];
            if (is_wanted(intake, input)) {
                read_file(intake, path, index);
            } else if (S_ISDIR(status.st_mode) && !read_folder(intake, path, input->path)) {
                decide(intake, index, FATE_REFUSED, "input.unreadable", strerror(errno));
                intake->grading->inputs[index].type = INPUT_ARCHIVE;
            }
        }
        free(path);
    }
    bool listed = names != NULL;
    folder_list_free(names);
    return listed;
}

static void read_download(struct intake *intake, const char *path)
{
    struct stat status;
    bool found = stat(path, &status) == 0;
    if (found && is_out_folder(intake, &status)) {
        intake->error = message("grade.out-is-input", NULL);
    } else if (!found || (S_ISDIR(status.st_mode) && !read_folder(intake, path, ""))) {
        intake->error = message("grade.unreadable", "path", path, "reason", strerror(errno), NULL);
    } else if (!S_ISDIR(status.st_mode)) {
        struct archive *archive = new_reader();
        if (libarchive.read_open_filename(archive, path, BLOCK) == ARCHIVE_OK)
            read_entries(intake, archive, "", 0);
        else
            intake->error =
                message("grade.unreadable", "path", path, "reason", trouble_of(archive), NULL);
        libarchive.read_free(archive);
    }
}

static int compare_inputs(const void *left, const void *right)
{
    const struct input *a = left;
    const struct input *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->hash.hex, b->hash.hex);
}

void intake_sort(struct grading *grading)
{
    if (grading->inputs)
        qsort(grading->inputs, grading->input_count, sizeof(struct input), compare_inputs);
}

char *intake_read(struct grading *grading)
{
    struct intake intake = {.grading = grading, .whole = for_download};
    stat(grading->options->out, &intake.out);
    /* libarchive gives names in the locale's encoding, and none where that lacks a letter. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    intake.error = libarchive_load();
    if (!intake.error)
        read_download(&intake, grading->options->path);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    intake_sort(grading);
    return intake.error;
}
