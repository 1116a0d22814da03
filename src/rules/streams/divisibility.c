/* A port's lanes divide its sizes, so that every beat is whole. */
#include "ir/built_shape.h"
#include "ir/edits.h"
#include "rules/checker.h"

/* The count that the lanes on this axis must divide. */
static int64_t size_to_divide(const struct port *port, const struct shape *shape, size_t axis)
{
    if (!port->stream.flat)
        return shape_axis(shape, axis);
    /* A beat of a linear layer's data or bias stays within one row. */
    bool by_row = node_is(port->node, OP_LINEAR) && port != node_operand(port->node, "weight", 1);
    return by_row ? shape_axis(shape, 0) : shape_count_from(shape, 0);
}

static bool divides(const struct checker *c, const struct port *port, size_t axis)
{
    int64_t lanes = port->stream.axes[axis].count;
    const struct shape *rival = shape_rival(c->doubts, port);
    return size_to_divide(port, &port->shape, axis) == UNKNOWN ||
           size_to_divide(port, &port->shape, axis) % lanes == 0 ||
           (rival && size_to_divide(port, rival, axis) % lanes == 0) ||
           (!port->stream.flat && built_size(port, axis) % lanes == 0);
}

static struct finding *report_indivisible(struct checker *c, const struct port *port,
                                          const struct lanes *lanes, int64_t size)
{
    /* A converter's attribute counts bits, not lanes. */
    int64_t unit = port->derivation && port->derivation->lanes_from_width ? port->format.width : 1;
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_INDIVISIBLE_LANES, port->node, lanes->source->loc,
        "'%s' sets %s to %" PRId64 "%s, which does not divide the size %" PRId64 " of '%s'",
        port->node->label, lanes->source->name, lanes->count * unit,
        unit > 1 ? str_format(c->arena, ", or %" PRId64 " lanes", lanes->count) : "", size,
        port->name);
    finding_note(finding, port->shape.loc, "'%s' is %s", port->name,
                 shape_text(c->arena, &port->shape));
    struct divisors nearest = nearest_divisors(size, lanes->count);
    int64_t above = count_mul(nearest.above, unit);
    finding_help(finding, "the last beat would be incomplete; use %" PRId64 "%s",
                 nearest.below * unit,
                 above > 0 ? str_format(c->arena, " or %" PRId64, above) : "");
    if (port->stream.flat && port->interface && port->interface->protocol == PROTOCOL_AXIS)
        finding_help(finding, "%s, or name the pin that marks its lanes under 'keep'",
                     finding->help);
    return edit_lanes(finding, port, lanes->source, above > 0 ? nearest.above : nearest.below);
}

/* A size that recurs on several ports of a node is one mistake. */
struct indivisible {
    int64_t size, lanes;
    struct finding *finding;
};

static void check_node_divisibility(struct checker *c, const struct node *node)
{
    LIST(struct indivisible) reported = {0};
    EACH_PORT (port, node) {
        /* A weight's flat lanes follow from the others, and the relations hold them to that. */
        if (!port->stream.axes || !port->shape.dims ||
            (port->stream.flat && node_is(node, OP_LINEAR) && port != node_input(node) &&
             !port->is_output))
            continue;
        /* 'keep' marks the lanes that the last beat of a packet leaves empty. */
        if (port->stream.flat && port->interface && port->interface->pins[PIN_KEEP].text)
            continue;
        for (size_t axis = 0; axis < port->stream.axis_count; axis++) {
            if (divides(c, port, axis))
                continue;

            const struct lanes *lanes = &port->stream.axes[axis];
            struct indivisible fault = {size_to_divide(port, &port->shape, axis), lanes->count,
                                        NULL};
            EACH (earlier, reported)
                if (earlier->size == fault.size && earlier->lanes == fault.lanes)
                    fault.finding = earlier->finding;
            if (fault.finding) {
                if (lanes->source->port == port)
                    finding_note(fault.finding, lanes->source->loc, "%s has the same fault",
                                 lanes->source->name);
            } else {
                fault.finding = report_indivisible(c, port, lanes, fault.size);
                PUSH(c->arena, reported, fault);
            }
            doubt_lanes(c->doubts, fault.finding, port, NULL);
        }
    }
}

void check_divisibility(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (node_is_hardware(node) && !doubt_on(c->doubts, DOUBT_SIZES, node))
            check_node_divisibility(c, node);
}
