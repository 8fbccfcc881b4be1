/* The headers that one file may include, copied out of their folders. A compile that sees nothing
 * else depends on nothing else. So its result serves every student whose folder holds the same
 * files, and no other file of a student's can have had a part in it. */
#ifndef CUTOR_TOOLCHAIN_VIEW_H
#define CUTOR_TOOLCHAIN_VIEW_H

#include "checker/base/hash.h"
#include "checker/base/words.h"
#include "checker/toolchain/scratch.h"

/* Owns its lists. All paths start from the deepest folder that holds all of the real folders. */
struct view {
    struct words folders;
    struct words names, texts;
};

/* `source` is the text of a file in the first of `folders`. */
void view_read(struct view *view, const struct words *folders, const char *source);
void view_add_to_hash(const struct view *view, struct hash *hash);
/* Makes the copies, and a SCRATCH_LINK for each folder. False leaves the reason in errno. */
bool view_lay_out(const struct view *view, const struct scratch *scratch);
/* Whether it holds the file at `path`, which is to be among the same `folders`. */
bool view_has(const struct view *view, const struct words *folders, const char *path);
void view_done(struct view *view);

#endif
