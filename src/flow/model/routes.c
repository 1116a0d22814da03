#include "flow/model/routes.h"

enum {
    MOST_ROUTES = 64,
    MOST_NODES = 1 << 18 /* of all routes together */
};

/* What is known of a node over all routes. */
struct record {
    uint32_t visits;
    bool follows_fork;
    bool is_optional; /* some route avoids it */
    bool is_ever_fed;
    const struct port *fed_alone;
};

struct planner {
    struct arena *arena;
    const struct graph *graph;
    struct record *records;
};

/* Operands from outside are there on every route. */
static bool is_routable(const struct port *input)
{
    return input->origin && !node_has(input->origin->node, OP_BOUNDARY) &&
           input->origin->node->id < input->node->id;
}

static bool is_reached(struct planner *p, route_choices so_far, const struct node *node)
{
    struct record *record = &p->records[node->id];
    const struct port *fed = NULL;
    bool lacks_one = false;
    EACH_INPUT (input, node) {
        if (is_routable(input) && route_passes(so_far, input->origin))
            fed = input;
        else
            lacks_one |= is_routable(input);
    }
    if (!lacks_one || (fed && (node_selects(node) || !node_is_hardware(node)))) {
        record->is_ever_fed = true;
        return true;
    }
    record->is_optional = true;
    record->fed_alone = fed ? fed : record->fed_alone;
    return false;
}

/* The routers before `turn` choose as on the last route, that one goes on to its next output, and
 * the later ones start again. With no last route, each router takes its outputs in turn. */
static route_choices plan(struct planner *p, route_choices last, uint32_t turn)
{
    uint32_t *choices = NEW_ARRAY(p->arena, uint32_t, p->graph->nodes.count);
    EACH_NODE (node, p->graph) {
        uint32_t id = node->id;
        if (!is_reached(p, choices, node))
            continue;
        if (!node_routes(node))
            choices[id] = 1;
        else if (last)
            choices[id] = id > turn ? 1 : last[id] + (id == turn);
        else
            choices[id] = 1 + p->records[id].visits++ % (uint32_t)node->outputs.count;
    }
    return choices;
}

/* The last router that has an output left to try, or NULL. */
static const struct node *next_to_turn(const struct graph *graph, route_choices last)
{
    for (size_t id = graph->nodes.count; id-- > 0;) {
        const struct node *node = graph_node(graph, id);
        if (node_routes(node) && last[id] && last[id] < node->outputs.count)
            return node;
    }
    return NULL;
}

static void list_starved(struct planner *p, struct routes *routes)
{
    EACH_NODE (node, p->graph) {
        struct record *record = &p->records[node->id];
        record->follows_fork =
            node_is_hardware(node) && node->outputs.count > 1 && !node_routes(node);
        EACH_INPUT (input, node)
            record->follows_fork |=
                is_routable(input) && p->records[input->origin->node->id].follows_fork;
        if (!record->fed_alone)
            continue;
        const struct node *feeder = record->fed_alone->origin->node;
        const struct record *before = &p->records[feeder->id];
        PUSH(p->arena, routes->starved,
             (struct starved_join){record->fed_alone, record->is_ever_fed,
                                   before->follows_fork && !before->is_optional &&
                                       !node_routes(feeder)});
    }
}

struct routes routes_find(struct arena *arena, const struct graph *graph)
{
    struct routes routes = {0};
    bool has_router = false;
    EACH_NODE (node, graph)
        has_router |= node_routes(node);
    if (!has_router) {
        PUSH(arena, routes.list, NULL);
        return routes;
    }

    struct planner p = {arena, graph, NEW_ARRAY(arena, struct record, graph->nodes.count)};
    size_t most =
        (size_t)smaller_of(larger_of(MOST_NODES / (int64_t)graph->nodes.count, 2), MOST_ROUTES);
    route_choices last = plan(&p, NULL, 0);
    PUSH(arena, routes.list, last);
    const struct node *router;
    while ((router = next_to_turn(graph, last)) && routes.list.count < most) {
        last = plan(&p, last, router->id);
        PUSH(arena, routes.list, last);
    }
    routes.is_sample = router != NULL;
    for (size_t i = 1; routes.is_sample && i < routes.list.count; i++)
        routes.list.items[i] = plan(&p, NULL, 0);
    list_starved(&p, &routes);
    return routes;
}
