#include "dialects/finn/fold/renaming.h"

#include <stdlib.h>

bool design_will_be_renamed(struct arena *arena, const struct design *design)
{
    struct map counts = {.arena = arena};
    EACH (unit, design->units) {
        const struct node *node = unit->node;
        size_t index = map_entry(&counts, node->op_name.text, strlen(node->op_name.text))->mark++;
        if (*node->name.text &&
            !str_equal(node->name.text, str_format(arena, "%s_%zu", node->op_name.text, index)))
            return false;
    }
    return design->graph->stage >= STAGE_BEFORE_CONVERTERS;
}

struct place {
    size_t distance, before; /* its earlier place decides a tie */
    uint32_t unit;
};

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->before < b->before ? -1 : 1;
}

/* Without `chosen` there are no converters. A FIFO on every edge doubles each distance alike. */
static void sort_by_distance(struct arena *arena, const struct design *design, const size_t *chosen,
                             struct place *places)
{
    size_t *distances = NEW_ARRAY(arena, size_t, design->units.count);
    EACH (link, design->links) {
        size_t distance = distances[link->from] + 1 + (chosen && link_luts(design, link, chosen));
        if (link->is_edge && distance > distances[link->to])
            distances[link->to] = distance;
    }
    for (size_t i = 0; i < design->units.count; i++)
        places[i] = (struct place){distances[places[i].unit], i, places[i].unit};
    qsort(places, design->units.count, sizeof *places, compare_places);
}

static void add_clashes(struct arena *arena, const struct design *design, const size_t *chosen,
                        const struct place *places, struct clashes *clashes)
{
    /* For each operator, the owner of the next name to be given, and for each unit the next. */
    const struct unit *units = design->units.items;
    struct map next_owner = {.arena = arena};
    size_t *following = NEW_ARRAY(arena, size_t, design->units.count);
    for (size_t i = design->units.count; i-- > 0;) {
        const char *op = units[i].node->op_name.text;
        struct map_entry *entry = map_entry(&next_owner, op, strlen(op));
        following[i] = entry->mark;
        entry->mark = i;
    }
    for (size_t i = 0; i < design->units.count; i++) {
        uint32_t unit = places[i].unit;
        const char *op = units[unit].node->op_name.text;
        struct map_entry *entry = map_entry(&next_owner, op, strlen(op));
        uint32_t owner = (uint32_t)entry->mark;
        entry->mark = following[owner];
        const struct choice *own = &units[unit].choices.items[chosen[unit]];
        if (memcmp(own->knobs, units[owner].choices.items[chosen[owner]].knobs,
                   sizeof own->knobs) != 0)
            PUSH(arena, *clashes, (struct clash){unit, owner});
    }
}

struct clashes find_clashes(struct arena *arena, const struct design *design, const size_t *chosen)
{
    struct clashes clashes = {0};
    struct place *places = NEW_ARRAY(arena, struct place, design->units.count);
    for (uint32_t i = 0; i < design->units.count; i++)
        places[i].unit = i;
    /* A model whose converters were taken out still has the names that it got with them. */
    sort_by_distance(arena, design, NULL, places);
    add_clashes(arena, design, chosen, places, &clashes);
    sort_by_distance(arena, design, chosen, places);
    add_clashes(arena, design, chosen, places, &clashes);
    return clashes;
}
