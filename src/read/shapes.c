#include "read/shapes.h"

void port_accept_shape(struct findings *findings, struct port *port, struct shape shape)
{
    const struct node *node = port->node;
    if (shape.rank > MAX_RANK) {
        finding_help(node_report(findings, RULE_INVALID_SHAPE, node, shape.loc,
                                 "'%s' of '%s' has %u dimensions", port->name, node->label,
                                 shape.rank),
                     "a tensor has at most %d dimensions", MAX_RANK);
        return;
    }

    bool negative = false;
    for (uint32_t i = 0; i < shape.rank; i++)
        negative |= shape.dims[i] < UNKNOWN;
    if (!negative && !shape_overflows(&shape)) {
        port->shape = shape;
        return;
    }
    finding_help(node_report(findings, negative ? RULE_INVALID_SHAPE : RULE_SIZE_OVERFLOW, node,
                             shape.loc, "'%s' of '%s' has the shape %s", port->name, node->label,
                             shape_text(findings->arena, &shape)),
                 negative ? "no dimension can be negative"
                          : "its element count does not fit in 63 bits");
}
