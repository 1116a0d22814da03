/* Lists the operands that no constraint and no shape rule has looked at. So a row that says too
 * little of its operator cannot let a fault pass unseen. */
#include "infer/deriver.h"
#include "ir/arguments.h"

static const element_set containers =
    ELEMENT_BIT(SEQUENCE) | ELEMENT_BIT(OPTIONAL) | ELEMENT_BIT(MAP);

static void list_operand(struct deriver *d, const struct node *node, const struct port *input,
                         bool is_first)
{
    const struct examined *examined = &d->examined[input - node->inputs.items];
    if (input->format.kind == FORMAT_UNKNOWN)
        UNCHECKED(d, CHECK_SHAPES, node, input->loc, "the type of '%s' is not known", input->name);
    else if (!examined->type && !is_first)
        UNCHECKED(d, CHECK_SHAPES, node, input->loc, "hwgate has no rule for the type of '%s'",
                  input->name);
    if (input->format.element == ELEMENT_RESOURCE)
        return;
    if (!input->shape.dims)
        UNCHECKED(d, CHECK_SHAPES, node, input->loc, "the shape of '%s' is not known", input->name);
    else if (!examined->shape && !is_first)
        UNCHECKED(d, CHECK_SHAPES, node, input->loc, "hwgate has no rule for the shape of '%s'",
                  input->name);
}

bool list_containers(struct deriver *d, const struct node *node)
{
    EACH_PORT (port, node) {
        if (element_in(port->format.element, containers) && !node_has(node, OP_BOUNDARY)) {
            UNCHECKED(d, CHECK_SHAPES, node, port->loc,
                      "what a sequence, a map or an optional value holds is not followed");
            return true;
        }
    }
    return false;
}

void list_unexamined_operands(struct deriver *d, const struct node *node)
{
    /* A hardware node's weights are held against its module's parameters instead. */
    if (!node->op || node_has(node, OP_BOUNDARY) || node_is(node, OP_CUSTOM) ||
        (d->graph->has_hardware && !strchr(node->op_name.text, '.')))
        return;
    if (node->op->unchecked)
        UNCHECKED(d, CHECK_SHAPES, node, node->op_name.loc, "hwgate has no rule for the %s of %s",
                  node->op->unchecked, node->op_name.text);
    /* The first operand is the one that the others, and the results, are held against. */
    const struct port *first = node_operand_at(node, 0);
    EACH_INPUT (input, node)
        if (port_is_operand(input) && !node_has(node, OP_READS_NO_DATA))
            list_operand(d, node, input, input == first);
}
