#include "base/memo.h"

enum {
    MOST_BYTES = 32 << 20
};

struct memo *memo_take(struct memo *memo, struct guard *guard)
{
    if (atomic_exchange(&memo->is_taken, true))
        return NULL;
    memo->arena.guard = guard;
    memo->entries.arena = &memo->arena;
    return memo;
}

void memo_give_back(struct memo *memo)
{
    if (memo)
        atomic_store(&memo->is_taken, false);
}

const void *memo_find(const struct memo *memo, struct bytes key)
{
    const struct map_entry *entry = map_find(&memo->entries, key.data, key.size);
    return entry ? entry->value : NULL;
}

void memo_store(struct memo *memo, struct bytes key, const void *value, size_t size)
{
    if (memo->bytes > MOST_BYTES) {
        arena_reset(&memo->arena);
        memo->entries = (struct map){.arena = &memo->arena};
        memo->bytes = 0;
    }
    void *copy = arena_copy(&memo->arena, value, 1, size);
    /* If memory runs out while the map grows, it is left empty and not half built. */
    struct map entries = memo->entries;
    memo->entries = (struct map){.arena = &memo->arena};
    map_entry(&entries, key.data, key.size)->value = copy;
    memo->entries = entries;
    memo->bytes += key.size + size;
}
