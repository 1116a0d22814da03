#include "base/yajl_arena.h"

#include <string.h>

/* Each piece starts with its size, for the sake of reallocate. */
static void *allocate(void *arena, size_t size)
{
    size_t *piece = arena_alloc(arena, 1, sizeof size + size);
    *piece = size;
    return piece + 1;
}

static void *reallocate(void *arena, void *old, size_t size)
{
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    if (size <= old_size)
        return old;
    void *moved = allocate(arena, 2 * size);
    return old ? memcpy(moved, old, old_size) : moved;
}

static void release(void *arena, void *piece)
{
    (void)arena, (void)piece;
}

yajl_alloc_funcs yajl_in_arena(struct arena *arena)
{
    return (yajl_alloc_funcs){allocate, reallocate, release, arena};
}
