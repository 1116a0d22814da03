/* What FINN asks of a stream beyond equal ends: converters that can be built, DMAs that fit, a
 * loop that closes, and windows in the order that their consumers expect. */
#include "rules/checker.h"

#include "dialects/finn/neighbours.h"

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

static bool check_rows(struct checker *c, struct conversion sides)
{
    int64_t row = shape_axis(&sides.in->shape, 0);
    const struct port *spanning = row % stream_lanes(&sides.in->stream) ? sides.in : sides.out;
    int64_t lanes = stream_lanes(&spanning->stream);
    if (row == UNKNOWN || row % lanes == 0)
        return true;
    struct finding *finding =
        report_conversion(c, sides, spanning,
                          str_format(c->arena, "and %" PRId64 " lanes do not divide a row of %s",
                                     lanes, shape_text(c->arena, &sides.in->shape)));
    finding->severity = SEVERITY_WARNING;
    finding_help(
        finding,
        "only recent releases of FINN let a word span rows; choose lanes that divide %" PRId64,
        row);
    return false;
}

static void check_conversion(struct checker *c, struct conversion sides,
                             const struct node *converter)
{
    int64_t in = port_width(sides.in), out = port_width(sides.out);
    if (in == UNKNOWN || out == UNKNOWN || sides.in->stream.rival || sides.out->stream.rival ||
        sides.in->format.rival || sides.in->node->misshapen || sides.out->node->misshapen)
        return;
    if (converter && str_equal(layer_word(converter, "impl_style", ""), "vivado")) {
        if (in % 8 || out % 8)
            finding_help(report_conversion(c, sides, in % 8 ? sides.in : sides.out,
                                           "but Vivado's converter works in whole bytes"),
                         "it would take padding for data; set impl_style to 'hls'");
        return;
    }
    if (!check_rows(c, sides) || in % out == 0 || out % in == 0)
        return;
    int64_t both = count_mul(in / common_divisor(in, out), out);
    struct finding *finding = NULL;
    if (converter && converter->hardware.form == FORM_RTL) {
        finding = report_conversion(c, sides, sides.out, "and neither width divides the other");
        finding->severity = SEVERITY_WARNING;
        finding_help(finding,
                     "only recent releases of FINN can do that in RTL; use the HLS form, which "
                     "goes by way of %" PRId64 " bits, or refold",
                     both);
    } else if (both > WIDEST_HLS_INTEGER) {
        finding =
            report_conversion(c, sides, sides.out,
                              str_format(c->arena, "by way of %" PRId64 ", and Vitis HLS allows %d",
                                         both, WIDEST_HLS_INTEGER));
        finding->severity =
            converter && converter->hardware.form == FORM_HLS ? SEVERITY_ERROR : SEVERITY_WARNING;
        finding_help(finding, "refold so that one width divides the other");
    }
}

/* A neighbour's width, for a converter whose own is no whole number of elements. */
static void check_converter_width(struct checker *c, const struct port *port)
{
    const struct node *node = port->node;
    const char *name = port->is_output ? "outWidth" : "inWidth";
    int64_t width = layer_integer(node, name, UNKNOWN);
    if (width == UNKNOWN || !format_is_trusted(&port->format) || width % port->format.width == 0)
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

/* The bits that the port has on an AXI stream, which is whole bytes wide. */
static int64_t padded_width(const struct port *port)
{
    const struct node *node = port->node;
    int64_t width = !port->derivation->is_raw ? port_width(port)
                    : layer_is(node, LAYER_DMA)
                        ? layer_integer(node, "streamWidth", USUAL_DMA_WIDTH)
                        : layer_integer(node, "StreamWidth", UNKNOWN);
    width = count_add(width, 7);
    return width == UNKNOWN ? UNKNOWN : width / 8 * 8;
}

static int64_t beats_of(const struct port *port)
{
    int64_t elements = shape_count_from(&port->shape, 0), lanes = stream_lanes(&port->stream);
    return elements == UNKNOWN || lanes == UNKNOWN || port->node->misshapen ? UNKNOWN
                                                                            : elements / lanes;
}

static void check_raw_edge(struct checker *c, const struct port *from, const struct port *to)
{
    const struct port *raw = to->derivation->is_raw ? to : from, *other = raw == to ? from : to;
    bool is_dma = layer_is(raw->node, LAYER_DMA);
    struct finding *finding;
    if (other->format.rival || other->stream.rival || raw->node->misshapen)
        return;
    if (counts_differ(padded_width(from), padded_width(to))) {
        const char *name = is_dma ? "streamWidth" : "StreamWidth";
        finding = REPORT(c, RULE_LANE_MISMATCH, to->node, layer_loc(raw->node, name),
                         "'%s' reads %" PRId64 " bits per beat but '%s' writes %" PRId64,
                         to->node->label, padded_width(to), from->node->label, padded_width(from));
        finding_help(finding, "FINN puts no converter here; use %s = %" PRId64, name,
                     padded_width(other));
    } else if (counts_differ(beats_of(from), beats_of(to))) {
        finding = REPORT(c, RULE_ELEMENT_COUNT, to->node,
                         layer_loc(raw->node, is_dma ? "NumChannels" : "NumIters"),
                         "'%s' reads %" PRId64 " beats per frame but '%s' writes %" PRId64,
                         to->node->label, beats_of(to), from->node->label, beats_of(from));
        finding_help(finding, "correct the %s of '%s'",
                     is_dma ? "numInputVectors or NumChannels" : "NumIters", raw->node->label);
    } else {
        return;
    }
    finding_add_node(finding, from->node);
    finding_mark_edge(finding, to);
    raw->node->misshapen = true;
}

static void check_edge(struct checker *c, const struct port *to)
{
    const struct port *from = to->producer;
    if (!from || !from->derivation || !to->derivation)
        return;
    if (from->derivation->is_raw || to->derivation->is_raw)
        check_raw_edge(c, from, to);
    else if (c->graph->stage >= STAGE_BEFORE_CONVERTERS &&
             counts_differ(stream_lanes(&from->stream), stream_lanes(&to->stream)))
        check_conversion(
            c,
            (struct conversion){from, to,
                                str_format(c->arena,
                                           "the converter that FINN will put between '%s' and '%s'",
                                           from->node->label, to->node->label)},
            NULL);
}

/* Each pass through the body feeds the next. */
static void check_loop_back(struct checker *c, const struct node *loop)
{
    struct loop_ends ends = loop_ends(c->graph, loop);
    const struct port *to = ends.entry, *from = ends.exit;
    if (!to || !from || !to->derivation || !from->derivation ||
        layer_integer(loop, "iteration", 1) <= 1)
        return;
    static const char format[] = "in the body of '%s', '%s' reads %s but '%s' feeds back %s";
    struct arena *arena = c->arena;
    const char *read, *written;
    enum rule rule;
    if (format_compare(&to->format, &from->format) != FORMATS_AGREE) {
        rule = RULE_TYPE_MISMATCH;
        read = to->format.name;
        written = from->format.name;
    } else if (counts_differ(shape_count_from(&to->shape, 0), shape_count_from(&from->shape, 0))) {
        rule = RULE_ELEMENT_COUNT;
        read = shape_text(arena, &to->shape);
        written = shape_text(arena, &from->shape);
    } else if (counts_differ(stream_lanes(&to->stream), stream_lanes(&from->stream))) {
        rule = RULE_LANE_MISMATCH;
        read = layer_stream_text(arena, to);
        written = layer_stream_text(arena, from);
    } else {
        return;
    }
    struct finding *finding =
        REPORT(c, rule, loop,
               rule == RULE_LANE_MISMATCH ? stream_source(&to->stream)->loc : to->format.loc,
               format, loop->label, to->node->label, read, from->node->label, written);
    finding_add_node(finding, to->node);
    finding_add_node(finding, from->node);
    finding_help(finding, "make the body's two ends agree");
    if (rule == RULE_LANE_MISMATCH && ends.body->stage >= STAGE_BEFORE_CONVERTERS) {
        finding->severity = SEVERITY_WARNING;
        finding_help(
            finding,
            "only recent releases of FINN put a converter there; fold the body's two ends alike");
    }
}

/* A depthwise window gives SIMD channels of every tap before it moves on to the next channels. An
 * ordinary one gives all the channels of a tap, which is the same order at SIMD = IFMChannels. */
static void check_window_order(struct checker *c, const struct node *node)
{
    const struct port *source = layer_source(node_input(node));
    if (!source || !layer_is(source->node, LAYER_WINDOW) || node->misshapen ||
        layer_product(source->node, "ConvKernelDim") <= 1)
        return;
    const struct node *window = source->node;
    bool is_depthwise = layer_integer(window, "depthwise", 0),
         is_dense = layer_is(node, LAYER_MVAU);
    int64_t channels = layer_integer(window, "IFMChannels", UNKNOWN);
    int64_t given = is_depthwise ? layer_integer(window, "SIMD", UNKNOWN) : channels;
    int64_t expected = is_dense ? channels : layer_integer(node, "PE", UNKNOWN);
    if (!counts_differ(given, expected) || source->stream.rival || node_input(node)->stream.rival)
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
        if (!node->hardware.layer || node->incomplete)
            continue;
        EACH_INPUT (input, node)
            check_edge(c, input);
        if (layer_is(node, LAYER_CONVERTER))
            check_converter(c, node);
        else if (layer_is(node, LAYER_LOOP))
            check_loop_back(c, node);
        else if (layer_has_weights(node) || layer_is(node, LAYER_POOL))
            check_window_order(c, node);
    }
}
