#include "base/map.h"

#include <string.h>

#include <xxhash.h>

static struct map_entry **slot_for(const struct map *map, const char *key, size_t size,
                                   uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct map_entry **slot = &map->slots[i & (map->capacity - 1)];
        const struct map_entry *entry = *slot;
        if (!entry ||
            (entry->hash == hash && entry->size == size && memcmp(entry->key, key, size) == 0))
            return slot;
    }
}

static void grow(struct map *map)
{
    struct map larger = *map;
    larger.capacity = map->capacity ? map->capacity * 2 : 16;
    larger.slots = NEW_ARRAY(map->arena, struct map_entry *, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        struct map_entry *entry = map->slots[i];
        if (entry)
            *slot_for(&larger, entry->key, entry->size, entry->hash) = entry;
    }
    *map = larger;
}

struct map_entry *map_entry(struct map *map, const char *key, size_t size)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    uint32_t hash = (uint32_t)XXH3_64bits(key, size);
    struct map_entry **slot = slot_for(map, key, size, hash);
    if (!*slot) {
        struct map_entry *entry = arena_alloc(map->arena, 1, sizeof *entry + size + 1);
        entry->hash = hash;
        entry->size = (uint32_t)size;
        memcpy(entry->key, key, size);
        *slot = entry;
        map->count++;
    }
    return *slot;
}

struct map_entry *map_find(const struct map *map, const char *key, size_t size)
{
    return map->count ? *slot_for(map, key, size, (uint32_t)XXH3_64bits(key, size)) : NULL;
}

void *map_get(const struct map *map, const char *key)
{
    const struct map_entry *entry = map_find(map, key, strlen(key));
    return entry ? entry->value : NULL;
}

void *map_add(struct map *map, const char *key, const void *value)
{
    struct map_entry *entry = map_entry(map, key, strlen(key));
    void *earlier = entry->value;
    if (!earlier)
        entry->value = (void *)value;
    return earlier;
}
