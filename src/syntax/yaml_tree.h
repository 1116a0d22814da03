/* A YAML or JSON document as a compact tree, with aliases shared and merge keys applied. */
#ifndef HWGATE_SYNTAX_YAML_TREE_H
#define HWGATE_SYNTAX_YAML_TREE_H

#include "base/map.h"
#include "diag/source.h"
#include "syntax/yaml_text.h"

enum tree_kind {
    TREE_SCALAR,
    TREE_SEQUENCE,
    TREE_MAPPING
};

struct tree {
    uint8_t kind;
    bool quoted;    /* a scalar that is text whatever it looks like */
    uint8_t height; /* levels of collections, aliases followed */
    uint8_t sketch; /* of a scalar's text */
    uint32_t count; /* of items; a mapping's alternate key and value */
    struct loc loc;
    uint32_t weight; /* values in all, aliases followed */
    union {
        const char *text; /* interned in the document's arena */
        const struct tree *items;
    };
};

struct tree_pair {
    struct tree key, value;
};

#define EACH_PAIR(pair, mapping)                                                                   \
    for (const struct tree_pair *(pair) = (const struct tree_pair *)(mapping)->items;              \
         (const struct tree *)(pair) < (mapping)->items + (mapping)->count; (pair)++)

struct yaml_request {
    struct sources *sources;
    uint16_t file;

    /* If set, each item of the root's list under this key is handed over as soon as it is read and
     * then dropped, so that a large file is never held as a tree. Items that had to be kept, for
     * the sake of an alias, are left in the tree instead. */
    const char *streamed_key;
    const char *opaque_keys; /* words. Their values may be objects of any tag. May be NULL */
    void (*take_item)(void *context, const struct tree *item);

    /* If set, sees each of the root's entries as soon as it is read. */
    void (*see_entry)(void *context, const struct tree_pair *entry);

    /* Gets the root, which lives until it returns. */
    void (*take_root)(void *context, const struct tree *root);
    void *context;

    const bool *is_done; /* if set, reading stops early once this is true */
};

/* Fails the check, with the place and the cause, unless the file is one sound document. */
void yaml_read(const struct yaml_request *request);

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Tells most keys apart, and for a literal key the compiler works it out. */
static inline uint8_t key_sketch(const char *key, size_t size)
{
    return size ? (uint8_t)(size * 37 + (size_t)key[0] * 5 + (size_t)key[size - 1]) : 0;
}

ALWAYS_INLINE const struct tree_pair *tree_find(const struct tree *mapping, const char *key)
{
    size_t size = strlen(key);
    uint8_t sketch = key_sketch(key, size);
    if (mapping && mapping->kind == TREE_MAPPING)
        EACH_PAIR (pair, mapping)
            if (pair->key.sketch == sketch && map_entry_of_key(pair->key.text)->size == size &&
                memcmp(pair->key.text, key, size) == 0)
                return pair;
    return NULL;
}

#endif
