/* The two ends of an edge agree on the tensor: its shape and its number format. */
#include "ir/edits.h"
#include "rules/checker.h"

#include <stdlib.h>

enum {
    LARGEST_SHIFT_SPELT_OUT = 30
};

static void check_shape(struct checker *c, const struct port *to)
{
    const struct port *from = to->producer;
    if (!shapes_dispute(c->doubts, to, from))
        return;
    const char *written = shape_text(c->arena, &from->shape);
    struct finding *finding = report_edge(c, RULE_SHAPE_MISMATCH, (struct edge){from, to},
                                          to->shape.loc, shape_text(c->arena, &to->shape), written);
    if (to->origin && node_is_hardware(to->origin->node))
        finding_add_node(finding, to->origin->node);
    finding_note(finding, from->shape.loc, "'%s' sets the shape here", from->node->label);
    finding_help(finding, "use %s here%s", written,
                 shape_count_from(&to->shape, 0) == shape_count_from(&from->shape, 0)
                     ? ", or put a reshape between them"
                     : ", or correct the producer");
    doubt_shape(c->doubts, finding, to, &from->shape);
    doubt_shape(c->doubts, finding, from, &to->shape);
}

/* A flatten between two layers needs no node, so their shapes may differ. */
static void check_count(struct checker *c, struct edge edge)
{
    if (doubt_on(c->doubts, DOUBT_SIZES, edge.to->node) ||
        doubt_on(c->doubts, DOUBT_SIZES, edge.from->node))
        return;
    struct finding *finding = report_element_count(c, edge);
    if (finding)
        finding_help(doubt_node(c->doubts, finding, DOUBT_SIZES, edge.to->node),
                     "their attributes give %s and %s; correct one of them",
                     shape_text(c->arena, &edge.to->shape),
                     shape_text(c->arena, &edge.from->shape));
}

/* The format, and the parameter that gives it if there is one. */
static const char *format_as_set(struct arena *arena, const struct port *port)
{
    const char *text = format_text(arena, &port->format);
    const char *key = port->derivation ? port->derivation->format_key : NULL;
    return key ? str_format(arena, "%s (%s)", text, key) : text;
}

static const char *consequence(struct arena *arena, const struct format *read,
                               const struct format *written)
{
    if (read->kind != written->kind)
        return "the bits would be read as another kind of number";
    if (read->width != written->width)
        return str_format(arena, "%d bits would be wired to %d", written->width, read->width);
    if (read->kind != FORMAT_FIXED)
        return "the bits would be read with another meaning";
    if (read->fraction == written->fraction)
        return "a value with its top bit set would change sign";
    int shift = abs(read->fraction - written->fraction);
    const char *factor = shift <= LARGEST_SHIFT_SPELT_OUT ? str_format(arena, "%d", 1 << shift)
                                                          : str_format(arena, "2^%d", shift);
    return str_format(arena, "every value would be read %s times too %s", factor,
                      read->fraction > written->fraction ? "small" : "large");
}

/* A relu of signed values leaves the top bit clear, whatever its result is called. */
static bool has_top_bit_clear(const struct port *output)
{
    const struct port *input = node_input(output->node);
    return node_has(output->node, OP_NOT_NEGATIVE) &&
           (output->format.is_signed ||
            (node_has(output->node, OP_KEEPS_PRECISION) && input && input->format.is_signed));
}

static void help_with_format(struct checker *c, struct finding *finding, const struct port *to,
                             const struct port *from)
{
    const struct format *written = &from->format;
    /* Such a quantiser leaves the graph's input, and every result, as it was traced. */
    bool is_unquantised = emitter_of(c->graph)->quantises_operands &&
                          written->kind == FORMAT_FLOAT && to->format.kind != FORMAT_FLOAT;
    if (is_unquantised && node_is(from->node, OP_PLACEHOLDER)) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "whatever drives the input must quantise it first");
    } else if (is_unquantised && !c->graph->has_hardware) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "PyTorch quantises on the way in, but hardware will not; set the "
                              "result's type before adding hardware metadata");
    } else if (finding->rule == RULE_SIGN_MISMATCH && has_top_bit_clear(from)) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "harmless only because '%s' gives no negative values",
                     from->node->label);
    } else if (to->derivation) {
        const char *annotation = port_details(to)->datatype.text;
        finding_help(
            finding, "%s; make the two agree%s", consequence(c->arena, &to->format, written),
            annotation ? str_format(c->arena, " with the tensor's annotation, %s", annotation)
                       : "");
    } else {
        bool by_precision = finding->rule == RULE_PRECISION_MISMATCH && written->precision;
        finding_help(finding, "%s; use %s here, or put a cast between them",
                     consequence(c->arena, &to->format, written),
                     by_precision ? value_text(c->arena, written->precision)
                                  : format_text(c->arena, written));
    }
}

static void check_format(struct checker *c, struct edge edge)
{
    static const enum rule rules[] = {[FORMATS_DIFFER_IN_KIND] = RULE_TYPE_MISMATCH,
                                      [FORMATS_DIFFER_IN_PRECISION] = RULE_PRECISION_MISMATCH,
                                      [FORMATS_DIFFER_IN_SIGN] = RULE_SIGN_MISMATCH};
    const struct port *to = edge.to, *from = edge.from;
    enum format_difference difference = formats_dispute(c->doubts, to, from);
    if (difference == FORMATS_AGREE)
        return;

    bool by_precision = difference == FORMATS_DIFFER_IN_PRECISION;
    struct loc loc = !to->format.name_loc.line
                         ? from->format.loc
                         : port_place(to, by_precision ? to->format.loc : to->format.name_loc);
    struct finding *finding =
        report_edge(c, rules[difference], edge, loc, format_as_set(c->arena, to),
                    format_as_set(c->arena, from));
    if (to->format.name_loc.line && from->format.name_loc.line)
        finding_note(finding, by_precision ? from->format.loc : from->format.name_loc,
                     "'%s' sets the format here", from->node->label);
    help_with_format(c, finding, to, from);
    edit_format(finding, to, &from->format);
    doubt_format(c->doubts, finding, to, &from->format);
    doubt_format(c->doubts, finding, from, &to->format);
}

/* The output whose format reaches this input. Between instances only wires lie, whatever the
 * implicit nodes say. Ahead of the hardware, though, an implicit node is software and may convert.
 */
static const struct port *format_source(const struct checker *c, const struct port *to,
                                        const bool *converted)
{
    if (!c->graph->has_hardware)
        return to->producer;
    if (!to->origin || (!node_is_hardware(to->node) && !node_is(to->node, OP_OUTPUT)))
        return NULL;
    bool in_software = !node_is_hardware(to->origin->node) || !node_is_hardware(to->node);
    return in_software && converted[to->producer->node->id] ? to->producer : to->origin;
}

/* An edge with software at both ends is inference's to list. A layer's stored tensor is no edge. */
static void list_unknown_ends(struct checker *c, const struct port *to, const struct port *from)
{
    if (!from || !port_is_tensor(to) || (to->node->hardware.layer && !to->derivation) ||
        (!node_is_hardware(to->node) && !node_is_hardware(from->node)))
        return;
    bool lacks_type = from->format.kind == FORMAT_UNKNOWN || to->format.kind == FORMAT_UNKNOWN;
    if (!lacks_type && shape_is_known(&from->shape) && shape_is_known(&to->shape))
        return;
    struct finding *entry =
        UNCHECKED(c, CHECK_SHAPES, from->node, to->from.loc,
                  "from '%s' to '%s' of '%s': an end's %s is not known", from->node->label,
                  to->name, to->node->label, lacks_type ? "type" : "shape");
    finding_add_node(entry, to->node);
}

/* With only one end derived, the other merely repeats the file's description of the tensor. */
static void check_derived_edge(struct checker *c, struct edge edge)
{
    const struct derivation *read = edge.to->derivation, *written = edge.from->derivation;
    if (!read || !written || read->raw || written->raw)
        return;
    list_unknown_ends(c, edge.to, edge.from);
    check_count(c, edge);
    check_format(c, edge);
}

static void check_edge(struct checker *c, const struct port *to, const bool *converted)
{
    if (to->details && to->details->view)
        return;
    if (to->derivation || to->producer->derivation) {
        check_derived_edge(c, (struct edge){to->producer, to});
        return;
    }
    const struct port *from = format_source(c, to, converted);
    list_unknown_ends(c, to, from);
    if (!port_is_copy(to))
        check_shape(c, to);
    /* A copy agrees with its producer, but an instance's may not with the far end of the wires. */
    if (from && (!port_is_copy(to) || node_is_hardware(to->node)))
        check_format(c, (struct edge){from, to});
}

void check_edge_tensors(struct checker *c)
{
    bool *converted = NEW_ARRAY(c->arena, bool, c->graph->nodes.count);
    EACH_NODE (node, c->graph) {
        EACH_INPUT (to, node) {
            if (!to->producer)
                continue;
            if (node->implicit)
                converted[node->id] |=
                    !node_has(node, OP_KEEPS_TYPE) || converted[to->producer->node->id];
            check_edge(c, to, converted);
        }
        struct edge feedback;
        if (feedback_of(node, &feedback))
            check_derived_edge(c, feedback);
    }
}
