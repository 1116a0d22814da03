/* A hash map from strings to pointers. It also interns: one copy of each key. */
#ifndef HWGATE_BASE_MAP_H
#define HWGATE_BASE_MAP_H

#include <stdint.h>

#include "base/arena.h"

struct map_entry {
    union {
        void *value;
        size_t mark; /* for a map that keeps numbers */
    };
    size_t size;
    char key[]; /* followed by a NUL */
};

/* Start one as {.arena = arena}. */
struct map {
    struct arena *arena;
    uint32_t *hashes; /* 0 in an empty slot. Kept apart, so that probing touches no other entry */
    struct map_entry **entries;
    size_t count, capacity;
};

/* Makes room for this many entries in all, which saves growing step by step. */
void map_reserve(struct map *map, size_t count);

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
