#include "ir/copy.h"

void node_copy(struct arena *arena, struct node *node, const struct node *original)
{
    *node = *original;
    node_make_ports(arena, node, original->inputs.count, original->outputs.count);
    EACH_PORT (port, node) {
        *port = original->inputs.items[port - node->inputs.items];
        port->node = node;
        if (port->details)
            port->details = arena_copy(arena, port->details, 1, sizeof *port->details);
    }
    ports_index(arena, &node->inputs);
    ports_index(arena, &node->outputs);

    node->hardware.parameters = settings_with_room(arena, original->hardware.parameters.count);
    EACH_PARAMETER (parameter, original)
        settings_add(&node->hardware.parameters, parameter);
}

static const struct port *counterpart(const struct graph *graph, const struct port *original)
{
    return original ? graph_node(graph, original->node->id)->inputs.items +
                          (original - original->node->inputs.items)
                    : NULL;
}

static void copy_terminals(struct arena *arena, const struct graph *graph,
                           struct terminals *terminals)
{
    terminals->items =
        arena_copy(arena, terminals->items, terminals->count, sizeof *terminals->items);
    terminals->capacity = terminals->count;
    EACH (terminal, *terminals)
        terminal->port = counterpart(graph, terminal->port);
}

static struct graph *copy_graph(struct arena *arena, const struct graph *original)
{
    struct graph *graph = arena_copy(arena, original, 1, sizeof *original);
    struct node *nodes = NEW_ARRAY(arena, struct node, original->nodes.count);
    graph->nodes.items = NEW_ARRAY(arena, struct node *, original->nodes.count);
    graph->nodes.capacity = original->nodes.count;
    EACH_NODE (node, original)
        node_copy(arena, graph->nodes.items[node->id] = &nodes[node->id], node);
    EACH_NODE (node, graph)
        EACH_INPUT (input, node)
            input->producer = counterpart(graph, input->producer);
    copy_terminals(arena, graph, &graph->inputs);
    copy_terminals(arena, graph, &graph->outputs);
    return graph;
}

struct model *model_copy(struct arena *arena, const struct model *original)
{
    struct model *model = arena_copy(arena, original, 1, sizeof *original);
    model->by_name = (struct map){.arena = arena};
    model->graphs.items = NEW_ARRAY(arena, struct graph *, original->graphs.count);
    model->graphs.capacity = original->graphs.count;
    for (size_t i = 0; i < original->graphs.count; i++) {
        struct graph *graph = model->graphs.items[i] = copy_graph(arena, original->graphs.items[i]);
        graph->model = model;
        if (i > 0 && graph->name.text)
            map_add(&model->by_name, graph->name.text, graph);
    }
    return model;
}
