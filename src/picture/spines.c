/* Left to itself, Graphviz lets a long chain drift sideways at every fork. */
#include "picture/scene.h"

void scene_find_spines(struct scene *scene)
{
    size_t *depths = NEW_ARRAY(scene->arena, size_t, scene->boxes.count);
    struct link **deepest = NEW_ARRAY(scene->arena, struct link *, scene->boxes.count);
    EACH (each, scene->links) {
        struct link *link = *each;
        size_t from = link->from->id, to = link->to->id;
        if (!link->call && from < to && depths[from] >= depths[to]) {
            depths[to] = depths[from] + 1;
            deepest[to] = link;
        }
    }

    /* Of those that come from one box, the link that leads furthest carries its spine on. */
    struct link **onward = NEW_ARRAY(scene->arena, struct link *, scene->boxes.count);
    for (size_t id = scene->boxes.count; id--;) {
        if (onward[id])
            onward[id]->is_spine = true;
        size_t from = deepest[id] ? deepest[id]->from->id : id;
        if (depths[id] > depths[from]) {
            depths[from] = depths[id];
            onward[from] = deepest[id];
        }
    }
}
