/* The two real ends of a stream agree on the beat. Nothing between them repacks it. */
#include "rules/checker.h"

#include "dialects/finn/layer.h"

/* What a stream has met in the implicit nodes since its origin. */
struct passage {
    const struct node *reorderer;
    bool in_doubt; /* a shape on the way was reported */
};

/* Whether the lanes of two layers are beside the point, for now or for good. */
static bool may_differ(const struct checker *c, const struct port *to, const struct port *from)
{
    if (!to->derivation || !from->derivation)
        return false;
    return c->graph->stage >= STAGE_BEFORE_CONVERTERS || to->derivation->is_raw ||
           from->derivation->is_raw || (to->derivation->lanes_from_width && to->format.rival) ||
           (from->derivation->lanes_from_width && from->format.rival);
}

/* One parameter can set the lanes of several ports, so a dispute at one goes for them all. */
static void share_dispute(const struct port *port)
{
    EACH_PORT (other, port->node)
        if (other->derivation && other->stream.axes && !other->stream.rival &&
            str_equal(stream_source(&other->stream)->name, stream_source(&port->stream)->name))
            other->stream.rival = port->stream.rival;
}

static const char *lanes_text(struct arena *arena, const struct port *port)
{
    return port->derivation ? layer_stream_text(arena, port) : stream_text(arena, &port->stream);
}

static void check_lanes(struct checker *c, struct port *to, struct port *from)
{
    if (!to->stream.axes || !from->stream.axes) {
        c->unchecked.edges += !to->lanes_rejected && !from->lanes_rejected;
        return;
    }
    if (may_differ(c, to, from) || !stream_dispute(&to->stream, &from->stream))
        return;
    share_dispute(to);
    share_dispute(from);

    const struct setting *read = stream_differing_source(&to->stream, &from->stream);
    const struct setting *written = stream_differing_source(&from->stream, &to->stream);
    from->node->hardware.faulted = true;
    struct finding *finding =
        REPORT_PARAMETER(c, RULE_LANE_MISMATCH, to->node, read->loc.line ? read->loc : written->loc,
                         "'%s' reads %s but '%s' writes %s", to->node->label,
                         lanes_text(c->arena, to), from->node->label, lanes_text(c->arena, from));
    finding_add_node(finding, from->node);
    finding_mark_edge(finding, to);
    if (read->loc.line && written->loc.line)
        finding_note(finding, written->loc, "'%s' sets %s here", from->node->label, written->name);
    finding_help(finding, "give both ends the same lanes, or put a width converter between them");
}

static void check_element_count(struct checker *c, const struct port *to, const struct port *from)
{
    struct finding *finding = to->shape.rival ? NULL : report_element_count(c, to, from);
    if (!finding)
        return;
    finding_note(finding, from->shape.loc, "'%s' sets the shape here", from->node->label);
    finding_help(finding, "the implicit nodes between them are only wires, and change no count");
}

static void report_reorder(struct checker *c, const struct port *to, const struct node *reorderer)
{
    struct finding *finding =
        REPORT(c, RULE_IMPLICIT_REORDER, reorderer, reorderer->op_name.loc,
               "'%s' is an implicit %s between '%s' and '%s'", reorderer->label,
               reorderer->op_name.text, to->origin->node->label, to->node->label);
    finding_add_node(finding, to->node);
    finding_add_node(finding, to->origin->node);
    finding_mark_edge(finding, to);
    finding_help(finding,
                 "wires do not reorder a stream; give it a module, unless '%s' expects "
                 "the original order",
                 to->node->label);
}

static bool can_reorder(const struct shape *shape)
{
    size_t long_axes = 0;
    for (size_t axis = 0; shape->dims && axis < shape->rank; axis++)
        long_axes += shape_axis(shape, axis) > 1;
    return long_axes > 1;
}

static void pass_through(struct passage *passages, const struct port *input)
{
    const struct node *node = input->node;
    struct passage *passage = &passages[node->id];
    const struct passage *before = &passages[input->producer->node->id];
    passage->in_doubt |= before->in_doubt || node->misshapen || input->shape.rival;
    if (before->reorderer)
        passage->reorderer = before->reorderer;
    else if (node_has(node, OP_REORDERS) && can_reorder(&input->shape))
        passage->reorderer = node;
}

void check_edge_lanes(struct checker *c)
{
    struct passage *passages = NEW_ARRAY(c->arena, struct passage, c->graph->nodes.count);
    EACH_NODE (node, c->graph) {
        EACH_INPUT (to, node) {
            struct port *from = to->origin;
            if (to->producer && !node_is_hardware(node))
                pass_through(passages, to);
            if (!from || !to->producer || !node_is_hardware(node))
                continue;
            if (!node_is_hardware(from->node)) {
                /* An implicit node that merges or splits streams hides the real producer. */
                c->unchecked.edges += !node_has(from->node, OP_BOUNDARY) && !from->node->software;
                continue;
            }
            check_lanes(c, to, from);
            const struct passage *passage = &passages[to->producer->node->id];
            if (from != to->producer && !passage->in_doubt)
                check_element_count(c, to, from);
            if (passage->reorderer)
                report_reorder(c, to, passage->reorderer);
        }
    }
}
