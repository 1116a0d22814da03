/* The two real ends of a stream agree on the beat. Nothing between them repacks it. */
#include "ir/edits.h"
#include "rules/checker.h"

/* What a stream has met in the implicit nodes since its origin. */
struct passage {
    const struct node *reorderer;
    bool in_doubt; /* a shape on the way was reported */
};

static void list_edge(struct checker *c, struct edge edge, const char *reason)
{
    struct finding *entry = UNCHECKED(c, CHECK_LANES, edge.from->node, edge.to->from.loc,
                                      "from '%s' to '%s' of '%s': %s", edge.from->node->label,
                                      edge.to->name, edge.to->node->label, reason);
    finding_add_node(entry, edge.to->node);
    finding_mark_edge(entry, edge.to);
}

/* The bits that the port has on an AXI stream, which is whole bytes wide. */
static int64_t padded_width(const struct port *port)
{
    return count_mul(
        count_ceil_div(port->derivation->raw ? port->derivation->raw->bits : port_width(port), 8),
        8);
}

static int64_t beats_of(const struct checker *c, const struct port *port)
{
    int64_t elements = shape_count_from(&port->shape, 0), lanes = stream_lanes(&port->stream);
    return elements == UNKNOWN || lanes == UNKNOWN || doubt_on(c->doubts, DOUBT_SIZES, port->node)
               ? UNKNOWN
               : elements / lanes;
}

/* Where an end carries bare words, only their width and their number can be compared. */
static void check_words(struct checker *c, struct edge edge)
{
    const struct port *to = edge.to, *from = edge.from;
    const struct port *port = to->derivation->raw ? to : from, *other = port == to ? from : to;
    const struct raw_port *raw = port->derivation->raw;
    if (format_rival(c->doubts, other) || doubt_on(c->doubts, DOUBT_LANES, other) ||
        doubt_on(c->doubts, DOUBT_SIZES, port->node)) {
        list_edge(c, edge, "an end is in doubt");
        return;
    }
    struct finding *finding = NULL;
    if (counts_differ(padded_width(from), padded_width(to))) {
        finding = report_edge(c, RULE_LANE_MISMATCH, edge, raw->bits_key.loc,
                              str_format(c->arena, "%" PRId64 " bits per beat", padded_width(to)),
                              str_format(c->arena, "%" PRId64, padded_width(from)));
        finding_help(finding, "no converter is put here; use %s = %" PRId64, raw->bits_key.text,
                     padded_width(other));
        doubt_node(c->doubts, finding, DOUBT_SIZES, port->node);
    }
    if (counts_differ(beats_of(c, from), beats_of(c, to))) {
        finding = report_edge(c, RULE_ELEMENT_COUNT, edge, raw->beats_key.loc,
                              str_format(c->arena, "%" PRId64 " beats per frame", beats_of(c, to)),
                              str_format(c->arena, "%" PRId64, beats_of(c, from)));
        finding_help(finding, "correct the %s of '%s'", raw->beats_key.text, port->node->label);
        doubt_node(c->doubts, finding, DOUBT_SIZES, port->node);
    }
}

static bool has_doubtful_width(const struct checker *c, const struct port *port)
{
    return port->derivation->lanes_from_width && format_rival(c->doubts, port);
}

static void report_lanes(struct checker *c, struct edge edge)
{
    const struct port *to = edge.to, *from = edge.from;
    const struct setting *read = stream_differing_source(&to->stream, &from->stream);
    const struct setting *written = stream_differing_source(&from->stream, &to->stream);
    struct finding *finding =
        report_edge(c, RULE_LANE_MISMATCH, edge, read->loc.line ? read->loc : written->loc,
                    port_lanes_text(c->arena, to), port_lanes_text(c->arena, from));
    if (read->loc.line && written->loc.line)
        finding_note(finding, written->loc, "'%s' sets %s here", from->node->label, written->name);
    finding_help(finding, "give both ends the same lanes, or put a width converter between them");
    if (edge.loop && edge.loop->hardware.body->graph->stage >= STAGE_BEFORE_CONVERTERS) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding,
                     "only recent releases put a converter there; fold the body's two ends alike");
    }
    for (uint32_t axis = 0; axis < to->stream.axis_count; axis++) {
        int64_t lanes =
            to->stream.flat ? stream_lanes(&from->stream) : stream_lanes_on(&from->stream, axis);
        if (to->stream.axes[axis].source && to->stream.axes[axis].count != lanes)
            edit_lanes(finding, to, to->stream.axes[axis].source, lanes);
    }
    doubt_lanes(c->doubts, finding, to, &from->stream);
    doubt_lanes(c->doubts, finding, from, &to->stream);
    doubt_node(c->doubts, finding, DOUBT_PARAMETERS, to->node);
    doubt_node(c->doubts, finding, DOUBT_PARAMETERS, from->node);
}

static void check_lanes(struct checker *c, struct edge edge)
{
    const struct port *to = edge.to, *from = edge.from;
    bool are_layers = to->derivation && from->derivation;
    if (!to->stream.axes || !from->stream.axes)
        list_edge(c, edge,
                  to->stream.axes     ? "the producer's lanes are not known"
                  : from->stream.axes ? "the consumer's lanes are not known"
                                      : "neither end's lanes are known");
    else if (are_layers && (to->derivation->raw || from->derivation->raw))
        check_words(c, edge);
    else if (are_layers && !edge.loop && c->graph->stage >= STAGE_BEFORE_CONVERTERS)
        return; /* the compiler will put a converter between them */
    else if (are_layers && (has_doubtful_width(c, to) || has_doubtful_width(c, from)))
        list_edge(c, edge, "an end's lanes follow from a type that is in doubt");
    else if (lanes_dispute(c->doubts, to, from))
        report_lanes(c, edge);
}

static void check_element_count(struct checker *c, const struct port *to, const struct port *from)
{
    struct finding *finding = shape_rival(c->doubts, to) || shape_rival(c->doubts, from)
                                  ? NULL
                                  : report_element_count(c, (struct edge){from, to});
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

static void pass_through(const struct checker *c, struct passage *passages,
                         const struct port *input)
{
    const struct node *node = input->node;
    struct passage *passage = &passages[node->id];
    const struct passage *before = &passages[input->producer->node->id];
    passage->in_doubt |=
        before->in_doubt || doubt_on(c->doubts, DOUBT_SIZES, node) || shape_rival(c->doubts, input);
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
            const struct port *from = to->origin;
            if (to->producer && !node_is_hardware(node))
                pass_through(c, passages, to);
            if (!from || !to->producer || !node_is_hardware(node))
                continue;
            if (!node_is_hardware(from->node)) {
                if (!node_has(from->node, OP_BOUNDARY) && !from->node->software)
                    list_edge(
                        c, (struct edge){from, to},
                        "an implicit node that merges or splits streams hides the real producer");
                continue;
            }
            check_lanes(c, (struct edge){from, to});
            const struct passage *passage = &passages[to->producer->node->id];
            if (from != to->producer && !passage->in_doubt)
                check_element_count(c, to, from);
            if (passage->reorderer)
                report_reorder(c, to, passage->reorderer);
        }
        struct edge feedback;
        if (feedback_of(node, &feedback))
            check_lanes(c, feedback);
    }
}
