#include "ir/measurements.h"

struct measurements *measurements_new(struct arena *arena)
{
    struct measurements all = {{.arena = arena}, {.arena = arena}};
    return arena_copy(arena, &all, 1, sizeof all);
}

static void *add(struct map *map, const void *subject, size_t size)
{
    struct map_entry *entry = map_entry(map, (const char *)&subject, sizeof subject);
    if (!entry->value)
        entry->value = arena_alloc(map->arena, 1, size);
    return entry->value;
}

static const void *find(const struct map *map, const void *subject)
{
    const struct map_entry *entry = map_find(map, (const char *)&subject, sizeof subject);
    return entry ? entry->value : NULL;
}

struct measured_node *measurements_add_node(struct measurements *all, const struct node *node)
{
    return add(&all->nodes, node, sizeof(struct measured_node));
}

struct built_buffer *measurements_add_buffer(struct measurements *all, const struct port *input)
{
    return add(&all->buffers, input, sizeof(struct built_buffer));
}

const struct measured_node *measured_node(const struct measurements *all, const struct node *node)
{
    return all ? find(&all->nodes, node) : NULL;
}

const struct built_buffer *built_buffer(const struct measurements *all, const struct port *input)
{
    return all ? find(&all->buffers, input) : NULL;
}
