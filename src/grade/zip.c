/* A thin layer over libarchive. */
#include "src/grade/zip.h"

#include "checker/base/alloc.h"
#include "checker/base/message.h"
#include "src/grade/libarchive.h"

#include <locale.h>
#include <string.h>

static la_ssize_t collect(struct archive *archive, void *bytes, const void *block, size_t length)
{
    (void)archive;
    text_add_bytes(bytes, block, length);
    return (la_ssize_t)length;
}

static void check(struct zip *zip, bool done)
{
    if (!done && !zip->error)
        zip->error = message("grade.cannot-write", "path", zip->name, "reason",
                             libarchive.error_string(zip->archive), NULL);
}

void zip_open(struct zip *zip, const char *name, time_t time)
{
    *zip = (struct zip){.name = name, .time = time, .archive = libarchive.write_new()};
    if (!zip->archive)
        alloc_fail();
    libarchive.write_set_format_zip(zip->archive);
    libarchive.write_set_bytes_in_last_block(zip->archive, 1);
    check(zip, libarchive.write_open(zip->archive, &zip->bytes, NULL, collect, NULL) == ARCHIVE_OK);
}

void zip_add(struct zip *zip, const char *path, const char *bytes, size_t length)
{
    struct archive_entry *entry = libarchive.entry_new();
    if (!entry)
        alloc_fail();
    /* libarchive marks a name as UTF-8 only if that is the locale's encoding. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    libarchive.entry_set_pathname(entry, path);
    libarchive.entry_set_mode(entry, AE_IFREG | (strncmp(bytes, "#!", 2) == 0 ? 0755 : 0644));
    libarchive.entry_set_size(entry, (la_int64_t)length);
    libarchive.entry_set_mtime(entry, zip->time, 0);
    check(zip, libarchive.write_header(zip->archive, entry) >= ARCHIVE_WARN &&
                   libarchive.write_data(zip->archive, bytes, length) >= 0);
    libarchive.entry_free(entry);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}

void zip_close(struct zip *zip)
{
    check(zip, libarchive.write_close(zip->archive) == ARCHIVE_OK);
    libarchive.write_free(zip->archive);
}
