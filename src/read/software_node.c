#include "read/software_node.h"

void node_set_operator(struct node *node, const struct map *ops, struct word name)
{
    node->implicit = true;
    node->op_name = name;
    node->op = name.text ? map_get(ops, name.text) : NULL;
}

void port_set_position(struct findings *findings, struct port *port, size_t position)
{
    if (position > INT16_MAX)
        guard_fail(findings->arena->guard, "%s: '%s' has more than the limit of %d %s",
                   sources_file(&findings->sources, 0)->name, port->node->label, INT16_MAX + 1,
                   port->is_output ? "results" : "operands");
    port->name =
        str_format(findings->arena, port->is_output ? "data_out_%zu" : "data_in_%zu", position);
    port->index = (int16_t)position;
}

void node_make_data_ports(struct findings *findings, struct node *node, size_t operands,
                          size_t results)
{
    node_make_ports(findings->arena, node, operands, results);
    EACH_PORT (port, node) {
        const struct ports *side = port->is_output ? &node->outputs : &node->inputs;
        port_set_position(findings, port, (size_t)(port - side->items));
        port->loc = node->name.loc;
        port->bare = !port->is_output;
    }
}
