/* Rules pass over a value that is unknown. This lists each such value, once for all of them. */
#include "rules/checker.h"

static void list_port(struct checker *c, const struct port *port)
{
    const struct node *node = port->node;
    if (!port_is_tensor(port) || (port->derivation && port->derivation->raw))
        return;
    if (!port->is_output && port->origin && !port->derivation)
        return; /* it is listed with its edge */
    /* A layer's parameters give the types of its stored tensors, so only their ranges count. */
    if (node->hardware.layer && !port->derivation)
        return;
    if (port->format.kind == FORMAT_UNKNOWN)
        UNCHECKED(c, CHECK_SHAPES, node, port->loc, "the type of '%s' is not known", port->name);
    if (!shape_is_known(&port->shape))
        UNCHECKED(c, CHECK_SHAPES, node, port->loc, "the shape of '%s' is not known", port->name);
}

void list_unknown_tensors(struct checker *c)
{
    if (c->graph->unlinked)
        UNCHECKED(c, CHECK_SHAPES, NULL, (struct loc){0},
                  "an edge or a node could not be read, so unread streams and missing outputs were "
                  "not sought");
    EACH_NODE (node, c->graph) {
        if (node->incomplete)
            UNCHECKED(c, CHECK_SHAPES, node, node->name.loc,
                      "its args or results are missing or unreadable");
        if (node->hardware.incomplete)
            UNCHECKED(c, CHECK_LANES, node, node->hardware.loc,
                      "a field of its 'hardware' is unreadable");
        if (!node_is_hardware(node) || node->incomplete)
            continue;
        EACH_PORT (port, node)
            list_port(c, port);
        EACH_PARAMETER (parameter, node)
            if (parameter->rejected)
                UNCHECKED(c, CHECK_LANES, node, parameter->loc,
                          "%s is unusable, so nothing that follows from it was checked",
                          parameter->name);
    }
}
