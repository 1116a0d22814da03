/* The ports of FINN's layers that only carry a stream: converters, FIFOs, DMAs and markers. */
#include "dialects/finn/layers/ports.h"

static void set_converter_side(struct layer_reader *r, bool is_output, struct dims dims,
                               struct typed type)
{
    const char *name = is_output ? "outWidth" : "inWidth";
    int64_t width = attribute_count(r, name), bits = type.format.width;
    /* A rule reports a width that is no whole number of elements, unless the type is at fault. */
    bool is_whole = width != UNKNOWN && type.format.kind != FORMAT_UNKNOWN && width % bits == 0;
    struct port *port = (is_output ? set_output : set_input)(
        r, 0, dims, lanes_by(r, name, is_whole ? width / bits : UNKNOWN), type);
    if (port)
        port->derivation->lanes_from_width = true;
}

void describe_converter(struct layer_reader *r)
{
    /* finn-plus gives each side a shape of its own. */
    bool has_two = attribute_is_given(r, "inShape") && !attribute_is_given(r, "shape");
    struct dims in = attribute_dims(r, has_two ? "inShape" : "shape", 1);
    struct dims out = has_two ? attribute_dims(r, "outShape", 1) : in;
    if (counts_differ(dims_count(&in), dims_count(&out))) {
        attribute_report_invalid(r, layer_setting(r->node, "outShape"),
                                 "a shape with as many elements as inShape");
        in.is_unknown = out.is_unknown = true;
    }
    struct typed type = attribute_type(r, "dataType");
    set_converter_side(r, false, in, type);
    set_converter_side(r, true, out, type);
}

/* A layer that passes on a stream of this folded_shape, whose last entry is the lanes. */
static void describe_folded(struct layer_reader *r, struct typed type)
{
    struct dims dims = attribute_dims(r, "folded_shape", 1);
    struct lanes lanes = lanes_by(r, "folded_shape", dims_last(&dims));
    if (dims.rank >= 2) {
        dims.rank--;
        dims.at[dims.rank - 1] = count_mul(dims.at[dims.rank - 1], lanes.count);
    }
    set_input(r, 0, dims, lanes, type);
    set_output(r, 0, dims, lanes, type);
}

void describe_fifo(struct layer_reader *r)
{
    if (attribute_required(r, "depth"))
        attribute_count_or(r, "depth", 0, 0);
    describe_folded(r, attribute_type(r, "dataType"));
}

void describe_checksum(struct layer_reader *r)
{
    describe_folded(r, attribute_type(r, "inputDataType"));
    /* The sum is a register that the host reads, and no stream. */
    if (r->node->outputs.count > 1)
        r->node->outputs.items[1].role = PORT_OPTION;
}

/* These two know nothing of elements, so their ports say only how many beats pass. */
static void set_raw_ports(struct layer_reader *r, int64_t beats, struct raw_port raw)
{
    struct dims dims = dims_with((struct dims){.rank = 0}, beats);
    struct port *const ports[] = {
        set_input(r, 0, dims, lanes_fixed(r, 1), (struct typed){.key = NULL}),
        set_output(r, 0, dims, lanes_fixed(r, 1), (struct typed){.key = NULL})};
    for (size_t i = 0; i < COUNT_OF(ports); i++)
        if (ports[i])
            ports[i]->derivation->raw = arena_copy(r->arena, &raw, 1, sizeof raw);
}

void describe_dma(struct layer_reader *r)
{
    struct dims dims = dims_with(attribute_vectors(r), attribute_count(r, "NumChannels"));
    struct format type = attribute_type(r, "dataType").format;
    int64_t width = attribute_count_or(r, "streamWidth", 1, USUAL_DMA_WIDTH), beats = UNKNOWN;
    int64_t bits = type.kind == FORMAT_UNKNOWN ? UNKNOWN : count_mul(dims_count(&dims), type.width);
    if (width != UNKNOWN && bits != UNKNOWN && (width % type.width || bits % width || bits % 8)) {
        finding_help(LAYER_REPORT(r, RULE_INDIVISIBLE_LANES, layer_loc(r->node, "streamWidth"),
                                  "'%s' moves %" PRId64
                                  " elements of %s with a streamWidth of %" PRId64,
                                  r->node->label, dims_count(&dims), type.name, width),
                     "a beat must hold whole elements, and a frame whole beats and whole bytes");
    } else if (width != UNKNOWN && bits != UNKNOWN) {
        beats = bits / width;
    }
    set_raw_ports(
        r, beats,
        (struct raw_port){width,
                          {"streamWidth", layer_loc(r->node, "streamWidth")},
                          {"numInputVectors or NumChannels", layer_loc(r->node, "NumChannels")}});
}

void describe_last_marker(struct layer_reader *r)
{
    int64_t beats = attribute_count(r, "NumIters");
    set_raw_ports(r, beats,
                  (struct raw_port){attribute_count(r, "StreamWidth"),
                                    {"StreamWidth", layer_loc(r->node, "StreamWidth")},
                                    {"NumIters", layer_loc(r->node, "NumIters")}});
}

static void copy_body_port(struct layer_reader *r, const struct port *inner)
{
    struct dims dims = {.is_unknown = !inner->shape.dims};
    for (uint32_t i = 0; i < inner->shape.rank && inner->shape.dims; i++)
        dims = dims_with(dims, inner->shape.dims[i]);
    const struct setting *source = stream_source(&inner->stream);
    const char *title =
        source ? str_format(r->arena, "%s of '%s'", source->name, inner->node->label) : "";
    struct lanes lanes = lanes_by(r, title, stream_lanes(&inner->stream));
    (inner->is_output ? set_output : set_input)(r, 0, dims, lanes,
                                                (struct typed){inner->format, "its body"});
}

static struct loop_body body_of(const struct graph *graph, const struct node *loop)
{
    const struct graph *body = graph_called(graph, layer_setting(loop, "body"));
    if (!body || body->index <= graph->index)
        return (struct loop_body){0};
    struct loop_body ends = {body, .iterations = layer_integer(loop, "iteration", 1)};
    EACH_NODE (node, body) {
        if (!node_is_hardware(node))
            continue;
        /* FINN takes them from the first and the last node. */
        ends.entry = ends.entry ? ends.entry : ports_at(&node->inputs, 0);
        ends.exit = node_output(node);
    }
    return ends;
}

void describe_loop(struct layer_reader *r)
{
    const struct setting *body = attribute_required(r, "body");
    struct loop_body ends = body_of(r->graph, r->node);
    if (ends.graph)
        r->node->hardware.body = arena_copy(r->arena, &ends, 1, sizeof ends);
    else if (body)
        attribute_report_invalid(r, body, "a subgraph that comes after the loop's own graph");
    if (ends.entry && ends.entry->derivation)
        copy_body_port(r, ends.entry);
    if (ends.exit && ends.exit->derivation)
        copy_body_port(r, ends.exit);
}
