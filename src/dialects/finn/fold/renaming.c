#include "dialects/finn/fold/renaming.h"

#include <stdlib.h>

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

/* By unit, the one whose entry it gets if FINN names them in this order. NULL if their names are
 * not of FINN's kind, so that it would match none. */
static const uint32_t *owners_in_order(struct arena *arena, const struct design *design,
                                       const struct place *places)
{
    const struct unit *units = design->units.items;
    const char *const *keys = finn_folding_keys(arena, design->graph);
    struct map by_key = {.arena = arena}, counts = {.arena = arena};
    EACH (unit, design->units)
        map_add(&by_key, keys[unit->node->id], unit);
    uint32_t *owners = NEW_ARRAY(arena, uint32_t, design->units.count);
    for (size_t i = 0; i < design->units.count; i++) {
        const char *op = units[places[i].unit].node->op_name.text;
        size_t index = map_entry(&counts, op, strlen(op))->mark++;
        const struct unit *owner = map_get(&by_key, str_format(arena, "%s_%zu", op, index));
        if (!owner || !str_equal(owner->node->op_name.text, op))
            return NULL;
        owners[places[i].unit] = (uint32_t)(owner - units);
    }
    return owners;
}

static void add_takers(struct arena *arena, const struct design *design, const struct place *places,
                       struct clashes *clashes)
{
    const uint32_t *owners = owners_in_order(arena, design, places);
    for (uint32_t unit = 0; owners && unit < design->units.count; unit++)
        if (owners[unit] != unit)
            PUSH(arena, *clashes, (struct clash){unit, owners[unit]});
}

struct clashes entries_taken(struct arena *arena, const struct design *design, const size_t *chosen)
{
    struct clashes taken = {0};
    if (design->graph->stage < STAGE_BEFORE_CONVERTERS)
        return taken;
    struct place *places = NEW_ARRAY(arena, struct place, design->units.count);
    for (uint32_t i = 0; i < design->units.count; i++)
        places[i].unit = i;
    /* A model whose converters were taken out still has the order and the names that it got with
     * them, and the builder may or may not sort it first. */
    add_takers(arena, design, places, &taken);
    sort_by_distance(arena, design, NULL, places);
    add_takers(arena, design, places, &taken);
    if (chosen) {
        sort_by_distance(arena, design, chosen, places);
        add_takers(arena, design, places, &taken);
    }
    return taken;
}

struct clashes find_clashes(struct arena *arena, const struct design *design, const size_t *chosen)
{
    const struct unit *units = design->units.items;
    struct clashes taken = entries_taken(arena, design, chosen), clashes = {0};
    EACH (pair, taken) {
        const struct choice *own = &units[pair->unit].choices.items[chosen[pair->unit]];
        const struct choice *other = &units[pair->other].choices.items[chosen[pair->other]];
        if (memcmp(own->knobs, other->knobs, sizeof own->knobs) != 0)
            PUSH(arena, clashes, *pair);
    }
    return clashes;
}
