/* Where the files of a handout really are. A program is compiled from copies of them, and people
 * read the originals: the learner's answer files, and the course's copy of the staff's files. */
#ifndef CUTOR_REPORT_SOURCE_MAP_H
#define CUTOR_REPORT_SOURCE_MAP_H

#include "checker/base/packet.h"

struct mapped_source {
    char *name; /* from the handout's folder, such as "src/blur.cu" */
    char *path;
};

/* Owns its items, of which the first is the file under test. A zeroed struct is empty, as it is
 * for a program that is no handout. */
struct source_map {
    struct mapped_source *items;
    size_t count;
};

void source_map_add(struct source_map *map, const char *name, const char *path);
const struct mapped_source *source_map_named(const struct source_map *map, const char *name);
/* The same by the name that a build gives a file, which starts from the folder of the file under
 * test and is NULL for that file itself. Both give NULL when there is no such file. */
const struct mapped_source *source_map_find(const struct source_map *map, const char *file);
void source_map_pack(struct packet *packet, struct source_map *map);
void source_map_done(struct source_map *map);

#endif
