/* The sizes at which Vivado HLS and Vitis HLS give up. docs/hls4ml.md has the sources. */
#include "dialects/hls4ml/dialect.h"

enum {
    MOST_UNROLLED = 4096,
    WIDEST_STREAM = 4096,
    WIDEST_RESHAPED_ARRAY = 65536
};

static void soften_if(bool is_doubtful, struct finding *finding)
{
    if (is_doubtful)
        finding->severity = SEVERITY_WARNING;
}

static void check_latency(struct checker *c, const struct node *node, int64_t products,
                          bool is_vitis)
{
    int64_t most = hls_count(graph_node(c->graph, 0), "MaximumSize", MOST_UNROLLED);
    if (products <= MOST_UNROLLED)
        return;
    struct finding *finding =
        REPORT(c, RULE_SYNTHESIS_LIMIT, node, hls_loc(node, "strategy"),
               "'%s' unrolls %" PRId64 " products under Latency, and HLS %s at %d", node->label,
               products, is_vitis || products <= most ? "may stop" : "stops", MOST_UNROLLED);
    finding_help(finding, "set %s = 'Resource', with a ReuseFactor of at least %" PRId64,
                 hls_config_key(c->arena, node, "Strategy"),
                 count_ceil_div(products, MOST_UNROLLED));
    soften_if(is_vitis || products <= most, finding);
}

static void check_resource(struct checker *c, const struct node *node, int64_t products,
                           bool is_vitis)
{
    int64_t at_once = count_ceil_div(products, hls_count(node, "reuse_factor", 1));
    int64_t width = hls_type(node, "weight_t").width, bits = count_mul(at_once, width);
    int64_t most = smaller_of(MOST_UNROLLED, WIDEST_RESHAPED_ARRAY / larger_of(width, 1));
    bool is_wide = bits > WIDEST_RESHAPED_ARRAY;
    if (at_once <= most)
        return;
    struct loc loc = hls_loc(node, "reuse_factor");
    struct finding *finding =
        is_wide
            ? REPORT(c, RULE_SYNTHESIS_LIMIT, node, loc,
                     "'%s' reads %" PRId64
                     " bits of weights at once, and HLS reshapes at most %d (XFORM 203-133)",
                     node->label, bits, WIDEST_RESHAPED_ARRAY)
            : REPORT(c, RULE_SYNTHESIS_LIMIT, node, loc,
                     "'%s' unrolls %" PRId64 " products, and HLS may stop at %d (XFORM 203-504)",
                     node->label, at_once, MOST_UNROLLED);
    finding_help(finding, "set %s to at least %" PRId64,
                 hls_config_key(c->arena, node, "ReuseFactor"), count_ceil_div(products, most));
    soften_if(is_vitis || !is_wide, finding);
}

static void check_input_array(struct checker *c, const struct port *input, bool is_vitis)
{
    if (port_width(input) <= WIDEST_RESHAPED_ARRAY)
        return;
    struct finding *finding =
        REPORT(c, RULE_SYNTHESIS_LIMIT, input->node, input->format.loc,
               "the input '%s' has %" PRId64 " bits, and HLS reshapes at most %d (XFORM 203-133)",
               input->node->label, port_width(input), WIDEST_RESHAPED_ARRAY);
    finding_help(finding, "use io_type='io_stream', or narrow %s['result']",
                 hls_config_key(c->arena, input->node, "Precision"));
    soften_if(is_vitis, finding);
}

/* The model's own ports have no FIFO. A layer that only hands a wide word on is not the cause. */
static void check_stream(struct checker *c, const struct port *input, bool *is_wide)
{
    const struct port *origin = input->origin;
    if (!origin || !node_is_hardware(origin->node) || port_width(origin) <= WIDEST_STREAM ||
        is_wide[origin->node->id])
        return;
    const struct node *node = origin->node;
    const struct port *before = node_input(node) ? node_input(node)->origin : NULL;
    is_wide[node->id] = true;
    if (before && is_wide[before->node->id] &&
        (hls_kind_of(node) == HLS_CLONE || hls_kind_of(node) == HLS_PADDING))
        return;
    int64_t lanes = stream_lanes(&origin->stream);
    struct finding *finding =
        REPORT(c, RULE_SYNTHESIS_LIMIT, node, origin->format.loc,
               "'%s' writes %" PRId64 " x %s = %" PRId64
               " bits per beat, and a FIFO in Vitis HLS takes at most %d (HLS 214-256)",
               node->label, lanes, format_text(c->arena, &origin->format), port_width(origin),
               WIDEST_STREAM);
    finding_mark_edge(finding, input);
    if (lanes <= WIDEST_STREAM)
        finding_help(finding, "set %s['result'] to a type of at most %" PRId64 " bits",
                     hls_config_key(c->arena, node, "Precision"), WIDEST_STREAM / lanes);
    else
        finding_help(finding, "give the layer fewer channels, or use io_type='io_parallel'");
}

void check_hls4ml_limits(struct checker *c)
{
    struct hls_project project = hls_project_of(c->graph);
    bool *is_wide = NEW_ARRAY(c->arena, bool, c->graph->nodes.count);
    EACH_NODE (node, c->graph) {
        if (project.has_streams && project.is_vitis && node_is_hardware(node))
            EACH_INPUT (input, node)
                check_stream(c, input, is_wide);
        if (!hls_is_checkable(c->graph, node))
            continue;
        int64_t products =
            hls_multiplies(node) ? count_mul(hls_terms(node), hls_outputs(node)) : UNKNOWN;
        if (hls_kind_of(node) == HLS_INPUT && !project.has_streams)
            check_input_array(c, node_output(node), project.is_vitis);
        else if (hls_word_is(node, "strategy", "LATENCY"))
            check_latency(c, node, products, project.is_vitis);
        else if (hls_word_is(node, "strategy", "RESOURCE"))
            check_resource(c, node, products, project.is_vitis);
    }
}
