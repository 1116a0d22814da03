#include "ir/graph.h"

#include <stdlib.h>

struct node *graph_add_implied_node(struct arena *arena, struct graph *graph)
{
    struct node *node = NEW(arena, struct node);
    node->id = (uint32_t)graph->nodes.count;
    node->position = NO_POSITION;
    node->name.text = "";
    PUSH(arena, graph->nodes, node);
    return node;
}

struct node *graph_add_node(struct arena *arena, struct graph *graph)
{
    struct node *node = graph_add_implied_node(arena, graph);
    node->position = graph->model->node_count++;
    return node;
}

void graph_connect(struct graph *graph, struct port *input, const struct port *producer)
{
    if (!input->from.text)
        input->from = (struct word){producer->node->label, input->loc};
    input->producer = producer;
    graph_own_port(graph, producer)->readers++;
    graph->edge_count += producer->node->position != NO_POSITION;
}

void node_make_ports(struct arena *arena, struct node *node, size_t inputs, size_t outputs)
{
    struct port *ports = NEW_ARRAY(arena, struct port, inputs + outputs);
    node->inputs = (struct ports){ports, inputs};
    node->outputs = (struct ports){ports + inputs, outputs};
    for (size_t i = 0; i < inputs + outputs; i++) {
        ports[i].node = node;
        ports[i].is_output = i >= inputs;
        ports[i].index = -1;
    }
}

/* The input whose stream an implicit node hands on, or NULL if it starts or merges streams. */
static const struct port *passed_input(const struct node *node)
{
    if (node->software || node_has(node, OP_READS_NO_DATA))
        return NULL;
    const struct port *passed = NULL;
    EACH_INPUT (input, node) {
        if (!input->from.text)
            continue;
        if (!passed)
            passed = input;
        else if (!input->origin || !node_has(input->origin->node, OP_READS_NO_DATA))
            return node_has(node, OP_KEEPS_TYPE) ? node_input(node) : NULL;
    }
    return passed;
}

void graph_trace_origins(struct graph *graph)
{
    EACH_NODE (node, graph) {
        EACH_INPUT (input, node) {
            const struct port *producer = input->producer;
            if (producer && (node_is_hardware(producer->node) || producer->node->id < node->id))
                input->origin = node_is_hardware(producer->node) ? producer : producer->origin;
        }
        /* An implicit node's outputs remember the origin, which keeps a long chain linear. */
        const struct port *passed =
            graph->has_hardware && node->implicit ? passed_input(node) : NULL;
        EACH_OUTPUT (output, node)
            output->origin = passed && node->outputs.count == 1 ? passed->origin : output;
    }
    EACH_NODE (node, graph)
        EACH_INPUT (input, node)
            if (input->producer && port_closes_loop(input))
                input->origin = input->producer->origin;
}

void ports_index(struct arena *arena, struct ports *ports)
{
    if (ports->count <= MOST_SEARCHED_IN_TURN)
        return;
    struct map *by_name = NEW(arena, struct map);
    by_name->arena = arena;
    EACH (port, *ports) {
        map_add(by_name, port->name, port);
        /* No name holds a NUL, so none is taken for the key of an index. */
        struct map_entry *numbered =
            map_entry(by_name, (const char *)(int[]){port->index, 0}, 2 * sizeof(int));
        numbered->value = numbered->value ? numbered->value : port;
    }
    ports->by_name = by_name;
}

const struct port *ports_find(const struct ports *ports, const char *name)
{
    if (ports->by_name)
        return name ? map_get(ports->by_name, name) : NULL;
    /* Usually where the number in its name says, which keeps a node with many ports linear. */
    const char *number = name && ports->count > 4 ? strrchr(name, '_') : NULL;
    size_t position = number ? strtoul(number + 1, NULL, 10) : 0;
    if (position < ports->count && str_equal(ports->items[position].name, name))
        return &ports->items[position];
    EACH (port, *ports)
        if (str_equal(port->name, name))
            return port;
    return NULL;
}

const struct port *ports_at(const struct ports *ports, int index)
{
    /* Usually where its index says, which keeps a node with many ports linear. */
    if ((size_t)index < ports->count && ports->items[index].index == index)
        return &ports->items[index];
    if (ports->by_name) {
        const struct map_entry *numbered =
            map_find(ports->by_name, (const char *)(int[]){index, 0}, 2 * sizeof(int));
        return numbered ? numbered->value : NULL;
    }
    EACH (port, *ports)
        if (port->index == index)
            return port;
    return NULL;
}

const struct port *node_input(const struct node *node)
{
    const struct port *first = NULL;
    EACH_INPUT (input, node) {
        if (input->role != PORT_DATA)
            continue;
        bool connected = input->from.text != NULL;
        if (!first || (connected && !first->from.text) ||
            (connected == (first->from.text != NULL) && input->index < first->index))
            first = input;
    }
    return first;
}

const struct port *node_output(const struct node *node)
{
    const struct port *first = ports_at(&node->outputs, 0);
    return first || node->outputs.count == 0 ? first : node->outputs.items;
}

const struct port *node_operand(const struct node *node, const char *name, int position)
{
    const struct port *port = ports_find(&node->inputs, name);
    if (!port)
        port = ports_at(&node->inputs, position);
    return port && port_is_tensor(port) ? port : NULL;
}

int64_t port_width(const struct port *port)
{
    if (port->format.kind == FORMAT_UNKNOWN)
        return UNKNOWN;
    return count_mul(stream_lanes(&port->stream), port->format.width);
}

const struct details *port_details(const struct port *port)
{
    static const struct details none;
    if (port->details)
        return port->details;
    return port->producer && port->producer->details ? port->producer->details : &none;
}

struct details *port_add_details(struct arena *arena, struct port *port)
{
    if (!port->details)
        port->details = NEW(arena, struct details);
    return port->details;
}

void node_set_parameter(struct arena *arena, struct node *node, struct setting setting)
{
    struct settings *settings = &node->hardware.parameters;
    struct setting *slot = settings_find(settings, setting.name);
    if (slot) {
        *slot = setting;
        return;
    }
    struct settings grown = settings_with_room(arena, settings->count + 1);
    EACH (kept, *settings)
        settings_add(&grown, kept);
    settings_add(&grown, &setting);
    *settings = grown;
}
