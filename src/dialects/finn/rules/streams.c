/* What FINN asks of a stream beyond equal ends: converters that can be built, and windows in the
 * order that their consumers expect. */
#include "dialects/finn/rules/families.h"

#include "dialects/finn/neighbours.h"
#include "dialects/finn/release.h"

/* The two sides of a width converter, present or still to be inserted. */
struct conversion {
    const struct port *in, *out;
    const char *subject;
};

static struct finding *report_conversion(struct checker *c, struct conversion sides,
                                         const struct port *culprit, const char *fault)
{
    struct finding *finding =
        REPORT(c, RULE_ILLEGAL_CONVERTER, culprit->node, stream_source(&culprit->stream)->loc,
               "%s goes from %" PRId64 " to %" PRId64 " bits, %s", sides.subject,
               port_width(sides.in), port_width(sides.out), fault);
    finding_add_node(finding, sides.in->node);
    finding_add_node(finding, sides.out->node);
    return finding;
}

/* Only finn-plus gives a converter's output a shape of its own. */
static void check_rows(struct checker *c, struct conversion sides, const struct node *converter)
{
    const struct port *const ends[] = {sides.in, sides.out};
    bool has_two_shapes = converter || finn_release(c->graph) == RELEASE_PLUS;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const struct shape *shape = &ends[has_two_shapes ? i : 0]->shape;
        int64_t row = shape_axis(shape, 0), lanes = stream_lanes(&ends[i]->stream);
        if (row == UNKNOWN || row % lanes == 0)
            continue;
        struct finding *finding = report_conversion(
            c, sides, ends[i],
            str_format(c->arena, "and %" PRId64 " lanes do not divide a row of %s", lanes,
                       shape_text(c->arena, shape)));
        finding->severity = error_in_known_release(c->graph);
        finding_help(
            finding,
            "only recent releases of FINN let a word span rows; choose lanes that divide %" PRId64,
            row);
        return;
    }
}

static void check_conversion(struct checker *c, struct conversion sides,
                             const struct node *converter)
{
    int64_t in = port_width(sides.in), out = port_width(sides.out);
    if (in == UNKNOWN || out == UNKNOWN || doubt_on(c->doubts, DOUBT_LANES, sides.in) ||
        doubt_on(c->doubts, DOUBT_LANES, sides.out) || format_rival(c->doubts, sides.in) ||
        doubt_on(c->doubts, DOUBT_SIZES, sides.in->node) ||
        doubt_on(c->doubts, DOUBT_SIZES, sides.out->node)) {
        UNCHECKED(c, CHECK_LANES, sides.out->node, sides.out->loc,
                  "the widths of %s are unknown or in doubt", sides.subject);
        return;
    }
    if (converter && str_equal(layer_word(converter, "impl_style", ""), "vivado")) {
        if (in % 8 || out % 8)
            finding_help(report_conversion(c, sides, in % 8 ? sides.in : sides.out,
                                           "but Vivado's converter works in whole bytes"),
                         "it would take padding for data; set impl_style to 'hls'");
        return;
    }
    check_rows(c, sides, converter);
    if (in % out == 0 || out % in == 0)
        return;
    int64_t both = count_mul(in / common_divisor(in, out), out);
    struct finding *finding = NULL;
    if (converter && layer_form(converter) == FORM_RTL) {
        finding = report_conversion(c, sides, sides.out, "and neither width divides the other");
        finding->severity = error_in_known_release(c->graph);
        finding_help(finding,
                     "only recent releases of FINN can do that in RTL; use the HLS form, which "
                     "goes by way of %" PRId64 " bits, or refold",
                     both);
    } else if (both > WIDEST_HLS_INTEGER) {
        finding =
            report_conversion(c, sides, sides.out,
                              str_format(c->arena, "by way of %" PRId64 ", and Vitis HLS allows %d",
                                         both, WIDEST_HLS_INTEGER));
        finding->severity = converter && layer_form(converter) == FORM_HLS
                                ? SEVERITY_ERROR
                                : error_in_known_release(c->graph);
        finding_help(finding, "refold so that one width divides the other");
    }
}

/* A neighbour's width, for a converter whose own is no whole number of elements. */
static void check_converter_width(struct checker *c, const struct port *port)
{
    const struct node *node = port->node;
    const char *name = port->is_output ? "outWidth" : "inWidth";
    int64_t width = layer_integer(node, name, UNKNOWN);
    if (width == UNKNOWN || !format_is_trusted(c->doubts, port) || width % port->format.width == 0)
        return;
    finding_help(REPORT(c, RULE_ILLEGAL_CONVERTER, node, layer_loc(node, name),
                        "'%s' has an %s of %" PRId64 " bits, which is no whole number of %s",
                        node->label, name, width, port->format.name),
                 "use its %s's lanes times %d", port->is_output ? "consumer" : "producer",
                 port->format.width);
}

static void check_converter(struct checker *c, const struct node *node)
{
    EACH_PORT (port, node)
        check_converter_width(c, port);
    check_conversion(c,
                     (struct conversion){node_input(node), node_output(node),
                                         str_format(c->arena, "'%s'", node->label)},
                     node);
}

static void check_edge(struct checker *c, const struct port *to)
{
    const struct port *from = to->producer;
    if (!from || !from->derivation || !to->derivation || from->derivation->raw ||
        to->derivation->raw)
        return;
    /* The common rules list an edge whose lanes are unknown. */
    if (c->graph->stage >= STAGE_BEFORE_CONVERTERS &&
        counts_differ(stream_lanes(&from->stream), stream_lanes(&to->stream)))
        check_conversion(
            c,
            (struct conversion){from, to,
                                str_format(c->arena,
                                           "the converter that FINN will put between '%s' and '%s'",
                                           from->node->label, to->node->label)},
            NULL);
}

/* A depthwise window gives SIMD channels of every tap before it moves on to the next channels. An
 * ordinary one gives all the channels of a tap, which is the same order at SIMD = IFMChannels. */
static void check_window_order(struct checker *c, const struct node *node)
{
    const struct port *source = layer_source(node_input(node));
    if (!source || !layer_is(source->node, LAYER_WINDOW) ||
        layer_product(source->node, "ConvKernelDim") == 1)
        return;
    const struct node *window = source->node;
    bool is_depthwise = layer_integer(window, "depthwise", 0),
         is_dense = layer_is(node, LAYER_MVAU);
    int64_t channels = layer_integer(window, "IFMChannels", UNKNOWN);
    int64_t given = is_depthwise ? layer_integer(window, "SIMD", UNKNOWN) : channels;
    int64_t expected = is_dense ? channels : layer_integer(node, "PE", UNKNOWN);
    if (given == UNKNOWN || expected == UNKNOWN || doubt_on(c->doubts, DOUBT_SIZES, node) ||
        layer_product(window, "ConvKernelDim") == UNKNOWN ||
        doubt_on(c->doubts, DOUBT_LANES, source) ||
        doubt_on(c->doubts, DOUBT_LANES, node_input(node))) {
        UNCHECKED(c, CHECK_LANES, node, node->name.loc,
                  "the order of its window rests on sizes that are unknown or in doubt");
        return;
    }
    if (given == expected)
        return;

    struct finding *finding;
    if (is_depthwise && !is_dense) {
        struct loc simd = layer_loc(window, "SIMD"), pe = layer_loc(node, "PE");
        finding =
            REPORT(c, RULE_WINDOW_ORDER, node, pe.line ? pe : simd,
                   "'%s' has PE = %" PRId64 " but its depthwise window '%s' has SIMD = %" PRId64,
                   node->label, expected, window->label, given);
        if (pe.line && simd.line)
            finding_note(finding, simd, "'%s' sets SIMD here", window->label);
        finding_help(finding, "make them equal; the order of the elements depends on SIMD, so a "
                              "converter does not cure it");
        /* This is how FINN leaves them until the model is folded. */
        if (c->graph->is_unfolded && given == channels && expected == 1 && !pe.file && !simd.file)
            finding->severity = SEVERITY_WARNING;
    } else {
        finding = REPORT(c, RULE_WINDOW_ORDER, node, layer_loc(window, "depthwise"),
                         "'%s' needs %s window but '%s' has depthwise = %d", node->label,
                         is_dense ? "an ordinary" : "a depthwise", window->label, is_depthwise);
        finding_help(finding, "each element would be taken for another; use depthwise = %d",
                     !is_depthwise);
    }
    finding_add_node(finding, window);
}

void check_finn_streams(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        if (layer_of(node) && node->incomplete)
            UNCHECKED(c, CHECK_LANES, node, node->name.loc, "its operands are incomplete");
        if (!layer_of(node) || node->incomplete)
            continue;
        EACH_INPUT (input, node)
            check_edge(c, input);
        if (layer_is(node, LAYER_CONVERTER))
            check_converter(c, node);
        else if (layer_has_weights(node) || layer_is(node, LAYER_POOL))
            check_window_order(c, node);
    }
}
