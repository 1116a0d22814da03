/* Layers that hls4ml converts, but whose C++ stops at an assertion or gives wrong values. */
#include "dialects/hls4ml/dialect.h"

#define REFUSE(c, node, key, ...)                                                                  \
    REPORT_PARAMETER(c, RULE_UNSUPPORTED_LAYER, node, hls_loc(node, key), __VA_ARGS__)

static void check_repack(struct checker *c, const struct node *node)
{
    int64_t in = stream_lanes(&node_input(node)->stream),
            out = stream_lanes(&node_output(node)->stream);
    if (in < 1 || out < 1 || in % out == 0 || out % in == 0)
        return;
    finding_help(
        REFUSE(c, node, "lanes",
               "'%s' repacks %" PRId64 " lanes into %" PRId64 ", and neither divides the other",
               node->label, in, out),
        "it writes the wrong number of beats; reshape in two steps, through a last axis of %" PRId64
        ", or use io_type='io_parallel'",
        common_divisor(in, out));
}

static void check_lanes_kept(struct checker *c, const struct node *node)
{
    int64_t out = stream_lanes(&node_output(node)->stream);
    EACH_INPUT (input, node) {
        int64_t in = stream_lanes(&input->stream);
        if (!counts_differ(in, out))
            continue;
        finding_help(REFUSE(c, node, "lanes",
                            "'%s' reads %" PRId64 " lane%s but writes %" PRId64
                            ", and does not repack",
                            node->label, in, plural(in), out),
                     "a flatten keeps the lanes of the stream before it; put '%s' before the "
                     "flatten, or use "
                     "io_type='io_parallel'",
                     node->label);
        return;
    }
}

static void check_pool(struct checker *c, const struct node *node)
{
    struct image_window w = hls_window(node);
    bool is_padded = w.margin[DOWN] || w.margin[ACROSS] || hls_count(node, "pad_bottom", 0) ||
                     hls_count(node, "pad_right", 0);
    if (hls_setting(node, "pool_height") &&
        (w.stride[DOWN] != w.kernel[DOWN] || w.stride[ACROSS] != w.kernel[ACROSS]))
        finding_help(REFUSE(c, node, "stride_width",
                            "'%s' has a window of %" PRId64 "x%" PRId64 " and a stride of %" PRId64
                            "x%" PRId64 ", which must be equal in io_stream",
                            node->label, w.kernel[DOWN], w.kernel[ACROSS], w.stride[DOWN],
                            w.stride[ACROSS]),
                     "make them equal, or use io_type='io_parallel'");
    else if (is_padded)
        finding_help(REFUSE(c, node, "pad_right",
                            "'%s' pads its input, which a pool cannot do in io_stream",
                            node->label),
                     "use padding='valid', or io_type='io_parallel'");
}

/* hls4ml replaces a reuse factor that its loops cannot take, but not in a 1x1 convolution. */
static void check_reuse(struct checker *c, const struct node *node, bool has_streams)
{
    int64_t terms = hls_terms(node), reuse = hls_count(node, "reuse_factor", 1);
    if (terms < 1 || reuse < 1)
        return;
    bool is_too_large =
        reuse > terms && (!has_streams || hls_outputs(node) == 1 || reuse % terms != 0);
    if (!is_too_large && (reuse > terms || terms % reuse == 0))
        return;
    int64_t below = is_too_large ? terms : nearest_divisors(terms, reuse).below;
    finding_help(REFUSE(c, node, "reuse_factor",
                        "'%s' has a reuse factor of %" PRId64 ", but it %s the %" PRId64
                        " input%s of each sum",
                        node->label, reuse,
                        !is_too_large                          ? "must divide"
                        : has_streams && hls_outputs(node) > 1 ? "must divide or be a multiple of"
                                                               : "can be at most",
                        terms, plural(terms)),
                 "set %s = %" PRId64, hls_config_key(c->arena, node, "ReuseFactor"),
                 larger_of(below, 1));
}

static void check_convolution(struct checker *c, const struct node *node, bool has_streams)
{
    struct image_window w = hls_window(node);
    const struct port *weight = ports_find(&node->inputs, "weight");
    int64_t terms = hls_terms(node), needed = count_mul(terms, hls_outputs(node));
    int64_t stored = weight ? shape_count_from(&weight->shape, 0) : UNKNOWN;
    int64_t multiplier = hls_count(node, "depth_multiplier", 1);
    bool is_depthwise = hls_kind_of(node) == HLS_DEPTHWISE;
    bool is_resource = hls_word_is(node, "strategy", "RESOURCE");
    if (is_depthwise && multiplier > 1)
        finding_help(REFUSE(c, node, "depth_multiplier",
                            "'%s' has a depth_multiplier of %" PRId64 ", and hls4ml builds only 1",
                            node->label, multiplier),
                     "use that many depthwise layers side by side, or a full convolution");
    else if (counts_differ(stored, needed))
        finding_help(REFUSE(c, node, "n_chan",
                            "'%s' has %" PRId64 " weights, but hls4ml reads %" PRId64, node->label,
                            stored, needed),
                     "it ignores groups; use one convolution for each group, or a depthwise layer");
    if (is_resource && is_depthwise && !has_streams)
        finding_help(REFUSE(c, node, "strategy",
                            "'%s' is depthwise, which has no Resource strategy in io_parallel",
                            node->label),
                     "set %s = 'Latency', or use io_type='io_stream'",
                     hls_config_key(c->arena, node, "Strategy"));
    else if (is_resource && !is_depthwise)
        check_reuse(c, node, has_streams);
    if (has_streams && w.kernel[DOWN] == 1 && w.stride[DOWN] > 1 &&
        hls_side(node_input(node), DOWN) > 1 && !str_after(node->op_name.text, "Pointwise"))
        finding_help(REFUSE(c, node, "stride_height",
                            "'%s' has a kernel of height 1 and a vertical stride of %" PRId64
                            ", but skips no rows in io_stream",
                            node->label, w.stride[DOWN]),
                     "use a vertical stride of 1, or io_type='io_parallel'");
    if (hls_count(node, "dropped_dilation", 1) > 1)
        finding_help(REFUSE(c, node, "dropped_dilation",
                            "'%s' has a dilation of %" PRId64
                            " in the source model, which hls4ml drops",
                            node->label, hls_count(node, "dropped_dilation", 1)),
                     "use a larger kernel with zeros between the weights");
    else if (hls_count(node, "dilation", 1) != 1)
        UNCHECKED(c, CHECK_SHAPES, node, hls_loc(node, "dilation"),
                  "whether hls4ml builds its dilation is not known");
}

/* The loop takes each operand's index modulo its size, which only repeats it as a whole. */
static void check_broadcast(struct checker *c, const struct node *node)
{
    const struct shape *result = &node_output(node)->shape;
    EACH_INPUT (input, node) {
        size_t axis = 0;
        while (axis < result->rank && shape_axis(&input->shape, axis) == shape_axis(result, axis))
            axis++;
        if (input->role != PORT_DATA || !shape_is_known(result) ||
            shape_count_from(&input->shape, axis) <= 1)
            continue;
        finding_help(
            REFUSE(c, node, "op",
                   "'%s' must broadcast %s to %s, but pairs the wrong elements in io_parallel",
                   node->label, shape_text(c->arena, &input->shape), shape_text(c->arena, result)),
            "repeat the operand to the result's shape first");
        return;
    }
}

void check_hls4ml_structure(struct checker *c)
{
    bool has_streams = hls_project_of(c->graph).has_streams;
    EACH_NODE (node, c->graph) {
        enum hls_kind kind = hls_is_checkable(c->graph, node) ? hls_kind_of(node) : HLS_UNKNOWN;
        if (kind == HLS_CONVOLUTION || kind == HLS_DEPTHWISE)
            check_convolution(c, node, has_streams);
        else if (kind == HLS_MERGE && !has_streams)
            check_broadcast(c, node);
        else if (kind == HLS_POOL && has_streams)
            check_pool(c, node);
        else if (kind == HLS_REPACK && has_streams)
            check_repack(c, node);
        else if (has_streams && (kind == HLS_ACTIVATION || kind == HLS_SOFTMAX ||
                                 kind == HLS_NORMALISATION || kind == HLS_MERGE))
            check_lanes_kept(c, node);
    }
}
