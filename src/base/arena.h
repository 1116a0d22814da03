/* Memory that is freed all at once, and growable lists that live in it. */
#ifndef HWGATE_BASE_ARENA_H
#define HWGATE_BASE_ARENA_H

#include <stddef.h>

#include "base/guard.h"

struct arena {
    struct guard *guard; /* told when memory runs out, so no allocation returns NULL */
    struct arena_block *blocks;
    char *next;
    size_t room;
};

/* Returns zeroed memory for count items. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
void arena_free(struct arena *arena);

/* Empties the arena but keeps a block, for one that is filled over and over. */
void arena_reset(struct arena *arena);

/* Starts an arena for temporary data. guard_release frees it. */
void arena_begin_scratch(struct arena *scratch, struct guard *guard);

#define NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A list of type. Zeroed, it is empty. Growing it moves the items. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define PUSH(arena, list, ...)                                                                     \
    ((list).items = arena_make_room(arena, (list).items, (list).count, &(list).capacity,           \
                                    sizeof(__typeof__(*(list).items))),                            \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Points item at each element of anything with items and count. */
#define EACH(item, list)                                                                           \
    for (__typeof__ (&*(list).items)(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

void *arena_make_room(struct arena *arena, void *items, size_t count, size_t *capacity,
                      size_t size);

#endif
