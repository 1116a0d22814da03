#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>

#if ARENA_IS_POISONED
#include <sanitizer/asan_interface.h>
#define RED_ZONE 8
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#define RED_ZONE 0
#endif

enum {
    SMALL_BLOCK = 64 * 1024
};

struct arena_block {
    struct arena_block *older;
    size_t size;
    char data[];
};

static char *add_block(struct arena *arena, struct arena_block *block, size_t size)
{
    if (!block)
        guard_out_of_memory(arena->guard);

    *block = (struct arena_block){arena->blocks, size};
    arena->blocks = block;
    ASAN_POISON_MEMORY_REGION(block->data, size);
    return block->data;
}

static void refill(struct arena *arena)
{
    size_t room = SMALL_BLOCK - sizeof(struct arena_block);
    arena->next = add_block(arena, malloc(SMALL_BLOCK), room);
    arena->room = room;
}

void *arena_alloc_slowly(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        guard_out_of_memory(arena->guard);

    size_t padded = arena_padded(bytes + RED_ZONE);
    if (padded > SMALL_BLOCK / 4 && padded > arena->room) {
        char *own_block = add_block(arena, calloc(1, sizeof(struct arena_block) + padded), padded);
        ASAN_UNPOISON_MEMORY_REGION(own_block, bytes);
        return own_block;
    }
    if (!arena->next || padded > arena->room)
        refill(arena);
    char *memory = arena->next;
    arena->next += padded;
    arena->room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memset(memory, 0, bytes);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_enlarge(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    size_t larger = count ? count * 2 : 4;
    void *moved = arena_alloc(arena, larger, size);
    if (count)
        memcpy(moved, items, count * size);
    *capacity = larger;
    return moved;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    arena->next = NULL;
    arena->room = 0;
}

void arena_reset(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;
    if (!kept)
        return;
    arena->blocks = kept->older;
    arena_free(arena);
    kept->older = NULL;
    arena->blocks = kept;
    arena->next = kept->data;
    arena->room = kept->size;
    ASAN_POISON_MEMORY_REGION(kept->data, kept->size);
}

static void free_scratch(void *scratch)
{
    arena_free(scratch);
}

void arena_begin_scratch(struct arena *scratch, struct guard *guard)
{
    *scratch = (struct arena){.guard = guard};
    guard_defer(guard, free_scratch, scratch);
}
