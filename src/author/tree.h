/* Lists and copies the files of a folder. A `char *` result is NULL, or a message to free. */
#ifndef CUTOR_AUTHOR_TREE_H
#define CUTOR_AUTHOR_TREE_H

#include "checker/base/words.h"

/* Adds the paths, from `root`, of its plain files and of its folders. Either list may be NULL.
 * It follows links, and passes over what version control and editors leave behind. */
char *tree_list(const char *root, struct words *files, struct words *folders);
/* Makes the folders on the way to `to`. A script stays executable. */
char *tree_copy_file(const char *from, const char *to);
/* The same for the file `name` of one folder, to that name in another. */
char *tree_copy_named(const char *from_folder, const char *to_folder, const char *name);
/* Makes the folders on the way to `path`. */
char *tree_write_file(const char *path, const char *bytes, size_t length);
/* A text file as UTF-8, or "" if it cannot be read. The caller frees it. */
char *tree_read_text(const char *folder, const char *name);

char *tree_make_temporary(char **folder);
void tree_remove_temporary(char *folder); /* and frees it; takes NULL */

/* The message `key`, with the first few of these in its blank {names}. The caller frees it. */
char *tree_say_names(const char *key, const struct words *names);

#endif
