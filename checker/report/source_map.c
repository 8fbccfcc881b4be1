#include "checker/report/source_map.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"

#include <stdlib.h>
#include <string.h>

void source_map_add(struct source_map *map, const char *name, const char *path)
{
    *APPEND(map->items, map->count) = (struct mapped_source){xstrdup(name), xstrdup(path)};
}

const struct mapped_source *source_map_find(const struct source_map *map, const char *file)
{
    char *tidy = path_tidy(file);
    const char *name = tidy;
    while (strncmp(name, "../", strlen("../")) == 0)
        name += strlen("../");
    const struct mapped_source *found = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const struct mapped_source *item = &map->items[i];
        if (strcmp(item->name, name) == 0 || (!found && path_ends_with(item->name, name)))
            found = item;
    }
    free(tidy);
    return found;
}

void source_map_pack(struct packet *packet, struct source_map *map)
{
    size_t count = map->count;
    PACKET_FIELD(packet, count);
    for (size_t i = 0; i < count && !packet->failed; i++) {
        struct mapped_source *item =
            packet->reading ? APPEND(map->items, map->count) : &map->items[i];
        packet_owned_string(packet, &item->name);
        packet_owned_string(packet, &item->path);
        packet_require(packet, item->name && item->path);
    }
}

void source_map_done(struct source_map *map)
{
    for (size_t i = 0; i < map->count; i++) {
        free(map->items[i].name);
        free(map->items[i].path);
    }
    free(map->items);
    *map = (struct source_map){0};
}
