/* Advice for Graphviz. Left to itself, it lets a long chain drift sideways at every fork, and takes
 * minutes, or crashes, over edges that pass hundreds of nodes. */
#include "picture/scene.h"

enum {
    LONGEST_SPAN = 64, /* in ranks */
    SHORTEST_CUT = 4,
    SPARE_RANKS = 1000 /* that links may pass in all, besides two for each */
};

static bool leads_down(const struct link *link)
{
    return !link->call && link->from->id < link->to->id;
}

/* Each box as high as it can be, with the link that holds it down. */
static size_t *highest_ranks(const struct scene *scene, struct link **holders)
{
    size_t *ranks = NEW_ARRAY(scene->arena, size_t, scene->boxes.count);
    EACH (link, scene->links) {
        size_t from = (*link)->from->id, to = (*link)->to->id;
        if (leads_down(*link) && ranks[from] >= ranks[to]) {
            ranks[to] = ranks[from] + 1;
            holders[to] = *link;
        }
    }
    return ranks;
}

/* Of the links from one box, the one that leads furthest carries its spine on. */
static void find_spines(const struct scene *scene, const size_t *ranks, struct link **holders)
{
    size_t *reach = arena_copy(scene->arena, ranks, scene->boxes.count, sizeof *ranks);
    struct link **onward = NEW_ARRAY(scene->arena, struct link *, scene->boxes.count);
    for (size_t id = scene->boxes.count; id--;) {
        if (onward[id])
            onward[id]->is_spine = true;
        size_t from = holders[id] ? holders[id]->from->id : id;
        if (reach[id] > reach[from]) {
            reach[from] = reach[id];
            onward[from] = holders[id];
        }
    }
}

/* Moves each box down to its first reader, much as Graphviz will. */
static void sink(const struct scene *scene, size_t *ranks)
{
    bool *has_sunk = NEW_ARRAY(scene->arena, bool, scene->boxes.count);
    for (size_t i = scene->links.count; i--;) {
        const struct link *link = scene->links.items[i];
        size_t from = link->from->id, to = link->to->id;
        if (leads_down(link) && (!has_sunk[from] || ranks[to] <= ranks[from])) {
            ranks[from] = ranks[to] - 1;
            has_sunk[from] = true;
        }
    }
}

static size_t span_of(const struct link *link, const size_t *ranks)
{
    return leads_down(link) ? ranks[link->to->id] - ranks[link->from->id] : 0;
}

static size_t ranks_passed(const struct scene *scene, const size_t *ranks, size_t longest)
{
    size_t total = 0;
    EACH (link, scene->links)
        total += span_of(*link, ranks) <= longest ? span_of(*link, ranks) : 0;
    return total;
}

static void cut_long_links(const struct scene *scene, const size_t *ranks)
{
    size_t longest = LONGEST_SPAN;
    while (longest > SHORTEST_CUT &&
           ranks_passed(scene, ranks, longest) > SPARE_RANKS + 2 * scene->links.count)
        longest /= 2;
    EACH (link, scene->links) {
        (*link)->is_cut = span_of(*link, ranks) > longest;
        scene->boxes.items[(*link)->from->id]->cut_links += (*link)->is_cut;
    }
}

void scene_arrange(struct scene *scene)
{
    if (!scene->links.count)
        return;
    struct link **holders = NEW_ARRAY(scene->arena, struct link *, scene->boxes.count);
    size_t *ranks = highest_ranks(scene, holders);
    find_spines(scene, ranks, holders);
    sink(scene, ranks);
    cut_long_links(scene, ranks);
}
