/* Compiled results by content. A key covers the source, the options and the compiler. Which files
 * the source includes is known only after compiling, so the key leads to a list of them, and the
 * key with their contents leads to an entry. Entries appear whole, by rename, and never change. */
#ifndef CUTOR_TOOLCHAIN_CACHE_H
#define CUTOR_TOOLCHAIN_CACHE_H

#include "checker/base/hash.h"
#include "checker/toolchain/scratch.h"

/* An entry holds SCRATCH_RESULT, and these where the scratch folder has them. */
#define CACHE_PTX "cutor-ptx"
#define CACHE_ORIGIN "cutor-origin"
#define CACHE_MODULE_ID "cutor-module-id"
#define CACHE_INCLUDES "cutor-includes"
#define CACHE_EXITS "cutor-exits"
#define CACHE_LOG "cutor-log"

struct cache_key {
    struct hash hash;
    const char *const *folders; /* what the SCRATCH_LINK names stand for; may be NULL */
    const char *fixed_folder;   /* files under it change only with the compiler; may be NULL */
};

/* Both give the entry's folder, which the caller frees, or NULL. */
char *cache_find(const struct cache_key *key);
/* Learns the included files from the compiler's *.d files. A failure's reason is in errno. */
char *cache_store(const struct cache_key *key, const struct scratch *scratch);

/* The files that the compiler has read through a SCRATCH_LINK, one on each line. The caller frees
 * the text. */
char *cache_list_linked_includes(const struct scratch *scratch);

/* Removes the least recently used entries until `limit` bytes are left, sparing those in use. */
void cache_trim(uint64_t limit);

#endif
