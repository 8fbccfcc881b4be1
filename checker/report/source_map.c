#include "checker/report/source_map.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"

#include <stdlib.h>
#include <string.h>

void source_map_add(struct source_map *map, const char *name, const char *path)
{
    *APPEND(map->items, map->count) = (struct mapped_source){xstrdup(name), xstrdup(path)};
}

const struct mapped_source *source_map_named(const struct source_map *map, const char *name)
{
    for (size_t i = 0; i < map->count; i++) {
        if (strcmp(map->items[i].name, name) == 0)
            return &map->items[i];
    }
    return NULL;
}

const struct mapped_source *source_map_find(const struct source_map *map, const char *file)
{
    if (!map->count || !file)
        return map->items;
    char *folder = path_folder(map->items->name), *path = path_join(folder, file);
    char *name = path_tidy(path);
    const struct mapped_source *found = source_map_named(map, name);
    free(name);
    free(path);
    free(folder);
    /* In a program of one source, a header is named from the folder in which it was found. */
    for (size_t i = 0; !found && i < map->count; i++) {
        if (path_ends_with(map->items[i].name, file))
            found = &map->items[i];
    }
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
