/* Whole files, folders and paths. A false or NULL result leaves the reason in errno, and every
 * `char *` result is the caller's to free. */
#ifndef CUTOR_BASE_FILES_H
#define CUTOR_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* NUL-terminated. EFBIG past `limit` bytes; `length` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *length);
/* Through a synced temporary file and rename: the old or the new contents survive any crash.
 * A link is written through. A device, a pipe or /dev/stdout is added to, and never replaced. */
bool file_write(const char *path, const void *bytes, size_t length);
/* Never replaces anything: EEXIST when the name is taken. The name is on the disk on return, so
 * that the original of a copy may then be overwritten. */
bool file_create(const char *path, const void *bytes, size_t length);
bool file_exists(const char *path);
bool file_is_same(const char *path, const char *other_path);         /* one file, by any names */
bool file_holds(const char *path, const void *bytes, size_t length); /* just these */
bool file_is_temporary(const char *path); /* by its name: that of a write not yet finished */

bool folder_exists(const char *path);
bool folder_make(const char *path);   /* with its parents */
bool folder_remove(const char *path); /* with its contents; follows no link */
/* Private, in $TMPDIR if that can be written, else in /tmp. The caller removes it. */
char *folder_make_temporary(void);
char *folder_make_temporary_in(const char *parent);
char *folder_make_for_rescue(void); /* in the same place, for a user's work: it is never swept */
/* Sorted names without "." and "..", ended by NULL. */
char **folder_list(const char *path);
void folder_list_free(char **names);
/* Removes the old temporary files and folders of killed processes, also `depth` levels further
 * down. Making a temporary file or folder does this to its own folder. */
void folder_sweep(const char *path, unsigned depth);

bool path_has_suffix(const char *path, const char *suffix);
char *path_join(const char *folder, const char *name);
const char *path_name(const char *path); /* after the last slash */
char *path_folder(const char *path);     /* before it, or "." */
char *path_absolute(const char *path);   /* need not exist */
char *path_tidy(const char *path);       /* "./a/../b//c/" is "b/c", and "." is "" */
bool path_ends_with(const char *path, const char *parts); /* whole parts: "a/bc" not with "c" */
/* Whether it exists and, with every link followed, lies somewhere below `folder`. */
bool path_is_inside(const char *path, const char *folder);

#endif
