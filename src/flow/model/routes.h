/* The ways that a frame can take through a graph's routers. Each is a plain network of its own. */
#ifndef HWGATE_FLOW_MODEL_ROUTES_H
#define HWGATE_FLOW_MODEL_ROUTES_H

#include "ir/graph.h"

/* By node: 0 if no frame reaches it, and else 1 plus the position of the output that it chooses. */
typedef const uint32_t *route_choices;

/* A join that gets a frame on some of its inputs only, on some route. */
struct starved_join {
    const struct port *fed; /* an input that does get the frame */
    bool is_ever_fed;       /* on all of its inputs, on another route */
    bool stalls_a_fork;     /* which sends it every frame, whatever the routers choose */
};

struct routes {
    LIST(route_choices) list; /* one, which is NULL, in a graph with no router */
    bool is_sample;           /* there are too many to list */
    LIST(struct starved_join) starved;
};

struct routes routes_find(struct arena *arena, const struct graph *graph);

static inline bool node_routes(const struct node *node)
{
    return node->hardware.stream && node->hardware.stream->routes && node->outputs.count > 1;
}

static inline bool node_selects(const struct node *node)
{
    return node->hardware.stream && node->hardware.stream->selects;
}

/* Whether a frame on this route leaves by the output, which may be NULL. */
static inline bool route_passes(route_choices route, const struct port *output)
{
    if (!route || !output)
        return true;
    uint32_t choice = route[output->node->id];
    return choice &&
           (!node_routes(output->node) || output == &output->node->outputs.items[choice - 1]);
}

#endif
