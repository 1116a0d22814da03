/* Memory that is freed all at once, and growable lists that live in it. */
#ifndef HWGATE_BASE_ARENA_H
#define HWGATE_BASE_ARENA_H

#include <stddef.h>
#include <string.h>

#include "base/guard.h"

struct arena {
    struct guard *guard; /* told when memory runs out, so no allocation returns NULL */
    struct arena_block *blocks;
    char *next;
    size_t room;
};

/* Without poisoning, AddressSanitizer would see a block as one valid object. */
#if defined(__SANITIZE_ADDRESS__)
#define ARENA_IS_POISONED 1
#elif defined(__has_feature)
#define ARENA_IS_POISONED __has_feature(address_sanitizer)
#else
#define ARENA_IS_POISONED 0
#endif

static inline size_t arena_padded(size_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

void *arena_alloc_slowly(struct arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Returns zeroed memory for count items. */
static inline void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (ARENA_IS_POISONED || __builtin_mul_overflow(count, size, &bytes) || bytes >= arena->room)
        return arena_alloc_slowly(arena, count, size);
    char *memory = arena->next;
    arena->next += arena_padded(bytes);
    arena->room -= arena_padded(bytes);
    return memset(memory, 0, bytes);
}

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

void *arena_enlarge(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

static inline void *arena_make_room(struct arena *arena, void *items, size_t count,
                                    size_t *capacity, size_t size)
{
    return count < *capacity ? items : arena_enlarge(arena, items, count, capacity, size);
}

#endif
