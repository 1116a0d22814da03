#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint32_t hash_of(const char *key, size_t size)
{
    return (uint32_t)XXH3_64bits(key, size) | UINT32_C(1) << 31;
}

static inline size_t slot_for(const struct map *map, const char *key, size_t size, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        size_t slot = i & (map->capacity - 1);
        if (map->hashes[slot] == hash
                ? map->entries[slot]->size == size && !memcmp(map->entries[slot]->key, key, size)
                : !map->hashes[slot])
            return slot;
    }
}

void map_reserve(struct map *map, size_t count)
{
    struct map larger = *map;
    for (larger.capacity = 16; larger.capacity / 4 * 3 <= count;)
        larger.capacity *= 2;
    if (larger.capacity <= map->capacity)
        return;
    larger.hashes = NEW_ARRAY(map->arena, uint32_t, larger.capacity);
    larger.entries = NEW_ARRAY(map->arena, struct map_entry *, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->hashes[i])
            continue;
        size_t slot = map->hashes[i] & (larger.capacity - 1);
        while (larger.hashes[slot])
            slot = (slot + 1) & (larger.capacity - 1);
        larger.hashes[slot] = map->hashes[i];
        larger.entries[slot] = map->entries[i];
    }
    *map = larger;
}

struct map_entry *map_entry(struct map *map, const char *key, size_t size)
{
    if (map->count >= map->capacity / 4 * 3)
        map_reserve(map, map->count);
    uint32_t hash = hash_of(key, size);
    size_t slot = slot_for(map, key, size, hash);
    if (!map->hashes[slot]) {
        struct map_entry *entry = arena_alloc(map->arena, 1, sizeof *entry + size + 1);
        entry->size = size;
        memcpy(entry->key, key, size);
        map->hashes[slot] = hash;
        map->entries[slot] = entry;
        map->count++;
    }
    return map->entries[slot];
}

struct map_entry *map_find(const struct map *map, const char *key, size_t size)
{
    return map->count ? map->entries[slot_for(map, key, size, hash_of(key, size))] : NULL;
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
