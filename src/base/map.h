/* A hash map from strings to pointers. It also interns: one copy of each key. */
#ifndef HWGATE_BASE_MAP_H
#define HWGATE_BASE_MAP_H

#include <stdint.h>

#include "base/arena.h"

struct map_entry {
    void *value;
    uint32_t hash, size;
    char key[]; /* followed by a NUL */
};

/* Start one as {.arena = arena}. */
struct map {
    struct arena *arena;
    struct map_entry **slots;
    size_t count, capacity;
};

/* The entry for key, added with a NULL value if it is new. Entries never move. */
struct map_entry *map_entry(struct map *map, const char *key, size_t size);
struct map_entry *map_find(const struct map *map, const char *key, size_t size);

void *map_get(const struct map *map, const char *key);

/* Keeps the first value given for a key. Returns that earlier value, or NULL if key is new. */
void *map_add(struct map *map, const char *key, const void *value);

/* The entry that owns a key which came from map_entry. */
static inline struct map_entry *map_entry_of_key(const char *key)
{
    return (struct map_entry *)(key - offsetof(struct map_entry, key));
}

#endif
